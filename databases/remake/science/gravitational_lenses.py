"""Confirmed and probable strong gravitational lenses, and the papers that report them."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pairs


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.read_csv(package / "lenscat/data/catalog.csv")
    rows = rows.assign(
        lens_id=rows.name,
        redshift=pd.to_numeric(rows.zlens, errors="coerce").round(4),
        declination=rows["DEC [deg]"],
        right_ascension=rows["RA [deg]"],
        cited=rows.ref.str.split(" | ", regex=False),
    )
    lenses = rows[
        rows.redshift.between(0.001, 5) & rows.name.str.contains("[A-Za-z]") & ~rows.name.str.contains("[;,|]")
    ].drop_duplicates("name", keep=False)
    reports = pairs(lenses, "lens_id", cited="cited")
    reports[["paper_id", "year", "identifier"]] = reports.cited.str.extract(r"^(.+ \((\d{4})\w?\)) - (\S+)$")
    return {"lenses": lenses, "reports": reports}
