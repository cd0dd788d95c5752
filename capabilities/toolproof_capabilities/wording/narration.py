"""A route as one question, and as the gold that goes with it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from random import Random

from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.routes import Hop
from toolproof_capabilities.families.questions.solving import MOST_ROWS, Rows
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.generate.ask import Ask, keys_of
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.vocabulary import AMOUNTS, Trait
from toolproof_capabilities.task import Fact, Meta
from toolproof_capabilities.wording import phrases
from toolproof_capabilities.wording.english import head, length, links
from toolproof_capabilities.wording.predicates import adjective, is_person, is_within
from toolproof_capabilities.wording.questions import question

_LONGEST = 17
"""The words of a sentence that is read at once."""
_MOST_DESCRIBED = 6
"""The words of a ranking that a question can hold inside it."""
_MOST_LINKS = 4
_STACKED = re.compile(
    r'the [\w -]+ of the [a-z -]+ of the [a-z"]'
    r"|\b(?:in|of) the \w+ of the [a-z -]+ (?:that|with) "
    r"|\b(?:does|did|with) the one with "
    r"|\bwith the [^.?,]*(?<!starting)(?<!start)(?<!starts)(?<!than) with "
)
"""A description inside a description, where the reader has to work out what has what."""


def is_tangled(text: str) -> bool:
    """Whether a question hangs more phrases on each other than a person would."""
    return links(text) > _MOST_LINKS or bool(_STACKED.search(re.sub('"[^"]*"', '""', text)))


def that(trait: Trait) -> str:
    """How a later turn refers to a result: "that beacon"."""
    noun = trait.spoken if trait.kind == "category" else trait.table.noun
    return f"that {head(noun)}"


def follow_up(said: Sequence[Hop], hops: Sequence[Hop]) -> str:
    """How a question refers to the first turn's result: as "it" only right after, and for a fact that fits it alone."""
    return _pronoun([hop.ask for hop in said], [hop.ask for hop in hops]) if said else ""


def _pronoun(said: Sequence[Ask], asks: Sequence[Ask]) -> str:
    found, (ask, *further) = said[0].targets[0], asks
    frames = [frame for t in ask.targets for frame in (t.edges[0].relation if t.edges else t.column).asks]
    # Not "the wins in it".
    is_awkward = is_person(found.table) or any(re.search(r" (in|at|on|up|given) \{\}", each) for each in frames)
    is_subject = found.kind == "name" or (said[0].shape == "top_group" and phrases.is_owner(found))
    if len(said) > 1 or not is_subject or further or ask.shape != "lookup" or is_awkward:
        return that(found)
    others = [trait.table for trait in said[0].traits if trait.kind == "parent" and trait is not found]
    theirs = {c.wording for table in others for c in table.columns} | {r.table for t in others for r in t.relations}
    return that(found) if {ask.targets[0].wording, ask.targets[0].table.name} & theirs else "it"


def revisits(hop: Hop) -> bool:
    """Whether the route has spoken of another thing of this result's sort, so that "that" could mean either."""
    return any(trait.yields == hop.trait.yields for trait in _named(hop.ask))


def _named(ask: Ask) -> Iterator[Trait]:
    for clause in ask.clauses:
        if clause.test == "equal_to":
            yield clause.trait
            yield from _named(clause.source) if clause.source else ()


def _described(asks: Sequence[Ask], reference: str) -> tuple[str, int]:
    """The phrase for what the last query is given, and how many descriptions are nested in it."""
    depth = 0
    for previous, ask, following in zip([None, *asks], asks, asks[1:], strict=False):
        found = ask.targets[0]
        is_lookup = ask.shape == "lookup"
        if found.kind in AMOUNTS or (is_lookup and _passes_through(found, following)):
            is_alike = found.kind in AMOUNTS and following.subject is ask.subject
            reference = (phrases.peer if is_alike else phrases.one_row)(ask, reference)
            depth += not is_lookup
            continue
        is_peer = is_lookup and any(clause.source and clause.trait is found for clause in following.clauses)
        # A total or a list of "the same ... as" would leave open whether that row is among them.
        is_plain = following.ranks or following.operation in ("min", "max", "mean")
        is_single = following.shape != "top_group" and sum(not adjective(clause) for clause in following.clauses) == 1
        if is_peer and is_plain and is_single and not _is_doer(found):
            reference = f"the same {_shared(found)} as {phrases.peer(ask, reference)}"
        elif is_peer and (is_plain or reference or phrases.value(ask).startswith(f"the {_shared(found)} of ")):
            raise Drop("too involved to ask")
        elif is_lookup and previous and previous.shape == "top" and _has_the_best(previous, found):
            reference = f"the {found.spoken} with {reference}"
        else:
            reference = phrases.value(ask, reference)
        depth += 1
    return reference, depth


def _shared(group: Trait) -> str:
    return phrases.called_by(group.edges[0]) if group.kind == "parent" else group.spoken


def _is_doer(group: Trait) -> bool:
    """Whether a parent is known by what it did: "the team that lost the final", not "the same team as the final"."""
    if group.kind != "parent" or group.inner or group.wording == group.table.noun:
        return False
    relation = group.edges[0].relation
    return bool(phrases.DONE_BY.fullmatch(relation.verb)) and " that " in relation.called


def _has_the_best(ranking: Ask, parent: Trait) -> bool:
    """Whether a first row's parent reads as its owner: "the album with the shortest track"."""
    is_plain = phrases.is_owner(parent) and parent.wording == parent.table.noun
    return is_plain and ranking.targets[0].kind == "name" and bool(phrases.superlative(ranking))


def _passes_through(found: Trait, following: Ask) -> bool:
    """Whether a hop goes without saying, as an airport's region does on the way to its country."""
    wanted = following.targets[0] if following.shape == "lookup" else None
    if wanted is None or found.kind != "parent" or not is_within(*found.edges):
        return False
    is_place = wanted.column.verb == "are in {}" and wanted.wording in ("continent", "country", "state", "region")
    return is_within(*wanted.edges) if wanted.kind == "parent" else is_place


def route_question(asks: Sequence[Ask], rng: Random, reference: str = "") -> str:
    """One sentence for the last query's result, which describes what the others find and never says to find it."""
    phrase, depth = _described(asks, reference)
    *earlier, last = asks
    is_long = depth > 1 or length(phrase) > _MOST_DESCRIBED or phrase.count(" with ") > 1
    if earlier and earlier[-1].ranks and last.shape == "lookup" and is_long and not phrases.is_peak(earlier[-1]):
        # People ask what comes first, and then for its fact.
        # A reply such as "348 - 10.91" would read as a range.
        is_range = last.targets[0].column.type != "text" and re.search(r"(?<!\S)[\d/.,-]+$", str(last.clauses[0].value))
        if is_range or (depth > 1 and earlier[-1].targets[0].kind != "name"):
            raise Drop("too involved to ask")
        rest = question(last, rng, _pronoun(earlier[-1:], [last])).replace("Can you tell me", "What's", 1)
        return f"{route_question(earlier, rng, reference)[:-1]}, and {rest[0].lower()}{rest[1:]}"
    whole = question(last, rng, phrase)
    # One "with" inside another leaves the reader to work out what has what.
    is_unclear = len(re.findall(r" (?:with|that|among|where) ", re.sub('"[^"]*"', "", whole))) > 1 + (depth < 2)
    # Nor "operated by the airline that operated".
    is_unclear |= bool(re.search(r" ([a-z]{3,}e)[ds] .* that \1[ds] ", whole))
    is_unclear |= depth > 1 + any(map(phrases.is_peak, asks)) or links(whole) >= _MOST_LINKS
    if earlier and (length(whole) > _LONGEST or (depth and is_unclear)):
        raise Drop("too involved to ask")
    return whole


def narrate(hops: Sequence[Hop], rng: Random, reference: str = "") -> str:
    """The question that a route answers. `reference` stands for the result of an earlier turn."""
    text = route_question([hop.ask for hop in hops], rng, reference)
    if is_tangled(text):
        raise Drop("too involved to ask")
    if any(mentions(text, hop.value) for hop in hops[:-1]):
        raise Drop("the question gives the answer")
    return text


def draft_of(capability: int, text: str, hops: Sequence[Hop], data: Data) -> Draft:
    """The task that a route answers. Its rows are those of the whole route as one query."""
    last, sources = hops[-1], {hop.source for hop in hops}
    meta = Meta(
        kind=last.ask.kind,
        hops=len(hops),
        source=last.source if len(sources) == 1 else "multi",
        sql=last.ask.sql(data.description),
        shape=last.ask.shape,
        columns=last.ask.answer_columns(),
        facts=[Fact(call=n if hop.source == "api" else None, passages=hop.passages) for n, hop in enumerate(hops)],
        answer_from=[len(hops) - 1] if last.source == "api" else [],
    )
    calls, uses = [hop.call for hop in hops], keys_of([hop.ask for hop in hops])

    def rows() -> Rows:
        found = data.rows(meta.sql, MOST_ROWS + 1)
        if last.source == "rag" and found != last.rows:
            raise Drop("tools and SQL disagree")
        return found

    return Draft(capability, [(text, None)], calls, rows, meta, asks=last.ask.keys, uses=uses)
