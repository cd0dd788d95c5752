"""The US domestic routes that twelve airlines each flew at least four times in July 2026."""

from __future__ import annotations

import math
from pathlib import Path

import pandas as pd

from remake.reading import compass, read_csv, read_ourairports
from toolproof_databases.recipes.frames import look_up, numbered

_AIRLINES = {
    "AA": "American Airlines",
    "AS": "Alaska Airlines",
    "B6": "JetBlue Airways",
    "DL": "Delta Air Lines",
    "F9": "Frontier Airlines",
    "G4": "Allegiant Air",
    "MQ": "Envoy Air",
    "OH": "PSA Airlines",
    "OO": "SkyWest Airlines",
    "UA": "United Airlines",
    "WN": "Southwest Airlines",
    "YX": "Republic Airways",
}
_EARTH_RADIUS_MILES = 3958.8


def read(bokeh: Path, ourairports: Path) -> dict[str, pd.DataFrame]:
    """A route is one airline's service in one direction. An airport in a territory has no state."""
    routes = read_csv(bokeh / "bokeh_sampledata/_data/routes.csv.gz")
    airports = read_csv(bokeh / "bokeh_sampledata/_data/airports.csv")
    airports = airports[airports.AirportID.isin(pd.concat([routes.SourceID, routes.DestinationID]))]
    airports = numbered(airports.rename(columns=str.lower), "airport_id", "name")
    region = look_up(airports.airportid, read_ourairports(ourairports, "airports"), "id", "iso_region")
    states = read_ourairports(ourairports, "regions")
    states = numbered(states[states.code.isin(region) & (states.iso_country == "US")], "state_id", "name")
    runways = read_ourairports(ourairports, "runways").query("closed == 0").groupby("airport_ref").length_ft
    airports = airports.assign(
        state_id=look_up(region, states, "code", "state_id"),
        size=airports.type.str.removesuffix("_airport"),
        elevation=airports.altitude,
        runways=airports.airportid.map(runways.size()),
        longest_runway=airports.airportid.map(runways.max()),
    )
    airlines = numbered(pd.DataFrame(_AIRLINES.items(), columns=["code", "name"]), "airline_id", "name")
    routes["airline_id"] = look_up(routes.Airline, airlines, "code", "airline_id")
    return {"airlines": airlines, "states": states, "airports": airports, "routes": _routes(routes, airports)}


def _routes(routes: pd.DataFrame, airports: pd.DataFrame) -> pd.DataFrame:
    by_id = airports.set_index("airportid")
    origin, destination = (by_id.loc[routes[end]].reset_index() for end in ("SourceID", "DestinationID"))
    courses = list(map(great_circle, origin.latitude, origin.longitude, destination.latitude, destination.longitude))
    routes = routes.assign(
        origin_id=origin.airport_id,
        destination_id=destination.airport_id,
        distance=[round(miles) for miles, _ in courses],
        heading=compass(pd.Series([bearing for _, bearing in courses])),
        within_state=origin.state_id == destination.state_id,
    )
    return numbered(routes, "route_id", "airline_id", "origin_id", "destination_id")


def great_circle(*degrees: float) -> tuple[float, float]:
    """Miles and initial bearing, from one latitude and longitude to another."""
    start, start_east, end, end_east = map(math.radians, degrees)
    turn = end_east - start_east
    east = math.cos(end) * math.sin(turn)
    north = math.cos(start) * math.sin(end) - math.sin(start) * math.cos(end) * math.cos(turn)
    up = math.sin(start) * math.sin(end) + math.cos(start) * math.cos(end) * math.cos(turn)
    return _EARTH_RADIUS_MILES * math.atan2(math.hypot(east, north), up), math.degrees(math.atan2(east, north))
