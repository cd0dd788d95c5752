"""Schemathesis on the API and on one domain's tools, with live ids so that requests get past 404. A 5xx exits 1.

    uv run --with 'schemathesis>=4,<5' python benchmarks/api_conformance.py --suite DIR

The run is seeded and bounded, and goes only to a server of the script's own.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from measures.servers import Server, run_command, toolproof_server
from schemathesis import GenerationMode
from schemathesis.core.control import SkipTest

import toolproof


class Ids:
    """Puts real ids and names into most generated requests. The others keep what was generated."""

    def __init__(self, server: Server, admin_token: str, domain: str, rng: random.Random) -> None:
        self._server = server
        self._rng = rng
        self._admin = {"Authorization": f"Bearer {admin_token}"}
        self._tasks = server.client.get("/api/tasks", params={"domain": domain, "split": "dev"}).json()["tasks"]
        self._chains = [task for task in self._tasks if task["capability"] == 1] or self._tasks
        self._file = json.dumps([{"uuid": self._tasks[0]["uuid"], "output": [{"answer": "1"}]}]).encode()
        sent = server.client.post("/api/submissions", data={"name": "x"}, files={"file": self._file})
        self._submission = sent.raise_for_status().json()["id"]
        found = server.client.post("/api/v1/search", json={"query": self._tasks[0]["dialogue"]["turns"][-1]["query"]})
        self._tool_id = next((each["tool_id"] for each in found.json()["results"]), "")

    def supply(self, case: schemathesis.Case) -> None:
        if (case.path_parameters or isinstance(case.body, dict)) and self._rng.random() < 0.15:
            return
        case.headers.update(self._admin)
        body = case.body if isinstance(case.body, dict) else {}
        if "submission_id" in case.path_parameters:
            self._server.client.post(f"/api/admin/submissions/{self._submission}/unhide", headers=self._admin)
            case.path_parameters["submission_id"] = self._submission
        if "episode_id" in case.path_parameters:
            episode = self._start(self._rng.choice(self._tasks))
            case.path_parameters["episode_id"] = episode["id"]
            _replace(body, name=self._rng.choice(episode["tools"])["name"])
        if "/slot/" in case.path or "/sel/" in case.path:
            self._supply_table(case, body)
        _replace(case.query, tool_id=self._tool_id)
        _replace(body, uuid=self._rng.choice(self._tasks)["uuid"])
        if "file" in body and self._rng.random() < 0.5:
            body["file"] = self._file

    def _supply_table(self, case: schemathesis.Case, body: dict) -> None:
        task = self._rng.choice(self._chains)
        episode = self._start(task)["id"]
        call = {"name": "get_data", "arguments": {"tool_universe_id": task["uuid"]}}
        table = self._server.client.post(f"/api/episodes/{episode}/calls", json=call).json().get("result", {})
        case.headers["X-Episode-Id"] = episode
        columns = [column["name"] for column in table.get("key_details", [])] or [""]
        handles = {name: table.get("handle") for name in body if name.startswith("data_label")}
        _replace(body, tool_universe_id=task["uuid"], key_name=self._rng.choice(columns), **handles)

    def _start(self, task: dict) -> dict:
        return self._server.client.post("/api/episodes", json={"uuid": task["uuid"]}).raise_for_status().json()


def _replace(body: dict, **values: object) -> None:
    body.update({name: value for name, value in values.items() if isinstance(body.get(name), str)})


def exercise(operation, ids: Ids, server: Server, options: argparse.Namespace, examples: int) -> Counter[int]:
    """Send valid and invalid requests to one operation, and count the statuses."""
    statuses: Counter[int] = Counter()

    def send(case: schemathesis.Case) -> None:
        ids.supply(case)
        response = case.call(base_url=server.url, session=session, allow_redirects=False)
        statuses[response.status_code] += 1
        if response.status_code >= 500:
            print(f"{response.status_code}: {case.as_curl_command()}")

    bounded = settings(
        max_examples=examples, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    with requests.Session() as session:
        session.trust_env = False
        for mode in GenerationMode:
            # An operation without parameters has no invalid request.
            with suppress(Unsatisfiable, SkipTest):
                strategy = operation.as_strategy(generation_mode=mode)
                seed(options.seed)(bounded(given(strategy)(lambda case: send(case))))()
    return statuses


def _sample(operations: list, options: argparse.Namespace) -> list:
    """A sample of the dashboard endpoints and of the getters, which are many and alike, and every other tool."""
    endpoints = [each for each in operations if each.method.upper() == "GET"]
    getters = [each for each in operations if "/sel/get_" in each.path and not each.path.endswith("/get_data")]
    alike = {each.label for each in endpoints + getters}
    rng = random.Random(options.seed)
    drawn = [each for group in (endpoints, getters) for each in rng.sample(group, min(len(group), options.endpoints))]
    return [each for each in operations if each.label not in alike] + drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--suite", required=True, metavar="DIR")
    parser.add_argument("--domain", metavar="NAME", help="Default: the suite's first.")
    parser.add_argument("--examples", type=int, default=25, metavar="N", help="Of each kind, for each API operation.")
    parser.add_argument("--tool-examples", type=int, default=5, metavar="N", help="The same, for each tool.")
    parser.add_argument("--endpoints", type=int, default=30, metavar="N", help="Endpoints, and getters, to sample.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    suite, faults = toolproof.open_suite(options.suite).path, 0
    with tempfile.TemporaryDirectory() as scratch, toolproof_server(suite, home := Path(scratch, "home")) as server:
        token = run_command(home, "token", "create", "script", "--admin").output.decode().strip()
        domain = options.domain or server.client.get("/api/suite").json()["domains"][0]
        ids = Ids(server, token, domain, random.Random(options.seed))
        for path, examples in [
            ("/openapi.json", options.examples),
            (f"/v1/{domain}/openapi.json", options.tool_examples),
        ]:
            schema = schemathesis.openapi.from_dict(server.client.get(path).json())
            operations = [result.ok() for result in schema.get_all_operations()]
            if path.startswith("/v1/"):
                operations = _sample(operations, options)
            found = {each.label: exercise(each, ids, server, options, examples) for each in operations}
            total = sum(found.values(), Counter())
            faults += sum(count for status, count in total.items() if status >= 500)
            never = [label for label, statuses in found.items() if min(statuses, default=400) >= 300]
            print(f"{path}: {len(found)} operations, {total.total()} requests, statuses {dict(sorted(total.items()))}")
            print(f"  Operations that never succeeded: {len(never)}. {', '.join(never[:8])}", flush=True)
    raise SystemExit(1 if faults else 0)


if __name__ == "__main__":
    main()
