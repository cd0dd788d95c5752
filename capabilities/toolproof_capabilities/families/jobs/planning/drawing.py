"""Drawing a planning job whose every limit binds, and which taking the best rows greedily fails."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from random import Random
from typing import NamedTuple

import numpy as np

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.jobs.levels import at_level
from toolproof_capabilities.families.jobs.planning.key import PlanningKey, choice_text, greedy_choice
from toolproof_capabilities.families.jobs.planning.pricing import Prices, shortlist
from toolproof_capabilities.families.jobs.planning.problem import (
    Candidates,
    Problem,
    Quantity,
    Stock,
    SumLimit,
    exchanges,
    first_fitting,
)
from toolproof_capabilities.families.jobs.planning.request import planning_request
from toolproof_capabilities.families.jobs.planning.solver import UnprovenError, best_rows, relaxation
from toolproof_capabilities.families.jobs.registers import PAGE_ROWS, Heading, Register
from toolproof_capabilities.families.jobs.scenario import JobDraft
from toolproof_capabilities.families.jobs.sheets import Attribute, Rows, Sheet, UnfitSheet
from toolproof_capabilities.families.questions.draft import Drop

RECORDS = (10, 20, 40, 100, 250, 1_000, 2_000, 2_500)
_PICKS = (2, 3, 4, 6, 8, 10, 12, 16)
_RECIPIENTS = (1, 1, 1, 1, 1, 1, 2, 3)
_PRICINGS = (1, 1, 1, 1, 1, 1, 3, 16)
"""Each recipient needs prices that give a sound problem, and fewer than half do."""
_SUMS = (1, 1, 1, 2, 2, 3, 3, 3)
"""Caps and floors for each recipient."""
_VARIETY = (4, 4, 4, 4, 8, 16, 30, 30)
"""The different values that an amount needs. With few, so many choices tie that any good one is a best one."""
_GROUP_FROM, _PAIR_FROM = 3, 5
_NODES = 120
_PROVED_LATER_FROM = 6
"""The first level whose optimum is proved when it is scored."""
_FEWEST_RIVALS, _MOST_RIVALS = (0, 0, 0, 0, 0, 0, 48, 130), 300
"""Rows that the relaxation cannot rule out of a choice better than the one that exchanges reach."""
_ENTANGLED_FROM, _EXPLAINED, _SAMPLES = 8, 0.97, 12
"""From this level, the limited amounts explain this share of the objective's variance. No ranking of rows then helps,
and a frontier model, which finds most other optima by hand, misses these."""
_TEAMS = "Alder Birch Cedar Damson Elm Fir Hazel Larch".split()  # noqa: SIM905
_SLACK = 0.5
_LEFT_OFF = 15
"""Outliers for each pick."""
_TRIES = 3
_FIRST_ID = 1001


class _Part(NamedTuple):
    """One recipient's caps and floors, a choice within them, and for each limit one that is better without it."""

    sums: list[SumLimit]
    ids: list[int]
    shortcuts: list[list[int]]


def draw_planning(sheet: Sheet, level: int, turn: int, rng: Random) -> JobDraft:
    """One job on this sheet, or `Drop`."""
    size, teams = at_level(RECORDS, level), at_level(_RECIPIENTS, level)
    amounts, groups = (_entangled if level >= _ENTANGLED_FROM else _material)(sheet, level, size, rng)
    shown = [*sheet.of("name")[: level < 6], *groups, *amounts]
    objective, *limited = (Quantity(column=a.name, places=a.places, averaged=not a.adds_up) for a in amounts)
    recipients = _TEAMS[:teams] if teams > 1 else [""]
    bare = Problem(objective=objective, recipients=recipients, each=at_level(_PICKS, level), limits=[])

    filled = sheet.filled([*amounts, *groups]).tolist()
    rows = rng.sample(filled, min(len(filled), size + min(size // 2, _LEFT_OFF * bare.picks)))
    cells: dict[str, Sequence[Json]] = {each.name: itemgetter(*rows)(each.values) for each in shown}
    pool = Candidates({"id": range(_FIRST_ID, _FIRST_ID + len(rows)), **cells})
    # The recipients differ in their prices and floors, so that no list answers for another.
    floors = range(-1, at_level(_PRICINGS, level) - 1)
    prices = [Prices.draw(pool, objective, limited, rng, floor) for floor in floors]
    listed, others = shortlist(
        bare, pool, prices, size, groups[0].name if groups else None, pair=level >= _PAIR_FROM and teams == 1
    )
    table, prices = pool.renumbered(listed), [replace(each, worth=each.worth[listed]) for each in prices]
    parts = _parts(bare.model_copy(update={"limits": others}), table, prices, level, rng)
    sums = [each.model_copy(update={"recipient": at}) for at, part in enumerate(parts) for each in part.sums]
    problem, known = bare.model_copy(update={"limits": [*sums, *others]}), [part.ids for part in parts]
    greedy = greedy_choice(problem, table)
    is_valid = all(len(ids) == problem.each for ids in greedy) and not any(problem.breaches(table, greedy))
    if is_valid and problem.value(table, greedy) >= problem.value(table, known):
        raise Drop("taking the best rows greedily would do")

    register = Register(
        name=sheet.name,
        about=f"the {sheet.plural} to choose from",
        columns=[Heading(name="id", type="number"), *(each.heading for each in shown)],
        rows=list(map(list, zip(*table.cells.values(), strict=True))),
    )
    shortcuts = [[*known[:at], ids, *known[at + 1 :]] for at, part in enumerate(parts) for ids in part.shortcuts]
    optimum = problem.value(table, known) if level < _PROVED_LATER_FROM else None
    key = PlanningKey(list_tool=register.list_name, problem=problem, optimum=optimum, shortcuts=shortcuts)
    request = planning_request(problem, sheet.plural, {each.name: each for each in shown}, rng)
    answer = "the best choice within the limits" if optimum is None else choice_text(recipients, known)
    return JobDraft(request, Stock(records=register), key, 5 * level + size // PAGE_ROWS, [[answer]])


def _material(sheet: Sheet, level: int, size: int, rng: Random) -> tuple[list[Attribute], list[Attribute]]:
    """The amounts, the objective first, and the column of any limit by group. Either limit can replace the other."""
    varied = [each for each in sheet.of("amount") if each.variety >= at_level(_VARIETY, level)]
    by_group = level >= _GROUP_FROM and at_level(_RECIPIENTS, level) == 1
    limits = at_level(_SUMS, level) + by_group
    candidates = sheet.of("group") if by_group or (level < _GROUP_FROM and len(varied) < 2) else []
    candidates = [each for each in candidates if min(at_level(_PICKS, level), 4) <= each.variety <= max(40, size // 10)]
    groups = sheet.well_filled(rng.sample(candidates, len(candidates)), 1, size)
    amounts = sheet.well_filled(rng.sample(varied, len(varied)), 1 + limits - len(groups), size + size // 8, groups)
    if len(amounts) + len(groups) <= limits:
        raise UnfitSheet("no table has enough amounts to set limits on")
    objective = max(amounts[:3], key=lambda each: each.variety)
    return [objective, *(each for each in amounts if each is not objective)], groups


def _entangled(sheet: Sheet, level: int, size: int, rng: Random) -> tuple[list[Attribute], list[Attribute]]:
    """Material whose objective nearly follows from its other amounts."""
    for _ in range(_SAMPLES):
        amounts, groups = _material(sheet, level, size, rng)
        rows = sheet.filled(amounts)
        some = itemgetter(*rows[:: len(rows) // 500].tolist())
        values, *limited = (np.array(some(each.values), dtype=float) for each in amounts)
        others = np.column_stack([*limited, np.ones(len(values))])
        if (values - others @ np.linalg.lstsq(others, values)[0]).var() < (1 - _EXPLAINED) * values.var():
            return amounts, groups
    raise Drop("no table has an amount that follows closely from three others")


def _parts(problem: Problem, table: Candidates, prices: Sequence[Prices], level: int, rng: Random) -> list[_Part]:
    """A part for each recipient, from the first prices that give one; or `Drop`."""
    parts, spare = list[_Part](), len(prices) - len(problem.recipients)
    for each in prices:
        if len(parts) < len(problem.recipients):
            try:
                parts.append(_part(problem.alone(len(parts)), table, each, level, rng))
            except Drop:
                if (spare := spare - 1) < 0:
                    raise
    return parts


def _part(alone: Problem, table: Candidates, prices: Prices, level: int, rng: Random) -> _Part:
    """Caps and floors for one recipient, with which all of its limits bind; or `Drop`."""
    tried: list[Problem] = []
    if len(rows := first_fitting(alone.limits, table, prices.order, alone.each)) < alone.each:
        raise Drop("its groups are too few for the picks")
    for _ in range(_TRIES):
        problem, ids = prices.limited_problem(alone, table, rows, _SLACK, rng), [table.ids[at] for at in rows]
        if problem in tried:
            continue
        tried.append(problem)
        with suppress(Drop, UnprovenError):
            good = problem.value(table, [_exchanged(problem, table, ids)])
            if level < _PROVED_LATER_FROM:
                # Far quicker than the solver, and few problems that fail this would pass it afterwards.
                _shortcuts(problem, table, ids, good)
                ids = best_rows(problem, table, _NODES)
                ceiling = problem.value(table, [ids])
            else:
                relaxed = relaxation(problem, table, prices.order[:_MOST_RIVALS])
                _check_rivals(problem, table, relaxed.contenders(good + 1), level)
                ceiling = math.floor(relaxed.bound)
            sums = [each for each in problem.limits if isinstance(each, SumLimit)]
            return _Part(sums, ids, _shortcuts(problem, table, ids, ceiling))
    raise Drop("no limits were found that all bind")


def _check_rivals(problem: Problem, table: Candidates, rivals: Rows, level: int) -> None:
    """With few unlike rivals the best choice can be found by eye, and with very many it is slow to prove."""
    quantities = [problem.objective, *(each.quantity for each in problem.limits if isinstance(each, SumLimit))]
    unlike = len(set(zip(*(table.units(quantity)[rivals].tolist() for quantity in quantities), strict=True)))
    if not at_level(_FEWEST_RIVALS, level) <= unlike <= _MOST_RIVALS:
        raise Drop("too few or too many rows are nearly as good as the best")


def _shortcuts(problem: Problem, table: Candidates, ids: list[int], ceiling: int) -> list[list[int]]:
    """For each limit, a choice that keeps the others and is above the ceiling; or `Drop`."""
    found = []
    for skipped in range(len(problem.limits)):
        found.append(_exchanged(problem.without(skipped), table, ids, ceiling))
        if problem.value(table, found[-1:]) <= ceiling:
            raise Drop("a limit would not bind")
    return found


def _exchanged(problem: Problem, table: Candidates, ids: list[int], enough: float = math.inf) -> list[int]:
    """The choice after the best exchange of one row for another, again and again, until it is above `enough`."""
    values, rows = table.units(problem.objective), [table.position[each] for each in ids]
    while values[rows].sum() <= enough:
        gains = (values - values[rows, None]) * exchanges(problem.limits, table, rows)
        out, row = divmod(int(gains.argmax()), len(values))
        if gains[out, row] <= 0:
            break
        rows[out] = row
    return [table.ids[at] for at in rows]
