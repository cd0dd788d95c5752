"""The X-ray absorption edges and emission lines of the elements."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from toolproof_databases.recipes.packages import read_sqlite

_EDGES = """
SELECT e.name AS element_id, e.element AS symbol, e.atomic_number, molar_mass, density, e.name || ' ' || iupac_symbol
       AS edge_id, substr(iupac_symbol, 1, 1) AS shell, absorption_edge AS energy, fluorescence_yield AS fluorescence,
       jump_ratio, nullif(width, 0) AS width
FROM xray_levels l JOIN elements e USING (element) LEFT JOIN corelevel_widths w ON w.element = l.element AND edge =
       iupac_symbol
"""
_LINES = """
SELECT name AS element_id, name || ' ' || initial_level AS edge_id, siegbahn_symbol, substr(initial_level, 1, 1) AS
       series, emission_energy AS energy, intensity, iupac_symbol AS transition FROM xray_transitions JOIN elements
       USING (element)
"""
_GREEK = {"a": "alpha", "b": "beta", "g": "gamma", "n": "eta", "z": "zeta", "l": "l"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    edges, lines = (read_sqlite(package / "xraydb/xraydb.sqlite", sql) for sql in (_EDGES, _LINES))
    symbols = lines.siegbahn_symbol.map(lambda symbol: f"{symbol[0]}-{_GREEK[symbol[1]]}{symbol[2:]}")
    return {"edges": edges, "lines": lines.assign(line_id=lines.element_id + " " + symbols)}
