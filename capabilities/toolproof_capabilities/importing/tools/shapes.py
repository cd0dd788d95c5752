"""A domain's imported endpoints. Queries that differ only in what their questions supply share one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from toolproof_apis.query.naming import unused
from toolproof_apis.query.outputs import rows_of
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.endpoint import Endpoint
from toolproof_apis.tools.tool import MAX_NAME_LENGTH, Call, Json, Limits, ToolError
from toolproof_apis.tools.world import World
from toolproof_capabilities.importing.determinacy import same_result
from toolproof_capabilities.importing.engines.query_runner import SQL_ERRORS, QueryRunner
from toolproof_capabilities.importing.engines.sqlite_source import MOST_ROWS, Rows
from toolproof_capabilities.importing.sql.lineages import key_of, lineage_of
from toolproof_capabilities.importing.sql.parameters import lift
from toolproof_capabilities.importing.sql.plans import plan_of
from toolproof_capabilities.importing.sql.tree import Node
from toolproof_capabilities.importing.tools.descriptions import QueryWording
from toolproof_capabilities.importing.tools.names import column_names, endpoint_names, shorten
from toolproof_databases.errors import QueryLimitError

UNCUT = Limits(rows=MOST_ROWS)
"""A conversion is judged by the whole result, however long."""


@dataclass(eq=False)
class Shape:
    """One endpoint, with each set of arguments that questions call it with."""

    query: Node
    endpoint: Endpoint
    uses: dict[str, Use] = field(default_factory=dict)


@dataclass(eq=False)
class Use:
    """One call of an endpoint, and the rows that it must give."""

    shape: Shape
    arguments: dict[str, Json]
    rows: Rows
    runs: list[int]
    works: bool = False

    @property
    def call(self) -> Call:
        """The call, once endpoints are named."""
        return Call(name=self.shape.endpoint.name, arguments=self.arguments)


class Shapes:
    """Collects queries, then finds for each shape the form of endpoint that is right for most of its uses."""

    def __init__(self, tools: DomainTools, data: QueryRunner) -> None:
        self._tools = tools
        self._data = data
        self._shapes: dict[str, Shape] = {}

    def add(self, query: Node, text: str, rows: Rows, runs: list[int], name: str = "") -> Use:
        """Take in a query, with the text of its question and any name that its owner chose."""
        query = query.copy()
        lifted, lineage = lift(query, text, self._data.columns), lineage_of(query)
        parameters = [parameter for parameter, _ in lifted]
        key = name + key_of(lineage) + repr(sorted((parameter.name, parameter.type) for parameter in parameters))
        if key not in self._shapes:
            wording = QueryWording(self._data.columns, query)
            endpoint = Endpoint(
                name=name,
                description=wording.description(),
                parameters=parameters,
                columns=column_names(query),
                lineage=lineage,
            )
            self._shapes[key] = Shape(query, endpoint)
        shape, arguments = self._shapes[key], {parameter.name: value for parameter, value in lifted}
        choices = {parameter.name: parameter.enum for parameter in parameters}
        for known in shape.endpoint.parameters:
            known.enum = known.enum or choices[known.name]
        return shape.uses.setdefault(repr((arguments, rows, runs)), Use(shape, arguments, rows, runs))

    def settle(self) -> None:
        """Give each endpoint its query, and mark the uses that it serves."""
        for shape in self._shapes.values():
            best: list[Use] = []
            for endpoint in self._forms(shape):
                served = [use for use in shape.uses.values() if self._serves(endpoint, use)]
                if len(served) > len(best):
                    best, shape.endpoint = served, endpoint
                if len(best) == len(shape.uses):
                    break
            for use in best:
                use.works = True

    def name(self, shapes: Sequence[Shape], taken: Collection[str]) -> list[Endpoint]:
        """The endpoints of these shapes, each under the plainest name that is free. Simple queries choose first."""
        wanted = {shape: endpoint_names(shape.query) for shape in shapes if not shape.endpoint.name}
        names = {*taken, *(shape.endpoint.name for shape in shapes)}
        demand = Counter(plain for plain, _ in wanted.values())
        for shape in sorted(wanted, key=lambda shape: (len(shape.endpoint.description), shape.endpoint.description)):
            plain, full = wanted[shape]
            name = plain if demand[plain] == 1 and plain not in names else full
            shape.endpoint.name = unused(shorten(name, MAX_NAME_LENGTH - len("_999")), names) if name in names else name
            names.add(shape.endpoint.name)
        return [shape.endpoint for shape in shapes]

    def _forms(self, shape: Shape) -> Iterator[Endpoint]:
        blank = shape.endpoint
        if plan := plan_of(shape.query, self._data.columns):
            yield blank.model_copy(update={"plan": plan, "lineage": None})
        # Where groups tie at a cut, SQLite's choice depends on the direction of the sort.
        for last_group in (False, True):
            sql = self._data.translate(shape.query, parameters=True, last_group=last_group)
            yield blank.model_copy(update={"sql": sql})

    def _serves(self, endpoint: Endpoint, use: Use) -> bool:
        try:
            output = endpoint.run(World(self._tools.domain, self._tools.scan, UNCUT), use.arguments).compute()
        except (ToolError, QueryLimitError, *SQL_ERRORS):
            return False
        return same_result(rows_of([output]), use.rows, use.runs)
