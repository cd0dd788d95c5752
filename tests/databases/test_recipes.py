"""The built-in domains load, hold together, and agree with facts known from outside their readers."""

# ruff: noqa: E501 (one fact a line)

import datetime
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest

from remake.credits import PAGE, credits_page
from remake.origin import origin_of
from remake.reading import compass
from remake.storing import normalised, store
from remake.transport.air_routes import great_circle
from toolproof_databases.describe.description import Column, Description, Relation, Table
from toolproof_databases.describe.validation import check_keys, check_names
from toolproof_databases.domain import DATA_FILE
from toolproof_databases.errors import ToolproofError
from toolproof_databases.recipes import CORE, RECIPES, STORED, read_parquet
from toolproof_databases.recipes.frames import conform
from toolproof_databases.recipes.packages import data_file
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import find_sources

ROOT = Path(__file__).parents[2]
each_recipe = pytest.mark.parametrize("name", RECIPES)


def in_place(name):
    """A stored domain, checked as loading checks it, but without copying its rows, which is slow."""
    description, database, stored = RECIPES[name].description(), duckdb.connect(config={"threads": 1}), []
    types = {"BIGINT": "integer", "DOUBLE": "real", "VARCHAR": "text", "DATE": "date", "BOOLEAN": "boolean"}
    for file in (STORED / name).glob("*.parquet"):
        rows = database.read_parquet(str(file))
        rows.create(file.stem)
        columns = [
            Column(name=each, type=types[str(kind)]) for each, kind in zip(rows.columns, rows.types, strict=True)
        ]
        stored.append(Table(name=file.stem, columns=columns))
        description.table(file.stem).rows = len(rows)
    check_names(description, stored, name)
    check_keys(description, database, name)
    return description, database


@pytest.fixture(scope="module")
def domains(tmp_path_factory):
    opened = {}

    def domain(name):
        if name not in opened:
            if name in CORE:
                folder = tmp_path_factory.mktemp(name)
                description = load_domain(find_sources([name], SourceOptions())[0], folder).description
                database = duckdb.connect(folder / DATA_FILE, read_only=True, config={"threads": 1})
            else:
                description, database = in_place(name)
            opened[name] = SimpleNamespace(
                description=description, query=lambda sql: database.execute(sql).fetchall(), close=database.close
            )
        return opened[name]

    yield domain
    for each in opened.values():
        each.close()


@each_recipe
def test_rows_hold_together(domains, name):
    domain = domains(name)
    assert 2_000 <= sum(table.rows for table in domain.description.tables) < 60_000
    related = {name for t in domain.description.tables for r in t.relations for name in (t.name, r.table)}
    assert len(related) >= 3
    for table in domain.description.tables:
        for column in table.columns:
            [(different,)] = domain.query(f'SELECT count(DISTINCT "{column.name}") FROM {table.name}')
            assert different > 1, f"{table.name}.{column.name} is empty or constant"
        for relation in table.relations:
            orphans = (
                f"SELECT {relation.column} FROM {table.name} EXCEPT SELECT {relation.references} FROM {relation.table}"
            )
            assert domain.query(orphans) in ([], [(None,)]), f"{table.name}.{relation.column}"


@each_recipe
def test_values_can_be_told_apart_in_a_reply(domains, name):
    domain = domains(name)
    for table in domain.description.tables:
        if table.named_by:
            names = [str(value) for (value,) in domain.query(f"SELECT {table.named_by} FROM {table.name}")]
            assert len(set(names)) > 0.85 * len(names), table.name
            assert not [name for name in names if name == "None" or ";" in name or "\n" in name]
        for column in table.columns:
            if column.role == "category":
                values = [
                    str(value)
                    for (value,) in domain.query(
                        f'SELECT DISTINCT "{column.name}" FROM {table.name} WHERE "{column.name}" IS NOT NULL'
                    )
                ]
                assert len({value.casefold() for value in values}) == len(values), f"{table.name}.{column.name}"


@each_recipe
def test_wording_is_complete(name):
    description = RECIPES[name].description()
    assert (description.name, description.wording_by) == (name, "model-written")
    assert description.topic and description.credit and description.licence
    assert sum(table.named_by is not None for table in description.tables) >= (3 if name in CORE else 2)
    for table in description.tables:
        assert table.link or (table.noun and table.plural)
        assert all(relation.verb for relation in table.relations)
        asked = [column for column in table.columns if column.role != "key"]
        assert len({column.wording for column in asked} - {""}) == len(asked), table.name
        for column in table.columns:
            assert column.verb or column.role not in ("category", "year", "date", "flag"), column.name
            assert column.negated or column.role != "flag", column.name
            if column.kept_in != "tables":
                assert table.named_by and len(set(column.tells)) >= (3 if name in CORE else 2), column.name
    places = [column.kept_in for table in description.tables for column in table.columns]
    assert 2 <= places.count("documents") <= 6
    assert 1 <= places.count("both") <= 4


FACTS = [
    ("air_chemistry", "SELECT round(pk, 1) FROM reactions JOIN compounds c USING (compound_id) JOIN oxidants o USING (oxidant_id) WHERE c.name = 'methane' AND o.name = 'hydroxyl radical'", (14.2,)),
    ("air_routes", "SELECT DISTINCT distance // 10, heading FROM routes JOIN airports o ON o.airport_id = origin_id JOIN airports d ON d.airport_id = destination_id WHERE o.iata = 'LAX' AND d.iata = 'JFK'", (246, "northeast")),
    ("airports", "SELECT c.name, continent FROM airports JOIN regions USING (region_id) JOIN countries c USING (country_id) WHERE iata_code = 'WDH'", ("Namibia", "Africa")),
    ("airports", "SELECT continent FROM countries WHERE name = 'Canada'", ("North America",)),
    ("artworks", "SELECT a.name, year FROM artworks w JOIN artists a USING (artist_id) WHERE w.name = 'Cold Dark Matter: An Exploded View'", ("Cornelia Parker", 1991)),
    ("baby_names", "SELECT n.name FROM rankings JOIN names n USING (name_id) JOIN years y USING (year_id) WHERE y.name = '2017' AND rank = 1 AND sex = 'boys'", ("Liam",)),
    ("baseball", "SELECT wins, won_pennant, b.name FROM teams t JOIN ballparks b USING (ballpark_id) WHERE t.name = '2016 Chicago Cubs'", (103, True, "Wrigley Field")),
    ("baseball", "SELECT p.name, home_runs FROM batting_seasons JOIN players p USING (player_id) ORDER BY 2 DESC LIMIT 1", ("Ryan Howard", 58)),
    ("baseball", "SELECT s.name, birth_date FROM players p JOIN states s ON state_id = birth_state_id WHERE p.name = 'Mike Trout'", ("New Jersey", datetime.date(1991, 8, 7))),
    ("bird_strikes", "SELECT s.name FROM airports a JOIN states s USING (state_id) WHERE a.name LIKE 'Chicago O''Hare%'", ("Illinois",)),
    ("browser_support", "SELECT released FROM releases WHERE name = 'IE 11'", (datetime.date(2013, 10, 17),)),
    ("camera_lenses", "SELECT m.name, crop_factor FROM cameras c JOIN mounts m USING (mount_id) WHERE c.name = 'Canon EOS 5DS'", ("Canon EF", 1)),
    ("camera_lenses", "SELECT shortest_focal, longest_focal, aperture, zoom FROM lenses WHERE name = 'Minolta AF 17-35mm f/2.8-4 (D)'", (17, 35, 2.8, True)),
    ("cannes", "SELECT d.name, year FROM films f JOIN directors d USING (director_id) WHERE f.name = 'Pulp Fiction'", ("Quentin Tarantino", 1994)),
    ("chess_openings", "SELECT first_move, half_moves FROM openings WHERE name = 'Latvian Gambit'", ("e2-e4", 4)),
    ("cloud_services", "SELECT method, required FROM operations WHERE name = 'S3 PutObject'", ("PUT", 2)),
    ("colleges", "SELECT s.name, control FROM colleges c JOIN states s USING (state_id) WHERE c.name = 'Purdue University-Main Campus'", ("Indiana", "public")),
    ("countries", "SELECT alpha_3, numeric FROM countries WHERE name = 'Australia'", ("AUS", "036")),
    ("countries", "SELECT count(*) FROM population_estimates WHERE males + females != under_5 + aged_5_to_14 + aged_15_to_24 + aged_25_to_44 + aged_45_to_64 + aged_65_to_79 + aged_80_or_over", (0,)),
    ("courts", "SELECT founded, system FROM courts WHERE code = 'scotus'", (1789, "federal")),
    ("cyber_attacks", "SELECT code FROM techniques WHERE name = 'Phishing: Spearphishing Link'", ("T1566.002",)),
    ("diagnoses", "SELECT c.title, h.title FROM categories c JOIN sections USING (section_id) JOIN chapters h USING (chapter_id) WHERE code = 'J45'", ("Asthma", "Diseases of the respiratory system")),
    ("dictionary", "SELECT broader, main_use FROM words WHERE name = 'dog'", ("canine", "noun")),
    ("drawing_tablets", "SELECT model, touch, form FROM tablets WHERE name = 'Wacom Intuos Pro M'", ("PTH-660", True, "pen tablet")),
    ("earthquakes", "SELECT r.name, magnitude FROM events JOIN regions r USING (region_id) ORDER BY 2 DESC LIMIT 1", ("Taiwan", 6.4)),
    ("elements", "SELECT main_decay FROM isotopes WHERE name = 'Uranium-238'", ("alpha decay",)),
    ("elements", "SELECT symbol, round(melting_point) FROM elements WHERE name = 'Iron'", ("Fe", 1811)),
    ("emoji", "SELECT hex_code, release FROM emoji WHERE name = 'avocado'", ("1F951", "Emoji 3.0")),
    ("european_leagues", "SELECT points, wins, defeats FROM campaigns WHERE name = 'Leicester City 2015/16'", (81, 23, 3)),
    ("federal_receipts", "SELECT sum(amount) // 1000000 FROM receipts WHERE year = 2014", (3021,)),
    ("file_formats", "SELECT main_extension, kind FROM languages WHERE name = 'C sharp'", (".cs", "programming")),
    ("films", "SELECT d.name, year FROM films JOIN directors d USING (director_id) WHERE title = 'Jaws'", ("Steven Spielberg", 1975)),
    ("films", "SELECT count(*) FROM actors WHERE name LIKE 'Jr%'", (0,)),
    ("flights", "SELECT count(*), count(DISTINCT date), count(DISTINCT origin_id) FROM flights", (27_004, 31, 3)),
    ("fonts", "SELECT g.name, variable FROM families f JOIN genres g USING (genre_id) WHERE f.name = 'Roboto Mono'", ("monospace", True)),
    ("foods", "SELECT ndb_number, energy FROM foods WHERE name = 'Butter, salted'", ("01001", 717)),
    ("french_towns", "SELECT r.name, number, prefecture FROM departments d JOIN regions r USING (region_id) WHERE d.name = 'Gironde'", ("Nouvelle-Aquitaine", "33", "Bordeaux")),
    ("genetic_markers", "SELECT c.name, variants FROM markers m JOIN chromosomes c USING (chromosome_id) WHERE m.name = 'mh01CP-007'", ("1", 3)),
    ("gravitational_lenses", "SELECT max(redshift) < 5, min(declination) >= -90, max(right_ascension) < 360 FROM lenses", (True, True, True)),
    ("guitar_chords", "SELECT shape, tones FROM chords WHERE name = 'A minor'", ("x-0-2-2-1-0", 3)),
    ("hurricanes", "SELECT lowest_pressure, peak_class FROM storms WHERE name = 'Wilma (2005)'", (882, "category 5 hurricane")),
    ("kanji", "SELECT r.name, strokes, stage FROM kanji k JOIN radicals r USING (radical_id) WHERE k.name = '海'", ("water", 9, "primary grade 2")),
    ("language_models", "SELECT context, input_price FROM offers WHERE name = 'GPT-4o at OpenAI'", (128_000, 2.5)),
    ("microcontrollers", "SELECT k.name, flash, ram, fpu FROM chips c JOIN cores k USING (core_id) WHERE c.name = 'STM32F103C8T'", ("Cortex-M3", 64, 20, False)),
    ("mobile_carriers", "SELECT DISTINCT c.name FROM networks n JOIN operator_networks USING (network_id) JOIN operators USING (operator_id) JOIN countries c USING (country_id) WHERE n.name = '505-01'", ("Australia",)),
    ("music_store", "SELECT count(*), round(sum(total), 2), (SELECT round(sum(amount), 2) FROM invoice_lines) FROM invoices", (412, 2328.6, 2328.6)),
    ("ontario_towns", "SELECT residents FROM counts JOIN municipalities USING (municipality_id) WHERE name = 'Toronto' AND year = 2021", (2_794_356,)),
    ("particles", "SELECT family, mass, spin FROM particles WHERE name = 'J/psi(1S)'", ("meson", 3096.9, "1")),
    ("pci_devices", "SELECT code FROM vendors WHERE name = 'Intel Corporation'", ("0x8086",)),
    ("phone_numbers", "SELECT k.name, exit_code, trunk FROM countries c JOIN calling_codes k USING (code_id) WHERE c.name = 'Japan'", ("+81", "010", "0")),
    ("pronunciations", "SELECT syllables, stress FROM words WHERE name = 'understand'", (3, "third")),
    ("rail_stations", "SELECT f.name, code, station_class FROM stations s JOIN states f USING (state_id) WHERE s.name = 'Leipzig Hbf'", ("Sachsen", "LL", "class 1")),
    ("retail_brands", "SELECT t.name, c.name FROM brands b JOIN trades t USING (trade_id) JOIN brand_countries USING (brand_id) JOIN countries c USING (country_id) WHERE b.name = 'Whataburger'", ("fast food", "United States")),
    ("sky", "SELECT c.name, in_messier, pgc_number FROM galaxies g JOIN constellations c USING (constellation_id) WHERE g.name = 'NGC 224'", ("Andromeda", True, 2557)),
    ("smart_home", "SELECT kind, battery FROM devices WHERE name = 'Aqara WSDCGQ11LM'", ("sensor or remote", True)),
    ("solar_panels", "SELECT m.name, round(efficiency), cells FROM panels p JOIN makers m USING (maker_id) WHERE p.name = 'SunPower SPR-X22-360'", ("SunPower", 22, 96)),
    ("tides", "SELECT mean_range, chart_datum FROM stations WHERE name = 'San Francisco (Golden Gate)'", (1.25, "MLLW")),
    ("time_zones", "SELECT size, new_offset FROM changes JOIN zones USING (zone_id) WHERE name = 'Pacific/Apia' AND date = '2011-12-30'", (1440, 14)),
    ("unicode_characters", "SELECT code_point, version, utf8_bytes FROM characters WHERE name = 'euro sign'", ("U+20AC", "Unicode 2.1", 3)),
    ("vehicle_makes", "SELECT c.name, m.name FROM prefixes p JOIN countries c USING (country_id) JOIN prefix_makes USING (prefix_id) JOIN makes m USING (make_id) WHERE p.name = 'WP0'", ("Germany", "Porsche")),
    ("video_games", "SELECT c.name, size FROM games g JOIN consoles c USING (console_id) WHERE g.name = 'Super Mario 64'", ("Nintendo 64", 8192)),
    ("weaknesses", "SELECT w.name, c.name FROM weaknesses w JOIN categories c USING (category_id) WHERE cwe_id = 'CWE-416'", ("Use After Free", "Memory Safety")),
    ("weather_stations", "SELECT s.name FROM stations JOIN states s USING (state_id) WHERE icao = 'KSEA'", ("Washington",)),
    ("web_apis", "SELECT r.name FROM interfaces i JOIN releases r ON release_id = chrome_id WHERE i.name = 'IntersectionObserver'", ("Chrome 51",)),
    ("wildlife_habitat", "SELECT name FROM counties WHERE fips = '17031'", ("Cook County (Illinois)",)),
    ("world_cities", "SELECT l.name, time_zone FROM cities c JOIN countries l USING (country_id) WHERE c.name = 'Mombasa'", ("Kenya", "Africa/Nairobi")),
    ("world_languages", "SELECT s.name, direction FROM languages l JOIN scripts s USING (script_id) WHERE l.name = 'Persian'", ("Arabic", "right to left")),
    ("world_series", "SELECT f.name, games FROM series JOIN franchises f ON franchise_id = winner_id WHERE year = 1960", ("Pittsburgh Pirates", 7)),
    ("xray_lines", "SELECT round(energy / 1000, 2), transition FROM lines WHERE name = 'copper K-alpha1'", (8.05, "K-L3")),
]  # fmt: skip


@pytest.mark.parametrize(("name", "sql", "row"), FACTS, ids=[name for name, _, _ in FACTS])
def test_known_fact(domains, name, sql, row):
    assert domains(name).query(sql) == [row]


def test_values_get_their_described_types():
    columns = [Column(name=name, type=name) for name in ("integer", "real", "text", "date")]
    table = Table(name="t", key=["integer"], columns=columns)
    frame = pd.DataFrame(
        {
            "integer": [2.0, 1.0],
            "real": [None, 218.00000000000003],
            "text": [" ", "a\n b"],
            "date": [None, "2001-02-03"],
        }
    )
    rows = conform(frame, table)
    assert rows == [(1, 218.0, "a b", datetime.date(2001, 2, 3)), (2, None, None, None)]
    assert type(rows[0][0]) is int
    with pytest.raises(ValueError, match=r"1\.5"):
        conform(frame.assign(integer=[1.5, 2]), table)


def test_courses():
    assert great_circle(0, 0, 0, 90) == pytest.approx((6218.5, 90), abs=0.1)
    assert compass(pd.Series([-10, 360, 23, -90])).tolist() == ["north", "north", "northeast", "west"]


@pytest.mark.parametrize(("package", "cause"), [("absent-data", "is not installed"), ("pdg", "has no file")])
def test_missing_data_names_the_remedy(package, cause):
    with pytest.raises(ToolproofError, match=f"{package} {cause}.*Reinstall"):
        data_file(package, "absent.csv")


def test_the_registry_imports_no_pandas():
    code = "import sys, toolproof_databases.recipes as r; r.RECIPES['sky'].description(); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_suites():
    core, full = ([source.name for source in find_sources([suite])] for suite in ("core", "full"))
    assert (len(core), len(full)) == (14, 62)
    assert set(core) < set(full) == {name for name, _, _ in FACTS}


def test_stored_rows_are_small_hold_no_prose_and_have_a_script():
    assert sum(file.stat().st_size for file in STORED.rglob("*")) < 40_000_000
    stored = {name for name, recipe in RECIPES.items() if recipe.is_stored}
    assert stored == {file.stem for file in (ROOT / "databases/remake").glob("*/[!_]*.py")}
    for name in stored:
        assert "prose" not in {column.role for table in RECIPES[name].description().tables for column in table.columns}
        origin = origin_of(name)
        keeps_notice = origin.own_notice or any(package.keep_notice for package in origin.packages)
        assert (STORED / name / "NOTICE.txt").exists() == keeps_notice, name


def test_a_wide_frame_is_stored_as_numbered_tables(tmp_path):
    def table(name, *columns, **rest):
        typed = [Column(name=each, type="integer" if each.endswith("_id") else "text") for each in columns]
        return Table(name=name, key=[columns[0]], columns=typed, **rest)

    relation = Relation(column="land_id", table="lands", references="land_id")
    lands, towns = table("lands", "land_id", "name", "code", named_by="name"), table("towns", "town_id", "town", "land_id", relations=[relation])  # fmt: skip
    description = Description(name="places", tables=[lands, towns])
    wide = pd.DataFrame({"town": ["Lima", "Arica", "Cusco", "Ys"], "land_id": ["Peru", "Chile; mainland", "Peru", None], "code": ["051", "056", "051", None]})  # fmt: skip
    folder = tmp_path / "name=[1]"
    folder.mkdir()
    store(normalised({"towns": wide}, description), description, folder)
    assert read_parquet(folder, lands) == [(1, "Chile, mainland", "056"), (2, "Peru", "051")]
    assert [land for _, _, land in read_parquet(folder, towns)] == [2, 1, 2, None]
    with pytest.raises(ValueError, match="lands: rows with one key differ"):
        normalised({"lands": wide.assign(code=wide.town)}, description)
    with pytest.raises(ValueError, match="lands: the script gives no frame"):
        normalised({"towns": wide.drop(columns="code")}, description)


def test_the_credits_are_current():
    assert PAGE.read_text(encoding="utf-8") == credits_page(), "Run `python -m remake` in databases/."


def test_the_installed_packages_are_pinned_as_credited():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    packages = [each for name, recipe in RECIPES.items() if not recipe.is_stored for each in origin_of(name).packages]
    assert {f"{each.name}=={each.version}" for each in packages} == {line for line in requirements if "==" in line}
    for package in packages:
        assert metadata.version(package.name) == package.version
        assert data_file(package.name, package.terms)
