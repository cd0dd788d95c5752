"""Whatever an agent sends, in a form that a file and a request can hold, so that a live call and its replay agree."""

from __future__ import annotations

import json
import reprlib

import orjson

from toolproof_apis.query.outputs import depth_of
from toolproof_apis.tools.tool import Json

MAX_DEPTH = 8
"""No tool takes more than a list inside an object."""


def portable_text(text: str) -> str:
    """Text without the halves of surrogate pairs that a cut-off reply can end in."""
    return text.encode("utf-8", "replace").decode()


def portable_arguments(arguments: object) -> Json:
    """A call's arguments as a JSON object, or else as text, which every tool refuses with an error."""
    if arguments is None or (isinstance(arguments, str) and not arguments.strip()):
        return {}
    try:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, default=_plain)
    except (TypeError, ValueError, RecursionError):
        return "not JSON: " + portable_text(reprlib.repr(arguments))
    try:
        parsed = orjson.loads(text)
    except orjson.JSONDecodeError:
        # Readers of predictions parse arguments that are text, and some would accept a NaN that was refused here.
        return "not JSON: " + portable_text(text)
    if parsed is None:
        return {}
    if not isinstance(parsed, dict):
        return "not an object: " + text
    return parsed if depth_of(parsed) <= MAX_DEPTH else "nested too deeply: " + text


def _plain(value: object) -> Json:
    """The NumPy numbers and the dates that an agent written with pandas has at hand."""
    for method in ("tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(type(value).__name__)
