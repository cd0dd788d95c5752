"""The tool explorer: search the tools, read a schema, try a call."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from toolproof_apis.http.web import HttpError
from toolproof_apis.search.index import SearchIndex, tokenize
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.executor import Executor
from toolproof_apis.tools.tool import Call, Json, Tool
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import SPLITS, Selection, Task
from toolproof_leaderboard.api.routing import PageRoute
from toolproof_leaderboard.pages.paging import page_of
from toolproof_leaderboard.pages.rendering import render

KINDS = {"dashboard": "Dashboard endpoint", "retriever": "Retriever", "slot": "SLOT-BIRD", "sel": "SEL-BIRD"}
_FIELD = "arg."
"""Starts each argument's name in the form, so that none can clash with the page's own parameters."""
_TASKS_OFFERED = 20


class Listed(NamedTuple):
    """A tool and where it is served."""

    domain: str
    kind: str
    tool: Tool


class _Finder:
    """Searches tools by their domain, name and description, for someone who may type only the start of a word."""

    def __init__(self, tools: list[Listed]) -> None:
        texts = [f"{each.domain} {each.tool.name} {each.tool.description}" for each in tools]
        self._tools = tools
        self._index = SearchIndex(texts)
        self._words = [word for word, _ in Counter(tokenize(" ".join(texts))).most_common()]

    def find(self, query: str) -> list[Listed]:
        """Names that start with the query, then tools with its likeliest words, then those with any that start so."""
        typed = tuple(dict.fromkeys(tokenize(query)))
        completions = [word for word in self._words if word.startswith(typed)]
        likeliest = [
            start if start in completions else next((word for word in completions if word.startswith(start)), "")
            for start in typed
        ]
        named = [at for at, each in enumerate(self._tools) if each.tool.name.casefold().startswith(query.casefold())]
        named.sort(key=lambda at: len(self._tools[at].tool.name))
        searches = (self._index.search(" ".join(words), len(self._tools)) for words in (likeliest, completions))
        return [self._tools[at] for at in dict.fromkeys([*named, *(at for hits in searches for at, _ in hits)])]


def explorer_router(suite: Suite) -> APIRouter:
    """A tried call goes through the executor that agents use, and starts no episode. `/solve` chains calls."""
    router = APIRouter(prefix="/tools", include_in_schema=False, route_class=PageRoute)

    @lru_cache(maxsize=32)
    def listing(domain: str) -> list[Listed]:
        if domain and domain not in suite.catalog:
            raise HttpError(404, "unknown_domain", "This suite has no such domain.")
        return [each for name in ([domain] if domain else suite.catalog.domains) for each in _list(suite.catalog[name])]

    @lru_cache(maxsize=32)
    def finder(domain: str) -> _Finder:
        return _Finder(listing(domain))

    @router.get("")
    def tools(request: Request, q: str = "", domain: str = "", kind: str = "", page: str = "") -> Response:
        found = finder(domain).find(q.strip()) if q.strip() else listing(domain) if q or domain or kind else None
        shown = None if found is None else page_of([each for each in found if kind in ("", each.kind)], page)
        return render(request, "tools.html", manifest=suite.manifest, kinds=KINDS, found=shown)

    @router.get("/{domain}/{kind}/{name}")
    def tool(request: Request, domain: str, kind: str, name: str, task: str = "", run: str = "") -> Response:
        listed = next((each for each in listing(domain) if (each.kind, each.tool.name) == (kind, name)), None)
        if listed is None:
            raise HttpError(404, "unknown_tool", "This domain has no such tool.")
        tasks = _tasks_with(suite, listed)
        chosen = next((each for each in tasks if each.uuid == task), tasks[0] if tasks else None)
        executor = _executor(suite, listed, chosen)
        if chosen:
            # `get_data` describes the columns of the task's own table.
            own = next((each for each in suite.toolbox(chosen).tools if each.name == name), listed.tool)
            listed = listed._replace(tool=own)
        call = Call(name=name, arguments=_arguments(listed.tool, request.query_params))
        return render(
            request,
            "tool.html",
            listed=listed,
            kinds=KINDS,
            field=_FIELD,
            tasks=[each for at, each in enumerate(tasks) if at < _TASKS_OFFERED or each is chosen],
            call=call,
            task=chosen,
            runnable=executor is not None,
            opening=executor.opening.output if executor and executor.opening else None,
            outcome=executor.call(call).record() if executor and run else None,
        )

    return router


def _list(home: DomainTools) -> list[Listed]:
    tools = {
        "dashboard": [endpoint.tool for endpoint in home.endpoints.values()],
        "retriever": [home.retriever.tool],
        "slot": home.collection_tools("slot"),
        "sel": home.collection_tools("sel"),
    }
    return [Listed(home.name, kind, tool) for kind in KINDS for tool in tools[kind]]


def _tasks_with(suite: Suite, listed: Listed) -> list[Task]:
    """A collection's tools run on a task's table. `test` tasks stand in only where no `dev` table has the column."""
    if listed.kind in ("dashboard", "retriever"):
        return []
    for split in SPLITS:
        tasks = suite.select(Selection(split=split, capabilities=[1], domains=[listed.domain]))
        if found := [task for task in tasks if suite.toolbox(task).find(listed.tool.name)]:
            return found
    return []


def _executor(suite: Suite, listed: Listed, task: Task | None) -> Executor | None:
    if listed.kind in ("slot", "sel"):
        return Executor(suite.toolbox(task)) if task else None
    home = suite.catalog[listed.domain]
    return Executor(Toolbox(home, suite.manifest.limits, endpoints=True, retrievers=[home]))


def _arguments(tool: Tool, query: Mapping[str, str]) -> dict[str, Json]:
    """The filled fields."""
    schemas = tool.parameters.get("properties", {})
    return {name: _value(text, schema) for name, schema in schemas.items() if (text := query.get(_FIELD + name))}


def _value(text: str, schema: Mapping[str, Json]) -> Json:
    """A field is JSON where it can be, unless its argument takes only text. `solve.js` reads its fields alike."""
    if schema.get("type") == "string":
        return text
    try:
        value = json.loads(text)
        # NaN and halves of surrogate pairs are refused on the tools' own routes too.
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return text
    # Tools read numbers from text, and a code such as 1.50 or 1e5 must stay as it was typed.
    return text if type(value) in (int, float) and "type" not in schema else value
