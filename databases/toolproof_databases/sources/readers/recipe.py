"""Read a built-in domain."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from toolproof_databases.describe.description import Table
from toolproof_databases.domain import Row
from toolproof_databases.recipes import RECIPES, SUITES
from toolproof_databases.sources.contents import Contents, SourceColumn, SourceTable, in_batches
from toolproof_databases.sources.selection import SourceSelection

ACCEPTS = "`core`, `full`, one of their domains (such as `films`)"


def find(argument: str) -> list[tuple[str, str]]:
    """The domains of the built-in suite of this name, or the one domain."""
    return [(name, name) for name in SUITES.get(argument, (argument,)) if name in RECIPES]


@contextmanager
def read(location: str, selection: SourceSelection) -> Iterator[Contents]:
    """The recipe's tables, in the order and with the types of its description. They are always whole."""
    description, rows = RECIPES[location].description(), RECIPES[location].read()
    yield Contents([_table(table, rows[table.name]) for table in description.tables], description)


def _table(table: Table, rows: list[Row]) -> SourceTable:
    columns = [SourceColumn(column.name, column.type) for column in table.columns]
    return SourceTable(table.name, columns, lambda: in_batches(rows), typed=True)
