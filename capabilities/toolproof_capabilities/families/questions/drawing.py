"""Drawing a domain's tasks: `dev` first, then `test`, which nothing public may answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from toolproof_apis.tools.catalog import Catalog
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.verify import Check, RejectedGold, verify
from toolproof_capabilities.task import Gold, Split, Task
from toolproof_databases.errors import QueryLimitError

OVER_LIMITS = "over a query's limits"
_ATTEMPTS = 12
"""Tries at one sort of task. Without them, the sorts that are often dropped would be rare."""
_PATIENCE = 12
"""Sorts that may fail in a row before a domain counts as used up. One that has given many tasks gets more."""


class Generator(Protocol):
    """Draws the tasks of one capability and split."""

    @property
    def obstacle(self) -> str | None:
        """Why the schema cannot support the capability."""

    def design(self, kept: Sequence[Draft]) -> Callable[[], list[Draft]]:
        """Choose a sort of task. Each call of the result tries to make one, with its twins, or raises `Drop`."""

    def design_alone(self) -> Callable[[], list[Draft]]:
        """As `design`, for a task that is drawn by itself: chance alone keeps the shares."""


@dataclass
class Drawing:
    """The tasks of one domain so far, and the counts of what was dropped."""

    domain: str
    catalog: Catalog
    check: Check
    tasks: list[tuple[Task, Gold]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    rejected: list[str] = field(default_factory=list)
    _seen: set[object] = field(default_factory=set)
    _public: set[str] = field(default_factory=set)
    _secret: set[str] = field(default_factory=set)

    def draw(self, generator: Generator, split: Split, wanted: int) -> None:
        """Add up to this many tasks. A small domain gives fewer, and is never padded."""
        kept: list[Draft] = []
        failures = 0
        for _ in range(4 * wanted + _PATIENCE):
            if len(kept) >= wanted or failures >= _PATIENCE + len(kept) // 8:
                return
            make = generator.design(kept)
            drafts = next(filter(None, (self.attempt(make, split) for _ in range(_ATTEMPTS))), [])
            kept += drafts
            failures = 0 if drafts else failures + 1

    def disclose(self, keys: set[str]) -> None:
        """Note that other public tasks answer these queries, so that no `test` task asks them."""
        self._public |= keys

    def attempt(self, make: Callable[[], list[Draft]], split: Split) -> list[Draft]:
        """Keep all the drafts that `make` gives, or none."""
        try:
            drafts = make()
            tasks = [draft.task(self.domain, split) for draft in drafts]
            marks = {task.uuid for task in tasks} | {(draft.uses, draft.tells) for draft in drafts}
            asks, tells = ({key for draft in drafts for key in getattr(draft, part)} for part in ("asks", "tells"))
            if not self._seen.isdisjoint(marks):
                raise Drop("duplicate")
            if split == "test" and (asks & (self._public | tells) or tells & self._secret):
                raise Drop("answered in public")
            golds = [verify(draft, task, self.catalog, self.check) for draft, task in zip(drafts, tasks, strict=True)]
        except (Drop, QueryLimitError) as drop:
            self.dropped[str(drop) if isinstance(drop, Drop) else OVER_LIMITS] += 1
            if isinstance(drop, RejectedGold):
                self.rejected.append(drop.detail)
            return []
        self.tasks += zip(tasks, golds, strict=True)
        self._seen |= marks
        self._public |= tells
        if split == "dev":
            self._public.update(*(draft.uses for draft in drafts))
        else:
            self._secret |= asks
        return drafts
