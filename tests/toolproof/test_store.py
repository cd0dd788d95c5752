import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, create_engine, inspect

import stores
from toolproof.server import migrations
from toolproof.server.migrations import METADATA
from toolproof.server.store import open_store
from toolproof_databases.errors import ToolproofError

store_url = stores.store_url


def start_opening(url):
    code = (
        "import sys, toolproof.server.store as s; input(); s.open_store(sys.argv[1]); print('alembic' in sys.modules)"
    )
    return subprocess.Popen([sys.executable, "-c", code, url], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def make_first_format(url, folder):
    """The released store's tables and revision, in the database at `url`."""
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats" / "format_1.zip") as archive:
        released = create_engine(f"sqlite:///{archive.extract('home/store.sqlite', folder)}")
    first, engine = MetaData(), create_engine(url)
    first.reflect(released)
    for column in (column for table in first.tables.values() for column in table.columns):
        column.type = column.type.as_generic()
    with engine.begin() as connection:
        first.create_all(connection)
        connection.execute(first.tables[migrations.VERSION_TABLE].insert().values(version_num="0001"))
    released.dispose()
    engine.dispose()


@pytest.mark.parametrize("released", [False, True])
def test_a_new_store_and_a_migrated_one_have_the_tables_in_the_code(store_url, released, tmp_path):
    if released:
        make_first_format(store_url, tmp_path)
    engine = open_store(store_url)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, METADATA) == []
        for table in (table for metadata in METADATA for table in metadata.tables.values()):
            # Alembic does not compare primary keys.
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
    engine.dispose()


def test_file_names_give_the_history_that_alembic_reads():
    history = ScriptDirectory(str(migrations.FOLDER)).walk_revisions()
    assert migrations.revisions() == [script.revision for script in history][::-1]


def test_of_several_processes_at_once_only_one_migrates_or_loads_alembic(store_url):
    processes = [start_opening(store_url) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        printed = list(threads.map(lambda process: process.communicate("\n")[0].strip(), processes))
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sorted(printed) == ["False", "False", "True"]


def test_a_migration_that_fails_leaves_nothing_behind(store_url):
    engine = create_engine(store_url)
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE uploads (mine integer)")
    with pytest.raises(ToolproofError, match=r"uploads.* already exists"):
        open_store(store_url)
    assert inspect(engine).get_table_names() == ["uploads"]
    engine.dispose()


def test_a_newer_store_is_refused(store_url):
    engine = open_store(store_url)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE {migrations.VERSION_TABLE} SET version_num = '9999'")
    engine.dispose()
    with pytest.raises(ToolproofError, match=r"newer Toolproof.*9999.*Upgrade"):
        open_store(store_url)


def test_the_default_is_sqlite_in_wal_mode_under_the_home_folder(tmp_path, monkeypatch):
    home = tmp_path / "100% my? home"
    monkeypatch.setenv("TOOLPROOF_HOME", str(home))
    monkeypatch.delenv("TOOLPROOF_DATABASE_URL", raising=False)
    engine = open_store()
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    engine.dispose()
    assert (home / "store.sqlite").is_file()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2", "not a database URL"),
        ("mysql://me:hunter2@127.0.0.1/db", "cannot be kept in mysql"),
        ("sqlite://", "in memory"),
        ("sqlite:///{folder}/absent/store.sqlite", "unable to open"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("postgres://me:hunter2@127.0.0.1:{port}/db?sslpassword=hunter2", "refused"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(url, cause, tmp_path):
    (tmp_path / "notes.txt").write_text("These are my notes. " * 20)
    with socket.socket() as closed, pytest.raises(ToolproofError, match=cause) as refusal:
        closed.bind(("127.0.0.1", 0))
        open_store(url.format(folder=tmp_path, port=closed.getsockname()[1]))
    assert "hunter2" not in str(refusal.value)
