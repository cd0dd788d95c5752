"""The stages that a trial must pass, in order. The first that does not pass ends it."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.families.registry import Family, family_of
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_capabilities.predictions.records import clean_text
from toolproof_capabilities.task import Gold, Policy, Task
from toolproof_capabilities.wording.answer_text import answer_line
from toolproof_evaluator.attempt import Attempt
from toolproof_evaluator.checks.answer import Evidence, check_answer, stated_answer
from toolproof_evaluator.checks.evidence.check import check_outputs
from toolproof_evaluator.checks.jobs.casework import final_state, forbidden_writes
from toolproof_evaluator.checks.jobs.inquiry import figure
from toolproof_evaluator.checks.jobs.planning import best_within_limits
from toolproof_evaluator.diagnosis import diagnose
from toolproof_evaluator.verdict import PASS, Cause, Finding, Stage, Verdict

Check = Callable[[Attempt], Finding]
Waterfall = Mapping[Stage, Check]

_SHOWN_CHARACTERS = 1_000
_RULES = {"rag": "documents only", "api": "no documents", None: "forbidden tools"}


def present(attempt: Attempt) -> Finding:
    """The agent finished. A task with no prediction at all fails before this, as `missing`."""
    if attempt.prediction.status == "error":
        return Finding("fail", attempt.prediction.error or 'The prediction\'s status is "error".')
    return PASS


def policy(attempt: Attempt) -> Finding:
    """No call, in any turn and whether or not it ran, went to a forbidden tool."""
    rule, prediction = attempt.gold.meta.policy, attempt.prediction
    if rule is None or not rule.applies:
        return PASS
    for calls, where in ((prediction.earlier_calls, " of the earlier turns"), (prediction.calls, "")):
        for number, call in enumerate(calls, 1):
            is_other_source = rule.allows and attempt.toolbox.source_of(call.name) not in (None, rule.allows)
            if is_other_source or call.name in rule.forbids:
                reason = f"Call {number}{where}, {call.name}, breaks the policy: {_RULES[rule.allows]}."
                return Finding("fail", reason, call=None if where else number - 1)
    return PASS


def tool_outputs(attempt: Attempt) -> Finding:
    """The calls, executed again, recover the facts that the answer needs."""
    return check_outputs(attempt.gold, attempt.toolbox, attempt.results)


def answer(attempt: Attempt) -> Finding:
    """The reply is right and grounded. In `train` prose alone fails, so that no reward rests on reading it."""
    reply, limit = attempt.prediction.answer, attempt.toolbox.limits.answer_length
    if len(reply) > limit:
        # Cutting it instead could drop the very hedge or denial that makes it wrong.
        return Finding("fail", f"The reply has {len(reply):,} characters, over the answer length limit of {limit:,}.")
    evidence = Evidence(attempt.toolbox.home.domain, attempt.shown)
    return check_answer(attempt.task, attempt.gold, reply, evidence, strict=attempt.task.split == "train")


def queried(attempt: Attempt) -> Finding:
    """Some query ran. Grounding then holds the reply to what the queries returned."""
    if any("result" in result.record() for result in attempt.results):
        return PASS
    errors = [result.error.message for result in attempt.results if result.error]
    if errors:
        return Finding("fail", f"No query ran. The first failed: {errors[0]}", call=0, cause="wrong_argument_value")
    return Finding("fail", "No query was made.", cause="stopped_early")


def answer_alone(attempt: Attempt) -> Finding:
    """The reply is right, wherever it has its facts from."""
    finding = answer(attempt)
    return PASS if finding.ungrounded else finding


CHECKS: dict[str, tuple[Stage, Check]] = {
    "finished": ("error", present),
    "sources": ("policy", policy),
    "evidence": ("tools", tool_outputs),
    "answer": ("answer", answer),
    "queried": ("tools", queried),
    "answer_alone": ("answer", answer_alone),
    "forbidden_writes": ("policy", forbidden_writes),
    "final_state": ("tools", final_state),
    "figure": ("answer", figure),
    "optimum": ("answer", best_within_limits),
}
"""The checks that a family may name, each with the stage that its failures report."""


def waterfall_of(family: Family) -> Waterfall:
    """A family's checks, by stage."""
    return dict(CHECKS[name] for name in ("finished", *family.checks))


def score_trial(
    task: Task,
    gold: Gold,
    toolbox: Toolbox,
    prediction: Prediction | None,
    trial: int = 1,
    *,
    waterfall: Waterfall | None = None,
) -> Verdict:
    """Judge one trial. It calls no language model, and depends on nothing but its arguments."""
    if prediction is None:
        return missing_verdict(task, gold, trial)
    attempt = Attempt(task, gold, toolbox, prediction)
    actual = stated_answer(prediction.answer[-toolbox.limits.answer_length :])
    for stage, check in (waterfall or waterfall_of(family_of(task))).items():
        finding = check(attempt)
        if finding.outcome != "pass":
            return _verdict(task, gold, trial, actual, finding, stage, diagnose(attempt, stage, finding))
    return _verdict(task, gold, trial, actual, finding, None, None)


def missing_verdict(task: Task, gold: Gold, trial: int = 1) -> Verdict:
    """The verdict on a trial that has no prediction. It stays in the denominator."""
    return _verdict(task, gold, trial, "", Finding("fail", "There is no prediction."), "missing", "missing")


def failure_reason(task: Task, gold: Gold, toolbox: Toolbox, prediction: Prediction) -> str | None:
    """Why a prediction fails, or None: the check that `build` puts each gold route through."""
    verdict = score_trial(task, gold, toolbox, prediction)
    return None if verdict.passed else f"{verdict.stage}: {verdict.reason}"


def _verdict(
    task: Task, gold: Gold, trial: int, actual: str, finding: Finding, stage: Stage | None, cause: Cause | None
) -> Verdict:
    return Verdict(
        uuid=task.uuid,
        trial=trial,
        passed=stage is None,
        stage=stage,
        reason=_shorten(finding.reason) if stage else "",
        inconclusive=finding.outcome == "inconclusive",
        cause=cause,
        call=finding.call,
        capability=task.capability,
        domain=task.domain,
        collection=gold.meta.collection,
        hops=gold.meta.hops,
        source=gold.meta.source,
        policy=_policy_name(gold.meta.policy),
        weight=gold.weight,
        must_pass=gold.meta.must_pass,
        expected=answer_line(gold.answer, gold.meta.kind).removeprefix("Answer: "),
        actual=_shorten(actual),
        kind=task.job.kind if task.job else None,
        level=task.job.level if task.job else None,
        differences=list(finding.differences),
        twists=dict(finding.twists),
        partial=finding.progress,
    )


def _policy_name(rule: Policy | None) -> str:
    if rule is None:
        return "none"
    return _RULES[rule.allows] if rule.applies else "does not apply"


def _shorten(text: str) -> str:
    text = clean_text(text)
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
