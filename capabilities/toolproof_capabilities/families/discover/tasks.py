"""A task set: QVeris's format, plus the rows that the right call gives. Its digest is that of its file."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.discover.lines import as_lines, read_lines
from toolproof_capabilities.task import Value
from toolproof_databases.errors import ToolproofError

if TYPE_CHECKING:
    from toolproof_capabilities.suite.suite import Suite

DISCOVER_FOLDER = "discover"
TASKS_FILE = "tasks.jsonl"
TASK_SET_VERSION = 1
"""It changes when the same sources and seed would give other tasks."""
_LABEL_FILE = "task-set.json"

Name = Annotated[str, Field(min_length=1)]


class Constraint(BaseModel):
    """A value that the call must carry, in a parameter with any of these names."""

    id: Name
    aliases: Annotated[list[Name], Field(min_length=1)]
    value: Json
    match: Literal["equals", "contains"] = "equals"
    alias_values: dict[str, list[Json]] = {}
    """Other values that mean the same under one alias."""
    composite_aliases: list[Name] = []
    """Parameters that hold the values of several constraints at once."""
    normalizers: list[Literal["url_decode"]] = []


class Candidate(BaseModel):
    """A call that does what the task asks."""

    tool_id: Name
    parameters: dict[str, Json]


class Reference(BaseModel):
    """The calls that the reference lane may make, in order of preference."""

    candidates: list[Candidate] = []
    unavailable_reason: str = ""


class RightRows(BaseModel):
    """The right result."""

    rows: list[list[Value]]
    ordered: bool = False


class DiscoverTask(BaseModel):
    """A task of the discover track. An adapter sees only its id and its prompt."""

    id: Name
    prompt: Name
    discover_query: str = ""
    constraints: Annotated[list[Constraint], Field(min_length=1)]
    reference: Reference = Reference()
    expected: RightRows | None = None

    @property
    def query(self) -> str:
        """What is searched for."""
        return self.discover_query or self.prompt


@dataclass(frozen=True)
class TaskSet:
    """The tasks of a file, with its bytes."""

    tasks: list[DiscoverTask]
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def first(self, limit: int | None) -> TaskSet:
        """The first tasks, as a set with a digest of its own."""
        if limit is None or limit >= len(self.tasks):
            return self
        return TaskSet(self.tasks[:limit], as_lines(self.tasks[:limit]))


class _Label(BaseModel):
    version: int
    sha256: str
    tasks: int


def read_task_set(path: Path) -> TaskSet:
    """The tasks in any file of this format."""
    tasks = read_lines(path, DiscoverTask, "a discover task")
    if not tasks:
        raise ToolproofError(f"{path}: there is no task here. A suite has some only if it has dashboard endpoints.")
    name, count = Counter(task.id for task in tasks).most_common(1)[0]
    if count > 1:
        raise ToolproofError(f"{path}: {count} tasks have the id {name!r}. Give each its own.")
    return TaskSet(tasks, path.read_bytes())


def suite_task_set(suite: Suite) -> TaskSet:
    """A suite's tasks, if they are as it was built with."""
    folder = suite.path / DISCOVER_FOLDER
    try:
        label = _Label.model_validate_json((folder / _LABEL_FILE).read_bytes())
    except (OSError, ValidationError):
        raise ToolproofError(f"{folder}: the suite has no discover tasks. Build it again, or give --tasks.") from None
    found = read_task_set(folder / TASKS_FILE)
    if found.digest != label.sha256:
        raise ToolproofError(
            f"{folder / TASKS_FILE}: changed since it was built. Build the suite again; give your own tasks as --tasks."
        )
    return found


def write_task_set(suite_folder: Path, parts: Iterable[bytes]) -> None:
    """Join the domains' lines in turns, so that every start of the set covers the domains evenly."""
    turns = zip_longest(*(part.splitlines(keepends=True) for part in parts))
    lines = [line for turn in turns for line in turn if line]
    content, folder = b"".join(lines), suite_folder / DISCOVER_FOLDER
    folder.mkdir()
    (folder / TASKS_FILE).write_bytes(content)
    label = _Label(version=TASK_SET_VERSION, sha256=hashlib.sha256(content).hexdigest(), tasks=len(lines))
    (folder / _LABEL_FILE).write_bytes(label.model_dump_json(indent=2).encode() + b"\n")
