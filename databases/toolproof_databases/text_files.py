"""The one place where bytes become text, and how users' files are found."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import chardet

from toolproof_databases.errors import ToolproofError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def decode(data: bytes, encoding: str | None = None, notes: list[str] | None = None, name: str = "") -> str:
    """The text of bytes in UTF-8, UTF-16, or else `encoding` (by default Windows-1252). Raises `ValueError`.

    `notes` is told, under `name`, if Windows-1252 was assumed.
    """
    other = encoding or "cp1252"
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=[*_UNICODE, other], no_match_encoding=other, compat_names=False
    )["encoding"]
    if notes is not None and not encoding and found == other:
        notes.append(f"{name}: not in UTF-8, so read as Windows-1252; --encoding names another.")
    return data.decode(found or encoding or "utf-8")


def read_text(file: Path, encoding: str | None = None, notes: list[str] | None = None) -> str:
    """The whole file, with every kind of line end as a newline."""
    try:
        return decode(file.read_bytes(), encoding, notes, file.stem).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise unreadable(file, error) from error
    except ValueError as error:
        raise ToolproofError(
            f"{file}: this is not text in a known encoding ({error}). Save it as UTF-8, or give --encoding."
        ) from error


def cell_text(encoding: str | None, notes: list[str], raw: bytes) -> str:
    """A SQLite value, which should be UTF-8 but may be any bytes. `decode` is too slow to call for each value."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        notes[:] = [f"Values that are not in UTF-8 are read as {encoding or 'Windows-1252; --encoding names another'}."]
        return raw.decode(encoding or "cp1252", "replace")


def unreadable(file: Path, error: OSError) -> ToolproofError:
    """The error for a file that cannot be opened."""
    return ToolproofError(f"{error.filename or file}: {error.strerror}. Check the path and its permissions.")


def files_under(argument: str, suffixes: Collection[str]) -> list[Path]:
    """The file that an argument names, whatever its suffix, or those with these suffixes under a folder."""
    path = Path(argument).expanduser()
    if not argument or not path.is_dir():
        return [path] if path.is_file() else []
    files = (file for file in sorted(path.rglob("*")) if file.suffix.lower() in suffixes)
    return [file for file in files if file.is_file() and not is_hidden(file, path)]


def is_hidden(file: Path, folder: Path) -> bool:
    """Whether a file is one that an archiver, an editor or the system left behind."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in file.relative_to(folder).parts)
