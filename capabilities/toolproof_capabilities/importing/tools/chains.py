"""A query as a chain of generic tools. Calls run as they are written, since later ones take earlier outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from sqlglot import exp

from toolproof_apis.query.table import COUNT
from toolproof_apis.query.values import same_value
from toolproof_apis.tools.handles import OPENING_HANDLE
from toolproof_apis.tools.tool import Collection, Json
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.importing.engines.sqlite_source import Rows
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.joins import Unfit
from toolproof_capabilities.importing.sql.tree import Node, clause, outputs, sources
from toolproof_capabilities.importing.tools.chain_steps import ChainSteps, ChainTable


class ChainWriter(ChainSteps):
    """Writes one chain. `truth` gives a subquery's rows, to see that the joined table does not distort them."""

    def __init__(
        self, toolbox: Toolbox, collection: Collection, most_values: int, truth: Callable[[Node], Rows]
    ) -> None:
        super().__init__(toolbox, collection, most_values)
        self._truth = truth
        self.facts: list[int] = []
        """The calls that read from the table what the answer is made of."""
        self.lookups = 0
        """How many values had to be looked up before a filter could use them."""

    def write(self, query: Node, *, as_set: bool = False) -> list[int]:
        """Add a query's calls, and return those whose outputs are its columns."""
        query = query.unnest()
        if tree.offset_of(query):
            raise Unfit
        if isinstance(query, exp.SetOperation):
            rows, shown = self._compound(query)
            keys = [
                exp.Ordered(this=shown[int(k.this.name) - 1].copy(), desc=k.args.get("desc"))
                for k in clause(query, "order")
            ]
            return self._read(self.sort(rows, keys), shown, tree.limit_of(query), bool(query.args.get("distinct")))
        shown, limit = outputs(query), tree.limit_of(query)
        distinct = bool(query.args.get("distinct")) or (as_set and limit is None)
        if not sources(query):
            return [self._number(ChainTable(OPENING_HANDLE, {}), output, query) for output in shown]
        rows = self._rows(query)
        if clause(query, "group"):
            return self._groups(rows, query, distinct)
        if not tree.is_aggregated(query):
            return self._read(self.sort(rows, clause(query, "order")), shown, limit, distinct)
        if not tree.bare_columns(query):
            return [self._number(rows, output, query) for output in shown]
        # Beside one MIN or MAX, other columns are those of the row that has it.
        extreme, *others = tree.aggregates(query)
        if others or not isinstance(extreme, exp.Min | exp.Max):
            raise Unfit
        rows = self.sort(rows, [exp.Ordered(this=extreme.this.copy(), desc=isinstance(extreme, exp.Max))])
        return self._read(rows, [output.this if output == extreme else output for output in shown], 1, False)

    def looked_up(self, query: Node, *, many: bool) -> Json:
        """A subquery's value, or its different values."""
        if tree.is_correlated(query):
            raise Unfit
        facts, self.lookups = self.facts, self.lookups + 1
        self.facts = []
        found = self.output(self.write(query, as_set=many)[0])
        self.facts = facts
        values = found if isinstance(found, list) else [found]
        if many:
            return self.passable([value for value in values if value is not None])
        if not values or values[0] is None or not same_value(values[0], next(iter(self._truth(query)), [None])[0]):
            raise Unfit
        return values[0]

    def _rows(self, select: Node) -> ChainTable:
        """The rows after FROM and WHERE."""
        first, *others = sources(select) or [exp.null()]
        if isinstance(first, exp.Table):
            return self.filter(self.opened(select), clause(select, "where"))
        if others or not isinstance(first, exp.Subquery):
            raise Unfit
        inner = first.unnest()
        assert isinstance(inner, exp.Query)
        rows, shown = self._selected(inner)
        if inner.args.get("distinct"):
            rows = self.group(rows, shown, None)
        rows = self.sort(rows, clause(inner, "order"))
        names: dict[Node, str] = {
            exp.column(s.alias, first.alias, quoted=True): self.name(rows, e)
            for s, e in zip(inner.selects, shown, strict=True)
        }
        return self.filter(ChainTable(rows.handle, names, tree.limit_of(inner)), clause(select, "where"))

    def _compound(self, query: exp.SetOperation) -> tuple[ChainTable, list[Node]]:
        """The rows of a UNION, INTERSECT or EXCEPT, before repeats are removed."""
        rows, shown = self._side(query.left.unnest())
        if isinstance(query, exp.Union):
            other, theirs = self._side(query.right.unnest())
            if [self.name(other, e) for e in theirs] != [self.name(rows, e) for e in shown]:
                raise Unfit
            return replace(rows, handle=self.chain.concatenate(rows.handle, other.handle)), shown
        # The tools compare one column at a time, so the first stands for the row; the comparison with SQL checks that.
        right = query.right.unnest().copy()
        if isinstance(right, exp.Select):
            right.set("expressions", right.selects[:1])
        operation = "in" if isinstance(query, exp.Intersect) else "not_in"
        return self.keep(rows, shown[0], operation, self.looked_up(right, many=True)), shown

    def _side(self, query: Node) -> tuple[ChainTable, list[Node]]:
        if isinstance(query, exp.Select) and tree.limit_of(query) is not None:
            raise Unfit
        return self._selected(query)

    def _selected(self, query: Node) -> tuple[ChainTable, list[Node]]:
        """An inner query's rows and outputs, before its DISTINCT, ORDER BY and LIMIT."""
        if isinstance(query, exp.SetOperation):
            return self._compound(query)
        rows = self._rows(query)
        if clause(query, "group"):
            rows = self._grouped(rows, query, clause(query, "having"), _measures([query]))
        elif tree.is_aggregated(query):
            raise Unfit
        return rows, outputs(query)

    def _grouped(self, rows: ChainTable, select: Node, having: Sequence[Node], measures: Sequence[Node]) -> ChainTable:
        """The groups that pass. Ungrouped columns become keys too, which changes nothing if the keys decide them."""
        if len(measures) > 1:
            raise Unfit
        keys = [*clause(select, "group"), *tree.bare_columns(select)]
        return self.filter(self.group(rows, keys, measures[0] if measures else None), having)

    def _groups(self, rows: ChainTable, select: Node, distinct: bool) -> list[int]:
        shown, having, order = outputs(select), clause(select, "having"), clause(select, "order")
        limit, key = tree.limit_of(select), clause(select, "group")[0]
        # A table of groups holds one aggregate. With more, those that choose groups first narrow down the rows.
        while len(_measures([*shown, *having, *order])) > 1 and (having or (_measures(order) and limit)):
            chosen = self._grouped(rows, select, having[:1], _measures(having[:1] or order))
            if having:
                having, cut = having[1:], None
            else:
                chosen, order, cut = self.sort(chosen, order), [], limit
            self.lookups += 1
            values = self.output(self.chain.retrieve(chosen.handle, [self.name(chosen, key)], cut, False)[0])
            rows = self.keep(rows, key, "in", self.passable(values))
        first = _measures([*order, *having, *shown])[:1]
        calls = []
        for measures, run in groupby(shown, key=lambda output: _measures([output]) or first):
            table = self.sort(self._grouped(rows, select, having, measures), order)
            calls += self._read(table, list(run), limit, distinct and key not in shown)
        return calls

    def _read(self, rows: ChainTable, shown: Sequence[Node], limit: int | None, distinct: bool) -> list[int]:
        """Calls for these columns, side by side."""
        limit = min((n for n in (limit, rows.limit) if n is not None), default=None)
        if any(type(output.unnest()) in tree.ARITHMETIC for output in shown):
            if distinct:
                raise Unfit
            return [self._calculated(output, lambda e: self._read(rows, [e], limit, False)[0]) for output in shown]
        for output in shown:
            rows = self.computed(rows, output)
        names = [self.name(rows, output) for output in shown]
        runs = [names] if len(set(names)) == len(names) else [[name] for name in names]
        calls = [index for run in runs for index in self.chain.retrieve(rows.handle, run, limit, distinct)]
        self.facts += calls
        return calls

    def _number(self, rows: ChainTable, node: Node, select: Node) -> int:
        """The call that gives an aggregate, or arithmetic on aggregates."""

        def operand(part: Node) -> int:
            if isinstance(part, exp.Subquery) and not tree.is_correlated(part):
                return self.write(part)[0]
            self.facts.append(self._measure(rows, part, select))
            return self.facts[-1]

        return self._calculated(node, operand)

    def _calculated(self, node: Node, operand: Callable[[Node], int], decimals: int | None = None) -> int:
        while isinstance(node, exp.Paren) or (isinstance(node, exp.Cast) and tree.type_of(node) == "real"):
            node = node.this
        if isinstance(node, exp.Round):
            places = node.args.get("decimals") or tree.literal(0)
            if not places.is_int:
                raise Unfit
            return self._calculated(node.this, operand, int(places.name))

        def value(part: Node) -> Json:
            if tree.is_constant(part):
                return tree.constant(part)
            return self.passable(self.output(self._calculated(part, operand)))

        if type(node) in tree.ARITHMETIC:
            return self.chain.calculate(value(node.this), tree.ARITHMETIC[type(node)], value(node.expression), decimals)
        return operand(node) if decimals is None else self.chain.calculate(value(node), "multiply", 1, decimals)

    def _measure(self, rows: ChainTable, node: Node, select: Node) -> int:
        if (measure := tree.measure_of(node)) is None:
            raise Unfit
        rows, (operation, operand, distinct) = self.conditional(rows, measure)
        if operation == COUNT and operand is None and (key := self.repeated_key(rows, select)):
            return self.chain.aggregate(rows.handle, COUNT, key, True)
        rows = self.computed(rows, operand) if operand else rows
        return self.chain.aggregate(
            rows.handle, operation, self.name(rows, operand) if operand else None, distinct, rows.limit
        )


def _measures(nodes: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(measure for node in nodes for measure in tree.aggregates(node)))
