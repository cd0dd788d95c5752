"""Compiling one loaded domain into its tools, documents and tasks. Each domain is one unit of parallel work."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from toolproof_apis.tools.catalog import TOOLS_FILE, Catalog, StoredTools
from toolproof_apis.tools.retriever import PASSAGES_FILE, write_passages
from toolproof_apis.tools.tool import Limits
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.discover.drawing import draw_discover_tasks
from toolproof_capabilities.families.discover.lines import as_lines
from toolproof_capabilities.families.questions.drawing import Drawing
from toolproof_capabilities.families.questions.generation import Generation
from toolproof_capabilities.families.questions.verify import Check
from toolproof_capabilities.families.registry import CAPABILITY_FOLDERS
from toolproof_capabilities.importing.questions import Question
from toolproof_capabilities.refreshing.refresh import Refresh
from toolproof_capabilities.suite.manifest import DomainSummary
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER, Place
from toolproof_capabilities.suite.task_files import Part, task_file, write_tasks
from toolproof_capabilities.task import SPLITS, Gold, Task
from toolproof_databases.domain import Domain
from toolproof_databases.sources.resolving import Source

if TYPE_CHECKING:
    from toolproof_capabilities.importing.importer import Importer


@dataclass(frozen=True)
class Compilation:
    """All that a worker needs to compile one domain."""

    suite: Path
    domains: list[str]
    seed: int
    test_seed: str
    limits: Limits
    check: Check
    old: Path | None
    """The suite that is refreshed."""
    domain: str
    source: Source
    questions: Sequence[Question]


@dataclass(frozen=True)
class Compiled:
    """What the manifest needs to know of it."""

    summary: DomainSummary
    places: dict[str, Place]
    discover: bytes
    """Its tasks of the discover track, as JSON Lines."""
    dropped: Mapping[str, int]
    rejected: list[str]


def compile_domain(work: Compilation) -> Compiled:
    """Write a domain's tools, documents and task files into the suite."""
    with closing(Catalog(work.suite / DOMAINS_FOLDER, work.domains, work.limits)) as catalog:
        return _compile(work, catalog)


def _compile(work: Compilation, catalog: Catalog) -> Compiled:
    tools = catalog[work.domain]
    description, folder = tools.domain.description, tools.domain.folder
    importer = _importer(work, catalog)
    generation = Refresh(work.old, tools.domain, work.seed) if work.old else Generation(tools.domain, work.seed)
    _tools(generation, importer).write(folder)
    write_passages(folder, generation.passages)
    drawing = Drawing(work.domain, catalog, work.check)
    imported = importer.draw(drawing) if importer else None
    toolbox, obstacles = Toolbox(tools, work.limits, endpoints=True), dict[int, str | None]()
    if isinstance(generation, Refresh):
        discover = list(generation.discover_tasks(toolbox))
        generation.draw(drawing)
    else:
        discover, keys = draw_discover_tasks(generation.router, toolbox, work.seed)
        drawing.disclose(keys)
        obstacles = generation.draw(drawing, work.domains, work.test_seed)
    if importer:
        importer.drop_spoilt(drawing)

    places = {task.uuid: Place(task.split, task.capability, task.domain) for task, _ in drawing.tasks}
    counts = Counter((place.split, place.capability) for place in places.values())
    write_domain_tasks(work, drawing.tasks)
    summary = DomainSummary(
        **description.model_dump(include={"topic", "credit", "licence", "wording_by"}),
        rows=sum(table.rows for table in description.tables),
        passages=len(generation.passages),
        endpoints={
            "slot": len(tools.collection_tools("slot")),
            "sel": len(tools.collection_tools("sel")),
            "dashboard": len(tools.endpoints),
            "retriever": 1,
        },
        tasks={split: {str(n): counts[split, n] for n in CAPABILITY_FOLDERS} for split in SPLITS},
        unsupported={
            str(n): obstacles.get(n) or "the rows give no question that passes the checks"
            for n in CAPABILITY_FOLDERS
            if not any(counts[split, n] for split in SPLITS)
        },
        imported=imported,
        reworded=count_reworded(drawing.tasks),
        retired=generation.retired(places) if isinstance(generation, Refresh) else [],
    )
    return Compiled(summary, places, as_lines(discover), drawing.dropped, drawing.rejected)


def compiled_files(work: Compilation, places: Mapping[str, Place]) -> list[Path]:
    """All that `compile_domain` writes for tasks in these places."""
    own = [work.suite / DOMAINS_FOLDER / work.domain / name for name in (TOOLS_FILE, PASSAGES_FILE)]
    tasks = [
        task_file(work.suite, split, capability, part, domain)
        for split, capability, domain in sorted(set(places.values()))
        for part in get_args(Part)
    ]
    return [*own, *tasks]


def digest_of(work: Compilation, compiled: Compiled) -> str:
    """A compiled domain's part of the suite's digest."""
    description = Domain(work.suite / DOMAINS_FOLDER / work.domain).description
    digest = hashlib.sha256(description.model_dump_json().encode())
    for file in compiled_files(work, compiled.places):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    digest.update(compiled.discover)
    return digest.hexdigest()


def _importer(work: Compilation, catalog: Catalog) -> Importer | None:
    if not work.questions:
        return None
    from toolproof_capabilities.importing.importer import Importer

    return Importer(catalog[work.domain], work.source, work.questions, work.limits)


def _tools(generation: Generation | Refresh, importer: Importer | None) -> StoredTools:
    endpoints, aliases = generation.endpoints, generation.aliases
    if importer:
        again = importer.descriptions
        endpoints = [endpoint for endpoint in endpoints if endpoint.description not in again]
        # In the order of their names, an endpoint's place does not say whether it is imported.
        endpoints = sorted([*endpoints, *importer.endpoints([e.name for e in endpoints])], key=lambda e: e.name)
        aliases = sorted({*aliases, *importer.aliases})
    return StoredTools(endpoints=endpoints, aliases=aliases)


def count_reworded(tasks: list[tuple[Task, Gold]]) -> int:
    """How many of the questions are a model's paraphrases."""
    return sum(bool(gold.meta.reworded_from) for _, gold in tasks)


def write_domain_tasks(work: Compilation, tasks: list[tuple[Task, Gold]]) -> None:
    """Write the task files, each in the order of its ids, which says nothing of how the tasks were drawn."""
    ordered = sorted(tasks, key=lambda pair: (pair[0].split, pair[0].capability, pair[0].uuid))
    for _, group in groupby(ordered, key=lambda pair: (pair[0].split, pair[0].capability)):
        write_tasks(work.suite, list(group))
