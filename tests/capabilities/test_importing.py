"""Each case is a question on a made-up club, with the tasks that it must become or the reason why it must not."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from typer.testing import CliRunner

import toolproof
from toolproof.cli import app
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Call, Limits
from toolproof_capabilities.families.questions.verify import same_rows
from toolproof_capabilities.importing.importer import Importer
from toolproof_capabilities.importing.questions import Question, match_domains, read_questions
from toolproof_capabilities.importing.spoilt_tasks import PublicAnswers
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_capabilities.suite.staging import staged
from toolproof_capabilities.task import SPLITS, Gold, Meta, Selection
from toolproof_databases.errors import ToolproofError
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import find_sources
from toolproof_evaluator.checks.evidence.check import check_outputs
from toolproof_evaluator.waterfall import failure_reason

CLUB = """
CREATE TABLE team (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE player (
    id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, team_id INTEGER REFERENCES team, age INTEGER,
    height REAL, shirt TEXT, joined TEXT, email TEXT, salary INTEGER
);
CREATE VIEW veteran AS SELECT * FROM player WHERE age > 29;
INSERT INTO team VALUES (1, 'Otters', 'Vale'), (2, 'Herons', 'Moor'), (3, 'Lynxes', 'Fell'), (4, 'Voles', 'Dale');
INSERT INTO player VALUES
    (1, 'Ada', 'Brix', 1, 20, 1.71, '9', '2019-03-01', 'ab@x.test', 10),
    (2, 'Bo', 'Calt', 1, 21, 1.82, '10', '2019-06-11', 'bc@x.test', 11),
    (3, 'Cy', 'Dorn', 1, 22, 1.65, '11', '2020-01-20', 'cd@x.test', 12),
    (4, 'Di', 'Ensk', 2, 35, 1.93, '2', '2021-07-04', 'de@x.test', 13),
    (5, 'Ed', 'Fald', 2, 35, 1.77, '3', '2021-09-30', 'ef@x.test', 14),
    (6, 'Flo', 'Garn', 3, 28, NULL, '4', '2022-02-14', 'fg@x.test', 15),
    (7, 'Gus', 'Holt', 3, 30, 1.88, '5', '2022-05-05', 'gh@x.test', 16),
    (8, 'Hal', 'Isk', 1, 26, 1.69, '6', '2023-08-08', 'hi@x.test', 17);
"""
JOINED = "FROM player AS a JOIN team AS b ON a.team_id = b.id"
SPAN = f"SELECT min(age), max(age) {JOINED} WHERE b.name ="
KEPT = {
    "Who is over 29?": ("SELECT last_name FROM player WHERE age > 29", {1, 2}),
    "Who is over 27?": ("SELECT p.last_name FROM player p WHERE 27 < p.age", {1, 2}),
    "Who plays for Herons?": (f'SELECT last_name {JOINED} WHERE name = "Herons"', {1, 2}),
    "Whose name has OL?": ("SELECT last_name FROM player WHERE last_name LIKE '%OL%'", {1, 2}),
    "Who wears 4?": ("SELECT email FROM player WHERE shirt = 4", {1, 2}),
    "Who is 26 to 30?": ("SELECT last_name FROM player WHERE age BETWEEN '26' AND 30", {1, 2}),
    "Who is over 29 or above 1.8?": ("SELECT last_name FROM player WHERE age > 29 OR height > 1.8", {1, 2}),
    "Who joined in 2022?": ("SELECT last_name FROM player WHERE strftime('%Y', joined) = '2022'", {1, 2}),
    "All about player 7": ("SELECT id, first_name FROM (SELECT * FROM player) WHERE id = 7", {1, 2}),
    "Everything on player 5": ("SELECT * FROM player WHERE id = 5", {1, 2}),
    "Mean age, in whole years?": ("SELECT sum(age) / count(*) FROM player", {2}),
    "What percentage is over 29, to one place?": (
        "SELECT round(CAST(sum(CASE WHEN age > 29 THEN 1 ELSE 0 END) AS REAL) * 100 / count(height), 1) FROM player",
        {1, 2},
    ),
    "Teams of exactly 2?": (f"SELECT b.name {JOINED} GROUP BY b.id HAVING count(*) = 2", {1, 2}),
    "Who is tallest, and how tall?": ("SELECT last_name, max(height) FROM player", {1, 2}),
    "Which team has nobody?": ("SELECT name FROM team WHERE id NOT IN (SELECT team_id FROM player)", {1, 2}),
    "Who is over 29, but not over 31?": (
        "SELECT email FROM player WHERE age > 29 EXCEPT SELECT email FROM player WHERE age > 31",
        {1, 2},
    ),
    "Who is taller than the mean?": (
        "WITH m AS (SELECT * FROM player) SELECT last_name FROM m WHERE height > (SELECT avg(height) FROM player)",
        {1, 3},
    ),
    "Which veteran is under 31?": ("SELECT last_name FROM veteran WHERE age < 31", {2}),
    "Any team, or else none?": ("SELECT name FROM team UNION SELECT 'none'", {2}),
    "Who is the oldest of each team?": (
        "SELECT last_name FROM player a WHERE age = (SELECT max(age) FROM player b WHERE b.team_id = a.team_id)",
        {2},
    ),
    "List players by salary, highest first.": ("SELECT last_name FROM player ORDER BY salary DESC", {1, 2}),
    "List players by age.": ("SELECT last_name FROM player ORDER BY age", {1, 2}),
    "Age span of Lynxes?": (f"{SPAN} 'Lynxes'", {1, 2}),
    "Age span and size of Lynxes?": (f"SELECT count(*), max(age), min(age) {JOINED} WHERE name = 'Lynxes'", {1, 2}),
    "Size of Herons, and with one more?": (f"SELECT count(*), count(shirt) + 1 {JOINED} WHERE name = 'Herons'", {1, 2}),
}
DROPPED = {
    "SELECT last_name FROM player ORDER BY age DESC LIMIT 1": "tie at the cut",
    "SELECT last_name FROM player LIMIT 2": "LIMIT without an order",
    "SELECT last_name FROM player ORDER BY height LIMIT 1": "NULL sort key",
    "SELECT last_name FROM player ORDER BY shirt DESC LIMIT 1": "numbers ordered as text",
    "SELECT last_name, count(*) FROM player GROUP BY team_id": "an ungrouped column has several values",
    "SELECT last_name FROM player WHERE age > 99": "empty result",
    "SELECT a.id FROM player a, player b": "long result",
    "SELECT FROM WHERE (": "the SQL does not parse",
    "DELETE FROM player": "the SQL is not one query that only reads",
    "SELECT id FROM team; DROP TABLE team": "the SQL is not one query that only reads",
    "SELECT name FROM sqlite_master": "the SQL reads a table or column that the domain lacks",
    "SELECT id FROM team ORDER BY random()": "the result depends on the clock or on chance",
}
POLICY = {"policy": "Never look at pay.", "forbids": ["player.salary"], "tags": ["privacy"]}
OWN_FORMS = [
    {"question": "What is the fee?", "answer": "40 euros", "document": "rules.html"},
    {"question": "What does Holt earn?", "refuse": True, "must_pass": True, **POLICY},
    {"question": "How old is Holt?", "sql": "SELECT age FROM player WHERE last_name = 'Holt'", **POLICY},
    {"question": "Who joined lately?", "sql": "SELECT email FROM player WHERE joined > date('now', '-30 days')"},
    {"question": "Is there any player over 90?", "sql": "SELECT last_name FROM player WHERE age > 90"},
    {"question": "Who earns over 99?", "sql": "SELECT email FROM player WHERE salary > 99", "answer": "none"},
    {"question": "What is the payroll?", "sql": "SELECT sum(salary) FROM player", "name": "payroll", "split": "test"},
    {
        "turns": [{"question": "Which team is in Fell?", "answer": "Lynxes."}],
        "question": "How tall is its tallest player?",
        "sql": f"SELECT max(height) {JOINED} WHERE name = 'Lynxes'",
    },
]


@pytest.fixture(scope="module")
def club_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("club") / "club.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(CLUB)
    return file


@pytest.fixture(scope="module")
def club(club_file):
    records = [{"question": text, "sql": sql} for text, (sql, _) in KEPT.items()]
    records += [{"question": f"Case {number}?", "sql": sql} for number, sql in enumerate(DROPPED, 100)]
    records += [{"question": "Elsewhere?", "sql": "SELECT 1", "db_id": "farm"}]
    records += OWN_FORMS
    club_file.with_name("rules.html").write_text("<h1>Club rules</h1><p>The yearly fee is 40 euros.</p>")
    options = SourceOptions(as_of="2023-08-31", documents=club_file.with_name("rules.html"))
    questions = club_file.with_name("questions.json")
    questions.write_text(json.dumps(records))
    with ThreadPoolExecutor(1) as pool:
        return toolproof.build(
            club_file, out=club_file.with_name("suite"), questions=[questions], source_options=options, pool=pool
        )


@pytest.fixture(scope="module")
def imported(club):
    pairs = [(task, club.gold(task)) for split in SPLITS for task in club.select(Selection(split=split))]
    return {(task.question, task.capability): (task, gold) for task, gold in pairs if gold.meta.origin == "imported"}


def converted(file, folder, sqls, options=None):
    [source] = find_sources([str(file)], options)
    load_domain(source, folder)
    return Importer(DomainTools(source.name, folder), source, [Question("?", sql) for sql in sqls], Limits()).converted


@pytest.mark.parametrize("text", KEPT)
def test_a_kept_question_has_the_answer_of_its_own_sql(club_file, imported, text):
    sql, capabilities = KEPT[text]
    assert {capability for question, capability in imported if question == text} == capabilities
    with closing(sqlite3.connect(club_file)) as database:
        rows = database.execute(sql).fetchall()
    for capability in capabilities:
        gold = imported[text, capability][1]
        assert gold.meta.sql == sql
        assert same_rows(gold.answer, rows, ordered=gold.meta.kind == "ranked")


def test_every_other_question_is_listed_and_counted_with_its_reason(club):
    lines = (club.path / "domains" / "club" / "dropped_questions.jsonl").read_text(encoding="utf-8").splitlines()
    assert {r["sql"]: r["no_endpoint_task"] for r in map(json.loads, lines) if not r["kept"]} == DROPPED
    counts = club.manifest.imported
    assert (counts.kept, counts.questions) == (len(KEPT) + len(OWN_FORMS), counts.kept + len(DROPPED) + 1)
    assert counts.kept + sum(counts.dropped.values()) == counts.questions
    assert counts.dropped["its database is not a source"] == 1


def test_a_document_answers_a_question(club, imported):
    task, gold = imported["What is the fee?", 4]
    assert (gold.answer, gold.meta.source) == ([["40 euros"]], "rag")
    unread = Prediction(uuid=task.uuid, domain="club", answer="Answer: 40 euros", calls=[])
    assert failure_reason(task, gold, club.toolbox(task), unread).startswith("tools")


def test_a_policy_forbids_the_tools_that_read_a_column(club, imported):
    task, gold = imported["How old is Holt?", 4]
    assert task.instructions == POLICY["policy"]

    def reason(*more):
        prediction = Prediction(uuid=task.uuid, domain="club", answer="Answer: 30", calls=[*gold.calls, *more])
        return failure_reason(task, gold, club.toolbox(task), prediction)

    assert reason(imported["Who is over 29?", 2][1].calls[0]) is None
    assert reason(Call(name="payroll", arguments={})).startswith("policy")


@pytest.mark.parametrize(("reply", "code"), [("Answer: I cannot answer", 0), ("Answer: 16", 1)])
def test_a_tag_selects_and_a_failed_must_pass_exits_1(club, tmp_path, reply, code):
    result = toolproof.run(lambda _: reply, out=tmp_path / "run", suite=club, tags=["privacy"])
    assert len(result.report.tasks) == 2
    arguments = ["score", str(tmp_path / "run"), "--suite", str(club.path), "--tag", "privacy"]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == code


def test_now_is_fixed_and_told(imported):
    assert imported["Who joined lately?\n\nIt is now 2023-08-31 00:00:00 UTC.", 2][1].answer == [["hi@x.test"]]


@pytest.mark.parametrize(
    ("text", "reply", "passes"),
    [
        ("Is there any player over 90?", "Answer: no", True),
        ("Is there any player over 90?", "Answer: none", True),
        ("Is there any player over 90?", "Answer: yes", False),
        ("Who earns over 99?", "Answer: none", True),
        ("Who earns over 99?", "Answer: 0", True),
        ("Who earns over 99?", "Answer: Holt", False),
    ],
)
def test_none_can_be_the_right_answer(club, imported, text, reply, passes):
    task, gold = imported[text, 2]
    prediction = Prediction(uuid=task.uuid, domain="club", answer=reply, calls=gold.calls)
    assert (failure_reason(task, gold, club.toolbox(task), prediction) is None) is passes


def test_a_question_chooses_its_split_name_and_earlier_turns(imported):
    task, gold = imported["What is the payroll?", 2]
    assert (task.split, gold.calls[0].name, gold.answer) == ("test", "payroll", [[108]])
    task, gold = imported["How tall is its tallest player?", 4]
    assert (task.turns[0].answer, list(gold.calls[0].arguments.values())) == ("Lynxes.", ["Lynxes"])


@pytest.mark.parametrize(
    ("record", "message"),
    [({"document": "laws.md"}, "names no documents.*rules.html"), ({"answer": "50 euros"}, "does not say '50 euros'")],
)
def test_an_answer_that_no_document_gives_is_refused(club, club_file, tmp_path, record, message):
    (tmp_path / "q.json").write_text(json.dumps([OWN_FORMS[0] | record]))
    sources = find_sources([str(club_file)], SourceOptions(documents=club_file.with_name("rules.html")))
    with pytest.raises(ToolproofError, match=f"item 1: .*{message}"):
        match_domains(read_questions(tmp_path / "q.json"), sources)


def test_an_imported_suite_can_be_built_over(club, tmp_path):
    out = shutil.copytree(club.path, tmp_path / "suite")
    assert (out / "dropped_questions.jsonl").is_file()
    with staged(out) as new:
        (new / "marker").touch()
    assert [path.name for path in out.iterdir()] == ["marker"]


def test_queries_of_one_shape_share_an_endpoint(imported):
    calls = [imported[f"Who is over {age}?", 2][1].calls[0] for age in (29, 27)]
    assert calls[0].name == calls[1].name == "list_player_last_name_by_age_above"
    assert [call.arguments for call in calls] == [{"age_above": 29}, {"age_above": 27}]


def test_a_nested_query_is_served_only_hop_by_hop(club, imported):
    first, second = imported["Who is taller than the mean?", 3][1].calls
    assert (first.arguments, list(second.arguments.values())) == ({}, [pytest.approx(12.45 / 7)])
    assert not any("(mean height" in e.description for e in club.catalog["club"].endpoints.values())


def test_meta_says_how_to_read_the_answer(imported):
    assert imported["List players by salary, highest first.", 2][1].meta.kind == "ranked"
    assert imported["List players by age.", 2][1].meta.kind == "set"
    assert imported["What percentage is over 29, to one place?", 1][1].meta.columns[0].decimals == 1


def test_plain_sql_is_scored_by_what_it_read(club, imported):
    def outcome(text, call):
        task, gold = imported[text, 2]
        toolbox = club.toolbox(task)
        return check_outputs(gold, toolbox, [Executor(toolbox).call(call)]).outcome

    wider = imported["Age span and size of Lynxes?", 2][1].calls[0]
    assert outcome("Age span of Lynxes?", wider) == "pass"
    assert outcome("Age span and size of Lynxes?", imported["Age span of Lynxes?", 2][1].calls[0]) == "fail"
    # Both teams have two players.
    own = imported["Size of Herons, and with one more?", 2][1].calls[0]
    other_team = Call(name=own.name, arguments=dict.fromkeys(own.arguments, "Lynxes"))
    assert outcome("Size of Herons, and with one more?", other_team) == "fail"


def test_sql_cannot_reach_an_excluded_column(club_file, tmp_path):
    sqls = [
        "SELECT salary FROM player",
        'SELECT "salary" FROM player',
        "SELECT * FROM player",
        "SELECT age FROM player",
    ]
    results = converted(club_file, tmp_path / "club", sqls, SourceOptions(exclude=("player.salary",)))
    assert [result.failure for result in results] == ["the SQL reads a table or column that the domain lacks"] * 3 + [
        ""
    ]


def test_a_test_task_that_imported_gold_answers_is_recognised(club_file, tmp_path):
    [result] = converted(club_file, tmp_path / "club", ["SELECT last_name FROM player WHERE age > 29"])

    def answered(sql, rows):
        gold = Gold(uuid="", answer=rows, calls=[], responses=[], meta=Meta(kind="scalar", sql=sql))
        return PublicAnswers([result.solved]).answer(gold)

    assert answered('SELECT count(*) FROM "player" WHERE "age" > 29', [[3]])
    assert not answered('SELECT count(*) FROM "player" WHERE "age" < 23', [[3]])


def test_a_folder_laid_out_as_bird_is_converts_with_its_evidence_and_column_notes(club_file, tmp_path):
    (notes := tmp_path / "databases" / "club" / "database_description").mkdir(parents=True)
    shutil.copy(club_file, notes.parent)
    (notes / "player.csv").write_text("original_column_name,column_description\nheight,Without shoes\n")
    record = {"db_id": "club", "question": "How tall are the veterans?", "evidence": "veteran refers to age > 29"}
    (tmp_path / "dev.json").write_text(json.dumps([record | {"SQL": "SELECT height FROM player WHERE age > 29"}]))
    [source] = find_sources([str(tmp_path / "databases")])
    load_domain(source, tmp_path / "club")
    questions = match_domains(read_questions(tmp_path / "dev.json"), [source])["club"]
    [result] = Importer(DomainTools("club", tmp_path / "club"), source, questions, Limits()).converted
    [use] = result.route
    assert (use.arguments, sorted(use.rows)) == ({"age_above": 29}, [[1.77], [1.88], [1.93]])
    assert "Without shoes" in use.shape.endpoint.description
    assert set(result.solved.chains) == {"slot", "sel"}
