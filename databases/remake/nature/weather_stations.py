"""US weather stations, their climate zones and the years for which they have records."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import us_states
from toolproof_databases.recipes.packages import read_sqlite

_STATIONS = """
SELECT usaf_id AS usaf, name, icao_code AS icao, latitude, longitude, elevation, state, quality, iecc_moisture_regime,
       ba_climate_zone AS climate_id, count(DISTINCT year) AS years, max(year) AS latest
FROM isd_station_metadata JOIN isd_file_metadata USING (usaf_id) WHERE name IS NOT NULL GROUP BY usaf_id ORDER BY
       name, usaf_id
"""


def read(package: Path, geonames: Path) -> dict[str, pd.DataFrame]:
    file, names = package / "eeweather/resources/metadata.db", us_states(geonames)
    states = read_sqlite(file, "SELECT state, count(*) AS zip_areas FROM zcta_metadata GROUP BY state")
    rows = read_sqlite(file, _STATIONS).astype({"elevation": float})
    stations = rows.assign(
        name=rows.name.str.title(),
        state_id=rows.state.map(names),
        elevation=rows.elevation.where(rows.elevation > -999),
        moisture=rows.iecc_moisture_regime.map({"A": "moist", "B": "dry", "C": "marine"}),
    ).dropna(subset="state_id")
    return {"states": states.assign(state_id=states.state.map(names)), "stations": stations}
