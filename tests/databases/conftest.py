import itertools
import os
import secrets
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine, make_url

from toolproof_databases.domain import Domain
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import find_sources


@pytest.fixture
def make_sqlite(tmp_path):
    """Write a SQLite file from a script, and rows for its tables by name."""
    numbers = itertools.count()

    def make(script, rows=None, name=None):
        path = tmp_path / (name or f"source{next(numbers)}.sqlite")
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(script)
            for table, values in (rows or {}).items():
                database.executemany(f'INSERT INTO "{table}" VALUES ({",".join("?" * len(values[0]))})', values)
        return path

    return make


@pytest.fixture
def load_file(tmp_path):
    """Load a file, and give what was loaded with the open domain."""
    domains = []

    def load(path, **options):
        [source] = find_sources([str(path)], SourceOptions(**options))
        domains.append(Domain(tmp_path / f"domain{len(domains)}"))
        return load_domain(source, domains[-1].folder), domains[-1]

    yield load
    for domain in domains:
        domain.close()


@pytest.fixture
def postgres():
    """The URL, a new schema, and a function that runs SQL in it."""
    if not (server := os.environ.get("TOOLPROOF_TEST_POSTGRES_URL")):
        pytest.skip("TOOLPROOF_TEST_POSTGRES_URL names no PostgreSQL server")
    schema = f"source_{secrets.token_hex(6)}"
    engine = create_engine(make_url(server).set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        run = connection.connection.driver_connection.execute
        run(f"CREATE SCHEMA {schema}; SET search_path = {schema}")
        yield server, schema, run
        run(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()
