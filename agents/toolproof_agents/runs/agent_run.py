"""A run of an agent through episodes: every trial of a selection, and then the prediction files."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from toolproof_agents.agent import Agent
from toolproof_agents.baselines import BASELINES
from toolproof_agents.runs.cost import Budget
from toolproof_agents.runs.courses import Climb, FixedCourse, Passes
from toolproof_agents.runs.run_folder import SERVED_AS, done_trials, open_run, write_info
from toolproof_agents.runs.runner import Played, Runner, Tally
from toolproof_agents.runs.task_source import Finished, TaskSource
from toolproof_agents.runs.trial import Trial, run_trial
from toolproof_agents.usage import cost_of
from toolproof_capabilities.predictions.files import write_predictions
from toolproof_capabilities.predictions.prediction import Prediction, RunInfo
from toolproof_capabilities.suite.selecting import check_selection
from toolproof_capabilities.task import Selection, Task
from toolproof_databases.errors import ToolproofError


@dataclass(frozen=True)
class RunSummary:
    """What a run's folder holds now."""

    info: RunInfo
    tasks: list[Task]
    finished: list[Finished]
    """In the suite's order, whatever order they ended in."""
    tally: Tally
    resumed: int
    """Trials that were done before this start."""
    stopped: str = ""
    """Why the run ended early, if it did."""
    spent: float | None = None
    """The cost of every attempt in this folder, with those that a provider's failure made void."""

    @property
    def predictions(self) -> list[Prediction]:
        return [finished.prediction for finished in self.finished]

    @property
    def complete(self) -> bool:
        return self.tally.done == self.tally.total


def run_agent(
    tasks: TaskSource,
    agent: Agent,
    out: Path,
    info: RunInfo,
    concurrency: int,
    max_cost: float | None,
    progress: Callable[[Tally], None] | None,
    passes: Passes | None,
) -> RunSummary:
    """Run the trials of `info` that `out` does not hold yet, and write the predictions, however the run ends.

    A climb needs `passes`. Only `info` is stored, so a resume may change the rest.
    """
    selected = select_tasks(tasks, info.selection)
    # A baseline has no words of its own, so a replay gives its whole transcript.
    transcripts = None if info.agent in BASELINES else out

    def play(trial: Trial) -> Played[Finished]:
        finished, outcome = run_trial(tasks, agent, trial, transcripts)
        return _played(finished, outcome.stops_run)

    with open_run(out, info) as journal:
        course = Climb(selected, info, journal, passes) if passes else FixedCourse(selected, info, journal)
        kept = done_trials(journal)
        before = tally_of(course.total, (kept[trial.key] for trial in course.trials if trial.key in kept))
        budget = Budget(max_cost, (cost_of(entry.prediction) for entry in journal.attempts))
        runner = Runner(journal, before, concurrency, progress, budget)
        try:
            runner.run(course.pending(), play)
        finally:
            trials = course.trials
            finished = [journal.latest[trial.key] for trial in trials if trial.key in journal.latest]
            by_id = {trial.task.uuid: trial.task for trial in trials}
            write_predictions(out, by_id, [entry.prediction for entry in finished])
            if served_as := sorted({name for entry in finished for name in entry.served_as}):
                model = info.model or ", ".join(served_as)[:200]
                info = info.model_copy(update={"model": model, "settings": info.settings | {SERVED_AS: served_as}})
                write_info(out, info)
        tally = tally_of(course.total, finished)
    spent = round(math.fsum(budget.costs), 12) if budget.costs else None
    return RunSummary(info, list(by_id.values()), finished, tally, before.done, runner.stopped, spent)


def tally_of(total: int, finished: Iterable[Finished]) -> Tally:
    """How far these trials bring a run of `total`."""
    return reduce(Tally.plus, map(_played, finished), Tally(total))


def _played(finished: Finished, stops_run: bool = False) -> Played[Finished]:
    prediction = finished.prediction
    if prediction.ending == "provider_error":
        return Played(finished, prediction.error, stops_run, usage=prediction.usage)
    return Played(finished, agent_error=prediction.status == "error", usage=prediction.usage)


def select_tasks(tasks: TaskSource, selection: Selection) -> list[Task]:
    """The tasks to run. A selection of none is refused."""
    check_selection(tasks.manifest, selection)
    if selected := tasks.select(selection):
        return selected
    raise ToolproofError(
        f"No {selection.split} task passes these filters. `toolproof info` shows what the suite holds."
    )
