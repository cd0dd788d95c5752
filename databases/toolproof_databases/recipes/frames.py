"""Steps that the readers share: making keys and parent tables, and giving values their described types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd

from toolproof_databases.describe.description import ColumnType, Table
from toolproof_databases.domain import Row


def numbered(frame: pd.DataFrame, key: str, *order: str) -> pd.DataFrame:
    """The rows in `order`, with a new key from 1. A source's own codes would give away facts kept in documents."""
    frame = frame.sort_values(list(order), kind="stable").reset_index(drop=True)
    return frame.assign(**{key: range(1, len(frame) + 1)})


def distinct(values: pd.Series[Any], key: str) -> pd.DataFrame:
    """A parent table with one row, `key` and `name`, for each different value."""
    return numbered(pd.DataFrame({"name": values.dropna().unique()}), key, "name")


def look_up(values: pd.Series[Any], table: pd.DataFrame, by: str, take: str) -> pd.Series[Any]:
    """For each value, `take` from the one row of `table` that has it in `by`; null if there is none."""
    return values.map(table.dropna(subset=by).set_index(by)[take])


def _integer(value: Any) -> int:
    if int(value) != float(value):
        raise ValueError(f"{value!r} is described as an integer")
    return int(value)


_CONVERT: dict[ColumnType, Callable[[Any], object]] = {
    "integer": _integer,
    # Twelve digits drop the noise of a source's unit conversions, as in 218.00000000000003.
    "real": lambda value: float(f"{float(value):.12g}") + 0.0,
    "text": lambda value: " ".join(str(value).split()) or None,
    "date": lambda value: pd.Timestamp(value).date(),
    "timestamp": lambda value: pd.Timestamp(value).to_pydatetime(),
    "boolean": bool,
}


def conform(frame: pd.DataFrame, table: Table) -> list[Row]:
    """The rows in key order, with just the table's columns, as Python values or None."""
    frame = frame.sort_values(table.key, kind="stable")
    columns = []
    for column in table.columns:
        codes, values = pd.factorize(frame[column.name])
        # A null has the code -1, which picks the last item.
        converted = [*map(_CONVERT[column.type], values), None]
        columns.append([converted[code] for code in codes.tolist()])
    return list(zip(*columns, strict=True))
