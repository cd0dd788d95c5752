"""A bound query as DuckDB's SQL, with a total order and a fixed choice wherever SQL leaves one open."""

from __future__ import annotations

from typing import Literal

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from toolproof_capabilities.importing.columns import Columns
from toolproof_capabilities.importing.sql.sqlite_semantics import carry_over, divide_integers
from toolproof_capabilities.importing.sql.tree import (
    Node,
    aggregates,
    bare_columns,
    clause,
    is_aggregated,
    is_constant,
    outputs,
    sources,
)

Pick = Literal["first", "least", "greatest"]
"""Which row of its group gives an ungrouped column."""


def translate(
    query: Node,
    columns: Columns,
    dialect: str,
    *,
    parameters: bool = False,
    pick: Pick = "first",
    last_group: bool = False,
) -> str:
    """With `parameters`, lifted constants become `$name`. With `last_group`, the greatest key wins a tie."""
    query = query.unnest().copy()
    for level in reversed(list(query.find_all(exp.Select, exp.SetOperation))):
        if isinstance(level, exp.Select):
            _group_distinct(level)
        if dialect == "sqlite" and is_scalar_subquery(level) and not level.args.get("limit"):
            level.limit(1, copy=False)
        if level is query or level.args.get("limit") or level.args.get("offset"):
            _break_ties(level, last_group)
        if isinstance(level, exp.Select):
            _pick_rows(level, pick)
        elif isinstance(level.this, exp.SetOperation) and dialect == "sqlite":
            # SQLite takes compounds from left to right, where DuckDB takes INTERSECT first.
            level.set("this", exp.Subquery(this=level.this))
    if dialect == "sqlite":
        carry_over(query, columns)
    else:
        divide_integers(query)
    for value in list(query.find_all(exp.Literal)):
        if parameters and (lifted := value.meta.get("lifted")):
            value.replace(lifted.placeholder())
        elif not value.is_string and value.name.startswith("-"):
            value.replace(exp.Paren(this=value.copy()))
    return query.sql("duckdb", copy=False, unsupported_level=ErrorLevel.IGNORE)


def is_scalar_subquery(query: Node) -> bool:
    """Whether one value of a subquery is used, although it may have several rows."""
    wrapper = query.parent
    if not isinstance(wrapper, exp.Subquery) or wrapper.arg_key == "query":
        return False
    single = isinstance(query, exp.Select) and is_aggregated(query) and not query.args.get("group")
    return not single and not isinstance(
        wrapper.parent, exp.From | exp.Join | exp.Query | exp.Any | exp.All | exp.Exists
    )


def _row_order(select: Node) -> list[Node]:
    """The order in which rows are stored; nothing if a source is a subquery."""
    tables = sources(select)
    return (
        [exp.column("rowid", t.alias, quoted=True) for t in tables]
        if all(isinstance(t, exp.Table) for t in tables)
        else []
    )


def _group_distinct(select: exp.Select) -> None:
    """DISTINCT with a sort key that it does not show is a grouping, in which that key is an ungrouped column."""
    shown = outputs(select)
    hidden = any(key.this not in shown for key in clause(select, "order"))
    if select.args.get("distinct") and hidden and not is_aggregated(select):
        select.set("distinct", None)
        select.set("group", exp.Group(expressions=[e.copy() for e in shown if not is_constant(e)]))


def _break_ties(query: Node, last_group: bool) -> None:
    keys: list[Node] = [exp.Literal.number(n + 1) for n in range(len(outputs(query)))]
    if isinstance(query, exp.Select) and not query.args.get("distinct"):
        if is_aggregated(query):
            keys = [key.copy() for key in clause(query, "group") if not is_constant(key)]
        else:
            keys = _row_order(query) or keys
    if keys:
        ties = [exp.Ordered(this=key, desc=last_group, nulls_first=not last_group) for key in keys]
        query.set("order", exp.Order(expressions=clause(query, "order") + ties))


def _pick_rows(select: exp.Select, pick: Pick) -> None:
    """An ungrouped column comes from the row with the query's MIN or MAX, and failing that from the first."""
    if not is_aggregated(select):
        return
    extremes = [node for node in aggregates(select) if isinstance(node, exp.Min | exp.Max)][-1:]
    for column in bare_columns(select):
        keys = [exp.Ordered(this=e.this.copy(), desc=isinstance(e, exp.Max), nulls_first=False) for e in extremes]
        ties = (_row_order(select) if pick == "first" else []) or [column.copy()]
        keys += [exp.Ordered(this=key, desc=pick == "greatest", nulls_first=pick != "greatest") for key in ties]
        first = exp.First(this=exp.Order(this=column.copy(), expressions=keys))
        first.meta["type"] = column.meta.get("type")
        column.replace(first)
