"""Two entries compared, and the tasks on which they differ, as a page or as CSV."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from toolproof_apis.http.web import HttpError
from toolproof_databases.errors import ToolproofError
from toolproof_evaluator.statistics.comparison import Comparison, Pair, compare_reports
from toolproof_evaluator.verdict import Report, Verdict
from toolproof_leaderboard.api.routing import PageRoute
from toolproof_leaderboard.pages.details import Details
from toolproof_leaderboard.pages.job_charts import level_charts, top_level
from toolproof_leaderboard.pages.paging import page_of
from toolproof_leaderboard.pages.rendering import render
from toolproof_leaderboard.rankings.board_view import read_track
from toolproof_leaderboard.rankings.ranking import find_ranking, rank
from toolproof_leaderboard.rankings.spreadsheet import csv_bytes
from toolproof_leaderboard.rankings.ties import Ties
from toolproof_leaderboard.store.entry import Entry
from toolproof_leaderboard.store.submissions import Submissions

_FAMILY_COLUMNS = {"questions": ("capability",), "jobs": ("kind", "level")}
_CSV_COLUMNS = (
    *("domain", "question", "change", "expected"),
    *(f"{side}_{field}" for side in "ab" for field in ("passed_share", "trial", "actual", "cause")),
)


class ChangedTask(NamedTuple):
    """A task on which two entries differ, with the trial of each that shows it: one passed, and the other failed."""

    pair: Pair
    a: Verdict
    b: Verdict

    @property
    def change(self) -> str:
        """`gained` or `lost`, by B."""
        return "gained" if self.pair.b > self.pair.a else "lost"


def compare_router(store: Submissions, details: Details, ties: Ties) -> APIRouter:
    """`change` (`gained` or `lost`) and `capability` or `kind` narrow the list of tasks, and never the totals."""
    router = APIRouter(include_in_schema=False, route_class=PageRoute)

    def paired(a: Entry, b: Entry, change: str, family: str) -> tuple[Comparison | None, list[ChangedTask]]:
        _check_comparable(a, b)
        if change not in ("", "gained", "lost"):
            raise HttpError(400, "unknown_change", "`change` must be gained or lost.")
        first, second = details.report(a), details.report(b)
        if first is None or second is None:
            return None, []
        try:
            comparison = compare_reports(first, second)
        except ToolproofError as error:
            raise HttpError(409, "not_comparable", str(error)) from None
        changed = _changed_tasks(comparison, first, second)
        return comparison, [each for each in changed if change in ("", each.change) and family in ("", each.a.family)]

    @router.get("/compare")
    def compare(
        request: Request,
        a: str = "",
        b: str = "",
        split: str = "dev",
        conditions: str = "",
        change: str = "",
        capability: str = "",
        page: str = "",
        track: str = "",
        kind: str = "",
    ) -> Response:
        first, second = (store.entry(each, conditions) if each else None for each in (a, b))
        chosen = first or second
        current = store.current[chosen.track if chosen else read_track(track)]
        wanted = (chosen.split, chosen.conditions.key) if chosen else (split, conditions or current.key)
        ranking = find_ranking(rank(store.listed(), store.manifest, current), *wanted)
        show: Callable[..., Response] = partial(
            render,
            request,
            "compare.html",
            has_jobs=store.manifest.jobs is not None,
            ranking=ranking,
            a=first,
            b=second,
        )
        if first is None or second is None:
            return show()
        comparison, changed = paired(first, second, change, kind or capability)
        return show(
            comparison=comparison,
            tied=comparison.outcome == "unclear" if comparison else ties.between(first, second),
            tied_in=partial(ties.between, first, second),
            changed=page_of(changed, page),
            level_charts=level_charts(ranking, [first, second]),
            top=top_level([first, second]),
            task_of=partial(details.task, first),
        )

    @router.get("/compare.csv")
    def compare_csv(
        a: str = "", b: str = "", conditions: str = "", change: str = "", capability: str = "", kind: str = ""
    ) -> Response:
        first = store.entry(a, conditions)
        comparison, changed = paired(first, store.entry(b, conditions), change, kind or capability)
        if comparison is None:
            raise HttpError(403, "test_is_private", "Only dev entries with a readable report show their tasks.")
        rows, columns = [], _FAMILY_COLUMNS[first.track]
        for each in changed:
            (pair, one, other), task = each, details.task(first, each.pair.uuid)
            family = [getattr(one, column) for column in columns]
            about = [pair.uuid, *family, one.domain, task.question if task else "", each.change, one.expected]
            sides = [pair.a, one.trial, one.actual, one.cause, pair.b, other.trial, other.actual, other.cause]
            rows.append([*about, *sides])
        download = {"Content-Disposition": f'attachment; filename="{change or "changed"}.csv"'}
        table = csv_bytes(("uuid", *columns, *_CSV_COLUMNS), rows)
        return Response(table, media_type="text/csv", headers=download)

    return router


def _check_comparable(a: Entry, b: Entry) -> None:
    if a.summary is None or b.summary is None:
        raise HttpError(409, "not_scored", "Only entries that have a score can be compared.")
    if (a.split, a.conditions, a.claims.tools) != (b.split, b.conditions, b.claims.tools):
        message = "These entries differ in their track, split, suite, tools, scorer or judge, so cannot be compared."
        raise HttpError(409, "not_comparable", message)


def _changed_tasks(comparison: Comparison, a: Report, b: Report) -> list[ChangedTask]:
    first, second, changed = _trials_by_outcome(a), _trials_by_outcome(b), []
    for pair in comparison.changed:
        ones, others = first[pair.uuid, pair.a > pair.b], second[pair.uuid, pair.b > pair.a]
        # Trials of one number are preferred. Where the runs have different trials, there may be none.
        shared = min(ones.keys() & others.keys(), default=None)
        changed.append(ChangedTask(pair, ones[shared or min(ones)], others[shared or min(others)]))
    return changed


def _trials_by_outcome(report: Report) -> dict[tuple[str, bool], dict[int, Verdict]]:
    """Finished trials, by task and whether they passed, and then by number."""
    trials: dict[tuple[str, bool], dict[int, Verdict]] = defaultdict(dict)
    for verdict in report.tasks:
        if verdict.finished:
            trials[verdict.uuid, verdict.passed][verdict.trial] = verdict
    return trials
