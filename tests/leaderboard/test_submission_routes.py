"""What the board accepts, from whom, and what it shows."""

import io
import json
import re
import zipfile

import pytest

from toolproof_capabilities.predictions.files import read_predictions
from toolproof_capabilities.predictions.limits import PredictionLimits
from toolproof_capabilities.predictions.prediction import RunInfo
from toolproof_capabilities.suite.export import export_suite
from toolproof_capabilities.task import Selection
from toolproof_evaluator.scoring import score_predictions
from toolproof_leaderboard.store.tables import tokens
from toolproof_leaderboard.store.tokens import create_token, revoke_token


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.json", content)
    return buffer.getvalue()


def as_run(suite, records, **run):
    return zipped(run=RunInfo(suite_digest=suite.manifest.digest, **run).model_dump_json(), shop=json.dumps(records))


def outcome(response):
    return response.status_code, response.json().get("error", {}).get("code")


def test_the_board_gives_the_scores_that_score_gives(suite, host, records, tmp_path):
    board, run = host(), [record | {"usage": {"cost": 0.25}} for record in records(trials=2)]
    upload = as_run(suite, run, selection=Selection(), trials=2, model="some/model", lane="baseline")
    (tmp_path / "run.zip").write_bytes(upload)
    report = score_predictions(suite, read_predictions(tmp_path / "run.zip"))

    status = board.submit(upload, "  better \n run ")
    assert 0 < status["score"] == report.score < 1
    assert status["interval"] == list(report.interval)
    assert status["capabilities"] == report.model_dump()["capabilities"]
    assert (status["trials"], status["self_reported"]["cost"]) == (2, 0.25 * len(run))

    board.submit(records(right=0), "idler")
    board.submit(records(capabilities=[2]), "one capability")
    board.submit(as_run(suite, records(limit=8), selection=Selection(limit=8)), "sampled")
    outage = records()
    outage[0] |= {"status": "error", "ending": "provider_error"}
    board.submit(outage, "outage")
    ranking = board.ranking()
    assert [(each["rank"], each["name"]) for each in ranking["entries"]] == [(1, "better run"), (2, "idler")]
    assert {each["name"]: each["rank"] for each in ranking["incomplete"]} == dict.fromkeys(
        ["one capability", "sampled", "outage"]
    )
    assert "not run" in board.client.get("/").text


def test_test_shows_only_capability_scores(suite, host, records):
    board = host()
    status = board.submit(records("test"))
    assert [set(each) for each in status["capabilities"].values()] == [{"score"}] * 4
    assert status["inconclusive"] is None
    assert [each["id"] for each in board.ranking("test")["entries"]] == [status["id"]]
    assert board.ranking("dev")["entries"] == []

    page = board.client.get(status["url"]).text
    assert "passed" not in page.lower()
    shown = page + json.dumps(status) + board.client.get("/?split=test").text + json.dumps(board.ranking("test"))
    assert not [task.uuid for task in suite.select(Selection(split="test")) if task.uuid in shown]
    assert ("public default seed" in page) == suite.manifest.public_test_seed


def test_test_takes_only_whole_capabilities_with_equal_trials(suite, host, records):
    board, whole = host(start=False, test_submissions_per_day=1), records("test", capabilities=[2])
    chosen = Selection(split="test", capabilities=[2])
    refused = [
        (whole[1:], "partial_capability"),
        (as_run(suite, whole, selection=chosen.model_copy(update={"limit": 1})), "partial_capability"),
        (as_run(suite, whole, selection=Selection(split="test")), "partial_capability"),
        ([*whole, whole[0] | {"trial": 2}], "unequal_trials"),
        (as_run(suite, whole, selection=chosen, trials=2), "unequal_trials"),
        (records("test", capabilities=[2], trials=11), "too_many_trials"),
        ([whole[0] | {"output": 7}, *whole[1:]], "malformed_records"),
        (whole + records(limit=1), "invalid_predictions"),
    ]
    assert [outcome(board.post(content)) for content, _ in refused] == [(400, code) for _, code in refused]

    assert board.post(records("test", capabilities=[2], trials=10)).status_code == 202
    over = board.post(whole)
    assert outcome(over) == (429, "test_submissions_per_day")
    assert 0 < int(over.headers["retry-after"]) <= 86_400
    assert (over.headers["cache-control"], over.headers["x-content-type-options"]) == ("no-store", "nosniff")
    assert board.post(records(limit=1)).status_code == 202


def test_a_server_without_test_gold_says_so(suite, host, records, tmp_path):
    exported = export_suite(suite, tmp_path / "exported")
    assert outcome(host(suite=exported).post(records("test"))) == (400, "no_gold")


def test_a_malformed_dev_record_fails_and_is_named(host, records):
    lines = [json.dumps(record) for record in records(capabilities=[2])]
    lines[1] = lines[1][:-9]
    status = host().submit("\n".join(lines).encode(), filename="mine.jsonl")
    assert (status["capabilities"]["2"]["passed"], status["problem_count"]) == (1, 1)
    assert status["problems"][0].startswith("mine.jsonl, line 2")


def test_a_file_with_no_sound_record_is_refused_with_a_shape_that_is_accepted(host, records):
    board = host(start=False, test_submissions_per_day=1)
    for split in ("dev", "test"):
        run = records(split, capabilities=[2])
        response = board.post([{"uuid": each["uuid"], "response": "1", "tool_calls": []} for each in run])
        assert outcome(response) == (400, "malformed_records")
        shape = json.loads(response.json()["error"]["message"].split("`")[-2])
        assert board.post([shape | {"uuid": each["uuid"]} for each in run]).status_code == 202


@pytest.mark.parametrize(
    ("turn", "lacking"),
    [
        ({"response": "Answer: 1", "tool_calls": []}, "`answer`, and `response`"),
        ({"answer": "Answer: 1", "tool_calls": [{"name": "x"}]}, "`sequence`, and `tool_calls`"),
    ],
)
def test_turns_whose_fields_have_other_names_are_refused(host, records, turn, lacking):
    response = host(start=False).post([record | {"output": [turn]} for record in records(limit=3)])
    assert outcome(response) == (400, "malformed_records")
    assert lacking in response.json()["error"]["problems"][0]


def test_what_validate_warns_of_is_at_the_top_of_the_entry(suite, host, records):
    board, run = host(), records(limit=8)
    run[0]["output"], run[1]["status"] = 7, "error"
    status = board.submit(as_run(suite, run, selection=Selection(limit=5)))
    assert f'Trials with the status "error", which will fail: 1 (the first is {run[1]["uuid"]}).' in status["warnings"]
    assert "Predictions outside the selection, which will not count: 3." in status["warnings"]
    top = board.client.get(status["url"]).text.partition('id="score"')[0]
    assert all(text in top for text in ["Malformed records", "outside the selection", "must be a list of turns"])
    assert "1 malformed record" in board.client.get("/").text
    outside = board.post(as_run(suite, records(capabilities=[2]), selection=Selection(capabilities=[1])))
    assert "outside the tasks and trials" in outside.json()["error"]["message"]


def test_trials_that_were_not_sent_are_refused_before_they_cost_anything(suite, host, records):
    board, [record] = host(start=False), records(limit=1)
    declared = as_run(suite, [record], selection=Selection(), trials=1000)
    implied = [record | {"trial": trial} for trial in range(1, 1001)]
    assert [outcome(board.post(each)) for each in (declared, implied)] == [(400, "too_many_trials")] * 2
    assert board.board.store.listed() == []
    stopped_early = as_run(suite, [record], selection=Selection(), trials=10)
    sent = as_run(suite, implied, selection=Selection(limit=1), trials=1000)
    assert [board.post(each).status_code for each in (stopped_early, sent)] == [202, 202]


def test_no_refusal_gives_advice_that_is_for_a_command_line(suite, host, records):
    board, [good] = host(start=False, limits=PredictionLimits(upload_bytes=100_000)), records(limit=1)
    responses = [
        board.post(content)
        for content in [
            [good | {"uuid": "elsewhere"}],
            [good, *records("test", limit=1)],
            records("test", limit=1),
            as_run(suite, [good], selection=Selection(split="test")),
            zipped(run=RunInfo(suite_digest="x", selection=Selection()).model_dump_json()),
            zipped(shop="[]"),
            zipped(shop=b"\x89PNG\xff\xfe\0\x81\x8d"),
            b" " * 2_000_000,
        ]
    ]
    for response in [*responses, host(start=False, host="0.0.0.0").post([good])]:
        message = response.json()["error"]["message"]
        assert not re.search(r"--\w|TOOLPROOF_TOKEN|raise TOOLPROOF|zip of it|`toolproof", message), message


def test_bad_uploads_are_refused_by_name_and_leave_nothing(suite, host, records):
    board = host(start=False, limits=PredictionLimits(upload_bytes=100_000, unzipped_bytes=1_000_000))
    good = records(limit=1)
    cases = [
        (b"", 400, "no predictions"),
        (b"\x89PNG\xff\xfe", 400, "run.json"),
        (b"PK\x03\x04 cut short", 400, "damaged"),
        ([good[0] | {"uuid": "elsewhere"}], 400, "unknown task id"),
        (good * 2, 400, "duplicate"),
        (as_run(suite, [], selection=Selection()), 400, "no predictions"),
        (zipped(run=RunInfo(suite_digest="x", selection=Selection()).model_dump_json()), 400, "another suite"),
        (b" " * 100_001, 413, "UPLOAD_BYTES"),
        (b" " * 2_000_000, 413, "UPLOAD_BYTES"),
        (b"[" * 50_000, 413, "JSON_DEPTH"),
        (zipped(shop=" " * 2_000_000), 413, "UNZIPPED_BYTES"),
    ]
    for content, status, words in cases:
        response = board.post(content)
        assert (response.status_code, words in response.json()["error"]["message"]) == (status, True), response.text
    bomb = host(start=False).post(zipped(shop=" " * 8_000_000))
    assert (bomb.status_code, "COMPRESSION_RATIO" in bomb.text) == (413, True)
    for name in ["", "  ", "x" * 101, "a\0b", "\x1b[31m", "a\u202eb", "\u200d"]:
        assert outcome(board.post(good, name)) == (400, "invalid_name")
    assert board.board.store.listed() == []


def test_bad_requests_get_our_error_shape(host):
    client, form = host(start=False, limits=PredictionLimits(upload_bytes=1000)).client, "multipart/form-data"
    bounded = {"content-type": f"{form}; boundary=b"}
    for request in [
        {"json": {"name": "x"}},
        {"files": {"file": b"[]"}},
        {"data": {"name": "x"}, "files": {"other": b"[]"}},
        {"data": {"name": "x"}, "files": [("file", b"[]"), ("file", b"[]")]},
        {"content": b"x", "headers": {"content-type": form}},
        {"content": b"no form at all", "headers": bounded},
    ]:
        assert outcome(client.post("/api/submissions", **request)) == (400, "invalid_form"), request
    chunks = [b'--b\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n', *[b" " * 50_000] * 4]
    assert outcome(client.post("/api/submissions", content=iter(chunks), headers=bounded)) == (413, "limit")
    for unknown in ["0" * 16, "%00", "é"]:
        assert outcome(client.get(f"/api/submissions/{unknown}")) == (404, "unknown_submission")
    assert outcome(client.get("/api/leaderboard?split=train")) == (400, "unknown_split")
    for path in ["/entries/nobody", "/?split=train", "/?conditions=x", "/static/store.py"]:
        assert client.get(path).status_code == 404


ACCEPTED, NO_TOKEN, FOREIGN = (202, None), (401, "token_required"), (403, "foreign_origin")


@pytest.mark.parametrize(
    ("settings", "cases"),
    [
        (
            {},
            [
                ({}, ACCEPTED),
                ({"host": "localhost:8000", "origin": "http://localhost:8000"}, ACCEPTED),
                ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, ACCEPTED),
                ({"host": "localhost:8000", "origin": "http://localhost:3000"}, FOREIGN),
                ({"origin": "https://other.example"}, FOREIGN),
                ({"origin": "null"}, FOREIGN),
                ({"host": "other.example", "origin": "http://other.example"}, (403, "foreign_host")),
            ],
        ),
        ({"host": "0.0.0.0"}, [({}, NO_TOKEN)]),
        ({"public_url": "https://board.example"}, [({}, NO_TOKEN)]),
        (
            {"host": "0.0.0.0", "open_submissions": True, "public_url": "https://board.example"},
            [
                ({"host": "inner:8000"}, ACCEPTED),
                ({"origin": "https://board.example"}, ACCEPTED),
                ({"origin": "https://other.example"}, FOREIGN),
            ],
        ),
    ],
)
def test_who_may_submit_without_a_token(host, records, settings, cases):
    # `host` here is only what the board is told; the test's server listens on 127.0.0.1.
    board = host(start=False, **settings)
    assert [outcome(board.post(records(limit=1), headers=headers)) for headers, _ in cases] == [e for _, e in cases]


def test_tokens_are_hashed_revocable_and_have_their_own_quota(host, engine, records):
    board, run = host(start=False, host="0.0.0.0", test_submissions_per_day=1), records("test", capabilities=[2])
    (token, first), (_, second) = create_token(engine, "one"), create_token(engine, "two")

    def post(secret):
        return board.post(run, headers={"authorization": f"Bearer {secret}"}).status_code

    assert [post(first), post(first), post(second), post("tp_unknown")] == [202, 429, 202, 401]
    revoke_token(engine, token.id)
    assert post(first) == 401
    with engine.connect() as connection:
        assert first not in repr(connection.execute(tokens.select()).all())
