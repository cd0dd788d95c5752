"""What lies behind a `dev` score: verdicts, predictions and replayed calls. Pages get them only from here."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.predictions.limits import PredictionLimits
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Gold, Task
from toolproof_databases.errors import ToolproofError
from toolproof_evaluator.statistics.totals import BREAKDOWNS
from toolproof_evaluator.trace import TracedCall, trace
from toolproof_evaluator.verdict import Report, Stage, Verdict
from toolproof_leaderboard.pages.paging import Page, page_of
from toolproof_leaderboard.queue.advice import public_message
from toolproof_leaderboard.queue.intake import read_upload
from toolproof_leaderboard.store.entry import Entry
from toolproof_leaderboard.store.submissions import Submissions

STAGES: tuple[Stage, ...] = get_args(Stage)
FILTERS = {
    "outcome": lambda verdict: "passed" if verdict.passed else "failed",
    "stage": lambda verdict: verdict.stage,
    "cause": lambda verdict: verdict.cause,
    "inconclusive": lambda verdict: "yes" if verdict.inconclusive else None,
    **BREAKDOWNS,
}
"""Each parameter by which a URL narrows an entry's task list, besides `q`, `past`, `twist` and `missed`."""


@dataclass(frozen=True)
class TrialEvidence:
    """One trial with its evidence. Of an earlier suite it has no `task` or `gold`, and its calls have no outputs."""

    verdict: Verdict
    siblings: list[Verdict]
    """Every trial of the task, this one included."""
    prediction: Prediction | None
    task: Task | None
    gold: Gold | None
    """None for a job, which has no gold route."""
    calls: list[TracedCall]
    unshown: int
    """Calls past the limit on calls per task, none of which ran."""
    page: Page[int]
    """The numbers of the agent's calls among `calls`. A question has one page, and a job may have hundreds."""


class Details:
    """Reports and uploads never change, so the last few that were read are kept."""

    def __init__(self, store: Submissions, suite: Suite, limits: PredictionLimits) -> None:
        self._store = store
        self._suite = suite
        self._limits = limits
        self._reports = lru_cache(maxsize=16)(self._read_report)
        self._predictions = lru_cache(maxsize=4)(self._read_predictions)
        self._reading = threading.Lock()

    def report(self, entry: Entry) -> Report | None:
        """A scored `dev` entry's report, and never one of `test`."""
        return self._reports(entry.scoring_id) if entry.split == "dev" and entry.summary else None

    def task(self, entry: Entry, uuid: str) -> Task | None:
        """A task of the entry, if this server has the entry's suite."""
        known = self._store.has_tasks_of(entry.conditions) and uuid in self._suite
        return self._suite.offering(entry.claims.tools).task(uuid) if known else None

    def select(self, entry: Entry, report: Report, query: Mapping[str, str]) -> list[Verdict]:
        """The verdicts that pass a URL's filters. `q` finds words in the id, question, answers and reason.

        `past` keeps those that are left after a stage, and `twist` those that were traced for it: with `missed` as
        `yes` or `no`, those that missed it or handled it.
        """
        verdicts = report.tasks
        if past := query.get("past"):
            later = (*STAGES[STAGES.index(past) + 1 :], None) if past in STAGES else ()
            verdicts = [verdict for verdict in verdicts if verdict.stage in later]
        for name, value in FILTERS.items():
            if wanted := query.get(name):
                verdicts = [verdict for verdict in verdicts if str(value(verdict)) == wanted]
        if twist := query.get("twist"):
            handled = {"yes": [False], "no": [True]}.get(query.get("missed", ""), [False, True])
            verdicts = [verdict for verdict in verdicts if verdict.twists.get(twist) in handled]
        if words := query.get("q", "").casefold().split():
            texts = ((verdict, self._text(entry, verdict)) for verdict in verdicts)
            verdicts = [verdict for verdict, text in texts if all(word in text for word in words)]
        return verdicts

    def trial(self, entry: Entry, uuid: str, number: int, calls_page: str = "") -> TrialEvidence:
        """One trial, with its calls replayed: of a job, one page of them."""
        if entry.split != "dev":
            shown = "each kind's reach is" if entry.track == "jobs" else "capability scores are"
            raise HttpError(403, "test_is_private", f"On test, only {shown} shown.")
        report = self.report(entry)
        siblings = [verdict for verdict in report.tasks if verdict.uuid == uuid] if report else []
        verdict = next((each for each in siblings if each.trial == number), None)
        if verdict is None:
            raise HttpError(404, "unknown_task", "This entry has no such task or trial.")
        # A parsed upload is several times its size, so a crowd of readers must not each parse one.
        with self._reading:
            prediction = self._predictions(entry.id).get((uuid, number))
        task, made = self.task(entry, uuid), len(prediction.calls) if prediction else 0
        if verdict.kind:
            numbers = range(1, min(made, task.job.budget.calls + 1 if task and task.job else made) + 1)
            page = page_of(numbers, calls_page)
        else:
            numbers = range(1, min(made, self._suite.manifest.limits.calls + 1) + 1)
            page = Page(numbers, 1, 1, len(numbers))
        calls = self._calls(task, prediction, page.items) if prediction else []
        gold = self._suite.gold(task) if task and not task.job else None
        return TrialEvidence(verdict, siblings, prediction, task, gold, calls, made - page.total, page)

    def _calls(self, task: Task | None, prediction: Prediction, numbers: Sequence[int]) -> list[TracedCall]:
        if task:
            return trace(self._suite.offering(task.tools), prediction, opening=True, only=numbers)
        numbered = ((number, prediction.calls[number - 1]) for number in numbers)
        return [TracedCall(number=n, name=call.name, arguments=call.arguments, source=None) for n, call in numbered]

    def _text(self, entry: Entry, verdict: Verdict) -> str:
        task = self.task(entry, verdict.uuid)
        parts = (verdict.uuid, task.question if task else "", verdict.expected, verdict.actual, verdict.reason)
        return " ".join(parts).casefold()

    def _read_report(self, scoring_id: str) -> Report | None:
        report = self._store.report(scoring_id)
        if report is None:
            return None
        # Ids are made from inputs, so an earlier suite's dev task may be a test task of today's.
        places = self._suite.places
        public = [each for each in report.tasks if each.uuid not in places or places[each.uuid].split == "dev"]
        return report.model_copy(update={"tasks": public})

    def _read_predictions(self, submission_id: str) -> dict[tuple[str, int], Prediction]:
        try:
            records = read_upload(self._store.upload(submission_id), self._limits).records
        except ToolproofError as error:
            message = f"This entry's upload can no longer be read. {public_message(error, self._suite)}"
            raise HttpError(409, "unreadable_upload", message) from None
        return {(record.uuid, record.trial): record for record in records}
