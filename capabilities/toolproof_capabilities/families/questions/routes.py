"""Routes of dependent hops through endpoints and documents. Capabilities 2, 3 and 4 are all made of these."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from random import Random
from typing import Literal, NamedTuple

from toolproof_apis.tools.retriever import retriever_name
from toolproof_apis.tools.tool import Call, Json, Source
from toolproof_capabilities.families.questions.coherence import Trail, adds_to, appeal, appeal_after, can_end, can_lead
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.families.questions.solving import Rows, solve
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.generate.ask import Ask, Clause
from toolproof_capabilities.generate.clauses import fill
from toolproof_capabilities.generate.dashboard import Offer
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.documents import Documents
from toolproof_capabilities.generate.endpoints import RANKING
from toolproof_capabilities.generate.vocabulary import AMOUNTS, GROUPS, Trait
from toolproof_capabilities.wording import english

Via = Literal["api", "rag", "both"]
"""Where a hop's fact is: behind an endpoint, only in a passage, or in a passage and in the tables too."""

_TRIES = 4
_LEAST_APPEAL = 0.04
"""A domain has fewer tasks rather than routes that nobody would follow."""
_LEAST_KEPT = 0.05
"""The share of its promised appeal that a route has to keep, once its first hops rule out the best ways on."""
_ENOUGH_WAYS = {True: 300, False: 60}
"""To fill in a query alone, and one that opens a route. With fewer, endless draws would often repeat it."""
_ROUND_BOUNDS = 6
_MOST_EVERYDAY_HOPS = 2
_SHARES = {"lookup": 3, "top": 4, "aggregate": 3, "count": 2, "top_group": 2, "list": 1.5}


class Move(NamedTuple):
    """A query with its values left open, and the endpoint that runs it; without one, a passage states its result."""

    ask: Ask
    offer: Offer | None = None


class Option(NamedTuple):
    """A move that a route can take next."""

    move: Move
    fed: int | None
    """The clause that takes the last hop's result."""
    appeal: float
    """That of the best route that goes on through this move."""


class Hop(NamedTuple):
    """A solved query, the call that gets its result, and the passages that state it."""

    ask: Ask
    rows: Rows
    call: Call
    source: Source
    passages: list[str]

    @property
    def value(self) -> Json:
        return self.rows[0][0]

    @property
    def trait(self) -> Trait:
        """What its one value is."""
        return self.ask.targets[0]


def _takes(clause: Clause) -> bool:
    """Whether an earlier result can be a clause's value."""
    if clause.trait.kind in AMOUNTS:
        return clause.test in ("greater_than", "less_than")
    return clause.test == "equal_to" and clause.trait.kind in ("name", *GROUPS)


def _identifying(data: Data, traits: Sequence[Trait]) -> list[Trait]:
    """The codes and the like that mostly pick out one row. Nobody finds a thing by an amount or a minor fact."""
    labels = [t for t in traits if t.kind in ("detail", "category") and t.column.type != "real" and not t.is_minor]
    return [trait for trait in labels if data.spread(trait).different > 0.6 * data.spread(trait).filled]


def _ways_to_fill(data: Data, ask: Ask) -> float:
    """Roughly how many different questions a query with open values makes."""
    return math.prod(
        data.variety(clause.trait)
        if clause.test in ("equal_to", "in")
        else min(data.variety(clause.trait), _ROUND_BOUNDS)
        for clause in ask.clauses
    )


class Router:
    """The moves of one domain."""

    def __init__(self, data: Data, offers: Sequence[Offer], documents: Documents) -> None:
        self.data = data
        self.documents = documents
        self.moves: dict[Via, list[Move]] = {"api": [Move(offer.ask, offer) for offer in offers], "rag": [], "both": []}
        for subject in data.subjects.values():
            telling = _identifying(data, subject.documented)
            for trait in subject.documented:
                assert subject.name is not None
                moves = self.moves["both" if trait.holder.kept_in == "both" else "rag"]
                moves.append(Move(Ask(subject.table, "lookup", (Clause(subject.name, "equal_to"),), (trait,))))
                if trait in telling:
                    moves.append(Move(Ask(subject.table, "lookup", (Clause(trait, "equal_to"),), (subject.name,))))
        every = [move for moves in self.moves.values() for move in moves]
        self._appeals = {role: {id(move): appeal(move.ask, role) for move in every} for role in ("alone", "hop")}
        self._failures: Counter[int] = Counter()
        self._is_endless = False
        self._ways: dict[int, float] = {}
        self._finishing: dict[object, tuple[list[Option], float]] = {}
        self._taking: dict[tuple[Via, tuple[str, str]], list[tuple[Move, int]]] = defaultdict(list)
        for via, moves in self.moves.items():
            for move in moves:
                for index, clause in enumerate(move.ask.clauses):
                    if _takes(clause):
                        self._taking[via, clause.trait.yields].append((move, index))

    def afresh(self) -> Router:
        """The same moves for endless draws: with no memory, so that a route depends on its source of chance alone.

        Nothing then drops a repeat, so a first move is as rare as it has few ways to be filled in.
        """
        if not self._ways:
            self._ways = {id(move): _ways_to_fill(self.data, move.ask) for via in self.moves.values() for move in via}
        router = copy(self)
        router._failures, router._is_endless = Counter(), True
        return router

    def route(self, vias: Sequence[Via], rng: Random, start: Sequence[Hop] = (), *, told: bool = False) -> list[Hop]:
        """Hops through these sources in turn, each taking the result of the one before; after `start`, if given.

        `told` says that the first hop will be an earlier turn.
        """
        hops = list(start)
        for position, via in enumerate(vias):
            hops.append(self._next_hop(via, hops, tuple(vias[position + 1 :]), told, rng))
        return hops

    def reach(self, vias: Sequence[Via], *, told: bool = False) -> float:
        """The appeal of the best route that the schema has through these sources; 0 if it has none."""
        if self.data.is_everyday and len(vias) > _MOST_EVERYDAY_HOPS:
            return 0
        return self._viable(vias[0], None, Trail(told=told), tuple(vias[1:]))[1]

    def _next_hop(self, via: Via, hops: Sequence[Hop], rest: tuple[Via, ...], told: bool, rng: Random) -> Hop:
        asks = [hop.ask for hop in hops]
        trail = reduce(Trail.after, asks, Trail(told=told))
        options, promised = self._viable(via, hops[-1].trait if hops else None, trail, rest)
        if hops:
            options = [
                o for o in options if o.appeal >= _LEAST_KEPT * promised and adds_to(self.data, asks, o.move.ask)
            ]
        elif self._is_endless:
            enough = _ENOUGH_WAYS[not rest]
            options = [Option(move, fed, own * min(1, self._ways[id(move)] / enough)) for move, fed, own in options]
        if not options:
            raise Drop("no further hop")
        # The shape is chosen once, or those that are seldom dropped would crowd out the others.
        alone, best = not hops and not rest, dict[str, float]()
        for option in options:
            best[option.move.ask.shape] = max(best.get(option.move.ask.shape, 0), option.appeal)
        # A look-up alone is too plain. What a search has found, though, people mostly want a fact about.
        weight = _SHARES | {"lookup": 1 if alone else 10 if trail.searches else _SHARES["lookup"]}
        shares = [weight.get(shape, 1) * most for shape, most in best.items()]
        shape = rng.choices(list(best), shares)[0]
        options = [option for option in options if option.move.ask.shape == shape]
        drops: list[Drop] = []
        while len(drops) < _TRIES:
            # A query that keeps failing, say on ties, is tried less and less.
            weights = [option.appeal / 3 ** self._failures.get(id(option.move), 0) for option in options]
            move, fed, _ = rng.choices(options, weights)[0]
            failures = self._failures.pop(id(move), 0)
            try:
                return self._hop(move, fed, hops, rest, rng)
            except Drop as drop:
                self._failures[id(move)] = min(failures + 1, 8)
                drops.append(drop)
        raise drops[-1]

    def _hop(self, move: Move, fed: int | None, earlier: Sequence[Hop], rest: Sequence[Via], rng: Random) -> Hop:
        """Give a move its values, one of them from the last hop, and solve it."""
        ask, clauses = move.ask, list(move.ask.clauses)
        given = [] if fed is None else [clauses.pop(fed)._replace(value=earlier[-1].value, source=earlier[-1].ask)]
        clauses = list(fill(self.data, clauses, rng, given))
        clauses[fed or 0 : fed or 0] = given
        ask = replace(ask.where(*clauses), k=rng.randint(3, 5) if ask.k == RANKING else ask.k)
        hop = self.solved(move, ask, earlier)
        if rest and hop.trait.kind == "category" and self.data.share(hop.trait, hop.value) > 0.5:
            raise Drop("a hop can be guessed")
        return hop

    def solved(self, move: Move, ask: Ask, earlier: Sequence[Hop] = ()) -> Hop:
        """The hop for a move's query with values."""
        rows = solve(self.data, ask)
        known = [str(c.value) for hop in earlier for c in hop.ask.clauses] + [str(c.value) for c in ask.clauses]
        if (
            len(rows) == 1
            and (ask.shape == "lookup" or isinstance(rows[0][0], str))
            and mentions(" | ".join(known), rows[0][0])
        ):
            raise Drop("the question gives the answer")
        # A name may spell out what is asked, as "flight F9837 on 11 January 2013" does its date.
        if ask.shape == "lookup" and mentions(" | ".join(known), english.spoken(ask.targets[0], rows[0][0])):
            raise Drop("the question gives the answer")
        if any(self._skips(hop, ask, rows) for hop in earlier):
            raise Drop("an endpoint skips a hop")
        passages = self._passages(ask, rows)
        if move.offer:
            return Hop(ask, rows, move.offer.call(ask), "api", passages)
        if not passages:
            raise Drop("no passage states the fact")
        return Hop(ask, rows, self.search(ask), "rag", passages)

    def search(self, ask: Ask) -> Call:
        """The search that a reader of the question would make for a look-up."""
        clause = ask.clauses[0]
        trait = ask.targets[0] if clause.trait.kind == "name" else clause.trait
        words = f"{english.spoken(clause.trait, clause.value, unit=False, grouped=False)} {trait.wording}"
        return Call(name=retriever_name(self.data.description.name), arguments={"question": words})

    def _passages(self, ask: Ask, rows: Rows) -> list[str]:
        if ask.shape != "lookup":
            return []
        clause = ask.clauses[0]
        fact = (ask.targets[0].key, clause.value) if clause.trait.kind == "name" else (clause.trait.key, rows[0][0])
        return [self.documents.stating[fact]] if fact in self.documents.stating else []

    def _options(self, via: Via, given: Trait | None) -> list[tuple[Move, int | None]]:
        if given is None:
            return [(move, None) for move in self.moves[via]]
        return list(self._taking[via, given.yields])

    def _viable(self, via: Via, given: Trait | None, trail: Trail, rest: tuple[Via, ...]) -> tuple[list[Option], float]:
        """The options after which some route goes on through the rest of the sources, and the best one's appeal."""
        if (key := (via, given and given.yields, trail, rest)) not in self._finishing:
            options = [
                Option(move, fed, found)
                for move, fed in self._options(via, given)
                if (found := self._appeal(trail, move, rest)) >= _LEAST_APPEAL
            ]
            self._finishing[key] = options, max((option.appeal for option in options), default=0)
        return self._finishing[key]

    def _appeal(self, trail: Trail, move: Move, vias: tuple[Via, ...]) -> float:
        """The appeal of the best route that takes this move and goes on through these sources."""
        ask = move.ask
        if not (can_lead(self.data, trail, ask, len(vias)) if vias else can_end(trail, ask)):
            return 0
        own = self._appeals["hop" if (vias or trail.hops) and not trail.told else "alone"][id(move)]
        onward = self._viable(vias[0], ask.targets[0], trail.after(ask), vias[1:])[1] if vias else 1
        return own * appeal_after(trail, ask, len(vias)) * onward

    def _skips(self, hop: Hop, ask: Ask, rows: Rows) -> bool:
        """Whether one endpoint gives these rows straight from what an earlier hop was given."""
        wanted = ask.targets[0].yields if ask.targets else None
        for clause in hop.ask.clauses:
            for move, _ in self._taking["api", clause.trait.yields] if clause.test == "equal_to" else ():
                other = move.ask
                plain = other.shape in ("lookup", "list", "distinct") and len(other.clauses) == 1
                if plain and other.targets[0].yields == wanted:
                    direct = other.where(other.clauses[0]._replace(value=clause.value))
                    if sorted(map(repr, self.data.screened(direct.plan(), len(rows) + 1))) == sorted(map(repr, rows)):
                        return True
        return False
