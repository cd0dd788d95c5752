"""Copy a source's tables into DuckDB, typed and in their own row order."""

from __future__ import annotations

import hashlib
import json
import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from toolproof_databases.describe.description import Column, ColumnType, Table
from toolproof_databases.errors import ToolproofError
from toolproof_databases.sources.column_types import TypeSurvey, convert
from toolproof_databases.sources.contents import SourceTable
from toolproof_databases.sources.native_values import plain_values
from toolproof_databases.sql import identifier

SQL_TYPES: dict[ColumnType, str] = {
    "integer": "BIGINT",
    "real": "DOUBLE",
    "text": "VARCHAR",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "boolean": "BOOLEAN",
}
_LONGEST_NOTE = 300
_PANDAS_TYPES = {"integer": "Int64", "real": "Float64", "boolean": "boolean"}


@dataclass(frozen=True)
class Copied:
    """A stored table's names, types and size, and a digest of its values."""

    table: Table
    digest: str


def copy_table(database: DuckDBPyConnection, source: SourceTable, notes: list[str], place: str) -> Copied | None:
    """Store one table, adding each change to `notes`. None if none of its columns can be stored."""
    _refuse_clashes(database, source, place)
    columns = _choose_columns(source, notes)
    if not columns:
        notes.append(f"{source.name}: left out, because none of its columns can be stored.")
        return None
    table = Table(name=source.name, columns=list(columns.values()))
    definitions = ", ".join(f"{identifier(column.name)} {SQL_TYPES[column.type]}" for column in table.columns)
    database.execute(f"CREATE TABLE {identifier(table.name)} ({definitions})")
    # One running hash for each column, so that the size of a batch does not show in the digest.
    hashes = [hashlib.sha256() for _ in columns]
    for batch in source.batches():
        if not source.typed:
            batch = [plain_values(values, Counter()) for values in batch]
        stored = [convert(batch[position], column.type) for position, column in columns.items()]
        for running, values in zip(hashes, stored, strict=True):
            running.update(json.dumps(values, separators=(",", ":"))[1:-1].encode() + b",")
        _append(database, table, stored)
        table.rows += len(stored[0])
    summary = [(column.name, column.type, part.hexdigest()) for column, part in zip(table.columns, hashes, strict=True)]
    return Copied(table, hashlib.sha256(json.dumps([table.name, summary]).encode()).hexdigest())


def add_derived_columns(database: DuckDBPyConnection, table: Table) -> None:
    """Store each column that has `parts`, after the table's own. A missing part is skipped."""
    for column in table.columns:
        if column.parts:
            name, target = identifier(column.name), identifier(table.name)
            database.execute(f"ALTER TABLE {target} ADD COLUMN {name} VARCHAR")
            parts = ", ".join(f"nullif(trim({identifier(part)}::VARCHAR), '')" for part in column.parts)
            database.execute(f"UPDATE {target} SET {name} = nullif(concat_ws(' ', {parts}), '')")
    table.columns.sort(key=lambda column: bool(column.parts))


def _refuse_clashes(database: DuckDBPyConnection, source: SourceTable, place: str) -> None:
    """DuckDB does not tell names apart by their case."""
    tables = [name for (name,) in database.execute("SELECT table_name FROM duckdb_tables()").fetchall()]
    names = Counter(name.lower() for name in [*tables, source.name])
    columns = Counter(f"{source.name}.{column.name.lower()}" for column in source.columns)
    for name, count in (*names.items(), *columns.items()):
        if count > 1:
            raise ToolproofError(f"{place}: two tables or columns are called {name}. Rename one, or --exclude both.")


def _choose_columns(source: SourceTable, notes: list[str]) -> dict[int, Column]:
    """The columns to store, by their position in the source."""
    surveys = [TypeSurvey(column.declared) for column in source.columns]
    if not source.typed:
        for batch in source.batches():
            for survey, values in zip(surveys, batch, strict=True):
                survey.add(values)
    chosen = {}
    for position, (column, survey) in enumerate(zip(source.columns, surveys, strict=True)):
        name = _storable_name(column.name, source)
        changes = survey.changes() + ([f"renamed {name}, because DuckDB reserves its name"] * (name != column.name))
        notes.extend(f"{source.name}.{column.name}: {change}." for change in changes)
        if survey.type is not None:
            note = textwrap.shorten(column.note, _LONGEST_NOTE, placeholder=" …")
            chosen[position] = Column(name=name, type=survey.type, note=note, unit=column.unit)
    return chosen


def _storable_name(name: str, source: SourceTable) -> str:
    """A column called rowid would hide DuckDB's own, which is every query's tie-break."""
    if name and name.lower() != "rowid":
        return name
    taken = {column.name.lower() for column in source.columns}
    name = f"source_{name or 'column'}"
    while name.lower() in taken:
        name += "_"
    return name


def _append(database: DuckDBPyConnection, table: Table, stored: list[list[Any]]) -> None:
    import pandas as pd

    series = {
        f"c{position}": pd.Series(values, dtype=_PANDAS_TYPES.get(column.type, "object"))
        for position, (column, values) in enumerate(zip(table.columns, stored, strict=True))
    }
    view = f"batch of {table.name}"
    database.register(view, pd.DataFrame(series))
    database.execute(f"INSERT INTO {identifier(table.name)} SELECT * FROM temp.main.{identifier(view)}")
    database.unregister(view)
