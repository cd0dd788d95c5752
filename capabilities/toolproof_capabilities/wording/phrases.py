"""Queries as noun phrases: the rows that they are about, and the values that they give."""

from __future__ import annotations

import re
from dataclasses import replace

from toolproof_capabilities.generate.ask import Ask
from toolproof_capabilities.generate.vocabulary import TIMES, Edge, Trait
from toolproof_capabilities.wording.english import head, is_past, length, mention, reduced, singular
from toolproof_capabilities.wording.predicates import (
    adjective,
    extreme,
    is_person,
    is_within,
    parts,
    quoted,
    ranked,
    rows,
)
from toolproof_databases.describe.description import Table

SHORT = 3
"""The words of a phrase that can stand in the middle of another."""
DONE_BY = re.compile(r"were (\w+ed|built|won|lost|made|sold|sent) by \{\}")
_PLAIN_NAME = re.compile(r"(?:the )?[A-Z][\w.-]*(?: [A-Z][\w.-]*)*|[\w,-]+")
_GRADABLE = re.compile(r"(?:[a-z]+(?:ern|able|ent|al|ive|ous|ar)|large|small|sharp|quiet|solid|stable) ")
"""An adjective that "the most" would turn into a superlative, as in "the most southern clusters"."""
_PLACES = re.compile(r"\b(country|state|region|continent|county|city|department|constellation|province|jurisdiction)$")


def these(ask: Ask, reference: str = "") -> str:
    """The rows that a query is about: "flights operated by X". "All" says that no earlier condition carries over."""
    is_wider = any(
        c.source and c.source.subject is ask.subject and c.source.ranks and c.source.clauses for c in ask.clauses
    )
    return f"{'all ' * (is_wider or not ask.clauses)}{rows(ask.subject, ask.clauses, reference)}"


def tallied(ask: Ask) -> Ask | None:
    """A total of tallies as a count of the things tallied: of "home runs", not of those in "batting lines"."""
    by = ask.by
    if not (ask.subject.tallies and by and by.kind == "count" and ask.operation == "sum") or by.is_minor:
        return None
    if ask.ascending or any(trait.kind != "parent" or trait.inner for trait in ask.traits if trait is not by):
        return None
    things = ask.subject.model_copy(update={"noun": singular(by.spoken), "plural": by.spoken, "tallies": False})
    shape = "count" if ask.shape == "aggregate" else ask.shape
    return replace(ask, subject=things, shape=shape, by=None, operation="count")


def quantity(trait: Trait, *, unit: bool = True) -> str:
    """A trait in the tools' words: "number of hits", "height (in inches)"."""
    text = f"number of {trait.wording}" if trait.kind == "count" else trait.wording
    return f"{text} (in {trait.column.unit})" if unit and trait.column.unit else text


def asked(trait: Trait) -> str:
    """A trait in a question's words: "number of hits", "height"."""
    return f"number of {trait.spoken}" if trait.kind == "count" else trait.spoken


def holder(trait: Trait, owner: str) -> tuple[Trait, str]:
    """For a trait of a row's parent, that trait and the parent. Else the two as they are."""
    if not trait.inner:
        return trait, owner
    is_skipped = trait.inner.kind == "parent" and is_within(*trait.edges)
    return trait.inner, owner if is_skipped else related(trait.edges[0], owner)


def of(trait: Trait, owner: str) -> str:
    """One row's trait: "the height of X"."""
    trait, owner = holder(trait, owner)
    if trait.kind == "parent":
        return related(trait.edges[0], owner)
    if owner == "it":
        return f"its {asked(trait)}"
    # Not "the lens type of that lens".
    what = asked(trait).removeprefix(f"{head(trait.table.noun)} ") if head(trait.table.noun) in owner else asked(trait)
    what = what if what in ("type", "code") else asked(trait)
    is_owned = owner.startswith("that ") and length(owner) == 2 and trait.kind != "count"
    return f"{owner}'s {what}" if is_owned else f"the {what} of {owner}"


def related(edge: Edge, owner: str) -> str:
    """The row that one row points to: "the airline that operated X", "the country where X is located"."""
    called = edge.relation.called
    if called and not called.endswith(" containing {}"):
        return called.replace("{}", owner)
    noun, is_short = called_by(edge), length(owner) <= SHORT
    if owner == "it" or (is_short and owner.startswith("that ")):
        return f"its {noun}" if owner == "it" else f"{owner}'s {noun}"
    if is_short and is_within(edge) and _PLACES.search(noun):
        return f"the {noun} where {owner} is located"
    if not called and _PLAIN_NAME.fullmatch(owner):
        return f"{owner}'s {noun}"
    return called.replace("{}", owner) or f"the {noun} of {owner}"


def called_by(edge: Edge) -> str:
    """A row's parent in a word: "class" for a compound's compound class, but "origin airport"."""
    return head(edge.noun) if edge.noun == edge.target.noun else edge.noun


def best(ask: Ask) -> str:
    """What the row that a sort puts first has: "the most hits", "the lowest height"."""
    assert ask.by is not None
    if ask.by.kind == "count":
        return f"the {'fewest' if ask.ascending else 'most'} {ask.by.spoken}"
    return f"the {extreme(ask.by, ask.ascending)} {ranked(ask.by)}"


def has_several_times(table: Table) -> bool:
    """Whether "the latest" alone would not say by which date."""
    return sum(column.role in TIMES for column in table.columns) > 1


def superlative(ask: Ask) -> str:
    """The description's own word for the first row, unless it is a bare "earliest" and the rows have several dates."""
    assert ask.by is not None
    word = ask.by.column.least if ask.ascending else ask.by.column.most
    if not word and ask.by.spoken in ("date", "year"):
        word = extreme(ask.by, ask.ascending)
    return "" if word in ("earliest", "latest", "most recent") and has_several_times(ask.subject) else word


def measured(ask: Ask) -> str:
    """An aggregate, without the rows that it is over: "average height"."""
    assert ask.by is not None
    what = asked(ask.by)
    if ask.operation in ("min", "max"):
        return f"{extreme(ask.by, ask.operation == 'min')} {what}"
    if ask.operation == "std":
        return f"population standard deviation of the {what}"
    if ask.operation == "sum":
        return f"{'combined' if 'total' in what else 'total'} {what}"
    return f"{'mean' if 'average' in what else 'average'} {what}"


def is_placed(ask: Ask) -> bool:
    """Whether a query's clauses are adjectives and at most one place, so that they read well after a superlative."""
    traits = [clause.trait for clause in ask.clauses if not adjective(clause)]
    verbs = [trait.edges[0].relation.verb if trait.edges else trait.column.verb for trait in traits]
    return [reduced(verb)[:3] for verb in verbs] in ([], ["in "], ["at "], ["on "])


def one_row(ask: Ask, reference: str = "") -> str:
    """The row that a `lookup` or a `top` is about: "the tallest player born in Cuba"."""
    if ask.shape == "top":
        if word := superlative(ask):
            return f"the {word} {rows(ask.subject, ask.clauses, reference, one=True)}"
        found = parts(ask.clauses, reference)
        bare = found._replace(modifiers=[])
        others = rows(ask.subject, ask.clauses, reference).removeprefix(bare.around(ask.subject.plural))
        # After the superlative, "made by X" or "with Y" could belong to what is counted.
        among = " among those" if others and not is_placed(ask) else ""
        return f"the {bare.around(ask.subject.noun)} with {best(ask)}{among}{others}"
    trait, _, value, source = ask.clauses[0]
    if source:
        return reference
    if trait.kind == "name":
        return mention(ask.subject, value)
    return f"the {ask.subject.noun} with the {trait.spoken} {quoted(trait, value)}"


def peer(ask: Ask, reference: str = "") -> str:
    """A row after others of its sort, whose noun is not said again: 'words longer than "map"'."""
    row, noun = one_row(ask, reference), head(ask.subject.noun)
    return "that one" if row == f"that {noun}" else re.sub(rf'^the {noun} (?=")', "", row)


def owned(ask: Ask, reference: str) -> str:
    """What the parent that a `top` asks for has: "the longest runway in Peru". Empty if it does not just have it."""
    target = ask.targets[0]
    if ask.shape != "top" or not is_owner(target) or target.inner or target.wording != target.table.noun:
        return ""
    assert ask.by is not None
    is_occasion = target.is_setting and is_past(target.edges[0].relation.verb)
    if superlative(ask) or ask.by.kind in TIMES or ask.subject.named_by or is_occasion:
        return one_row(ask, reference)
    return f"{best(ask)} in a single {rows(ask.subject, ask.clauses, reference, one=True)}"


def is_owner(trait: Trait) -> bool:
    """Whether a parent has or does its rows, unlike a word's "first sound" or the core that a chip uses."""
    verb = trait.edges[0].relation.verb if trait.edges else ""
    is_own = trait.wording == trait.table.noun and not verb.startswith(("use ", "have ", "involve", "end in "))
    return trait.kind == "parent" and (is_own or is_person(trait.table) or bool(DONE_BY.fullmatch(verb)))


def best_group(ask: Ask) -> str:
    """What the first group by an aggregate has: "the most hits in total", "the highest average delay"."""
    assert ask.by is not None
    if ask.by.kind == "count" and ask.operation == "sum":
        return f"{best(ask)} in total"
    return f"the {extreme(ask.by, ask.ascending)} {measured(ask)}"


def leading(ask: Ask, reference: str) -> str:
    """What the first group has, and in which rows: "the most flights to X"."""
    things = rows(ask.subject, ask.clauses, reference)
    if ask.by is None:
        is_gradable = _GRADABLE.match(things) and not things.startswith(ask.subject.plural)
        return f"the {'largest number of' if is_gradable else 'most'} {things}"
    return (
        f"{best_group(ask)} {'across' if ask.operation == 'sum' else 'for'} {things}"
        if ask.clauses
        else best_group(ask)
    )


def is_peak(ask: Ask) -> bool:
    """Whether a ranking picks one year of one thing's yearly records."""
    if ask.shape != "top":
        return False
    is_one_series = [(clause.trait.kind, clause.test) for clause in ask.clauses] == [("parent", "equal_to")]
    is_yearly = ask.subject.noun.startswith(("yearly ", "annual ")) and len(ask.subject.relations) == 1
    return is_yearly and is_one_series and ask.targets[0].kind == "name" and bool(ask.by and ask.by.kind == "measure")


def value(ask: Ask, reference: str = "") -> str:
    """The one value that a `lookup`, a `top` or a `top_group` gives, as a noun phrase."""
    ask, target = tallied(ask) or ask, ask.targets[0]
    if ask.shape == "top_group" and not ask.by and not is_owner(target):
        if target.spoken in ("type", "kind") and not target.inner and not reference:
            return f"the most common {target.spoken} of {rows(ask.subject, ask.clauses, reference, one=True)}"
        return f"the most common {target.spoken} among {these(ask, reference)}"
    if is_peak(ask):
        assert ask.by is not None
        place = reference or mention(ask.clauses[0].trait.table, ask.clauses[0].value)
        return f"the year when {ask.by.spoken} {'was lowest' if ask.ascending else 'peaked'} in {place}"
    if has := leading(ask, reference) if ask.shape == "top_group" else owned(ask, reference):
        return f"the {target.spoken} with {has}"
    return one_row(ask, reference) if target.kind == "name" else of(target, one_row(ask, reference))
