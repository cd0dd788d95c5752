import json
import sys

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from typer.testing import CliRunner

from live_server import serve_app, serve_in_thread
from scripted_model import ScriptedModel, calls, fails, in_turn, says
from toolproof import ModelOptions, ToolproofError
from toolproof.cli import app
from toolproof.discovering import discover_run, discover_score
from toolproof_capabilities.families.discover.tasks import suite_task_set

TASK = {
    "id": "weather",
    "prompt": "What is the weather in the capital of Norway?",
    "discover_query": "weather",
    "constraints": [{"id": "place", "aliases": ["city", "hidden_alias"], "value": "Oslo"}],
    "reference": {"candidates": [{"tool_id": "sky.now", "parameters": {"city": "Oslo", "unit": None}}]},
    "expected": {"rows": [[4]]},
}
TOOL = {
    "tool_id": "sky.now",
    "params": [{"name": "city", "type": "string", "required": True}, {"name": "unit", "type": "string", "enum": ["C"]}],
}
REPLIES = {
    "search": {"search_id": "s-1", "results": [{"tool_id": "sky.then"}, {"tool_id": "sky.now"}]},
    "tools/by-ids": {"results": [TOOL]},
    "tools/execute": {"success": True, "result": {"data": {"degrees": 4}}},
}


@pytest.fixture(scope="module")
def _server():
    """Another maker's service, which answers as `state.replies` says."""
    service = FastAPI()

    @service.post("/api/v1/{route:path}")
    async def answer(route: str, request: Request):
        service.state.seen.append((route, await request.json(), request.headers.get("authorization")))
        reply = service.state.replies[route]
        return reply() if callable(reply) else reply

    with serve_app(service) as server:
        service.state.url = server.url
        yield service.state


@pytest.fixture
def service(_server):
    _server.replies, _server.seen = dict(REPLIES), []
    return _server


@pytest.fixture
def run(service, tmp_path):
    (tmp_path / "tasks.jsonl").write_text(json.dumps(TASK))
    defaults = {"out": tmp_path / "run", "tasks": tmp_path / "tasks.jsonl", "endpoint": service.url, "trials": 1}
    return lambda **options: discover_run(**defaults | {"concurrency": 1} | options)


def routes(service):
    """Without the search that every run opens with."""
    return [route for route, _, _ in service.seen[1:]]


def failure(result):
    (trial,) = result.summary.records
    assert not trial.workflow_success
    return trial.failure_stage, trial.failure_reason


def with_model(run, *responses, **options):
    with ScriptedModel(in_turn(*responses)) as model:
        return run(model="openai/scripted", model_options=ModelOptions(model.url, retries=0), **options), model


def command(source):
    return [sys.executable, "-IS", "-c", source]


def test_the_reference_lane_is_the_same_locally_and_over_http(suite, tmp_path):
    local = discover_run(out=tmp_path / "local", suite=suite, trials=1).summary
    with serve_in_thread(suite, tmp_path / "home") as server:
        remote = discover_run(out=tmp_path / "remote", suite=suite, endpoint=server.url, trials=1).summary
    (score,) = local.models
    assert score.workflow_success_rate == score.result_correct_rate == score.recall_at_10 >= 0.95
    assert remote.models == local.models
    assert remote.records[0].metadata["catalog_revision"] == local.records[0].metadata["catalog_revision"]


def test_a_trial_passes_on_the_search_id_and_the_token_and_drops_nulls(run, service, monkeypatch):
    monkeypatch.setenv("TOOLPROOF_DISCOVER_TOKEN", "secret")
    (trial,) = run().summary.records
    assert (trial.workflow_success, trial.result_correct, trial.recalled_at_10) == (True, True, True)
    assert service.seen[-1] == ("tools/execute", {"parameters": {"city": "Oslo"}, "search_id": "s-1"}, "Bearer secret")


def test_a_selection_outside_the_results_stops_the_trial(run, service):
    service.replies["search"] = {"results": [{"tool_id": f"other.{n}"} for n in range(10)] + [{"tool_id": "sky.now"}]}
    result, _ = with_model(run, says('{"tool_id": "sky.now"}'))
    assert failure(result) == ("select", "ungrounded_tool_id")
    assert routes(service) == ["search"]


def test_an_inspection_without_the_tool_stops_the_trial(run, service):
    service.replies["tools/by-ids"] = {"results": [{"tool_id": "sky.then"}]}
    assert failure(run()) == ("inspect", "selected_tool_not_returned")
    assert routes(service) == ["search", "tools/by-ids"]


def test_the_reference_uses_its_tool_only_if_it_was_found(run, service):
    service.replies["search"] = {"results": [{"tool_id": "sky.then"}]}
    result = run()
    assert failure(result) == ("select", "missing_tool_id")
    assert result.summary.models[0].recall_at_10 == 0


@pytest.mark.parametrize("data", [[], {}, " ", None])
def test_empty_data_in_a_full_wrapper_is_empty(run, service, data):
    service.replies["tools/execute"] = {"success": True, "result": {"data": data, "status_code": 200, "took": 3}}
    result = run()
    assert failure(result) == ("result", "empty_result")
    assert result.summary.records[0].pre_result_gate_workflow_success


def test_a_wrong_result_is_a_strict_success_but_not_right(run, service):
    service.replies["tools/execute"] = {"status": "success", "data": {"success": True, "result": {"data": 0}}}
    (trial,) = run().summary.records
    assert (trial.workflow_success, trial.result_correct) == (True, False)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"success": False, "result": {"data": [1]}}, ("call", "call_failed")),
        (lambda: JSONResponse({}, 500), ("api", "http_error")),
        ("not an object", ("api", "invalid_response")),
        ({"status": "failure", "data": None}, ("api", "failure_envelope")),
    ],
)
def test_a_failed_call_is_kept_and_counted_among_calls(run, service, reply, expected):
    service.replies["tools/execute"] = reply
    result = run()
    assert failure(result) == expected
    assert result.summary.models[0].call_success_rate == 0


def test_one_of_a_required_group_must_be_given(run, service):
    service.replies["tools/by-ids"] = {"results": [TOOL | {"one_of_required": [["unit", "scale"], ["city", "zip"]]}]}
    result = run()
    assert failure(result) == ("parameterize", "invalid_parameter_values")
    assert result.summary.records[0].required_parameter_accuracy == 0.6667


@pytest.mark.parametrize(
    ("declared", "value", "is_sent"),
    [
        ({"type": "integer"}, 5.0, True),
        ({"type": "integer"}, "5", False),
        ({"type": "integer"}, 5.5, False),
        ({"type": "integer"}, True, False),
        ({"type": "float"}, 5, True),
        ({"type": "string"}, 5, False),
        ({"type": "string", "required": True}, "", False),
        ({"type": "boolean"}, "true", False),
        ({"type": "integer", "enum": [0, 1]}, 1, True),
        ({"type": "integer", "enum": [0, 1]}, True, False),
        ({"type": "string", "enum": ["C"]}, "c", False),
        ({"type": "array", "items": {"type": "integer"}}, [1, "2"], False),
        ({"type": "object", "properties": {"a": {"type": "integer"}}}, {"a": 1}, True),
        ({"type": "object", "properties": {"a": {"type": "integer"}}}, {"b": 1}, False),
        ({"name": "other"}, "unknown", False),
    ],
)
def test_parameters_are_checked_before_the_call(run, service, tmp_path, declared, value, is_sent):
    service.replies["tools/by-ids"] = {"results": [TOOL | {"params": [TOOL["params"][0], {"name": "x"} | declared]}]}
    candidate = {"tool_id": "sky.now", "parameters": {"city": "Oslo", "x": value}}
    (tmp_path / "tasks.jsonl").write_text(json.dumps(TASK | {"reference": {"candidates": [candidate]}}))
    (trial,) = run().summary.records
    assert trial.failure_reason == (None if is_sent else "invalid_parameter_values")
    assert ("tools/execute" in routes(service)) == is_sent


def test_an_adapter_is_not_shown_a_tools_topic(run, service):
    service.replies["search"] = service.replies["tools/by-ids"] = {"results": [TOOL | {"topic": "meteorology"}]}
    _, model = with_model(run, says('{"tool_id": "sky.now", "parameters": {"city": "Oslo"}}'))
    assert ["meteorology" in json.dumps(request.body) for request in model.requests] == [False, False]


def test_a_dry_run_makes_no_call_and_never_succeeds(run, service):
    (score,) = run(dry_run=True).summary.models
    assert (score.constraint_accuracy, score.workflow_success_rate, score.call_success_rate) == (1, 0, None)
    assert "tools/execute" not in routes(service)


def test_a_model_may_wrap_its_json_and_is_not_shown_the_constraints(run):
    replies = says('I pick {this}:\n```json\n{"tool_id": "sky.now"}\n```'), says('{"parameters": {"city": " oslo"}}')
    result, model = with_model(run, *replies, model_revision="2026-01")
    assert (result.summary.models[0].workflow_success_rate, result.summary.models[0].lane) == (1, "pinned-model")
    sent = json.dumps([request.body for request in model.requests])
    assert "Norway" in sent
    assert "Oslo" not in sent
    assert "hidden_alias" not in sent


@pytest.mark.parametrize(
    "text",
    [
        'I pick {this}: {"why": "it says {now}", "tool_id": "sky.now"}. It takes a {city}.',
        '{"tool_id": "sky.then"} is 5" off, so {"quote": "\\"}", "tool_id": "sky.now"}',
        '```json\n{"tool_id": "sky.then"}\n```\nOr rather:\n```json\n{\n"tool_id": "sky.now"\n}\n```',
        '{"tool_id": "sky.then"}\nNo, this one:\n{"tool_id": "sky.now"}\nIt takes {"city": "Oslo"}.',
        '{\n"tool_id": "sky.now",\n"others": [\n{"tool_id": "sky.then"}\n]\n}\n\nIt takes a {city}.',
    ],
)
def test_a_models_last_object_with_the_field_is_its_answer(run, text):
    result, _ = with_model(run, says(text), says('{"parameters": {"city": "Oslo"}}'))
    assert result.summary.models[0].workflow_success_rate == 1


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        ([says("The second one.")], ("adapter", "invalid_output")),
        ([calls(("sky_now", {}))], ("adapter", "tool_use_rejected")),
        ([says('{"tool_id": "sky.now"}'), says('{"parameters": []}')], ("parameterize", "invalid_parameters")),
        ([says('{"tool_id": "sky.now", "parameters": {"city": "Bergen"}}')], ("parameterize", "constraint_mismatch")),
    ],
)
def test_a_models_mistake_counts_at_its_stage(run, replies, expected):
    assert failure(with_model(run, *replies)[0]) == expected


def test_an_outage_is_not_scored_and_the_run_resumes(run, tmp_path):
    answer = says('{"tool_id": "sky.now", "parameters": {"city": "Oslo"}}')
    with ScriptedModel(in_turn(answer, answer, fails(401, "Bad key"), answer)) as model:
        options = {"model": "openai/scripted", "model_options": ModelOptions(model.url), "trials": 3}
        stopped = run(**options)
        assert (stopped.done, stopped.summary) == (1, None)
        with pytest.raises(ToolproofError, match="incomplete"):
            discover_score(tmp_path / "run")
        with (tmp_path / "run" / "runs.jsonl").open("a") as file:
            file.write('{"cut off')
        resumed = run(**options)
        assert (resumed.resumed, resumed.summary.models[0].workflow_success_rate, len(model.requests)) == (1, 1, 7)


def test_trials_may_grow_but_no_other_setting_may_change(run, service, tmp_path):
    run()
    assert run(trials=2).summary.models[0].trials_per_task == 2
    before = (tmp_path / "run" / "runs.jsonl").read_bytes()
    for options, message in (({"trials": 1}, "trials was 2"), ({"trials": 2, "dry_run": True}, "execute was True")):
        with pytest.raises(ToolproofError, match=message):
            run(**options)
    service.replies["search"] = lambda: JSONResponse(REPLIES["search"], headers={"x-qveris-catalog-version": "new"})
    with pytest.raises(ToolproofError, match="catalog_revision was"):
        run(trials=3)
    assert (tmp_path / "run" / "runs.jsonl").read_bytes() == before


def test_a_refused_token_stops_the_run_without_a_record(run, service):
    service.replies["tools/execute"] = lambda: JSONResponse({}, 401)
    result = run(trials=3)
    assert (result.done, routes(service).count("tools/execute")) == (0, 1)
    assert "token" in result.outage


def test_a_command_gets_the_protocol_and_no_credentials(run, tmp_path, monkeypatch):
    for name in ("MY_TOKEN", "QVERIS_API_KEY", "TOOLPROOF_TOKEN"):
        monkeypatch.setenv(name, "harness-secret")
    monkeypatch.setenv("MODEL_KEY", "its-own")
    source = f"""import json, os, sys
print(json.dumps([json.load(sys.stdin), dict(os.environ)]), file=open({str(tmp_path / "seen")!r}, "a"))
print('{{"tool_id": "sky.now", "parameters": {{"city": "Oslo"}}}}')"""
    result = run(adapter_command=command(source), model="mine", token_env="MY_TOKEN", lane="current-model")
    assert result.summary.models[0].workflow_success_rate == 1
    text = (tmp_path / "seen").read_text()
    (select, environment), (parameterize, _) = map(json.loads, text.splitlines())
    assert "harness-secret" not in text
    assert environment["MODEL_KEY"] == "its-own"
    asked = {"task_id": "weather", "prompt": TASK["prompt"]}
    assert select["input"] == asked | {"discovery": {"results": REPLIES["search"]["results"]}}
    assert parameterize["input"] == asked | {"selected_tool": TOOL}
    assert [select[key] for key in ("adapter_protocol_version", "stage", "model", "trial")] == [1, "select", "mine", 1]
    assert select["task_set_sha256"] == result.summary.task_set_sha256
    unit = parameterize["response_schema"]["properties"]["parameters"]["properties"]["unit"]
    assert unit == {"type": ["string", "null"], "enum": ["C", None]}


@pytest.mark.parametrize(
    ("source", "seconds", "reason"),
    [
        ("1 / 0", 60, "process_failed"),
        ("print('hi')", 60, "invalid_output"),
        ("import time; time.sleep(60)", 0.1, "timeout"),
    ],
)
def test_a_broken_command_fails_its_trial_and_says_so(run, source, seconds, reason):
    told = []
    assert failure(run(adapter_command=command(source), max_seconds=seconds, notify=told.append)) == ("adapter", reason)
    assert len(told) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lane": "pinned-model", "model": "openai/x"}, "needs --model-revision"),
        ({"lane": "reference", "model": "openai/x"}, "Leave out --model"),
        ({"lane": "current-model"}, "needs an adapter"),
        ({"lane": "fast"}, "no lane 'fast'"),
        ({"adapter_command": "no-such-program"}, "--adapter-command: 'no-such-program'"),
        ({"endpoint": "nonsense"}, "not an HTTP address"),
        ({"trials": 0}, "1 to 100 trials"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(run, tmp_path, options, message):
    with pytest.raises(ToolproofError, match=message):
        run(**options)
    assert not (tmp_path / "run").exists()


def test_the_command_line_prints_only_json_and_exits_3_when_incomplete(suite, tmp_path):
    def invoke(out, *arguments):
        start = ["discover", "run", "--suite", str(suite.path), "--out", str(tmp_path / out), "--limit", "2", "--json"]
        return CliRunner().invoke(app, [*start, *arguments])

    done = json.loads(invoke("a").stdout)
    assert [done["models"][0][key] for key in ("tasks", "runs")] == [2, 6]
    assert done["task_set_sha256"] != suite_task_set(suite).digest
    stopped = invoke("b", "--trials", "1", "--adapter-command", f"'{sys.executable}' -IS -c 'raise SystemExit(75)'")
    assert (stopped.exit_code, json.loads(stopped.stdout)["done"]) == (3, 0)
