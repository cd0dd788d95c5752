"""The named characters of Unicode's Basic Multilingual Plane, with their blocks and scripts."""

from __future__ import annotations

import re
from pathlib import Path

import pandas as pd

from remake.reading import read_fields


def read(package: Path) -> dict[str, pd.DataFrame]:
    def fields(name: str) -> list[list[str]]:
        return read_fields(package / f"usr/share/unicode/{name}.txt", ";")

    def by_point(name: str) -> dict[int, str]:
        return {
            point: value
            for span, value in fields(name)
            for point in range(int(span.split("..")[0], 16), int(span.split("..")[-1], 16) + 1)
        }

    categories = {
        each[1]: each[2].replace("_", " ").lower() for each in fields("PropertyValueAliases") if each[0] == "gc"
    }
    blocks, scripts, ages = map(by_point, ("Blocks", "Scripts", "DerivedAge"))
    characters = pd.DataFrame(
        {
            "character_id": point,
            "name": each[1].lower(),
            "block_id": blocks[point],
            "script_id": scripts[point].replace("_", " "),
            "category": categories[each[2]],
            "version": f"Unicode {ages[point]}",
            "code_point": f"U+{each[0]}",
            "utf8_bytes": len(chr(point).encode()),
            "parts": len(re.findall("[0-9A-F]{4,}", each[5])),
            "mirrored": each[9] == "Y",
        }
        for each in fields("UnicodeData")
        if (point := int(each[0], 16)) <= 0xFFFF and not each[1].startswith(("<", "CJK COMPATIBILITY"))
    )
    spans = (
        pd.Series(list(blocks)).groupby(list(blocks.values())).agg(["size", "min"]).loc[characters.block_id.unique()]
    )
    return {
        "blocks": spans.assign(block_id=spans.index, start=spans["min"].map("U+{:04X}".format)),
        "characters": characters,
    }
