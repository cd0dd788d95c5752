"""The earthquakes recorded around the world in the week to 7 February 2018."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pairs, pick, read_json

_NETWORKS = {
    "ak": "Alaska",
    "at": "National Tsunami Warning",
    "ci": "Southern California",
    "hv": "Hawaiian Volcano",
    "mb": "Montana",
    "nc": "Northern California",
    "nm": "New Madrid",
    "nn": "Nevada",
    "pr": "Puerto Rico",
    "pt": "Pacific Tsunami Warning",
    "se": "Southeastern US",
    "us": "USGS national",
    "uu": "Utah",
    "uw": "Pacific Northwest",
}


def read(package: Path) -> dict[str, pd.DataFrame]:
    features = read_json(package / "data/earthquakes.json")["features"]
    rows = pd.DataFrame(
        {
            **each["properties"],
            "event_id": each["id"],
            "latitude": each["geometry"]["coordinates"][1],
            "depth": each["geometry"]["coordinates"][2],
        }
        for each in features
    )
    events = pick(
        rows, "event_id", "latitude", "depth", kind="type", magnitude="mag", stations="nst", significance="sig"
    ).assign(
        region_id=rows.place.str.split(", ").str[-1].replace({"CA": "California", "NV": "Nevada", "MX": "Mexico"}),
        date=pd.to_datetime(rows.time, unit="ms"),
        reviewed=rows.status == "reviewed",
        sources=rows.sources.str.strip(",").str.split(","),
    )
    reports = pairs(events, "event_id", code="sources")
    reports["network_id"] = reports.code.map(_NETWORKS)
    return {"events": events, "reports": reports}
