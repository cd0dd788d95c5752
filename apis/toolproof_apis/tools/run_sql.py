"""`run_sql`: one read-only query on a domain's rows, for agents that write SQL."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

import orjson

from toolproof_apis.query.naming import unused
from toolproof_apis.query.outputs import sql_page
from toolproof_apis.query.result import Pending
from toolproof_apis.query.schema import explain, in_tables
from toolproof_apis.query.values import as_text
from toolproof_apis.tools.arguments import check_names, object_schema
from toolproof_apis.tools.tool import Json, Source, Tool, ToolError
from toolproof_apis.tools.world import World
from toolproof_databases.describe.description import Table
from toolproof_databases.domain import Domain
from toolproof_databases.sql import identifier, literal

RUN_SQL = "run_sql"

_LONGEST_QUERY = 20_000
_LARGEST_RESULT = 1_000_000
_ROW_MAKERS = ("range", "generate_series", "unnest")
"""The table functions that read nothing. Others show the engine's settings and files, or change them."""
_PRYING = ("current_setting", "getenv", "json_serialize_plan")


class RunSql:
    """The tool. Its description is the domain's schema."""

    source: Source = "api"

    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    @cached_property
    def tool(self) -> Tool:
        """What an agent sees."""
        tables = "\n".join(map(_described, self._domain.description.tables))
        description = f"Runs one SELECT, in DuckDB's SQL, and returns its first rows and their total. Tables:\n{tables}"
        schema = object_schema({"query": {"type": "string", "description": "The SELECT statement."}}, ["query"])
        return Tool(name=RUN_SQL, description=description, parameters=schema)

    def run(self, world: World, arguments: Mapping[str, Json]) -> Pending:
        """Check the arguments of a call."""
        check_names(RUN_SQL, arguments, ["query"], ["query"])
        query = as_text("query", arguments["query"])
        if len(query) > _LONGEST_QUERY:
            raise ToolError("limit", f"The query has over {_LONGEST_QUERY:,} characters.")
        return Pending(lambda: self._rows(query, world.limits.rows))

    def _rows(self, query: str, most: int) -> Json:
        import duckdb

        domain, source = self._domain, f"query({literal(query)})"
        try:
            self._check(query)
            names: list[str] = []
            for name, *_ in domain.query(f"DESCRIBE SELECT * FROM {source}"):
                names.append(unused(name, names))
            found = sql_page(domain, source, names, most)
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
            raise ToolError("invalid_argument", str(error).splitlines()[0][:500]) from None
        if sum(len(str(cell)) for row in found["rows"] for cell in row.values()) > _LARGEST_RESULT:
            raise ToolError("limit", f"The result has over {_LARGEST_RESULT:,} characters. Select less.")
        return found

    def _check(self, query: str) -> None:
        """Refuse all but one SELECT on the domain's tables. The engine's own parser reads it, so the two agree."""
        ((text,),) = self._domain.query(f"SELECT json_serialize_sql({literal(query)})")
        try:
            parsed = orjson.loads(text)
        except orjson.JSONDecodeError:
            raise ToolError(
                "invalid_argument", "The query is nested too deeply, or has a number out of range."
            ) from None
        if parsed["error"] or len(parsed["statements"]) != 1:
            cause = parsed["error_message"] if parsed.get("error_type") == "parser" else "Send one SELECT statement"
            raise ToolError("invalid_argument", f"{cause[:500]}.")
        nodes, tables = list(_nodes(parsed)), [table.name for table in self._domain.description.tables]
        # A WITH's name counts only inside it, and elsewhere could mean one of the engine's own views.
        views = {name for (name,) in self._domain.query("SELECT lower(view_name) FROM duckdb_views()")}
        own = {each["key"].lower() for node in nodes for each in node.get("cte_map", {}).get("map", ())} - views
        for node in nodes:
            kind = node.get("type")
            if kind == "BASE_TABLE" and node["table_name"].lower() not in own | set(map(str.lower, tables)):
                raise ToolError("invalid_argument", f"There is no such table. The tables are: {', '.join(tables)}.")
            if (
                kind == "SHOW_REF"
                or (
                    kind == "BASE_TABLE"
                    and (node.get("catalog_name") or node.get("schema_name", "") not in ("", "main"))
                )
                or (kind == "TABLE_FUNCTION" and node["function"].get("function_name") not in _ROW_MAKERS)
                or node.get("function_name") in _PRYING
            ):
                raise ToolError("invalid_argument", "A query may read only the tables in this tool's description.")


def _nodes(tree: Json) -> Iterator[dict[str, Json]]:
    pending = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
        pending.extend(item.values() if isinstance(item, dict) else item if isinstance(item, list) else ())


def _described(table: Table) -> str:
    keys = {each.column: f"refers to {each.table}.{each.references}" for each in table.relations}
    shown = filter(in_tables, table.columns)
    columns = (f"{identifier(each.name)} {each.type} ({keys.get(each.name) or explain(each)})" for each in shown)
    return f"{identifier(table.name)}: {', '.join(columns)}"
