"""The web's programming interfaces, their members and when browsers added them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import pandas as pd

from remake.reading import read_json
from toolproof_databases.recipes.frames import look_up

_BROWSERS = ("chrome", "firefox", "safari")


def read(package: Path) -> dict[str, pd.DataFrame]:
    data = read_json(package / "data.json")
    releases = pd.DataFrame(
        {
            "browser_id": key.title(),
            "release_id": f"{key.title()} {version}",
            "released": each["release_date"],
            "engine": each.get("engine"),
            "engine_version": each.get("engine_version"),
        }
        for key in _BROWSERS
        for version, each in data["browsers"][key]["releases"].items()
        if each["status"] in ("retired", "current", "esr")
    )
    interfaces, members = [], []
    for name, interface in data["api"].items():
        own = [
            {"member_id": f"{name}.{key}", "interface_id": name, **_facts(each)}
            for key, each in interface.items()
            if key.isalnum() and key != name
        ]
        if name[0].isupper() and name.isalnum():
            interfaces.append({"interface_id": name, "member_count": len(own), **_facts(interface)})
            members += own
    frame = pd.DataFrame(members)
    years = {
        f"{key}_year": look_up(frame[f"{key}_id"], releases, "release_id", "released").str[:4] for key in _BROWSERS
    }
    return {"releases": releases, "interfaces": pd.DataFrame(interfaces), "members": frame.assign(**years)}


def _facts(feature: dict[str, Any]) -> dict[str, str | None]:
    compat = feature["__compat"]
    facts = {
        "standing": next(
            (word for word in ("deprecated", "experimental") if compat.get("status", {}).get(word)), "stable"
        )
    }
    site = re.search("//([^/]+)", str(compat.get("spec_url")))
    for key in _BROWSERS:
        support = compat["support"][key]
        latest = support[0] if isinstance(support, list) else support
        if not latest.keys() & {"flags", "prefix", "alternative_name"}:
            facts[f"{key}_id"] = f"{key.title()} {latest['version_added']}"
    return {**facts, "specification": site[1] if site else None}
