"""One domain of an older suite, in the place of its generation."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random

import orjson

from toolproof_apis.query.outputs import leaves
from toolproof_apis.search.directory import tool_id
from toolproof_apis.tools.catalog import TOOLS_FILE, StoredTools
from toolproof_apis.tools.retriever import PASSAGES_FILE, Passage
from toolproof_apis.tools.tool import Call
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.discover.equivalents import gives
from toolproof_capabilities.families.discover.tasks import DISCOVER_FOLDER, TASKS_FILE, DiscoverTask, suite_task_set
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.families.questions.drawing import Drawing
from toolproof_capabilities.families.questions.offer import task_toolbox
from toolproof_capabilities.families.questions.verify import verify
from toolproof_capabilities.generate.data import Data
from toolproof_capabilities.generate.documents import write_documents
from toolproof_capabilities.refreshing.passages import lasting_passages, merged_passages
from toolproof_capabilities.refreshing.replay import replay
from toolproof_capabilities.suite.manifest import Retired
from toolproof_capabilities.suite.suite import Suite
from toolproof_databases.domain import Domain
from toolproof_databases.errors import QueryLimitError


class Refresh:
    """The old generated tools, and documents that are true of today's rows. Imported tasks are imported again."""

    def __init__(self, old: Path, domain: Domain, seed: int) -> None:
        self._old, self._name = Suite(old), domain.description.name
        before = self._old.catalog[self._name].domain
        self._before, self._data = Data(before), Data(domain)
        tasks = (self._old.task(uuid) for uuid, place in self._old.places.items() if place.domain == self._name)
        self._tasks = [(task, self._old.gold(task)) for task in tasks]
        stored = StoredTools.model_validate_json((before.folder / TOOLS_FILE).read_bytes())
        imported = {call.name for _, gold in self._tasks if gold.meta.origin == "imported" for call in gold.calls}
        self.endpoints = [endpoint for endpoint in stored.endpoints if endpoint.plan and endpoint.name not in imported]
        self.aliases = stored.aliases
        written = write_documents(self._data, Random(f"{seed}/{self._name}/documents")).passages
        old_passages = [Passage(*row) for row in orjson.loads((before.folder / PASSAGES_FILE).read_bytes())]
        self._lasting = lasting_passages(old_passages, self._before, self._data, written)
        self.passages = merged_passages(self._lasting, written, self._data)
        self._reasons: dict[str, str] = {}

    def draw(self, drawing: Drawing) -> None:
        """Add each old generated task that still holds, with today's gold."""
        passages = {passage.id for passage in self._lasting}
        named = [table.name for table in self._data.description.tables if table.named_by]
        shared = {name for table in named for name in self._data.repeated(table) - self._repeated_before(table)}
        for task, gold in self._tasks:
            if gold.meta.origin != "generated":
                continue
            try:
                draft = replay(task, gold, task_toolbox(drawing.catalog, task), self._data, passages)
                values = leaves([draft.rows(), [call.arguments for call in draft.calls]])
                if any(str(value).lower() in shared for value in values):
                    raise Drop("a name fits two rows")
                drawing.tasks.append((task, verify(draft, task, drawing.catalog, drawing.check)))
            except (Drop, QueryLimitError) as drop:
                self._reasons[task.uuid] = str(drop) if isinstance(drop, Drop) else "over a query's limits"

    def discover_tasks(self, toolbox: Toolbox) -> Iterator[DiscoverTask]:
        """The old discover tasks whose calls give the same rows as before. They have no SQL to check other rows by."""
        file = self._old.path / DISCOVER_FOLDER / TASKS_FILE
        names = {tool_id(self._name, endpoint.name): endpoint.name for endpoint in self.endpoints}
        for task in suite_task_set(self._old).tasks if file.is_file() and file.stat().st_size else ():
            calls = [Call(name=names.get(c.tool_id, ""), arguments=c.parameters) for c in task.reference.candidates]
            if task.expected and calls and all(call.name and gives(toolbox, call, task.expected) for call in calls):
                yield task

    def retired(self, kept: Collection[str]) -> list[Retired]:
        """The old tasks that are not among the kept ones, each with the cause. This is the old suite's last use."""
        self._old.catalog.close()
        return [
            Retired(
                uuid=task.uuid,
                split=task.split,
                question=task.question,
                reason=self._reasons.get(task.uuid, "it is not imported again, or an imported task spoils it"),
            )
            for task, _ in self._tasks
            if task.uuid not in kept
        ]

    def _repeated_before(self, table: str) -> frozenset[str]:
        is_named = any(each.name == table and each.named_by for each in self._before.description.tables)
        return self._before.repeated(table) if is_named else frozenset()
