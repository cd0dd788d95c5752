"""One trial: discover, select, inspect, parameterize, call. Three gates stop it before any call."""

from __future__ import annotations

import uuid
from dataclasses import dataclass

from toolproof_agents.adapters.portable import portable_arguments
from toolproof_agents.discover.protocol import Adapter, Requests, TrialFailure, items_of, parameter_fault, params_of
from toolproof_agents.discover.services import Service
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.discover.records import (
    Choice,
    Discovery,
    Execution,
    Failure,
    Inspection,
    Metadata,
    TrialRecord,
    timestamp,
)
from toolproof_capabilities.families.discover.tasks import DiscoverTask

BENCHMARK_VERSION = "v2"
_MESSAGE_LENGTH = 500


@dataclass(frozen=True)
class Harness:
    """What all the trials of a run share."""

    service: Service
    adapter: Adapter
    model: str
    metadata: Metadata

    def run(self, task: DiscoverTask, trial: int) -> TrialRecord:
        """The trial's record, failed or not. Raises `ProviderError` when it has to be tried again."""
        record = TrialRecord(
            schema_version=1,
            benchmark_version=BENCHMARK_VERSION,
            run_id=str(uuid.uuid4()),
            model=self.model,
            metadata=self.metadata,
            task_id=task.id,
            trial=trial,
            started_at=timestamp(),
            status="completed",
            discovery=Discovery(result_tool_ids=[]),
            selection=Choice(tool_id=None),
            inspection=Inspection(returned_tool_ids=[], required_parameters=[]),
            parameters=None,
            call=Execution(attempted=False, success=None),
        )
        try:
            self._stages(task, record)
        except TrialFailure as failure:
            record.status = "failed"
            record.error = Failure(stage=failure.stage, reason_code=failure.reason, message=str(failure))
        record.finished_at = timestamp()
        return record

    def _stages(self, task: DiscoverTask, record: TrialRecord) -> None:
        ask = Requests(self.model, record.trial, self.metadata.task_set_sha256, task.id, task.prompt)
        limit = self.metadata.discovery_limit
        found = self.service.search(task.query, limit, str(uuid.uuid4()))
        results, search_id = _tools(found)[:limit], found.get("search_id")
        record.discovery.result_tool_ids = discovered = list(map(_tool_id, results))

        if not (tool_id := _tool_id(self.adapter.decide(ask.select(results)))):
            raise TrialFailure("select", "missing_tool_id", "The adapter selected no tool.")
        record.selection.tool_id = tool_id
        if tool_id not in discovered:
            raise TrialFailure("select", "ungrounded_tool_id", "The selected tool is not among the search's results.")

        inspected = {_tool_id(tool): tool for tool in _tools(self.service.inspect(tool_id, search_id))}
        record.inspection.returned_tool_ids = list(inspected)
        if tool_id not in inspected:
            raise TrialFailure("inspect", "selected_tool_not_returned", "The inspection left out the selected tool.")
        _note_required(record.inspection, inspected[tool_id])

        given = self.adapter.decide(ask.parameterize(inspected[tool_id])).get("parameters")
        if not isinstance(given, dict) or not isinstance(portable_arguments(given), dict):
            raise TrialFailure("parameterize", "invalid_parameters", "The adapter gave no usable object of parameters.")
        record.parameters = {name: value for name, value in given.items() if value is not None}
        if fault := parameter_fault(
            params_of(inspected[tool_id]), record.parameters, record.inspection.one_of_required
        ):
            raise TrialFailure("parameterize", "invalid_parameter_values", fault)

        if self.metadata.execute:
            record.call.attempted = True
            _note_result(record.call, task, self.service.execute(tool_id, record.parameters, search_id))


def is_nonempty(data: Json) -> bool:
    """Whether `result.data` holds anything. Zero and false are results."""
    if isinstance(data, str):
        return bool(data.strip())
    return bool(data) if isinstance(data, list | dict) else data is not None


def _note_required(inspection: Inspection, tool: dict[str, Json]) -> None:
    inspection.required_parameters = [param["name"] for param in params_of(tool) if param.get("required") is True]
    groups = items_of(object, tool.get("one_of_required"))
    # One group may come as a flat list of names.
    groups = [groups] if all(isinstance(group, str) for group in groups) else groups
    if named := [names for group in groups if (names := items_of(str, group))]:
        inspection.one_of_required = named


def _note_result(call: Execution, task: DiscoverTask, reply: dict[str, Json]) -> None:
    data = result.get("data") if isinstance(result := reply.get("result"), dict) else None
    call.success = reply.get("success") is True
    call.result_nonempty = call.success and is_nonempty(data)
    if not call.success:
        call.message = str(reply.get("error_message") or "")[:_MESSAGE_LENGTH]
    elif task.expected:
        call.data = data if isinstance(portable_arguments({"data": data}), dict) else None


def _tools(reply: dict[str, Json]) -> list[dict[str, Json]]:
    return [tool for tool in items_of(dict, reply.get("results")) if _tool_id(tool)]


def _tool_id(holder: dict[str, Json]) -> str:
    given = holder.get("tool_id")
    return given.strip() if isinstance(given, str) else ""
