"""A suite's jobs: for each split a list of tasks, and for each job its scenario and its gold."""

from __future__ import annotations

import gzip
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from cachetools import LRUCache, cached
from pydantic import TypeAdapter

from toolproof_capabilities.families.jobs.making import MadeTask
from toolproof_capabilities.families.jobs.scenario import Scenario
from toolproof_capabilities.families.registry import KINDS
from toolproof_capabilities.task import Gold, Split, Task

JOBS_FOLDER = "jobs"
JobPart = Literal["tasks.json", "setup", "output"]

_TASKS = TypeAdapter(list[Task])
_KEPT_ROWS = 200_000
"""Of scenarios, in all suites together. A row takes about 400 bytes."""
_ROWS_PER_SCENARIO = 500


def jobs_path(suite: Path, split: Split, part: JobPart) -> Path:
    """Where one part of a split's jobs is kept."""
    return suite / JOBS_FOLDER / split / part


def write_job(suite: Path, job: MadeTask) -> None:
    """Store a job's scenario and gold."""
    assert job.scenario is not None
    _write(_file(suite, job.task.split, "setup", job.task.uuid), job.scenario.model_dump_json().encode())
    _write(_file(suite, job.task.split, "output", job.task.uuid), job.gold.model_dump_json().encode())


def write_job_list(suite: Path, split: Split, tasks: Sequence[Task]) -> None:
    """Store a split's jobs, in order."""
    if tasks:
        jobs_path(suite, split, "tasks.json").write_bytes(_TASKS.dump_json(list(tasks), exclude_defaults=True))


def read_job_list(suite: Path, split: Split) -> list[Task]:
    """A split's jobs, in order."""
    return _TASKS.validate_json(jobs_path(suite, split, "tasks.json").read_bytes())


def read_job_gold(suite: Path, task: Task) -> Gold:
    """A job's gold."""
    return Gold.model_validate_json(gzip.decompress(_file(suite, task.split, "output", task.uuid).read_bytes()))


@cached(
    LRUCache(_KEPT_ROWS, getsizeof=lambda scenario: _ROWS_PER_SCENARIO + len(scenario.records.rows)),
    condition=threading.Condition(),
)
def read_scenario(suite: Path, split: Split, kind: str, uuid: str) -> Scenario:
    """What a job's tools show. The id is a digest of it, so a cached one is never stale."""
    return KINDS[kind].scenario.model_validate_json(gzip.decompress(_file(suite, split, "setup", uuid).read_bytes()))


def _file(suite: Path, split: Split, part: JobPart, uuid: str) -> Path:
    return jobs_path(suite, split, part) / f"{uuid}.json.gz"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, compresslevel=1, mtime=0))
