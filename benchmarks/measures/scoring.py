"""`score` in a new process, beside each task's SQL. Once for the reference run, and once for one unlike gold."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from random import Random

import duckdb

from measures.figures import Figure, Setting, cpu_of
from measures.servers import Ran, run_command
from toolproof import Selection, Suite, Task
from toolproof_apis.tools.tool import Call
from toolproof_capabilities.predictions.files import write_predictions
from toolproof_capabilities.predictions.prediction import RUN_FILE, Prediction, RunInfo
from toolproof_databases.domain import DATA_FILE
from toolproof_evaluator.audit import cheats, detours, replies
from toolproof_evaluator.audit.case import Case, changed

# First the routes that the scorer must run to recognise, then those that make gold's query in another way.
ROUTES = (
    detours.sorted_for_an_extreme,
    detours.bounds_respelled,
    detours.one_group_of_many,
    detours.longer_ranking,
    detours.listed_for_a_count,
    detours.filters_reordered,
    detours.other_collection,
)
WRONG_ROUTES = (cheats.another_column, cheats.hop_skipped, cheats.unrelated_call)


def varied(case: Case) -> Prediction:
    """Another route where there is one, searches in other words, and a sentence. About three in ten are wrong."""
    draw = Random(case.task.uuid).random()
    routes = WRONG_ROUTES if draw < 0.15 else ROUTES
    route = next(filter(None, (make(case) for make in routes)), None) or case.prediction()
    reply = replies.wrong(case) if draw > 0.85 else replies.in_a_sentence(case)
    return case.prediction([_reworded(case, call) for call in route.calls], reply.answer)


def _reworded(case: Case, call: Call) -> Call:
    is_search = case.toolbox.source_of(call.name) == "rag"
    return changed(call, question=f"What is {call.arguments['question']}?") if is_search else call


def write_run(suite: Suite, selection: Selection, make: Callable[[Case], Prediction], folder: Path) -> Path:
    tasks = sorted(suite.select(selection), key=lambda task: task.domain)
    made = [make(Case(task, suite.gold(task), suite.toolbox(task))) for task in tasks]
    write_predictions(folder, {task.uuid: task for task in tasks}, made)
    run = RunInfo(suite_digest=suite.manifest.digest, selection=selection)
    (folder / RUN_FILE).write_text(run.model_dump_json(), encoding="utf-8")
    return folder


def score(setting: Setting, run: Path) -> Ran:
    return run_command(setting.scratch, "score", run, "--suite", setting.suite.path, "--json")


def run_directly(suite: Suite, tasks: list[Task]) -> float:
    """The CPU time of the tasks' SQL, on one thread."""
    suite.catalog.close()
    seconds = 0.0
    for domain, own in groupby(sorted(tasks, key=lambda task: task.domain), key=lambda task: task.domain):
        statements = [suite.gold(task).meta.sql for task in own]
        file = suite.catalog[domain].domain.folder / DATA_FILE
        with duckdb.connect(file, read_only=True, config={"threads": 1}) as database:
            seconds += sum(cpu_of(lambda sql=sql: database.execute(sql).fetchall()) for sql in statements)
    return seconds


def measure(setting: Setting) -> Iterator[Figure]:
    suite, selection = setting.suite, Selection(split="test", limit=setting.limit)
    tasks = suite.select(selection)
    gold_run = write_run(suite, selection, Case.prediction, setting.scratch / "reference")
    other_run = write_run(suite, selection, varied, setting.scratch / "varied")
    # Before and after, so that a change in the machine's speed falls on the baseline too.
    base = run_directly(suite, tasks)
    gold, other = score(setting, gold_run), score(setting, other_run)
    base = (base + run_directly(suite, tasks)) / 2
    whole, share = (json.loads(ran.output)["score"] for ran in (gold, other))
    if whole != 1:
        raise SystemExit(f"The reference run scored {whole:.2%}.")
    runs = {
        f"the reference run, {len(tasks):,} tasks": gold,
        f"a run unlike gold, which scores {share:.0%}": other,
    }
    for name, scored in runs.items():
        yield Figure(f"`score` of {name}", scored.cpu, "each task's SQL", base, 1.5)
        yield Figure("The same, by the clock", len(tasks) / scored.wall, unit="tasks/s")
