"""Scoring in the background, one submission at a time in each server process."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures import wait as wait_for
from dataclasses import dataclass
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from toolproof_databases.background import in_background
from toolproof_databases.errors import ToolproofError
from toolproof_databases.progress import Progress
from toolproof_evaluator.verdict import Report
from toolproof_leaderboard.queue.leases import Lease, Leases
from toolproof_leaderboard.settings import BoardSettings
from toolproof_leaderboard.store.entry import MAX_PROBLEM_LENGTH, ScoringFailure, printable

log = logging.getLogger(__name__)

Score = Callable[[Lease, Progress], Report]

SERVER_FAULT = ScoringFailure(
    code="server_fault",
    message="Scoring failed through a fault of the server's, and used no quota. "
    "Submit again; if it fails again, tell the organiser, whose log has the cause.",
)
_TICK_SECONDS = 0.25


class _AbandonedError(Exception):
    """Ends a scoring whose result nobody is waiting for."""


@dataclass
class _Job:
    done: int = 0
    total: int = 0
    abandoned: bool = False

    def progress(self, _step: str, done: int, total: int) -> None:
        if self.abandoned:
            raise _AbandonedError
        self.done, self.total = done, total


class Worker:
    """One thread keeps the lease while another scores, so that neither a slow task nor a shutdown has to wait."""

    def __init__(self, leases: Leases, score: Score, settings: BoardSettings, scored: Callable[[], None]) -> None:
        self._leases = leases
        self._score = score
        self._settings = settings
        self._scored = scored
        self._wake = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Begin taking scorings from the queue."""
        if self._thread is None:
            self._stopping.clear()
            self._thread = threading.Thread(target=self._run, name="board-worker", daemon=True)
            self._thread.start()

    def wake(self) -> None:
        """Look at the queue now, not at the next poll."""
        self._wake.set()

    def stop(self) -> None:
        """Hand back what is under way, and end."""
        self._stopping.set()
        self._wake.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                if lease := self._leases.claim():
                    self._attempt(lease)
                    continue
                self._leases.end_orphans()
            except Exception:
                # The lease runs out, so the scoring is tried again; were this thread to end, none would be.
                log.exception("The board could not read or write its queue, and will try again.")
            if not self._stopping.is_set():
                self._wake.wait(self._settings.poll_seconds)

    def _attempt(self, lease: Lease) -> None:
        if lease.attempt > self._settings.attempts:
            log.error("Submission %s is given up: its worker died on every attempt.", lease.submission_id)
            self._leases.fail(lease, SERVER_FAULT)
            return
        job = _Job()
        outcome = in_background(partial(self._score, lease, job.progress))
        try:
            finished = self._hold(lease, job, outcome)
        finally:
            job.abandoned = True
        if not finished:
            self._leases.release(lease)
        elif error := outcome.exception():
            self._record_fault(lease, error)
        elif self._leases.finish(lease, outcome.result()):
            self._scored()

    def _hold(self, lease: Lease, job: _Job, outcome: Future[Report]) -> bool:
        """Renew the lease until scoring ends. False when we are stopping, or another worker has taken over."""
        while not wait_for([outcome], timeout=min(_TICK_SECONDS, self._settings.lease_seconds / 4)).done:
            try:
                if self._stopping.is_set() or not self._leases.renew(lease, job.done, job.total):
                    return False
            except SQLAlchemyError as error:
                log.warning("A lease could not be renewed; scoring goes on. Cause: %s", error)
        return True

    def _record_fault(self, lease: Lease, error: BaseException) -> None:
        """No fault becomes a score. A message may quote gold, so only `dev` shows it."""
        log.error("Attempt %d at submission %s failed.", lease.attempt, lease.submission_id, exc_info=error)
        if lease.attempt < self._settings.attempts:
            self._leases.retry(lease, self._settings.poll_seconds * 2 ** (lease.attempt - 1))
        elif isinstance(error, ToolproofError) and lease.split == "dev":
            self._leases.fail(
                lease, ScoringFailure(code="unscorable", message=printable(str(error), MAX_PROBLEM_LENGTH))
            )
        else:
            self._leases.fail(lease, SERVER_FAULT)
