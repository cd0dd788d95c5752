"""Cartridge games for twelve home and handheld consoles."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import parse

import pandas as pd

from remake.reading import frequent, one_spelling

_HOME = {
    "nes": "NES",
    "snes": "Super NES",
    "n64": "Nintendo 64",
    "megadriv": "Mega Drive",
    "sms": "Master System",
    "pce": "PC Engine",
    "a2600": "Atari 2600",
}
_HANDHELD = {
    "gameboy": "Game Boy",
    "gbcolor": "Game Boy Color",
    "gba": "Game Boy Advance",
    "gamegear": "Game Gear",
    "lynx": "Atari Lynx",
}
_EMULATION = {"yes": "fully playable", "partial": "partly playable", "no": "unplayable"}
_REGIONS = {
    "Jpn": "Japan",
    "Japan": "Japan",
    "USA": "the USA",
    "Euro": "Europe",
    "Europe": "Europe",
    "World": "the whole world",
}


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = []
    for file, console in (_HOME | _HANDHELD).items():
        listed = parse(package / f"usr/share/games/mame/hash/{file}.xml").findall("software")
        clones = Counter(each.get("cloneof") for each in listed)
        rows += [
            {
                "console_id": console,
                "kind": "home" if file in _HOME else "handheld",
                "title": each.findtext("description"),
                "year": each.findtext("year"),
                "publisher_id": each.findtext("publisher"),
                "short_name": each.get("name"),
                "variants": clones[each.get("name")],
                "emulation": _EMULATION[each.get("supported", "yes")],
                "serial": next((info.get("value") for info in each.findall("info[@name='serial']")), None),
                "size": sum(int(rom.get("size", "0"), 0) for rom in each.iter("rom") if rom.get("name")) // 1024
                or None,
            }
            for each in listed
            if not each.get("cloneof")
        ]
    games = pd.DataFrame(rows)
    games = games[
        games.year.str.fullmatch(r"\d{4}")
        & ~games.title.str.contains("(?i)proto|hack|pirate|;")
        & ~games.publisher_id.str.contains("<")
    ]
    games = games.assign(
        year=games.year.astype(int),
        publisher_id=frequent(one_spelling(games.publisher_id), 10),
        region=games.title.str.extract(r"\((\w+)(?:\)|, [Rr]ev|, v)")[0].map(_REGIONS),
        serial=games.serial.mask(games.serial.str.contains("[,?(]")),
    ).dropna(subset="publisher_id")
    return {
        "publishers": games.assign(debut=games.groupby("publisher_id").year.transform("min")),
        "games": games.assign(name=games.title.str.replace(r" [(~].*", "", regex=True)),
    }
