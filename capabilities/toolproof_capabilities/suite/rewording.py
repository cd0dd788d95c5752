"""Putting a model's paraphrases in the place of a compiled domain's generated questions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

from toolproof_apis.query.outputs import leaves
from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.questions.draft import Drop, opening_call
from toolproof_capabilities.families.questions.verify import verify
from toolproof_capabilities.refreshing.replay import Replayed
from toolproof_capabilities.suite.compiling import Compilation, Compiled, count_reworded, write_domain_tasks
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER, Place
from toolproof_capabilities.suite.task_files import read_gold, read_tasks
from toolproof_capabilities.task import Gold, Task
from toolproof_capabilities.wording.paraphrase import Reworder, paraphrase
from toolproof_databases.describe.description import Description
from toolproof_databases.errors import QueryLimitError
from toolproof_databases.progress import Progress

_AT_ONCE = 8

Pairs = list[tuple[Task, Gold]]


def reword_domain(work: Compilation, compiled: Compiled, reworder: Reworder, progress: Progress) -> Compiled:
    """Write the domain's task files again. A task whose paraphrase fails a check keeps its question."""
    # A refusal and its twin have one dialogue, and must go on having one, or the wording would tell them apart.
    dialogues: dict[str, Pairs] = defaultdict(list)
    tasks: Pairs = []
    for place in sorted(set(compiled.places.values())):
        gold = read_gold(work.suite, *place)
        for uuid, stored in read_tasks(work.suite, *place).items():
            task = Task.model_validate_json(stored)
            (dialogues[task.dialogue] if gold[uuid].meta.origin == "generated" else tasks).append((task, gold[uuid]))
    taken = {*dialogues, *(task.dialogue for task, _ in tasks)}
    with closing(Catalog(work.suite / DOMAINS_FOLDER, work.domains, work.limits)) as catalog:
        description, pool = catalog[work.domain].domain.description, ThreadPoolExecutor(_AT_ONCE)
        try:
            replies = pool.map(
                lambda p: paraphrase(reworder, p[0][0].turns, _values(p, description)), dialogues.values()
            )
            for done, (pairs, reply) in enumerate(zip(dialogues.values(), replies, strict=True), 1):
                reworded = _reworded(pairs, reply, work, catalog) if reply else []
                tasks += reworded if reworded and reworded[0][0].dialogue not in taken else pairs
                taken.add(tasks[-1][0].dialogue)
                progress(f"Rewording {work.domain}", done, len(dialogues))
        finally:
            pool.shutdown(cancel_futures=True)
    write_domain_tasks(work, tasks)
    places = {task.uuid: Place(task.split, task.capability, task.domain) for task, _ in tasks}
    summary = compiled.summary.model_copy(update={"reworded": count_reworded(tasks)})
    return replace(compiled, places=places, summary=summary)


def _values(pairs: Pairs, description: Description) -> Sequence[Json]:
    """The arguments and the answers of some tasks, and what the codes among them stand for."""
    values = [v for _, gold in pairs for v in leaves([gold.answer, [call.arguments for call in gold.calls]])]
    columns = [column for table in description.tables for column in table.columns if column.meanings]
    meant = [column.meanings[str(value)] for column in columns for value in values if str(value) in column.meanings]
    return [value for value in (*values, *meant) if value is not None and not isinstance(value, bool)]


def _reworded(pairs: Pairs, question: str, work: Compilation, catalog: Catalog) -> Pairs:
    """The tasks with another last turn, and so with other ids; none unless all of them still pass verification."""
    found = []
    with suppress(Drop, QueryLimitError):
        for task, gold in pairs:
            turns = [*((turn.query, turn.answer) for turn in task.turns[:-1]), (question, None)]
            meta = gold.meta.model_copy(update={"reworded_from": task.question})
            draft = Replayed(task.capability, turns, gold.calls, gold.answer.copy, meta, task.setup, task.instructions)
            new = draft.task(task.domain, task.split)
            if task.setup.join:
                draft.calls = [opening_call(new), *gold.calls[1:]]
            found.append((new, verify(draft, new, catalog, work.check)))
        return found
    return []
