"""Jobs go through the same commands, routes and files as questions."""

import asyncio
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client
from typer.testing import CliRunner

import toolproof
from live_server import serve_in_process, serve_in_thread
from scripted_model import ScriptedModel, calls, says
from toolproof.cli import app
from toolproof_capabilities.families.jobs.making import key_of
from toolproof_capabilities.suite.job_building import Slot, _Dealing
from toolproof_capabilities.task import Selection
from toolproof_evaluator.audit import jobs as job_audit
from toolproof_evaluator.verdict import PASS
from toolproof_evaluator.waterfall import CHECKS

KINDS = ["casework", "inquiry", "planning"]


def cli(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def jobs(suite, **filters):
    return suite.select(Selection(track="jobs", **filters))


def reaching(suite, top, seen=None):
    """An agent that does every job up to a level."""

    def agent(episode):
        task = suite.task(episode.uuid)
        (seen if seen is not None else []).append((task.job.kind, task.job.level))
        return key_of(task, suite.gold(task)).solve(episode.call) if task.job.level <= top else "Answer: 0"

    return agent


@pytest.fixture(scope="module")
def reference_run(suite, tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "reference"
    ran = cli("run", "--suite", suite.path, "--agent", "reference", "--track", "jobs", "--out", out, "--json")
    assert ran.exit_code == 0, ran.output
    return out, json.loads(ran.stdout)


def test_a_run_of_jobs_is_scored_apart_from_the_capabilities(suite, reference_run):
    out, report = reference_run
    assert (report["score"], report["capabilities"], report["complete"], list(report["jobs"])) == (1, {}, True, KINDS)
    casework = report["jobs"]["casework"]
    assert casework["levels"] == {level: {"passed": 2, "total": 2} for level in "123"}
    assert (casework["reach"], casework["or_more"], casework["tokens"]) == (3, True, None)
    assert casework["calls"] > 3
    assert report["jobs"]["inquiry"]["twists"]["old_system"]["rate"] == 1
    assert json.loads(cli("score", out, "--suite", suite.path, "--json").stdout)["jobs"] == report["jobs"]
    assert "3 or more" in cli("score", out, "--suite", suite.path).stdout
    assert toolproof.validate(out, suite).warnings == []


def test_filters_and_predictions_without_a_run_file(suite, reference_run, tmp_path):
    out, _ = reference_run
    report = toolproof.score(out, suite, track="jobs", kinds=["planning"], levels=[2, 3])
    assert ({v.kind for v in report.tasks}, {v.level for v in report.tasks}) == ({"planning"}, {2, 3})
    assert not report.complete
    shutil.copytree(out / "inquiry", tmp_path / "inquiry")
    assert list(toolproof.score(tmp_path, suite).jobs) == ["inquiry"]


def test_idle_scores_nothing_and_compares_as_worse(suite, reference_run, tmp_path):
    report = toolproof.run("idle", suite=suite, track="jobs", out=tmp_path).report
    assert (report.score, [kind.reach for kind in report.jobs.values()]) == (0, [0, 0, 0])
    comparison = toolproof.compare(reference_run[0], tmp_path, suite)
    assert (comparison.outcome, list(comparison.capabilities)) == ("worse", KINDS)
    assert "planning" in cli("compare", reference_run[0], tmp_path, "--suite", suite.path).stdout


def test_questions_show_no_trace_of_jobs(suite, tmp_path):
    report = toolproof.run("idle", suite=suite, limit=4, out=tmp_path).report.model_dump()
    assert "jobs" not in report
    assert list(report["selection"]) == ["split", "capabilities", "domains", "limit"]
    assert "level" not in report["tasks"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": ["inquiry"]}, "Add --track jobs"),
        ({"climb": True}, "Add --track jobs"),
        ({"track": "jobs", "capabilities": [1]}, "no capability"),
        ({"track": "jobs", "kinds": ["chores"]}, "Choose from casework"),
        ({"track": "jobs", "levels": [9]}, "from 1 to 8"),
        ({"track": "jobs", "levels": [8]}, "No dev task"),
        ({"track": "jobs", "climb": True, "trials": 2}, "each job once"),
        ({"track": "chores"}, "questions or jobs"),
    ],
)
def test_a_bad_selection_is_refused(suite, tmp_path, options, message):
    with pytest.raises(toolproof.ToolproofError, match=message):
        toolproof.run("idle", suite=suite, out=tmp_path / "run", **options)
    assert not (tmp_path / "run" / "run.json").exists()


def test_a_run_is_not_scored_against_other_jobs_or_as_questions(suite, reference_run, tmp_path):
    out = shutil.copytree(reference_run[0], tmp_path / "run")
    with pytest.raises(toolproof.ToolproofError, match="a run of jobs"):
        toolproof.score(out, suite, track="questions")
    info = json.loads((out / "run.json").read_text())
    (out / "run.json").write_text(json.dumps(info | {"jobs_digest": "0" * 64}))
    with pytest.raises(toolproof.ToolproofError, match="other jobs"):
        toolproof.score(out, suite)


def test_a_climb_hovers_where_the_agent_fails_and_resumes(suite, tmp_path):
    seen = []
    options = {"suite": suite, "track": "jobs", "kinds": ["casework"], "climb": True, "out": tmp_path}
    agent = reaching(suite, 2, seen)
    toolproof.run(agent, limit=3, **options)
    result = toolproof.run(agent, **options)
    # The path ends when level 2 has no job left.
    assert [level for _, level in seen] == [1, 2, 3, 2, 3]
    assert (result.summary.resumed, result.summary.complete) == (3, True)
    assert result.report.jobs["casework"].reach == pytest.approx(2.5, abs=0.1)
    assert toolproof.score(tmp_path, suite).jobs == result.report.jobs


def test_leaving_a_failure_out_of_a_climb_gains_nothing(suite, tmp_path):
    assert toolproof.run(reaching(suite, 1), suite=suite, track="jobs", climb=True, out=tmp_path).report.complete
    file = tmp_path / "planning" / "shop.json"
    file.write_text(
        json.dumps([each for each in json.loads(file.read_text()) if suite.task(each["uuid"]).job.level == 1])
    )
    report = toolproof.score(tmp_path, suite)
    assert [(v.level, v.stage) for v in report.tasks if v.kind == "planning"] == [(1, None), (2, "missing")]
    assert not report.complete


def test_a_model_has_the_jobs_own_budget_and_a_climb_obeys_the_cap(suite, tmp_path):
    def script(request):
        return calls(("list_ledger", {}, f"c{request.step}")) if request.step < 3 else says("Done.")

    with ScriptedModel(script) as model:
        options = {
            "model": "openai/any",
            "model_options": toolproof.ModelOptions(base_url=model.url),
            "limits": toolproof.LoopLimits(max_steps=1),
            "price": toolproof.Price(1e6, 1e6),
            "suite": suite,
            "track": "jobs",
            "kinds": ["casework"],
            "climb": True,
            "out": tmp_path,
        }
        capped = toolproof.run(max_cost=1, **options).summary
        assert ([p.ending for p in capped.predictions], capped.complete) == (["answered"], False)
        assert len(toolproof.run(**options).report.tasks) == 2


def test_an_estimate_grows_with_the_level(suite):
    low, high = (toolproof.estimate(suite=suite, track="jobs", kinds=["casework"], levels=[n]) for n in (1, 3))
    assert low.trials == high.trials == 2
    assert high.input_tokens > low.input_tokens > 0
    assert high.output_tokens > low.output_tokens
    assert toolproof.estimate(suite=suite, track="jobs", climb=True, limit=2).trials == 6


def test_over_http_and_mcp(suite, tmp_path):
    with serve_in_thread(suite, tmp_path / "home") as server:
        listed = server.client.get("/api/tasks?track=jobs&split=dev&kind=planning&level=1&level=2").json()
        assert [(each["kind"], each["level"]) for each in listed["tasks"]] == [("planning", n) for n in (1, 2, 1, 2)]
        assert server.client.get("/api/tasks").json()["total"] == len(suite.places)
        assert server.client.get("/api/tasks?kind=planning").status_code == 422
        served = toolproof.run(reaching(suite, 2), server=server.url, track="jobs", climb=True, out=tmp_path / "run")
        assert served.report.jobs == toolproof.score(tmp_path / "run", suite).jobs

        (task,) = jobs(suite, kinds=["casework"], limit=1)
        episode = server.client.post("/api/episodes", json={"uuid": task.uuid}).json()["id"]
        write = {"scheme": suite.gold(task).key["scheme"], "entries": [{"record_id": 1001, "points": 987}]}

        async def over_mcp():
            async with Client(f"{server.url}/mcp/episodes/{episode}") as client:
                await client.call_tool("create_entries", write)
                return (await client.call_tool("list_ledger", {})).content[0].text

        assert "987" in asyncio.run(over_mcp())


def test_a_command_does_a_job_within_the_jobs_own_time(suite, tmp_path):
    script = tmp_path / "agent.py"
    script.write_text(
        "import json, sys, httpx\n"
        "job = json.load(sys.stdin)\n"
        "reply = httpx.post(job['episode_url'] + '/calls', json={'name': 'list_ledger'}, trust_env=False).json()\n"
        "print(job['budget']['calls'], reply['result']['total'])\n"
    )
    options = {"suite": suite, "track": "jobs", "kinds": ["casework"], "limit": 1, "out": tmp_path / "run"}
    ran = toolproof.run(
        agent_command=[sys.executable, str(script)], limits=toolproof.LoopLimits(max_seconds=0.001), **options
    )
    assert [p.answer for p in ran.summary.predictions] == [f"{ran.summary.tasks[0].job.budget.calls} 0"]


def test_a_killed_server_resumes_a_job_with_each_write_applied_once(suite, tmp_path):
    (task,) = jobs(suite, kinds=["casework"], levels=[3], limit=1)
    key = key_of(task, suite.gold(task))

    def caller(server):
        def call(name, arguments):
            return server.client.post(
                f"/api/episodes/{episode}/calls", json={"name": name, "arguments": arguments}
            ).json()

        return call

    with serve_in_process(suite, tmp_path) as server:
        episode = server.client.post("/api/episodes", json={"uuid": task.uuid}).json()["id"]
        key.solve(caller(server), "skips a rule: Rule 1")
        before = caller(server)("list_ledger", {})
        server.process.kill()
    with serve_in_thread(suite, tmp_path) as server:
        assert caller(server)("list_ledger", {}) == before
        reply = key.solve(caller(server))
        verdict = server.client.post(f"/api/episodes/{episode}/answer", json={"answer": reply}).json()["verdict"]
    assert verdict["passed"], verdict


def test_an_export_runs_test_jobs_and_holds_none_of_their_gold(suite, tmp_path):
    copy = toolproof.export(suite, out=tmp_path / "copy")
    assert not list((copy.path / "jobs" / "test").glob("output"))
    ran = toolproof.run(reaching(suite, 8), suite=copy, track="jobs", split="test", out=tmp_path / "run")
    assert ran.report is None
    assert toolproof.score(tmp_path / "run", suite).score == 1
    with pytest.raises(toolproof.ToolproofError, match="needs each verdict"):
        toolproof.run("idle", suite=copy, track="jobs", split="test", climb=True, out=tmp_path / "climb")


def test_a_damaged_job_is_named_as_such(suite, tmp_path):
    copy = toolproof.open_suite(shutil.copytree(suite.path, tmp_path / "copy"))
    (task,) = jobs(copy, limit=1)
    file = copy.path / "jobs" / "dev" / "setup" / f"{task.uuid}.json.gz"
    file.write_bytes(file.read_bytes()[:40])
    with pytest.raises(toolproof.ToolproofError, match="damaged"):
        toolproof.run("reference", suite=copy, track="jobs", limit=1, out=tmp_path / "run")


def test_the_audit_passes_and_notices_a_check_that_cannot_fail(suite, monkeypatch):
    audited = cli("audit", "--suite", suite.path, "--track", "jobs", "--workers", 1)
    assert (audited.exit_code, "retries a write blindly" in audited.stdout) == (0, True)
    monkeypatch.setitem(CHECKS, "optimum", ("answer", lambda _: PASS))
    found = toolproof.audit(suite, track="jobs", kinds=["planning"], levels=[1], workers=1)
    assert not found.passed
    assert [each.name for each in found.agents if each.within] == [job_audit.REFERENCE]


def test_info_says_why_a_domain_lacks_a_kind_and_the_test_seed_moves_only_test(tmp_path):
    source = tmp_path / "plants.csv"
    source.write_text("id,name,height\n" + "".join(f"{n},Plant {n},{n * 7 % 23 + 1}\n" for n in range(1, 13)))
    with ThreadPoolExecutor(1) as pool:
        one, other = (toolproof.build(source, out=tmp_path / seed, test_seed=seed, pool=pool) for seed in ("a", "b"))
    assert "planning: no table has enough amounts" in cli("info", "--suite", one.path).stdout
    assert jobs(one) == jobs(other) != []
    assert not {task.uuid for task in jobs(one, split="test")} & set(other.jobs)


def test_how_test_jobs_turn_out_does_not_change_which_domain_gets_a_dev_job(suite):
    dev, test = (Slot(split, "casework", 1, 0) for split in ("dev", "test"))
    hands = []
    for outcome in ("too few rows", jobs(suite, split="test")[0]):
        dealing = _Dealing(dict.fromkeys("abc", 1000))
        dealing.note("b", {test: outcome})
        hands.append(dealing.deal([dev]))
    assert hands[0] == hands[1] == {"a": [dev]}


def test_mcp_does_not_call_the_tools_that_write_read_only(suite, tmp_path):
    async def listed(url):
        async with Client(url) as client:
            return (await client.list_tools()).tools

    (task,) = jobs(suite, kinds=["casework"], limit=1)
    with serve_in_thread(suite, tmp_path) as server:
        episode = server.client.post("/api/episodes", json={"uuid": task.uuid}).json()
        tools = asyncio.run(listed(f"{server.url}/mcp/episodes/{episode['id']}"))
    writing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
    assert writing == {"create_entries", "update_entries", "cancel_entries"}
