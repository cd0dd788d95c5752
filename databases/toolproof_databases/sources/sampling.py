"""Sample a source's rows so that every row kept still finds the rows that it refers to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from toolproof_databases.describe.description import Relation, Table
from toolproof_databases.sources.contents import BATCH_ROWS, Batch, ForeignKey, SourceColumn, SourceTable
from toolproof_databases.sql import identifier

Rows = dict[str, set[int]]
"""By a table's name, the positions of some of its rows."""

_NO_ROW = -1


def sample_rows(database: DuckDBPyConnection, tables: Sequence[Table], among: Rows, limit: int) -> Rows:
    """At most `limit` rows of each stored table, and the same ones every time. `among` limits some tables further."""
    sample = _Sample(database, tables, among, limit)
    for level in _referring_first(tables):
        # The tables take turns, so that the first does not use up the room in a table that they all refer to.
        turns = {table.name: sample.grow(table) for table in level}
        while turns:
            turns = {name: turn for name, turn in turns.items() if next(turn, False)}
    return sample.kept


def with_rows(database: DuckDBPyConnection, tables: Sequence[Table], kept: Rows) -> list[SourceTable]:
    """The stored tables as a source, with only these rows, in their own order. A table not in `kept` stays whole."""
    return [
        SourceTable(
            table.name,
            [SourceColumn(column.name, column.type, column.note, column.unit) for column in table.columns],
            partial(_batches, database, table, kept.get(table.name, range(table.rows))),
            tuple(table.key),
            [ForeignKey((relation.column,), relation.table, (relation.references,)) for relation in table.relations],
            typed=True,
        )
        for table in tables
    ]


class _Sample:
    def __init__(self, database: DuckDBPyConnection, tables: Sequence[Table], among: Rows, limit: int) -> None:
        self.kept: Rows = {table.name: set() for table in tables}
        self._among = among
        self._limit = limit
        self._targets = {
            table.name: [(relation.table, _target_rows(database, table, relation)) for relation in table.relations]
            for table in tables
        }

    def grow(self, table: Table) -> Iterator[bool]:
        """Add one row at each step, until the table is full or no row fits."""
        # NumPy promises that this older generator's output never changes.
        for row in np.random.RandomState(0).permutation(table.rows):
            if len(self.kept[table.name]) >= self._limit:
                return
            if needed := self._needed(table.name, int(row)):
                for name, other in needed:
                    self.kept[name].add(other)
                yield True

    def _needed(self, table: str, row: int) -> set[tuple[str, int]]:
        """The row and all that it refers to, as far as they are new; nothing if one table would overflow."""
        needed: set[tuple[str, int]] = set()
        added: Counter[str] = Counter()
        waiting = [(table, row)]
        while waiting:
            table, row = waiting.pop()
            if row == _NO_ROW or row in self.kept[table] or (table, row) in needed:
                continue
            if table in self._among and row not in self._among[table]:
                continue
            added[table] += 1
            if len(self.kept[table]) + added[table] > self._limit:
                return set()
            needed.add((table, row))
            waiting.extend((target, int(rows[row])) for target, rows in self._targets[table])
        return needed


def _referring_first(tables: Sequence[Table]) -> Iterator[list[Table]]:
    """Order lines before orders, and orders before customers. Tables in a cycle come together."""
    rest = list(tables)
    while rest:
        referenced = {relation.table for table in rest for relation in table.relations if relation.table != table.name}
        level = [table for table in rest if table.name not in referenced] or rest
        rest = [table for table in rest if table not in level]
        yield level


def _target_rows(database: DuckDBPyConnection, table: Table, relation: Relation) -> NDArray[np.int64]:
    """For each row, the position of the row that it refers to."""
    found = database.execute(
        f"SELECT coalesce(b.rowid, {_NO_ROW}) AS target FROM {identifier(table.name)} a "
        f"LEFT JOIN {identifier(relation.table)} b "
        f"ON a.{identifier(relation.column)} = b.{identifier(relation.references)} ORDER BY a.rowid"
    ).fetchnumpy()
    return np.asarray(found["target"], dtype=np.int64)


def _batches(database: DuckDBPyConnection, table: Table, kept: Iterable[int]) -> Iterator[Batch]:
    names = ", ".join(identifier(column.name) for column in table.columns)
    ordered = sorted(kept)
    for start in range(0, len(ordered), BATCH_ROWS):
        listed = ",".join(map(str, ordered[start : start + BATCH_ROWS]))
        rows = database.execute(
            f"SELECT {names} FROM {identifier(table.name)} "
            f"WHERE rowid IN (SELECT unnest(string_split('{listed}', ','))::BIGINT) ORDER BY rowid"
        ).fetchall()
        yield list(zip(*rows, strict=True))
