"""What every reader hands to the loader: tables of untyped values, and whatever the source declares about them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from toolproof_databases.describe.description import ColumnType, Description

BATCH_ROWS = 50_000

Batch = Sequence[Sequence[Any]]
"""Some consecutive rows, as one sequence of values for each column."""


def in_batches(rows: Iterable[Sequence[Any]]) -> Iterator[Batch]:
    """The rows, a batch at a time."""
    rest = iter(rows)
    while some := list(islice(rest, BATCH_ROWS)):
        yield list(zip(*some, strict=True))


@dataclass(frozen=True)
class SourceColumn:
    """A column as its source declares it. The values have the last word on its type."""

    name: str
    declared: ColumnType | None = None
    note: str = ""
    unit: str = ""


@dataclass(frozen=True)
class ForeignKey:
    """A declared reference, which may be wrong. No `references` means the other table's key."""

    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceTable:
    """One table. `batches` is called twice, to choose types and then to copy, so no table is ever held whole."""

    name: str
    columns: Sequence[SourceColumn]
    batches: Callable[[], Iterator[Batch]]
    key: tuple[str, ...] = ()
    foreign_keys: Sequence[ForeignKey] = ()
    typed: bool = False
    """Whether the declared types are to be kept whatever the values look like."""

    def only(self, names: Container[str]) -> SourceTable:
        """The table with only the columns that have these names."""
        kept = [place for place, column in enumerate(self.columns) if column.name in names]
        return replace(
            self,
            columns=[self.columns[place] for place in kept],
            batches=lambda: ([batch[place] for place in kept] for batch in self.batches()),
        )


@dataclass(frozen=True)
class Contents:
    """An open source. Without a description, one is inferred."""

    tables: Iterable[SourceTable]
    """Gone through once. A reader may put off costly work until then, and add to `notes` as it goes."""
    description: Description | None = None
    notes: list[str] = field(default_factory=list)
    views: Callable[[], dict[tuple[str, str], str]] = dict
    """Gives the SQL of every view, read or not, by its schema and name."""
