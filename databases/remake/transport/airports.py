"""The world's large and medium airports with scheduled service, as OurAirports listed them in October 2022."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import CONTINENTS, compass, read_ourairports
from toolproof_databases.recipes.frames import look_up, numbered

_ALIGNMENTS = {"north": "north-south", "south": "north-south", "east": "east-west"}
_ALIGNMENTS |= {"northeast": "northeast-southwest", "southeast": "northwest-southeast"}
# Surfaces are free text; their first three letters tell the common ones apart, and the rest become null.
_SURFACES = {"ASP": "asphalt", "BIT": "asphalt", "CON": "concrete", "TUR": "grass", "GRS": "grass", "GVL": "gravel"}
_AIRSPACES = {"HI": "high-altitude", "LO": "low-altitude", "BOTH": "all-altitude", "TERMINAL": "terminal-area"}
_CHANNELS = {"TWR": "tower", "GND": "ground", "APP": "approach", "DEP": "departure", "CLD": "clearance delivery"}
_CHANNELS |= {"ATIS": "ATIS", "UNIC": "UNICOM", "CTAF": "CTAF"}


def read(ourairports: Path) -> dict[str, pd.DataFrame]:
    """Those airports, where they are, and their open runways, main radio channels and beacons."""
    airports = read_ourairports(ourairports, "airports")
    airports = airports[airports.type.isin(["large_airport", "medium_airport"]) & (airports.scheduled_service == "yes")]
    countries = read_ourairports(ourairports, "countries")
    countries = numbered(countries[countries.code.isin(airports.iso_country)], "country_id", "name")
    regions = read_ourairports(ourairports, "regions")
    regions = regions[regions.code.isin(airports.iso_region) & (regions.local_code != "U-A")]
    regions = numbered(regions, "region_id", "name", "code")
    regions["country_id"] = look_up(regions.iso_country, countries, "code", "country_id")
    airports = numbered(airports, "airport_id", "name", "ident")
    airports = airports.assign(
        name=airports.name.str.replace(";", ","),
        region_id=look_up(airports.iso_region, regions, "code", "region_id"),
        size=airports.type.str.removesuffix("_airport"),
        latitude=airports.latitude_deg.round(4),
    ).rename(columns={"elevation_ft": "elevation", "municipality": "city"})
    return {
        "countries": countries.assign(continent=countries.continent.map(CONTINENTS)),
        "regions": regions,
        "airports": airports,
        "runways": _runways(_at(ourairports, airports, "runways", "airport_ident")),
        "radio_channels": _channels(_at(ourairports, airports, "frequencies", "airport_ident")),
        "beacons": _beacons(_at(ourairports, airports, "navaids", "associated_airport")),
    }


def _at(ourairports: Path, airports: pd.DataFrame, name: str, column: str) -> pd.DataFrame:
    frame = read_ourairports(ourairports, name)
    return frame.assign(airport_id=look_up(frame[column], airports, "ident", "airport_id")).dropna(subset="airport_id")


def _runways(runways: pd.DataFrame) -> pd.DataFrame:
    """A size that no runway or helipad could have is a placeholder, and becomes null."""
    runways = runways[runways.closed == 0]
    return runways.assign(
        runway_id=runways.id,
        length=runways.length_ft.where(runways.length_ft >= 20),
        width=runways.width_ft.where(runways.width_ft.between(10, 999)),
        threshold_elevation=runways.le_elevation_ft,
        alignment=compass(runways.le_heading_degT % 180).map(_ALIGNMENTS),
        surface=runways.surface.str[:3].str.upper().map(_SURFACES),
    )


def _channels(channels: pd.DataFrame) -> pd.DataFrame:
    channels = channels[channels.type.isin(list(_CHANNELS)) & channels.frequency_mhz.between(108, 137)]
    return channels.assign(
        channel_id=channels.id, service=channels.type.map(_CHANNELS), frequency=channels.frequency_mhz
    )


def _beacons(beacons: pd.DataFrame) -> pd.DataFrame:
    return beacons.assign(
        beacon_id=beacons.id,
        name=beacons.name + " " + beacons.type,
        power=beacons.power.str.lower().where(beacons.power != "UNKNOWN"),
        frequency=beacons.frequency_khz.where(beacons.frequency_khz > 0),
        elevation=beacons.elevation_ft,
        airspace=beacons.usageType.map(_AIRSPACES),
        magnetic_variation=beacons.magnetic_variation_deg,
    )
