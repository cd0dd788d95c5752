"""Which queries people ask, and which hop may follow which, so that a route is one question and not a random walk."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from toolproof_capabilities.generate.ask import Ask, Clause
from toolproof_capabilities.generate.clauses import independent, stands_for_things
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.vocabulary import AMOUNTS, GROUPS, TIMES, Trait
from toolproof_capabilities.wording.phrases import is_owner, is_peak, is_placed, superlative, tallied
from toolproof_capabilities.wording.predicates import adjective
from toolproof_databases.describe.description import Table

_MOST_HOPS_WITH_TWO_SEARCHES = 2
_LIGHT = {"alone": 2.0, "hop": 1.5}
"""The effort that a question carries lightly, and that one hop of a longer question does."""
_FALL = 0.12
"""What is left of a query's appeal with each further unit of effort."""
_SHAPE_EFFORT = {"aggregate": 0.5, "distinct": 1, "count_distinct": 1, "top_group": 0.5, "per_group": 1, "having": 1}
_MINOR = 3
_LOOSE = ("in", "not_equal_to", "contains", "starts_with")
_SCALES = re.compile(r"\b(latitude|longitude|declination|magnitude|rank|position|offset|number)$")


class Trail(NamedTuple):
    """As much of a route so far as is needed to tell whether it can be finished."""

    passed: frozenset[tuple[str, str]] = frozenset()
    """The sorts of value that its hops gave."""
    searches: int = 0
    """Its hops that rank or count rows, or find one by its code. The others follow a relation or read a fact."""
    told: bool = False
    """Whether the next hop will be an earlier turn. That is a question of its own, and uses up no search."""
    hops: int = 0
    """Its hops that the last question has to describe."""

    def after(self, ask: Ask) -> Trail:
        """The trail with one more hop, which has one value."""
        searches = self.searches + ((ask.shape != "lookup" or ask.targets[0].kind == "name") and not self.told)
        return Trail(self.passed | {ask.targets[0].yields}, searches, hops=self.hops + (not self.told))

    def has_room(self, ask: Ask, left: int) -> bool:
        """Whether the route may take this query and so many more. A second search is plain, and ends a short route."""
        if ask.shape == "lookup" or not self.searches:
            return True
        return not left and len(ask.clauses) == 1 and len(self.passed) < _MOST_HOPS_WITH_TWO_SEARCHES


def appeal(ask: Ask, role: Literal["alone", "hop"]) -> float:
    """How readily a query is drawn, from 1 down. It falls with each thing that a reader has to keep in mind."""
    return math.pow(_FALL, max(0.0, _effort(ask) - _LIGHT[role]))


def _effort(ask: Ask) -> float:
    if ask.shape == "lookup":
        is_reverse = ask.targets[0].kind == "name"
        fact = ask.clauses[0].trait if is_reverse else ask.targets[0]
        return 2.5 * (fact.is_minor or fact.wording in ("latitude", "longitude")) + is_reverse
    ask = tallied(ask) or ask
    effort = _SHAPE_EFFORT.get(ask.shape, 0) + sum(map(_clause_effort, ask.clauses))
    is_selection = ask.shape in ("count", "list")
    # "The average price of those that weigh over 3 kilograms" is an exercise.
    effort += (not is_selection and _bounds_amount(ask)) / 2
    # A second phrase after the noun can be read as part of the first.
    effort += 1.5 * (not is_selection and sum(not adjective(clause) for clause in ask.clauses) > 1)
    # "A or B", "not A" and a part of a name are asked about by themselves.
    effort += 2 * ((not is_selection or len(ask.clauses) > 1) and any(c.test in _LOOSE for c in ask.clauses))
    effort += _MINOR * sum(trait.is_minor for trait in ask.traits if trait.kind != "name")
    effort += _MINOR * (ask.subject.minor and not is_peak(ask)) + 3 * ask.subject.tallies
    if ask.shape == "top" and not superlative(ask):
        effort += 0.5 + ask.ascending + (not is_placed(ask)) / 2
        # A fact of "the one with the most ..." leaves its verb far from its start.
        effort += 1.5 * (ask.targets[0].kind not in ("name", "parent") and not all(map(adjective, ask.clauses)))
    if ask.shape == "top":
        return effort + (ask.targets[0].kind != "name") / 2 + (ask.ascending and not ask.subject.named_by) / 2
    if ask.targets and ask.targets[0].kind in GROUPS and not is_owner(ask.targets[0]):
        # A colour or a first letter can be the most common, but hardly "has" rows or their average.
        effort += _MINOR if ask.shape == "having" else bool(ask.by or ask.shape != "top_group")
    if ask.by and ask.operation in ("min", "max"):
        is_lowest = ask.operation == "min"
        effort += bool(_SCALES.search(ask.by.wording)) + (ask.by.kind in TIMES) / 2
        effort += 0 if superlative(replace(ask, ascending=is_lowest)) else 1 + is_lowest / 2
    elif ask.by:
        # Nobody averages latitudes, and few add up a count that merely describes each thing, such as its letters.
        is_idle_sum = ask.operation == "sum" and not ask.by.column.additive and not is_log(ask.subject)
        effort += (
            (ask.shape != "aggregate") + (ask.k > 1) + _MINOR * (is_idle_sum or bool(_SCALES.search(ask.by.wording)))
        )
    return effort


def _clause_effort(clause: Clause) -> float:
    if adjective(clause):
        return 0.5
    if clause.trait.kind in AMOUNTS:
        is_unspoken = _SCALES.search(clause.trait.wording) or clause.trait.column.unit.startswith(
            ("thousand", "million")
        )
        return 1.5 + (clause.test in ("between", "less_than_equal_to")) / 2 + 2 * bool(is_unspoken)
    is_unworded = clause.trait.kind == "category" and not clause.trait.column.verb
    return 1 + bool(clause.trait.inner) + (clause.test in (*_LOOSE, "between")) / 2 + is_unworded / 2


def appeal_after(trail: Trail, ask: Ask, left: int) -> float:
    """What is left of a query's appeal at this place in a route, with so many hops to come."""
    if is_peak(ask) and ask.subject.minor and (trail.told or not left):
        # It finds a record, which is of use only for the fact that comes next.
        return 0.0
    if ask.shape == "lookup" and ask.subject.minor and not trail.passed:
        # Nobody knows such a row by its stored name, such as "Chad in 1980".
        return 0.0
    # Few ask on about all that merely share a type or a grade.
    effort: float = bool(left) and ask.targets[0].kind == "category"
    if trail.told:
        return math.pow(_FALL, effort)
    is_search = ask.shape != "lookup"
    effort += 1.5 * (is_search and bool(trail.searches)) + (is_search and trail.hops > 1) + (trail.hops > 2) / 2
    if is_search and left:
        # What it finds has to be described inside the question, which is easy only for "the tallest player in Cuba".
        is_plain = ask.shape == "top" and bool(superlative(ask) or is_peak(ask))
        effort += ask.targets[0].is_setting + (ask.shape == "top_group" and not is_owner(ask.targets[0]))
        effort += 0 if is_plain else (trail.hops + left > 1) + 1.25 * (not is_placed(ask))
        effort += (trail.hops + left > 1) * (len(ask.clauses) - 0.75 + (ask.targets[0].kind != "name") / 2)
    elif trail.hops and ask.shape not in ("lookup", "top"):
        effort += 0.5
    return math.pow(_FALL, effort)


def can_end(trail: Trail, ask: Ask) -> bool:
    """Whether a query can be the last of a route."""
    if not trail.passed:
        return True
    if not trail.has_room(ask, 0) or len(ask.clauses) > 2 or _matches_text(ask):
        return False
    # "How many are higher than that?" is a question. The latest year of the lower-rated is not.
    others = ask.where(*(clause for clause in ask.clauses if clause.trait.kind not in AMOUNTS))
    return not _bounds_amount(ask) or (ask.shape in ("count", "list") and is_placed(others))


def can_lead(data: Data, trail: Trail, ask: Ask, left: int) -> bool:
    """Whether a query gives one value that is worth following for so many more hops."""
    if not ask.single or ask.shape not in ("lookup", "top", "top_group") or _matches_text(ask):
        return False
    target = ask.targets[0]
    if target.yields in trail.passed or not trail.has_room(ask, left) or len(ask.clauses) > 2 or _bounds_amount(ask):
        return False
    if ask.shape == "top_group":
        # The group with the most of something is a thing to ask on about. The one with some highest mean is not.
        if is_log(ask.subject):
            return target.kind == "parent" and ask.operation == "sum" and len(ask.clauses) < 2
        return target.kind == "parent" and ask.operation == "count"
    if target.kind == "category":
        return not trail.passed and left == 1 and stands_for_things(data, target)
    if target.kind in AMOUNTS:
        # It is the last hop's bound. A later turn's "that" cannot point to it.
        return left == 1 and not trail.searches and not trail.told
    return target.kind in ("name", "parent")


def is_log(table: Table) -> bool:
    """Whether its rows are tallies, as batting lines are, so that their totals matter and their number does not."""
    return not table.named_by and any(column.role == "count" for column in table.columns)


def adds_to(data: Data, earlier: Sequence[Ask], ask: Ask) -> bool:
    """Whether a query asks for nothing again after these, and brings in nothing unrelated to them."""
    if not earlier:
        return True
    last = earlier[-1]
    fed = last.targets[0].yields
    own = [clause.trait for clause in ask.clauses if clause.trait.yields != fed]
    if len(ask.clauses) > 1 and (len(own) != 1 or own[0].kind == "parent" or any(len(a.clauses) > 1 for a in earlier)):
        return False
    if any(_changes_role(last.targets[0], clause.trait) for clause in ask.clauses):
        return False
    categories = {trait.key for each in earlier for trait in each.traits if trait.kind == "category"}
    if any(trait.key in categories for trait in (*own, *ask.targets)):
        return False
    if _may_carry_over(earlier, ask) or any(_piles_on(each, ask) for each in earlier if each.ranks):
        return False
    if ask.shape == "lookup" and ask.subject is last.subject:
        target = ask.targets[0]
        repeats = last.by and {target.kind, last.by.kind} <= set(AMOUNTS) and not independent(data, target, last.by)
        return not repeats and all(target.key != trait.key for trait in last.traits)
    return all((ask.shape, ask.targets, ask.by) != (each.shape, each.targets, each.by) for each in earlier)


def _changes_role(found: Trait, given: Trait) -> bool:
    """Whether a thing that was found as one thing is passed on as another, as a hair colour for an eye colour."""
    roles = {found.wording, given.wording} - {found.table.noun}
    return found.kind == given.kind == "parent" and found.yields == given.yields and len(roles) > 1


def _piles_on(ranking: Ask, ask: Ask) -> bool:
    """Whether a query searches again after an intricate ranking, or goes over the same ground."""
    if ask.shape == "lookup":
        return False
    found = ranking.targets[0]
    if found.is_setting and is_log(ranking.subject):
        return True
    is_extreme = ask.ranks or ask.operation in ("min", "max")
    if is_extreme and (len(ranking.clauses) > 1 or ask.subject is found.table):
        return True
    return ranking.shape == "top" and ask.subject is ranking.subject and (is_extreme or ask.by is ranking.by)


def _may_carry_over(earlier: Sequence[Ask], ask: Ask) -> bool:
    """After "the team that lost the 1947 final", are "that team's batting lines" those of 1947, or all of them?"""
    if ask.subject.named_by:
        return False
    spoken_of = {t.table.name for each in earlier for t in each.traits if t.kind in ("name", "parent")}
    spoken_of.discard(earlier[-1].targets[0].table.name)
    return any(relation.table in spoken_of for relation in ask.subject.relations)


def _bounds_amount(ask: Ask) -> bool:
    return any(clause.trait.kind in AMOUNTS for clause in ask.clauses)


def _matches_text(ask: Ask) -> bool:
    return any(clause.test == "contains" for clause in ask.clauses)
