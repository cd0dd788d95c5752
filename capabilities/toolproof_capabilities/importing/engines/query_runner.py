"""Running bound queries on the domain, and their originals on the source."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

import duckdb
from sqlglot import exp

from toolproof_apis.query.values import to_json
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.importing.columns import Columns
from toolproof_capabilities.importing.engines.sqlite_source import FAILS, MOST_ROWS, OVER_LIMITS, Rows, SqliteSource
from toolproof_capabilities.importing.questions import Question
from toolproof_capabilities.importing.sql.clock import fix_clock
from toolproof_capabilities.importing.sql.parsing import Parser, SqlRefused
from toolproof_capabilities.importing.sql.postgres_semantics import mark_exact_numbers
from toolproof_capabilities.importing.sql.translation import Pick, translate
from toolproof_capabilities.importing.sql.tree import Node
from toolproof_databases.domain import Domain
from toolproof_databases.errors import QueryLimitError
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.readers import READERS
from toolproof_databases.sources.resolving import Source
from toolproof_databases.sources.selection import SourceSelection, matches

UNTRANSLATED = "the SQL cannot be carried over to DuckDB"
SQL_ERRORS = (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError)
"""What DuckDB raises for SQL that it cannot bind or run on these values."""
_DIALECTS = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "mssql": "tsql",
    "oracle": "oracle",
}


class QueryRunner:
    """One domain, and the source that it was read from, which stays open until `opened` closes."""

    def __init__(self, domain: Domain, source: Source, opened: ExitStack) -> None:
        self._source, self._now = source, source.options.now
        scheme = source.location.partition("://")[0].partition("+")[0]
        self._dialect = "sqlite" if source.reader == "sqlite" else _DIALECTS.get(scheme, "duckdb")
        self._original: SqliteSource | None = None
        self._server = None
        if self._dialect == "sqlite":
            self._original = SqliteSource(Path(source.location), domain.description, source.options.encoding, opened)
        elif self._dialect == "postgres":
            from toolproof_capabilities.importing.engines.postgres_source import PostgresSource

            self._server = PostgresSource(source, opened)
        self.columns = Columns(domain, self._original.numeric if self._original else ())
        self.translate = partial(translate, columns=self.columns, dialect=self._dialect)
        self._parser = Parser(domain.description, self._dialect, self._view)
        self._query = lru_cache(maxsize=64)(domain.query)

    def dated(self, question: Question) -> Question:
        """The question with "now" fixed in its SQL, and stated in its text."""
        sql = fix_clock(question.sql, self._dialect, self._now)
        return question if sql == question.sql else replace(question, sql=sql, today=f"{self._now} UTC")

    def parse(self, sql: str) -> exp.Query:
        """The query, bound to the domain."""
        query = self._parser.parse(sql)
        if self._server:
            mark_exact_numbers(query, self._server.declared)
        return query

    @cached_property
    def _views(self) -> dict[tuple[str, str], str]:
        if self._source.builtin:
            return {}
        nothing = SourceSelection(SourceOptions(exclude=["*"]))
        with READERS[self._source.reader].read(self._source.location, nothing) as contents:
            return contents.views()

    def _view(self, schema: str, name: str) -> str | None:
        """Of several views with a bare name, one in a schema that was read is meant."""
        options = self._source.options
        found = [each for each in self._views if each[1].lower() == name and schema in ("", each[0].lower())]
        found.sort(key=lambda each: not any(matches(one, each[0]) for one in options.schemas or ("public", "main")))
        if not found or any(matches(pattern, name) for pattern in options.exclude):
            return None
        return fix_clock(self._views[found[0]], self._dialect, self._now)

    def rows(self, query: Node, pick: Pick = "first") -> Rows:
        """A query's rows in the domain."""
        try:
            rows = self._query(f"SELECT * FROM ({self.translate(query, pick=pick)}) LIMIT {MOST_ROWS + 1}")
        except QueryLimitError:
            raise Drop(OVER_LIMITS) from None
        except SQL_ERRORS as error:
            raise SqlRefused(FAILS if self._dialect == "duckdb" else UNTRANSLATED, error) from None
        if len(rows) > MOST_ROWS:
            raise Drop(OVER_LIMITS)
        return [[to_json(cell) for cell in row] for row in rows]

    def original(self, sql: str, query: Node) -> tuple[Rows, Rows | None]:
        """What a question's own SQL gives, and what its server gives where that has the domain's rows.

        `query` is that SQL as parsed, and not yet normalised.
        """
        if self._original:
            return self._original.rows(sql), None
        served = self._server.rows(sql) if self._server else None
        filtered = any(self.columns.description.table(table.name).where for table in query.find_all(exp.Table))
        return self.rows(query), None if filtered or self._source.options.max_rows else served
