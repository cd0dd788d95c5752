"""The kanji taught in Japanese schools or allowed in names, with their radicals, readings and meanings."""

from __future__ import annotations

import gzip
import re
import unicodedata
from pathlib import Path
from xml.etree.ElementTree import parse

import pandas as pd

_STAGES = {str(n): f"primary grade {n}" for n in range(1, 7)} | {"8": "secondary school", "9": "personal names"}
_ORIGINS = {"ja_on": "Sino-Japanese", "ja_kun": "native Japanese"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    kanji, readings = [], []
    with gzip.open(package / "usr/share/edict/kanjidic2.xml.gz") as file:
        characters = [each for each in parse(file).iter("character") if each.findtext("misc/grade") in _STAGES]
    for each in characters:
        literal = each.findtext("literal")
        number = int(each.findtext(".//rad_value[@rad_type='classical']"))
        level = each.findtext("misc/jlpt")
        kanji.append(
            {
                "kanji_id": literal,
                "number": number,
                "radical_id": unicodedata.name(chr(0x2EFF + number)).removeprefix("KANGXI RADICAL ").lower(),
                "strokes": each.findtext("misc/stroke_count"),
                "stage": _STAGES[each.findtext("misc/grade")],
                "jlpt": level and f"level {level}",
                "meaning": next((one.text for one in each.iter("meaning") if not one.attrib), None),
                "code_point": f"U+{ord(literal):04X}",
                "name_readings": len(each.findall(".//nanori")),
            }
        )
        readings += [
            {"kanji_id": literal, "reading_id": re.sub("[-.]", "", one.text), "origin": _ORIGINS[one.get("r_type")]}
            for one in each.iter("reading")
            if one.get("r_type") in _ORIGINS
        ]
    return {"kanji": pd.DataFrame(kanji), "kanji_readings": pd.DataFrame(readings)}
