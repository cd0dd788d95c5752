"""Running a question's SQL on its SQLite file: read-only, in a limited time, and only on what the domain has."""

from __future__ import annotations

import sqlite3
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.importing.sql.parsing import ABSENT, SqlRefused
from toolproof_capabilities.importing.sql.tree import Stored
from toolproof_databases.describe.description import Description
from toolproof_databases.domain import QueryLimits
from toolproof_databases.sources.readers.sqlite import read_only_uri
from toolproof_databases.text_files import cell_text

Rows = list[list[Json]]

MOST_ROWS = 200_000
"""The longest result that is compared."""
FAILS = "the original SQL fails"
OVER_LIMITS = "over a query's limits"

_STEPS_BETWEEN_CHECKS = 20_000
_LONGEST_VALUE = 10_000_000


class SqliteSource:
    """An SQLite file, open until `opened` closes."""

    def __init__(self, file: Path, description: Description, encoding: str | None, opened: ExitStack) -> None:
        self._database = sqlite3.connect(read_only_uri(file), uri=True, isolation_level=None)
        opened.callback(self._database.close)
        self._database.text_factory = partial(cell_text, encoding, [])
        self._database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        self._seconds = QueryLimits.from_environment().seconds
        self._deadline = 0.0
        self._readable = {(t.name.lower(), c.name.lower()) for t in description.tables for c in t.columns}
        views = self._database.execute("SELECT lower(name) FROM sqlite_master WHERE type = 'view'")
        self._views = {name for (name,) in views}
        self.numeric = {
            Stored(table.name, name)
            for table in description.tables
            for name, declared in self._database.execute("SELECT name, type FROM pragma_table_xinfo(?)", [table.name])
            if "INT" in declared.upper()
            or (declared and not any(w in declared.upper() for w in ("CHAR", "CLOB", "TEXT")))
        }
        """The columns whose affinity is numeric."""
        self._database.set_authorizer(self._authorize)
        self._database.set_progress_handler(lambda: time.monotonic() > self._deadline, _STEPS_BETWEEN_CHECKS)

    def rows(self, sql: str) -> Rows:
        """The result, in SQLite's order."""
        self._deadline = time.monotonic() + self._seconds
        try:
            rows = self._database.execute(sql).fetchmany(MOST_ROWS + 1)
        except (sqlite3.Error, ValueError) as error:
            reasons = {"SQLITE_AUTH": ABSENT, "SQLITE_INTERRUPT": OVER_LIMITS, "SQLITE_TOOBIG": OVER_LIMITS}
            raise SqlRefused(reasons.get(getattr(error, "sqlite_errorname", ""), FAILS), error) from None
        if len(rows) > MOST_ROWS:
            raise Drop(OVER_LIMITS)
        return [list(row) for row in rows]

    def _authorize(self, action: int, table: str | None, column: str | None, *_where: str | None) -> int:
        if action == sqlite3.SQLITE_READ and column:
            # What a view reads is asked about in its turn.
            allowed = str(table).lower() in self._views or (str(table).lower(), column.lower()) in self._readable
        else:
            allowed = action in (sqlite3.SQLITE_READ, sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
