"""Rows as a tool's output, and reading values back out of outputs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from toolproof_apis.query.values import stable, to_json
from toolproof_apis.tools.tool import Json
from toolproof_databases.domain import Domain


def page(columns: Sequence[str], rows: list[list[Json]], total: int) -> Json:
    """Some first rows, and how many there are in all."""
    shown = {"rows": [dict(zip(columns, row, strict=True)) for row in rows], "total": total}
    return shown | ({"truncated": True} if total > len(rows) else {})


def sql_page(
    domain: Domain, source: str, columns: Sequence[str], most: int, arguments: Mapping[str, object] | None = None
) -> Json:
    """The first page of whatever `source` names in a FROM clause."""
    rows = domain.query(f"SELECT * FROM {source} LIMIT {most + 1}", arguments)
    total = domain.query(f"SELECT count(*) FROM {source}", arguments)[0][0] if len(rows) > most else len(rows)
    return page(columns, [[stable(to_json(cell)) for cell in row] for row in rows[:most]], total)


def rows_of(outputs: Sequence[Json]) -> list[list[Json]]:
    """The rows that outputs make when they are put side by side."""
    return [list(row) for row in zip_longest(*(column for output in outputs for column in _columns(output)))]


def leaves(output: Json) -> Iterator[Json]:
    """Every plain value in an output or in arguments."""
    pending = [output]
    while pending:
        item = pending.pop()
        if isinstance(item, dict | list):
            pending.extend(reversed(item.values() if isinstance(item, dict) else item))
        else:
            yield item


def depth_of(value: Json) -> int:
    """How deep lists and objects nest; 0 for a plain value."""
    depth, level = 0, [value] if isinstance(value, dict | list) else []
    while level:
        items = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        depth, level = depth + 1, [item for item in items if isinstance(item, (dict, list))]
    return depth


def _columns(output: Json) -> list[list[Json]]:
    if not isinstance(output, dict):
        return [output if isinstance(output, list) else [output]]
    if isinstance(output.get("rows"), list) and "total" in output:
        return [list(column) for column in zip(*(row.values() for row in output["rows"]), strict=True)]
    if output.get("truncated") is True and "values" in output:
        return _columns(output["values"])
    return [value if isinstance(value, list) else [value] for value in output.values()]
