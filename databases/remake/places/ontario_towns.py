"""Ontario's municipalities and their census counts from 1996 to 2021."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.read_csv(package / "great_tables/data/07-towny.csv")
    rows = rows.assign(
        municipality_id=rows.name + rows.census_div,
        division_id=rows.census_div,
        kind=rows.csd_type,
        tier=rows.status,
        area=rows.land_area_km2,
    )
    counts = pd.concat(
        pick(rows, "municipality_id", residents=f"population_{year}", density=f"density_{year}").assign(
            year=year,
            growth=(100 * rows[f"pop_change_{year - 5}_{year}_pct"]).round(2) if year > 1996 else float("nan"),
        )
        for year in range(1996, 2022, 5)
    )
    return {"municipalities": rows, "counts": counts.dropna(subset="residents")}
