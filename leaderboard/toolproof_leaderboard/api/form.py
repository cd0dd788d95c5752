"""Reading a submission's multipart form without ever taking in more than the limit."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO, NamedTuple

from fastapi import Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.predictions.limits import PredictionLimits
from toolproof_leaderboard.queue.advice import for_entrant
from toolproof_leaderboard.queue.intake import check_name
from toolproof_leaderboard.store.entry import printable

_FORM_BYTES = 64 * 1024
"""Room for the boundaries, headers and name around the file."""
_REMEDY = "Send multipart/form-data with a text field `name` and one file `file`."
_BOOLEAN = TypeAdapter(bool)


class Form(NamedTuple):
    """A submission's name and its file, which is on disk unless it is small."""

    name: str
    filename: str
    stream: IO[bytes]
    runs_code: bool


@asynccontextmanager
async def read_form(request: Request, limits: PredictionLimits) -> AsyncIterator[Form]:
    """The form, whose file is deleted when the block ends."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal():
        _check_size(float(declared), limits)
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise HttpError(400, "invalid_form", f"The request is no form with a file. {_REMEDY}")
    try:
        form = await _counted(request, limits).form(max_files=1, max_fields=16, max_part_size=_FORM_BYTES)
    except HTTPException as error:
        raise HttpError(400, "invalid_form", f"The form cannot be read: {error.detail} {_REMEDY}") from None
    except (ValueError, ClientDisconnect):
        raise HttpError(400, "invalid_form", f"The form is damaged or cut short. {_REMEDY}") from None
    try:
        name, file = form.get("name"), form.get("file")
        if not isinstance(name, str) or not isinstance(file, UploadFile):
            lacking = "`file`" if isinstance(name, str) else "`name`"
            raise HttpError(400, "invalid_form", f"The form lacks {lacking}. {_REMEDY}")
        yield Form(check_name(name), _base_name(file.filename or ""), file.file, _runs_code(form.get("runs_code")))
    finally:
        await form.close()


def _runs_code(field: object) -> bool:
    try:
        return _BOOLEAN.validate_python(field or False)
    except ValidationError:
        raise HttpError(400, "invalid_form", "`runs_code` must be true or false.") from None


def _counted(request: Request, limits: PredictionLimits) -> Request:
    """A chunked body declares no length, so it is measured as it arrives."""
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        _check_size(received, limits)
        return message

    return Request(request.scope, receive)


def _check_size(size: float, limits: PredictionLimits) -> None:
    if size > limits.upload_bytes + _FORM_BYTES:
        error = limits.error("upload_bytes", "The upload", "the size in bytes")
        raise HttpError(413, "limit", for_entrant(str(error)))


def _base_name(filename: str) -> str:
    return printable(filename.replace("\\", "/").rpartition("/")[2], 100) or "upload"
