"""The board's JSON routes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from toolproof_apis.http.web import HttpError
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import SPLITS
from toolproof_leaderboard.api.access import identify
from toolproof_leaderboard.api.form import Form, read_form
from toolproof_leaderboard.api.routing import JsonRoute, base_url
from toolproof_leaderboard.queue.intake import admit
from toolproof_leaderboard.rankings.board_view import BoardView, read_track
from toolproof_leaderboard.rankings.ranking import Ranking, rank
from toolproof_leaderboard.rankings.spreadsheet import rankings_csv
from toolproof_leaderboard.rankings.ties import Ties
from toolproof_leaderboard.settings import MAX_NAME_LENGTH, BoardSettings
from toolproof_leaderboard.store.entry import Entry, Summary
from toolproof_leaderboard.store.submissions import Submission, Submissions

_UPLOADS_AT_ONCE = 4
"""A parsed upload is several times its size, so only a few are read at a time."""
_FAULTS = {"problems", "problem_count", "warnings"}
_OF_JOBS = {"jobs", "reach", "climb", "runs_code"}
"""The fields that a record of questions lacks."""
_FORM_SCHEMA = {
    "type": "object",
    "required": ["name", "file"],
    "properties": {
        "name": {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH},
        "file": {"type": "string", "format": "binary"},
        "runs_code": {"type": "boolean", "default": False},
    },
}
_FORM = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM_SCHEMA}}}}


def api_router(
    store: Submissions, suite: Suite, settings: BoardSettings, ties: Ties, queued: Callable[[], None]
) -> APIRouter:
    """`queued` is called whenever there is something new to score."""
    router = APIRouter(prefix="/api", tags=["leaderboard"], route_class=JsonRoute)
    readers = CapacityLimiter(_UPLOADS_AT_ONCE)

    def accept(form: Form, submitter: str) -> Submission:
        submission = admit(
            suite, settings.limits, form.name, submitter, form.filename, form.stream, runs_code=form.runs_code
        )
        store.add(submission, settings.test_submissions_per_day if submission.split == "test" else None)
        queued()
        return submission

    def rankings(
        request: Request, view: Annotated[BoardView, Depends()], split: str = "", conditions: str = ""
    ) -> list[dict[str, Json]]:
        if split and split not in SPLITS:
            raise HttpError(400, "unknown_split", "`split` must be dev or test.")
        return [
            _ranking_record(ranking, view, ties, base_url(request, settings))
            for ranking in rank(store.listed(), store.manifest, store.current[read_track(view.track)])
            if split in ("", ranking.split) and conditions in ("", ranking.conditions.key)
        ]

    asked_for = Depends(rankings)

    @router.post("/submissions", status_code=202, openapi_extra=_FORM)
    async def submit(request: Request) -> JSONResponse:
        """Check and store predictions. They are scored in the background."""
        submitter = await to_thread.run_sync(identify, request, store.engine, settings)
        async with read_form(request, settings.limits) as form:
            submission = await to_thread.run_sync(accept, form, submitter, limiter=readers)
        base = base_url(request, settings)
        record = {"id": submission.id, "status": "queued", "url": f"{base}/entries/{submission.id}"}
        return JSONResponse(record, 202, {"Location": f"{base}/api/submissions/{submission.id}"})

    @router.get("/submissions/{submission_id}")
    def submission(request: Request, submission_id: str, conditions: str = "") -> JSONResponse:
        """A submission's status, and its scores once it has them."""
        entry = store.entry(submission_id, conditions)
        problems = entry.claims.model_dump(include=_FAULTS)
        return JSONResponse(_entry_record(entry, base_url(request, settings)) | problems)

    @router.get("/leaderboard")
    def leaderboard(records: list[dict[str, Json]] = asked_for) -> JSONResponse:
        """Every ranking of a track, the current ones first. Scores in different rankings cannot be compared."""
        return JSONResponse({"rankings": records})

    @router.get("/leaderboard.csv", response_class=Response)
    def leaderboard_csv(records: list[dict[str, Json]] = asked_for, track: str = "") -> Response:
        """The same rankings, with a row for each entry."""
        download = {"Content-Disposition": 'attachment; filename="leaderboard.csv"'}
        return Response(rankings_csv(records, track), media_type="text/csv", headers=download)

    return router


def _entry_record(entry: Entry, base: str) -> dict[str, Json]:
    scores = entry.summary.model_dump(exclude_none=True) if entry.summary else {}
    lacking = set() if entry.track == "jobs" else _OF_JOBS
    return {
        "id": entry.id,
        "name": entry.name,
        "status": entry.status,
        "split": entry.split,
        **{name: None for name in Summary.model_fields if name not in lacking},
        **scores,
        **entry.conditions.record,
        "tools": entry.claims.tools,
        "baseline": entry.baseline,
        "self_reported": entry.claims.model_dump(exclude=_FAULTS | lacking | {"tools"}),
        "progress": {"done": entry.done, "total": entry.total},
        "error": entry.failure and entry.failure.model_dump(),
        "split_tasks": entry.split_tasks,
        "incomplete_because": [gap.text for gap in entry.gaps],
        "submitted_at": entry.submitted_at.isoformat(timespec="seconds"),
        "url": base + entry.path,
    }


def _ranking_record(ranking: Ranking, view: BoardView, ties: Ties, base: str) -> dict[str, Json]:
    tied = {"tied_with": ties.in_ranking(ranking)}
    if view.capability:
        tied["capability_tied_with"] = ties.in_ranking(ranking, view.capability)

    def records(entries: list[Entry]) -> list[Json]:
        return [
            {"rank": ranking.ranks.get(entry.id)}
            | {key: [other.id for other in found.get(entry.id, [])] for key, found in tied.items()}
            | _entry_record(entry, base)
            for entry in view.apply(entries)
        ]

    if ranking.conditions.track == "jobs":
        apart = {"runs_code": ranking.with_code}
    else:
        apart = {f"{tools}_tools": entries for tools, entries in ranking.other_tools.items()}
    return {
        "split": ranking.split,
        "suite_name": ranking.suite_name,
        **ranking.conditions.record,
        "conditions": ranking.conditions.key,
        "current": ranking.current,
        "public_test_seed": ranking.public_test_seed,
        "entries": records(ranking.ranked),
        **{group: records(entries) for group, entries in apart.items()},
        "incomplete": records(ranking.incomplete),
        "baselines": records(ranking.baselines),
    }
