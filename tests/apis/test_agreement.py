"""SLOT-BIRD, SEL-BIRD, an endpoint and plain SQL (on SQLite, another engine) agree on random plans and tables."""

import random
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apis.small_domain import write_domain
from toolproof_apis.query.join import Join, Link
from toolproof_apis.query.outputs import rows_of
from toolproof_apis.query.plan import Filter, Measure, Order, Plan
from toolproof_apis.query.schema import Ref
from toolproof_apis.tools.chain import Chain
from toolproof_apis.tools.endpoint import Endpoint
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Limits
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_apis.tools.world import World
from toolproof_capabilities.families.questions.verify import same_rows

VALUES = {
    "n": [None, -3, 0, 1, 1, 2, 7],
    "x": [None, -0.5, 0.1, 0.1, 0.2, 2.5, 1e-9, 12345.678],
    "word": [None, "", "a", "A", "b'c", "żółw", "日本", "50%", "a_b", "🙂"],
    "day": [None, "1999-12-31", "2000-01-01", "2000-02-29", "2021-07-04"],
}
TYPES = {"id": "integer", "n": "integer", "x": "real", "word": "text", "day": "date"}
COMPARISONS = ["equal_to", "not_equal_to", "greater_than", "less_than", "greater_than_equal_to", "less_than_equal_to"]
SIZES = [0, 1, 4, 12, 25, 40, 40, 60]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    rng = random.Random(0)
    made = {"parent": (TYPES, [[n, *map(rng.choice, VALUES.values())] for n in range(5)])}
    for number, size in enumerate(SIZES):
        rows = [[rng.choice([None, *range(7)]), *map(rng.choice, VALUES.values())] for _ in range(size)]
        made[f"table {number}"] = (TYPES, rows)
    sqlite = sqlite3.connect(":memory:")
    for name, (_, rows) in made.items():
        sqlite.execute(f'CREATE TABLE "{name}" (id INTEGER, n INTEGER, x REAL, word TEXT, day TEXT)')
        sqlite.executemany(f'INSERT INTO "{name}" VALUES (?, ?, ?, ?, ?)', rows)
    yield write_domain(tmp_path_factory.mktemp("random"), made), sqlite
    sqlite.close()


@st.composite
def filters(draw, ref):
    present = st.sampled_from([value for value in VALUES[ref.column] if value is not None])
    choices = [st.tuples(st.sampled_from(COMPARISONS), present), st.tuples(st.sampled_from(COMPARISONS[:2]), st.none())]
    choices.append(st.tuples(st.just("in"), st.lists(present, min_size=1, max_size=3)))
    if ref.column == "n":
        choices.append(st.tuples(st.sampled_from(COMPARISONS), st.just(1.5)))
    if ref.column == "word":
        choices.append(
            st.tuples(st.sampled_from(["contains", "like"]), st.sampled_from(["a", "%", "_", "A%", "ół", "'"]))
        )
    if ref.column == "day" and draw(st.booleans()):
        return Filter(column=ref, condition=draw(st.sampled_from(COMPARISONS)), value=2000, date_part="%Y")
    condition, value = draw(st.one_of(choices))
    return Filter(column=ref, condition=condition, value=value)


@st.composite
def plans(draw):
    base = f"table {draw(st.integers(0, len(SIZES) - 1))}"
    link = Link(table="parent", alias="parent", on=((base, "id", "id"),), kind=draw(st.sampled_from(["left", "inner"])))
    join = Join(table=base, links=(link,) * draw(st.booleans()))
    refs = [Ref(alias, column) for alias in join.aliases for column in VALUES]
    chosen = tuple(draw(filters(ref)) for ref in draw(st.lists(st.sampled_from(refs), max_size=2, unique=True)))
    # A chain transforms a column in place, so the date is gone after a filter on its year.
    free = draw(st.permutations([ref for ref in refs if not any(f.date_part and f.column == ref for f in chosen)]))
    plan, shape = {"join": join, "filters": chosen}, draw(st.sampled_from(["rows", "distinct", "top", "one", "groups"]))
    if shape in ("rows", "distinct"):
        return Plan(**plan, select=tuple(free[: draw(st.integers(1, 2))]), distinct=shape == "distinct")
    if shape == "top":
        order = Order(column=free[0], ascending=draw(st.booleans()))
        return Plan(**plan, select=(free[1], free[0]), order=order, limit=draw(st.integers(1, 5)))
    operation = draw(st.sampled_from(["count", "min", "max"] + ["sum", "mean"] * (free[0].column in "nx")))
    counts_rows = operation == "count" and draw(st.booleans())
    measure = Measure(operation=operation, column=free[0], distinct=draw(st.booleans()))
    plan["measure"] = Measure(operation="count") if counts_rows else measure
    if shape == "one":
        return Plan(**plan)
    above = draw(st.sampled_from([None, 1])) if operation == "count" else None
    return Plan(**plan, group_by=(free[1],), select=(free[1], None), above=above)


@settings(max_examples=300)
@given(plan=plans())
def test_both_chains_and_the_endpoint_give_what_sql_gives(tables, plan):
    tools, sqlite = tables
    sql = plan.sql(tools.domain.description)
    if plan.order:
        # Sorts are stable: ties keep the stored order.
        sql = sql.replace(" LIMIT", f', "{plan.join.table}".rowid LIMIT')
    expected = [list(row) for row in sqlite.execute(sql)]
    found = {}
    for collection in ("slot", "sel"):
        chain, toolbox = Chain(collection), Toolbox(tools, Limits(), join=plan.join, collection=collection)
        final = chain.plan(plan, tools.scan(plan.join))
        executor = Executor(toolbox)
        results = [executor.call(call) for call in chain.calls]
        assert [result.error for result in results if result.error] == []
        assert {call.name for call in chain.calls} <= {tool.name for tool in toolbox.tools}
        found[collection] = rows_of([results[index].output for index in final])
    endpoint = Endpoint(name="e", description="", columns=[f"c{n}" for n in range(len(plan.select))], plan=plan)
    found["endpoint"] = rows_of([endpoint.run(World(tools.domain, tools.scan, Limits()), {}).compute()])
    for route, rows in found.items():
        assert same_rows(rows, expected, ordered=plan.order is not None), (route, sql, rows, expected)
