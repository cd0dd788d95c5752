"""The adapters that run in this process: the reference route, and a model."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from functools import reduce

from toolproof_agents.agent import Message
from toolproof_agents.discover.protocol import TrialFailure, json_object
from toolproof_agents.models import open_model
from toolproof_agents.models.errors import BadCallError, ContextFullError, ModelError, ProviderError
from toolproof_agents.models.protocol import ModelOptions
from toolproof_agents.models.providers import find_target
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.discover.records import json_digest
from toolproof_capabilities.families.discover.tasks import DiscoverTask

REFERENCE_MODEL = "reference-v1"
_MAX_DEPTH = 16
_BRACED = r'\{(?=\s*["}])(?:[^{}"]|"(?:[^"\\]|\\.)*+"|INNER)*+\}'
_OBJECT = re.compile(reduce(lambda inner, _: _BRACED.replace("INNER", inner), range(_MAX_DEPTH), "(?!)"))
"""An outermost JSON object, since models put fences and sentences around theirs. A brace in a string is no end."""
_REASONS = {BadCallError: "tool_use_rejected", ContextFullError: "context_limit"}


class ReferenceAdapter:
    """Makes a task's known call, but only if the search found its tool. So it measures the service alone."""

    revision = REFERENCE_MODEL

    def __init__(self, tasks: Sequence[DiscoverTask]) -> None:
        self._candidates = {task.id: task.reference.candidates for task in tasks}

    def decide(self, request: dict[str, Json]) -> dict[str, Json]:
        given = request["input"]
        offered = given["discovery"]["results"] if request["stage"] == "select" else [given["selected_tool"]]
        ids = [tool["tool_id"].strip() for tool in offered]
        return next((each.model_dump() for each in self._candidates[given["task_id"]] if each.tool_id in ids), {})


class ModelAdapter:
    """Asks in plain text, with the schema in the prompt, since not every provider has structured output."""

    def __init__(self, name: str, options: ModelOptions, notify: Callable[[str], None] | None = None) -> None:
        self._model = open_model(name, options, notify)
        settings = [find_target(name, options).address, sorted(options.request.items())]
        self.revision = f"toolproof-model-v1/{json_digest(settings)[:12]}"

    def decide(self, request: dict[str, Json]) -> dict[str, Json]:
        system, user = (message["content"] for message in request["messages"])
        schema = request["response_schema"]
        system += f" It must fit this JSON schema: {json.dumps(schema, ensure_ascii=False)}"
        try:
            reply = self._model.complete([Message(role="system", content=system), Message(role="user", content=user)])
        except ProviderError:
            raise
        except ModelError as error:
            raise TrialFailure("adapter", _REASONS.get(type(error), "model_failed"), str(error)) from error
        if reply.calls:
            raise TrialFailure("adapter", "tool_use_rejected", "The model called a tool, and none was offered.")
        found = (json_object(text.encode()) for text in _OBJECT.findall(reply.text))
        if not (objects := [each for each in found if each is not None]):
            reason = "output_cut_off" if reply.cut_off else "invalid_output"
            raise TrialFailure("adapter", reason, f"The reply holds no JSON object: {reply.text[:200]}")
        return next((each for each in reversed(objects) if schema["required"][0] in each), objects[-1])
