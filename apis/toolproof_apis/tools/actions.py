"""What each tool of the two collections does. An action checks its arguments, and runs no query until asked."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from toolproof_apis.query import steps
from toolproof_apis.query.lineage import Reading, first_rows
from toolproof_apis.query.operations import AGGREGATES, ARITHMETIC, CONDITIONS, POSITIONS
from toolproof_apis.query.result import Pending
from toolproof_apis.query.table import Field, LazyTable
from toolproof_apis.query.values import as_boolean, as_integer, as_number, as_text, invalid, stable
from toolproof_apis.tools.arguments import as_object, check_names
from toolproof_apis.tools.tool import Json, ToolError
from toolproof_apis.tools.world import NewTable, World
from toolproof_databases.domain import Domain

_MOST_DECIMALS = 12


@dataclass(frozen=True)
class Request:
    """One call's arguments, read as the types that actions need. A null optional argument counts as absent."""

    arguments: Mapping[str, Json]
    world: World

    def table(self, name: str = "data_label") -> LazyTable:
        return self.world.handles.table(self.arguments[name])

    def field(self, table: LazyTable) -> Field:
        return table.field(as_text("key_name", self.arguments.get("key_name")))

    def fields(self, table: LazyTable, name: str) -> tuple[Field, ...]:
        value = self.arguments.get(name) or []
        names = value if isinstance(value, list) else [value]
        return tuple(dict.fromkeys(table.field(as_text(name, item)) for item in names))

    def choice(self, name: str, valid: Iterable[str]) -> str:
        value, choices = self.arguments[name], list(valid)
        if not isinstance(value, str) or value not in choices:
            raise invalid(name, value, "one of " + ", ".join(choices))
        return value

    def flag(self, name: str) -> bool:
        return self.arguments.get(name) is not None and as_boolean(name, self.arguments[name])

    def count(self) -> int | None:
        """The number of first rows that `limit` or `n` asks for; None for all."""
        name = "n" if "n" in self.arguments else "limit"
        number = -1 if self.arguments.get(name) is None else as_integer(name, self.arguments[name])
        if number < -1:
            raise invalid(name, number, "0 or more, or -1 for all")
        return None if number == -1 else number

    def array(self, name: str) -> list[Json]:
        value = self.world.handles.value(self.arguments[name])
        if not isinstance(value, list) or any(isinstance(item, dict | list) for item in value):
            raise invalid(name, value, "an array of plain values")
        for item in value:
            if item is not None and not isinstance(item, bool):
                as_text(name, item)
        return value


def _filter(request: Request) -> NewTable:
    table, value = request.table(), request.arguments["value"]
    if isinstance(value, str) and value.startswith("$"):
        value = request.world.handles.value(value)
    condition = steps.condition(request.field(table), request.choice("condition", CONDITIONS), value)
    return NewTable("filtered", table.where(condition))


def _sort(request: Request) -> NewTable:
    table, ascending = request.table(), request.flag("ascending")
    if request.arguments.get("ranking_array"):
        return NewTable("sorted", steps.ranked(table, request.array("ranking_array"), ascending))
    return NewTable("sorted", table.sorted_by(request.field(table), ascending))


def _transform(request: Request) -> NewTable:
    table = request.table()
    field, kind = request.field(table), request.choice("operation_type", ("substring", "abs", "datetime"))
    options = as_object("operation_args", request.arguments.get("operation_args"))
    options = {name: value for name, value in options.items() if value is not None}
    check_names(kind, options, {"substring": ("start_index", "end_index"), "datetime": ("pattern",)}.get(kind, ()), ())
    options |= request.arguments
    if kind == "substring":
        end = None if options.get("end_index") is None else as_integer("end_index", options["end_index"])
        field = steps.substring(field, as_integer("start_index", options.get("start_index", 0)), end)
    elif kind == "datetime":
        field = steps.date_part(field, as_text("pattern", options.get("datetime_pattern", options.get("pattern"))))
    else:
        field = steps.absolute(field)
    return NewTable("transformed", table.replacing(field))


def _concatenate(request: Request) -> NewTable:
    return NewTable("concatenated", steps.concatenated(request.table("data_label_1"), request.table("data_label_2")))


def _aggregate(request: Request) -> NewTable | Pending:
    table, operation = request.table(), request.choice("aggregation_operation", AGGREGATES | POSITIONS)
    if (limit := request.count()) is not None:
        table = table.stacked(limit=limit)
    keys = request.fields(table, "group_by")
    if operation in POSITIONS:
        if keys:
            raise ToolError("invalid_argument", f"{operation} takes no group_by. Use min or max, or sort the table.")
        return _position(table, request.field(table), operation == "argmin", request.world.domain)
    field = request.field(table) if request.arguments.get("key_name") not in (None, "") else None
    if field is None and request.flag("distinct") and not keys:
        table = table.distinct(table.fields)
    grouped = table.grouped(keys, steps.aggregate(operation, field, request.flag("distinct")))
    if grouped.fields[-1].name in (key.name for key in keys):
        raise ToolError("invalid_argument", f"The result's column, {grouped.fields[-1].name}, cannot be in group_by.")
    if keys:
        return NewTable("aggregated", grouped)
    reading = Reading(grouped, grouped.fields, 1)
    return Pending(lambda: reading.fetch(request.world.domain)[0][0][0], reading)


def _position(table: LazyTable, field: Field, smallest: bool, domain: Domain) -> Pending:
    def compute() -> Json:
        numbered = table.stacked()
        filled = numbered.where(steps.condition(numbered.field(field.name), "not_equal_to", None))
        rows = domain.query(filled.sorted_by(filled.field(field.name), smallest).sql(["source.position - 1"], limit=1))
        return rows[0][0] if rows else None

    return Pending(compute, Reading(table.sorted_by(field, smallest), (), 1))


def _retrieve(request: Request) -> Pending:
    table = request.table()
    fields = request.fields(table, "key_name")
    if not fields:
        raise invalid("key_name", request.arguments["key_name"], "a column or a list of columns")
    if request.flag("distinct"):
        table = table.distinct(fields)
        fields = table.fields
    reading = first_rows(table, fields, request.count(), request.world.limits.rows)

    def compute() -> Json:
        rows, total = reading.fetch(request.world.domain)
        columns = {field.name: [row[number] for row in rows] for number, field in enumerate(fields)}
        values = columns if isinstance(request.arguments["key_name"], list) else columns[fields[0].name]
        return {"values": values, "truncated": True, "total": total} if total > len(rows) else values

    return Pending(compute, reading)


def _unique(request: Request) -> Pending:
    values = list({json.dumps(value): value for value in request.array("unique_array")}.values())
    return Pending(lambda: values)


def _truncate(request: Request) -> Pending:
    values = request.array("truncate_array")[: request.count()]
    return Pending(lambda: values)


def _calculate(request: Request) -> Pending:
    operation = ARITHMETIC[request.choice("operation", ARITHMETIC)]
    left, right = (request.world.handles.value(request.arguments[name]) for name in ("input_1", "input_2"))
    places = request.arguments.get("decimals")
    if places is not None and not 0 <= (places := as_integer("decimals", places)) <= _MOST_DECIMALS:
        raise invalid("decimals", places, f"from 0 to {_MOST_DECIMALS}")
    lengths = {len(operand) for operand in (left, right) if isinstance(operand, list)}
    if len(lengths) > 1:
        raise ToolError("invalid_argument", f"The arrays must be of one length, not {len(left)} and {len(right)}.")

    def one(a: Json, b: Json) -> float:
        try:
            number = operation(as_number("input_1", a), as_number("input_2", b))
        except ZeroDivisionError:
            raise ToolError("invalid_argument", "`input_2` is 0, and nothing can be divided by 0.") from None
        if not math.isfinite(number):
            raise ToolError("invalid_argument", "The result is too large to be a number.")
        number = stable(number if abs(number) < 2**63 else float(number))
        if places is None or number == int(number):
            return number
        return float(Decimal(repr(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP))

    def spread(operand: Json) -> list[Json]:
        return operand if isinstance(operand, list) else [operand] * max(lengths)

    value = list(map(one, spread(left), spread(right))) if lengths else one(left, right)
    return Pending(lambda: value)


ACTIONS: dict[str, Callable[[Request], NewTable | Pending]] = {
    "filter": _filter,
    "sort": _sort,
    "transform": _transform,
    "concatenate": _concatenate,
    "aggregate": _aggregate,
    "retrieve": _retrieve,
    "unique": _unique,
    "truncate": _truncate,
    "calculate": _calculate,
}
