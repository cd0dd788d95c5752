"""Which constants of a query the question supplies. Those become an endpoint's parameters."""

from __future__ import annotations

import datetime as dt
import re
from typing import NamedTuple

from sqlglot import exp

from toolproof_apis.query.naming import unused
from toolproof_apis.query.schema import explain
from toolproof_apis.tools.endpoint import LIMIT_PARAMETER, Parameter
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.importing.columns import Columns
from toolproof_capabilities.importing.sql.tree import NUMBERS, Node, Test, constant, limit_of, stored, tests, type_of
from toolproof_capabilities.importing.tools.descriptions import QueryWording
from toolproof_capabilities.importing.tools.names import is_joined, label, shorten
from toolproof_databases.describe.description import ColumnType

_SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL)} | {"once": 1, "twice": 2, "twenty": 20}
_SUFFIXES = {
    "not_equal_to": "_not",
    "not_in": "_not",
    "greater_than": "_above",
    "less_than": "_below",
    "greater_than_equal_to": "_min",
    "less_than_equal_to": "_max",
}
_PATTERNS = {("%", "%"): "_contains", ("", "%"): "_prefix", ("%", ""): "_suffix", ("", ""): "_like"}
_LONGEST_NAME = 40
_MOST_CATEGORIES = 12


class Lifted(NamedTuple):
    """A parameter, this question's value for it, and the wildcards around it in a LIKE pattern."""

    name: str
    value: Json
    before: str = ""
    after: str = ""

    def placeholder(self) -> Node:
        """What stands for the constant in the endpoint's SQL."""
        node: Node = exp.Placeholder(this=self.name)
        if self.before:
            node = exp.DPipe(this=exp.Literal.string(self.before), expression=node)
        if self.after:
            node = exp.DPipe(this=node, expression=exp.Literal.string(self.after))
        return exp.Paren(this=node) if self.before or self.after else node


def lift(query: Node, text: str, columns: Columns) -> list[tuple[Parameter, Json]]:
    """Mark, in place, the constants that the text or an earlier hop supplies. Returns each parameter and its value."""
    found: list[tuple[Parameter, Json]] = []
    for test in tests(query):
        for node in test.values:
            if isinstance(node, exp.Literal):
                node.meta.pop("lifted", None)
                if made := _parameter(test, node, text, columns, [LIMIT_PARAMETER, *(p.name for p, _ in found)]):
                    found.append((made, node.meta["lifted"].value))
    if (limit := limit_of(query) or 0) > 1 and supplies(text, limit):
        query.args["limit"].expression.meta["lifted"] = Lifted(LIMIT_PARAMETER, limit)
        found.append((Parameter(name=LIMIT_PARAMETER, type="integer", description="How many rows to return."), limit))
    return found


def supplies(text: str, value: Json) -> bool:
    """Whether a reader of the text knows the value, though perhaps not its case or its spelling."""
    if isinstance(value, int | float):
        return mentions(text, value) or any(_NUMBER_WORDS.get(word) == value for word in _words(text))
    if moment := _moment(value):
        month = mentions(text, moment.month) or moment.strftime("%b").lower() in text.lower()
        if mentions(text, moment.year) and month and mentions(text, moment.day) and moment.time() == dt.time():
            return True
    words = " ".join(_words(value))
    if not words:
        return f"'{value}'" in text or f'"{value}"' in text
    return re.search(rf"\b{re.escape(words)}{'(e?s)?' * (len(words) > 2)}\b", " ".join(_words(text))) is not None


def _parameter(test: Test, node: exp.Literal, text: str, columns: Columns, taken: list[str]) -> Parameter | None:
    value, before, after, place = constant(node), "", "", stored(test.subject)
    suffix, kind = _SUFFIXES.get(test.operation, ""), _type(test, value)
    listed = place and kind == "text" and test.operation in ("equal_to", "not_equal_to", "in", "not_in")
    choices = columns.choices(place) if place and listed else []
    if choices and value not in choices:
        return None
    if like := test.operation.endswith("like"):
        before, value, after = "%" * value.startswith("%"), value.strip("%"), "%" * value.endswith("%")
        suffix = "_not" * test.operation.startswith("not") + _PATTERNS[before, after]
    # Text is compared exactly, so its spelling must be in the question or among the parameter's choices.
    spelt = kind != "text" or like or value in text or bool(choices)
    if not node.meta.get("hop") and not (spelt and value != "" and supplies(text, value)):
        return None
    wording = QueryWording(columns, test.subject.parent_select or test.subject)
    name = unused(shorten(label(test.subject, joined=is_joined(test.subject)), _LONGEST_NAME) + suffix, taken)
    name = name if name[0].isalpha() else unused(f"value_{name}", taken)
    node.meta["lifted"] = Lifted(name, value, before, after)
    about = explain(columns[place]) if place else wording.phrase(test.subject)
    how = ", written YYYY-MM-DD" if kind in ("date", "timestamp") else ""
    description = f"Text to look for in: {about}" if like else about[0].upper() + about[1:] + how
    # Other lists of values would only give away the answers to other questions.
    is_category = place and columns[place].role == "category" and len(choices) <= _MOST_CATEGORIES
    choices = choices if is_category or not (node.meta.get("hop") or str(value) in text) else []
    return Parameter(name=name, type=kind, description=description.rstrip(".") + ".", enum=[*choices])


def _type(test: Test, value: Json) -> ColumnType:
    kind = type_of(test.subject)
    if isinstance(value, str):
        return kind if kind in ("date", "timestamp") and _moment(value) and "like" not in test.operation else "text"
    return "integer" if isinstance(value, int) and (kind == "integer" or kind not in NUMBERS) else "real"


def _moment(value: str) -> dt.datetime | None:
    try:
        return dt.datetime.fromisoformat(value) if re.match(r"\d{4}-\d\d-\d\d", value) else None
    except ValueError:
        return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
