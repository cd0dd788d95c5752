"""Drawing tablets and pen displays, and the pens that work with them."""

from __future__ import annotations

from configparser import ConfigParser
from pathlib import Path

import pandas as pd

from remake.reading import one_spelling, pairs

_FORMS = {"": "pen tablet", "Display": "pen display", "Display;System": "tablet computer"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    folder = package / "usr/share/libwacom"
    listed = _ini(folder / "libwacom.stylus")
    pens = pd.DataFrame(
        {
            "pen_id": f"{each['Name']} {code}",
            "code": code,
            "group": f"@{each.get('Group')}",
            "type": each.get("Type", "").lower(),
            "buttons": each.get("Buttons"),
            "tilt": "Tilt" in each.get("Axes", ""),
        }
        for code, each in listed.items()
        if "Name" in each and each.get("EraserType") != "Invert"
    )
    tablets = []
    for each in map(_ini, sorted(folder.glob("*.tablet"))):
        device, accepted = each["Device"], each.get("Device", "Styli", fallback="").split(";")
        if device["DeviceMatch"] != "generic":
            tablets.append(
                {
                    "tablet_id": device["Name"],
                    "maker_id": device["Name"].split()[0],
                    "form": _FORMS.get(device.get("IntegratedIn", "").strip(";")),
                    "width": int(device.get("Width") or 0) or None,
                    "height": int(device.get("Height") or 0) or None,
                    "model": device.get("ModelName"),
                    "hardware": ":".join(device["DeviceMatch"].split(";")[0].split(":")[:3]),
                    "buttons": each.getint("Features", "Buttons", fallback=0),
                    "touch": each.getboolean("Features", "Touch", fallback=False),
                    "ring": each.getboolean("Features", "Ring", fallback=False),
                    "pens": list(pens.pen_id[pens.code.isin(accepted) | pens.group.isin(accepted)]),
                }
            )
    frame = pd.DataFrame(tablets).drop_duplicates("tablet_id")
    # ISDv4 names a protocol, whose sensors Wacom makes.
    frame["maker_id"] = one_spelling(frame.maker_id.replace("ISDv4", "Wacom"))
    return {"tablets": frame, "pens": pens, "tablet_pens": pairs(frame, "tablet_id", pen_id="pens")}


def _ini(file: Path) -> ConfigParser:
    parser = ConfigParser(strict=False, interpolation=None)
    parser.read(file, encoding="utf-8")
    return parser
