"""SLOT-BIRD and SEL-BIRD as data. A SEL tool is a SLOT tool with one choice already made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from toolproof_apis.query.naming import tool_name
from toolproof_apis.query.operations import AGGREGATES, ARITHMETIC, CONDITIONS, DATE_PARTS, POSITIONS
from toolproof_apis.query.result import Pending
from toolproof_apis.query.schema import explain
from toolproof_apis.query.table import COUNT
from toolproof_apis.query.values import invalid
from toolproof_apis.tools.actions import ACTIONS, Request
from toolproof_apis.tools.arguments import check_names, object_schema
from toolproof_apis.tools.tool import Collection, Json, Source, Tool, ToolError
from toolproof_apis.tools.world import NewTable, World
from toolproof_databases.describe.description import Column

MAX_TABLE_SIZE = 60
"""Concatenating a table with itself doubles its SQL, so a few calls could make a query that never ends."""

_COMPUTED = {key: operation.wording for key, operation in AGGREGATES.items()} | POSITIONS
_STRING, _NUMBER = {"type": "string"}, {"type": "number"}
_STRINGS = {"type": "array", "items": _STRING}
_VALUES = {"type": "array", "items": {"anyOf": [_STRING, _NUMBER]}}
_NUMBERS = {"type": "array", "items": _NUMBER}
_OPERAND = {"anyOf": [_NUMBER, _NUMBERS], "description": "A number, or an array of numbers."}
_HANDLE = _STRING | {"description": "The handle of a table, such as retrieved_data_1."}
_START = {"type": "integer", "description": "The first character, counted from 0."}
_END = {"type": "integer", "description": "The character at which to stop; it is not included."}
_PATTERN = _STRING | {"enum": list(DATE_PARTS), "description": "%Y for the year, %m the month, %d the day."}
_RETURNS_TABLE = "Returns a new table's handle, its number of rows and the first three values of each column."
_GROUPS = (
    "Empty cells are skipped. With group_by, returns the handle of a table with one row per group: the group's columns,"
    f" and the result under the name of key_name (or `{COUNT}` for a count)."
)

PARAMETERS: dict[str, Mapping[str, Json]] = {
    "tool_universe_id": _STRING | {"description": "The task's id."},
    "data_label": _HANDLE,
    "data_label_1": _HANDLE,
    "data_label_2": _HANDLE,
    "key_name": _STRING | {"description": "The name of a column."},
    "value": {
        "anyOf": [_STRING, _NUMBER, {"type": "boolean"}, {"type": "null"}, _VALUES],
        "description": "What to compare with. Write dates as YYYY-MM-DD.",
    },
    "condition": _STRING | {"enum": list(CONDITIONS)},
    "ascending": {"type": "boolean", "description": "Smallest first. The default is largest first."},
    "ranking_array": _NUMBERS | {"description": "Sort by these numbers, one per row, in place of the column."},
    "aggregation_operation": _STRING | {"enum": list(_COMPUTED)},
    "distinct": {"type": "boolean", "description": "Take each value only once. The default is false."},
    "limit": {"type": "integer", "description": "Use only this many first rows. The default, -1, is all."},
    "group_by": _STRINGS | {"description": "Columns to group the rows by."},
    "n": {"type": "integer", "description": "How many first values to keep."},
    "operation_type": _STRING | {"enum": ["substring", "abs", "datetime"]},
    "operation_args": {
        "type": "object",
        "properties": {"start_index": _START, "end_index": _END, "pattern": _PATTERN},
        "description": "start_index and end_index for substring, pattern for datetime, nothing for abs.",
    },
    "start_index": _START,
    "end_index": _END,
    "datetime_pattern": _PATTERN,
    "unique_array": _VALUES,
    "truncate_array": _VALUES,
    "input_1": _OPERAND,
    "input_2": _OPERAND,
    "operation": _STRING | {"enum": list(ARITHMETIC)},
    "decimals": {"type": "integer", "description": "Round the result to this many decimal places, halves away from 0."},
}


@dataclass(frozen=True)
class Generic:
    """A tool of a collection: the action that runs it, and the arguments that its name fixes."""

    name: str
    action: str
    description: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    fixed: Mapping[str, Json] = field(default_factory=dict)
    source: ClassVar[Source] = "api"

    def run(self, world: World, arguments: Mapping[str, Json]) -> NewTable | Pending:
        """Check the arguments of a call."""
        check_names(self.name, arguments, self.required + self.optional, self.required)
        if self is GET_DATA:
            if arguments["tool_universe_id"] != world.uuid:
                raise invalid("tool_universe_id", arguments["tool_universe_id"], f"this task's id, {world.uuid}")
            return NewTable("retrieved", world.handles.opening)
        outcome = ACTIONS[self.action](Request({**arguments, **self.fixed}, world))
        if isinstance(outcome, NewTable) and outcome.table.size > MAX_TABLE_SIZE:
            raise ToolError(
                "limit", "The table is made of too many concatenations and groupings. Start a shorter chain."
            )
        return outcome

    def tool(self, more: str = "") -> Tool:
        """What an agent sees."""
        properties = {name: dict(PARAMETERS[name]) for name in self.required + self.optional}
        if self.name == "retrieve_data":
            properties["key_name"] = {"anyOf": [_STRING, _STRINGS], "description": "A column, or a list of columns."}
        return Tool(
            name=self.name, description=self.description + more, parameters=object_schema(properties, self.required)
        )


def getter(column: str, meaning: str) -> Generic:
    """The SEL tool that reads one column."""
    description = f"Returns the values of the column {column} ({meaning}), in the table's order."
    name = tool_name(f"get_{column}")
    return Generic(name, "retrieve", description, ("data_label",), ("n", "distinct"), {"key_name": column})


def _choices(wordings: Mapping[str, str]) -> str:
    return "; ".join(f"{key}: {wording}" for key, wording in wordings.items())


def _sort(name: str, how: str, optional: tuple[str, ...] = (), **fixed: bool) -> Generic:
    description = f"Sorts a table by a column{how}. Ties keep their order, and empty cells go last. {_RETURNS_TABLE}"
    return Generic(name, "sort", description, _COLUMN, (*optional, "ranking_array"), fixed)


def _transform(
    name: str, what: str, required: tuple[str, ...], optional: tuple[str, ...] = (), **fixed: str
) -> Generic:
    description = f"Replaces each value of a column with {what}. {_RETURNS_TABLE}"
    return Generic(name, "transform", description, _COLUMN + required, optional, fixed)


def _aggregate(name: str, what: str, required: tuple[str, ...], **fixed: str) -> Generic:
    grouping = fixed.get("aggregation_operation") not in POSITIONS
    optional = tuple(n for n in ("key_name", "distinct", "limit", "group_by")[: 3 + grouping] if n not in required)
    description = f"Computes, over a column of a table, {what}. {_GROUPS if grouping else ''}".strip()
    return Generic(name, "aggregate", description, ("data_label", *required), optional, fixed)


_COLUMN = ("data_label", "key_name")
GET_DATA = Generic(
    "get_data",
    "open",
    "Opens the task's table as retrieved_data_1, and numbers handles from 1 again.",
    ("tool_universe_id",),
)
_SHARED = (
    Generic(
        "concatenate_data",
        "concatenate",
        f"Puts the rows of the second table below those of the first, duplicates included. {_RETURNS_TABLE}",
        ("data_label_1", "data_label_2"),
    ),
    Generic("select_unique_values", "unique", "Returns an array's values without repeats.", ("unique_array",)),
    Generic(
        "Calculator",
        "calculate",
        "Adds, subtracts, multiplies or divides input_1 by input_2; arrays are taken element by element.",
        ("input_1", "input_2", "operation"),
        ("decimals",),
    ),
)
SLOT = (
    Generic(
        "filter_data",
        "filter",
        "Keeps the rows of a table whose column meets a condition. "
        f"{_choices({key: operation.wording for key, operation in CONDITIONS.items()})}. {_RETURNS_TABLE}",
        (*_COLUMN, "value", "condition"),
    ),
    _sort("sort_data", "", ("ascending",)),
    _aggregate("aggregate_data", f"one of these: {_choices(_COMPUTED)}", ("aggregation_operation",)),
    Generic(
        "retrieve_data",
        "retrieve",
        "Returns the values of one column, or of several, in the table's order.",
        _COLUMN,
        ("distinct", "limit"),
    ),
    _transform(
        "transform_data",
        "a part of its text (substring), its absolute value (abs), or its year, month or day (datetime)",
        ("operation_type",),
        ("operation_args",),
    ),
    *_SHARED,
)
SEL = (
    *(
        Generic(
            f"select_data_{key}",
            "filter",
            f"Keeps the rows of a table whose column {operation.wording}. {_RETURNS_TABLE}",
            (*_COLUMN, "value"),
            fixed={"condition": key},
        )
        for key, operation in CONDITIONS.items()
    ),
    _sort("sort_data_ascending", ", smallest first", ascending=True),
    _sort("sort_data_descending", ", largest first", ascending=False),
    *(
        _aggregate(f"compute_data_{key}", wording, () if key == "count" else ("key_name",), aggregation_operation=key)
        for key, wording in _COMPUTED.items()
    ),
    _transform(
        "transform_data_to_substring",
        "a part of its text",
        ("start_index",),
        ("end_index",),
        operation_type="substring",
    ),
    _transform("transform_data_to_absolute_value", "its absolute value", (), operation_type="abs"),
    _transform(
        "transform_data_to_datetime_part", "its year, month or day", ("datetime_pattern",), operation_type="datetime"
    ),
    Generic("truncate", "truncate", "Returns the first n values of an array.", ("truncate_array", "n")),
    *_SHARED,
    getter(COUNT, "the size of each group, after a count with group_by"),
)
GENERICS = {generic.name: generic for generic in (GET_DATA, *SLOT, *SEL)}


def collection_tools(collection: Collection, columns: Mapping[str, Column]) -> list[Tool]:
    """A collection's tools for a table with these columns."""
    if collection == "slot":
        glossary = " Its columns: " + " | ".join(f"{name}: {explain(column)}" for name, column in columns.items())
        return [GET_DATA.tool(glossary), *(generic.tool() for generic in SLOT)]
    getters = [getter(name, explain(column)) for name, column in columns.items()]
    return [generic.tool() for generic in (GET_DATA, *SEL, *getters)]
