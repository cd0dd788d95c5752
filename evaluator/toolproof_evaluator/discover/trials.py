"""Scoring one trial from its conclusions, which a published record carries and a raw one has the evidence for."""

from __future__ import annotations

from collections.abc import Sequence

from toolproof_apis.query.outputs import rows_of
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.families.discover.records import Parameterization, TrialRecord
from toolproof_capabilities.families.discover.tasks import DiscoverTask, RightRows
from toolproof_capabilities.families.questions.verify import same_rows
from toolproof_evaluator.discover.constraints import constraints_met, has_value
from toolproof_evaluator.discover.summary import TrialScore, rounded

RECALL_DEPTH = 10


def score_trial(task: DiscoverTask, record: TrialRecord, *, has_results: bool = True) -> TrialScore:
    """Strict success needs every check to hold. In a run that kept no results, none is right or wrong."""
    record = record if record.published else _concluded(task, record)
    accuracy = record.parameterization
    assert accuracy is not None
    call, completed = record.call, record.status == "completed" and record.error is None
    succeeded = call.attempted and call.success is True
    nonempty = succeeded and call.result_nonempty is True
    checks = (
        (record.discovery.selection_grounded, "select", "ungrounded_tool_id"),
        (record.inspection.selection_grounded, "inspect", "selected_tool_not_returned"),
        (accuracy.required_parameter_accuracy == 1, "parameterize", "missing_required_parameter"),
        (accuracy.constraint_accuracy == 1, "parameterize", "constraint_mismatch"),
        (completed, *_error(record)),
        (call.attempted, "call", "not_executed"),
        (succeeded, "call", "call_failed"),
        (nonempty, "result", "empty_result"),
    )
    stage, reason = next(((stage, reason) for held, stage, reason in checks if not held), (None, None))
    if record.error and not call.attempted:
        # The checks after the point where a trial stopped fail only because it stopped.
        stage, reason = _error(record)
    return TrialScore(
        **record.model_dump(include={"run_id", "task_id", "model", "trial"}),
        completed=completed,
        executed=call.attempted,
        selection_grounded=record.discovery.selection_grounded,
        inspection_grounded=record.inspection.selection_grounded,
        **dict(accuracy),
        call_success=succeeded if call.attempted else None,
        result_nonempty=nonempty if call.attempted else None,
        pre_result_gate_workflow_success=all(held for held, _, _ in checks[:-1]),
        workflow_success=stage is None,
        error_stage=record.error.stage if record.error else None,
        error_reason=record.error.reason_code if record.error else None,
        failure_stage=stage,
        failure_reason=reason,
        result_correct=call.result_correct if has_results else None,
        recalled_at_10=record.discovery.recalled,
        metadata=record.metadata.model_dump(exclude_unset=True),
    )


def _error(record: TrialRecord) -> tuple[str, str | None]:
    return (record.error.stage, record.error.reason_code) if record.error else ("unknown", None)


def _concluded(task: DiscoverTask, raw: TrialRecord) -> TrialRecord:
    """A copy with every conclusion drawn from the evidence, whatever the record claims."""
    record = raw.model_copy(deep=True)
    parameters, inspection, call = record.parameters or {}, record.inspection, record.call
    discovered = record.discovery.result_tool_ids or []
    required = [[each] if isinstance(each, str) else each for each in inspection.required_parameters]
    required += inspection.one_of_required
    known = {candidate.tool_id for candidate in task.reference.candidates}
    record.discovery.selection_grounded = record.selection.tool_id in discovered
    record.discovery.recalled = not known.isdisjoint(discovered[:RECALL_DEPTH]) if known else None
    inspection.selection_grounded = record.selection.tool_id in inspection.returned_tool_ids
    record.parameterization = Parameterization(
        required_parameter_accuracy=_share([any(has_value(parameters.get(n)) for n in group) for group in required]),
        constraint_accuracy=_share(constraints_met(task.constraints, parameters)),
    )
    call.result_correct = None
    if task.expected and record.metadata.execute:
        call.result_correct = call.attempted and call.success is True and _is_right(call.data, task.expected)
    return record


def _share(held: Sequence[bool]) -> float:
    return rounded(sum(held) / len(held)) if held else 1.0


def _is_right(data: Json, expected: RightRows) -> bool:
    """Column names do not matter. Another service may give its rows as a bare list of objects."""
    rows = data.get("rows") if isinstance(data, dict) and "total" in data else data
    if not isinstance(rows, list):
        rows = rows_of([data])
    elif isinstance(data, dict) and data.get("truncated"):
        return False
    table = [list(row.values()) if isinstance(row, dict) else row if isinstance(row, list) else [row] for row in rows]
    return same_rows(table, expected.rows, ordered=expected.ordered)
