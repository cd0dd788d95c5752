"""`score`, `validate` and `compare`, the public functions behind those commands."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

from toolproof.arguments import Location, check_workers, selection_of
from toolproof.home import suite_of_run
from toolproof.runs.given import Records, read_either, read_given, suite_naming
from toolproof.runs.judging import ModelJudge
from toolproof.workers.cluster import ClusterPool, check_address
from toolproof.workers.cluster_jobs import Shared
from toolproof.workers.pool import ProcessPool, usable_cores
from toolproof_agents.models.protocol import ModelOptions
from toolproof_capabilities.predictions.prediction import Predictions
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Split, Track
from toolproof_capabilities.whole_files import replace_file
from toolproof_databases.errors import ToolproofError
from toolproof_databases.progress import Progress
from toolproof_evaluator.reports.ci_files import junit_xml, markdown_summary
from toolproof_evaluator.reports.html_report import write_report
from toolproof_evaluator.scope import Scope, filtered_selection, resolve_selection
from toolproof_evaluator.scoring import POOL_FROM, score_predictions
from toolproof_evaluator.statistics.comparison import Comparison, compare_reports
from toolproof_evaluator.validation import Validation, validation
from toolproof_evaluator.verdict import Report


def score(
    predictions: Location | Predictions | Records,
    suite: Location | Suite | None = None,
    *,
    split: Split | None = None,
    capabilities: Sequence[int] = (),
    domains: Sequence[str] = (),
    limit: int | None = None,
    judge: str | None = None,
    judge_options: ModelOptions | None = None,
    html: Location | None = None,
    workers: int | None = None,
    pool: Executor | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    notify: Callable[[str], None] | None = None,
    encoding: str | None = None,
    track: Track | None = None,
    kinds: Sequence[str] = (),
    levels: Sequence[int] = (),
    junit: Location | None = None,
    markdown: Location | None = None,
    tags: Sequence[str] = (),
) -> Report:
    """Replay and score the predictions in a folder, a zip, a JSON or JSON Lines file, or a list of records.

    `suite` defaults to the one in `TOOLPROOF_HOME` that the run's `run.json` names, or else to the built-in `core`.
    The tasks scored are those that `run.json` selects, or without one, all of each capability that has a prediction;
    `split`, `capabilities`, `domains`, `limit`, `track`, `kinds`, `levels` and `tags` change that.
    `encoding` is that of files which are not Unicode.
    `judge`, a model's `PROVIDER/NAME`, decides the inconclusive trials, and `notify` is told of each wait for it.
    `html` is a file to write the full report to, and `junit` and `markdown` are files for CI.
    A large run is scored on `pool`, or else by `workers` processes (default: one per core), with the same result.
    With `cluster`, a Dask scheduler's address, a run of any size is scored by its workers.
    Bad input raises `ToolproofError`, and a judge's outage `JudgeError`.
    """
    asked = selection_of(split, capabilities, domains, limit, track, kinds, levels, tags)
    check_workers(workers)
    if cluster is not None:
        if pool is not None or workers is not None:
            raise ToolproofError("--cluster takes the place of --workers and of `pool`. Give only one of them.")
        check_address(cluster)
    # All that can be mistyped comes first, so that it is reported before `core` is built.
    wanted = {"--html": html, "--junit": junit, "--markdown": markdown}
    files = {flag: _output_path(flag, file, predictions) for flag, file in wanted.items() if file is not None}
    if len({path.resolve() for path in files.values()}) < len(files):
        raise ToolproofError(f"{' and '.join(files)} must each have a file of their own.")
    predictions = read_given(predictions, encoding)
    ruler = None if judge is None else ModelJudge(judge, judge_options, notify)
    suite = suite_of_run(suite, suite_naming(predictions))
    selection = filtered_selection(suite, predictions, asked)
    with ExitStack() as stack:
        if cluster is not None:
            pool = stack.enter_context(ClusterPool(cluster, Shared.of_suite(suite)))
        elif pool is None and (workers or usable_cores()) > 1:
            pool = stack.enter_context(ProcessPool(workers))
        pool_from = POOL_FROM if cluster is None else 0
        report = score_predictions(
            suite, predictions, selection, pool=pool, progress=progress, judge=ruler, pool_from=pool_from
        )
    if "--html" in files:
        write_report(files["--html"], suite, predictions, report, progress)
    if "--junit" in files:
        _write(files["--junit"], junit_xml(suite, report))
    if "--markdown" in files:
        _write(files["--markdown"], markdown_summary(suite, report).encode())
    return report


def validate(
    predictions: Location | Predictions | Records, suite: Location | Suite | None = None, *, encoding: str | None = None
) -> Validation:
    """Check the form of predictions as a server would, without gold and without scoring them.

    Input that `score` would refuse raises `ToolproofError`. Lesser faults are in the result's `problems`.
    """
    predictions = read_given(predictions, encoding)
    suite = suite_of_run(suite, suite_naming(predictions))
    scope = resolve_selection(suite, predictions)
    return validation(suite, predictions, scope, _board_objections(suite, scope))


def compare(
    a: Location | Predictions | Records | Report,
    b: Location | Predictions | Records | Report,
    suite: Location | Suite | None = None,
    *,
    judge: str | None = None,
    judge_options: ModelOptions | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    notify: Callable[[str], None] | None = None,
    encoding: str | None = None,
) -> Comparison:
    """How much better run `b` is than run `a`, over the tasks that both finished.

    Each is predictions, which are scored as `score` would, or a report, or a file saved from `score --json`.
    Scores of suites that no refresh links, or of different splits, scorer versions or judges raise `ToolproofError`.
    """
    first, second = read_either(a, encoding), read_either(b, encoding)

    def scored(run: Predictions | Report, other: Predictions | Report) -> Report:
        if isinstance(run, Report):
            return run
        own = suite_of_run(suite, suite_naming(run) or suite_naming(other))
        return score(
            run, own, judge=judge, judge_options=judge_options, workers=workers, progress=progress, notify=notify
        )

    return compare_reports(scored(first, second), scored(second, first))


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)
    except (NotADirectoryError, FileExistsError, PermissionError) as error:
        raise ToolproofError(f"{path}: cannot write here ({error.strerror}). Choose another file.") from None


def _output_path(flag: str, file: Location, predictions: object) -> Path:
    path = Path(file).expanduser()
    if path.is_dir():
        raise ToolproofError(f"{path} is a folder. Give {flag} the name of a file.")
    if isinstance(predictions, str | os.PathLike):
        given, page = Path(predictions).expanduser().resolve(), path.resolve()
        if page == given or (given in page.parents and page.suffix.lower() in (".json", ".jsonl", ".ndjson", ".log")):
            raise ToolproofError(f"{path}: this would overwrite or spoil the predictions. Choose another {flag}.")
    return path


def _board_objections(suite: Suite, scope: Scope) -> list[str]:
    if not scope.predictions:
        return ["The run holds no predictions. Finish it."]
    from toolproof_apis.http.web import HttpError
    from toolproof_leaderboard.queue.intake import check_coverage

    try:
        check_coverage(suite, scope)
    except HttpError as refusal:
        return [str(refusal)]
    return []
