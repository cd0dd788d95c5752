"""What scoring says of one trial, and of a whole run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from toolproof_apis.tools.tool import Collection
from toolproof_capabilities.predictions.prediction import RunInfo, Usage
from toolproof_capabilities.task import Selection

SCORER_VERSION = "3"

Stage = Literal["missing", "error", "policy", "tools", "answer"]
Cause = Literal[
    "policy",
    "tool_not_shortlisted",
    "invented_tool",
    "wrong_tool",
    "missing_argument",
    "invented_argument",
    "wrong_argument_value",
    "stopped_early",
    "wrong_answer",
    "ungrounded_answer",
    "wrong_state",
    "missed_twist",
    "broken_limit",
    "not_optimal",
    "step_limit",
    "time_limit",
    "context_limit",
    "provider_error",
    "agent_error",
    "malformed_record",
    "missing",
]
SelectionSource = Literal["run.json", "options", "predictions"]


def _is_empty(value: object) -> bool:
    return not value


class Discrepancy(BaseModel):
    """One way in which a job's outcome differs from the right one."""

    what: str
    expected: str
    actual: str


@dataclass(frozen=True)
class Finding:
    """What one stage concluded, and why."""

    outcome: Literal["pass", "fail", "inconclusive"]
    reason: str = ""
    ungrounded: bool = False
    """The answer was right, but the reply asserts something that it had no source for."""
    call: int | None = None
    """The first call that went wrong, as an index into the last turn's calls, counted from 0."""
    cause: Cause | None = None
    """Set by a check that knows it. Otherwise it is worked out from the calls."""
    differences: tuple[Discrepancy, ...] = ()
    twists: Mapping[str, bool] = field(default_factory=dict)
    progress: float = 0.0


PASS = Finding("pass")


class Ruling(BaseModel):
    """What the optional judge said of a trial that the waterfall left inconclusive."""

    stage: Stage
    passed: bool
    reason: str


class Verdict(BaseModel):
    """One trial of one task. `stage` is the first that failed."""

    uuid: str
    trial: int = 1
    passed: bool
    stage: Stage | None = None
    reason: str = ""
    inconclusive: bool = False
    """The waterfall could not decide. Such a trial fails, unless a judge passed it."""
    rulings: list[Ruling] = []
    cause: Cause | None = None
    call: int | None = None
    """The first call that went wrong or broke the policy, as an index into the last turn's calls, counted from 0."""
    capability: int
    domain: str
    collection: Collection | None = None
    hops: int = 1
    source: Literal["api", "rag", "multi"] = "api"
    policy: str = "none"
    """`none`, `documents only`, `no documents`, `forbidden tools` or `does not apply`."""
    weight: int = 1
    must_pass: bool = Field(default=False, exclude_if=_is_empty)
    expected: str = ""
    actual: str = ""
    kind: str | None = Field(default=None, exclude_if=_is_empty)
    level: int | None = Field(default=None, exclude_if=_is_empty)
    """A job has these, and its capability is 0."""
    differences: list[Discrepancy] = Field(default=[], exclude_if=_is_empty)
    """The first rows of a wrong state, the missed twists with their documents, or the broken limits or shortfall."""
    twists: dict[str, bool] = Field(default={}, exclude_if=_is_empty)
    """Whether each twist of an inquiry was handled. Empty if the figure could not be traced."""
    partial: float = Field(default=0.0, exclude_if=_is_empty)
    """How much of a failed job was right, from 0 to 1. It is no part of any score."""

    @property
    def reward(self) -> float:
        """1 for a pass, and else 0."""
        return float(self.passed)

    @property
    def progress(self) -> float:
        """For shaping a reward, from 0 to 1: a job's `partial`, or a half for a question whose facts were all read."""
        if self.passed:
            return 1.0
        return 0.5 if self.stage == "answer" and not self.kind else self.partial

    @property
    def family(self) -> str:
        """The capability's number, or the job's kind. Each counts equally in a score."""
        return self.kind or str(self.capability)

    @property
    def finished(self) -> bool:
        """Whether the agent had its chance: the trial was run, and no provider cut it off."""
        return self.cause not in ("missing", "provider_error")


class CapabilityScore(BaseModel):
    """A weighted score, with its counts of unweighted trials."""

    score: float
    passed: int
    total: int


class LevelScore(BaseModel):
    """The trials of one level's jobs."""

    passed: int
    total: int


class TwistScore(LevelScore):
    """How often a twist was handled, among the trials that were right or could be traced."""

    rate: float


class Reach(BaseModel):
    """How far an agent gets in one kind of job."""

    reach: float
    """The level at which half of the jobs are passed."""
    or_more: bool
    """Reach is the highest level that was tried, so the true one may be higher."""
    interval: tuple[float, float]

    @property
    def said(self) -> str:
        """Reach for people: "4.3" or "8 or more"."""
        return f"{self.reach:g} or more" if self.or_more else f"{self.reach:.1f}"


class KindScore(Reach):
    """The figures of one kind of job."""

    levels: dict[str, LevelScore]
    calls: float | None
    tokens: float | None
    cost: float | None
    """The means over the passed jobs; None without any, or where the agent reports nothing."""
    twists: dict[str, TwistScore]


class Judging(BaseModel):
    """The judge's part in a score."""

    judged: int
    passed: int
    """Inconclusive trials that were put to the judge, and those of them that now pass."""
    score_without: float


class Report(BaseModel):
    """What `score --json` prints."""

    score: float
    interval: tuple[float, float]
    suite_digest: str
    jobs_digest: str | None = Field(default=None, exclude_if=_is_empty)
    refreshed_from: list[str] = Field(default=[], exclude_if=_is_empty)
    scorer_version: str = SCORER_VERSION
    judge: str | None = None
    """`PROVIDER/NAME`, if a judge decided the inconclusive trials."""
    judging: Judging | None = None
    selection: Selection
    selection_from: SelectionSource
    trials: int
    complete: bool
    """Whether every task of the split was selected and run, with no provider error."""
    capabilities: dict[str, CapabilityScore]
    jobs: dict[str, KindScore] = Field(default={}, exclude_if=_is_empty)
    """By kind, in a run of jobs, which has no `capabilities`. Its `score` is the mean of the kinds' pass rates."""
    inconclusive: int = 0
    pass_k: dict[str, float] = {}
    """For k from 1 to `trials` (thinned past 10), the score if a task counts only when k trials all pass."""
    stages: dict[Stage, int] = {}
    causes: dict[Cause, int] = {}
    """Failed trials, by the stage that failed them and by their earliest cause."""
    breakdowns: dict[str, dict[str, CapabilityScore]] = {}
    """By `capability`, `collection`, `domain`, `hops`, `source` and `policy`."""
    unselected: int = 0
    """Predictions for tasks or trials outside the selection, which count for nothing."""
    problems: list[str] = []
    """Each malformed record's place and cause."""
    run: RunInfo | None = None
    usage: Usage | None = None
    """The sum of what the scored predictions report about themselves."""
    tasks: list[Verdict]
