import datetime as dt
import math

import pytest

from toolproof_databases.errors import EmptySourceError, ToolproofError
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.resolving import find_sources

DAY, NOON = dt.date(2020, 1, 2), dt.datetime(2020, 1, 2, 12, 0, 0, 250000)
SAME = object()

# The declaration, the source's values, the type, the stored values, and a phrase of the note if one is due.
TYPES = [
    ("INTEGER", [2**63 - 1, None, -(2**63)], "integer", SAME, ""),
    ("NUMERIC", [1, 0.1], "real", [1.0, 0.1], ""),
    ("", [2**53 + 1, 0.5], "text", ["9007199254740993", "0.5"], "2 numbers stored as text"),
    ("TEXT", ["01581", "2"], "text", SAME, ""),
    ("TEXT", ["", " A ", "a\0b", "Zoë 😀", None, "nan"], "text", SAME, ""),
    ("INTEGER", [1, "T", 0.5], "text", ["1", "T", "0.5"], "it also holds 'T'"),
    ("INTEGER", [1, ""], "integer", [1, None], "1 blank value stored as NULL"),
    ("REAL", [1.5, math.inf, -math.inf], "real", [1.5, None, None], "2 infinite values"),
    ("BOOLEAN", [1, 0, None], "boolean", [True, False, None], "true and false"),
    ("BOOLEAN", [1, 2], "integer", SAME, ""),
    ("DATE", ["2020-01-02", None], "date", [DAY, None], ""),
    ("TEXT", ["2020-01-02"], "date", [DAY], "text stored as dates"),
    ("DATETIME", ["2020-01-02 00:00:00.000"], "date", [DAY], "midnight"),
    ("DATETIME", ["2020-01-02T12:00:00.25"], "timestamp", [NOON], ""),
    ("DATETIME", ["2020-01-02 12:00:00+02:00"], "text", SAME, "kept as text"),
    ("DATETIME", ["2020-01-02 12:00:00.123456789"], "text", SAME, "kept as text"),
    ("DATE", ["2020-01-02", "2020-02-30"], "text", SAME, "'2020-02-30'"),
    ("DATE", ["2020-01-02", 20200102], "text", ["2020-01-02", "20200102"], "1 number stored as text"),
    ("TEXT", ["a", b"\xff"], "text", ["a", None], "1 binary value"),
    ("DATE", [None, None], "date", SAME, ""),
]


def test_types_follow_values_and_every_change_is_noted(make_sqlite, load_file):
    script = "".join(f"CREATE TABLE t{number} (v {case[0]});" for number, case in enumerate(TYPES))
    rows = {f"t{number}": [(value,) for value in case[1]] for number, case in enumerate(TYPES)}
    loaded, domain = load_file(make_sqlite(script, rows))
    for number, (_, values, kind, stored, note) in enumerate(TYPES):
        found = [value for (value,) in domain.query(f"SELECT v FROM t{number} ORDER BY rowid")]
        assert repr(found) == repr(values if stored is SAME else stored)
        assert domain.description.table(f"t{number}").column("v").type == kind
        noted = " ".join(line for line in loaded.notes if line.startswith(f"t{number}.v:"))
        assert note in noted if note else not noted, values


def test_text_that_is_not_utf8_is_read_as_windows_1252(make_sqlite, load_file):
    loaded, domain = load_file(
        make_sqlite("CREATE TABLE t (v); INSERT INTO t VALUES (CAST(x'4a6f73e9' AS TEXT)), ('é')")
    )
    assert domain.query("SELECT v FROM t") == [("José",), ("é",)]
    assert loaded.notes[0] == "Values that are not in UTF-8 are read as Windows-1252; --encoding names another."


def test_names_and_row_order_are_kept(make_sqlite, load_file):
    loaded, domain = load_file(
        make_sqlite("""
            CREATE TABLE "Order ""Lines" ("End" TEXT PRIMARY KEY, "%_x.y" INT, rowid INT, photo BLOB);
            INSERT INTO "Order ""Lines" VALUES ('c', 1, 9, x'00'), ('a', 2, 8, NULL), ('b', 3, 7, NULL);
            CREATE TABLE data (a INT, twice INT AS (a * 2)); INSERT INTO data VALUES (4);
            CREATE TABLE widgets (name TEXT);
            CREATE VIEW recent AS SELECT 1;
        """)
    )
    rows = domain.query('SELECT "End", "%_x.y", source_rowid FROM "Order ""Lines" ORDER BY rowid')
    assert rows == [("c", 1, 9), ("a", 2, 8), ("b", 3, 7)]
    assert domain.query("SELECT * FROM data") == [(4, 8)]
    assert domain.query("SELECT * FROM widgets") == []
    assert loaded.description.table("widgets").noun == ""
    assert all(word in " ".join(loaded.notes) for word in ["recent", "photo: left out", "renamed source_rowid"])


def test_a_late_value_decides_the_type_and_batches_do_not_show(make_sqlite, load_file, monkeypatch):
    path = make_sqlite("CREATE TABLE t (a, b)", {"t": [(1, None), (2, None), (3, None), (4, None), ("x", "y")]})
    whole, _ = load_file(path)
    monkeypatch.setattr("toolproof_databases.sources.contents.BATCH_ROWS", 2)
    batched, domain = load_file(path)
    assert domain.query("SELECT * FROM t ORDER BY rowid")[3:] == [("4", None), ("x", "y")]
    assert batched == whole


def test_the_digest_covers_rows_and_not_file_bytes(make_sqlite, load_file):
    def digest(rows, script=""):
        return load_file(make_sqlite(f"{script} CREATE TABLE t (a TEXT)", {"t": [(a,) for a in rows]}))[0].rows_digest

    assert digest(["a", "b"]) == digest(["a", "b"], "PRAGMA page_size = 512;")
    assert len({digest(rows) for rows in (["a", "b"], ["b", "a"], ["a,b"], ["a", None], ["a", "null"])}) == 5


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_the_source_is_untouched(make_sqlite, load_file, journal):
    path = make_sqlite(f"PRAGMA journal_mode = {journal}; CREATE TABLE t (a)", {"t": [(1,)]}, "odd ?#% dir/s.sqlite")
    before = path.read_bytes()
    assert load_file(path)[1].query("SELECT a FROM t") == [(1,)]
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


@pytest.mark.parametrize("script", ["", "CREATE TABLE t (a)"])
def test_a_source_without_rows_is_refused(make_sqlite, load_file, script):
    with pytest.raises(EmptySourceError):
        load_file(make_sqlite(script))


def test_a_damaged_file_is_reported_and_the_folder_stays_whole(make_sqlite, load_file):
    path = make_sqlite("CREATE TABLE t (a)", {"t": [("x" * 100,)] * 200})
    _, domain = load_file(path)
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(ToolproofError, match="SQLite cannot read"):
        load_domain(find_sources([str(path)])[0], domain.folder)
    assert domain.query("SELECT count(*) FROM t") == [(200,)]
    assert not list(domain.folder.parent.glob(".loading*"))
