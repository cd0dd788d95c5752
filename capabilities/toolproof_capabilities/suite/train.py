"""The split `train`, which is stored nowhere: each task is drawn when it is wanted, and drawn again from its id.

An id such as `train-casework2-films-9f04c1d27b-5be1a0c3` gives the family, the domain and the seed of the draw. It ends
with a digest of the task, so that a prediction is never scored against another.
"""

from __future__ import annotations

import hashlib
import math
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

from cachetools import LRUCache, cached

from toolproof_apis.tools.catalog import Catalog
from toolproof_capabilities.families.jobs.levels import LEVELS
from toolproof_capabilities.families.jobs.making import MadeTask, make_job
from toolproof_capabilities.families.jobs.sheets import sheets_of
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.generation import Generation
from toolproof_capabilities.families.questions.verify import verify
from toolproof_capabilities.families.registry import CAPABILITIES, KINDS
from toolproof_capabilities.suite.held_out import HeldOut
from toolproof_capabilities.suite.manifest import Manifest
from toolproof_capabilities.task import Gold, Selection, Task
from toolproof_databases.errors import QueryLimitError, ToolproofError

_ID = re.compile(r"train-(?P<family>[a-z]*\d)-(?P<domain>.+)-(?P<seed>[0-9a-f]{10})-[0-9a-f]{8}")
_ATTEMPTS = 12
"""Tries at one sort of question. Without them, the sorts that are often dropped would be rare."""
_PATIENCE = 100
"""Draws that may fail in a row before a selection counts as having no task."""
_KEPT_ROWS = 300_000
"""Of scenarios. A row takes about 400 bytes, and a task itself as much as this many:"""
_ROWS_PER_TASK = 30
_KEPT_DOMAINS = 128
_Kept = TypeVar("_Kept")

_FAMILIES = {
    **{str(number): ("", number) for number in CAPABILITIES},
    **{f"{kind}{level}": (kind, level) for kind, level in product(KINDS, LEVELS)},
}
"""By its name in an id, each kind with a level, or no kind with a capability."""


class Draw(NamedTuple):
    """All that a task follows from."""

    family: str
    domain: str
    seed: str


class TrainSplit:
    """A suite's fresh tasks. A task depends on no earlier draw, so any thread or process draws the same."""

    def __init__(
        self,
        manifest: Manifest,
        catalog: Catalog,
        questions: Callable[[str], Iterable[tuple[Task, Gold]]],
        jobs: Callable[[], Iterable[Task]],
    ) -> None:
        """`questions` gives a domain's stored questions, and `jobs` every stored job."""
        self._manifest = manifest
        self._catalog = catalog
        self._jobs = jobs
        self._generation = _by_domain(lambda name: Generation(catalog[name].domain, manifest.seed))
        self._sheets = _by_domain(lambda name: sheets_of(catalog[name].domain))
        self._held_out = _by_domain(lambda name: HeldOut(questions(name)))
        self._requests = lru_cache(1)(lambda: {(job.domain, job.question) for job in jobs()})
        self._choices = lru_cache(64)(self._choose_from)
        kept = LRUCache[object, MadeTask](_KEPT_ROWS, getsizeof=_rows)
        self._make = cached(kept, condition=threading.Condition())(self._make_task)

    def __contains__(self, uuid: str) -> bool:
        """Whether the id has the form of a task's. It draws nothing."""
        return self._parse(uuid) is not None

    def find(self, uuid: str) -> MadeTask | None:
        """The task that has this id."""
        with suppress(Drop, QueryLimitError):
            if (draw := self._parse(uuid)) and (drawn := self._make(draw)).task.uuid == uuid:
                return drawn
        return None

    def at(self, selection: Selection, seed: int) -> MadeTask:
        """The task of a seed, among those that pass the selection's filters."""
        choices = self._choices(selection.model_dump_json(exclude={"limit"}))
        rng, reason = Random(f"train/{seed}"), "no domain has such tasks"
        for _ in range(_PATIENCE if choices else 0):
            family = rng.choice(list(choices))
            (domain,) = rng.choices(list(choices[family]), list(choices[family].values()))
            try:
                return self._make(Draw(family, domain, f"{rng.getrandbits(40):010x}"))
            except (Drop, QueryLimitError) as drop:
                reason = str(drop)
        raise ToolproofError(
            f"No train task passes these filters ({reason}). Widen them: `toolproof info` shows what the suite holds."
        )

    def _parse(self, uuid: str) -> Draw | None:
        match = _ID.fullmatch(uuid)
        is_known = match and match["family"] in _FAMILIES and match["domain"] in self._catalog
        return Draw(**match.groupdict()) if match and is_known else None

    def _choose_from(self, filters: str) -> dict[str, dict[str, float]]:
        """For each family, the domains that have stored tasks of it, each with its weight."""
        selection = Selection.model_validate_json(filters)
        details = {name: self._manifest.details[name] for name in sorted(selection.domains or self._manifest.domains)}
        proven = {(job.domain, job.job.kind, job.job.level) for job in self._jobs() if job.job}
        choices = {}
        for family, (kind, number) in _FAMILIES.items():
            if selection.track == "questions":
                is_wanted = not kind and number in (selection.capabilities or CAPABILITIES)
                able = [name for name, domain in details.items() if family not in domain.unsupported]
            else:
                is_wanted = kind in (selection.kinds or KINDS) and number in (selection.levels or LEVELS)
                able = [name for name in details if (name, kind, number) in proven]
            if is_wanted and able:
                # A domain with few rows has few tasks that differ.
                choices[family] = {name: math.sqrt(min(details[name].rows, 10_000)) for name in able}
        return choices

    def _make_task(self, draw: Draw) -> MadeTask:
        kind, number = _FAMILIES[draw.family]
        rng = Random("/".join((str(self._manifest.seed), "train", *draw)))
        return self._job(draw, kind, number, rng) if kind else self._question(draw, number, rng)

    def _job(self, draw: Draw, kind: str, level: int, rng: Random) -> MadeTask:
        made = make_job(draw.domain, self._sheets(draw.domain), "train", kind, level, rng.randrange(10**6), rng)
        if (draw.domain, made.task.question) in self._requests():
            raise Drop("they are all in dev or test")
        task = _named(made.task, draw, made.gold.model_dump_json())
        return MadeTask(task, made.gold.model_copy(update={"uuid": task.uuid}), made.scenario)

    def _question(self, draw: Draw, capability: int, rng: Random) -> MadeTask:
        generation = self._generation(draw.domain)
        generator = CAPABILITIES[capability].generator(generation.router.afresh(), self._manifest.domains, rng)
        if generator.obstacle:
            raise Drop(generator.obstacle)
        make = generator.design_alone()
        for _ in range(_ATTEMPTS - 1):
            with suppress(Drop, QueryLimitError):
                return self._verified(rng.choice(make()), draw, generation)
        return self._verified(rng.choice(make()), draw, generation)

    def _verified(self, draft: Draft, draw: Draw, generation: Generation) -> MadeTask:
        task = _named(draft.task(draw.domain, "train"), draw, draft.meta.sql)
        if self._held_out(draw.domain).has(task, draft):
            raise Drop("they are all in dev or test")
        # Endpoints are checked by running them, but a passage is known only by its id.
        if draft.setup.retrievers and generation.passages != self._catalog[draw.domain].retriever.passages:
            raise Drop("another version of Toolproof wrote the suite's documents")
        return MadeTask(task, verify(draft, task, self._catalog, lambda *_: None))


def _by_domain(make: Callable[[str], _Kept]) -> Callable[[str], _Kept]:
    return cached(LRUCache(_KEPT_DOMAINS), condition=threading.Condition())(make)


def _rows(made: MadeTask) -> int:
    return _ROWS_PER_TASK + (len(made.scenario.records.rows) if made.scenario else 0)


def _named(task: Task, draw: Draw, content: str) -> Task:
    digest = hashlib.sha256(f"{task.uuid}{content}".encode()).hexdigest()
    return task.model_copy(update={"uuid": "-".join(("train", *draw, digest[:8]))})
