"""Chess openings, their variations and the moves that lead to them."""

from __future__ import annotations

from pathlib import Path

import pandas as pd


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.read_csv(package / "ocn/data/ocn-1.csv")
    moves, marks, parts = rows.moves_uci.str.split(), rows["flags"].fillna(""), rows.ocn1.str.split(".")
    squares = (r"(..)(..).?", r"\1-\2")
    rows = rows.assign(
        name=rows.canonical_name,
        code=rows.ocn1,
        class_id=parts.str[0],
        opening_id=parts.str[:2].str.join("."),
        variation_id=rows.ocn1,
        half_moves=moves.str.len(),
        first_move=moves.str[0].str.replace(*squares, regex=True),
        last_move=moves.str[-1].str.replace(*squares, regex=True),
        branches=rows.ocn1.map(rows.parent_ocn1.value_counts()).fillna(0),
        character=marks.str.extract("(sharp|closed)")[0],
        gambit=marks.str.contains("gambit"),
        to_move=(moves.str.len() % 2).map({0: "White", 1: "Black"}),
        eco=rows.eco_legacy.where(rows.eco_legacy.str.len() == 3),
    )
    return {"classes": rows[rows.depth == 0], "openings": rows[rows.depth == 1], "variations": rows[rows.depth > 1]}
