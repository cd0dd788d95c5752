"""The routes of a suite's tasks and episodes, and the tool routes that run in an episode."""

from functools import lru_cache
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from toolproof_apis.http.openapi import COLLECTIONS
from toolproof_apis.http.routes import find_domain, find_endpoint
from toolproof_apis.http.web import (
    EPISODE_HEADER,
    BodyLimits,
    HttpError,
    JsonResponse,
    json_bytes,
    query_arguments,
    quoted,
    read_json,
)
from toolproof_apis.http.workload import Workload
from toolproof_apis.tools.collection import GET_DATA
from toolproof_apis.tools.tool import Collection, Json, ToolError
from toolproof_capabilities.episodes.live import LiveEpisodes
from toolproof_capabilities.predictions.prediction import Usage
from toolproof_capabilities.suite.selecting import MOST_TRAIN_TASKS
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.suite.task_files import task_input
from toolproof_capabilities.task import SPLITS, Selection, Split, Task, Track
from toolproof_databases.errors import ToolproofError

MAX_PAGE = 1000
_MAX_TRAIN_PAGE = {"questions": 100, "jobs": 5}
"""Each of these is drawn for the request, and a large job takes seconds."""
ShortlistSize = Annotated[int | None, Field(ge=1, description="Give only so many tools, those that fit best.")]
_Tokens = Annotated[int | None, Field(ge=0, lt=2**32)]
_Trial = Annotated[int, Field(ge=1, le=1_000_000)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Start(_Body):
    uuid: str
    shortlist: ShortlistSize = None


class _Call(_Body):
    name: str
    arguments: Json = Field(default={}, description="An object. Anything else is recorded, as a failed call.")


class _Answer(_Body):
    answer: str | int | float | list[Json]
    trial: _Trial = 1


class _Outage(_Body):
    error: str = "The model's provider is down."
    trial: _Trial = 1


class _UsageReport(_Body):
    model: str | None = Field(default=None, max_length=200)
    input_tokens: _Tokens = None
    cached_tokens: _Tokens = None
    output_tokens: _Tokens = None
    cost: float | None = Field(default=None, ge=0, lt=1e6)


Body = TypeVar("Body", bound=_Body)


def suite_router(suite: Suite, workload: Workload) -> APIRouter:
    """`/api/suite` and `/api/tasks`."""
    router = APIRouter(tags=["suite"])

    @lru_cache(maxsize=64)
    def select(split: Split | None, filters: str) -> list[str]:
        selection = Selection.model_validate_json(filters)
        splits = SPLITS if split is None else (split,)
        return [uuid for each in splits for uuid in suite.select_ids(selection.model_copy(update={"split": each}))]

    def page(split: Split | None, filters: Selection, offset: int, limit: int) -> tuple[list[Task], int]:
        if split == "train":
            seeds = range(MOST_TRAIN_TASKS)[offset : offset + min(limit, _MAX_TRAIN_PAGE[filters.track])]
            return [suite.draw(filters, seed) for seed in seeds], MOST_TRAIN_TASKS
        found = select(split, filters.model_dump_json())
        return list(map(suite.task, found[offset : offset + limit])), len(found)

    @router.get("/api/suite")
    async def manifest() -> JsonResponse:
        """The suite's manifest."""
        return JsonResponse(suite.manifest.model_dump(mode="json"))

    @router.get("/api/tasks")
    async def tasks(
        split: Split | None = None,
        capability: Annotated[list[Annotated[int, Field(ge=1, le=4)]] | None, Query()] = None,
        domain: Annotated[list[str] | None, Query()] = None,
        track: Track = "questions",
        kind: Annotated[list[str] | None, Query()] = None,
        level: Annotated[list[int] | None, Query()] = None,
        tag: Annotated[list[str] | None, Query()] = None,
        offset: Annotated[int, Query(ge=0)] = 0,
        limit: Annotated[int, Query(ge=0, le=MAX_PAGE)] = 100,
    ) -> JsonResponse:
        """A page of task inputs in the suite's order, `dev` first: `{tasks, total}`. `train` is in seeds' order."""
        filters = Selection(
            track=track,
            capabilities=capability or [],
            domains=domain or [],
            kinds=kind or [],
            levels=level or [],
            tags=tag or [],
        )
        for name in filters.domains:
            find_domain(suite.catalog, name)
        try:
            queue = workload.draws if split == "train" else workload.calls
            found, total = await queue.run(page, split, filters, offset, limit)
        except ToolproofError as error:
            message = str(error).replace("--track jobs", "track=jobs").replace("--", "")
            raise HttpError(422, "invalid_request", message) from None
        return JsonResponse({"tasks": list(map(_listed, found)), "total": total})

    return router


def _listed(task: Task) -> dict[str, Json]:
    family = {"track": task.track} | task.job.model_dump() if task.job else {"capability": task.capability}
    return task_input(task) | family | {"split": task.split}


def episode_router(episodes: LiveEpisodes, bodies: BodyLimits) -> APIRouter:
    """`/api/episodes`."""
    router = APIRouter(prefix="/api/episodes", tags=["episodes"])

    @router.post("", openapi_extra=_takes(_Start))
    async def start(request: Request) -> JsonResponse:
        """Start a task: `{id, messages, tools}`."""
        body = await _read(request, _Start, bodies)
        return JsonResponse(await episodes.start(body.uuid, body.shortlist))

    @router.post("/{episode_id}/calls", openapi_extra=_takes(_Call))
    async def call(episode_id: str, request: Request) -> JsonResponse:
        """Call a tool: `{result}`, or `{error}` with the status 200 when the mistake is the agent's."""
        name, arguments = await read_call(request, bodies)
        return JsonResponse(await episodes.call(episode_id, name, arguments))

    @router.post("/{episode_id}/answer", openapi_extra=_takes(_Answer))
    async def answer(episode_id: str, request: Request) -> JsonResponse:
        """End the episode: its prediction record, with `verdict` on `dev` and `train`."""
        body = await _read(request, _Answer, bodies)
        text = body.answer if isinstance(body.answer, str) else json_bytes(body.answer).decode()
        return JsonResponse(await episodes.answer(episode_id, text, body.trial))

    @router.post("/{episode_id}/usage", openapi_extra=_takes(_UsageReport))
    async def usage(episode_id: str, request: Request) -> JsonResponse:
        """Count a reply of the agent's model. Reports add up in the prediction record."""
        body = await _read(request, _UsageReport, bodies)
        used = Usage(**body.model_dump(exclude={"model"}, exclude_none=True))
        await episodes.report_usage(episode_id, body.model, used)
        return JsonResponse({})

    @router.post("/{episode_id}/outage", openapi_extra=_takes(_Outage))
    async def outage(episode_id: str, request: Request) -> JsonResponse:
        """End the episode because the model is down: its prediction record, as a provider's error."""
        body = await _read(request, _Outage, bodies)
        return JsonResponse(await episodes.report_outage(episode_id, body.error[:500], body.trial))

    @router.get("/{episode_id}")
    async def describe(episode_id: str, shortlist: ShortlistSize = None) -> JsonResponse:
        """The episode so far: `{id, uuid, messages, tools, calls, answer}`."""
        return JsonResponse(await episodes.describe(episode_id, shortlist))

    return router


def episode_tool_router(episodes: LiveEpisodes, bodies: BodyLimits) -> APIRouter:
    """The routes under `/v1` that run in the episode of `X-Episode-Id`. Each domain's own OpenAPI describes them."""
    router = APIRouter(prefix="/v1/{domain}", include_in_schema=False)
    catalog = episodes.suite.catalog

    @lru_cache(maxsize=256)
    def tool_names(domain: str, collection: Collection) -> frozenset[str]:
        return frozenset(tool.name for tool in find_domain(catalog, domain).collection_tools(collection))

    @router.post("/documents/query")
    async def retrieve(domain: str, request: Request) -> JsonResponse:
        name = await episodes.workload.calls.run(lambda: find_domain(catalog, domain).retriever.tool.name)
        # A task offers other domains' retrievers too, so the episode's domain need not be this one.
        return _bare(await episodes.call(request.headers[EPISODE_HEADER], name, await read_json(request, bodies)))

    @router.post("/{collection}/{name}")
    async def chain(domain: str, collection: str, name: str, request: Request) -> JsonResponse:
        if collection not in COLLECTIONS:
            raise HttpError(404, "not_found", f"No collection is named {quoted(collection)}. There are slot and sel.")
        names = await episodes.workload.calls.run(tool_names, domain, collection)
        # A getter has several spellings, and only the task's own table can tell which are valid.
        if name not in names and not (collection == "sel" and name.startswith("get_")):
            message = f"No {collection} tool is named {quoted(name)}. /v1/{domain}/docs lists them all."
            raise HttpError(404, "unknown_tool", message)
        arguments = await read_json(request, bodies)
        if episode_id := request.headers.get(EPISODE_HEADER):
            return _bare(await episodes.call(episode_id, name, arguments, domain), {EPISODE_HEADER: episode_id})
        episode_id, output = await episodes.start_with_call(_task_to_open(name, arguments), domain, name, arguments)
        return JsonResponse(output, headers={EPISODE_HEADER: episode_id})

    @router.get("/{name}")
    async def endpoint(domain: str, name: str, request: Request) -> JsonResponse:
        tool = await episodes.workload.calls.run(lambda: find_endpoint(find_domain(catalog, domain), name))
        arguments = query_arguments(request.scope["query_string"], tool)
        outcome = await episodes.call(request.headers[EPISODE_HEADER], name, arguments, domain)
        return _bare(outcome, {"Cache-Control": "no-store"})

    return router


async def read_call(request: Request, limits: BodyLimits) -> tuple[str, Json]:
    """The tool's name and the arguments in a request's body."""
    body = await _read(request, _Call, limits)
    return body.name, body.arguments


async def _read(request: Request, model: type[Body], limits: BodyLimits) -> Body:
    value = await read_json(request, limits)
    if not isinstance(value, dict):
        raise HttpError(422, "invalid_request", f"The body must be an object with {', '.join(model.model_fields)}.")
    try:
        return model.model_validate(value, strict=True)
    except ValidationError as error:
        raise HttpError.from_validation(error.errors()) from None


def _takes(model: type[_Body]) -> dict[str, Json]:
    # FastAPI would read a body whole before any limit applied, so the routes read their own and declare it here.
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": model.model_json_schema()}}}}


def _task_to_open(name: str, arguments: Json) -> str:
    if name != GET_DATA.name:
        raise HttpError(
            400,
            "missing_episode",
            f"This tool needs the header {EPISODE_HEADER}. Call {GET_DATA.name} without it to start an episode, "
            "and take the id from that header of the response.",
        )
    if not isinstance(arguments, dict) or "tool_universe_id" not in arguments:
        raise HttpError(422, "missing_argument", f"{GET_DATA.name} needs tool_universe_id, which is a task's uuid.")
    return str(arguments["tool_universe_id"])


def _bare(outcome: dict[str, Json], headers: dict[str, str] | None = None) -> JsonResponse:
    if "error" in outcome:
        raise HttpError.from_tool(ToolError(**outcome["error"]))
    return JsonResponse(outcome["result"], headers=headers)
