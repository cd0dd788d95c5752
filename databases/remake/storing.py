"""Turn a script's frames into a domain's Parquet files.

A script need not normalise. A key or foreign key may hold whatever identifies the row in the source, and is
renumbered here, since a source's codes would give away facts that are kept in documents. So one wide frame can stand
for several tables. A table without its key column is numbered in order; one without its name is named by its key.
A script leaves out a table whose columns are all in the frames that refer to it: a film's frame also gives directors.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from toolproof_databases.describe.description import Description, Table
from toolproof_databases.domain import Row
from toolproof_databases.recipes.frames import conform
from toolproof_databases.sources.copying import SQL_TYPES


def store(frames: dict[str, pd.DataFrame], description: Description, folder: Path) -> None:
    """Write each described table, in key order."""
    for table in description.tables:
        _write(conform(frames[table.name], table), table, folder / f"{table.name}.parquet")


def normalised(frames: dict[str, pd.DataFrame], description: Description) -> dict[str, pd.DataFrame]:
    """Each table's distinct rows, with numbers for keys. A table must be described after those that it refers to."""
    tables = {}
    numbers: dict[str, dict[Any, int]] = {}
    for table in description.tables:
        rows = _distinct_rows(_frame(table, frames, description), table)
        if not table.link:
            [key] = table.key
            numbers[table.name] = {value: number for number, value in enumerate(sorted(rows[key]), 1)}
            rows[key] = rows[key].map(numbers[table.name])
        for relation in table.relations:
            rows[relation.column] = rows[relation.column].map(numbers[relation.table])
        tables[table.name] = rows.dropna(subset=table.key)
    return tables


def _frame(table: Table, frames: dict[str, pd.DataFrame], description: Description) -> pd.DataFrame:
    """The script's own frame, or else the frames that refer to the table and hold its facts."""
    if table.name in frames:
        return frames[table.name]
    facts = {column.name for column in table.columns} - {*table.key, table.named_by}
    found = [
        frame.assign(**dict.fromkeys([relation.references, table.named_by], frame[relation.column]))
        for other in description.tables
        for relation in other.relations
        if relation.table == table.name != other.name and facts <= set(frame := _frame(other, frames, description))
    ]
    if not found:
        raise ValueError(f"{table.name}: the script gives no frame with its columns.")
    return pd.concat(found)


def _distinct_rows(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    rows = frame.reset_index(drop=True)
    if table.key[0] not in rows:
        rows[table.key[0]] = rows.index
    if table.named_by:
        # A reply's values are separated by semicolons.
        rows[table.named_by] = rows.get(table.named_by, rows[table.key[0]]).replace(";", ",", regex=True)
    rows = rows[[column.name for column in table.columns]].dropna(subset=table.key).drop_duplicates()
    if not (clashes := rows[rows.duplicated(table.key, keep=False)]).empty:
        raise ValueError(f"{table.name}: rows with one key differ:\n{clashes.sort_values(table.key).head(4)}")
    return rows


def _write(rows: list[Row], table: Table, file: Path) -> None:
    columns = ", ".join(f'"{column.name}"::{SQL_TYPES[column.type]} AS "{column.name}"' for column in table.columns)
    with duckdb.connect(config={"threads": 1, "pandas_analyze_sample": 0}) as database:
        database.register("rows", pd.DataFrame(rows, columns=[column.name for column in table.columns], dtype=object))
        options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 19, PARQUET_VERSION v2"
        database.execute(f"COPY (SELECT {columns} FROM rows) TO ? ({options})", [str(file)])
