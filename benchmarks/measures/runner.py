"""How much sooner a run ends at concurrency 32 than at 1, with a provider that takes 200 ms a reply.

The provider is another process. It replies with each task's gold calls, so the tools really run. A run is timed from
its first trial's start to its last one's end, with nothing indexed or cached beforehand. At concurrency 1 the
provider's delays alone take ten minutes on core's dev split, so their sum stands in for that run, as a lower bound.
"""

import asyncio
import multiprocessing
import socket
import time
from collections.abc import Iterator

import orjson
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import toolproof
from measures.figures import Figure, Setting
from toolproof_agents.shortlist.recall import needed_calls
from toolproof_apis.tools.tool import Call, Json
from toolproof_capabilities.episodes.episode import open_episode

DELAY = 0.2
CONCURRENCY = 32

Script = dict[str, list[Call]]
"""The calls to make, by the text of a task's opening messages."""


def opening_text(messages: list[Json]) -> str:
    return "\n".join(message["content"] for message in messages if message["role"] == "user")


def provide(listener: socket.socket, script: Script) -> None:
    async def complete(request: Request) -> Response:
        due = time.monotonic() + DELAY
        messages = orjson.loads(await request.body())["messages"]
        calls = script[opening_text(messages)]
        step, message = sum(each["role"] == "tool" for each in messages), {"content": "Answer: 1"}
        if step < len(calls):
            function = {"name": calls[step].name, "arguments": calls[step].arguments}
            message = {"tool_calls": [{"id": f"call{step}", "function": function}]}
        body = {"choices": [{"message": message}], "usage": {"completion_tokens": 1}}
        await asyncio.sleep(due - time.monotonic())
        return Response(orjson.dumps(body), media_type="application/json")

    app = Starlette(routes=[Route("/{path:path}", complete, methods=["POST"])])
    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=60)).run([listener])


def measure(setting: Setting) -> Iterator[Figure]:
    suite, moments = setting.suite, []
    tasks = suite.select(toolproof.Selection(limit=setting.limit))
    script = {opening_text(open_episode(suite, task).messages): needed_calls(suite, task) for task in tasks}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        provider = multiprocessing.get_context("spawn").Process(target=provide, args=(listener, script), daemon=True)
        provider.start()
        try:
            tally = toolproof.run(
                model="openai/benchmark",
                model_options=toolproof.ModelOptions(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", retries=0),
                suite=suite.path,
                out=setting.scratch / "runner",
                limit=setting.limit,
                concurrency=CONCURRENCY,
                progress=lambda _: moments.append((time.monotonic(), time.process_time())),
            ).summary.tally
        finally:
            provider.terminate()
    if tally.done < tally.total or tally.agent_errors:
        raise SystemExit(f"Some trials failed: {tally}")
    (first, first_cpu), (last, last_cpu), replies = moments[0], moments[-1], tally.usage.output_tokens
    yield Figure(f"The runner's work on a reply ({replies:,} replies)", (last_cpu - first_cpu) / replies)
    sooner = replies * DELAY / (last - first)
    yield Figure(f"Concurrency {CONCURRENCY} against 1 (wall)", sooner, target=20, unit="times sooner", at_least=True)
