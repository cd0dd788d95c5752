"""Capability 1: questions that take a chain of generic tools over one joined table."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from toolproof_apis.query.plan import Plan
from toolproof_apis.query.schema import Ref, Scan, scan
from toolproof_apis.query.values import stable
from toolproof_apis.tools.chain import Chain
from toolproof_apis.tools.handles import OPENING_HANDLE
from toolproof_apis.tools.tool import Collection
from toolproof_capabilities.families.questions import problems
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.picking import Picker
from toolproof_capabilities.families.questions.problems import PosedQuestion
from toolproof_capabilities.families.questions.solving import MOST_ROWS
from toolproof_capabilities.generate.ask import Shape, keys_of
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.vocabulary import Subject, join_of
from toolproof_capabilities.task import Fact, Meta, Setup
from toolproof_capabilities.wording.english import sentence
from toolproof_capabilities.wording.narration import is_tangled

MOST_CALLS = 11
"""Twelve, with the opening `get_data`."""

_PLAIN: dict[Shape, int] = {
    "lookup": 3,
    "count": 9,
    "list": 6,
    "aggregate": 9,
    "top": 11,
    "distinct": 2,
    "count_distinct": 4,
    "top_group": 9,
    "per_group": 3,
    "having": 4,
}
_SORTS: dict[Callable[[Picker], PosedQuestion], int] = {
    problems.percentage: 7,
    problems.comparison: 8,
    problems.spread: 2,
    problems.either: 2,
    problems.per_group: 1,
    problems.relative: 6,
    problems.staged: 2,
    **{partial(problems.plain, shape=shape): share for shape, share in _PLAIN.items()},
}
_INTRICATE = (problems.spread, problems.either, problems.relative, problems.staged)


class Chaining:
    """Draws the tasks of one split."""

    def __init__(self, data: Data, rng: Random) -> None:
        self._data = data
        self._rng = rng
        self._pickers = [Picker(data, s, rng) for s in data.subjects.values() if s.table.rows > 3 and s.own]
        self._weights = [_weight(picker.subject) for picker in self._pickers]

    @property
    def obstacle(self) -> str | None:
        return None if self._pickers else "no table has more than three rows and a column to ask about"

    def design(self, kept: Sequence[Draft]) -> Callable[[], list[Draft]]:
        """Choose a sort of task; each call of the result tries to make one."""
        return self._design("sel" if len(kept) % 2 else "slot")

    def design_alone(self) -> Callable[[], list[Draft]]:
        """Choose the collection too."""
        return self._design("sel" if self._rng.random() < 0.5 else "slot")

    def _design(self, collection: Collection) -> Callable[[], list[Draft]]:
        sorts = [sort for sort in _SORTS if not (self._data.is_everyday and sort in _INTRICATE)]
        sort = self._rng.choices(sorts, [_SORTS[sort] for sort in sorts])[0]
        return lambda: [self._draft(sort(self._rng.choices(self._pickers, self._weights)[0]), collection)]

    def _draft(self, problem: PosedQuestion, collection: Collection) -> Draft:
        description, asks, last = self._data.description, problem.asks, problem.asks[-1]
        if is_tangled(problem.text):
            raise Drop("too involved to ask")
        # A link table repeats rows, unless every query picks one row of its other side.
        linked = [{trait.key for trait in ask.traits if trait.many} for ask in asks]
        if any(keys != linked[0] for keys in linked):
            raise Drop("a row would count twice")
        join = join_of(last.subject, [trait for ask in asks for trait in ask.traits])
        chain, opened = Chain(collection), scan(description, join)
        plans = [ask.plan(join) for ask in asks]
        if problem.shape == problems.EITHER:
            outputs = [[_count_union(chain, plans[:2], opened, Ref(last.subject.name, last.subject.key[0]))]]
        else:
            outputs = [chain.plan(plan, opened) for plan in plans]
        results = [chain.calculate(stable(left), name, stable(right)) for left, name, right in problem.steps]
        if len(chain.calls) > MOST_CALLS:
            raise Drop("too many calls")
        queries = [ask.sql(description) for ask in asks]
        meta = Meta(
            kind=last.kind,
            hops=1 if problem.formula else len(asks),
            collection=collection,
            sql=f"SELECT {problem.formula.format(*queries)}" if problem.formula else queries[-1],
            shape=problem.shape,
            columns=[problem.column] if problem.column else last.answer_columns(),
            facts=[Fact(call=index) for indexes in outputs for index in indexes],
            answer_from=results[-1:] or outputs[-1],
        )
        return Draft(
            capability=1,
            turns=[(sentence(problem.text), None)],
            calls=chain.calls,
            rows=partial(self._data.rows, meta.sql, MOST_ROWS + 1),
            meta=meta,
            setup=Setup(collection=collection, join=join),
            asks=keys_of(asks if problem.formula else [last]),
            uses=keys_of(asks),
        )


def _weight(subject: Subject) -> float:
    """How often questions are about a subject."""
    traits = sum(0.1 if trait.is_minor or subject.table.minor else 1 for trait in subject.own)
    # Of tallies, people ask only for totals.
    return traits * (0.25 if subject.table.tallies else 1) * math.sqrt(min(subject.table.rows, 500))


def _count_union(chain: Chain, plans: Sequence[Plan], opened: Scan, key: Ref) -> int:
    """One call reads the whole union, so that any way of adding and subtracting counts recovers its fact."""
    handles = []
    for plan in plans:
        handle = OPENING_HANDLE
        for item in plan.filters:
            if item.date_part or key not in opened.fields:
                raise Drop("nothing to ask")
            handle = chain.filter(handle, opened.fields[item.column].name, item.condition, item.value)
        handles.append(handle)
    return chain.aggregate(chain.concatenate(*handles), "count", opened.fields[key].name, True)
