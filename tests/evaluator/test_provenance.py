"""The `tools` stage on traces built by rule: fair routes pass, laundered values fail, and no valid trace crashes."""

import random
import sqlite3
from contextlib import closing
from itertools import chain

import pytest

from toolproof_apis.query.join import Join, Link
from toolproof_apis.query.lineage import Reading
from toolproof_apis.query.operations import AGGREGATES, CONDITIONS
from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Call, Limits
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.task import Fact, Gold, Meta
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import find_sources
from toolproof_evaluator.checks.evidence.check import check_outputs
from toolproof_evaluator.checks.evidence.provenance import Provenance

# id, first, last, team, role, goals, born, home town, birth town
PLAYERS = [
    (1, "Ada", "Orr", "red", "back", 3, "1990-01-05", 1, 2),
    (2, "Bo", "Pike", "blue", "back", 7, "1991-02-06", 2, 1),
    (3, "Cy", "Quin", "green", "wing", 1, "1990-03-07", 3, 3),
    (4, "Di", "Rook", "red", "wing", 7, "1992-04-08", 1, 3),
    (5, "Ed", "Sand", "blue", "goal", 2, "1993-05-09", 2, 2),
    (6, "Flo", "Tarn", "red", "back", None, "1990-06-10", 3, 1),
    (7, "Gus", "Ure", "green", "goal", 12, "1994-07-11", 1, 2),
    (8, "Hal", "Vane", "red", "wing", 9, "1995-08-12", 1, 4),
    (9, "Ida", "Wynn", "blue", "wing", 9, "1992-09-13", 2, 3),
    (10, "Ada", "Yew", "red", "back", 3, "1996-10-14", 4, 2),
    (11, "Kit", "Zell", "blue", "back", 0, "1997-11-15", 3, 1),
    (12, "Lu", "Ames", "green", "back", 12, "1990-12-16", 2, 4),
    (13, "Mo", "Birk", "blue", "-", 4, "1998-01-17", 4, 4),
]
TOWNS = [(1, "Aldby", "north"), (2, "Brill", "south"), (3, "Crake", "south"), (4, "Dunnet", "north")]
JOIN = Join(
    table="p",
    links=tuple(Link(table="towns", alias=side, on=(("p", f"{side}_id", "id"),)) for side in ("home", "birth")),
)
LIMITS = Limits(rows=8)


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("provenance")
    with closing(sqlite3.connect(folder / "club.sqlite")) as database, database:
        database.executescript(
            "CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT, coast TEXT);"
            "CREATE TABLE p (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, team TEXT, role TEXT,"
            " goals INTEGER, born TEXT, home_id INTEGER REFERENCES towns, birth_id INTEGER REFERENCES towns);"
        )
        database.executemany("INSERT INTO towns VALUES (?, ?, ?)", TOWNS)
        database.executemany("INSERT INTO p VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", PLAYERS)
    (folder / "club").mkdir()
    load_domain(find_sources([str(folder / "club.sqlite")], SourceOptions())[0], folder / "club")
    club = Catalog(folder, ["club"], LIMITS)["club"]
    for stored in (stored for table in club.domain.description.tables for stored in table.columns):
        stored.kept_in = "tables"
    return Toolbox(club, LIMITS, uuid="task", join=JOIN)


def column(name):
    return name if name == "count" or name.split("_")[0] in ("home", "birth") else f"p_{name}"


def where(name, value, condition="equal_to"):
    return "filter_data", {"key_name": column(name), "value": value, "condition": condition}


def sort(name, ascending=False):
    return "sort_data", {"key_name": column(name), "ascending": ascending}


def get(*names, **options):
    return "retrieve_data", {"key_name": [column(name) for name in names], **options}


def agg(operation, name=None, by=(), **options):
    keys = {"key_name": name and column(name), "group_by": [column(key) for key in by]}
    return "aggregate_data", {"aggregation_operation": operation, **keys, **options}


def cut(name, start, end):
    span = {"start_index": start, "end_index": end}
    return "transform_data", {"key_name": column(name), "operation_type": "substring", "operation_args": span}


YEAR = "transform_data", {"key_name": "p_born", "operation_type": "datetime", "operation_args": {"pattern": "%Y"}}
RESTART, STACK = ("restart", {}), ("concatenate_data", {})


def calls_of(steps):
    """Each step takes the last table. RESTART goes back to the whole table, and STACK adds the one left there."""
    calls, table, left = [], "retrieved_data_1", None
    for number, (name, arguments) in enumerate(steps):
        if name == "restart":
            table, left = "retrieved_data_1", table
            continue
        inputs = {"data_label_1": left, "data_label_2": table} if name == STACK[0] else {"data_label": table}
        calls.append(
            Call(name=name, arguments=arguments | ({} if name == "Calculator" else inputs), label=f"t{number}")
        )
        if name not in ("retrieve_data", "Calculator") and arguments.get("group_by", True):
            table = f"t{number}"
    return calls


def holds(toolbox, gold, steps, *, strict=True):
    wanted = list(map(Executor(toolbox).replay, calls_of(gold)))[-1].reading
    results = list(map(Executor(toolbox).replay, calls_of(steps)))
    assert not strict or [result.error for result in results if result.error] == []
    readings = [result.reading for result in results if isinstance(result.reading, Reading)]
    return Provenance(toolbox.home.domain, readings, toolbox.scan.table, toolbox.limits.rows).holds(wanted)


RED, BLUE, HAL = where("team", "red"), where("team", "blue"), where("last_name", "Vane")
FILLED = where("goals", None, "not_equal_to")
HALS_GOALS = [HAL, get("goals")]
FIRSTS_GOALS = [where("last_name", "Orr"), get("goals")]
HALS_COAST = [HAL, get("home_coast")]
HALS_YEAR = [HAL, YEAR, get("born")]
RED_NAMES = [RED, get("full_name")]
RED_COUNT = [RED, agg("count")]
RED_SUM = [RED, agg("sum", "goals")]
RED_MEAN = [RED, agg("mean", "goals")]
RED_MAX = [RED, agg("max", "goals")]
RED_TOP = [RED, sort("goals"), get("last_name", limit=1)]
RED_ROLES = [RED, get("role", distinct=True)]
BLUE_ROLES = [BLUE, agg("count", "role", distinct=True)]
BEST_TEAM = [agg("sum", "goals", by=["team"]), sort("goals"), get("team", limit=1)]
EITHER = [where("team", ["red", "green"], "in"), agg("sum", "goals")]
NOBODY = [where("team", "green"), where("last_name", "Vane"), agg("count")]
WHO_OF_TWO = [where("last_name", ["Vane", "Pike"], "in"), sort("goals"), get("last_name", limit=1)]
TEAMS = ("red", "blue", "green")
NOT_GREEN = where("team", "green", "not_equal_to")
SUM, COUNT, MAX = agg("sum", "goals"), agg("count"), agg("max", "goals")
FIFTHS = [[1, 2], [4, 5], [6, 8], [9, 10], [11, 13]]
"""The ids of the players who are not green."""


def each(parts, *steps):
    """The steps on each part, which is a list of ids."""
    return [step for ids in parts for step in (where("id", ids, "in"), *steps, RESTART)]


def between(name, low, high):
    return where(name, low, "greater_than_equal_to"), where(name, high, "less_than")


FAIR = {
    "by id": (HALS_GOALS, [where("id", 8), get("goals")]),
    "a filter's preview": (HALS_GOALS, [HAL]),
    "beside the name": (HALS_GOALS, [RED, get("last_name", "goals")]),
    "columns read one by one": (HALS_GOALS, [RED, get("last_name"), get("goals")]),
    "beside the full name": (HALS_GOALS, [RED, get("full_name", "goals")]),
    "a wrong guess, then a look": (HALS_GOALS, [where("goals", 7), RESTART, HAL]),
    "the first row, selected": (FIRSTS_GOALS, [where("id", 1)]),
    "a date for its year": (HALS_YEAR, [RED, get("last_name", "born")]),
    "a year cut from the text": (HALS_YEAR, [cut("born", 0, 4), HAL]),
    "a name by its parts": (RED_NAMES, [RED, get("first_name", "last_name")]),
    "a list in two pieces": (RED_NAMES, [RED, where("role", "back"), RESTART, RED, where("role", "wing")]),
    "a list without repeats": ([RED, get("first_name")], [RED, get("first_name", distinct=True)]),
    "a preview's size": (RED_COUNT, [RED]),
    "a count per group": (RED_COUNT, [agg("count", by=["team"])]),
    "a count by subtraction": (RED_COUNT, [where("team", "red", "not_equal_to")]),
    "counts added up": (RED_COUNT, [agg("count", by=["team", "role"]), get("team", "role", "count")]),
    "a maximum from the other groups": (
        [where("team", "green", "not_equal_to"), agg("max", "goals")],
        [agg("max", "goals", by=["team"])],
    ),
    "a count from many groups": (
        [where("role", "goal", "not_equal_to"), agg("count")],
        [agg("count", by=["role", "team"]), get("role", "team", "count")],
    ),
    "a count of one, listed": ([where("goals", 4), agg("count")], [where("goals", 4), get("last_name")]),
    "a count of ids": (RED_COUNT, [RED, agg("count", "id", distinct=True)]),
    "a sum from its rows": (RED_SUM, [RED, get("goals")]),
    "a sum without NULLs": (RED_SUM, [FILLED, RED, agg("sum", "goals")]),
    "a sum from rows without NULLs": (RED_SUM, [FILLED, RED, get("goals")]),
    "a sum per group": (RED_SUM, [agg("sum", "goals", by=["team"])]),
    "a mean from sum and count": (RED_MEAN, [RED, agg("sum", "goals"), agg("count", "goals")]),
    "a maximum by sorting": (RED_MAX, [RED, sort("goals")]),
    "a maximum above a bound": (RED_MAX, [where("goals", 5, "greater_than"), RED, agg("max", "goals")]),
    "a maximum from distinct values": (RED_MAX, [RED, get("goals", distinct=True)]),
    "a maximum that ties": (
        [where("born", "1990-06-01", "greater_than"), agg("max", "goals")],
        [where("born", "1990-06-01", "greater_than"), where("id", 12)],
    ),
    "the top by its maximum": (RED_TOP, [RED, agg("max", "goals"), where("goals", 9)]),
    "the top by argmax": (RED_TOP, [RED, agg("argmax", "goals"), get("last_name")]),
    "the top by eye": (RED_TOP, [RED, get("last_name", "goals")]),
    "the top in a wider ranking": (RED_TOP, [sort("goals"), get("last_name", "team")]),
    "distinct values from rows": (RED_ROLES, [RED, get("role")]),
    "distinct values as groups": (RED_ROLES, [RED, agg("count", by=["role"])]),
    "a distinct count from a list": (BLUE_ROLES, [BLUE, get("role", distinct=True)]),
    "the best group by eye": (BEST_TEAM, [agg("sum", "goals", by=["team"])]),
    "the best group, one by one": (
        BEST_TEAM,
        [step for team in TEAMS for step in (where("team", team), agg("sum", "goals"), RESTART)],
    ),
    "a concatenation": (EITHER, [RED, RESTART, where("team", "green"), STACK, agg("sum", "goals")]),
    "two sums": (EITHER, [*RED_SUM, RESTART, where("team", "green"), agg("sum", "goals")]),
    "a sum from five parts": ([NOT_GREEN, SUM], each(FIFTHS, SUM)),
    "a count from five sizes": ([NOT_GREEN, COUNT], each(FIFTHS)),
    "a mean from five sums and counts": ([NOT_GREEN, agg("mean", "goals")], each(FIFTHS, SUM, agg("count", "goals"))),
    "a maximum from five parts": ([NOT_GREEN, MAX], each(FIFTHS, MAX)),
    "a maximum from groups above a bound": (
        [NOT_GREEN, MAX],
        [NOT_GREEN, where("goals", 5, "greater_than"), agg("max", "goals", by=["team"]), RESTART, FILLED],
    ),
    "five parts among false starts": ([NOT_GREEN, SUM], each([[1, 4, 6], [1, 5, 9], *FIFTHS, [2, 3], [7]], SUM)),
    "five parts and a table stacked on itself": (
        [NOT_GREEN, SUM],
        [*each(FIFTHS, SUM), *each(FIFTHS[:1]), *each(FIFTHS[:1], STACK, SUM)],
    ),
    "five parts without NULLs": ([NOT_GREEN, SUM], each(FIFTHS, FILLED, SUM)),
    "a sum and the rows of the rest": ([NOT_GREEN, SUM], [*each([[1, 2, 4, 5, 6, 8, 9]], SUM), *each([[10, 11, 13]])]),
    "the whole less four parts": (RED_SUM, [SUM, *each([[2, 5], [9, 11], [3, 13], [7, 12]], SUM)]),
    "overlapping parts less their overlap": (RED_SUM, each([[1, 4, 6, 8], [4, 6, 8, 10], [4, 6, 8]], SUM)),
    "a sum by ranges of its own column": (
        [where("role", "goal", "not_equal_to"), SUM],
        [
            step
            for low, high in [(0, 2), (2, 5), (5, 8), (8, 99)]
            for step in (*between("goals", low, high), where("role", "goal", "not_equal_to"), SUM, RESTART)
        ],
    ),
    "groups on two pages that overlap": (
        [NOT_GREEN, COUNT],
        [agg("count", by=["id", "team"]), get("id", "team", "count"), sort("id"), get("id", "team", "count")],
    ),
    "groups whose keys were listed": (
        RED_SUM,
        [RED, get("id"), RESTART, agg("sum", "goals", by=["id"]), get("id", "goals"), sort("id"), get("id", "goals")],
    ),
    "a count of groups from two ranges": (
        [agg("count", by=["role"]), where("count", 1, "greater_than"), COUNT],
        [step for ends in [(2, 3), (3, 99)] for step in (agg("count", by=["role"]), *between("count", *ends), RESTART)],
    ),
    "no rows, in another order": (NOBODY, [HAL, where("team", "green")]),
    "no rows, with a bound respelled": (
        [RED, where("goals", 9, "greater_than"), agg("count")],
        [RED, where("goals", 10, "greater_than_equal_to"), agg("count")],
    ),
    "two candidates, one by one": (WHO_OF_TWO, [where("last_name", "Pike"), RESTART, HAL]),
    "an empty pattern": (HALS_GOALS, [where("goals", "%", "like"), HAL, get("goals")]),
    "a year as a range": (
        [YEAR, where("born", 1990), agg("count")],
        [where("born", "1990-01-01", "greater_than_equal_to"), where("born", "1991-01-01", "less_than")],
    ),
}
LAUNDERED = {
    "the larger of two groups, guessed": (
        [agg("count", by=["home_coast"]), sort("count"), get("home_coast", limit=1)],
        [where("home_coast", "south"), get("home_coast")],
    ),
    "another row's equal value": (HALS_GOALS, [where("last_name", "Wynn"), get("goals")]),
    "another group's equal count": (RED_COUNT, [BLUE, agg("count")]),
    "another group's equal maximum": (RED_MAX, [BLUE, agg("max", "goals")]),
    "a column without the names": (HALS_GOALS, [get("goals")]),
    "names cut to nothing": (HALS_GOALS, [cut("last_name", 0, 0), get("last_name", "goals")]),
    "the same column of another link": (HALS_COAST, [get("last_name", "birth_coast")]),
    "a guess read back": (HALS_GOALS, [where("goals", 9), get("goals")]),
    "a guess, then the name": (HALS_GOALS, [where("goals", 9), HAL, get("goals")]),
    "a guess that is only a dash": (
        [where("last_name", "Birk"), get("role")],
        [where("role", "-"), where("last_name", "Birk"), get("role")],
    ),
    "a guess, then the question's exclusion": (
        [RED, where("role", "back", "not_equal_to"), get("role")],
        [where("role", "wing"), RED, where("role", "back", "not_equal_to"), get("role")],
    ),
    "one of two candidates": (WHO_OF_TWO, [HAL, get("last_name")]),
    "one of two candidates, then both": (WHO_OF_TWO, [HAL, *WHO_OF_TWO]),
    "a guess between bounds": (
        HALS_GOALS,
        [where("goals", 9, "greater_than_equal_to"), where("goals", 9, "less_than_equal_to"), HAL],
    ),
    "a guess, sorted": (RED_MAX, [where("goals", 9), RED, sort("goals"), get("goals", limit=1)]),
    "a guess, aggregated": (RED_MAX, [where("goals", 9), RED, agg("max", "goals")]),
    "a guess at the top name": (RED_TOP, [HAL, RED, sort("goals"), get("last_name", limit=1)]),
    "a guess at part of a name": ([where("id", 8), get("full_name")], [HAL, get("full_name")]),
    "a guess at a group's sum": (
        [where("last_name", "Wynn"), agg("sum", "id")],
        [agg("sum", "id", by=["last_name"]), where("id", 9)],
    ),
    "a guess at the best group": (BEST_TEAM, [where("team", "green"), *BEST_TEAM]),
    "the preview again": (FIRSTS_GOALS, [where("id", 0, "greater_than")]),
    "the preview after a transform": (FIRSTS_GOALS, [YEAR]),
    "the first row, by luck": (FIRSTS_GOALS, [get("goals", limit=1)]),
    "the table's size again": ([agg("count")], [where("id", 0, "greater_than"), RED]),
    "numbers from nowhere": (RED_SUM, [("Calculator", {"input_1": 20, "input_2": 2, "operation": "add"})]),
    "a count of the first rows": (RED_COUNT, [agg("count", limit=5)]),
    "a list's preview": (RED_NAMES, [RED]),
    "a list with a limit": (RED_NAMES, [RED, get("full_name", limit=4)]),
    "a list cut by the row limit": (RED_NAMES, [get("full_name", "team")]),
    "half of each name": (RED_NAMES, [RED, get("first_name")]),
    "a preview that has each value": ([RED, get("role")], [RED]),
    "a sum from a preview": (RED_SUM, [RED]),
    "a sum from distinct values": (RED_SUM, [RED, get("goals", distinct=True)]),
    "a sum of another column": (RED_SUM, [RED, agg("sum", "id")]),
    "a mean without its zeros": (
        [BLUE, agg("mean", "goals")],
        [where("goals", 0, "greater_than"), BLUE, agg("mean", "goals")],
    ),
    "a distinct count of another column": (
        [RED, agg("count", "role", distinct=True)],
        [RED, agg("count", "home_coast", distinct=True)],
    ),
    "the top without a ranking": (RED_TOP, [RED, get("last_name")]),
    "the top by another table's argmax": (RED_TOP, [agg("argmax", "goals"), get("last_name")]),
    "a maximum from only some groups": (
        [where("team", "green", "not_equal_to"), agg("max", "goals")],
        [where("team", "red", "not_equal_to"), agg("max", "goals", by=["team"])],
    ),
    "a count of one from a look-up": ([where("goals", 4), agg("count")], [where("last_name", "Birk"), get("goals")]),
    "groups without their sums": (BEST_TEAM, [get("team", distinct=True)]),
    "a condition on half a concatenation": (
        [RED, get("goals")],
        [RED, RESTART, where("team", "green"), STACK, sort("born", ascending=True), get("goals")],
    ),
    "a table stacked on itself": (RED_SUM, [RED, RESTART, RED, STACK, agg("sum", "goals")]),
    "parts that overlap": ([NOT_GREEN, SUM], each([[1, 2, 4, 5], [5, 6, 8, 9], [9, 10, 11, 13]], SUM)),
    "an overlap that adds nothing": ([NOT_GREEN, SUM], each([[1, 2, 4, 6], [5, 6, 8, 9], [6, 10, 11, 13]], SUM)),
    "a part missing": ([NOT_GREEN, SUM], each(FIFTHS[1:], SUM)),
    "a missing row that adds nothing": ([NOT_GREEN, SUM], each([*FIFTHS[:4], [13]], SUM)),
    "a part with a row too many": ([NOT_GREEN, SUM], each([*FIFTHS[2:], [1, 2, 3, 4, 5]], SUM)),
    "a row swapped for another": ([NOT_GREEN, COUNT], each([*FIFTHS[1:], [1, 3]])),
    "a part of another column": (
        [NOT_GREEN, SUM],
        [*each(FIFTHS[2:], SUM), *each([[1, 2, 4, 5]], agg("sum", "id"))],
    ),
    "parts that each name their values": (
        [NOT_GREEN, SUM],
        [
            step
            for values in ([0, 2], [3, 4], [7], [9])
            for step in (where("goals", values, "in"), NOT_GREEN, SUM, RESTART)
        ],
    ),
    "a maximum with a part missing": ([NOT_GREEN, MAX], each([[1, 2, 4, 8], [5, 6, 9, 10]], MAX)),
    "distinct counts of parts that share values": (
        [NOT_GREEN, agg("count", "role", distinct=True)],
        each([[1, 2, 4, 5, 6], [8, 9, 10, 11, 13]], agg("count", "role", distinct=True)),
    ),
    "a group for every row, without the team": (
        RED_SUM,
        [agg("sum", "goals", by=["id"]), get("id", "goals"), sort("id"), get("id", "goals")],
    ),
    "every row's count, and another team's ids": (
        RED_COUNT,
        [BLUE, get("id"), RESTART, agg("count", by=["id"]), get("id", "count"), sort("id"), get("id", "count")],
    ),
    "every row's sum, for a ranking of teams": (
        [NOT_GREEN, *BEST_TEAM],
        [NOT_GREEN, agg("sum", "goals", by=["id"]), get("id", "goals"), sort("id"), get("id", "goals")],
    ),
    "the distinct sizes of groups": (
        [RED, agg("count", "role", distinct=True)],
        [agg("count", by=["team"]), get("count", distinct=True)],
    ),
    "the maximum of other rows that are none too": ([*NOBODY[:2], MAX], [RED, BLUE, MAX]),
    "sums of sets drawn at random": (RED_SUM, each([random.Random(n).sample(range(1, 14), 7) for n in range(20)], SUM)),
    "no rows, above a higher bound": (
        [RED, where("goals", 9, "greater_than"), agg("count")],
        [RED, where("goals", 11, "greater_than_equal_to"), agg("count")],
    ),
    "other rows that are none too": (NOBODY, [where("team", "pink"), agg("count")]),
}


@pytest.mark.parametrize(("gold", "steps"), FAIR.values(), ids=FAIR)
def test_a_fair_route_holds_the_fact(toolbox, gold, steps):
    assert holds(toolbox, gold, steps)


@pytest.mark.parametrize(("gold", "steps"), LAUNDERED.values(), ids=LAUNDERED)
def test_a_laundered_value_does_not(toolbox, gold, steps):
    assert holds(toolbox, gold, gold)
    assert not holds(toolbox, gold, steps)


TOP_NAME = [sort("goals"), get("full_name", limit=1)]


@pytest.mark.parametrize(
    ("steps", "is_read"),
    [
        ([RED, MAX, *TOP_NAME], True),
        ([RED, *TOP_NAME], False),
        ([RED, agg("min", "goals"), *TOP_NAME], False),
        ([RED, MAX, sort("goals"), get("role", limit=1)], False),
        ([BLUE, MAX, RESTART, RED, *TOP_NAME], False),
        ([BLUE, MAX, *TOP_NAME], False),
        ([RED, where("goals", 9), MAX, *TOP_NAME], False),
    ],
)
def test_a_maximum_is_the_value_of_the_row_that_a_sort_names_first(toolbox, steps, is_read):
    def without_previews(calls):
        results = map(Executor(toolbox).replay, calls_of(calls))
        return [result.reading for result in results if result.call.name in ("retrieve_data", "aggregate_data")]

    provenance = Provenance(toolbox.home.domain, without_previews(steps), toolbox.scan.table, toolbox.limits.rows)
    assert provenance.holds(without_previews(HALS_GOALS)[-1]) == is_read


def outcome(toolbox, gold_steps, facts, steps):
    """The whole stage, on gold whose facts are the calls at these indexes."""
    calls = calls_of(gold_steps)
    responses = [result.output for result in map(Executor(toolbox).call, calls)]
    meta = Meta(kind="scalar", sql="", facts=[Fact(call=index) for index in facts])
    gold = Gold(uuid="task", answer=[[responses[-1]]], calls=calls, responses=responses, meta=meta)
    return check_outputs(gold, toolbox, list(map(Executor(toolbox).replay, calls_of(steps)))).outcome


def calculate(left, operation, right):
    return "Calculator", {"input_1": left, "input_2": right, "operation": operation}


# The fifths score 10, 9, 9, 12 and 4.
ADDED = [*each(FIFTHS, SUM), *(calculate(a, "add", b) for a, b in [(10, 9), (19, 9), (28, 12), (40, 4)])]
TWO_SUMS = [NOT_GREEN, SUM, RESTART, *RED_SUM]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([NOT_GREEN, SUM], "pass"),
        ([*RED_SUM, RESTART, BLUE, SUM], "pass"),
        ([SUM], "fail"),
        (each([[1, 2, 4, 5, 6, 8, 9, 10]], SUM), "fail"),
        (each([[1, 2, 4, 5, 6, 8, 9, 10, 13]], SUM), "fail"),
        ([NOT_GREEN, COUNT], "fail"),
    ],
)
def test_five_sums_that_gold_adds_may_be_read_as_one(toolbox, steps, expected):
    assert outcome(toolbox, ADDED, [1, 3, 5, 7, 9], steps) == expected


def test_a_difference_stands_for_its_terms_unless_one_is_used_again(toolbox):
    difference = [*TWO_SUMS, calculate(44, "subtract", 22)]
    assert outcome(toolbox, difference, [1, 3], [BLUE, SUM]) == "pass"
    assert outcome(toolbox, difference, [1, 3], RED_SUM) == "fail"
    assert outcome(toolbox, [*difference, calculate(22, "divide", 44)], [1, 3], [BLUE, SUM]) == "fail"


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    """Three thousand rows, of which the red ones are two in three."""
    folder = tmp_path_factory.mktemp("ledger")
    rows = "".join(f"{n},{'red' if n % 3 else 'blue'},{n * n % 97 / 10}\n" for n in range(3_000))
    (folder / "p.csv").write_text(f"id,team,goals\n{rows}")
    (folder / "p").mkdir()
    load_domain(find_sources([str(folder / "p.csv")], SourceOptions())[0], folder / "p")
    return Toolbox(Catalog(folder, ["p"], Limits())["p"], Limits(), uuid="task", join=Join(table="p"))


@pytest.mark.parametrize(("gold", "last", "width"), [(RED_SUM, SUM, 60), (RED_MEAN, get("goals"), 150)])
def test_thousands_of_rows_are_covered_by_up_to_all_the_calls(ledger, gold, last, width):
    parts = [(RED, *between("id", low, low + width), last, RESTART) for low in range(0, 3_000, width)]
    assert holds(ledger, gold, list(chain(*parts)))
    assert not holds(ledger, gold, list(chain(*parts[:7], *parts[8:])))


def random_step(rng):
    names = ["id", "last_name", "full_name", "team", "role", "goals", "goals", "born", "home_coast", "count"]
    name, value = rng.choice(names), rng.choice([0, 3, 9, 2.5, None, "red", "Vane", "1992-01-01", "%a%", [3, 9], []])
    options = rng.choice([{}, {}, {"distinct": True}, {"limit": rng.randrange(4)}])
    return rng.choice(
        [
            *(RED, BLUE, FILLED, YEAR, RESTART, STACK),
            where(name, value, rng.choice(list(CONDITIONS))),
            sort(name, rng.random() < 0.5),
            ("sort_data", {"key_name": column(name), "ranking_array": [3, 1, 2]}),
            cut(name, 0, rng.randrange(3)),
            get(name, rng.choice(names), **options),
            agg(rng.choice([*AGGREGATES, "argmin", "argmax"]), name, **options),
            agg(rng.choice(list(AGGREGATES)), rng.choice([name, None]), by=rng.sample(names, 1), **options),
        ]
    )


def fuzz(toolbox, seed):
    rng = random.Random(seed)
    gold, route = rng.choice(list(FAIR.values()))
    noise = [random_step(rng) for _ in range(rng.randint(2, 9))]
    assert holds(toolbox, gold, noise, strict=False) in (True, False)
    assert holds(toolbox, gold, [*route, RESTART, *noise], strict=False)


@pytest.mark.parametrize("seed", range(25))
def test_random_calls_neither_crash_it_nor_spoil_a_fair_route(toolbox, seed):
    fuzz(toolbox, seed)


def test_a_count_is_traced_through_few_of_a_wide_tables_columns(tmp_path, monkeypatch):
    names = [f"c{n}" for n in range(60)]
    rows = (f"{n},{'red' if n % 5 == 4 else 'blue'},{','.join([str(n * n)] * len(names))}\n" for n in range(25))
    (tmp_path / "p.csv").write_text(f"id,team,{','.join(names)}\n{''.join(rows)}")
    load_domain(find_sources([str(tmp_path / "p.csv")], SourceOptions())[0], tmp_path / "p")
    wide = Toolbox(Catalog(tmp_path, ["p"], Limits())["p"], Limits(), uuid="task", join=Join(table="p"))
    queries, query = [], wide.home.domain.query
    monkeypatch.setattr(wide.home.domain, "query", lambda sql: queries.append(sql) or query(sql))
    assert not holds(wide, RED_COUNT, [where("c0", 100, "greater_than"), get("c59")])
    assert len(queries) < 20
    assert holds(wide, RED_COUNT, [where("c0", 0, "greater_than"), get("team", "c59")])
