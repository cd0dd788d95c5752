"""Making one job of any kind from a domain's sheets, and the tools that it offers."""

from __future__ import annotations

import hashlib
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.jobs.levels import allowance, at_level
from toolproof_capabilities.families.jobs.scenario import JobDraft, Key, Scenario
from toolproof_capabilities.families.jobs.sheets import Sheet, UnfitSheet
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.families.registry import KINDS
from toolproof_capabilities.task import Gold, Job, Meta, Split, Task, Turn

_ATTEMPTS = 40
"""At level 1. A higher level has fewer, since each costs more."""


@dataclass(frozen=True)
class MadeTask:
    """A task with its gold, and a job's scenario."""

    task: Task
    gold: Gold
    scenario: Scenario | None = None


class JobToolbox(Toolbox):
    """A job's own tools. The scenario is fetched for each call, so that an episode keeps no table alive."""

    def __init__(self, catalog: Catalog, task: Task, scenario: Callable[[], Scenario]) -> None:
        assert task.job is not None
        limits = catalog.limits.model_copy(update={"calls": task.job.budget.calls})
        super().__init__(catalog[task.domain], limits, uuid=task.uuid, own=lambda: scenario().tools)
        self.scenario = scenario


def key_of(task: Task, gold: Gold) -> Key:
    """A job's key, as its family's model."""
    assert task.job is not None
    return KINDS[task.job.kind].key.model_validate(gold.key)


def make_job(
    domain: str, sheets: Sequence[Sheet], split: Split, kind: str, level: int, turn: int, rng: Random
) -> MadeTask:
    """A job from any of the sheets, or `Drop` with the commonest reason."""
    family = KINDS[kind]
    needed = at_level(family.records, level)
    fit = [sheet for sheet in sheets if sheet.size >= needed]
    unfit, reasons = f"no table has {needed:,} rows", Counter[str]()
    while fit and reasons.total() < _ATTEMPTS / level:
        sheet = rng.choice(fit)
        try:
            return _made(family.draw(sheet, level, turn, rng), domain, split, kind, level)
        except UnfitSheet as drop:
            fit.remove(sheet)
            unfit = str(drop)
        except Drop as drop:
            reasons[str(drop)] += 1
    raise Drop(reasons.most_common(1)[0][0] if reasons else unfit)


def _made(draft: JobDraft, domain: str, split: Split, kind: str, level: int) -> MadeTask:
    content = draft.scenario.model_dump_json().encode()
    # The id covers all that the agent can see, so a prediction is never scored against another job.
    digest = hashlib.sha256(f"{domain}/{split}/{kind}/{level}/{draft.request}/".encode() + content).digest()
    task = Task(
        uuid=str(uuid.UUID(bytes=digest[:16], version=4)),
        domain=domain,
        split=split,
        capability=0,
        turns=[Turn(turn_id=0, query=draft.request)],
        job=Job(kind=kind, level=level, budget=allowance(level, draft.needed_calls)),
    )
    meta, key = Meta(kind="scalar", sql=draft.sql), draft.key.model_dump(mode="json")
    gold = Gold(uuid=task.uuid, answer=draft.answer, calls=[], responses=[], meta=meta, key=key)
    return MadeTask(task, gold, draft.scenario)
