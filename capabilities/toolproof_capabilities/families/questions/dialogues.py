"""Capability 4: endpoints and documents, after earlier turns and under a policy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from toolproof_apis.tools.tool import Source
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.offer import offered_retrievers
from toolproof_capabilities.families.questions.policies import choose_policy
from toolproof_capabilities.families.questions.routes import Hop, Move, Router, Via
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.generate.ask import keys_of
from toolproof_capabilities.task import Policy, Setup
from toolproof_capabilities.wording import english
from toolproof_capabilities.wording.narration import draft_of, follow_up, narrate, revisits

_REFUSAL_SHARE = 0.075
_AT_LEAST = 0.62
"""The share of tasks with earlier turns, and of tasks with a policy."""

_ROUTES: dict[tuple[Via, ...], int] = {
    ("api",): 4,
    ("api", "api"): 8,
    ("api", "api", "api"): 2,
    ("rag",): 6,
    ("rag", "rag"): 4,
    ("both",): 8,
    ("api", "rag"): 24,
    ("rag", "api"): 20,
    ("api", "api", "rag"): 8,
    ("rag", "api", "api"): 6,
    ("rag", "api", "rag"): 5,
    ("api", "rag", "api"): 3,
    ("api", "api", "api", "rag"): 1,
    ("rag", "api", "api", "rag"): 1,
}
_OTHER: dict[Source, Source] = {"api": "rag", "rag": "api"}


class Dialogues:
    """Draws the tasks of one split."""

    def __init__(self, router: Router, domains: Sequence[str], rng: Random) -> None:
        self._router = router
        self._rng = rng
        self._description = router.data.description
        self._retrievers = offered_retrievers(self._description.name, domains)
        self._routes = {
            False: {vias: share * reach for vias, share in _ROUTES.items() if (reach := router.reach(vias))},
            True: {
                vias: share * reach
                for vias, share in _ROUTES.items()
                if (reach := router.reach(("api", *vias), told=True))
            },
        }

    @property
    def obstacle(self) -> str | None:
        if not self._router.documents.stating:
            return "no table with named rows has a fact to put in documents"
        return None if self._router.moves["api"] else "the domain has no endpoints"

    def design(self, kept: Sequence[Draft]) -> Callable[[], list[Draft]]:
        """Choose sources, turns and a policy so that the split keeps its shares."""
        rng = self._rng
        follows = sum(len(d.turns) > 1 for d in kept) < _AT_LEAST * (len(kept) + 1) and rng.random() < 0.9
        weight = sum(2 if draft.meta.source == "multi" else 1 for draft in kept)
        if sum(d.meta.kind == "refusal" for d in kept) + 1 <= _REFUSAL_SHARE * (weight + 3) and rng.random() < 0.7:
            allows = rng.choice(list(_OTHER))
            return lambda: self._refusal(allows, follows)
        routes = self._routes[follows] or _ROUTES
        vias = rng.choices(list(routes), list(routes.values()))[0]
        governed = sum(bool(d.instructions) for d in kept) < _AT_LEAST * (len(kept) + 1) or "both" in vias
        return lambda: [self._task(vias, follows, governed)]

    def design_alone(self) -> Callable[[], list[Draft]]:
        """Choose sources, turns and a policy by chance. A refusal is one of three drafts."""
        rng = self._rng
        follows = rng.random() < _AT_LEAST
        if rng.random() < 3 * _REFUSAL_SHARE:
            allows = rng.choice(list(_OTHER))
            return lambda: self._refusal(allows, follows)
        routes = self._routes[follows] or _ROUTES
        vias = rng.choices(list(routes), list(routes.values()))[0]
        governed = rng.random() < _AT_LEAST or "both" in vias
        return lambda: [self._task(vias, follows, governed)]

    def _task(self, vias: tuple[Via, ...], follows: bool, governed: bool) -> Draft:
        rng = self._rng
        sources: set[Source] = {"api" if via == "api" else "rag" for via in vias}
        policy = None
        if governed:
            # A rule that applies leaves the route's one source; one that does not apply seems to take it away.
            applies = len(sources) == 1 and ("both" in vias or rng.random() < 0.7)
            source = rng.choice(sorted(sources))
            policy = choose_policy(source if applies else _OTHER[source], applies, self._description, rng)
        opening: list[Via] = [rng.choice(("api", "api", "rag"))] if follows else []
        hops = self._router.route([*opening, *vias], rng, told=follows)
        return self._draft(hops[: len(opening)], hops[len(opening) :], policy)

    def _refusal(self, allows: Source, follows: bool) -> list[Draft]:
        """A question that only the forbidden source answers, a twin under the same policy, and itself unforbidden."""
        router, rng = self._router, self._rng
        hidden: list[Via] = ["api" if allows == "rag" else "rag"]
        hops = router.route(["api", *hidden] if follows else hidden, rng, told=follows)
        earlier, hop = hops[:-1], hops[-1]
        row = hop.ask.clauses[0]
        if hop.ask.shape != "lookup" or row.trait.kind != "name" or (allows == "rag" and hop.passages):
            raise Drop("both sources have the fact")
        told = router.documents.told(hop.ask.subject, row.value)
        if allows == "rag" and (hop.trait.holder.kept_in != "tables" or mentions(told, hop.value)):
            raise Drop("both sources have the fact")
        moves = [move for move in router.moves[allows] if _looks_up(move, hop)]
        if not moves:
            raise Drop("no twin")
        move = rng.choice(moves)
        twin = router.solved(move, move.ask.where(row))
        policy = choose_policy(allows, True, self._description, rng)
        answerable = self._draft(earlier, [hop], choose_policy(allows, False, self._description, rng))
        meta = answerable.meta.model_copy(
            update={"kind": "refusal", "source": allows, "policy": policy[0], "facts": [], "answer_from": []}
        )
        call = twin.call if allows == "api" else router.search(hop.ask)
        refusal = replace(answerable, instructions=policy[1], calls=[call], rows=list, meta=meta)
        return [refusal, self._draft(earlier, [twin], policy), answerable]

    def _draft(self, earlier: Sequence[Hop], hops: Sequence[Hop], policy: tuple[Policy, str] | None) -> Draft:
        if earlier and revisits(earlier[-1]):
            raise Drop("an unclear reference")
        rng = self._rng
        said = [*earlier, *self._aside(earlier, hops)]
        turns = [(narrate([hop], rng, follow_up(said[:n], [hop])), self._reply(hop)) for n, hop in enumerate(said)]
        draft = draft_of(4, narrate(hops, rng, follow_up(said, hops)), hops, self._router.data)
        draft.turns[:0] = turns
        dialogue = " ".join(f"{query} {answer}" for query, answer in draft.turns[:-1])
        if any(mentions(dialogue, hop.value) for hop in hops):
            raise Drop("the question gives the answer")
        draft.tells = keys_of([hop.ask for hop in said])
        draft.setup = Setup(retrievers=self._retrievers)
        draft.meta.policy, draft.instructions = policy or (None, "")
        return draft

    def _aside(self, earlier: Sequence[Hop], hops: Sequence[Hop]) -> list[Hop]:
        """Sometimes a turn in between, so that the last turn refers further back."""
        if earlier and self._rng.random() < 0.3:
            with suppress(Drop):
                aside = self._router.route(["api"], self._rng, earlier, told=True)[-1]
                same_sort = sum(trait.yields == earlier[-1].trait.yields for trait in aside.ask.traits) > 1
                same_sort |= any(t.yields == hop.trait.yields for t in aside.ask.targets for hop in hops[:-1])
                if aside.ask.single and not same_sort and aside.ask.keys.isdisjoint(keys_of([h.ask for h in hops])):
                    return [aside]
        return []

    def _reply(self, hop: Hop) -> str:
        trait = hop.ask.by if hop.ask.shape == "aggregate" else hop.trait if hop.ask.targets else None
        value = round(hop.value, 2) if isinstance(hop.value, float) and abs(hop.value) > 1 else hop.value
        # A stored value gains no word, capital or full stop, since the next call may need it.
        return str(value) if trait is None or hop.ask.shape == "count_distinct" else english.spoken(trait, value)


def _looks_up(move: Move, hop: Hop) -> bool:
    """Whether a move asks for another fact about the same row."""
    return move.ask.shape == "lookup" and move.ask.clauses[0].trait is hop.ask.clauses[0].trait
