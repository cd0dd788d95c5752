"""The admin's routes: seeing who sent an entry, hiding it, and scoring it again."""

from __future__ import annotations

import io
from collections.abc import Callable

from fastapi import APIRouter, Depends, Request
from fastapi.responses import JSONResponse

from toolproof_apis.http.web import HttpError
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.suite.suite import Suite
from toolproof_leaderboard.api.access import require_admin
from toolproof_leaderboard.api.routing import JsonRoute
from toolproof_leaderboard.queue.intake import admit
from toolproof_leaderboard.settings import BoardSettings
from toolproof_leaderboard.store.entry import Entry
from toolproof_leaderboard.store.submissions import Received, Submissions
from toolproof_leaderboard.store.tokens import Token, list_tokens


def admin_router(store: Submissions, suite: Suite, settings: BoardSettings, queued: Callable[[], None]) -> APIRouter:
    """`queued` is called whenever there is something new to score."""

    def authorise(request: Request) -> None:
        require_admin(request, store.engine)

    router = APIRouter(prefix="/api/admin", tags=["admin"], route_class=JsonRoute, dependencies=[Depends(authorise)])

    def queue(entry: Entry) -> None:
        if not store.has_tasks_of(entry.conditions):
            _check_fit(entry, store, suite, settings)
        store.requeue(entry.id, entry.track)
        queued()

    @router.post("/submissions/{submission_id}/hide")
    def hide(submission_id: str) -> JSONResponse:
        """Take a submission off every page and route. Nothing is deleted."""
        store.set_hidden(submission_id, True)
        return JSONResponse({"id": submission_id, "hidden": True})

    @router.post("/submissions/{submission_id}/unhide")
    def unhide(submission_id: str) -> JSONResponse:
        """Put a hidden submission back."""
        store.set_hidden(submission_id, False)
        return JSONResponse({"id": submission_id, "hidden": False})

    @router.get("/submissions")
    def received() -> JSONResponse:
        """Every submission, newest first, with who sent it and whether it is hidden."""
        tokens = {f"token:{token.id}": token for token in list_tokens(store.engine)}
        return JSONResponse({"submissions": [_record(each, tokens.get(each.submitter)) for each in store.received()]})

    @router.get("/hidden")
    def hidden() -> JSONResponse:
        """The id and name of each hidden submission."""
        entries = [each.entry for each in reversed(store.received()) if each.hidden]
        return JSONResponse({"hidden": [{"id": entry.id, "name": entry.name} for entry in entries]})

    @router.post("/submissions/{submission_id}/rescore")
    def rescore(submission_id: str) -> JSONResponse:
        """Score a submission under today's suite, scorer and judge, unless it has that score. It uses no quota."""
        queue(store.entry(submission_id))
        return JSONResponse({"id": submission_id, "status": store.entry(submission_id).status})

    @router.post("/rescore")
    def rescore_all() -> JSONResponse:
        """Queue every submission of today's suite that has no score under today's scorer and judge."""
        entries = store.listed()
        current = {entry.id for entry in entries if entry.current}
        due = {e.id: e for e in entries if store.has_tasks_of(e.conditions) and e.id not in current}
        for entry in due.values():
            queue(entry)
        return JSONResponse({"queued": list(due)})

    return router


def _record(received: Received, token: Token | None) -> dict[str, Json]:
    entry = received.entry
    return {
        "id": entry.id,
        "name": entry.name,
        "split": entry.split,
        "status": entry.status,
        "score": entry.summary.score if entry.summary else None,
        "current": entry.current,
        "baseline": entry.baseline,
        "hidden": received.hidden,
        "token": token.record() if token else None,
        "address": received.submitter.partition("address:")[2] or None,
        "submitted_at": entry.submitted_at.isoformat(timespec="seconds"),
    }


def _check_fit(entry: Entry, store: Submissions, suite: Suite, settings: BoardSettings) -> None:
    """Under another suite an upload must pass intake again, and keep its split, or `test` verdicts would show."""
    upload, start = store.upload(entry.id), "This submission does not fit today's suite, and keeps its old score."
    try:
        split = admit(suite, settings.limits, entry.name, "", upload.filename, io.BytesIO(upload.content)).split
    except HttpError as error:
        raise HttpError(409, "other_suite", f"{start} {error}") from None
    if split != entry.split:
        raise HttpError(409, "other_suite", f"{start} Its tasks are now in {split}.")
