"""Scoring a whole run: every selected trial through the waterfall, here or on a pool, and then the totals."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import repeat

from toolproof_capabilities.predictions.prediction import Prediction, Predictions
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Selection, Task
from toolproof_databases.errors import ToolproofError
from toolproof_databases.grouping import grouped
from toolproof_databases.progress import Progress, no_progress
from toolproof_evaluator.judge import Judge, judged
from toolproof_evaluator.scope import Scope, climbed, resolve_selection
from toolproof_evaluator.statistics.totals import overall_score, report_of
from toolproof_evaluator.verdict import Judging, Report, Verdict
from toolproof_evaluator.waterfall import missing_verdict, score_trial

POOL_FROM = 1_000
"""Fewer predictions than this are scored sooner than a pool's processes start."""

_CHUNK_TRIALS = 500
_STEP = "Scoring"


def score_predictions(
    suite: Suite,
    predictions: Predictions,
    selection: Selection | None = None,
    *,
    pool: Executor | None = None,
    progress: Progress | None = None,
    judge: Judge | None = None,
    pool_from: int = POOL_FROM,
) -> Report:
    """Replay and score. The report is the same with any pool, or with none. `judge` gets what is inconclusive."""
    scope = resolve_selection(suite, predictions, selection, may_draw=True)
    suite = suite.offering(scope.selection.tools)
    if not suite.has_gold(scope.selection.split):
        raise ToolproofError(
            f"{suite.path} has no gold for {scope.selection.split}, so these predictions cannot be scored here. "
            "Send them to the suite's server with `toolproof submit`."
        )
    progress = progress or no_progress
    found: dict[tuple[str, int], Verdict] = {}
    progress(_STEP, 0, len(scope.predictions))
    run = pool.map if pool and len(scope.predictions) >= pool_from else map
    for chunk in run(_score_chunk, repeat(suite), _chunks(scope)):
        found.update(((verdict.uuid, verdict.trial), verdict) for verdict in chunk)
        progress(_STEP, len(found), len(scope.predictions))
    if scope.selection.climb:
        scope = climbed(suite, scope, found.values())
    # By domain, because the suite keeps only so many gold files open.
    for task in sorted(scope.tasks, key=lambda task: task.domain):
        for trial in scope.trials:
            if (task.uuid, trial) not in found:
                found[task.uuid, trial] = missing_verdict(task, suite.gold(task), trial)
    verdicts = [found[task.uuid, trial] for task in scope.tasks for trial in scope.trials]
    if judge is None:
        return report_of(suite.manifest, predictions, scope, verdicts)
    doubts = [verdict for verdict in verdicts if verdict.inconclusive]
    for done, verdict in enumerate(judged(suite, doubts, scope.predictions, judge), 1):
        found[verdict.uuid, verdict.trial] = verdict
        progress("Judging", done, len(doubts))
    final = [found[verdict.uuid, verdict.trial] for verdict in verdicts]
    judging = Judging(
        judged=sum(bool(verdict.rulings) for verdict in final),
        passed=sum(verdict.passed for verdict in final if verdict.rulings),
        score_without=overall_score(verdicts),
    )
    return report_of(suite.manifest, predictions, scope, final).model_copy(
        update={"judge": judge.name, "judging": judging}
    )


def _chunks(scope: Scope) -> Iterator[list[tuple[Task, list[Prediction]]]]:
    """A chunk stays within one domain and few capabilities, so that a worker opens and indexes little.

    A task's trials go together, since they often share queries.
    """
    made = grouped(scope.predictions.values(), lambda prediction: prediction.uuid)
    by_domain = grouped((task for task in scope.tasks if task.uuid in made), lambda task: task.domain)
    size = max(1, _CHUNK_TRIALS // len(scope.trials))
    # The largest first, so that the workers end together.
    for tasks in sorted(by_domain.values(), key=len, reverse=True):
        group = [(task, made[task.uuid]) for task in sorted(tasks, key=lambda task: task.capability)]
        yield from (group[start : start + size] for start in range(0, len(group), size))


def _score_chunk(suite: Suite, chunk: list[tuple[Task, list[Prediction]]]) -> list[Verdict]:
    verdicts = []
    for task, made in chunk:
        gold, toolbox = suite.gold(task), suite.toolbox(task)
        verdicts += [score_trial(task, gold, toolbox, each, each.trial) for each in made]
    return verdicts
