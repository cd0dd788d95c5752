"""Routes that answer a refusal in their own kind: as JSON, or as a page."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from toolproof_apis.http.web import HttpError
from toolproof_leaderboard.pages.rendering import render
from toolproof_leaderboard.settings import BoardSettings

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class JsonRoute(APIRoute):
    """Answers an `HttpError` as `{error: {code, message}}`. No answer is cached, unless it says otherwise."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        """FastAPI's handler, with refusals caught."""
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                response = await handle(request)
            except HttpError as error:
                response = self.refuse(request, error)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return answer

    def refuse(self, request: Request, error: HttpError) -> Response:
        """The answer to a refused request."""
        return error.response()


class PageRoute(JsonRoute):
    """Answers an `HttpError` with a page."""

    def refuse(self, request: Request, error: HttpError) -> Response:
        """The answer to a refused request."""
        return render(request, "refused.html", error.status, error=error)


def base_url(request: Request, settings: BoardSettings) -> str:
    """The address that users reach the board by."""
    return (settings.public_url or str(request.base_url)).rstrip("/")
