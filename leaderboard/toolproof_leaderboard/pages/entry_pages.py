"""The pages that lead from a score down to its evidence: an entry, a task and a call."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.suite.suite import Suite
from toolproof_evaluator.verdict import Report, Stage
from toolproof_leaderboard.api.routing import PageRoute
from toolproof_leaderboard.pages.alignment import line_up
from toolproof_leaderboard.pages.details import FILTERS, STAGES, Details
from toolproof_leaderboard.pages.job_charts import top_level
from toolproof_leaderboard.pages.paging import PAGE_SIZE, page_of, whole_number
from toolproof_leaderboard.pages.rendering import render
from toolproof_leaderboard.rankings.ranking import rank
from toolproof_leaderboard.rankings.ties import Ties
from toolproof_leaderboard.store.submissions import Submissions


class Fall(NamedTuple):
    """One stage of the waterfall: the trials that it failed, and those that went on."""

    stage: Stage
    failed: int
    left: int


def entry_router(store: Submissions, suite: Suite, details: Details, ties: Ties) -> APIRouter:
    """Each takes `conditions`, to show a score under an earlier suite, scorer or judge."""
    router = APIRouter(include_in_schema=False, route_class=PageRoute)

    @router.get("/entries/{submission_id}")
    def entry(request: Request, submission_id: str, conditions: str = "", page: str = "") -> Response:
        entry = store.entry(submission_id, conditions)
        rankings = rank(store.listed(), store.manifest, store.current[entry.track])
        ranking = next((each for each in rankings if each.holds(entry)), None)
        report = details.report(entry)
        return render(
            request,
            "entry.html",
            entry=entry,
            ranking=ranking,
            top=top_level([entry]),
            tied=ties.in_ranking(ranking).get(entry.id, []) if ranking else [],
            other_scores=[each for each in store.history(entry.id) if each.summary and each != entry],
            report=report,
            falls=list(_falls(report)) if report else [],
            choices=_choices(report) if report else {},
            verdicts=page_of(details.select(entry, report, request.query_params) if report else [], page),
            task_of=partial(details.task, entry),
        )

    @router.get("/entries/{submission_id}/tasks/{uuid}")
    def task(
        request: Request, submission_id: str, uuid: str, conditions: str = "", trial: str = "1", calls: str = ""
    ) -> Response:
        entry = store.entry(submission_id, conditions)
        found = details.trial(entry, uuid, whole_number(trial, "trial"), calls)
        return render(request, "task.html", entry=entry, trial=found, pairs=line_up(found.calls, found.gold))

    @router.get("/entries/{submission_id}/tasks/{uuid}/calls/{number}")
    def call(
        request: Request, submission_id: str, uuid: str, number: str, conditions: str = "", trial: str = "1"
    ) -> Response:
        entry = store.entry(submission_id, conditions)
        page = -(-int(number) // PAGE_SIZE) if number.isdecimal() and len(number) < 10 else 1
        found = details.trial(entry, uuid, whole_number(trial, "trial"), str(page))
        call = next((each for each in found.calls if str(each.number) == number), None)
        if call is None:
            raise HttpError(404, "unknown_call", "This trial has no such call.")
        offered = suite.toolbox(found.task).tools if found.task else []
        tool = next((each for each in offered if each.name == call.name), None)
        return render(request, "call.html", entry=entry, trial=found, call=call, tool=tool)

    return router


def _falls(report: Report) -> Iterator[Fall]:
    left = sum(each.total for each in (report.capabilities or report.breakdowns["kind"]).values())
    for stage in STAGES:
        left -= report.stages.get(stage, 0)
        yield Fall(stage, report.stages.get(stage, 0), left)


def _choices(report: Report) -> dict[str, list[str]]:
    """The values that each filter can take."""
    found = {name: {value(verdict) for verdict in report.tasks} for name, value in FILTERS.items()}
    found["twist"] = {twist for verdict in report.tasks for twist in verdict.twists}
    return {name: [str(each) for each in sorted(filter(None, values))] for name, values in found.items()}
