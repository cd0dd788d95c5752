"""A built suite. It never changes, and its files are read as they are needed."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import orjson

from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.jobs.making import JobToolbox, MadeTask
from toolproof_capabilities.families.jobs.scenario import Scenario
from toolproof_capabilities.families.questions.offer import suits, task_toolbox
from toolproof_capabilities.families.registry import CAPABILITY_FOLDERS
from toolproof_capabilities.suite.job_files import jobs_path, read_job_gold, read_job_list, read_scenario
from toolproof_capabilities.suite.manifest import MANIFEST_FILE, SUITE_FORMAT_VERSION, Manifest
from toolproof_capabilities.suite.selecting import check_selection, is_selected_job, train_seeds
from toolproof_capabilities.suite.task_files import read_gold, read_tasks
from toolproof_capabilities.suite.train import TrainSplit
from toolproof_capabilities.task import SPLITS, Gold, Offer, Selection, Split, Task
from toolproof_databases.errors import ToolproofError

DOMAINS_FOLDER = "domains"
ORDER_FILE = "order.json"


class UnknownTaskError(ToolproofError):
    """A task id that the suite does not have."""


class Place(NamedTuple):
    """Which file a task is in."""

    split: Split
    capability: int
    domain: str


class Suite:
    """The folder that `build` wrote."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).absolute()
        if not (self.path / MANIFEST_FILE).is_file():
            raise ToolproofError(f"{path}: no {MANIFEST_FILE}, so this is no suite. Make one with `toolproof build`.")
        with _reading(self.path):
            record = orjson.loads((self.path / MANIFEST_FILE).read_bytes())
            if record["format_version"] > SUITE_FORMAT_VERSION:
                raise ToolproofError(
                    f"{path}: the suite has format {record['format_version']}, and this Toolproof reads up to "
                    f"{SUITE_FORMAT_VERSION}. Upgrade Toolproof."
                )
            self.manifest = Manifest.model_validate(record)
        self.catalog = Catalog(self.path / DOMAINS_FOLDER, self.manifest.domains, self.manifest.limits)
        self.baselines_folder = self.path / "baselines"
        self._tasks = lru_cache(maxsize=1024)(partial(read_tasks, self.path))
        self._gold = lru_cache(maxsize=max(16, int(160 / self.catalog.crowding)))(partial(read_gold, self.path))
        self._train = TrainSplit(self.manifest, self.catalog, self._questions_of, lambda: self.jobs.values())
        self._tools: Offer = "standard"

    def __reduce__(self) -> tuple[Callable[[Path, str, Offer], Suite], tuple[Path, str, Offer]]:
        return _reopen, (self.path, f"{self.manifest.digest} {self.manifest.jobs_digest}", self._tools)

    def offering(self, tools: Offer) -> Suite:
        """The same suite, whose questions come with these tools."""
        if tools == self._tools:
            return self
        # `copy` would go through `__reduce__`, and give the one suite that all of this process's jobs share.
        other = object.__new__(Suite)
        vars(other).update(vars(self), _tools=tools)
        return other

    def __contains__(self, uuid: str) -> bool:
        return uuid in self.places or uuid in self.jobs or uuid in self._train

    @cached_property
    def places(self) -> dict[str, Place]:
        """Every question's id and place, in the suite's one seeded, stratified order."""
        with _reading(self.path):
            return {uuid: Place(*place) for uuid, *place in orjson.loads((self.path / ORDER_FILE).read_bytes())}

    @cached_property
    def jobs(self) -> dict[str, Task]:
        """Every job by its id, in the suite's order."""
        splits = [split for split in SPLITS if self.manifest.size(split, "jobs")]
        with _reading(self.path):
            return {task.uuid: task for split in splits for task in read_job_list(self.path, split)}

    def select_ids(self, selection: Selection) -> list[str]:
        """The ids of the selected tasks, in order. For a climb, those of every job that it may come to."""
        check_selection(self.manifest, selection)
        if selection.split == "train":
            return [task.uuid for task in self.select(selection)]
        if selection.track == "jobs":
            found = [uuid for uuid, task in self.jobs.items() if is_selected_job(task, selection)]
            return found if selection.climb else found[: selection.limit]
        return [
            uuid
            for uuid, place in self.places.items()
            if place.split == selection.split
            and (not selection.capabilities or place.capability in selection.capabilities)
            and (not selection.domains or place.domain in selection.domains)
            and (selection.tools == "standard" or suits(self.task(uuid), selection.tools))
            and (not selection.tags or not set(selection.tags).isdisjoint(self.task(uuid).setup.tags))
        ][: selection.limit]

    def select(self, selection: Selection) -> list[Task]:
        """The selected tasks, in order."""
        if selection.split == "train":
            return [self.draw(selection, seed) for seed in train_seeds(selection)]
        return list(map(self.offering(selection.tools).task, self.select_ids(selection)))

    def draw(self, selection: Selection, seed: int) -> Task:
        """The `train` task of a seed, among those that pass the selection's filters."""
        check_selection(self.manifest, selection)
        if not self.has_gold("train"):
            raise ToolproofError(
                f"{self.path}: this copy of the suite has no test gold, so it cannot keep train tasks apart from "
                "test. Use the whole suite, or its server with --server."
            )
        return self._train.at(selection, seed).task

    def task(self, uuid: str) -> Task:
        """A task by its id."""
        if uuid in self._train:
            return self._drawn(uuid).task
        if uuid not in self.places:
            if uuid in self.jobs:
                return self.jobs[uuid]
            raise UnknownTaskError(
                f"The suite has no task {uuid[:80]!r}. Task ids belong to one suite: another suite's tasks and "
                "predictions, VAKRA's own among them, do not carry over."
            )
        with _reading(self.path):
            task = Task.model_validate_json(self._tasks(*self.places[uuid])[uuid])
        return task if self._tools == "standard" else task.model_copy(update={"tools": self._tools})

    def split_of(self, uuid: str) -> Split:
        """The split that a task is in."""
        if uuid in self._train:
            return "train"
        return self.places[uuid].split if uuid in self.places else self.task(uuid).split

    def has_gold(self, split: Split) -> bool:
        """False for `test` in an exported suite, and so for `train`, which must avoid what `test` asks."""
        if split == "train":
            return self._is_whole
        folders = [self.path / split / folder / "output" for folder in CAPABILITY_FOLDERS.values()]
        return any(folder.is_dir() for folder in (*folders, jobs_path(self.path, split, "output")))

    def gold(self, task: Task) -> Gold:
        """A task's gold."""
        if task.split == "train":
            return self._drawn(task.uuid).gold
        with _reading(self.path):
            try:
                if task.job:
                    return read_job_gold(self.path, task)
                return self._gold(task.split, task.capability, task.domain)[task.uuid]
            except FileNotFoundError:
                if self.has_gold(task.split):
                    raise
        raise ToolproofError(
            f"{self.path}: this copy of the suite has no {task.split} gold. Send the run to its server with "
            "`toolproof submit`."
        )

    def toolbox(self, task: Task) -> Toolbox:
        """The tools that a task offers."""
        if task.split == "train" and (scenario := task.job and self._drawn(task.uuid).scenario):
            return JobToolbox(self.catalog, task, lambda: scenario)
        if task.job:
            return JobToolbox(self.catalog, task, partial(_scenario, self.path, task.split, task.job.kind, task.uuid))
        return task_toolbox(self.catalog, task)

    @cached_property
    def _is_whole(self) -> bool:
        return self.has_gold("test") or not self.manifest.size("test")

    def _questions_of(self, domain: str) -> list[tuple[Task, Gold]]:
        tasks = [self.task(uuid) for uuid, place in self.places.items() if place.domain == domain]
        return [(task, self.gold(task)) for task in tasks]

    def _drawn(self, uuid: str) -> MadeTask:
        if self._is_whole and (drawn := self._train.find(uuid)):
            return drawn
        raise UnknownTaskError(
            f"The suite draws no task {uuid[:120]!r}. A train task is drawn again from its id, which takes the whole "
            "suite and the version of Toolproof that first drew it."
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise ToolproofError(f"{path}: the suite is damaged ({cause}). Build or copy it again.") from error


def _scenario(path: Path, split: Split, kind: str, uuid: str) -> Scenario:
    with _reading(path):
        return read_scenario(path, split, kind, uuid)


@lru_cache(maxsize=4)
def _reopen(path: Path, _digest: str, tools: Offer) -> Suite:
    """A worker process opens each suite once; the digest tells a rebuilt folder from the old one."""
    return Suite(path).offering(tools)
