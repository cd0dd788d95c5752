"""The files that may hold predictions, in a folder, in a zip or alone. Sizes are checked before anything is read."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from toolproof_capabilities.predictions.limits import MEGABYTE, PredictionLimits
from toolproof_capabilities.predictions.parsing import check_opening
from toolproof_databases.errors import ToolproofError
from toolproof_databases.text_files import decode

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_CHUNK_BYTES = 64 * 1024
_NOT_ASCII = bytes(range(128, 256))
_HARMLESS_BYTES = 4 * MEGABYTE
"""A zip that holds less than this may be compressed as much as it likes."""
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class PredictionFile:
    """A file on disk or in a zip."""

    name: str
    """What messages call it."""
    base_name: str
    open: Callable[[], IO[bytes]]

    def text(self, limits: PredictionLimits, encoding: str | None = None) -> str:
        """The file's content, with every kind of line end as a newline."""
        # No JSON ends outside ASCII. A file that was cut within a character would pass for Windows-1252 throughout.
        data = self._content(limits).rstrip(_NOT_ASCII)
        try:
            return decode(data, encoding).replace("\r\n", "\n").replace("\r", "\n")
        except ValueError as error:
            raise ToolproofError(
                f"{self.name}: this is not text in a known encoding ({error}). "
                "Give JSON or JSON Lines saved as UTF-8, or a zip of it."
            ) from None

    def _content(self, limits: PredictionLimits) -> bytes:
        with _reading(self.name), self.open() as stream:
            data = bytearray(stream.read(_CHUNK_BYTES))
            check_opening(bytes(data), self.name, limits)
            # A pipe in a folder has no size to check beforehand.
            while chunk := stream.read(_CHUNK_BYTES):
                data += chunk
                limits.check("unzipped_bytes", len(data), self.name, "the size in bytes")
        return bytes(data)


@contextmanager
def prediction_files(path: Path, name: str, limits: PredictionLimits) -> Iterator[list[PredictionFile]]:
    """The candidates under `path`, in a fixed order. A zip is known by its content, since uploads lose their names."""
    with ExitStack() as opened:
        with _reading(name):
            files = _in_folder(path, name, limits) if path.is_dir() else _in_file(path, name, limits, opened)
        yield files


def _in_file(path: Path, name: str, limits: PredictionLimits, opened: ExitStack) -> list[PredictionFile]:
    file = PredictionFile(name, "", _opener(path, name, limits))
    stream = opened.enter_context(file.open())
    return _in_zip(zipfile.ZipFile(stream), name, limits) if stream.read(4) in _ZIP_STARTS else [file]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _opener(path: Path, name: str, limits: PredictionLimits) -> Callable[[], IO[bytes]]:
    if path.is_file():
        limits.check("upload_bytes", path.stat().st_size, name, "the size in bytes")
        return partial(_open, path)
    # A pipe can be read only once.
    with path.open("rb") as stream:
        data = stream.read(limits.upload_bytes + 1)
    limits.check("upload_bytes", len(data), name, "the size in bytes")
    return partial(BytesIO, data)


def _is_hidden(part: str) -> bool:
    return part == "__MACOSX" or (part.startswith(".") and part not in (".", ".."))


def _is_candidate(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _SUFFIXES and not any(map(_is_hidden, path.parts))


def _in_folder(root: Path, name: str, limits: PredictionLimits) -> list[PredictionFile]:
    def refuse(error: OSError) -> None:
        raise unopened(str(error.filename), error)

    files, size = [], 0
    for folder, children, names in os.walk(root, onerror=refuse, followlinks=True):
        children[:] = sorted(child for child in children if not _is_hidden(child))
        for path in (Path(folder, base) for base in sorted(names) if _is_candidate(PurePosixPath(base))):
            shown = str(Path(name, path.relative_to(root)))
            with _reading(shown):
                size += path.stat().st_size
            files.append(PredictionFile(shown, path.name, partial(_open, path)))
            limits.check("files", len(files), name, "the number of files")
            limits.check("unzipped_bytes", size, name, "the size in bytes")
    return files


def _in_zip(archive: zipfile.ZipFile, name: str, limits: PredictionLimits) -> list[PredictionFile]:
    limits.check("files", len(archive.infolist()), name, "the number of files")
    paths = {member: PurePosixPath(member.filename.replace("\\", "/")) for member in archive.infolist()}
    members = sorted((m for m, path in paths.items() if _is_candidate(path) and not m.is_dir()), key=paths.__getitem__)
    size = sum(member.file_size for member in members)
    limits.check("unzipped_bytes", size, name, "the unzipped size in bytes")
    if size > _HARMLESS_BYTES:
        ratio = size / max(1, sum(member.compress_size for member in members))
        limits.check("compression_ratio", ratio, name, "the compression ratio")
    for member in members:
        # Python bounds the output of one read only for these two methods.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ToolproofError(
                f"{name}/{paths[member]}: it is encrypted, or compressed in an unusual way. "
                "Zip it again with no password and the default method, Deflate."
            )
    return [PredictionFile(f"{name}/{paths[m]}", paths[m].name, partial(archive.open, m)) for m in members]


def unopened(name: str, error: OSError) -> ToolproofError:
    """The error for predictions that cannot be opened."""
    return ToolproofError(
        f"{name}: cannot be read: {(error.strerror or str(error)).lower()}. "
        "Give a run's folder, a zip of it, or a JSON or JSON Lines file that you may read."
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unopened(name, error) from None
    except _ZIP_FAULTS as error:
        raise ToolproofError(f"{name}: the zip is damaged ({error}). Zip the predictions again.") from None
