"""The runner of every track: several trials at once, each saved as it ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from queue import SimpleQueue
from typing import Generic, TypeVar

from toolproof_agents.runs.cost import Budget, money
from toolproof_agents.runs.journal import Entry, Journal
from toolproof_agents.usage import add_usage
from toolproof_capabilities.predictions.prediction import Usage
from toolproof_databases.background import in_background

SECONDS_AFTER_INTERRUPT = 1
"""Time for a query to end, but not for a slow provider."""

_Trial = TypeVar("_Trial")


@dataclass(frozen=True)
class Played(Generic[Entry]):
    """How one attempt at a trial ended."""

    entry: Entry | None
    """What the journal keeps of it, if anything."""
    outage: str | None = None
    """Why the trial has to run again, if a provider or a service failed."""
    stops_run: bool = False
    """The outage will meet every trial."""
    agent_error: bool = False
    usage: Usage | None = None


@dataclass(frozen=True)
class Tally:
    """How far a run has come, with the trials of its earlier starts."""

    total: int
    done: int = 0
    """Trials that need not run again."""
    agent_errors: int = 0
    """Those of them that the agent ended without an answer."""
    provider_errors: int = 0
    usage: Usage = field(default_factory=Usage)

    def plus(self, played: Played[Entry]) -> Tally:
        outage = played.outage is not None
        return replace(
            self,
            done=self.done + (not outage),
            agent_errors=self.agent_errors + played.agent_error,
            provider_errors=self.provider_errors + outage,
            usage=add_usage(self.usage, played.usage) if played.usage else self.usage,
        )


@dataclass
class Runner(Generic[Entry]):
    """One start of a run. Only `play` is called on other threads, so nothing else needs a lock."""

    journal: Journal[Entry]
    tally: Tally
    concurrency: int
    progress: Callable[[Tally], None] | None = None
    budget: Budget = field(default_factory=Budget)
    max_outages_in_a_row: int = 5
    stopped: str = field(default="", init=False)
    """Why the run ended early, if it did."""
    last_outage: str = field(default="", init=False)
    _outages_in_a_row: int = field(default=0, init=False)

    def run(self, trials: Iterable[_Trial | None], play: Callable[[_Trial], Played[Entry]]) -> None:
        """Play the trials. A fault in one is raised only when those under way are saved too.

        A trial is drawn only when it can start, so a generator may choose it from what `journal` holds by then. It
        yields None to wait until one under way has ended; with none under way, that ends the run.
        """
        upcoming = iter(trials)
        running: set[Future[Played[Entry]]] = set()
        ended: SimpleQueue[Future[Played[Entry]]] = SimpleQueue()
        faults: list[BaseException] = []
        self._report()
        try:
            while True:
                may_start = not (faults or self.stopped) and len(running) < self.concurrency
                if may_start and self.budget.has_room(len(running)) and (trial := next(upcoming, None)) is not None:
                    if self.budget.is_spent:
                        spent, cap = money(self.budget.spent), self.budget.cap
                        self.stopped = f"The run has cost {spent}, which reaches --max-cost {cap:g}. Raise it to go on."
                    else:
                        running.add(started := in_background(partial(play, trial)))
                        started.add_done_callback(ended.put)
                elif not running:
                    break
                else:
                    running.remove(first := ended.get())
                    if fault := first.exception():
                        faults.append(fault)
                    else:
                        self._record(first.result())
        except BaseException as error:
            # A thread that is inside DuckDB when Python exits aborts the process, and the exit code is lost.
            wait(running, SECONDS_AFTER_INTERRUPT if isinstance(error, KeyboardInterrupt) else None)
            raise
        if faults:
            raise faults[0]

    def _record(self, played: Played[Entry]) -> None:
        if played.entry is not None:
            self.journal.append(played.entry)
        self.budget.pay(played.usage.cost if played.usage else None)
        self.tally = self.tally.plus(played)
        self._outages_in_a_row = 0 if played.outage is None else self._outages_in_a_row + 1
        self.last_outage = played.outage or self.last_outage
        if played.stops_run:
            self.stopped = self.stopped or self.last_outage
        elif (count := self._outages_in_a_row) >= self.max_outages_in_a_row:
            self.stopped = self.stopped or f"{count} trials in a row failed. The last: {played.outage}"
        self._report()

    def _report(self) -> None:
        if self.progress:
            self.progress(self.tally)
