"""A query as a person's question, in one of several wordings."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.generate.ask import Ask, Clause
from toolproof_capabilities.generate.vocabulary import AMOUNTS, TIMES, Trait
from toolproof_capabilities.wording import english, phrases
from toolproof_capabilities.wording.english import length, plural, sentence, series, small
from toolproof_capabilities.wording.phrases import DONE_BY, asked, is_owner, these
from toolproof_capabilities.wording.predicates import adjective, counted, is_person, parts, quoted, rows, statement

_REQUESTS = ("What is {}?", "What is {}?", "What's {}?", "What's {}?", "What's {}?", "Can you tell me {}?")
_MOST_EMBEDDED = 12
"""The words of a phrase that a question can go on after."""
_MOST_BEFORE_VERB = 7
_STRANDED = re.compile(r"^Which (.* \{\}) (in|at|on)\?$")
_THE_FIRST = r"the (?:(?:\w+ly )?\w+(?:est|most) |(?:most|least) \w+ )?"
_HELD = ("", "are of {}", "are for {}", "are at {}", "belong to {}", "were recorded by {}", "were recorded for {}")
"""The verbs of rows that their parent simply has."""
_ECHOES = (
    (re.compile(r"^Which (\w{4})\w*[eo]rs? (\1\w*ed |is .* \1\w*ed by\?$)"), r"who \2"),
    (re.compile(r" (\w+ed)( the most [\w -]+?) \1 "), r" \1\2 "),
)
"""What would be said twice: "which director directed", "recorded the most hits recorded in 2002"."""
_VERB_TWICE = re.compile(r" ([a-z]+ed) .* (?:and|that) \1 ")
_EVIDENT_UNIT = re.compile(r"|percent|degrees|years|US dollars|goals|digits|frets|tokens|.* per .*")


def question(ask: Ask, rng: Random, reference: str = "") -> str:
    """The question. `reference` stands for a value that an earlier query gives."""
    ask = phrases.tallied(ask) or ask
    if len(parts(ask.clauses, reference, stating=True).predicates) > 1:
        # Conditions that only "and" can join have nothing to do with each other.
        raise Drop("too involved to ask")
    text = rng.choice(_WORDINGS[ask.shape](ask, rng, reference))
    for echo, once in _ECHOES:
        text = echo.sub(once, text)
    if _VERB_TWICE.search(text):
        raise Drop("too involved to ask")
    text = sentence(text)
    told = [ask.by] if ask.by and ask.shape in ("aggregate", "per_group") else ask.targets
    return in_unit(text, told[0]) if len(told) == 1 else text


def in_unit(text: str, trait: Trait) -> str:
    """A question with the unit of its answer, unless nobody would think of another."""
    unit = trait.column.unit
    if _EVIDENT_UNIT.fullmatch(unit) or f" {unit}" in text:
        return text
    unit = re.sub(r"^(thousand|million|billion) ", r"\1s of ", unit)
    return f"{text[:-1]}, in {unit}{text[-1]}"


def request(phrase: str, rng: Random, *, several: bool = False) -> str:
    """A request for what a noun phrase names."""
    frame = rng.choice(_REQUESTS)
    return (frame.replace("What is", "What are").replace("What's", "What are") if several else frame).format(phrase)


def _about(targets: tuple[Trait, ...], owner: str, rng: Random) -> str:
    """A question for traits of one row."""
    if len(targets) > 1:
        return request(f"the {series([asked(target) for target in targets])} of {owner}", rng, several=True)
    target, owner = phrases.holder(targets[0], owner)
    parent = target.edges[0] if target.kind == "parent" else None
    asks = parent.relation.asks if parent else target.column.asks
    if not asks and parent and parent.noun == parent.target.noun and not parent.relation.called:
        asks = [f"Which {parent.noun} does {{}} belong to?"]
    if not asks and target.kind == "category" and target.spoken in ("type", "kind"):
        asks = [f"What {target.spoken} of {english.head(target.subject.noun)} is {{}}?"]
    if not asks and target.kind == "count":
        asks = [f"How many {target.spoken} does {{}} have?"]
    asks = [ask for ask in asks if owner != "it" or " of {}" not in ask or target.kind == "count"]
    if f" of {(noun := english.head(target.subject.noun))} " in "".join(asks):
        owner = re.sub(rf"^the {noun} (?![a-z])", "", "that one" if owner == f"that {noun}" else owner)
        owner = re.sub(rf"^({_THE_FIRST})(?:{target.subject.noun}|{noun})(?= (?!of )[a-z])", r"\1one", owner)
    # "The number of wins of X" and "the last update of X" read worse than a long phrase in the middle of a question.
    if fitting := [ask for ask in asks if ask.endswith("{}?") or length(owner) <= _MOST_EMBEDDED]:
        frame = rng.choice(fitting)
        if length(owner) > _MOST_BEFORE_VERB - 2:
            frame = _STRANDED.sub(r"\2 which \1?", frame)
        return frame.replace("{}", owner)
    if parent and is_person(parent.target):
        return f"Who is {phrases.of(target, owner)}?"
    return request(phrases.of(target, owner), rng, several=target.kind != "count" and english.is_plural(target.spoken))


def _about_first(ranking: Ask, targets: tuple[Trait, ...], rng: Random, reference: str) -> str:
    """A question for traits of the row that a ranking puts first. Rows that take long to describe come before it."""
    if phrases.superlative(ranking) or phrases.is_placed(ranking):
        return _about(targets, phrases.one_row(ranking, reference), rng)
    rest = _about(targets, f"the one with {phrases.best(ranking)}", rng)
    return f"Of the {rows(ranking.subject, ranking.clauses, reference)}, {rest[0].lower()}{rest[1:]}"


def _lookup(ask: Ask, rng: Random, reference: str) -> list[str]:
    if ask.targets[0].kind == "name":
        trait, _, value, source = ask.clauses[0]
        has = reference if source else f"the {trait.spoken} {quoted(trait, value)}"
        return [f"Which {ask.subject.noun} has {has}?"]
    return [_about(ask.targets, phrases.one_row(ask, reference), rng)]


def _held(ask: Ask, reference: str) -> str:
    """A count such as "How many runways does X have?", if the rows are what one parent has; else empty."""
    others = [clause for clause in ask.clauses if not adjective(clause)]
    if len(others) != 1 or others[0].test != "equal_to" or "the same " in reference:
        return ""
    trait, _, name, source = others[0]
    if trait.kind != "parent" or trait.inner or trait.many or trait.wording != trait.table.noun:
        return ""
    verb, owner = trait.edges[0].relation.verb, reference if source else english.mention(trait.table, name)
    if verb.replace(f" {ask.subject.plural} ", " ") not in _HELD or length(owner) > _MOST_BEFORE_VERB:
        return ""
    things = rows(ask.subject, [clause for clause in ask.clauses if adjective(clause)])
    if english.is_past(verb):
        return f"How many {things} did {owner} have in total?"
    return f"How many {things} {'do' if trait.table.mention.endswith('s') else 'does'} {owner} have?"


def _count(ask: Ask, _rng: Random, reference: str) -> list[str]:
    text = _held(ask, reference) or f"How many {statement(ask.subject, ask.clauses, reference)}?"
    is_wider = these(ask, reference).startswith("all ") and not text.endswith(" in total?")
    return [f"In total, h{text[1:]}" if is_wider else text]


def _list(ask: Ask, _rng: Random, reference: str) -> list[str]:
    which = f"Which {statement(ask.subject, ask.clauses, reference)}"
    things = rows(ask.subject, ask.clauses, reference)
    if not parts(ask.clauses, reference, stating=True).predicates:
        which = f"{'Who' if is_person(ask.subject) else 'What'} are all the {things}"
    if len(ask.targets) == 1:
        return [f"{which}?"] * 3 + [f"Can you list the {things}?"]
    beside, what = ask.targets[1], ask.targets[1].spoken
    each = f"how many {what} does each have" if beside.kind == "count" else f"what is each one's {what}"
    return [in_unit(f"{which}, and {each}?", beside)]


def _aggregate(ask: Ask, rng: Random, reference: str) -> list[str]:
    assert ask.by is not None
    things, what = these(ask, reference), ask.by.spoken
    is_counted = ask.by.kind == "count" and length(things) <= _MOST_BEFORE_VERB
    if ask.operation in ("min", "max"):
        row = rows(ask.subject, ask.clauses, reference, one=True)
        first = replace(ask, shape="top", ascending=ask.operation == "min")
        is_told = ask.by.column.asks or (ask.by.kind in AMOUNTS and ask.subject.named_by)
        if phrases.superlative(first) and is_told and length(row) < _MOST_EMBEDDED - 2:
            return [_about((ask.by,), phrases.one_row(first, reference), rng)]
        if phrases.superlative(first) and what in ("date", "year"):
            return [f"{'In what year' if what == 'year' else 'On what date'} was {phrases.one_row(first, reference)}?"]
        return [request(f"the {phrases.measured(ask)} {'for' if ask.by.kind == 'count' else 'of'} any {row}", rng)]
    (trait, test, name, source), *others = ask.clauses or [Clause(ask.by, "")]
    if english.head(ask.subject.noun) == "season" and is_owner(trait) and test == "equal_to" and not others:
        owner = reference if source else english.mention(trait.table, name)
        return [request(f"the {phrases.measured(ask)} for {owner} across all seasons", rng)]
    if is_counted and ask.operation == "sum":
        return [f"How many {what} do {things if things.startswith('all ') else f'the {things}'} have in total?"]
    if ask.operation == "sum" and what in ("amount", "total"):
        return [f"How much do {things if things.startswith('all ') else f'the {things}'} add up to?"]
    if ask.by.kind == "count" and ask.operation == "mean":
        if all(map(adjective, ask.clauses)):
            return [request(f"the {phrases.measured(ask)} per {rows(ask.subject, ask.clauses, one=True)}", rng)]
        if not is_counted or " that " in things:
            return [f"Among {things}, what's the {phrases.measured(ask)}?"]
        return [f"On average, how many {what} do {things} have?"]
    return [request(f"the {phrases.measured(ask)} {'for' if ask.by.kind == 'count' else 'of'} {things}", rng)]


def _has(trait: Trait) -> str:
    return "had" if english.is_past(trait.edges[0].relation.verb if trait.edges else trait.column.verb) else "has"


def _top(ask: Ask, rng: Random, reference: str) -> list[str]:
    target, word, things = ask.targets[0], phrases.superlative(ask), rows(ask.subject, ask.clauses, reference)
    what = "Who" if is_person(ask.subject) else "What"
    is_long = bool(parts(ask.clauses, reference).predicates) or length(things) > _MOST_BEFORE_VERB
    assert ask.by is not None
    most = f"the {'fewest' if ask.ascending else 'most'}"
    have = counted(ask.by, most) if ask.by.kind == "count" else f"have {phrases.best(ask)}"
    if ask.by.kind in TIMES and english.is_past(ask.by.column.verb):
        have = english.fill(ask.by.column.verb, "earliest" if ask.ascending else "most recently")
    if ask.k > 1:
        if word:
            order = f"List them {word} first." if re.fullmatch(r"\w+est", word) else "List them in order."
            return [f"{what} are the {small(ask.k)} {word} {things}? {order}"]
        which = f"Of the {things}, which {small(ask.k)}" if is_long else f"Which {small(ask.k)} {things}"
        return [f"{which} {have}? List them in order."]
    if target.kind != "name":
        has, asks = phrases.owned(ask, reference), target.edges[0].relation.asks if target.edges else []
        if has and " among those " not in has and not (asks and asks[0].endswith("{}?") and " in a single " not in has):
            return [f"Which {target.spoken} {_has(target)} {has}?"]
        return [_about_first(ask, ask.targets, rng, reference)]
    if word:
        return [f"{start} {phrases.one_row(ask, reference)}?" for start in (f"{what} is", f"{what}'s")]
    if is_long:
        return [f"Of the {things}, {'who' if is_person(ask.subject) else 'which'} {english.for_one(have)}?"]
    return [f"Which {rows(ask.subject, ask.clauses, reference, one=True)} {english.for_one(have)}?"]


def _owners(ask: Ask, *, one: bool = False) -> str:
    """Groups and what they do to their rows: "employees handled", "albums have"."""
    trait = ask.targets[0]
    if trait.kind == "parent" and not trait.inner and (done := DONE_BY.fullmatch(trait.edges[0].relation.verb)):
        return f"{trait.table.noun if one else trait.table.plural} {done[1]}"
    return f"{trait.spoken} {_has(trait)}" if one else f"{plural(trait.spoken)} {_has(trait).replace('has', 'have')}"


def _distinct(ask: Ask, _rng: Random, reference: str) -> list[str]:
    if is_owner(ask.targets[0]):
        return [f"Which {_owners(ask)} {rows(ask.subject, ask.clauses, reference)}?"]
    things, what = these(ask, reference), plural(ask.targets[0].spoken)
    if what in ("types", "kinds") and length(things) <= phrases.SHORT:
        return [f"What {what} of {things} are there?"]
    return [
        f"What {what} do {things} have?"
        if length(things) <= phrases.SHORT
        else f"Which {what} are found among {things}?"
    ]


def _count_distinct(ask: Ask, _rng: Random, reference: str) -> list[str]:
    if is_owner(ask.targets[0]):
        return [f"How many different {_owners(ask)} {rows(ask.subject, ask.clauses, reference)}?"]
    return [f"How many different {plural(ask.targets[0].spoken)} are there among {these(ask, reference)}?"]


def _top_group(ask: Ask, rng: Random, reference: str) -> list[str]:
    group = ask.targets[0]
    is_commonest = ask.by is None and not is_owner(group)
    if ask.k == 1 and is_commonest:
        return [request(phrases.value(ask, reference), rng)]
    if is_commonest:
        few = f"{small(ask.k)} most common {plural(group.spoken)}"
        return [f"What are the {few} among {these(ask, reference)}? List them in order."]
    if ask.k > 1:
        owners = f"{plural(group.spoken)} have" if ask.by else _owners(ask)
        return [f"Which {small(ask.k)} {owners} {phrases.leading(ask, reference)}? List them in order."]
    if ask.by is None:
        return [f"Which {_owners(ask, one=True)} {phrases.leading(ask, reference)}?"]
    if is_owner(group) and ask.by.kind != "count":
        return [f"Which {group.spoken}'s {rows(ask.subject, ask.clauses, reference)} have {phrases.best_group(ask)}?"]
    return [f"Among {these(ask, reference)}, which {group.spoken} has {phrases.best_group(ask)}?"]


def _per_group(ask: Ask, _rng: Random, reference: str) -> list[str]:
    group = ask.targets[0].spoken
    if ask.by:
        return [f"What is the {phrases.measured(ask)} of {these(ask, reference)}, broken down by {group}?"]
    return [f"How many {statement(ask.subject, ask.clauses, reference)}, broken down by {group}?"]


def _having(ask: Ask, _rng: Random, reference: str) -> list[str]:
    return [f"Which {_owners(ask)} more than {ask.k} {rows(ask.subject, ask.clauses, reference)}?"]


_WORDINGS: dict[str, Callable[[Ask, Random, str], list[str]]] = {
    "lookup": _lookup,
    "count": _count,
    "list": _list,
    "aggregate": _aggregate,
    "top": _top,
    "distinct": _distinct,
    "count_distinct": _count_distinct,
    "top_group": _top_group,
    "per_group": _per_group,
    "having": _having,
}
