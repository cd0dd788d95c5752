"""A planning problem as data: the limits, and what a choice of rows is worth and breaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from operator import itemgetter
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.jobs.job_tool import JobTool
from toolproof_capabilities.families.jobs.scenario import Scenario

Choice = list[list[int]]
"""Each recipient's rows, by id."""


class Stock(Scenario):
    """The scenario of a planning job: the rows to choose from."""

    def offer(self) -> list[JobTool]:
        return [self.records.list_tool(), self.records.get_tool()]


class Quantity(BaseModel):
    """A column that is summed, in whole numbers of its last decimal place. It is spoken of by its total or average."""

    column: str
    places: int
    averaged: bool

    def said(self, units: int, count: int) -> str:
        """A sum over this many rows, as the request would speak of it."""
        value = Decimal(units).scaleb(-self.places) / (count if self.averaged else 1)
        return f"{round(value, self.places + 3).normalize():f}"

    @property
    def label(self) -> str:
        return f"{'average' if self.averaged else 'total'} {self.column}"


class SumLimit(BaseModel):
    """A cap or a floor on one recipient's sum."""

    sort: Literal["cap", "floor"]
    quantity: Quantity
    bound: int
    recipient: int = 0


class GroupLimit(BaseModel):
    """The most of one recipient's rows that may share a value."""

    sort: Literal["group"] = "group"
    column: str
    most: int
    recipient: int = 0


class PairLimit(BaseModel):
    """Two rows that one recipient may not both have."""

    sort: Literal["pair"] = "pair"
    ids: tuple[int, int]
    recipient: int = 0


Limit = SumLimit | GroupLimit | PairLimit


class Problem(BaseModel):
    """Give each recipient `each` rows with the largest sum of the objective. Two may have the same row."""

    objective: Quantity
    recipients: list[str]
    """One empty name if there is a single list."""
    each: int
    limits: list[Limit]

    @property
    def picks(self) -> int:
        return self.each * len(self.recipients)

    def alone(self, recipient: int) -> Problem:
        """One recipient's problem."""
        limits = [each.model_copy(update={"recipient": 0}) for each in self.limits if each.recipient == recipient]
        return self.model_copy(update={"recipients": [""], "limits": limits})

    def without(self, index: int) -> Problem:
        """The problem of someone who missed a limit."""
        return self.model_copy(update={"limits": self.limits[:index] + self.limits[index + 1 :]})

    def value(self, table: Candidates, choice: Choice) -> int:
        """The objective's sum."""
        return sum(table.total(self.objective, ids) for ids in choice)

    def breaches(self, table: Candidates, choice: Choice) -> Iterator[tuple[str, str, str]]:
        """Each limit that a choice breaks: what is limited, what it must be, and what it is."""
        for limit in self.limits:
            if isinstance(limit, SumLimit):
                total, quantity = table.total(limit.quantity, choice[limit.recipient]), limit.quantity
                if total > limit.bound if limit.sort == "cap" else total < limit.bound:
                    wanted = f"at {'most' if limit.sort == 'cap' else 'least'} {quantity.said(limit.bound, self.each)}"
                    what = f"{self.recipients[limit.recipient]} {quantity.label}".strip()
                    yield what, wanted, quantity.said(total, self.each)
            elif isinstance(limit, GroupLimit):
                for group, count in Counter(
                    table.cells[limit.column][table.position[p]] for p in choice[limit.recipient]
                ).items():
                    if count > limit.most:
                        yield (
                            f"{self.recipients[limit.recipient]} picks whose {limit.column} is {group}".strip(),
                            f"at most {limit.most}",
                            str(count),
                        )
            elif set(limit.ids) <= set(choice[limit.recipient]):
                yield f"{limit.ids[0]} and {limit.ids[1]}", "not both", "both"


@dataclass
class Candidates:
    """The rows to choose from, column by column."""

    cells: Mapping[str, Sequence[Json]]

    def __post_init__(self) -> None:
        self.ids: Sequence[int] = self.cells["id"]
        self.position = {each: at for at, each in enumerate(self.ids)}
        self._units: dict[str, NDArray[np.int64]] = {}

    @classmethod
    def of(cls, names: Sequence[str], rows: Sequence[Sequence[Json]]) -> Candidates:
        return cls(dict(zip(names, zip(*rows, strict=True), strict=True)))

    def renumbered(self, rows: Sequence[int]) -> Candidates:
        """Some of the rows, with ids that leave no gap."""
        cells = {name: itemgetter(*rows)(column) for name, column in self.cells.items()}
        table = Candidates(cells | {"id": self.ids[: len(rows)]})
        table._units = {name: units[rows] for name, units in self._units.items()}
        return table

    def units(self, quantity: Quantity) -> NDArray[np.int64]:
        """A column in whole numbers."""
        if quantity.column not in self._units:
            scaled = np.array(self.cells[quantity.column], dtype=float) * 10**quantity.places
            self._units[quantity.column] = np.rint(scaled).astype(np.int64)
        return self._units[quantity.column]

    def groups(self, column: str) -> NDArray[np.int64]:
        """A column's values, numbered from 0."""
        if column not in self._units:
            self._units[column] = np.unique(self.cells[column], return_inverse=True)[1]
        return self._units[column]

    def total(self, quantity: Quantity, ids: Sequence[int]) -> int:
        """A column's sum over some rows."""
        return int(self.units(quantity)[[self.position[each] for each in ids]].sum())


def additions(limits: Sequence[Limit], table: Candidates, rows: Sequence[int]) -> NDArray[np.bool_]:
    """For each row, whether adding it to the rows at these positions would keep the limits."""
    fits = np.ones(len(table.ids), dtype=bool)
    fits[rows] = False
    for limit in limits:
        if isinstance(limit, SumLimit):
            fits &= _within(limit, table, table.units(limit.quantity)[rows].sum())
        elif isinstance(limit, GroupLimit):
            groups = table.groups(limit.column)
            fits &= np.bincount(groups[rows], minlength=groups.max() + 1)[groups] < limit.most
        elif not (pair := {table.position[each] for each in limit.ids}).isdisjoint(rows):
            fits[list(pair)] = False
    return fits


def first_fitting(limits: Sequence[Limit], table: Candidates, order: NDArray[np.intp], count: int) -> list[int]:
    """Up to `count` positions: each time, the first in `order` whose row keeps the limits."""
    rows = list[int]()
    while len(rows) < count and (fits := additions(limits, table, rows)[order]).any():
        rows.append(int(order[fits.argmax()]))
    return rows


def exchanges(limits: Sequence[Limit], table: Candidates, rows: list[int]) -> NDArray[np.bool_]:
    """For each of the rows at these positions, which other rows could take its place within the limits."""
    others = [limit for limit in limits if not isinstance(limit, SumLimit)]
    if others:
        fits = np.array([additions(others, table, rows[:out] + rows[out + 1 :]) for out in range(len(rows))])
    else:
        fits = np.tile(additions([], table, rows), (len(rows), 1))
        fits[range(len(rows)), rows] = True
    for limit in limits:
        if isinstance(limit, SumLimit):
            own = table.units(limit.quantity)[rows]
            fits &= _within(limit, table, own.sum() - own[:, None])
    return fits


def _within(limit: SumLimit, table: Candidates, taken: np.int64 | NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each row, whether the limit holds once its amount joins what the other rows have taken."""
    units, room = table.units(limit.quantity), limit.bound - taken
    return units <= room if limit.sort == "cap" else units >= room
