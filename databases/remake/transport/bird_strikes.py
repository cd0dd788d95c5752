"""Collisions between aircraft and wildlife at fifty US airports, 1990 to 2002."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import commonest, pick, read_csv

_DAMAGE = {"None": "no", "Minor": "minor", "Medium": "medium", "Substantial": "substantial"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = read_csv(package / "data/birdstrikes.csv")
    operators = rows["Aircraft Airline Operator"].str.rstrip("*").str.title().str.replace("Us ", "US ")
    rows = pick(
        rows,
        state_id="Origin State",
        aircraft_id="Aircraft Make Model",
        species_id="Wildlife Species",
        date="Flight Date",
        speed="Speed IAS in knots",
        cost="Cost Total $",
        repairs="Cost Repair",
        other_costs="Cost Other",
    ).assign(
        airport_id=rows["Airport Name"].str.title(),
        operator_id=operators.where(operators != "Unknown"),
        phase=rows["Phase of flight"].str.lower(),
        light=rows["Time of day"].str.lower(),
        damage=rows["Effect Amount of damage"].map(_DAMAGE),
        size=rows["Wildlife Size"].str.lower(),
    )
    by_airport = rows.groupby("airport_id", as_index=False)
    return {
        "airports": by_airport.agg({"state_id": commonest, "repairs": "sum"}),
        "operators": rows.groupby("operator_id", as_index=False).other_costs.sum(),
        "aircraft": rows.assign(first_year=rows.groupby("aircraft_id").date.transform("min").str[:4].astype(int)),
        "species": rows.groupby("species_id", as_index=False).agg({"size": commonest}),
        "strikes": rows,
    }
