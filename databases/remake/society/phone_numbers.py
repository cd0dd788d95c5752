"""Each country's kinds of telephone number, their lengths and how they are written."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from remake.reading import cldr_names

_SERVICES = {
    "fixed_line": "landline",
    "mobile": "mobile",
    "toll_free": "toll-free",
    "premium_rate": "premium-rate",
    "shared_cost": "shared-cost",
    "personal_number": "personal-number",
    "voip": "VoIP",
    "pager": "pager",
    "uan": "company-number",
    "voicemail": "voicemail",
}
_SEPARATORS = {" ": "spaces", "-": "hyphens"}


def read(package: Path, cldr: Path) -> dict[str, pd.DataFrame]:
    """The package keeps its data as Python objects."""
    sys.path.insert(0, str(package))
    library, names = import_module("phonenumbers"), cldr_names(cldr, "territories")
    countries, ranges, layouts = [], [], []
    for region in sorted(library.SUPPORTED_REGIONS):
        plan, name = library.PhoneMetadata.metadata_for_region(region), names[region]
        prefix = plan.preferred_international_prefix or plan.international_prefix
        countries.append(
            {
                "country_id": name,
                "code_id": f"+{plan.country_code}",
                "exit_code": prefix if prefix.isdigit() else None,
                "trunk": plan.national_prefix,
                "region": region,
                "portable": plan.mobile_number_portable_region,
            }
        )
        ranges += [
            {
                "country_id": name,
                "service_id": service,
                "shortest": min(each.possible_length),
                "longest": max(each.possible_length),
                "lengths": len(each.possible_length),
                "local": bool(each.possible_length_local_only),
            }
            for field, service in _SERVICES.items()
            if (each := getattr(plan, field)) and each.possible_length
        ]
        layouts += [
            {
                "country_id": name,
                "groups": each.format.count("\\"),
                "separator": " and ".join(word for mark, word in _SEPARATORS.items() if mark in each.format),
                "trunk": bool(plan.national_prefix)
                and plan.national_prefix in (each.national_prefix_formatting_rule or "").replace("\\1", ""),
            }
            for each in plan.number_format
        ]
    return {"countries": pd.DataFrame(countries), "ranges": pd.DataFrame(ranges), "layouts": pd.DataFrame(layouts)}
