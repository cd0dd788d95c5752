"""Picking a random query about one subject, from more than endpoints offer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.generate.ask import Ask, Clause, Shape
from toolproof_capabilities.generate.clauses import (
    any_test,
    fill,
    groups_rows,
    independent,
    rankers,
    searchable,
    selectors,
    stands_for_things,
)
from toolproof_capabilities.generate.dashboard import ASKABLE, has_low_end, operations_for, usual_operations
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.vocabulary import AMOUNTS, GROUPS, TIMES, Subject, Trait

_MINOR_SHARE = 0.1


@dataclass(frozen=True)
class Picker:
    """Each choice raises `Drop` where the subject has nothing that fits."""

    data: Data
    subject: Subject
    rng: Random

    def ask(self, shape: Shape, most: int = 3, given: Sequence[Clause] = ()) -> Ask:
        """A query of this shape, with the given clauses and at most so many more."""
        data, rng, subject, table = self.data, self.rng, self.subject, self.subject.table
        if shape == "lookup":
            clauses = fill(data, [Clause(self.pick([subject.name] if subject.name else []), "equal_to")], rng)
            targets = subject.traits(*ASKABLE, nested=True)
            own = [t for t in subject.traits("category", "detail", "measure", *TIMES) if not t.is_minor]
            chosen = rng.sample(own, 2) if len(own) > 1 and rng.random() < 0.4 else [self.pick(targets)]
            return Ask(table, shape, clauses, tuple(chosen))
        counts = (1, 2, 2) if data.is_everyday else (1, 1, 2, 2)
        clauses = self.clauses(min(most, rng.choice(counts)), given=given)
        ask, measures = Ask(table, shape, clauses), self.left_open(clauses, rankers(data, subject))
        if shape == "count":
            return ask
        if shape == "list":
            beside = [self.pick(measures)] if measures and most > 1 and rng.random() < 0.3 else []
            return replace(ask, targets=(self.pick([subject.name] if subject.name else []), *beside))
        if shape == "aggregate":
            by = self.pick(measures)
            operations = operations_for(by) + ("std",) * (by.kind in AMOUNTS and rng.random() < 0.05)
            operations = usual_operations(by) if data.is_everyday else operations
            return replace(ask, by=by, operation="sum" if table.tallies else rng.choice(operations))
        if shape == "top":
            by = self.pick(measures)
            ask = replace(
                ask, by=by, ascending=not data.is_everyday and has_low_end(subject, by) and rng.random() < 0.35
            )
            if data.is_everyday and not subject.name:
                raise Drop("nothing to ask")
            if subject.name and (data.is_everyday or rng.random() < 0.6):
                return replace(ask, targets=(subject.name,), k=rng.choice((1, 1, 3, 4, 5)))
            targets = [t for t in subject.traits(*ASKABLE, nested=rng.random() < 0.5) if t is not by]
            return replace(ask, targets=(self.pick(self.left_open(clauses, targets)),))
        groups = self.groups(clauses)
        if shape in ("distinct", "count_distinct", "having"):
            groups = [trait for trait in groups if stands_for_things(data, trait)]
        ask, amounts = replace(ask, targets=(self.pick(groups),)), self.amounts(clauses)
        if shape in ("top_group", "per_group") and amounts and (table.tallies or rng.random() < 0.6):
            by = self.pick(amounts)
            operation = rng.choice(usual_operations(by)[:1] if data.is_everyday else operations_for(by)[:-2])
            operation = "sum" if table.tallies else operation
            ask = replace(ask, by=by, operation=operation, ascending=operation == "mean" and rng.random() < 0.35)
        if shape == "having":
            return replace(ask, k=self._threshold(ask))
        return replace(ask, k=rng.choice((1, 1, 3))) if shape == "top_group" else ask

    def _threshold(self, ask: Ask) -> int:
        """A number of rows that only a few groups exceed."""
        groups = self.data.screened(replace(ask, shape="per_group").plan())
        counts = sorted((row[-1] for row in groups), reverse=True)
        if len(counts) < 4 or counts[1] < 3:
            raise Drop("too few rows")
        near = int(max(2, counts[min(self.rng.randint(2, 6), len(counts) - 1)]))
        return int(str(near)[0].ljust(len(str(near)), "0"))

    def clauses(self, count: int, last: Clause | None = None, given: Sequence[Clause] = ()) -> tuple[Clause, ...]:
        """Independent clauses with values; at most one is about a parent's trait, and one about an amount."""
        data, rng, subject = self.data, self.rng, self.subject
        chosen = [last] if last else []
        for _ in range(count):
            traits = selectors(data, subject, nested=rng.random() < 0.25 and not any(c.trait.inner for c in chosen))
            if not given and rng.random() < 0.3:
                traits += searchable(data, subject)
            if subject.table.tallies:
                traits = [trait for trait in traits if trait.kind == "parent" and not trait.inner]
            if given or any(clause.trait.kind in AMOUNTS for clause in chosen):
                traits = [trait for trait in traits if trait.kind not in AMOUNTS]
            elif rng.random() < 0.4:
                traits = [trait for trait in traits if trait.kind not in AMOUNTS] or traits
            if traits := self.left_open([*given, *chosen], traits):
                trait = self.pick(traits)
                test = any_test(data, trait, rng)
                chosen.append(Clause(trait, "equal_to" if test == "in" and chosen else test))
        if not chosen and not given:
            raise Drop("nothing to ask")
        return (*fill(data, chosen[::-1], rng, given), *given)

    def left_open(self, clauses: Sequence[Clause], traits: Sequence[Trait]) -> list[Trait]:
        """The traits that the clauses do not settle."""

        def free(used: Trait, trait: Trait) -> bool:
            if "name" in (used.kind, trait.kind) or (trait.kind == "detail" and not trait.inner):
                return used is not trait
            if used.kind in TIMES and trait.kind in TIMES and trait.inner != used.inner:
                return False
            return independent(self.data, used, trait) and not (trait.inner and used.edges[:1] == trait.edges[:1])

        return [trait for trait in traits if all(free(clause.trait, trait) for clause in clauses)]

    def pick(self, traits: Sequence[Trait]) -> Trait:
        if not traits:
            raise Drop("nothing to ask")
        return self.rng.choices(traits, [_MINOR_SHARE if trait.is_minor else 1 for trait in traits])[0]

    def groups(self, clauses: Sequence[Clause] = ()) -> list[Trait]:
        """The traits that the rows which meet these clauses can be grouped by."""
        return self.left_open(clauses, [t for t in self.subject.traits(*GROUPS) if groups_rows(self.data, t, clauses)])

    def amounts(self, clauses: Sequence[Clause]) -> list[Trait]:
        """The traits of those rows that can be computed with."""
        return [t for t in self.left_open(clauses, rankers(self.data, self.subject)) if t.kind in AMOUNTS]
