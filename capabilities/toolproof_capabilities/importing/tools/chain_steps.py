"""The clauses of SQL as steps of a chain: filters, transforms, sorts and groups on the task's joined table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, replace

from sqlglot import exp

from toolproof_apis.query.operations import DATE_PARTS
from toolproof_apis.query.result import Result
from toolproof_apis.query.schema import Ref
from toolproof_apis.query.table import COUNT
from toolproof_apis.tools.chain import Chain
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.handles import OPENING_HANDLE
from toolproof_apis.tools.tool import Collection, Json
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.joins import Unfit
from toolproof_capabilities.importing.sql.tree import Node, SqlAggregate, clause, sources

_ROW_COUNT = SqlAggregate(COUNT, None, False)


@dataclass(frozen=True)
class ChainTable:
    """A table in a chain, with the column that holds each expression."""

    handle: str
    names: Mapping[Node, str]
    limit: int | None = None
    """Only this many first rows count. No tool cuts a table, so the next call must be one that reads it."""


class ChainSteps(ABC):
    """A chain in the making, which runs as far as an output is wanted."""

    def __init__(self, toolbox: Toolbox, collection: Collection, most_values: int) -> None:
        assert toolbox.scan is not None
        self.chain = Chain(collection)
        self.constants: list[tuple[Node, Json]] = []
        """Each constant that a filter uses, with what it is compared to."""
        self._scan = toolbox.scan
        self._description = toolbox.home.domain.description
        self._executor = Executor(toolbox)
        self._results: list[Result] = []
        self._most_values = most_values

    @abstractmethod
    def looked_up(self, query: Node, *, many: bool) -> Json:
        """A subquery's value, or its different values."""

    def output(self, index: int) -> Json:
        """What a call gives."""
        self._results += map(self._executor.replay, self.chain.calls[len(self._results) :])
        output = self._results[index].output
        if any(result.error for result in self._results):
            raise Unfit
        return output

    def passable(self, output: Json) -> Json:
        """An output that an agent sees whole, and so can pass on."""
        if isinstance(output, dict) or (isinstance(output, list) and len(output) > self._most_values):
            raise Unfit
        return output

    def name(self, rows: ChainTable, node: Node) -> str:
        """The column that holds an expression."""
        if (name := rows.names.get(node.unnest())) is None:
            raise Unfit
        return name

    def opened(self, select: Node) -> ChainTable:
        """The task's table, without the rows that it has only because it left-joins what this SELECT inner-joins."""
        names: dict[Node, str] = {
            exp.column(ref.column, ref.alias, quoted=True): f.name for ref, f in self._scan.fields.items()
        }
        handle = OPENING_HANDLE
        inner = {s.alias for s in sources(select) if not (isinstance(s.parent, exp.Join) and s.parent.side)}
        tests = filter(None, map(tree.test_of, clause(select, "where")))
        tested = {t.subject.text("table") for t in tests if not any(isinstance(v, exp.Null) for v in t.values)}
        for link in self._scan.table.join.links:
            if link.kind == "left" and link.alias in inner - tested and link.on:
                handle = self.chain.filter(
                    handle, self._scan.fields[Ref(link.alias, link.on[0][2])].name, "not_equal_to", None
                )
        return ChainTable(handle, names)

    def repeated_key(self, rows: ChainTable, select: Node) -> str | None:
        """The key of a SELECT's one table, if the task's table may repeat its rows."""
        first, *others = sources(select) or [exp.null()]
        if others or not isinstance(first, exp.Table) or not self._scan.table.join.links:
            return None
        key = self._description.table(first.name).key
        return rows.names.get(exp.column(key[0], first.alias, quoted=True)) if len(key) == 1 else None

    def filter(self, rows: ChainTable, conditions: Sequence[Node]) -> ChainTable:
        """The rows that meet every condition. One that must transform a column comes last, as it overwrites it."""
        plain = [c for c in conditions if (test := tree.test_of(c)) and test.subject in rows.names]
        for condition in plain + [condition for condition in conditions if condition not in plain]:
            rows = (
                self._either(rows, condition)
                if isinstance(condition, exp.Or)
                else self._test(rows, tree.test_of(condition))
            )
        return rows

    def keep(self, rows: ChainTable, subject: Node, operation: str, value: Json) -> ChainTable:
        """One filter."""
        rows = self.computed(rows, subject)
        return replace(rows, handle=self.chain.filter(self._whole(rows), self.name(rows, subject), operation, value))

    def sort(self, rows: ChainTable, keys: Sequence[Node]) -> ChainTable:
        """Sorts are stable, so the last key goes first."""
        for key in reversed(keys):
            rows = self.computed(rows, key.this)
            rows = replace(
                rows, handle=self.chain.sort(self._whole(rows), self.name(rows, key.this), not key.args.get("desc"))
            )
        return rows

    def group(self, rows: ChainTable, keys: Sequence[Node], aggregate: Node | None) -> ChainTable:
        """One row for each value of the keys, with the aggregate."""
        measure = tree.measure_of(aggregate) if aggregate else _ROW_COUNT
        if measure is None:
            raise Unfit
        for needed in filter(None, [*keys, measure.operand]):
            rows = self.computed(rows, needed)
        names = {key: self.name(rows, key) for key in keys}
        over = self.name(rows, measure.operand) if measure.operand else None
        handle = self.chain.group(
            self._whole(rows), list(dict.fromkeys(names.values())), measure.operation, over, measure.distinct
        )
        return ChainTable(
            handle, names | ({aggregate: over if over and measure.operation != COUNT else COUNT} if aggregate else {})
        )

    def conditional(self, rows: ChainTable, measure: SqlAggregate) -> tuple[ChainTable, SqlAggregate]:
        """A conditional count or sum as a plain one over fewer rows."""
        operation, operand, distinct = measure
        while isinstance(operand, exp.Paren) or (isinstance(operand, exp.Cast) and tree.type_of(operand) == "real"):
            operand = operand.this
        if operation == "sum" and isinstance(operand, exp.Predicate | exp.Connector | exp.Not):
            return self.filter(rows, tree.parts(operand)), _ROW_COUNT
        if (chosen := tree.branches(operand)) is None:
            return rows, SqlAggregate(operation, operand, distinct)
        condition, then, otherwise = chosen
        nothing = ("NULL", "0", "0.0") if operation == "sum" else ("NULL",)
        if then.sql() in nothing:
            condition, then, otherwise = exp.Not(this=condition.copy()), otherwise, then
        counting = (
            tree.is_constant(then)
            and not distinct
            and (operation == COUNT or (operation == "sum" and tree.constant(then) == 1))
        )
        if otherwise.sql() not in nothing:
            raise Unfit
        return self.filter(rows, tree.parts(condition)), _ROW_COUNT if counting else SqlAggregate(
            operation, then, distinct
        )

    def computed(self, rows: ChainTable, node: Node) -> ChainTable:
        """The table with a column for an expression, which takes the place of the column that it is made from."""
        if (node := node.unnest()) in rows.names:
            return rows
        kind, options = _transform(node)
        inner = node.this.this if isinstance(node.this, exp.TsOrDsToTimestamp) else node.this
        name = self.name(rows := self.computed(rows, inner), inner)
        names = {known: column for known, column in rows.names.items() if column != name}
        return ChainTable(self.chain.transform(self._whole(rows), name, kind, **options), names | {node: name})

    def _whole(self, rows: ChainTable) -> str:
        if rows.limit is not None:
            raise Unfit
        return rows.handle

    def _test(self, rows: ChainTable, test: tree.Test | None) -> ChainTable:
        if test is None or test.operation == "not_like":
            raise Unfit
        subject, operation, values = test
        many = operation in ("in", "not_in")
        if values and isinstance(values[0], exp.Subquery):
            if many and (joined := self._joined_key(subject, values[0].unnest())) is not None:
                absent = "equal_to" if operation == "not_in" else "not_equal_to"
                if absent == "equal_to" or self._is_single(joined):
                    return self.keep(rows, joined, absent, None)
            return self.keep(rows, subject, operation, self.looked_up(values[0], many=many))
        if not all(map(tree.is_constant, values)):
            raise Unfit
        given = [tree.constant(value) for value in values]
        self.constants += [(subject, value) for value in given]
        return self.keep(rows, subject, operation, given if many else given[0])

    def _joined_key(self, subject: Node, query: Node) -> exp.Column | None:
        """For `x IN (SELECT y FROM t)`, the column y, if the task's table left-joins t on exactly that."""
        key = tree.outputs(query)[0]
        whole = len(sources(query)) == 1 and not any(query.args.get(name) for name in ("where", "having", "limit"))
        if whole and isinstance(key, exp.Column) and isinstance(subject, exp.Column):
            for link in self._scan.table.join.links:
                if (link.kind, link.alias, link.on) == ("left", key.table, ((subject.table, subject.name, key.name),)):
                    return key
        return None

    def _is_single(self, column: exp.Column) -> bool:
        place = tree.stored(column)
        return place is not None and self._description.table(place.table).key == [place.column]

    def _either(self, rows: ChainTable, condition: Node) -> ChainTable:
        """OR: the rows that meet the first choice, then those that meet the next and were not yet taken."""
        first, *others = tree.parts(condition, exp.Or)
        taken, earlier = self.filter(rows, tree.parts(first)), [first]
        for choice in others:
            more = self.filter(rows, tree.parts(choice))
            for before in earlier:
                if self._overlap(more, before):
                    more = self._test(more, tree.test_of(exp.Not(this=before.copy())))
            taken = replace(taken, handle=self.chain.concatenate(taken.handle, more.handle))
            earlier.append(choice)
        return taken

    def _overlap(self, rows: ChainTable, condition: Node) -> bool:
        """Whether any of the rows meets a condition. The calls that find out are no part of the chain."""
        trial = copy(self)
        trial.chain, trial.constants, trial._results = deepcopy(self.chain), [], []
        trial._executor = Executor(self._executor.toolbox)
        both = trial.filter(rows, tree.parts(condition))
        return bool(trial.output(trial.chain.aggregate(both.handle, COUNT, None, False)))


def _transform(node: Node) -> tuple[str, dict[str, Json]]:
    if isinstance(node, exp.Abs):
        return "abs", {}
    if isinstance(node, exp.TimeToStr) and node.text("format") in DATE_PARTS:
        return "datetime", {"pattern": node.text("format")}
    if isinstance(node, exp.Substring):
        start, length = node.args.get("start"), node.args.get("length")
        if start and start.is_int and (length is None or length.is_int):
            first = int(start.name) - (int(start.name) > 0)
            end = first + int(length.name) if length else 0
            return "substring", {"start_index": first} | (
                {"end_index": end} if end and (end > 0) == (first >= 0) else {}
            )
    raise Unfit
