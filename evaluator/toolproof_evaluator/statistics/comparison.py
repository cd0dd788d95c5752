"""Two runs side by side: the paired difference, over the tasks that both finished."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, Field

from toolproof_capabilities.task import Split
from toolproof_databases.errors import ToolproofError
from toolproof_databases.grouping import grouped
from toolproof_evaluator.statistics.intervals import Cluster, difference_interval, stratified_mean
from toolproof_evaluator.verdict import Report, Verdict


class Pair(BaseModel):
    """One task in both runs: `a` and `b` are the shares of its finished trials that passed."""

    uuid: str
    capability: int
    kind: str | None = Field(default=None, exclude_if=lambda kind: kind is None)
    weight: int
    a: float
    b: float


class Difference(BaseModel):
    """Both scores over the same tasks. `difference` is B minus A."""

    a: float
    b: float
    difference: float
    interval: tuple[float, float]
    outcome: Literal["better", "worse", "unclear"]
    """How B stands to A. It is `unclear` while the interval includes zero."""
    tasks: int
    gained: int
    lost: int
    """Tasks on which B did better than A, and worse."""


class Comparison(Difference):
    """What `compare --json` prints."""

    suite_digest: str
    split: Split
    scorer_version: str
    judge: str | None
    capabilities: dict[str, Difference]
    """By capability, or for jobs by kind."""
    only_a: int
    only_b: int
    """Tasks left out because only this run finished them."""
    unfinished: int
    """Tasks left out although both runs selected them: a prediction is missing, or a provider failed."""
    changed: list[Pair]


def compare_reports(a: Report, b: Report) -> Comparison:
    """How much better B is than A. Raises `ToolproofError` when their scores are not comparable."""
    _require_same_conditions(a, b)
    first, second = _finished(a), _finished(b)
    pairs = [_pair(trials, second[uuid]) for uuid, trials in first.items() if uuid in second]
    if not pairs:
        raise ToolproofError("The two runs finished no task in common. Run both on the same selection.")
    groups = dict(sorted(grouped(pairs, lambda pair: first[pair.uuid][0].family).items()))
    return Comparison(
        **dict(_difference(list(groups.values()))),
        suite_digest=a.suite_digest,
        split=a.selection.split,
        scorer_version=a.scorer_version,
        judge=a.judge,
        capabilities={key: _difference([group]) for key, group in groups.items()},
        only_a=len(first) - len(pairs),
        only_b=len(second) - len(pairs),
        unfinished=len({v.uuid for v in a.tasks} & {v.uuid for v in b.tasks}) - len(pairs),
        changed=[pair for pair in pairs if pair.a != pair.b],
    )


def _require_same_conditions(a: Report, b: Report) -> None:
    conditions = (
        ("suites", _origin(a), _origin(b), "Run both on one suite, or on a suite and its refresh."),
        ("splits", a.selection.split, b.selection.split, "Run both on one split."),
        ("tracks", a.selection.track, b.selection.track, "Run both on one track."),
        ("tools", a.selection.tools, b.selection.tools, "Run both with the same --tools."),
        ("scorer versions", a.scorer_version, b.scorer_version, "Score both runs' predictions again."),
        ("judges", a.judge or "none", b.judge or "none", "Score both with the same --judge, or with none."),
    )
    for name, first, second, remedy in conditions:
        if first != second:
            width = 12 if name == "suites" else None
            raise ToolproofError(
                f"The scores come from different {name} ({first[:width]} and {second[:width]}), "
                f"so they cannot be compared. {remedy}"
            )


def _origin(report: Report) -> str:
    """A refresh keeps a suite's questions, so its runs compare with those of the suite that it began as."""
    return (*report.refreshed_from, report.suite_digest)[0]


def _finished(report: Report) -> dict[str, list[Verdict]]:
    return grouped((verdict for verdict in report.tasks if verdict.finished), lambda verdict: verdict.uuid)


def _pair(first: Sequence[Verdict], second: Sequence[Verdict]) -> Pair:
    a, b = (fmean(verdict.passed for verdict in trials) for trials in (first, second))
    return Pair(**first[0].model_dump(include={"uuid", "capability", "kind", "weight"}), a=a, b=b)


def _difference(groups: Sequence[Sequence[Pair]]) -> Difference:
    differences = [[Cluster(pair.b - pair.a, pair.weight) for pair in group] for group in groups]
    low, high = difference_interval(differences)
    pairs = [pair for group in groups for pair in group]
    return Difference(
        a=stratified_mean([[Cluster(pair.a, pair.weight) for pair in group] for group in groups]),
        b=stratified_mean([[Cluster(pair.b, pair.weight) for pair in group] for group in groups]),
        difference=stratified_mean(differences),
        interval=(low, high),
        outcome="better" if low > 0 else "worse" if high < 0 else "unclear",
        tasks=len(pairs),
        gained=sum(pair.b > pair.a for pair in pairs),
        lost=sum(pair.b < pair.a for pair in pairs),
    )
