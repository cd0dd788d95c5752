"""The sorts of question in capability 1. Most take more than one query."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from toolproof_apis.query.values import stable
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.questions.coherence import adds_to, appeal, is_log
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.families.questions.picking import Picker
from toolproof_capabilities.families.questions.solving import solve
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.generate.ask import Ask, Clause, Shape
from toolproof_capabilities.generate.clauses import fill, other_value
from toolproof_capabilities.generate.dashboard import operations_for
from toolproof_capabilities.generate.vocabulary import AMOUNTS, TIMES
from toolproof_capabilities.task import AnswerColumn
from toolproof_capabilities.wording import phrases
from toolproof_capabilities.wording.english import head, plural
from toolproof_capabilities.wording.narration import route_question
from toolproof_capabilities.wording.predicates import adjective, predicate, rows, statement
from toolproof_capabilities.wording.questions import in_unit, question, request

Step = tuple[Json, str, Json]
EITHER = "either"
_FEWEST_TO_COMPARE = 15
_SIZES = ("longest", "tallest", "heaviest", "widest", "largest", "biggest", "fastest")
_AFTER_VERB = re.compile(r"(?:[a-z]+ ){1,3}?((?:in|on|at|by|to|for|from|with|under|during|into|as) .*)")


class PosedQuestion(NamedTuple):
    """A question and its queries. The last query answers it, unless there is arithmetic on their values."""

    text: str
    shape: str
    asks: list[Ask]
    steps: Sequence[Step] = ()
    formula: str = ""
    """The arithmetic as SQL, with `{}` for each query."""
    column: AnswerColumn | None = None


def plain(picker: Picker, shape: Shape) -> PosedQuestion:
    """One query."""
    ask = picker.ask(shape)
    _keep_if_appealing(picker, ask)
    solve(picker.data, ask)
    return PosedQuestion(question(ask, picker.rng), shape, [ask])


def percentage(picker: Picker) -> PosedQuestion:
    """The share of some rows that meet one more clause."""
    clauses = picker.clauses(2)
    if len(clauses) < 2 or clauses[-1].trait.many or picker.data.spread(clauses[-1].trait).gaps:
        raise Drop("an unclear share")
    part = Ask(picker.subject.table, "count", clauses)
    _keep_if_appealing(picker, part)
    whole = part.where(*clauses[:-1])
    count, total = _values(picker, part, whole)
    if total < _FEWEST_TO_COMPARE:
        raise Drop("too few rows")
    if not 0.05 <= count / total <= 0.95:
        raise Drop("a foregone answer")
    these, said = phrases.these(whole), predicate(clauses[-1])
    text = f"Of the {these}, what percentage {said}?" if " that " in these else f"What percentage of {these} {said}?"
    steps = [(count, "divide", total), (count / total, "multiply", 100)]
    column = AnswerColumn(wording="percentage", unit="percent")
    return PosedQuestion(text, "percentage", [part, whole], steps, "100.0 * ({}) / ({})", column)


def comparison(picker: Picker) -> PosedQuestion:
    """The difference or ratio of one count or aggregate, for two values of a trait."""
    rng = picker.rng
    *shared, own = picker.clauses(rng.randint(0, 1), last=Clause(picker.pick(picker.groups()), "equal_to"))
    shared = [clause for clause in shared if adjective(clause)]
    ask = Ask(picker.subject.table, "count", (*shared, own))
    if rng.random() < 0.55:
        by = picker.pick(picker.amounts(ask.clauses))
        ask = replace(
            ask,
            shape="aggregate",
            by=by,
            operation="sum" if ask.subject.tallies else rng.choice(operations_for(by)[:-2]),
        )
    _keep_if_appealing(picker, ask, "hop")
    asks = [ask, ask.where(*shared, own._replace(value=other_value(picker.data, own.trait, own.value, rng)))]
    asks.sort(key=lambda each: -_values(picker, each)[0])
    high, low = _apart(*_values(picker, *asks))
    if not ask.by and high < _FEWEST_TO_COMPARE:
        raise Drop("too few rows")
    is_ratio = low > 0 and not shared and not ask.by and rng.random() < 0.15
    text = _compared(*asks, is_ratio=is_ratio)
    if is_ratio:
        return PosedQuestion(
            text, "ratio", asks, [(high, "divide", low)], "1.0 * ({}) / ({})", AnswerColumn(wording="ratio")
        )
    return PosedQuestion(text, "difference", asks, [(high, "subtract", low)], "({}) - ({})", ask.answer_columns()[0])


def _compared(first: Ask, second: Ask, *, is_ratio: bool) -> str:
    """The question for two queries that differ in their last clause. Any other clause is an adjective."""
    first, second = phrases.tallied(first) or first, phrases.tallied(second) or second
    table, own = first.subject, first.clauses[-1]
    one, other = (rows(table, ask.clauses) for ask in (first, second))
    start, _, rest = other.partition(f"{table.plural} ")
    those = f"those {rest}" if rest and one.startswith(f"{start}{table.plural} ") else other
    if first.by and first.by.kind == "count":
        how = "in total" if first.operation == "sum" else "on average"
        return f"{how}, how many more {first.by.spoken} do {one} have than {those}?"
    if first.by and first.operation == "mean" and first.by.column.most in _SIZES:
        return in_unit(f"on average, how much {first.by.column.most[:-2]}r are {one} than {those}?", first.by)
    if first.by:
        return in_unit(f"how much higher is the {phrases.measured(first)} for {one} than for {those}?", first.by)
    more, than = ("times as many", "as") if is_ratio else ("more", "than")
    if adjective(own):
        return f"how many {more} {one} are there {than} {those}?"
    said = predicate(second.clauses[-1])
    # Only words that both share are left out, and so no part of a value such as "right to left".
    match = _AFTER_VERB.match(said)
    ending = match[1] if match and predicate(own).startswith(said[: match.start(1)]) else said
    return f"how many {more} {statement(table, first.clauses)} {than} {ending}?"


def spread(picker: Picker) -> PosedQuestion:
    """The highest value less the lowest."""
    clauses = picker.clauses(1)
    by = picker.pick(picker.amounts(clauses))
    asks = [Ask(picker.subject.table, "aggregate", clauses, by=by, operation=name) for name in ("max", "min")]
    _keep_if_appealing(picker, asks[0], "hop")
    high, low = _apart(*_values(picker, *asks))
    gap = f"the difference between the highest and lowest {phrases.asked(by)} among {phrases.these(asks[0])}"
    column = asks[0].answer_columns()[0]
    return PosedQuestion(
        in_unit(request(gap, picker.rng), by), "range", asks, [(high, "subtract", low)], "({}) - ({})", column
    )


def either(picker: Picker) -> PosedQuestion:
    """The rows that meet one clause or another. Some meet both, so adding two counts is wrong."""
    table, rng = picker.subject.table, picker.rng
    shared = picker.clauses(1) if rng.random() < 0.4 else ()
    # Alternatives are of one sort: two high amounts.
    traits, test = picker.amounts(shared), rng.choice(("greater_than", "greater_than_equal_to"))
    one = Clause(picker.pick(traits), test)
    other = Clause(picker.pick(picker.left_open([one], traits)), test)
    _keep_if_appealing(picker, Ask(table, "count", (*shared, one)))
    _keep_if_appealing(picker, Ask(table, "count", (*shared, other)))
    if len(table.key) != 1 or any(clause.trait.kind in AMOUNTS for clause in shared):
        raise Drop("nothing to ask")
    first, second = fill(picker.data, [one, other], rng, shared)
    asks = [Ask(table, "count", (*shared, *own)) for own in ([first], [second], [first, second])]
    if max(_values(picker, *asks)) > _values(picker, asks[0].where(*shared))[0] / 2:
        raise Drop("a condition changes nothing")
    said = re.sub(r"^have (.+) or have ", r"have \1 or ", f"{predicate(first)} or {predicate(second)}")
    these = rows(table, shared)
    start = f"Of the {these}, how many" if " that " in these else f"How many {these}"
    return PosedQuestion(f"{start} {said}?", EITHER, asks, formula="({}) + ({}) - ({})")


def per_group(picker: Picker) -> PosedQuestion:
    """The mean size of the groups that some rows fall into."""
    ask = picker.ask("count_distinct", most=1)
    _keep_if_appealing(picker, ask, "hop")
    group, things = ask.targets[0], ask.subject.plural
    if picker.data.spread(group).gaps or not phrases.is_placed(ask):
        raise Drop("an unclear share")
    asks = [Ask(ask.subject, "count", ask.clauses), ask]
    count, groups = _apart(*_values(picker, *asks))
    mean = f"the average number of {phrases.these(ask)} per {group.spoken}"
    text = request(f"{mean}, ignoring {plural(head(group.spoken))} with none", picker.rng)
    column = AnswerColumn(wording=things)
    return PosedQuestion(text, "mean_count", asks, [(count, "divide", groups)], "1.0 * ({}) / ({})", column)


def relative(picker: Picker) -> PosedQuestion:
    """A bound that must be looked up first: an average, or another row's value."""
    data, rng, subject = picker.data, picker.rng, picker.subject
    ask = picker.ask(rng.choice(("count", "count", "count", "list", "list")), most=1)
    own = ask.clauses[0]
    if own.test != "equal_to" or own.trait.inner or not phrases.is_placed(ask) or len(ask.targets) > 1:
        raise Drop("nothing to ask")
    _keep_if_appealing(picker, ask, "hop")
    trait = picker.pick([t for t in picker.amounts(ask.clauses) if t is not ask.by and t not in ask.targets])
    _keep_if_appealing(picker, Ask(subject.table, "top", ask.clauses, (trait,), trait))
    source = Ask(subject.table, "aggregate", by=trait, operation="mean")
    if subject.name and rng.random() < 0.8:
        peer = fill(data, [Clause(subject.name, "equal_to")], rng, ask.clauses)
        source = Ask(subject.table, "lookup", peer, (trait,))
        reference = phrases.peer(source)
    elif appeal(source, "hop") < 1:
        raise Drop("too involved to ask")
    else:
        reference = f"the average across all {subject.table.plural}"
    (value,) = _values(picker, source)
    test = rng.choice(("greater_than", "less_than"))
    ask = ask.where(*ask.clauses, Clause(trait, test, stable(value) if source.by else value, source))
    solve(data, ask)
    return PosedQuestion(question(ask, rng, reference), "relative", [source, ask])


def staged(picker: Picker) -> PosedQuestion:
    """A group that must be found first, and a question about all its rows."""
    rng = picker.rng
    clauses = picker.clauses(1) if rng.random() < 0.3 else ()
    source = Ask(picker.subject.table, "top_group", clauses, (picker.pick(picker.groups(clauses)),))
    if is_log(source.subject):
        counts = [trait for trait in picker.amounts(clauses) if trait.kind == "count"]
        source = replace(source, by=picker.pick(counts), operation="sum")
    if not phrases.is_owner(source.targets[0]) or any(c.trait.kind in AMOUNTS for c in clauses):
        raise Drop("nothing to ask")
    _keep_if_appealing(picker, source, "hop")
    group, (value,) = source.targets[0], _values(picker, source)
    shape: Shape = rng.choice(("aggregate", "top", "top", "count"))
    ask = picker.ask(shape, most=int(shape == "count"), given=[Clause(group, "equal_to", value, source)])
    if not adds_to(picker.data, [source], ask) or any(c.trait is other.trait for c in ask.clauses for other in clauses):
        raise Drop("nothing to ask")
    if shape == "aggregate" and ask.by and ask.by.kind in TIMES:
        raise Drop("nothing to ask")
    _keep_if_appealing(picker, ask, "hop")
    text = route_question([source, ask], rng)
    solve(picker.data, ask)
    if mentions(text, value):
        raise Drop("the question gives the answer")
    return PosedQuestion(text, "staged", [source, ask])


def _keep_if_appealing(picker: Picker, ask: Ask, role: Literal["alone", "hop"] = "alone") -> None:
    if picker.rng.random() > appeal(ask, role):
        raise Drop("too involved to ask")


def _values(picker: Picker, *asks: Ask) -> list[Json]:
    return [solve(picker.data, ask)[0][0] for ask in asks]


def _apart(high: float, low: float) -> tuple[float, float]:
    """Values so close that rounding would decide their difference make no fair question."""
    if high - low < 0.02 * abs(high):
        raise Drop("tie at the cut")
    return high, low
