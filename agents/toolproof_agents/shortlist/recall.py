"""How often the shortlist holds every tool that a task's gold calls need."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from toolproof_apis.tools.collection import GET_DATA
from toolproof_apis.tools.tool import Call
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Task
from toolproof_databases.grouping import grouped


@dataclass(frozen=True)
class Recall:
    """How often the shortlist sufficed, for one capability's tasks or for its trials in a run."""

    total: int
    shortlisted: int
    """Those with more tools than fit."""
    offered: int
    """Those where every gold tool was on offer."""

    @property
    def share(self) -> float:
        return self.offered / self.total


def run_recall(suite: Suite, predictions: Iterable[Prediction]) -> dict[int, Recall]:
    """By capability, for the trials as they went: each tool must have been shown at some step."""

    def is_offered(trial: Prediction) -> bool:
        shown = trial.shortlist
        return shown is None or all(call.name in shown for call in needed_calls(suite, suite.task(trial.uuid)))

    # By domain, because only so many gold files stay open.
    ordered = sorted(predictions, key=lambda trial: trial.domain)
    groups = grouped(ordered, lambda trial: suite.task(trial.uuid).capability)
    return {
        capability: Recall(len(group), sum(trial.shortlist is not None for trial in group), sum(map(is_offered, group)))
        for capability, group in sorted(groups.items())
    }


def needed_calls(suite: Suite, task: Task) -> list[Call]:
    """The gold calls that an agent has to make itself."""
    return [call for call in suite.gold(task).calls if call.name != GET_DATA.name]
