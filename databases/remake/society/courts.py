"""Courts of the United States, past and present, and the law reports of each state."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick, read_json, us_states

_LEVELS = {
    "gjc": "general jurisdiction",
    "ljc": "limited jurisdiction",
    "iac": "intermediate appeal",
    "colr": "last resort",
}
_SCOPES = {
    "state": "state",
    "federal": "federal",
    "state_regional": "regional",
    "neutral": "vendor-neutral",
    "scotus_early": "early Supreme Court",
}


def read(courts_db: Path, reporters_db: Path, geonames: Path) -> dict[str, pd.DataFrame]:
    rows = pd.DataFrame(read_json(courts_db / "courts_db/data/courts.json"))
    courts = pick(
        rows, "system", "name", court_id="id", code="id", jurisdiction_id="location", citation="citation_string"
    ).assign(
        type=rows.type.where(rows.type.isin(["trial", "appellate", "bankruptcy", "special"])),
        level=rows.level.map(_LEVELS),
        founded=rows.dates.str[0].str["start"].str[:4].replace("", None),
        closed=rows.dates.str[-1].str["end"].str[:4].replace("", None),
        subordinates=rows.id.map(rows.parent.value_counts()).fillna(0),
    )
    rows = pd.DataFrame(
        each for same in read_json(reporters_db / "reporters_db/data/reporters.json").values() for each in same
    ).drop_duplicates("name")
    postal = rows.mlz_jurisdiction.map(lambda codes: {code.split(";")[0] for code in codes}).map(
        lambda codes: min(codes) if len(codes) == 1 else None
    )
    reporters = rows.assign(
        reporter_id=rows.name,
        scope=rows.cite_type.map(_SCOPES).fillna("specialty"),
        spellings=rows.variations.str.len(),
    ).drop(columns="name")
    reporters["jurisdiction_id"] = postal.str.extract(r"^us:([a-z]{2})$")[0].str.upper().map(us_states(geonames))
    editions = pd.DataFrame(
        {
            "reporter_id": each.reporter_id,
            "name": name,
            "first_year": (span["start"] or "")[:4],
            "last_year": (span["end"] or "")[:4],
        }
        for each in reporters.itertuples()
        for name, span in each.editions.items()
    ).replace({"": None, "1750": None})
    return {
        "jurisdictions": courts[["jurisdiction_id"]].replace("", None),
        "courts": courts,
        "reporters": reporters,
        "editions": editions,
    }
