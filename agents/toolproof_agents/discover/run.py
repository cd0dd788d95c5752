"""A discover run's folder: its copy of the tasks, and `runs.jsonl`, which is its journal."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from toolproof_agents.discover.trial import Harness
from toolproof_agents.models.errors import ProviderError
from toolproof_agents.runs.journal import JournalFormat, changed_settings, open_journal, other_settings
from toolproof_agents.runs.runner import Played, Runner, Tally
from toolproof_capabilities.families.discover.records import RUNS_FILE, TrialRecord, observation_digest
from toolproof_capabilities.families.discover.tasks import TASKS_FILE, DiscoverTask, TaskSet
from toolproof_capabilities.whole_files import replace_file
from toolproof_databases.errors import ToolproofError

_JOURNAL: JournalFormat[TrialRecord] = JournalFormat(
    RUNS_FILE,
    TrialRecord.model_validate_json,
    lambda record: record.model_dump_json(exclude_unset=True).encode(),
    lambda record: (record.task_id, record.trial),
)
_FREE = {"runtime", "catalog_observation_sha256", "trials"}
"""What may differ when a run is resumed."""


def run_harness(
    harness: Harness, tasks: TaskSet, out: Path, concurrency: int, progress: Callable[[Tally], None]
) -> tuple[Tally, int, str]:
    """Run, or resume. Gives the tally, how many trials were there already, and the last outage.

    A failed trial is a result, and never runs again; one that met an outage does.
    """

    def check(names: set[str]) -> None:
        if names and RUNS_FILE not in names:
            raise ToolproofError(f"{out} holds files that are not a discover run. Choose an empty --out.")

    def play(trial: tuple[DiscoverTask, int]) -> Played[TrialRecord]:
        try:
            return Played(harness.run(*trial))
        except ProviderError as outage:
            return Played(None, str(outage), outage.stops_run)

    wanted = {(task.id, n): (task, n) for task in tasks.tasks for n in range(1, (harness.metadata.trials or 1) + 1)}
    with open_journal(out, _JOURNAL, check) as journal:
        for record in journal.attempts:
            if changes := _changes(record, harness):
                raise other_settings(out, changes, "--trials")
        replace_file(out / TASKS_FILE, tasks.content)
        missing = [trial for key, trial in wanted.items() if key not in journal.latest]
        resumed = len(wanted) - len(missing)
        runner = Runner(journal, Tally(len(wanted), resumed), concurrency, progress, max_outages_in_a_row=8)
        runner.run(missing, play)
        if runner.tally.done == len(wanted):
            # A complete run is in the tasks' order, under the digest of what its searches gave.
            records = [journal.latest[key] for key in wanted]
            metadata = harness.metadata.model_copy(update={"catalog_observation_sha256": observation_digest(records)})
            journal.rewrite(record.model_copy(update={"metadata": metadata}) for record in records)
    return runner.tally, resumed, runner.last_outage


def _changes(record: TrialRecord, harness: Harness) -> list[str]:
    before = {"model": record.model} | record.metadata.model_dump(exclude=_FREE)
    after = {"model": harness.model} | harness.metadata.model_dump(exclude=_FREE)
    if record.trial > (harness.metadata.trials or 0):
        before["trials"], after["trials"] = record.metadata.trials, harness.metadata.trials
    return changed_settings(before, after)
