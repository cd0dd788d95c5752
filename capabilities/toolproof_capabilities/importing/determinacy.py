"""Whether the data determines a query's answer, and in which order."""

from __future__ import annotations

from itertools import accumulate, groupby, pairwise

from sqlglot import exp

from toolproof_apis.query.values import stable
from toolproof_capabilities.families.questions.draft import MAX_ANSWER_ROWS
from toolproof_capabilities.families.questions.verify import same_rows
from toolproof_capabilities.importing.engines.query_runner import QueryRunner
from toolproof_capabilities.importing.engines.sqlite_source import Rows
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.translation import is_scalar_subquery
from toolproof_capabilities.importing.sql.tree import Node, clause, outputs

_RANGES = ("greater_than", "less_than", "greater_than_equal_to", "less_than_equal_to")


def fault_of(query: Node, rows: Rows, data: QueryRunner) -> str | None:
    """Why a query with this result would make an unfair task."""
    if not any(value is not None for row in rows for value in row):
        return "empty result"
    if len(rows) > MAX_ANSWER_ROWS:
        return "long result"
    checks = (_cut, _null_key, _numbers_as_text, _open_choice, _shared_name)
    return next(filter(None, (check(query, rows, data) for check in checks)), None)


def runs_of(query: Node, count: int, data: QueryRunner) -> list[int]:
    """The lengths of the runs of result rows that tie in its order. SQL leaves the order within a run open."""
    if not clause(query, "order") or count < 2:
        return [count]
    start = tree.offset_of(query)
    return [len(list(run)) for _, run in groupby(_sort_keys(query, start + count, data)[start:])]


def in_runs(rows: Rows, runs: list[int]) -> list[Rows]:
    """The rows, cut into runs of these lengths."""
    return [rows[start:end] for start, end in pairwise(accumulate(runs, initial=0))]


def same_result(found: Rows, wanted: Rows, runs: list[int]) -> bool:
    """Whether two results have the same rows, in the same order as far as the query gives one."""
    pairs = zip(in_runs(found, runs), in_runs(wanted, runs), strict=True)
    return len(found) == len(wanted) == sum(runs) and all(same_rows(*pair, ordered=False) for pair in pairs)


def as_stored(rows: Rows) -> Rows:
    """The rows, spelt alike whichever engine gave them: a midnight is its date."""
    return [[v.removesuffix(" 00:00:00") if isinstance(v, str) else v for v in row] for row in rows]


def _sort_keys(query: Node, count: int, data: QueryRunner) -> Rows:
    """The sort keys of the first rows, from before any OFFSET."""
    probe, keys = query.copy(), [key.this for key in clause(query, "order")]
    assert isinstance(probe, exp.Query)
    probe.set("offset", None)
    places = [int(key.name) - 1 for key in keys if key.is_int]
    if isinstance(probe, exp.Select):
        if probe.args.get("distinct") and not tree.is_aggregated(probe):
            probe.set("distinct", None)
            probe.set("group", exp.Group(expressions=[e.copy() for e in outputs(probe) if not tree.is_constant(e)]))
        places = list(range(len(probe.selects), len(probe.selects) + len(keys)))
        probe.select(*(key.copy() for key in keys), copy=False)
    return [[stable(row[place]) for place in places] for row in data.rows(probe.limit(count, copy=False))]


def _cut(query: Node, rows: Rows, data: QueryRunner) -> str | None:
    for level in query.find_all(exp.Select, exp.SetOperation):
        limit, start = tree.limit_of(level), tree.offset_of(level)
        limit = 1 if limit is None and is_scalar_subquery(level) else limit
        if tree.is_correlated(level) or (limit is None and level is not query):
            continue
        end = start + (len(rows) if limit is None else limit)
        if not clause(level, "order"):
            if limit is not None and _leaves_choice(level, limit, data):
                return "LIMIT without an order"
            continue
        keys = _sort_keys(level, end + 1, data)
        if any(0 < edge < len(keys) and keys[edge - 1] == keys[edge] for edge in (start, end)):
            return "tie at the cut"
        # The tools sort empty cells last, and SQLite first.
        if limit is not None and any(None in key for key in keys[:end]):
            return "NULL sort key"
    return None


def _leaves_choice(query: Node, limit: int, data: QueryRunner) -> bool:
    whole = query.copy()
    whole.set("limit", None)
    whole.set("offset", None)
    rows = data.rows(whole)
    return len(rows) > limit and any(row != rows[0] for row in rows)


def _null_key(query: Node, rows: Rows, data: QueryRunner) -> str | None:
    ordered = clause(query, "order") and len(rows) > 1 and tree.limit_of(query) is None
    return "NULL sort key" if ordered and any(None in key for key in _sort_keys(query, len(rows), data)) else None


def _numbers_as_text(query: Node, _rows: Rows, data: QueryRunner) -> str | None:
    compared = [node.this for node in query.find_all(exp.Ordered, exp.Min, exp.Max)]
    compared += [test.subject for test in tree.tests(query) if test.operation in _RANGES]
    places = filter(None, map(tree.stored, compared))
    return "numbers ordered as text" if any(map(data.columns.misorders_numbers, places)) else None


def _open_choice(query: Node, rows: Rows, data: QueryRunner) -> str | None:
    def loose(select: exp.Select) -> bool:
        hidden = select.args.get("distinct") and any(key.this not in outputs(select) for key in clause(select, "order"))
        return bool(hidden or (tree.is_aggregated(select) and tree.bare_columns(select)))

    if any(map(loose, query.find_all(exp.Select))):
        runs = runs_of(query, len(rows), data)
        if not (
            same_result(data.rows(query, "least"), rows, runs) and same_result(data.rows(query, "greatest"), rows, runs)
        ):
            return "an ungrouped column has several values"
    return None


def _shared_name(query: Node, _rows: Rows, data: QueryRunner) -> str | None:
    for test in tree.tests(query):
        place = tree.stored(test.subject)
        if (
            place
            and test.operation == "equal_to"
            and test.values[0].is_string
            and data.columns.names_several(place, test.values[0].name)
        ):
            return "a name fits two rows"
    return None
