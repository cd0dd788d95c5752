"""Tide stations around the world, their tidal ranges and their main harmonic constituents."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pairs, pick, records, run_node

_MAIN = ("M2", "S2", "N2", "K2", "K1", "O1", "P1", "Q1")
_DUMP = "import('./dist/node/index.js').then(tides => console.log(JSON.stringify(tides.stations)))"


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = records(run_node(package, _DUMP))
    rows = rows[
        (rows.kind == "tide")
        & (rows.type == "reference")
        & rows.license_commercial_use
        & rows.id.str.match("noaa/|ticon/")
    ]
    stations = (
        pick(
            rows,
            "name",
            "chart_datum",
            "harmonic_constituents",
            station_id="id",
            country_id="country",
            time_zone="timezone",
        )
        .assign(
            latitude=rows.latitude.round(4),
            longitude=rows.longitude.round(4),
            mean_range=(rows.datums_MHW - rows.datums_MLW).round(2),
            extreme_range=(rows.datums_HAT - rows.datums_LAT).round(2),
            since=rows.epoch_start.str[:4],
        )
        .drop_duplicates(["name", "country_id"])
    )
    waves = pairs(stations, "station_id", wave="harmonic_constituents")
    waves = waves.assign(
        constituent_id=waves.wave.str["name"],
        amplitude=waves.wave.str["amplitude"].round(3),
        phase=waves.wave.str["phase"].round(1),
    )
    waves = waves[waves.constituent_id.isin(_MAIN) & (waves.amplitude > 0)]
    waves["rhythm"] = waves.constituent_id.str[1].map({"1": "diurnal", "2": "semidiurnal"})
    return {"stations": stations, "harmonics": waves}
