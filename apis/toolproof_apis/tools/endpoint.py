"""A dashboard endpoint: a name, a description, typed parameters and a query."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from pydantic import BaseModel

from toolproof_apis.query.lineage import Statement, first_rows
from toolproof_apis.query.outputs import page, sql_page
from toolproof_apis.query.plan import Plan
from toolproof_apis.query.result import Pending
from toolproof_apis.query.values import as_integer, as_type, invalid
from toolproof_apis.tools.arguments import check_names, object_schema
from toolproof_apis.tools.tool import Json, Source, Tool, ToolError
from toolproof_apis.tools.world import World
from toolproof_databases.describe.description import ColumnType

LIMIT_PARAMETER = "top_n"
"""The parameter that says how many first rows are wanted."""

_JSON_TYPES = {"integer": "integer", "real": "number", "boolean": "boolean"}


class Parameter(BaseModel):
    """A required query parameter."""

    name: str
    type: ColumnType
    description: str
    enum: list[str | int] = []

    def json_schema(self) -> dict[str, Json]:
        """The parameter's entry in the tool's schema."""
        schema: dict[str, Json] = {"type": _JSON_TYPES.get(self.type, "string"), "description": self.description}
        return schema | ({"enum": self.enum} if self.enum else {})


class Lineage(BaseModel):
    """What plain SQL reads, in terms that are equal for equal queries. `$name` stands for a parameter's value.

    A term is `table.column`, an aggregate such as `count()` or `mean(table.column)`, or else a piece of SQL.
    """

    tables: list[str]
    joins: list[tuple[str, str]] = []
    tests: list[tuple[str, str, tuple[str, ...]]] = []
    """Each condition on rows or groups: a term, an operation and its values."""
    groups: list[str] = []
    order: list[tuple[str, bool]] = []
    """Each sort key, and whether it ascends."""
    limit: str = ""
    distinct: bool = False
    aggregated: bool = False
    outputs: list[str]
    inputs: dict[str, list[str]] = {}
    """For each computed term that follows from the joined rows alone, the columns that it needs."""


def spelled(value: object) -> str:
    """A value as a lineage holds it."""
    return repr(float(value)) if isinstance(value, int | float) else json.dumps(value, default=str)


class Endpoint(BaseModel):
    """A tool with one query: a plan, whose results carry their lineage, or SQL with a `$name` for each parameter."""

    name: str
    description: str
    parameters: list[Parameter] = []
    columns: list[str]
    """The names of the result's columns."""
    plan: Plan | None = None
    sql: str = ""
    lineage: Lineage | None = None
    source: ClassVar[Source] = "api"

    @cached_property
    def tool(self) -> Tool:
        """What an agent sees."""
        properties = {parameter.name: parameter.json_schema() for parameter in self.parameters}
        return Tool(name=self.name, description=self.description, parameters=object_schema(properties, properties))

    def run(self, world: World, arguments: Mapping[str, Json]) -> Pending:
        """Check the arguments of a call."""
        names = [parameter.name for parameter in self.parameters]
        check_names(self.name, arguments, names, names)
        typed = {p.name: as_type(p.name, arguments[p.name], p.type) for p in self.parameters}
        for parameter in self.parameters:
            if parameter.enum and typed[parameter.name] not in parameter.enum:
                raise invalid(
                    parameter.name, arguments[parameter.name], "one of " + ", ".join(map(str, parameter.enum))
                )
        wanted = self.plan.limit if self.plan else None
        if LIMIT_PARAMETER in arguments and (wanted := as_integer(LIMIT_PARAMETER, arguments[LIMIT_PARAMETER])) < 1:
            raise invalid(LIMIT_PARAMETER, wanted, "1 or more")
        if (plan := self.plan) is None:
            return Pending(lambda: self._run_sql(typed, world), Statement(self.sql, tuple(typed.items())))
        table, shown = plan.table(world.scan(plan.join), arguments)
        reading = first_rows(table, shown, 1 if plan.scalar else wanted, world.limits.rows)

        def compute() -> Json:
            rows, total = world.fetch(reading, world.domain)
            return dict(zip(self.columns, rows[0], strict=True)) if plan.scalar else page(self.columns, rows, total)

        return Pending(compute, reading)

    def _run_sql(self, arguments: Mapping[str, object], world: World) -> Json:
        import duckdb

        try:
            return sql_page(world.domain, f"({self.sql})", self.columns, world.limits.rows, arguments)
        except (duckdb.DataError, duckdb.InvalidInputException) as error:
            cause = str(error).splitlines()[0]
            raise ToolError("invalid_argument", f"The query cannot run with these arguments. {cause}") from None
