"""Setting a planning job's limits by prices.

Each limited amount gets a price, and the limits are set a little beyond the sums of the rows that are worth most at
those prices. So a choice exists, and each limit costs something. The rows that are worth far more than the rest are
left off the list: then many rows are nearly as good as the best, and only an exact search tells them apart.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from toolproof_capabilities.families.jobs.planning.problem import (
    Candidates,
    GroupLimit,
    Limit,
    PairLimit,
    Problem,
    Quantity,
    SumLimit,
)
from toolproof_capabilities.families.questions.draft import Drop

_MARKUP = 0.7
"""Above what an amount brings in on average, in standard deviations of the objective for one of its own."""
_SHUT_OUT = 4


@dataclass
class Prices:
    """One recipient's limited amounts, whether each has a cap (1) or a floor (-1), and what each row is then worth."""

    limited: Sequence[Quantity]
    signs: NDArray[np.int64]
    worth: NDArray[np.float64]

    @classmethod
    def draw(
        cls, pool: Candidates, objective: Quantity, limited: Sequence[Quantity], rng: Random, floor: int
    ) -> Prices:
        """`floor` says which amount has one, counted from the likeliest to bind; -1 for none."""
        values, signs = pool.units(objective).astype(float), np.ones(len(limited), dtype=np.int64)
        if not limited:
            return cls(limited, signs, values)
        amounts = np.array([pool.units(quantity) for quantity in limited], dtype=float)
        scaled = (amounts - amounts.mean(axis=1, keepdims=True)) / (amounts.std(axis=1, keepdims=True) + 1e-9)
        inverse = np.linalg.pinv(scaled @ scaled.T / len(values))
        yields = inverse @ scaled @ values / len(values)
        if floor >= 0:
            # A floor binds where more of an amount goes with less of the objective.
            signs[yields.argsort()[floor % len(limited)]] = -1
        markups = _MARKUP * (values - yields @ scaled).std() * np.sqrt(np.abs(np.diag(inverse)))
        markups *= [rng.uniform(0.6, 1.4) for _ in limited]
        # Rounded, so that the last bits of another machine's linear algebra change nothing.
        prices = [float(f"{price:.4g}") for price in np.maximum(yields * signs, 0) + markups]
        return cls(limited, signs, values - ((signs * prices)[:, None] * scaled).sum(axis=0))

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows, from the one that is worth most."""
        return np.argsort(-self.worth, kind="stable")

    def costs(self, table: Candidates, rows: Sequence[int]) -> NDArray[np.int64]:
        """The rows' limited amounts, each signed so that less is safer."""
        amounts = np.array([table.units(quantity)[rows] for quantity in self.limited], dtype=np.int64)
        return amounts.reshape(len(self.limited), len(rows)) * self.signs[:, None]

    def limited_problem(self, alone: Problem, table: Candidates, rows: list[int], slack: float, rng: Random) -> Problem:
        """One recipient's problem, with caps and floors a little beyond these rows' sums. `slack` is in deviations."""
        limits = list[Limit]()
        for quantity, sign, costs in zip(self.limited, self.signs.tolist(), self.costs(table, rows), strict=True):
            # An average is stated with no more decimal places than its column has.
            step = len(rows) if quantity.averaged else 1
            bound = sign * math.ceil((int(costs.sum()) + rng.uniform(0.2, 1) * slack * costs.std()) / step) * step
            limits.append(SumLimit(sort="cap" if sign > 0 else "floor", quantity=quantity, bound=bound))
        return alone.model_copy(update={"limits": limits + alone.limits})


def shortlist(
    bare: Problem, pool: Candidates, prices: Sequence[Prices], size: int, group: str | None, *, pair: bool
) -> tuple[list[int], list[Limit]]:
    """Which of the pool's rows are listed, and a single recipient's limits by group and by pair."""
    places = np.min([np.argsort(each.order) for each in prices], axis=0)
    ranked = np.argsort(places, kind="stable")
    spare = len(ranked) - size
    outliers = ranked[:spare].tolist()
    telling = _telling(bare, pool, prices[0], outliers, ranked[spare:])
    limits: list[Limit] = []
    kept: list[int] = []
    if group:
        groups = pool.groups(group)
        most = max(bare.each // 4, math.ceil(1.3 * bare.each / (groups.max() + 1)) if bare.each > 2 else 1)
        limits.append(GroupLimit(column=group, most=most))
        # The limit binds if it shuts out a telling row, because better ones fill that row's group.
        members: dict[int | None, list[int]] = defaultdict(list)
        for at in outliers:
            members[groups[at]].append(at)
        shut_out = {key: [at for at in rows[most:] if at in telling] for key, rows in members.items()}
        crowded = max(shut_out, key=lambda key: len(shut_out[key]), default=None)
        kept = members[crowded][:most] + shut_out.get(crowded, [])[-_SHUT_OUT:]
        outliers = [at for at in outliers if groups[at] != crowded]
    if pair:
        rival = next((at for at in reversed(outliers[1:]) if at in telling), None)
        if rival is None:
            raise Drop("a limit would not bind")
        kept += [outliers[0], rival]
    rows = sorted([*kept, *ranked[spare : len(ranked) - len(kept)].tolist()])
    if pair:
        first, second = sorted(pool.ids[rows.index(at)] for at in kept[-2:])
        limits.append(PairLimit(ids=(first, second)))
    return rows, limits


def _telling(bare: Problem, pool: Candidates, prices: Prices, outliers: list[int], rest: NDArray[np.intp]) -> set[int]:
    """The outliers that beat a likely pick and cost no more in anything, so that shutting one out is felt."""
    likely = rest[np.argsort(-prices.worth[rest], kind="stable")[: max(1, bare.each // 2)]].tolist()
    values = pool.units(bare.objective)
    no_dearer = (prices.costs(pool, outliers)[:, :, None] <= prices.costs(pool, likely)[:, None, :]).all(axis=0)
    beaten = (no_dearer & (values[outliers, None] > values[likely])).sum(axis=1)
    return {at for at, count in zip(outliers, beaten, strict=True) if count >= max(1, beaten.max() / 2)}
