"""Guitar chords and the ways to finger them."""

from __future__ import annotations

import re
from pathlib import Path

import pandas as pd

from remake.reading import read_json

_NOTES = ["C", "C sharp", "D", "E flat", "E", "F", "F sharp", "G", "A flat", "A", "B flat", "B"]


def read(package: Path) -> dict[str, pd.DataFrame]:
    data = read_json(package / "lib/guitar.json")
    roots = dict(zip(data["keys"], _NOTES, strict=True))
    chords, voicings = [], []
    for chord in (each for same in data["chords"].values() for each in same if "/" not in each["suffix"]):
        root, quality = roots[chord["key"]], re.sub(r"b(?=\d)", " flat ", chord["suffix"]).replace("#", " sharp ")
        name, usual = f"{root} {quality}", chord["positions"][0]
        chords.append(
            {
                "chord_id": name,
                "root_id": root,
                "natural": len(root) == 1,
                "quality_id": quality,
                "tones": len({pitch % 12 for pitch in usual["midi"]}),
                "fingers": "-".join(map(str, usual["fingers"])),
                "shape": "-".join(
                    "x" if fret < 0 else str(fret and fret + usual["baseFret"] - 1) for fret in usual["frets"]
                ),
            }
        )
        for each in chord["positions"]:
            held = [fret + each["baseFret"] - 1 for fret in each["frets"] if fret > 0] or [0]
            voicings.append(
                {
                    "chord_id": name,
                    "fret": min(held),
                    "stretch": max(held) - min(held) + 1,
                    "open_strings": each["frets"].count(0),
                    "muted_strings": each["frets"].count(-1),
                    "fingers": len(set(each["fingers"]) & {1, 2, 3, 4}),
                    "barre": bool(each["barres"]),
                    "bass": _NOTES[min(each["midi"]) % 12],
                }
            )
    return {"chords": pd.DataFrame(chords), "voicings": pd.DataFrame(voicings)}
