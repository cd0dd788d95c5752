"""Mobile network operators by country, with their network codes and access points."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import parse

import pandas as pd


def read(package: Path) -> dict[str, pd.DataFrame]:
    operators, networks, points = [], [], []
    for country in parse(package / "usr/share/mobile-broadband-provider-info/serviceproviders.xml").iter("country"):
        for each in country.iter("provider"):
            name = f"{each.findtext('name')} ({country.findtext('name')})"
            codes, apns = each.findall(".//network-id"), each.findall(".//apn")
            operators.append(
                {
                    "operator_id": name,
                    "country_id": country.findtext("name"),
                    "code": country.get("code").upper(),
                    "technology": " and ".join(kind.upper() for kind in ("gsm", "cdma") if each.find(kind) is not None),
                    "voicemail": each.findtext(".//voicemail"),
                    "main_apn": apns[0].get("value") if apns else None,
                }
            )
            networks += [{"operator_id": name, "network_id": f"{code.get('mcc')}-{code.get('mnc')}"} for code in codes]
            for apn in apns:
                usage, plans = ([one.get("type") for one in apn.iter(tag)] for tag in ("usage", "plan"))
                points.append(
                    {
                        "operator_id": name,
                        "usage": {"internet": "internet", "mms": "MMS", "wap": "WAP"}.get("".join(usage)),
                        "plan": " and ".join(sorted(plans)),
                        "dns_servers": len(apn.findall("dns")),
                        "login": bool(apn.findtext("username")),
                    }
                )
    return {
        "operators": pd.DataFrame(operators).drop_duplicates("operator_id"),
        "operator_networks": pd.DataFrame(networks),
        "access_points": pd.DataFrame(points),
    }
