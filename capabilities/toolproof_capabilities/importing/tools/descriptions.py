"""An imported endpoint's description. It says all that its query does, so that near misses can be told apart."""

from __future__ import annotations

import re

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from toolproof_apis.query.operations import DATE_PARTS
from toolproof_apis.query.schema import explain
from toolproof_capabilities.importing.columns import Columns
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.normalising import link_of
from toolproof_capabilities.importing.sql.tree import Node, clause, outputs, sources, stored
from toolproof_capabilities.importing.tools.names import spaced
from toolproof_capabilities.wording.english import series

_TESTS = {
    "equal_to": "is",
    "not_equal_to": "is not",
    "greater_than": "is strictly above",
    "less_than": "is strictly below",
    "greater_than_equal_to": "is at least",
    "less_than_equal_to": "is at most",
    "in": "is among",
    "not_in": "is not among",
    "like": "matches",
    "not_like": "does not match",
}
_PATTERNS = {("%", "%"): "contain", ("", "%"): "start with", ("%", ""): "end with", ("", ""): "equal"}
_MEASURES = {"sum": "total", "mean": "mean", "min": "minimum", "max": "maximum"}
_SIGNS = {"add": "plus", "subtract": "minus", "multiply": "times", "divide": "divided by"}
_COMPOUNDS = {
    "union": "rows that are in either of two lists",
    "intersect": "rows that are in both of two lists",
    "except": "rows of a first list that are not in a second",
}
_SIDES = {"LEFT": "if any; ", "RIGHT": "right join; ", "FULL": "full join; "}
_LONGEST_NOTE = 240


class QueryWording:
    """Words for one query and its parts."""

    def __init__(self, columns: Columns, query: Node) -> None:
        self._columns = columns
        self._query = query.unnest()
        self._sources = sources(self._query)

    def description(self) -> str:
        """All that the query does, then the source's notes on the columns that it returns."""
        text = self._sentence()
        places = dict.fromkeys(filter(None, map(stored, outputs(self._query))))
        noted = [self._columns[place] for place in places if self._columns[place].note or self._columns[place].meanings]
        notes = [" ".join(explain(column).split())[:_LONGEST_NOTE].rstrip(".") for column in noted]
        return text[0].upper() + text[1:] + "." + (f" Columns: {' | '.join(notes)}." if notes else "")

    def phrase(self, node: Node) -> str:
        """An expression or a condition in words."""
        if isinstance(node, exp.Column):
            return self.phrase(node.meta["means"]) if "means" in node.meta else self._column(node)
        if isinstance(node, exp.Literal):
            return f"`{node.meta['lifted'].name}`" if "lifted" in node.meta else node.sql()
        if isinstance(node, exp.Query):
            return f"({QueryWording(self._columns, node)._sentence()})"
        if isinstance(node, exp.Paren | exp.Cast):
            inner = self.phrase(node.this)
            whole = isinstance(node, exp.Cast) and tree.type_of(node) == "integer"
            return f"({inner})" if isinstance(node, exp.Paren) else f"the whole part of {inner}" if whole else inner
        if isinstance(node, exp.Connector):
            return f"{self.phrase(node.left)} {node.key} {self.phrase(node.right)}"
        if test := tree.test_of(node):
            return self._test(test)
        if measure := tree.measure_of(node):
            return self._measure(measure)
        return self._computed(node)

    def _column(self, column: exp.Column) -> str:
        """A column's name, after its table's where that is needed."""
        name, table = column.meta.get("called") or spaced(column.name), spaced(column.table)
        tables = [source for source in self._sources if isinstance(source, exp.Table)]
        holders = [
            t.alias
            for t in tables
            if any(c.name.lower() == column.name.lower() for c in self._columns.description.table(t.name).columns)
        ]
        place = stored(column)
        if place and place.table != column.table and table.endswith(name):
            return table
        plain = holders == [column.table] and (
            len(tables) == 1 or " " in name or name in table or column.name.lower() not in ("name", "id")
        )
        if plain or name in ("name", "id"):
            return name if plain else f"{table} {name}"
        return f"{name} in {table}"

    def _computed(self, node: Node) -> str:
        if type(node) in tree.ARITHMETIC:
            whole = " (rounded down)" * (
                isinstance(node, exp.Div) and tree.type_of(node) == "integer" and bool(node.args.get("typed"))
            )
            return (
                f"{self.phrase(node.this)} {_SIGNS[tree.ARITHMETIC[type(node)]]} {self.phrase(node.expression)}{whole}"
            )
        if chosen := tree.branches(node):
            return "({1} if {0}, else {2})".format(*map(self.phrase, chosen))
        if isinstance(node, exp.Round):
            return f"{self.phrase(node.this)}, rounded to {node.text('decimals') or 0} decimals"
        if isinstance(node, exp.TimeToStr):
            moment, pattern = (
                self.phrase(node.this.this if isinstance(node.this, exp.TsOrDsToTimestamp) else node.this),
                node.text("format"),
            )
            return f"the {DATE_PARTS[pattern]} of {moment}" if pattern in DATE_PARTS else f"{moment} written {pattern}"
        if isinstance(node, exp.DPipe):
            return f"{self.phrase(node.this)} followed by {self.phrase(node.expression)}"
        if isinstance(node, exp.Filter):
            return f"({self.phrase(node.this)} where {self.phrase(node.expression.this)})"
        if isinstance(node, exp.ArrayContains):
            return f"{self.phrase(node.this)} include {self.phrase(node.expression)}"
        if isinstance(node, exp.TimestampTrunc | exp.DateTrunc):
            return f"the start of the {node.text('unit').lower()} of {self.phrase(node.this)}"
        if isinstance(node, exp.Extract):
            part = node.name.lower()
            return f"the {'seconds in' if part == 'epoch' else part + ' of'} ({self.phrase(node.expression)})"
        if isinstance(node, exp.Not):
            return f"not {self.phrase(node.this)}"
        if isinstance(node, exp.Exists):
            return f"there is any {self.phrase(node.this)}"
        if isinstance(node, exp.Ordered):
            return f"{self.phrase(node.this)} {'descending' if node.args.get('desc') else 'ascending'}"
        return self._as_sql(node)

    def _as_sql(self, node: Node) -> str:
        """What has no words here is said in SQL, which leaves nothing out."""

        def plain(part: Node) -> Node:
            worded = isinstance(part, exp.Column | exp.Query) or "lifted" in part.meta
            return exp.Var(this=self.phrase(part)) if worded else part

        return node.transform(plain).sql("sqlite", unsupported_level=ErrorLevel.IGNORE)

    def _test(self, test: tree.Test) -> str:
        subject, first = self.phrase(test.subject), next(iter(test.values), exp.null())
        if isinstance(first, exp.Null):
            return f"{subject} is {'empty' if test.operation == 'equal_to' else 'filled'}"
        if test.operation.endswith("like") and (lifted := first.meta.get("lifted")):
            verb = _PATTERNS[lifted.before, lifted.after]
            verb = f"does not {verb}" if test.operation == "not_like" else re.sub(r"^\w+", r"\g<0>s", verb)
            return f"{subject} {verb} `{lifted.name}` (in any case)"
        return f"{subject} {_TESTS[test.operation]} {' or '.join(map(self.phrase, test.values))}"

    def _measure(self, measure: tree.SqlAggregate) -> str:
        operation, operand, distinct = measure
        if operand is None:
            return "number of rows"
        if operation == "sum" and tree.type_of(operand) == "boolean" and not stored(operand):
            return f"(number of rows where {self.phrase(operand)})"
        if (chosen := tree.branches(operand)) and not distinct:
            _, then, otherwise = (part.sql() for part in chosen)
            if (operation, otherwise) == ("count", "NULL") or (operation, then, otherwise) == ("sum", "1", "0"):
                return f"(number of rows where {self.phrase(chosen[0])})"
        what = "distinct " * distinct + self.phrase(operand)
        return (
            f"count of {what}"
            if operation == "count"
            else f"{_MEASURES[operation]} {what}".replace("total total", "total")
        )

    def _sentence(self) -> str:
        query = self._query
        if isinstance(query, exp.SetOperation):
            left, right = (QueryWording(self._columns, side)._sentence() for side in (query.left, query.right))
            repeats = "" if query.args.get("distinct") else ", repeats included"
            text = f"{_COMPOUNDS[query.key]}{repeats}. First: {left}. Second: {right}"
        else:
            text = "distinct " * bool(query.args.get("distinct")) + series(list(map(self.phrase, outputs(query))))
            text += f" from {self._tables()}" if self._sources else ""
        for name, opening in (
            ("where", "where"),
            ("group", "for each"),
            ("having", "only groups where"),
            ("order", "sorted by"),
        ):
            if found := clause(query, name):
                phrases = (
                    f"({self.phrase(p)})" if isinstance(p, exp.Or) and found[1:] else self.phrase(p) for p in found
                )
                text += f", {opening} " + (", then " if name == "order" else " and ").join(phrases)
        if offset := tree.offset_of(query):
            text += f", skipping {offset}"
        if limit := query.args.get("limit"):
            text += ", first row only" if tree.limit_of(query) == 1 else f", first {self.phrase(limit.expression)} rows"
        return text

    def _tables(self) -> str:
        named = []
        for source in self._sources:
            text = spaced(source.name) if isinstance(source, exp.Table) else self.phrase(source)
            if isinstance(source, exp.Table) and source.alias != source.name:
                text += f" as {spaced(source.alias)}"
            if isinstance(join := source.parent, exp.Join):
                keys = [self._link(part) for part in tree.parts(join.args.get("on"))]
                text += f" ({_SIDES.get(join.side, '')}{'on ' + ' and '.join(keys) if keys else 'every row'})"
            named.append(text)
        return named[0] + (f" joined to {series(named[1:])}" if named[1:] else "")

    def _link(self, condition: Node) -> str:
        pair = link_of(condition)
        return " = ".join(dict.fromkeys(spaced(column.name) for column in pair)) if pair else self.phrase(condition)
