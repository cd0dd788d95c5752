"""Read a SQLite file, or find those in a folder laid out as BIRD and Spider are."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path

from toolproof_databases.describe.description import ColumnType
from toolproof_databases.errors import ToolproofError
from toolproof_databases.sources.contents import Contents, ForeignKey, SourceColumn, SourceTable, in_batches
from toolproof_databases.sources.readers.column_notes import read_column_notes
from toolproof_databases.sources.selection import SourceSelection
from toolproof_databases.sql import identifier
from toolproof_databases.text_files import cell_text, files_under, unreadable

ACCEPTS = "a SQLite file, or a folder of SQLite files"

_MAGIC = b"SQLite format 3\0"
_SUFFIXES = {".sqlite", ".sqlite3", ".db", ".db3"}
_DECLARED: dict[str, ColumnType] = {
    "BOOL": "boolean",
    "DATETIME": "timestamp",
    "TIMESTAMP": "timestamp",
    "DATE": "date",
    "INT": "integer",
    **dict.fromkeys(["CHAR", "CLOB", "TEXT"], "text"),
    **dict.fromkeys(["REAL", "FLOA", "DOUB", "DEC", "NUM", "MONEY"], "real"),
}


def find(argument: str) -> list[tuple[str, str]]:
    """The file itself, or every database under a folder."""
    return [(file.stem, str(file.resolve())) for file in files_under(argument, _SUFFIXES) if _is_sqlite(file)]


@contextmanager
def read(location: str, selection: SourceSelection) -> Iterator[Contents]:
    """One snapshot of the file's tables."""
    try:
        with closing(sqlite3.connect(read_only_uri(Path(location)), uri=True, isolation_level=None)) as database:
            encoding, notes = selection.options.encoding, list[str]()
            database.text_factory = partial(cell_text, encoding, notes)
            database.execute("BEGIN")
            views = "SELECT name, sql FROM sqlite_master WHERE type = 'view'"
            yield Contents(
                _tables(database, selection, read_column_notes(Path(location), encoding)),
                notes=notes,
                views=lambda: {("main", name): sql for name, sql in database.execute(views)},
            )
    except sqlite3.Error as error:
        raise ToolproofError(
            f"{location}: SQLite cannot read this file ({error}). "
            "Check that it is complete and that no other program holds a lock on it."
        ) from error


def _header(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(20)


def _is_sqlite(file: Path) -> bool:
    """A damaged file with SQLite's own suffix counts too, so that it is reported and not passed over."""
    header = _header(file)
    if header.startswith(_MAGIC) or file.suffix.lower().startswith(".sqlite"):
        return True
    return not header and file.suffix.lower() in _SUFFIXES


def read_only_uri(file: Path) -> str:
    """The address at which SQLite opens a file without writing to it or beside it."""
    try:
        logged = _header(file)[18:19] == b"\x02"
    except OSError as error:
        raise unreadable(file, error) from error
    # Even read-only, SQLite puts -wal and -shm files beside a write-ahead-logged database that nobody has open.
    idle = logged and not file.with_name(f"{file.name}-wal").exists()
    return f"{file.as_uri()}?mode=ro" + ("&immutable=1" if idle else "")


def _tables(
    database: sqlite3.Connection, selection: SourceSelection, notes: dict[tuple[str, str], str]
) -> list[SourceTable]:
    listed = database.execute(
        "SELECT name, rootpage FROM sqlite_master "
        "WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY rowid"
    ).fetchall()
    shadows = {row[1] for row in database.execute("PRAGMA table_list") if row[2] == "shadow"}
    return [
        _table(database, name, selection, notes)
        for name, first_page in listed
        if name not in shadows and selection.takes_table(name, only_by_name=not first_page)
    ]


def _table(
    database: sqlite3.Connection, name: str, selection: SourceSelection, notes: dict[tuple[str, str], str]
) -> SourceTable:
    listed = database.execute("SELECT name, type, pk FROM pragma_table_xinfo(?) WHERE hidden != 1", [name]).fetchall()
    columns = [
        SourceColumn(column, _declared(declaration), notes.get((name.lower(), column.strip().lower()), ""))
        for column, declaration, _ in listed
        if selection.takes_column(name, column)
    ]
    key = tuple(column for column, _, place in sorted(listed, key=lambda row: row[2]) if place)
    # SQLite would otherwise scan a covering index, in that index's order.
    sql = f"SELECT {', '.join(identifier(column.name) for column in columns)} FROM {identifier(name)} NOT INDEXED"
    return SourceTable(name, columns, lambda: in_batches(database.execute(sql)), key, _foreign_keys(database, name))


def _declared(declaration: str) -> ColumnType | None:
    return next((kind for word, kind in _DECLARED.items() if word in declaration.upper()), None)


def _foreign_keys(database: sqlite3.Connection, name: str) -> list[ForeignKey]:
    listed = database.execute(
        'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY 1, seq', [name]
    )
    keys = []
    for (_, table), group in groupby(listed, key=lambda row: row[:2]):
        rows = list(group)
        keys.append(ForeignKey(tuple(row[2] for row in rows), table, tuple(row[3] for row in rows if row[3])))
    return keys
