"""The world's time zones and their clock changes from 1970 to 2025."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd

from remake.reading import read_fields

_START = datetime(1970, 1, 1, tzinfo=UTC)
_MIDNIGHTS = [_START + timedelta(days) for days in range((datetime(2026, 1, 1, tzinfo=UTC) - _START).days + 1)]


def read(package: Path) -> dict[str, pd.DataFrame]:
    folder = package / "tzdata/zoneinfo"
    names, zones, changes = dict(read_fields(folder / "iso3166.tab", "\t")), [], []
    for code, position, name, *_ in read_fields(folder / "zone.tab", "\t"):
        with (folder / name).open("rb") as file:
            zone = ZoneInfo.from_file(file)
        offsets = pd.Series(
            [each.astimezone(zone).utcoffset().total_seconds() / 60 for each in _MIDNIGHTS],
            [each.date() for each in _MIDNIGHTS],
        )
        steps = (offsets.shift(-1) - offsets).dropna().round().loc[lambda minutes: minutes != 0]
        changes += [
            {
                "zone_id": name,
                "date": day,
                "direction": "forward" if step > 0 else "back",
                "size": abs(step),
                "new_offset": round((offsets[day] + step) / 60, 2),
            }
            for day, step in steps.items()
        ]
        january = datetime(2025, 1, 15, tzinfo=zone)
        latitude, longitude = (
            round(int(f"{sign}1") * (int(degrees) + int(minutes) / 60), 2)
            for sign, degrees, minutes in (
                re.match(r"([+-])(\d\d)(\d\d)", position).groups(),
                re.search(r"\d([+-])(\d{3})(\d\d)", position).groups(),
            )
        )
        zones.append(
            {
                "zone_id": name,
                "country_id": names[code],
                "code": code,
                "area": name.split("/")[0],
                "january_offset": january.utcoffset().total_seconds() / 3600,
                "seasonal": any(day.year == 2025 for day in steps.index),
                "abbreviation": january.tzname() if january.tzname().isalpha() else None,
                "latitude": latitude,
                "longitude": longitude,
            }
        )
    return {"zones": pd.DataFrame(zones), "changes": pd.DataFrame(changes)}
