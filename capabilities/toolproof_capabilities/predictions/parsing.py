"""From a file's text to its JSON values, each with its place: one array, JSON Lines, or several files joined."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from toolproof_apis.query.outputs import depth_of
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.predictions.limits import PredictionLimits
from toolproof_databases.errors import ToolproofError

# Joining files that Windows saved leaves byte-order marks in the middle, and DOS tools end a file with Ctrl-Z.
BLANK = " \t\n\ufeff\x1a"
# An indented array or object, up to the bracket that closes it in the first column, or else one line.
_PIECE = re.compile(rf"\[\n.*?(?:\n\]|\Z)|\{{\n.*?(?:\n\}}|\Z)|[^{BLANK},][^\n]*", re.DOTALL)
_TASK_ID = re.compile(r'"uuid"\s*:\s*"([^"\\]{1,200})"')
_TRIAL = re.compile(r'"trial"\s*:\s*([0-9]{1,9})\s*[,}]')
_SECOND_VALUE = "Extra data"
_DEPTH = "the depth of the JSON"


@dataclass(frozen=True)
class FileValue:
    """One value of a file. A line that is no JSON has a `fault`, and as its value only the task and trial."""

    place: str
    value: Json
    fault: str = ""


def check_opening(opening: bytes, name: str, limits: PredictionLimits) -> None:
    """Refuse a file whose first bytes already nest too deep, so that the rest need not be loaded."""
    with suppress(ValueError):
        _parse(opening, name, limits)


def entries(text: str, name: str, limits: PredictionLimits) -> Iterator[FileValue]:
    """Each record of a file."""
    text = text.rstrip(BLANK)
    try:
        whole = _parse(text, name, limits) if text else []
    except json.JSONDecodeError as error:
        is_array = text.lstrip(BLANK).startswith("[")
        if "\n" not in text or (is_array and error.msg != _SECOND_VALUE):
            raise _unreadable(name, error.lineno, error) from None
        return _piece_entries(text, name, limits)
    return _entries_of(whole, name if isinstance(whole, list) else f"{name}, line 1")


def _piece_entries(text: str, name: str, limits: PredictionLimits) -> Iterator[FileValue]:
    line, counted = 1, 0
    for match in _PIECE.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        # Lines copied out of an array keep their commas.
        place, piece = f"{name}, line {line}", match[0].rstrip(BLANK + ",")
        try:
            yield from _entries_of(_parse(piece, name, limits), place)
        except json.JSONDecodeError as error:
            task_id, trial = _TASK_ID.search(piece), _TRIAL.search(piece)
            holds_more = piece[0] == "[" or (error.msg == _SECOND_VALUE and _TASK_ID.search(piece, error.pos))
            if task_id is None or holds_more or "\n" in piece:
                raise _unreadable(name, line + error.lineno - 1, error) from None
            known = {"uuid": task_id[1], "trial": int(trial[1]) if trial else "unknown"}
            yield FileValue(place, known, f"the line is not JSON ({_cause(error)} at column {error.colno})")


def _entries_of(value: Json, place: str) -> Iterator[FileValue]:
    if isinstance(value, list):
        yield from (FileValue(f"{place}, record {number}", item) for number, item in enumerate(value, 1))
    else:
        yield FileValue(place, value)


def _parse(text: str | bytes, name: str, limits: PredictionLimits) -> Json:
    # Agents write NaN and half an emoji. orjson refuses both and pydantic the second, which would cost a whole array.
    try:
        value = json.loads(text, parse_int=_integer)
    except RecursionError:
        raise limits.error("json_depth", name, _DEPTH) from None
    limits.check("json_depth", depth_of(value), name, _DEPTH)
    return value


def _integer(digits: str) -> int | float:
    """Python refuses to read very long integers, and stores refuse those beyond 64 bits."""
    return int(digits) if len(digits) <= 20 and abs(int(digits)) < 2**63 else float(digits)


def _cause(error: json.JSONDecodeError) -> str:
    if error.pos >= len(error.doc.rstrip()):
        return "it ends too early"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")


def _unreadable(name: str, line: int, error: json.JSONDecodeError) -> ToolproofError:
    return ToolproofError(
        f"{name}, line {line}, column {error.colno}: this is not JSON: {_cause(error)}. "
        "Mend the file or write it again, as one JSON array of records or one record a line."
    )
