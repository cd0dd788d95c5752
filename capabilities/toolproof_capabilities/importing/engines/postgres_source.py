"""Running a question's SQL on its PostgreSQL server, to learn whether DuckDB gives it the same meaning."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import ExitStack

from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError

from toolproof_capabilities.importing.engines.sqlite_source import FAILS, MOST_ROWS, Rows
from toolproof_capabilities.importing.sql.parsing import SqlRefused
from toolproof_capabilities.importing.sql.tree import Stored
from toolproof_databases.domain import QueryLimits
from toolproof_databases.sources.native_values import plain_values
from toolproof_databases.sources.readers.server import cause_of, connected
from toolproof_databases.sources.resolving import Source
from toolproof_databases.sources.selection import matches

_MONEY = 790
"""The type's number in every PostgreSQL."""
_WIDE_COLUMNS = text(
    "SELECT table_schema, table_name, column_name, data_type FROM information_schema.columns "
    "WHERE table_schema = ANY(current_schemas(false)) "
    "AND data_type IN ('bigint', 'numeric', 'real', 'double precision')"
)
_SET = text("SELECT set_config(:name, :value, true)")


class PostgresSource:
    """One read-only transaction, in which bare names mean the tables of the schemas that were read."""

    def __init__(self, source: Source, opened: ExitStack) -> None:
        self._connection = connection = opened.enter_context(connected(source.location))
        schemas = connection.scalars(text("SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' ORDER BY 1"))
        chosen = [name for name in schemas if any(matches(pattern, name) for pattern in source.options.schemas)]
        path = [*map(connection.dialect.identifier_preparer.quote, chosen), connection.scalar(text("SHOW search_path"))]
        milliseconds = max(1, int(QueryLimits.from_environment().seconds * 1000))
        for name, value in (("search_path", ", ".join(path)), ("statement_timeout", str(milliseconds))):
            connection.execute(_SET, {"name": name, "value": value})
        self.declared = {
            Stored(called, column): kind
            for schema, table, column, kind in connection.execute(_WIDE_COLUMNS)
            for called in (table, f"{schema}_{table}")
        }
        """The types on which a quotient's rounding depends. The domain has one type for all whole numbers."""

    def rows(self, sql: str) -> Rows:
        """The result, with values as the loader would store them."""
        try:
            with self._connection.begin_nested():
                # A server-side cursor takes one statement, and only one that reads.
                options = {"stream_results": True, "no_parameters": True}
                with self._connection.exec_driver_sql(sql, execution_options=options) as result:
                    is_money = [column[1] == _MONEY for column in result.cursor.description]
                    rows = result.fetchmany(MOST_ROWS + 1)
        except SQLAlchemyError as error:
            raise SqlRefused(FAILS, cause_of(error, self._connection.engine.url)) from None
        return [
            [_amount(cell) if money and cell else cell for cell, money in zip(cells, is_money, strict=True)]
            for cells in (plain_values(row, Counter()) for row in rows)
        ]


def _amount(money: str) -> float:
    """The driver gives money as the server's locale writes it, such as `-$1,234.50`."""
    whole, cents = re.subn(r"[.,](\d\d)\D*$", r"\1", money)
    return int(re.sub(r"\D", "", whole)) / (100 if cents else 1) * (-1 if re.search(r"[-(]", money) else 1)
