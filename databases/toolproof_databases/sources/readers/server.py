"""Read a database server through SQLAlchemy, in one read-only transaction that is never committed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

from toolproof_databases.describe.description import ColumnType
from toolproof_databases.errors import ToolproofError
from toolproof_databases.sources.contents import BATCH_ROWS, Batch, Contents, ForeignKey, SourceColumn, SourceTable
from toolproof_databases.sources.database_urls import parse, shown, without_secrets
from toolproof_databases.sources.selection import Qualified, SourceSelection

_TYPES: list[tuple[type[Any], ColumnType]] = [
    (sa.Boolean, "boolean"),
    (sa.Integer, "integer"),
    (sa.Numeric, "real"),
    (sa.Float, "real"),
    (sa.DateTime, "timestamp"),
    (sa.Date, "date"),
    (sa.String, "text"),
]
_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_READ_ONLY = {
    "postgresql": [_SNAPSHOT, "SET LOCAL TIME ZONE 'UTC'"],
    "mysql": [_SNAPSHOT],
    "mariadb": [_SNAPSHOT],
    "oracle": ["SET TRANSACTION READ ONLY"],
}
_PARTITIONS = sa.text(
    "SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relispartition"
)
_SYSTEM_SCHEMAS = {"information_schema", "mysql", "performance_schema", "sys"}


@contextmanager
def connected(location: str) -> Iterator[sa.Connection]:
    """One read-only transaction. Driver errors are not chained, since they may repeat a credential."""
    url, place = parse(location), shown(location)
    engine = _engine(url, place)
    try:
        with engine.connect() as connection:
            for statement in _READ_ONLY.get(engine.dialect.name, []):
                connection.exec_driver_sql(statement)
            yield connection
    except SQLAlchemyError as error:
        raise ToolproofError(
            f"{place}: the database cannot be read ({cause_of(error, url)}). Check the URL, and that the server is up."
        ) from None
    finally:
        engine.dispose()


def _engine(url: sa.URL, place: str) -> sa.Engine:
    is_postgres = url.get_backend_name() == "postgresql"
    if url.drivername == "postgresql+psycopg" and "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": "20"})
    try:
        return sa.create_engine(url, poolclass=sa.NullPool)
    except NoSuchModuleError:
        remedy = "Check its spelling, or install the package that adds it."
        raise ToolproofError(f"{place}: SQLAlchemy has no dialect called {url.drivername}. {remedy}") from None
    except ImportError as error:
        remedy = (
            "Install it with pip install 'toolproof[postgres]', and start the URL with postgresql://."
            if is_postgres
            else "Install it with pip, or name another driver in the URL."
        )
        raise ToolproofError(f"{place}: the driver {error.name or url.drivername} is missing. {remedy}") from None
    except (SQLAlchemyError, ValueError, TypeError) as error:
        raise ToolproofError(f"{place}: the URL is not valid ({cause_of(error, url)}). Correct it.") from None


def cause_of(error: Exception, url: sa.URL) -> str:
    """The first line of a driver's message, without credentials."""
    return without_secrets(str(error.orig if isinstance(error, DBAPIError) else error).strip().split("\n")[0], url)


def server_contents(connection: sa.Connection, selection: SourceSelection, place: str) -> Contents:
    """The selected tables."""
    inspector = sa.inspect(connection)
    listed: dict[str, dict[str, bool]] = {}
    for schema in sorted(set(inspector.get_schema_names()) - _SYSTEM_SCHEMAS):
        views = inspector.get_view_names(schema)
        if connection.dialect.name == "postgresql":
            views += inspector.get_materialized_view_names(schema)
        listed[schema] = dict.fromkeys(inspector.get_table_names(schema), False) | dict.fromkeys(views, True)
    if connection.dialect.name == "postgresql":
        # A partition repeats rows of its table, and would bring them back when that is excluded.
        for schema, name in connection.execute(_PARTITIONS):
            listed.get(schema, {}).pop(name, None)
    names = selection.schema_tables(listed, inspector.default_schema_name or "", place)
    found = [(schema, name) for schema in listed for name, is_view in listed[schema].items() if is_view]
    return Contents(
        [_table(connection, inspector, qualified, names, selection, place) for qualified in names],
        views=lambda: {(schema, name): inspector.get_view_definition(name, schema) for schema, name in found},
    )


def _table(
    connection: sa.Connection,
    inspector: sa.Inspector,
    qualified: Qualified,
    names: dict[Qualified, str],
    selection: SourceSelection,
    place: str,
) -> SourceTable:
    (schema, name), called = qualified, names[qualified]
    listed = [
        column for column in inspector.get_columns(name, schema) if selection.takes_column(called, column["name"])
    ]
    columns = [SourceColumn(each["name"], _declared(each["type"]), each.get("comment") or "") for each in listed]
    fetched = {column["name"]: _fetched(column["name"], column["type"]) for column in listed}
    key = tuple(inspector.get_pk_constraint(name, schema)["constrained_columns"])
    # A server returns rows in any order, and the digest covers their order.
    if key and set(key) <= set(fetched):
        order = [fetched[column] for column in key]
    else:
        sortable = [column for column in listed if not isinstance(column["type"], sa.LargeBinary)]
        order = [fetched[c["name"]] if _declared(c["type"]) else sa.cast(fetched[c["name"]], sa.Text) for c in sortable]
    labelled = [value.label(f"toolproof_{position}") for position, value in enumerate(fetched.values())]
    query = sa.select(*labelled).select_from(sa.table(name, schema=schema)).order_by(*order)
    foreign_keys = [
        ForeignKey(tuple(each["constrained_columns"]), target, tuple(each["referred_columns"]))
        for each in inspector.get_foreign_keys(name, schema, postgresql_ignore_search_path=True)
        if (target := names.get((each["referred_schema"] or schema, each["referred_table"])))
    ]
    batches = partial(_batches, connection, query, f"{place}, table {called}")
    return SourceTable(called, columns, batches, key, foreign_keys)


def _declared(kind: object) -> ColumnType | None:
    return next((name for base, name in _TYPES if isinstance(kind, base)), None)


def _fetched(name: str, kind: object) -> sa.ColumnElement[Any]:
    """The column without its type, so that values arrive as the driver gives them."""
    column: sa.ColumnElement[Any] = sa.column(name)
    if isinstance(kind, sa.JSON):
        return sa.cast(column, sa.Text)
    return sa.cast(column, sa.Numeric(19, 4)) if type(kind).__name__ == "MONEY" else column


def _batches(connection: sa.Connection, query: sa.Select[Any], place: str) -> Iterator[Batch]:
    try:
        with connection.execute(query, execution_options={"yield_per": BATCH_ROWS}) as result:
            for rows in result.partitions(BATCH_ROWS):
                yield list(zip(*rows, strict=True))
    except SQLAlchemyError as error:
        raise ToolproofError(
            f"{place}: its rows cannot be read ({cause_of(error, connection.engine.url)}). "
            "Mend that, or leave out the table or the column with --exclude."
        ) from None
