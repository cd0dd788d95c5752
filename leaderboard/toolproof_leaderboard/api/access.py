"""Who may submit, and who may act as the admin."""

from __future__ import annotations

from fastapi import Request
from sqlalchemy import Engine

from toolproof_apis.http.web import HttpError
from toolproof_leaderboard.api.sites import host_name, is_local, is_loopback, is_own_origin
from toolproof_leaderboard.settings import BoardSettings
from toolproof_leaderboard.store.tokens import Token, find_token

_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def needs_token(settings: BoardSettings) -> bool:
    """Whether others can reach the board, directly or through a proxy, and it was not opened to them."""
    return not (settings.open_submissions or is_local(settings))


def identify(request: Request, engine: Engine, settings: BoardSettings) -> str:
    """The submitter whose quota a request uses, or a refusal."""
    remedy = "Ask the organiser for a new one." if needs_token(settings) else "This board needs none: leave it out."
    if token := _bearer(request, engine, remedy):
        return f"token:{token.id}"
    if needs_token(settings):
        message = "This board takes submissions only with a token. Ask its organiser for one."
        raise HttpError(401, "token_required", message, _CHALLENGE)
    _check_origin(request, settings)
    return f"address:{request.client.host if request.client else ''}"[:128]


def require_admin(request: Request, engine: Engine) -> None:
    """Refuse a request without an admin's token, on any address."""
    remedy = "Make one on the server with `toolproof token create NAME --admin`."
    token = _bearer(request, engine, remedy)
    if token is None:
        raise HttpError(401, "token_required", f"This needs an admin's token. {remedy}", _CHALLENGE)
    if token.role != "admin":
        raise HttpError(403, "not_admin", f"This needs an admin's token, and that one only submits. {remedy}")


def _bearer(request: Request, engine: Engine, remedy: str) -> Token | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    if token := find_token(engine, secret.strip()):
        return token
    raise HttpError(401, "invalid_token", f"The token is unknown here, or was revoked. {remedy}", _CHALLENGE)


def _check_origin(request: Request, settings: BoardSettings) -> None:
    """Stricter than the checks on every route: with no token, a proxy's name for the board is not enough."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not settings.open_submissions and not is_loopback(host_name(host)):
        raise HttpError(
            403,
            "foreign_host",
            "Without a token, this board takes submissions only at a loopback address such as 127.0.0.1.",
        )
    if origin is not None and not is_own_origin(origin, host, settings):
        raise HttpError(403, "foreign_origin", "This board takes submissions from its own pages, not another site's.")
