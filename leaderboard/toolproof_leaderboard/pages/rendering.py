"""Templates, their filters and static files, and the headers that every page carries."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from toolproof_apis.http.templating import html_environment
from toolproof_apis.http.web import HttpError
from toolproof_capabilities.families.registry import CAPABILITY_NAMES, KINDS
from toolproof_databases import phrasing

if TYPE_CHECKING:
    from jinja2 import Environment

# No inline script or style is allowed, so charts are SVG whose geometry is in attributes.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_LINE = 76
_FOLDER = Path(__file__).parents[1]
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def render(request: Request, template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    """A page. Every value in it is escaped."""
    root, query = request.scope.get("root_path", ""), dict(request.query_params)
    link = partial(_link, root)
    html = _environment().get_template(template).render(root=root, query=query, link=link, **context)
    # An upload may hold half of a surrogate pair, which UTF-8 cannot.
    return HTMLResponse(html.encode(errors="replace"), status, _HEADERS)


def missing_page(request: Request) -> HTMLResponse:
    """What a browser gets at an address that no route has."""
    error = HttpError(404, "not_found", "There is no page at this address.")
    return render(request, "refused.html", error.status, error=error)


def _link(root: str, path: str, kept: Mapping[str, object] | None = None, /, **changes: object) -> str:
    """A URL of ours, without its empty parameters."""
    parameters = {name: value for name, value in {**(kept or {}), **changes}.items() if value not in ("", None)}
    return root + quote(path, errors="replace") + (f"?{urlencode(parameters, errors='replace')}" if parameters else "")


def static_file(name: str, version: str) -> Response:
    """A file of `static/`. Its link carries its digest, so that browsers may keep it for good."""
    if name not in _static_files():
        raise HttpError(404, "not_found", "There is no such file.")
    content, digest = _static_files()[name]
    caching = {"Cache-Control": "public, max-age=31536000, immutable"} if version == digest else {}
    return Response(content, media_type=_MEDIA_TYPES[Path(name).suffix], headers=_HEADERS | caching)


def percent(score: float) -> str:
    """A score out of 100, rounded just as the terminal rounds it."""
    return phrasing.percent(score).removesuffix("%")


def _points(difference: float) -> str:
    """A difference of scores, with its sign."""
    return ("+" if difference > 1e-12 else "−" if difference < -1e-12 else "") + percent(round(abs(difference), 12))


def _json_text(value: object, indent: str = "") -> str:
    """JSON for reading: whatever fits on a line stays on one."""
    line = json.dumps(value, ensure_ascii=False)
    if len(indent) + len(line) <= _LINE or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{json.dumps(key, ensure_ascii=False)}: {_json_text(item, inner)}" for key, item in value.items()]
    elif any(isinstance(item, dict | list) for item in value):
        items = [_json_text(item, inner) for item in value]
    else:
        return line
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"


def dollars(amount: float) -> str:
    """A cost, short enough for the board's column."""
    if amount >= 100_000:
        return f"${amount:,.0f}" if amount < 1e8 else f"${amount:.3g}"
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def fine_dollars(amount: float) -> str:
    """The cost of one job, which may well be under a cent."""
    return f"${amount:.4f}" if 0.00005 <= amount < 0.1 else dollars(amount)


def _count(mean: float) -> str:
    return f"{mean:,.0f}" if mean < 1e9 else f"{mean:.3g}"


def _prose(text: object) -> Markup:
    """Escaped text, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _static_files() -> dict[str, tuple[bytes, str]]:
    files = {path.name: path.read_bytes() for path in (_FOLDER / "static").iterdir() if path.suffix in _MEDIA_TYPES}
    return {name: (content, hashlib.sha256(content).hexdigest()[:10]) for name, content in files.items()}


@cache
def _environment() -> Environment:
    environment = html_environment("toolproof_leaderboard")
    environment.filters.update(
        percent=percent,
        points=_points,
        json_text=_json_text,
        words=lambda name: name.replace("_", " "),
        options=lambda values: [(value, value) for value in values],
        dollars=dollars,
        fine_dollars=fine_dollars,
        rounded=_count,
        tenths="{:.1f}".format,
        prose=_prose,
        number="{:,}".format,
        along="{:.2%}".format,
        short_digest=lambda digest: digest.rpartition(":")[2][:12],
        static=lambda name: f"/static/{name}?v={_static_files()[name][1]}",
    )
    environment.globals["capability_names"] = {str(number): name for number, name in CAPABILITY_NAMES.items()}
    environment.globals["kind_names"] = {name: kind.title for name, kind in KINDS.items()}
    return environment
