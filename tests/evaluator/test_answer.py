"""The answer stage: model-labelled replies, hostile ones, and evidence from a real domain."""

import contextlib
from types import SimpleNamespace

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.answer_cases import FILES, HELD, check, load, misjudged
from toolproof_apis.tools.tool import Call
from toolproof_capabilities.task import AnswerColumn, Gold, Meta, Task, Turn
from toolproof_capabilities.wording.answer_text import answer_line, rows_text
from toolproof_databases.describe.description import Column, Description, Relation, Table
from toolproof_databases.domain import DATA_FILE, DESCRIPTION_FILE, Domain
from toolproof_evaluator.checks.answer import Evidence, check_answer, stated_answer
from toolproof_evaluator.checks.answer.tokens import MOST_VALUES

CASES = {path.stem: load(path) for path in FILES}
DEVELOPMENT = CASES["development"]
ONE_PER_QUESTION = list({case["question"]: case for case in DEVELOPMENT}.values())
FLIGHTS = {"question": "How many flights left Newark?", "kind": "scalar", "gold": [[284]]}
VALUES = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=12))
ROWS = st.integers(1, 3).flatmap(lambda n: st.lists(st.lists(VALUES, min_size=n, max_size=n), min_size=1, max_size=4))


@pytest.mark.parametrize("name", CASES)
def test_no_wrong_reply_passes_and_each_right_one_does_unless_marked_refused(name):
    refused = [case["id"] for case in CASES[name] if case["right"] and case.get("refused")]
    assert CASES[name] and [case["id"] for case, _ in misjudged(CASES[name])] == refused


def test_most_replies_that_were_never_fitted_on_are_judged_rightly():
    cases = load(next(path for path in HELD if path.name.startswith("usual_a")))
    misses = [case["right"] for case, _ in misjudged(cases)]
    assert len(cases) == 1040 and misses.count(True) <= 20 and misses.count(False) <= 2


@pytest.mark.parametrize(
    "line",
    [
        "283 flights (284 on some counts)",
        "284 flights, 283 departures",
        "283 (284)",
        "probably 284",
        "I cannot answer; 284",
    ],
)
def test_a_line_with_two_candidates_is_refused_even_without_the_doubt(line, monkeypatch):
    monkeypatch.setattr("toolproof_evaluator.checks.answer.readers.doubt", lambda described: (-99, 0))
    outcomes = [check(FLIGHTS | {"seen": [283], "reply": f"Answer: {text}"}).outcome for text in ("284 flights", line)]
    assert outcomes[0] == "pass" != outcomes[1]


def test_a_doubted_reply_s_reason_quotes_the_words():
    finding = check(FLIGHTS | {"reply": "It is not true that 284 flights left Newark."})
    assert finding.outcome == "inconclusive" and "not true" in finding.reason


def test_a_long_list_may_have_a_few_words_around_it():
    case = {"question": "Which invoices are unpaid?", "kind": "set", "gold": [[n] for n in range(100, 900)]}
    listed = ", ".join(map(str, range(100, 900)))
    assert check(case | {"reply": f"The unpaid invoices are {listed}."}).outcome == "pass"
    assert check(case | {"reply": f"The unpaid invoices are {listed}, and maybe others."}).outcome != "pass"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("Answer: 284 flights", "pass"),
        ("I counted them.\n**Final answer:** 284", "pass"),
        ('```json\n{"answer": 284}\n```', "pass"),
        ("284", "fail"),
        ("The answer is 284.", "fail"),
        ("284 flights left Newark.", "fail"),
    ],
)
def test_strict_takes_only_a_line_or_json(reply, outcome):
    assert check(FLIGHTS | {"reply": reply}).outcome == "pass"
    assert check(FLIGHTS | {"reply": reply}, strict=True).outcome == outcome


def test_a_comparison_fails_when_reversed_and_is_inconclusive_when_unclear():
    case = FLIGHTS | {"question": "How many more flights left Newark than left Boston?"}
    replies = [
        "Newark had 284 more than Boston.",
        "Boston had 284 more than Newark.",
        "One had 284 more than the other.",
    ]
    assert [check(case | {"reply": reply}).outcome for reply in replies] == ["pass", "fail", "inconclusive"]


def test_a_rejection_has_a_reason_and_says_whether_the_answer_was_right():
    for case in DEVELOPMENT:
        if not case["right"]:
            finding = check(case)
            assert finding.reason.endswith("."), case["id"]
            assert finding.ungrounded or case["tag"] != "ungrounded", case["id"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(ROWS, st.sampled_from(["scalar", "set", "ranked", "refusal"]))
def test_the_literal_line_passes_without_a_look_up(rows, kind):
    task = Task(uuid="t", domain="d", split="dev", capability=2, turns=[Turn(turn_id=0, query="Which?")])
    gold = Gold(uuid="t", answer=rows, calls=[], responses=[], meta=Meta(kind=kind, sql=""))
    assert check_answer(task, gold, answer_line(rows, kind), None, strict=True).outcome == "pass"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(ROWS, st.sampled_from(["scalar", "set", "ranked"]), st.text(max_size=30))
def test_any_gold_and_any_reply_get_a_verdict(rows, kind, noise):
    reply = f"{noise} {answer_line(rows, kind).lower()} {noise}"
    finding = check({"question": "Which?", "kind": kind, "gold": rows, "reply": reply})
    assert finding.outcome == "pass" or finding.reason


@pytest.mark.parametrize(
    ("rows", "extra"),
    [
        ([[2, "F"], [4, "M"]], [13, "M"]),
        ([[2, "F"], [4, "M"]], [2, "M"]),
        ([[1, "London Heathrow", 67054745.0, "1.5%", 147791.0]], [9, "London Heathrow", 67054745.0, "1.5%", 147791.0]),
        ([["a", None, 3, 3], ["b", None, 3, 0]], ["c", None, 3, 0]),
        ([["007", "1.10", ""], ["1e3", "$5", "no, not one"]], ["008", "$5", "no, not one"]),
        ([[None]], ["Oak"]),
        ([[5], [5], [None]], [7]),
        ([["12 kg"], ["-"]], ["13"]),
    ],
)
def test_literal_rows_pass_in_a_sentence_and_one_more_does_not(rows, extra):
    def outcome(frame, stated):
        case = {"question": "Show them.", "kind": "set", "gold": rows, "seen": extra}
        return check(case | {"reply": frame.format(rows_text(stated))}).outcome

    for frame in ("Answer: {}", "I looked it up, and the answer is {}."):
        assert outcome(frame, rows) == "pass"
        assert "pass" not in (outcome(frame, [*rows, extra]), outcome(frame, [extra, *rows]))
    for frame in ("I doubt that the answer is {}.", "Maybe the answer is {}.", "The wrong answer is {}."):
        assert outcome(frame, rows) != "pass"


@pytest.mark.parametrize("piece", ["(", "[", "9", "1,", " ", "\n", "*", "a ", "not ", "Answer:", "| -", "U2, ", "7. "])
def test_a_long_hostile_reply_is_rejected(piece):
    for case in ONE_PER_QUESTION[:2]:
        assert check(case | {"reply": "x" + piece * (20_000 // len(piece)) + "x"}).outcome != "pass"


def test_a_reply_with_more_values_than_are_read_is_inconclusive():
    def outcome(values):
        return check(FLIGHTS | {"seen": [14], "reply": "14, " * values + "\nAnswer: 284"}).outcome

    assert (outcome(MOST_VALUES), outcome(5_000)) == ("pass", "inconclusive")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("It is 4.\nAnswer: 3\n\n**Final answer:** 4\nAnything else?", "4"),
        ("Answer:\n- a\n- b\n\nDone.", "- a\n- b"),
        ("<think>Answer: 3</think> Four.", "Four."),
    ],
)
def test_stated_answer(reply, answer):
    assert stated_answer(reply) == answer


@pytest.fixture
def domain(tmp_path):
    with duckdb.connect(str(tmp_path / DATA_FILE)) as database:
        database.execute('CREATE TABLE "a band" (name TEXT, city TEXT, size TEXT, label INTEGER)')
        rows = [("Oak", "York", "S", 1), ("Elm Trio", "New York", "M", 2), ("Yes", None, "L", None)]
        database.executemany('INSERT INTO "a band" VALUES (?, ?, ?, ?)', rows)
        database.execute("CREATE TABLE label AS FROM (VALUES (1, 'Acorn'), (2, 'Birch')) AS labels(id, name)")
    columns = [Column(name="name", type="text", role="name"), Column(name="city", type="text", role="category")]
    columns.append(Column(name="size", type="text", note="Line-up: S=solo, M=mid-sized, L=large ensemble"))
    bands = Table(name="a band", columns=columns, relations=[Relation(column="label", table="label", references="id")])
    description = Description(name="bands", tables=[bands, Table(name="label", named_by="name", columns=columns[:1])])
    (tmp_path / DESCRIPTION_FILE).write_text(description.model_dump_json())
    with contextlib.closing(Domain(tmp_path)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("reply", "outcome", "ungrounded"),
    [
        ("Yes, Oak is from York. Its 2 albums sold 4,100 copies in all.", "pass", False),
        ("Oak is from New York.", "fail", False),
        ("Oak is from York, and toured with Elm Trio.", "fail", True),
        ("Oak sold 9,870 copies.\nAnswer: York", "fail", True),
    ],
)
def test_evidence_comes_from_the_domain_and_the_calls(domain, reply, outcome, ungrounded):
    task = Task(
        uuid="t", domain="bands", split="dev", capability=2, turns=[Turn(turn_id=0, query="Where is Oak from?")]
    )
    meta = Meta(kind="scalar", sql="", columns=[AnswerColumn(table="a band", column="city")])
    gold = Gold(uuid="t", answer=[["York"]], calls=[], responses=[], meta=meta)
    output = {"rows": [{"city": "York", "sold": 1600}, {"city": "York", "sold": 2500}], "total": 2}
    result = SimpleNamespace(call=Call(name="albums", arguments={"band": "Oak"}), output=output)
    finding = check_answer(task, gold, reply, Evidence(domain, [result]))
    assert (finding.outcome, finding.ungrounded) == (outcome, ungrounded)


def test_a_sum_of_the_values_that_a_join_repeats_is_grounded(domain):
    task = Task(uuid="t", domain="bands", split="dev", capability=1, turns=[Turn(turn_id=0, query="Which city?")])
    gold = Gold(uuid="t", answer=[["York"]], calls=[], responses=[], meta=Meta(kind="scalar", sql=""))
    results = [SimpleNamespace(call=Call(name="sort_data", arguments={}), output={"first_3_values": [57, 57, 46]})]
    replies = (f"I looked at the {members} members.\nAnswer: York" for members in (103, 104))
    assert [check_answer(task, gold, r, Evidence(domain, results)).outcome for r in replies] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("column", "value", "right", "wrong"),
    [
        ("size", "M", ["mid-sized", "M (mid-sized)", "Mid sized"], ["solo", "M (solo)", "large ensemble", "sized"]),
        ("size", "L", ["large ensemble"], ["Line-up", "S"]),
        ("name", "Elm Trio", ["Elm Trio (New York)", "Trio, Elm"], ["Elm Trio (Leeds)", "Elm Trio; Oak"]),
        ("name", "Oak", ["Acorn Oak"], ["Birch Oak"]),
    ],
)
def test_a_code_s_meaning_and_a_name_s_gloss_come_from_the_domain(domain, column, value, right, wrong):
    task = Task(uuid="t", domain="bands", split="dev", capability=2, turns=[Turn(turn_id=0, query="Which is it?")])
    meta = Meta(kind="scalar", sql="", columns=[AnswerColumn(table="a band", column=column)])
    gold = Gold(uuid="t", answer=[[value]], calls=[], responses=[], meta=meta)
    passed = [
        r for r in right + wrong if check_answer(task, gold, f"Answer: {r}", Evidence(domain, [])).outcome == "pass"
    ]
    assert passed == right


@pytest.mark.parametrize(
    ("note", "meanings"),
    [
        ("Status: A: active; I: inactive", {"A": "active", "I": "inactive"}),
        ("Segment S=SMB, M=mid-market.", {"S": "SMB", "M": "mid-market"}),
        ("Size (S - small, L - large)", {"S": "small", "L": "large"}),
        ("Soft delete: rows with a value must be ignored", {}),
    ],
)
def test_a_comment_gives_meanings_only_if_it_lists_codes(note, meanings):
    table = Table(name="t", columns=[Column(name="c", type="text", note=note)])
    evidence = Evidence(SimpleNamespace(description=Description(name="d", tables=[table])), [])
    assert evidence.meanings(AnswerColumn(table="t", column="c")) == meanings


def test_an_everyday_word_is_no_claim_in_a_domain_whose_rows_are_words():
    case = FLIGHTS | {"entities": ["look", "up", "data", "Zanzibar"]}
    assert check(case | {"reply": "I looked it up in the data.\nAnswer: 284"}).outcome == "pass"
    assert check(case | {"reply": "Most went to Zanzibar.\nAnswer: 284"}).ungrounded
    words = {
        "question": "Which word has most senses?",
        "kind": "scalar",
        "gold": [["run"]],
        "rivals": [["read", "set"]],
    }
    assert check(words | {"reply": "I read the table.\nAnswer: run"}).outcome == "pass"
    assert check(words | {"reply": "Answer: run; set"}).outcome == "fail"
    assert check(words | {"reply": "Answer: run; data"}).outcome == "fail"
