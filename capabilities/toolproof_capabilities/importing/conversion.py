"""Converting a domain's questions into endpoint calls and chains, each compared with what its own SQL gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, TypeVar, get_args

from sqlglot import exp

from toolproof_apis.query.join import Join
from toolproof_apis.query.outputs import rows_of
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.tool import Call, Collection, Json, Limits
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.importing.determinacy import as_stored, fault_of, runs_of, same_result
from toolproof_capabilities.importing.engines.query_runner import SQL_ERRORS, QueryRunner
from toolproof_capabilities.importing.engines.sqlite_source import Rows
from toolproof_capabilities.importing.questions import Question
from toolproof_capabilities.importing.sql.hops import split
from toolproof_capabilities.importing.sql.joins import Unfit, frame_of
from toolproof_capabilities.importing.sql.normalising import normalise
from toolproof_capabilities.importing.sql.parsing import UNSUPPORTED, SqlRefused
from toolproof_capabilities.importing.sql.tree import Node, Stored, is_aggregated, stored
from toolproof_capabilities.importing.tools.chains import ChainWriter
from toolproof_capabilities.importing.tools.shapes import UNCUT, Shapes, Use
from toolproof_databases.errors import QueryLimitError

DISAGREES = "tools and SQL disagree"
_OTHER_RESULT = "the source gives another result"
_Made = TypeVar("_Made")


class WrittenChain(NamedTuple):
    """A chain in one collection."""

    calls: list[Call]
    answer_from: list[int]
    facts: list[int]
    lookups: int
    constants: list[tuple[Node, Json]]


@dataclass(eq=False)
class Solved:
    """One SQL text, with its result and its chains. Questions that paraphrase each other share it."""

    query: Node
    rows: Rows
    runs: list[int]
    fault: str | None
    """Why its result would make an unfair task."""
    join: Join | None = None
    chains: dict[Collection, WrittenChain] = field(default_factory=dict)
    no_chain: str = ""
    """Why it has no chains."""


@dataclass
class Converted:
    """What became of one question."""

    question: Question
    solved: Solved | None = None
    route: list[Use] = field(default_factory=list)
    """The endpoint calls that give its answer, if any do."""
    failure: str = ""
    """Why none do."""
    error: str = ""
    """What the engine or the parser said of its SQL."""


class Conversion:
    """The questions of one domain."""

    def __init__(self, tools: DomainTools, data: QueryRunner, limits: Limits) -> None:
        self._tools = tools
        self._data = data
        self._limits = limits
        self._parsed = cache(partial(_or_drop, data.parse))
        self._solve = cache(partial(_or_drop, self._solution))
        self.shapes = Shapes(tools, data)

    def columns_used(self, questions: Sequence[Question]) -> set[Stored]:
        """Every stored column that the questions' SQL reads. They must be in the tables before `convert` runs."""
        queries = (query for question in questions if not isinstance(query := self._parsed(question.sql), Drop))
        return {place for query in queries for column in query.find_all(exp.Column) if (place := stored(column))}

    def convert(self, questions: Sequence[Question]) -> list[Converted]:
        """Convert each question. A nested one takes several hops, unless some one endpoint would then answer it."""
        results = [Converted(question) for question in questions]
        nested: list[tuple[Converted, list[Use]]] = []
        for result in results:
            if isinstance(solved := self._solve(result.question.sql, result.question.may_be_none), Drop):
                result.failure, result.error = str(solved), solved.error if isinstance(solved, SqlRefused) else ""
                continue
            result.solved = solved
            text, name = result.question.dialogue, result.question.name
            result.route = [self.shapes.add(solved.query, text, solved.rows, solved.runs, name)]
            nested.append((result, [] if name else self._hops(solved, text)))
        self.shapes.settle()
        nested = [(result, hops) for result, hops in nested if hops and all(use.works for use in hops)]
        splitting = {id(result) for result, _ in nested}
        whole = [use for result in results if id(result) not in splitting for use in result.route if use.works]
        for result, hops in nested:
            if not result.route[0].works or not any(_skips(use, result.route[0]) for use in whole):
                result.route = hops
        for result in results:
            if not all(use.works for use in result.route):
                result.route, result.failure = [], DISAGREES
        return results

    def _solution(self, sql: str, may_be_none: bool) -> Solved:
        if isinstance(parsed := self._parsed(sql), Drop):
            raise parsed
        rows, served = self._data.original(sql, parsed)
        query = normalise(parsed.copy(), self._data.columns)
        if may_be_none and not rows and not served:
            # "None" is a count of nought, which tools can give and a reply can state.
            query, rows, served = _counted(query), [[0]], None
        solved = Solved(query, rows, runs_of(query, len(rows), self._data), fault_of(query, rows, self._data))
        if served is not None and not solved.fault and not same_result(as_stored(served), as_stored(rows), solved.runs):
            raise SqlRefused(_OTHER_RESULT, "Its rows have changed, or it orders or computes them in its own way.")
        solved.no_chain = self._write_chains(solved)
        return solved

    def _hops(self, solved: Solved, text: str) -> list[Use]:
        try:
            *inner, outer = split(solved.query, text, self._data)
            uses = [self.shapes.add(query, text, self._data.rows(query), [1]) for query in inner]
        except Drop:
            return []
        return [*uses, self.shapes.add(outer, text, solved.rows, solved.runs)] if uses else []

    def _write_chains(self, solved: Solved) -> str:
        """Give the query a chain in both collections, or return why not."""
        chains = {}
        try:
            join = frame_of(solved.query, self._data.columns)
            if join.links:
                # Every agent is shown the whole join, which fails if its keys do not convert to one type.
                self._tools.domain.query(f"SELECT count(*) FROM {join.sql()}")
            for collection in get_args(Collection):
                toolbox = Toolbox(self._tools, UNCUT, join=join, collection=collection)
                writer = ChainWriter(toolbox, collection, self._limits.rows, self._data.rows)
                columns = writer.write(solved.query)
                if not same_result(rows_of([writer.output(index) for index in columns]), solved.rows, solved.runs):
                    return DISAGREES
                chains[collection] = WrittenChain(
                    writer.chain.calls, columns, writer.facts, writer.lookups, writer.constants
                )
        except (Unfit, Drop, QueryLimitError, *SQL_ERRORS):
            return "the generic tools cannot express it"
        solved.join, solved.chains = join, chains
        return ""


def _or_drop(work: Callable[..., _Made], *arguments: object) -> _Made | Drop:
    """A refusal as a value, so that it is cached like a result."""
    try:
        return work(*arguments)
    except (Drop, RecursionError) as drop:
        return drop if isinstance(drop, Drop) else Drop(UNSUPPORTED)


def _counted(query: exp.Query) -> exp.Query:
    """The number of a query's rows."""
    count = exp.alias_(exp.Count(this=exp.Star()), "count", quoted=True)
    query.set("order", None)
    if (
        isinstance(query, exp.Select)
        and not is_aggregated(query)
        and not (query.args.get("distinct") or query.args.get("offset"))
    ):
        query.set("limit", None)
        return query.select(count, append=False)
    return exp.select(count).from_(query.subquery("result"))


def _skips(single: Use, nested: Use) -> bool:
    """Whether an endpoint that is served anyway answers a nested question in one call."""
    same_answer = single.rows == nested.rows and single.shape.endpoint.columns == nested.shape.endpoint.columns
    return single.shape is nested.shape or (
        same_answer and all(v in nested.arguments.values() for v in single.arguments.values())
    )
