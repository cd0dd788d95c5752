"""The languages spoken in each country, their official status and their scripts."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import pandas as pd

from remake.reading import cldr_names, read_json

_STATUS = {
    "official": "official",
    "de_facto_official": "de facto",
    "official_regional": "regional",
    "official_minority": "minority",
}


def read(core: Path, names: Path) -> dict[str, pd.DataFrame]:
    def supplement(name: str, key: str) -> dict[str, Any]:
        return dict(read_json(core / f"supplemental/{name}.json")["supplemental"][key])

    lands, tongues, scripts = (cldr_names(names, kind) for kind in ("territories", "languages", "scripts"))
    rows = pd.DataFrame(
        {
            "country_id": lands[land],
            "inhabitants": int(about["_population"]),
            "literacy": about["_literacyPercent"],
            "gdp": round(float(about["_gdp"]) / 1e6),
            "code": code,
            "language_id": tongues[code],
            "share": float(use["_populationPercent"]),
            "status": _STATUS.get(use.get("_officialStatus"), "unofficial"),
        }
        for land, about in supplement("territoryInfo", "territoryInfo").items()
        for tag, use in about.get("languagePopulation", {}).items()
        if (code := re.split("[-_]", tag)[0]) in tongues and code != "und"
    )
    rows = rows.sort_values("share", kind="stable").drop_duplicates(["country_id", "code"], keep="last").sort_index()
    script = rows.code.map(supplement("likelySubtags", "likelySubtags")).str.split("-").str[1]
    rows = rows.assign(
        speakers=(rows.inhabitants * rows.share / 100).round(),
        script_id=script.map(scripts),
        plural_forms=rows.code.map(supplement("plurals", "plurals-type-cardinal")).str.len(),
    )
    direction = (
        script.map(read_json(core / "scriptMetadata.json")["scriptMetadata"])
        .str["rtl"]
        .map({"YES": "right to left", "NO": "left to right"})
    )
    return {"scripts": rows.assign(code=script, direction=direction), "communities": rows}
