"""Live chains on a large table, beside the one query that gives the same answer."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import duckdb

from measures.figures import Figure, Setting, cpu_of, in_turns
from measures.servers import megabytes, reset_peak
from toolproof_apis.query.join import Join, Link
from toolproof_apis.query.lineage import forget_rows
from toolproof_apis.query.outputs import rows_of
from toolproof_apis.tools.catalog import DomainTools, StoredTools
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Call, Limits
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_databases.describe.description import Column, Description, Relation, Table
from toolproof_databases.domain import DATA_FILE, DESCRIPTION_FILE
from toolproof_evaluator.audit.case import slot

ROWS = 1_000_000
CUSTOMERS = 2_000
TABLES = {
    "customers": {
        "id": ("integer", "n"),
        "name": ("text", "'Firm ' || n"),
        "country": ("text", "['Brazil', 'Canada', 'France', 'India', 'Japan', 'Kenya'][1 + n % 6]"),
    },
    "orders": {
        "id": ("integer", "n"),
        "customer_id": ("integer", f"CAST(hash(n, 1) % {CUSTOMERS} AS BIGINT)"),
        "day": ("date", "DATE '2020-01-01' + CAST(hash(n, 2) % 1500 AS INTEGER)"),
        "status": ("text", "['open', 'shipped', 'returned', 'cancelled'][1 + CAST(hash(n * 3) % 4 AS INTEGER)]"),
        "quantity": ("integer", "CAST(1 + hash(n * 5 + 1) % 40 AS BIGINT)"),
        "total": ("real", "hash(n * 7 + 2) % 1000000000 / 100"),
    },
}


class Chain(NamedTuple):
    join: Join
    calls: list[Call]
    sql: str


def _keep(table: str, column: str, condition: str, value: object) -> Call:
    return slot("filter", table, key_name=column, condition=condition, value=value)


_SHIPPED = _keep("retrieved_data_1", "orders_status", "equal_to", "shipped")
CHAINS = {
    "three filters, a sort and the top five": Chain(
        Join(table="orders"),
        [
            _SHIPPED,
            _keep("filtered_data_1", "orders_quantity", "greater_than", 10),
            _keep("filtered_data_2", "orders_day", "greater_than", "2021-01-01"),
            slot("sort", "filtered_data_3", key_name="orders_total", ascending=False),
            slot("retrieve", "sorted_data_1", key_name="orders_id", limit=5),
        ],
        "SELECT id FROM orders WHERE status = 'shipped' AND quantity > 10 AND day > '2021-01-01' "
        "ORDER BY total DESC LIMIT 5",
    ),
    "a join, two filters, groups, a sort and the top five": Chain(
        Join(
            table="orders", links=(Link(table="customers", alias="customers", on=(("orders", "customer_id", "id"),)),)
        ),
        [
            _SHIPPED,
            _keep("filtered_data_1", "customers_country", "not_equal_to", "Japan"),
            slot(
                "aggregate",
                "filtered_data_2",
                key_name="orders_total",
                aggregation_operation="sum",
                group_by=["customers_name"],
            ),
            slot("sort", "aggregated_data_1", key_name="orders_total", ascending=False),
            slot("retrieve", "sorted_data_1", key_name="customers_name", limit=5),
        ],
        "SELECT name FROM orders LEFT JOIN customers ON customer_id = customers.id "
        "WHERE status = 'shipped' AND country <> 'Japan' GROUP BY name ORDER BY sum(total) DESC LIMIT 5",
    ),
}


def select_rows(table: str, orders: int) -> str:
    """The query that makes a table's rows. Only the orders grow."""
    select = ", ".join(f"{sql} AS {column}" for column, (_, sql) in TABLES[table].items())
    return f"SELECT {select} FROM range({orders if table == 'orders' else CUSTOMERS}) AS numbers(n)"


def shop(scratch: Path, rows: int) -> DomainTools:
    folder = scratch / f"shop{rows}"
    if not folder.exists():
        folder.mkdir()
        tables = []
        with duckdb.connect(folder / DATA_FILE) as database:
            for name, columns in TABLES.items():
                (size,) = database.execute(f"CREATE TABLE {name} AS {select_rows(name, rows)}").fetchone()
                described = [Column(name=column, type=kind) for column, (kind, _) in columns.items()]
                tables.append(Table(name=name, rows=size, key=["id"], columns=described))
        tables[-1].relations.append(Relation(column="customer_id", table="customers", references="id"))
        description = Description(name="shop", topic="a shop", tables=tables)
        (folder / DESCRIPTION_FILE).write_text(description.model_dump_json(), encoding="utf-8")
        StoredTools(endpoints=[]).write(folder)
    return DomainTools("shop", folder)


def run_live(home: DomainTools, chain: Chain) -> list[tuple[object, ...]]:
    """A new episode's opening preview and calls. Returns the last call's rows."""
    # So that no run gains from the one before.
    forget_rows()
    executor = Executor(Toolbox(home, Limits(), join=chain.join))
    results = [executor.opening, *map(executor.call, chain.calls)]
    if errors := [result.error for result in results if "error" in result.record()]:
        raise SystemExit(f"The chain failed: {errors[0]}")
    return [tuple(row) for row in rows_of([results[-1].output])]


def measure(setting: Setting) -> Iterator[Figure]:
    home = shop(setting.scratch, ROWS)
    for name, chain in CHAINS.items():
        home.domain.close()
        cold_base = cpu_of(lambda chain=chain: home.domain.query(chain.sql))
        home.domain.close()
        cold = cpu_of(lambda chain=chain: run_live(home, chain))
        if run_live(home, chain) != home.domain.query(chain.sql):
            raise SystemExit(f"The chain and its SQL disagree: {name}.")
        cost, base = in_turns(
            7,
            lambda chain=chain: cpu_of(lambda: run_live(home, chain)),
            lambda chain=chain: cpu_of(lambda: home.domain.query(chain.sql)),
        )
        yield Figure(f"Live chain on {ROWS:,} rows: {name}", cost, "its SQL", base, 6)
        yield Figure("Cold: the same, from a closed file", cold, "its SQL", cold_base, 6)
    reset_peak(os.getpid())
    before = megabytes(os.getpid())
    for chain in CHAINS.values():
        run_live(home, chain)
    yield Figure(
        "Peak memory that these chains add to an open file's", megabytes(os.getpid(), "VmHWM") - before, unit="MB"
    )
    home.domain.close()
