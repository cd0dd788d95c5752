import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI
from jsonschema import Draft202012Validator

from live_server import serve_app, serve_in_thread
from toolproof_apis.http import routes
from toolproof_apis.http.openapi import docs_page
from toolproof_apis.http.routes import ToolRoutes
from toolproof_apis.http.web import BodyLimits, json_bytes, query_arguments
from toolproof_apis.http.workload import Workload
from toolproof_apis.query import lineage
from toolproof_apis.query.lookups import Lookups
from toolproof_apis.tools.tool import Tool
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Selection
from toolproof_databases.domain import Domain


@pytest.fixture(scope="module")
def client(suite, tmp_path_factory):
    with serve_in_thread(suite, tmp_path_factory.mktemp("home")) as server:
        yield server.client


@pytest.fixture(scope="module")
def home(suite):
    return suite.catalog[suite.manifest.domains[0]]


@pytest.fixture(scope="module")
def examples(suite):
    """Each capability 2 task's path, arguments and output."""
    golds = [(task, suite.gold(task)) for task in suite.select(Selection(capabilities=[2]))]
    found = [(f"/v1/{t.domain}/{g.calls[0].name}", g.calls[0].arguments, g.responses[0]) for t, g in golds]
    return sorted(found, key=lambda example: not example[1])


@pytest.fixture(autouse=True)
def _no_other_cache(monkeypatch):
    """Only the routes' own cache saves a query here."""
    monkeypatch.setattr(lineage, "recent_rows", lambda domain, sql: domain.query(sql))
    monkeypatch.setattr(routes, "LOOKUPS", Lookups(most_bytes=2_000))


@pytest.fixture
def queries(monkeypatch):
    """The queries that reach DuckDB."""
    ran, query = [], Domain.query
    monkeypatch.setattr(Domain, "query", lambda self, sql, *rest: ran.append(sql) or query(self, sql, *rest))
    return ran


def refusal(response):
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]


def test_endpoints_give_what_gold_recorded(client, examples):
    assert examples
    for path, arguments, output in examples:
        assert client.get(path, params=arguments).json() == output


def test_a_repeated_request_runs_no_query_until_the_cache_drops_it(suite, examples, queries, monkeypatch):
    monkeypatch.setattr(routes, "CACHE_BYTES", 8000)
    app = ToolRoutes(FastAPI(), suite.catalog, BodyLimits(), Workload(10))
    path, arguments, output = examples[0]
    with serve_app(app) as server:
        server.client.get(path, params=arguments)
        queries.clear()
        assert server.client.get(path, params=arguments).json() == output
        assert queries == []
        url = server.client.build_request("GET", path, params=arguments).url
        for padding in range(1, 13):
            assert server.client.get(f"{url}{'&' * padding}").json() == output
        queries.clear()
        assert server.client.get(url).json() == output
        assert queries != []


def test_a_slow_query_stalls_no_one_else(client, examples, monkeypatch):
    entered, release, query = threading.Event(), threading.Event(), Domain.query

    def first_is_slow(self, *arguments):
        if not entered.is_set():
            entered.set()
            assert release.wait(30)
        return query(self, *arguments)

    monkeypatch.setattr(Domain, "query", first_is_slow)
    path, arguments, output = examples[0]
    url = client.build_request("GET", path, params=arguments).url
    with ThreadPoolExecutor(1) as threads:
        slow = threads.submit(client.get, f"{url}&")
        assert entered.wait(30)
        assert client.get(f"{url}&&").json() == output
        assert not slow.done()
        release.set()
        assert slow.result().json() == output


def test_a_fault_of_ours_is_a_500_and_is_not_cached(suite, tmp_path, examples, monkeypatch):
    path, arguments, output = examples[0]
    with serve_in_thread(suite, tmp_path) as server:
        with monkeypatch.context() as broken:
            broken.setattr(Domain, "query", lambda *_: 1 / 0)
            assert refusal(server.client.get(path, params=arguments)) == (500, "internal_error")
        assert server.client.get(path, params=arguments).json() == output


def test_mistakes_are_named(client, home, examples):
    path, arguments, _ = examples[0]
    name = next(iter(arguments))
    assert refusal(client.get(path)) == (422, "missing_argument")
    assert refusal(client.get(path, params=arguments | {"colour": "red"})) == (422, "unknown_argument")
    assert refusal(client.get(path, params=arguments | {name: ["1", "2"]})) == (422, "invalid_argument")
    assert refusal(client.get(f"{path}?{name}=%ff")) == (400, "invalid_query")
    assert refusal(client.post(path, params=arguments)) == (405, "method_not_allowed")
    assert refusal(client.get(f"/v1/{home.name}/documents/query")) == (405, "method_not_allowed")
    assert refusal(client.get("/v1/nowhere/docs")) == (404, "unknown_domain")
    assert refusal(client.get("/v1/a/b/c/d")) == (404, "not_found")
    assert refusal(client.get(f"/v1/{home.name}/{home.retriever.name}")) == (404, "unknown_tool")
    assert path.split("/")[-1] in client.get(f"{path}_").json()["error"]["message"]


def test_the_retriever_finds_a_passage(client, home):
    passage = home.retriever.passages[0]
    path = f"/v1/{home.name}/documents/query"
    results = client.post(path, json={"question": passage.text, "n_results": 3}).json()["results"]
    assert len(results) <= 3
    assert (results[0]["id"], results[0]["text"]) == (passage.id, passage.text)
    assert refusal(client.post(path)) == (422, "missing_argument")
    assert refusal(client.post(path, json=[1])) == (422, "invalid_argument")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b'{"question": ', (400, "invalid_json")),
        (b'{"question": "\xff"}', (400, "invalid_json")),
        (b'{"question": NaN}', (400, "invalid_json")),
        (b'{"question": 1e999}', (400, "invalid_json")),
        (b'{"question": "\\ud800"}', (400, "invalid_json")),
        (b"[" * 32 + b"]" * 32, (422, "invalid_argument")),
        (b"[" * 33 + b"]" * 33, (413, "body_too_deep")),
        (b"[" * 100_000, (413, "body_too_deep")),
        (b" " * (2**20 + 1), (413, "body_too_large")),
        ([b" " * 2**19] * 3, (413, "body_too_large")),
    ],
    ids=["cut", "not UTF-8", "NaN", "infinite", "surrogate", "deep", "too deep", "endless", "large", "large in chunks"],
)
def test_bodies_are_limited(client, home, body, expected):
    assert refusal(client.post(f"/v1/{home.name}/documents/query", content=body)) == expected


def test_query_strings_keep_text_and_gather_arrays():
    tool = Tool(name="t", description="", parameters={"properties": {"ids": {"type": "array"}}})
    assert query_arguments(b"ids=1&a=x+%26%2B%C3%A9&b=", tool) == {"ids": ["1"], "a": "x &+é", "b": ""}


def test_a_sum_past_64_bits_is_sent_exactly():
    assert json_bytes({"total": 2**70}) == b'{"total":1180591620717411303424}'


def test_openapi_describes_every_tool_that_a_task_offers(client, suite, home):
    paths = client.get(f"/v1/{home.name}/openapi.json").json()["paths"]
    for task in suite.select(Selection(capabilities=[1], domains=[home.name])):
        for tool in suite.toolbox(task).tools:
            assert "post" in paths[f"/v1/{home.name}/{task.setup.collection}/{tool.name}"]
    for name, endpoint in home.endpoints.items():
        described = paths[f"/v1/{home.name}/{name}"]["get"]["parameters"]
        assert {p["name"]: p["schema"] for p in described} == endpoint.tool.parameters["properties"]
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert {operation["tags"][0] for operation in operations} == {"dashboard", "documents", "slot", "sel"}
    for path, methods in paths.items():
        if "post" in methods:
            Draft202012Validator.check_schema(methods["post"]["requestBody"]["content"]["application/json"]["schema"])
            assert client.post(path).status_code in (400, 422), path


def test_the_docs_page_lists_the_tools_and_names_no_other_host(client, home):
    page = client.get(f"/v1/{home.name}/docs")
    assert all(f'id="{name}"' in page.text for name in [*home.endpoints, home.retriever.name, "slot_filter_data"])
    assert not re.search(r"""(src|href|action)=["']?(\w+:)?//|@import|<script""", page.text)
    assert "default-src 'none'" in page.headers["content-security-policy"]


def test_a_description_stays_text_on_the_docs_page(suite):
    home = Suite(suite.path).catalog[suite.manifest.domains[0]]
    next(iter(home.endpoints.values())).description = "<script>alert(1)</script>"
    assert "&lt;script&gt;alert(1)" in docs_page(home, [home.name])
