"""Solving a task by hand. The page's script runs an episode through the routes that agents use."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Selection
from toolproof_leaderboard.api.routing import PageRoute
from toolproof_leaderboard.pages.paging import page_of
from toolproof_leaderboard.pages.rendering import render
from toolproof_leaderboard.rankings.board_view import read_track


def solve_router(suite: Suite) -> APIRouter:
    """The list has `dev` tasks, since only they get a verdict."""
    router = APIRouter(prefix="/solve", include_in_schema=False, route_class=PageRoute)

    @router.get("")
    def tasks(
        request: Request,
        q: str = "",
        domain: str = "",
        capability: str = "",
        page: str = "",
        track: str = "",
        kind: str = "",
        level: str = "",
    ) -> Response:
        words, of_jobs = q.casefold().split(), read_track(track) == "jobs"
        listed = [job for job in suite.jobs.values() if job.split == "dev"] if of_jobs else suite.select(Selection())
        found = [
            task
            for task in listed
            if domain in ("", task.domain)
            and capability in ("", str(task.capability))
            and (not task.job or (kind in ("", task.job.kind) and level in ("", str(task.job.level))))
            and all(word in task.question.casefold() for word in words)
        ]
        levels = [str(each) for each in sorted({task.job.level for task in listed if task.job})]
        return render(
            request,
            "solvable.html",
            manifest=suite.manifest,
            of_jobs=of_jobs,
            levels=levels,
            found=page_of(found, page),
        )

    @router.get("/{uuid}")
    def solve(request: Request, uuid: str) -> Response:
        if uuid not in suite:
            raise HttpError(404, "unknown_task", "This suite has no such task.")
        return render(request, "solve.html", task=suite.task(uuid))

    return router
