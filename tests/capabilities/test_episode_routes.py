from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest

import stores
from live_server import serve_in_thread
from toolproof_capabilities.episodes.episode import RunningEpisode
from toolproof_capabilities.episodes.store import EpisodeLimits
from toolproof_capabilities.suite.task_files import task_input
from toolproof_capabilities.task import Selection
from toolproof_capabilities.wording.answer_text import answer_line

store_url = stores.store_url


@pytest.fixture(scope="module")
def client(suite, tmp_path_factory):
    with serve_in_thread(suite, tmp_path_factory.mktemp("home")) as server:
        yield server.client


@pytest.fixture
def workers(suite, tmp_path, store_url):
    """Two servers that share nothing but the store."""
    with (
        serve_in_thread(suite, tmp_path, database_url=store_url) as one,
        serve_in_thread(suite, tmp_path, database_url=store_url) as other,
    ):
        yield one.client, other.client


@pytest.fixture
def task(suite):
    return suite.select(Selection(capabilities=[1], limit=1))[0]


def start(client, task):
    return f"/api/episodes/{client.post('/api/episodes', json={'uuid': task.uuid}).json()['id']}"


def sorting(suite, task, **changes):
    column = suite.gold(task).responses[0]["key_details"][0]["name"]
    return {"name": "sort_data", "arguments": {"data_label": "retrieved_data_1", "key_name": column} | changes}


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def right_answer(gold):
    return {"answer": answer_line(gold.answer, gold.meta.kind)}


def test_the_suite_route_gives_the_manifest(client, suite):
    assert client.get("/api/suite").json() == suite.manifest.model_dump(mode="json")


def test_tasks_are_paged_in_the_suites_order_without_gold(client, suite):
    tasks = [task for split in ("dev", "test") for task in suite.select(Selection(split=split))]
    pages = [client.get("/api/tasks", params={"offset": n, "limit": 70}).json() for n in range(0, len(tasks), 70)]
    assert {page["total"] for page in pages} == {len(tasks)}
    expected = [task_input(task) | {"capability": task.capability, "split": task.split} for task in tasks]
    assert [record for page in pages for record in page["tasks"]] == expected
    filters = {"split": "test", "capability": [1, 2], "domain": tasks[0].domain, "limit": 1000}
    chosen = [r for r in expected if r["split"] == "test" and r["capability"] < 3 and r["domain"] == tasks[0].domain]
    assert client.get("/api/tasks", params=filters).json() == {"tasks": chosen, "total": len(chosen)}
    assert client.get("/api/tasks", params={"offset": 10**30}).json()["tasks"] == []


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("GET", "/api/tasks?split=other", None, (422, "invalid_request")),
        ("GET", "/api/tasks?capability=5", None, (422, "invalid_request")),
        ("GET", "/api/tasks?limit=1001", None, (422, "invalid_request")),
        ("GET", "/api/tasks?domain=nowhere", None, (404, "unknown_domain")),
        ("GET", "/api/nothing", None, (404, "not_found")),
        ("DELETE", "/api/suite", None, (405, "method_not_allowed")),
        ("POST", "/api/episodes", {"uuid": "nothing"}, (404, "unknown_task")),
        ("POST", "/api/episodes", {"uuid": 7}, (422, "invalid_request")),
        ("POST", "/api/episodes", ["uuid"], (422, "invalid_request")),
        ("POST", "/api/episodes/%00/calls", {"name": "get_data"}, (404, "unknown_episode")),
        ("POST", "/api/episodes/x/calls", {"name": "get_data", "args": {}}, (422, "invalid_request")),
        ("POST", "/api/episodes/x/answer", {}, (422, "invalid_request")),
    ],
)
def test_bad_requests_get_one_shape_of_error(client, method, path, body, expected):
    assert refusal(client.request(method, path, json=body)) == expected


def test_an_episode_opens_as_a_local_one_does(client, suite, task):
    opened = client.post("/api/episodes", json={"uuid": task.uuid}).json()
    local = RunningEpisode(task, suite.toolbox(task))
    assert opened == {"id": opened["id"], "messages": local.messages, "tools": [t.model_dump() for t in local.tools]}


def test_any_worker_serves_any_call_of_any_capability(workers, suite):
    turn = cycle(workers)
    for capability in (1, 2, 3, 4):
        tasks = suite.select(Selection(capabilities=[capability], limit=2))
        assert tasks
        for task in tasks:
            gold, episode = suite.gold(task), start(next(turn), task)
            for call, output in zip(gold.calls, gold.responses, strict=True):
                if call.name != "get_data":
                    assert next(turn).post(f"{episode}/calls", json=call.record()).json() == {"result": output}
            record = next(turn).post(f"{episode}/answer", json=right_answer(gold)).json()
            made = [call.record() for call in gold.calls if call.name != "get_data"]
            assert (record["uuid"], record["output"][0]["sequence"]["tool_call"]) == (task.uuid, made)
            assert record["verdict"]["passed"], record["verdict"]


def test_simultaneous_calls_get_the_handles_that_a_replay_gives_them(workers, suite, task):
    episode = start(workers[0], task)
    columns = cycle(detail["name"] for detail in suite.gold(task).responses[0]["key_details"])
    calls = [sorting(suite, task, key_name=next(columns), ascending=number % 3 == 0) for number in range(12)]
    with ThreadPoolExecutor(6) as threads:
        live = list(threads.map(lambda n: workers[n % 2].post(f"{episode}/calls", json=calls[n]).json(), range(12)))
    replay = RunningEpisode(task, suite.toolbox(task))
    replayed = [replay.call(**call).output for call in workers[1].get(episode).json()["calls"]]
    assert len(replayed) == 12
    assert {o["result"]["handle"]: o["result"] for o in live} == {output["handle"]: output for output in replayed}


def test_a_mistake_is_a_200_is_recorded_and_uses_no_handle(client, suite, task):
    episode = start(client, task)
    mistakes = [sorting(suite, task, key_name="colour"), {"name": "fly", "arguments": {"n": 2**70}}]
    mistakes.append({"name": "sort_data", "arguments": '{"cut'})
    codes = [refusal(client.post(f"{episode}/calls", json=call)) for call in mistakes]
    assert codes == [(200, "invalid_argument"), (200, "unknown_tool"), (200, "invalid_argument")]
    assert client.post(f"{episode}/calls", json=sorting(suite, task)).json()["result"]["handle"] == "sorted_data_1"
    assert client.get(episode).json()["calls"] == [*mistakes, sorting(suite, task)]


def test_the_right_answer_without_calls_fails(client, suite, task):
    record = client.post(f"{start(client, task)}/answer", json=right_answer(suite.gold(task)) | {"trial": 2}).json()
    assert (record["trial"], record["verdict"]["trial"], record["verdict"]["stage"]) == (2, 2, "tools")


def test_a_test_task_gets_no_verdict(client, suite):
    task = suite.select(Selection(split="test", limit=1))[0]
    record = client.post(f"{start(client, task)}/answer", json={"answer": 42}).json()
    assert record["output"][0]["answer"] == "42"
    assert set(record) == {"uuid", "domain", "status", "error", "duration_s", "output", "trial"}


def test_an_ended_episode_takes_nothing_but_the_same_answer(client, suite, task):
    episode = start(client, task)
    too_long = {"answer": "a" * (suite.manifest.limits.answer_length + 1)}
    assert refusal(client.post(f"{episode}/answer", json=too_long)) == (413, "answer_too_long")
    record = client.post(f"{episode}/answer", json={"answer": ""}).json()
    assert refusal(client.post(f"{episode}/calls", json=sorting(suite, task))) == (409, "episode_ended")
    assert refusal(client.post(f"{episode}/answer", json={"answer": "other"})) == (409, "episode_ended")
    assert client.post(f"{episode}/answer", json={"answer": ""}).json() == record


def test_calls_past_the_limit_fail_and_the_trace_stops_growing(suite, task, tmp_path):
    small = type(suite)(suite.path)
    small.manifest.limits = small.catalog.limits = suite.manifest.limits.model_copy(update={"calls": 2})
    with serve_in_thread(small, tmp_path, episodes=EpisodeLimits(open=1)) as server:
        episode = start(server.client, task)
        replies = [server.client.post(f"{episode}/calls", json=sorting(suite, task)).json() for _ in range(6)]
        assert [reply.get("error", {}).get("code") for reply in replies] == [None, None, *["limit"] * 4]
        assert len(server.client.get(episode).json()["calls"]) == 4
        assert refusal(server.client.post("/api/episodes", json={"uuid": task.uuid})) == (429, "too_many_episodes")


def test_get_data_starts_an_episode_that_the_collections_routes_continue(client, suite):
    for task in suite.select(Selection(capabilities=[1], limit=6)):
        gold, headers = suite.gold(task), {}
        for call, output in zip(gold.calls, gold.responses, strict=True):
            path = f"/v1/{task.domain}/{task.setup.collection}/{call.name}"
            response = client.post(path, json=call.arguments, headers=headers)
            assert response.json() == output
            headers = {"X-Episode-Id": response.headers["X-Episode-Id"]}
        record = client.post(f"/api/episodes/{headers['X-Episode-Id']}/answer", json=right_answer(gold)).json()
        assert record["verdict"]["passed"]


def test_the_collections_routes_name_each_mistake(client, suite, task):
    base, arguments = f"/v1/{task.domain}", sorting(suite, task)["arguments"]
    headers = {"X-Episode-Id": start(client, task).split("/")[-1]}
    before = client.get("/healthz").json()["open_episodes"]
    other = suite.select(Selection(capabilities=[2], limit=1))[0]
    for path, body, sent, expected in [
        ("slot/sort_data", arguments, {}, (400, "missing_episode")),
        ("slot/sort_data", arguments, {"X-Episode-Id": "0" * 32}, (404, "unknown_episode")),
        ("slot/sort_data", arguments | {"data_label": "sorted_data_9"}, headers, (422, "unknown_handle")),
        ("sel/sort_data", arguments, headers, (404, "unknown_tool")),
        ("slit/sort_data", arguments, headers, (404, "not_found")),
        ("slot/get_data", {}, {}, (422, "missing_argument")),
        ("slot/get_data", {"tool_universe_id": "nothing"}, {}, (404, "unknown_task")),
        ("slot/get_data", {"tool_universe_id": other.uuid}, {}, (404, "unknown_tool")),
        ("slot/get_data", {"tool_universe_id": other.uuid}, headers, (422, "invalid_argument")),
    ]:
        assert refusal(client.post(f"{base}/{path}", json=body, headers=sent)) == expected
    assert client.get("/healthz").json()["open_episodes"] == before


def test_endpoints_and_retrievers_are_recorded_in_the_episode_that_they_name(client, suite):
    endpoint = suite.gold(suite.select(Selection(capabilities=[2], limit=1))[0]).calls[0]
    task = suite.select(Selection(capabilities=[4], limit=1))[0]
    episode, path = start(client, task), f"/v1/{task.domain}/{endpoint.name}"
    headers = {"X-Episode-Id": episode.split("/")[-1]}
    cached = client.get(path, params=endpoint.arguments).json()
    assert client.get(path, params=endpoint.arguments, headers=headers).json() == cached
    assert (
        "results" in client.post(f"/v1/{task.domain}/documents/query", json={"question": "a"}, headers=headers).json()
    )
    assert [call["name"] for call in client.get(episode).json()["calls"]] == [endpoint.name, f"query_{task.domain}"]


def test_usage_adds_up_on_any_worker_and_ends_with_the_episode(workers, task):
    one, other = workers
    path = start(one, task)
    one.post(f"{path}/usage", json={"model": "m-1", "input_tokens": 2**32 - 1, "cached_tokens": 4, "cost": 0.25})
    other.post(f"{path}/usage", json={"model": None, "input_tokens": 5, "output_tokens": 3, "cached_tokens": None})
    assert refusal(one.post(f"{path}/usage", json={"input_tokens": -1})) == (422, "invalid_request")
    record = other.post(f"{path}/answer", json={"answer": "1"}).json()
    counts = {"input_tokens": 2**32 + 4, "cached_tokens": 4, "output_tokens": 3, "model_seconds": 0, "cost": 0.25}
    assert (record["model"], record["usage"]) == ("m-1", counts)
    assert refusal(one.post(f"{path}/usage", json={})) == (409, "episode_ended")
    assert not {"model", "usage"} & set(one.post(f"{start(one, task)}/answer", json={"answer": "1"}).json())


def test_an_outage_ends_an_episode_without_a_verdict(client, task):
    path = start(client, task)
    record = client.post(f"{path}/outage", json={"error": "Down", "trial": 2}).json()
    assert [record.get(key) for key in ("status", "ending", "error", "trial", "verdict")] == [
        *("error", "provider_error", "Down", 2, None)
    ]
    assert client.post(f"{path}/outage", json={"error": "Down", "trial": 2}).json() == record
    assert refusal(client.post(f"{path}/answer", json={"answer": ""})) == (409, "episode_ended")
    client.post(f"{(path := start(client, task))}/answer", json={"answer": ""})
    assert refusal(client.post(f"{path}/outage")) == (409, "episode_ended")
