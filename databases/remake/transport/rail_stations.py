"""Germany's passenger railway stations, their facilities and who manages them."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick, read_json, records


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = records(read_json(package / "full.json"))
    stations = pick(
        rows,
        "name",
        state_id="federalState",
        authority_id="operator_name",
        office_id="stationManagement_name",
        town="address_city",
        postcode="address_zipcode",
        code="ril100",
        latitude="location_latitude",
        longitude="location_longitude",
        parking="hasParking",
        bicycle_parking="hasBicycleParking",
        lockers="hasLockerSystem",
        taxi_rank="hasTaxiRank",
        wifi="hasWiFi",
    ).assign(
        station_id=rows.name,
        station_class="class " + rows.category.astype(str),
        step_free=rows.hasSteplessAccess.map({"yes": "full", "partial": "partial", "no": "no"}),
        operating_points=rows.ril100Identifiers.str.len(),
        region=rows.regionalbereich_name.str.removeprefix("RB "),
    )
    return {"stations": stations}
