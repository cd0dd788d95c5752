import datetime as dt
from zipfile import ZipFile

import duckdb
import openpyxl
import pytest

from toolproof_databases.errors import ToolproofError

CLEAN = "id,name,zip,sold,price\n1,Zoë,01581,2024-01-02,1234.5\n2,José,94040,2024-02-25,-7.25\n3,NA,10115,,\n"
ROWS = [
    (1, "Zoë", "01581", dt.date(2024, 1, 2), 1234.5),
    (2, "José", "94040", dt.date(2024, 2, 25), -7.25),
    (3, "NA", "10115", None, None),
]
GERMAN = "id;name;zip;sold;price\n1;Zoë;01581;02.01.2024;1.234,50\n2;José;94040;25.02.2024;-7,25\n3;NA;10115;;\n"
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "cp1252, CRLF": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16, tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 unmarked": CLEAN.encode("utf-16-le"),
    "declared": f"sep=;\n{GERMAN}".encode(),
    "title": f"Sales, by day;;;;\nExported:;1.3.2024;;;\n\n{GERMAN}".encode(),
    "empty rows and columns": CLEAN.replace("\n", ",\n,,,,,\n\n").encode(),
    "total and remark": f"{CLEAN}Total,,,,1227.25\n\nSource: the till\n".encode(),
    "units": CLEAN.replace("price\n", "price\n,,,,[kg]\n").encode(),
    "American": CLEAN.replace("2024-01-02,1234.5", '1/2/2024,"$1,234.50"')
    .replace("2024-02-25,-7.25", "2/25/2024,($7.25)")
    .encode(),
    "month names": CLEAN.replace("2024-01-02", '"Jan 2, 2024"').replace("2024-02-25", "25-Feb-24").encode(),
    "markers and padding": CLEAN.replace(",,\n", ",n/a,-\n").replace("1,Zoë,01581", '1.0, Zoë ,="01581"').encode(),
}


@pytest.fixture
def load_text(tmp_path, load_file):
    def load(content, **options):
        (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        loaded, domain = load_file(tmp_path / "t.csv", **options)
        return domain.query("SELECT * FROM t ORDER BY rowid"), " ".join(loaded.notes)

    return load


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(load_text, way):
    assert repr(load_text(SAVED[way])[0]) == repr(ROWS)


@pytest.mark.parametrize(
    ("text", "message", "options", "value"),
    [
        ("a;b\nx;1.234\n", r"line 2: '1\.234' .* --decimal comma for 1234", {"decimal": "comma"}, 1234),
        ("a\tb\nx\t1,234\n", r"line 2: '1,234' .* --decimal point", {"decimal": "comma"}, 1.234),
        ("a,b\nx,01/02/2024\n", "line 2: '01/02/2024' .* --date-order", {"date_order": "dmy"}, dt.date(2024, 2, 1)),
        ("a,b\nx,13/01/2024\ny,01/13/2024\n", "line 3: '01/13/2024' .* line 2", {"as_text": ["t.b"]}, "13/01/2024"),
        ("x,5\ny,6\n", "line 1: '5' .* --header-row", {"header_rows": {"t": 1}}, 6),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(load_text, text, message, options, value):
    with pytest.raises(ToolproofError, match=message):
        load_text(text)
    assert load_text(text, **options)[0][0][1] == value


@pytest.mark.parametrize(
    ("text", "message"), [("a,b\nx,y\nx,y\nx,y,z\n", "line 4: 'z'"), ('a,b\nx,y\nx,"y\nx,y\n', "line 3: a quoted")]
)
def test_a_broken_line_is_named(load_text, text, message):
    with pytest.raises(ToolproofError, match=message):
        load_text(text)


@pytest.mark.parametrize(
    ("name", "written", "stored", "note"),
    [
        ("v", ["1", "2", "about 3"], ["1", "2", "about 3"], "line 4 holds 'about 3'"),
        ("v", ["1", "2", "n/a"], [1, 2, None], "'n/a' stored as NULL"),
        ("v", ["1", "2", "$3", "€4"], ["1", "2", "$3", "€4"], "line 5 holds '€4'"),
        ("v", ["9007199254740993", "0.5"], ["9007199254740993", "0.5"], "kept as text"),
        ("v", ["12345678901234567890"], ["12345678901234567890"], ""),
        ("v", ["+4930123456", "12E3"], ["+4930123456", "12E3"], ""),
        ("v", ["1.234", "2.5e-3"], [1.234, 0.0025], ""),
        ("v", ["12%", "7.5 %"], [12.0, 7.5], "in percent"),
        ("v", ["Yes", "no"], [True, False], "true and false"),
        ("v", ["2024-01-02T01:30:00+02:00"], [dt.datetime(2024, 1, 1, 23, 30)], "UTC"),
        ("v", ["1/13/2024 12:05 AM"], [dt.datetime(2024, 1, 13, 0, 5)], ""),
        ("v", ['"6,718"', "776"], [6718, 776], "separating thousands"),
        ("dob", ["25/03/55", "25/03/05"], [dt.date(1955, 3, 25), dt.date(2005, 3, 25)], "two-digit years"),
        ("maturity", ["25/03/55"], [dt.date(2055, 3, 25)], "two-digit years"),
        ("version", ["1.10", "1.1"], ["1.10", "1.1"], ""),
        ("order_date", ["45293"], [dt.date(2024, 1, 2)], "spreadsheet's dates"),
        ("order_date", ["20240102"], [dt.date(2024, 1, 2)], ""),
        ("sales_to_date", ["45293"], [45293], ""),
    ],
)
def test_values_keep_their_meaning_and_changes_are_noted(load_text, monkeypatch, name, written, stored, note):
    monkeypatch.setattr("toolproof_databases.sources.contents.BATCH_ROWS", 2)
    rows, notes = load_text(f"k,{name}\n" + "".join(f"x,{value}\n" for value in written))
    assert repr([value for _, value in rows]) == repr(stored)
    assert note in notes


SHOPS = [("North", "A", 10), ("North", "B", 20), ("South", "C", 5), ("South", "D", 7)]
TOTALLED = {
    "after the name": "North,A,10|North,B,20|North Total,,30|South,C,5|South,D,7|South Total,,12|Grand Total,,42",
    "second column": "North,A,10|North,B,20|North,Total,30||South,C,5|South,D,7|South,Total,12|All,,42",
    "German": "North,A,10|North,B,20|Summe North,,30|South,C,5|South,D,7|Summe South,,12|Gesamt,,42",
    "above the rows": "Total,,42|Total North,,30|North,A,10|North,B,20|Total South,,12|South,C,5|South,D,7",
    "of means": "North,A,10|North,B,20|Subtotal,,15|South,C,5|South,D,7|Subtotal,,6",
    "no label": "North,A,10|North,B,20|South,C,5|South,D,7|,,42",
}


@pytest.mark.parametrize("way", TOTALLED)
def test_totals_are_left_out_with_a_note(load_text, way):
    rows, notes = load_text("region,shop,sales\n" + TOTALLED[way].replace("|", "\n"))
    assert rows == SHOPS
    assert "as a total" in notes


def test_a_row_that_is_only_named_like_a_total_stays(load_text):
    rows, _ = load_text("name,year,gross\nGhost,1990,505\nTotal Recall,1990,261\nTotal,1924,9\nUp,2009,735\nSum,,1510")
    assert [row[0] for row in rows] == ["Ghost", "Total Recall", "Total", "Up"]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Staff,,,|Prepared by,Ada,Dept,Sales||shop,town,units,sales", "shop,town,units,sales"),
        ("Owner,Ada,Dept,Sales|Date,2024-01-05,Page,1||shop,town,units,sales", "shop,town,units,sales"),
        ("Printed on:,2024-01-05,By:,Ada|shop,town,units,sales", "shop,town,units,sales"),
        ("Acme,Confidential,,|shop,town,units,sales", "shop,town,units,sales"),
        ("shop,town,Sales,|,,2023,2024", "shop,town,Sales 2023,Sales 2024"),
        ("Shop,,Q1,|name,town,units,sales", "Shop name,Shop town,Q1 units,Q1 sales"),
        ("Report,,,||,,Q1,Q2|shop,town,sales,sales", "shop,town,Q1 sales,Q2 sales"),
        ("Shop,Home,Units,Net|name,town,sold,sales", "Shop name,Home town,Units sold,Net sales"),
    ],
)
def test_the_header_is_found_below_a_title_block_and_on_two_lines(tmp_path, load_file, top, names):
    (tmp_path / "t.csv").write_text(f"{top}|A,Vale,3,30|B,Moor,4,40|C,Fell,5,50".replace("|", "\n"))
    loaded, domain = load_file(tmp_path / "t.csv")
    assert [column.name for column in loaded.description.table("t").columns] == names.split(",")
    assert domain.query("SELECT * FROM t") == [("A", "Vale", 3, 30), ("B", "Moor", 4, 40), ("C", "Fell", 5, 50)]


@pytest.mark.parametrize("first", ["A,soon,7", "A,n/a,n/a", "A,1999,2001"])
def test_an_odd_first_row_is_no_header(load_text, first):
    assert len(load_text(f"shop,units,sales\n{first}\nB,4,40\nC,5,50\n")[0]) == 3


def test_merged_cells_reach_every_row_and_an_unknown_style_does_no_harm(tmp_path, load_file):
    book = openpyxl.Workbook()
    for row in [["Sales by shop"], ["region", "shop", "sales"], *SHOPS]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "saved.xlsx")
    with ZipFile(tmp_path / "saved.xlsx") as saved, ZipFile(tmp_path / "t.xlsx", "w") as changed:
        for name in saved.namelist():
            changed.writestr(name, saved.read(name).replace(b'<c r="C3"', b'<c r="C3" s="99"'))
    loaded, domain = load_file(tmp_path / "t.xlsx")
    assert domain.query("SELECT * FROM t") == SHOPS
    assert "merged cell" in " ".join(loaded.notes)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path, load_file):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD20000"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ToolproofError, match="cell XFD20000: the sheet spans"):
        load_file(tmp_path / "t.xlsx")


def test_zoned_nanoseconds_in_parquet_do_not_depend_on_the_machine(tmp_path, load_file, monkeypatch):
    connect = duckdb.connect
    monkeypatch.setattr(duckdb, "connect", lambda *a, **k: connect(*a, **k).execute("SET TimeZone = 'Asia/Tokyo'"))
    duckdb.sql("SELECT '2024-01-02 01:30:00.123456123+02'::TIMESTAMPTZ_NS AS t").write_parquet(f"{tmp_path}/t.parquet")
    assert load_file(tmp_path / "t.parquet")[1].query("FROM t") == [(dt.datetime(2024, 1, 1, 23, 30, 0, 123456),)]


def test_excel_and_parquet_give_what_csv_gives(tmp_path, load_file):
    (folder := tmp_path / "sales [2024]").mkdir()
    (folder / "a.csv").write_text(CLEAN, encoding="utf-8")
    book = openpyxl.Workbook()
    for row in [["Sales"], [], ["id", "name", "zip", "sold", "price"], *ROWS]:
        book.active.append(row)
    book.active["C4"], book.active["C4"].number_format = 1581, "00000"
    hidden = book.create_sheet("salaries")
    hidden.sheet_state, hidden["A1"], hidden["A2"] = "hidden", "salary", 1
    cover = book.create_sheet("About", 0)
    cover["A1"], cover["A3"] = "Exported from the till", "Ask Ann for more."
    book.save(folder / "b.xlsx")
    (folder / "~$b.xlsx").write_text("a lock file")
    with duckdb.connect() as database:
        database.execute("CREATE TABLE t (id INT, name TEXT, zip TEXT, sold DATE, price DECIMAL(8, 2))")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", ROWS)
        database.table("t").write_parquet(str(folder / "c.parquet"))
    loaded, domain = load_file(folder)
    assert [table.name for table in loaded.description.tables] == ["a", "b", "c"]
    assert "About, salaries" in " ".join(loaded.notes)
    assert [repr(domain.query(f"SELECT * FROM {name}")) for name in "abc"] == [repr(ROWS)] * 3


def test_a_formula_without_a_result_is_not_read_as_empty(tmp_path, load_file):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, "=A2*2"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ToolproofError, match="cell B2"):
        load_file(tmp_path / "t.xlsx")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.duckdb", "t.xls"])
def test_a_damaged_file_is_named(tmp_path, load_file, name):
    (tmp_path / name).write_bytes(b"not what its name says")
    with pytest.raises(ToolproofError, match=name):
        load_file(tmp_path / name)
