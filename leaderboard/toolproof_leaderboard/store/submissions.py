"""Writing submissions to the store, and reading them back as entries."""

from __future__ import annotations

import logging
import re
import time
import zlib
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, Row, Select, select

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.suite.manifest import Manifest
from toolproof_capabilities.task import Split, Track
from toolproof_evaluator.verdict import Report
from toolproof_leaderboard.store.entry import Claims, Conditions, Entry, ScoringFailure, Summary
from toolproof_leaderboard.store.tables import (
    insert_if_absent,
    new_id,
    quota_slots,
    reports,
    scorings,
    submissions,
    uploads,
)

log = logging.getLogger(__name__)

DAY_SECONDS = 86_400
_ID = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class Upload:
    """A file of predictions as it arrived."""

    filename: str
    content: bytes


@dataclass(frozen=True)
class Submission:
    """An upload that passed every check, ready to be stored."""

    name: str
    split: Split
    submitter: str
    claims: Claims
    upload: Upload
    id: str = field(default_factory=new_id)
    track: Track = "questions"


@dataclass(frozen=True)
class Received:
    """An entry with what only the admin may see."""

    entry: Entry
    hidden: bool
    submitter: str
    """`token:ID`, `address:ADDRESS`, or `build` for a baseline."""


class Submissions:
    """The store, as a server with one suite and one scorer sees it."""

    def __init__(self, engine: Engine, manifest: Manifest, conditions: Conditions) -> None:
        self.engine = engine
        self.manifest = manifest
        self.current: dict[Track, Conditions] = {
            "questions": conditions,
            "jobs": conditions.for_jobs(manifest.jobs_digest),
        }

    def has_tasks_of(self, conditions: Conditions) -> bool:
        """Whether this server has the questions or the jobs that were scored under these conditions."""
        ours = self.current[conditions.track]
        return (conditions.suite_digest, conditions.jobs_digest) == (ours.suite_digest, ours.jobs_digest)

    def add(self, submission: Submission, daily_quota: int | None = None) -> None:
        """Store a submission with its upload, and queue it: all of that or none."""
        with self.engine.begin() as connection:
            _insert(connection, submission, baseline=False)
            if daily_quota is not None:
                _take_quota_slot(connection, submission, daily_quota)
            self.enqueue(connection, submission.id, submission.track)

    def add_baseline(self, submission: Submission, report: Report) -> None:
        """Store a baseline with the report that `build` made, unless another worker just did."""
        with self.engine.begin() as connection:
            if not _insert(connection, submission, baseline=True):
                return
            scoring = self._scoring(submission.id, Conditions(report.suite_digest, report.scorer_version))
            scored = {"status": "scored", "summary": Summary.of(report).model_dump_json(), "finished_at": time.time()}
            connection.execute(scorings.insert().values(scoring | scored))
            connection.execute(reports.insert().values(scoring_id=scoring["id"], content=pack_report(report)))

    def enqueue(self, connection: Connection, submission_id: str, track: Track) -> None:
        """Queue a submission under today's conditions, unless it has a scoring under them already."""
        insert_if_absent(connection, scorings, **self._scoring(submission_id, self.current[track]))

    def requeue(self, submission_id: str, track: Track) -> None:
        """Queue a submission under today's conditions, also if it failed under them. A score that it has stays."""
        conditions = asdict(self.current[track])
        failed = scorings.update().filter_by(submission_id=submission_id, status="failed", **conditions)
        with self.engine.begin() as connection:
            connection.execute(failed.values(status="queued", failure=None, finished_at=None, attempts=0))
            self.enqueue(connection, submission_id, track)

    def set_hidden(self, submission_id: str, hidden: bool) -> None:
        """Take a submission off the board, or put it back."""
        change = submissions.update().where(submissions.c.id == submission_id).values(hidden=hidden)
        with self.engine.begin() as connection:
            if not (_ID.fullmatch(submission_id) and connection.execute(change).rowcount):
                raise _unknown()

    def received(self) -> list[Received]:
        """Every submission, hidden or not, newest first, under today's conditions or else under its latest."""
        found: dict[str, Received] = {}
        with self.engine.connect() as connection:
            for row in connection.execute(_RECEIVED):
                known = found.get(row.submission_id)
                if known is None or not known.entry.current:
                    found[row.submission_id] = Received(self._entry(row), row.hidden, row.submitter)
        return sorted(found.values(), key=lambda each: each.entry.submitted_at, reverse=True)

    def exists(self, submission_id: str) -> bool:
        """Whether a submission is stored, hidden or not."""
        with self.engine.connect() as connection:
            return connection.scalar(select(submissions.c.id).where(submissions.c.id == submission_id)) is not None

    def entry(self, submission_id: str, conditions_key: str = "") -> Entry:
        """A submission under the named conditions; by default under today's, or else under its latest."""
        found = self.history(submission_id)
        if conditions_key:
            found = [entry for entry in found if entry.conditions.key == conditions_key]
        if not found:
            raise _unknown()
        return next((entry for entry in found if entry.current), found[-1])

    def history(self, submission_id: str) -> list[Entry]:
        """A submission under each set of conditions that it was queued under, oldest first."""
        return self._entries(_ENTRIES.where(submissions.c.id == submission_id)) if _ID.fullmatch(submission_id) else []

    def listed(self) -> list[Entry]:
        """Every entry that is scored or on its way, oldest first."""
        return self._entries(_ENTRIES.where(scorings.c.status != "failed"))

    def upload(self, submission_id: str) -> Upload:
        """The file that was submitted."""
        with self.engine.connect() as connection:
            row = connection.execute(select(uploads).where(uploads.c.submission_id == submission_id)).one()
        return Upload(row.filename, row.content)

    def report(self, scoring_id: str) -> Report | None:
        """A whole report, of either split: what may be shown of it is for `Details` and `Ties` to say."""
        with self.engine.connect() as connection:
            content = connection.scalar(select(reports.c.content).where(reports.c.scoring_id == scoring_id))
        try:
            return None if content is None else Report.model_validate_json(zlib.decompress(content))
        except ValidationError:
            log.warning("The report of scoring %s is in another version's format; only its scores show.", scoring_id)
            return None

    def _entries(self, query: Select[*tuple[Any, ...]]) -> list[Entry]:
        with self.engine.connect() as connection:
            return [self._entry(row) for row in connection.execute(query)]

    def _entry(self, row: Row[*tuple[Any, ...]]) -> Entry:
        conditions = Conditions(row.suite_digest, row.scorer_version, row.judge, row.jobs_digest)
        claims = Claims.model_validate_json(row.claims)
        is_sized = self.has_tasks_of(conditions) and claims.tools == "standard"
        return Entry(
            id=row.submission_id,
            name=row.name,
            split=row.split,
            baseline=row.baseline,
            claims=claims,
            submitted_at=datetime.fromtimestamp(row.submitted_at, UTC),
            scoring_id=row.id,
            conditions=conditions,
            current=conditions in self.current.values(),
            suite_name=row.suite_name,
            public_test_seed=row.public_test_seed,
            status=row.status,
            done=row.done,
            total=row.total,
            summary=Summary.model_validate_json(row.summary) if row.summary else None,
            failure=ScoringFailure.model_validate_json(row.failure) if row.failure else None,
            split_tasks=self.manifest.size(row.split, conditions.track) if is_sized else None,
        )

    def _scoring(self, submission_id: str, conditions: Conditions) -> dict[str, object]:
        return asdict(conditions) | {
            "id": new_id(),
            "submission_id": submission_id,
            "suite_name": self.manifest.name,
            "public_test_seed": self.manifest.public_test_seed,
            "status": "queued",
            "attempts": 0,
            "done": 0,
            "total": 0,
            "created_at": time.time(),
        }


def pack_report(report: Report) -> bytes:
    """A report as the store keeps it."""
    return zlib.compress(report.model_dump_json().encode())


def _unknown() -> HttpError:
    return HttpError(404, "unknown_submission", "This board has no such submission. Check the link.")


def _insert(connection: Connection, submission: Submission, *, baseline: bool) -> bool:
    inserted = insert_if_absent(
        connection,
        submissions,
        id=submission.id,
        name=submission.name,
        split=submission.split,
        baseline=baseline,
        hidden=False,
        submitter=submission.submitter,
        claims=submission.claims.model_dump_json(),
        created_at=time.time(),
    )
    if inserted:
        connection.execute(uploads.insert().values(submission_id=submission.id, **asdict(submission.upload)))
    return inserted


def _take_quota_slot(connection: Connection, submission: Submission, quota: int) -> None:
    day, elapsed = divmod(int(time.time()), DAY_SECONDS)
    for slot in range(quota):
        if insert_if_absent(
            connection, quota_slots, submitter=submission.submitter, day=day, slot=slot, submission_id=submission.id
        ):
            return
    raise HttpError(
        429,
        "test_submissions_per_day",
        f"The limit of {quota} test submissions a day is used up. It starts again at 00:00 UTC; dev has no limit.",
        {"Retry-After": str(DAY_SECONDS - elapsed)},
    )


_RECEIVED = (
    select(
        scorings,
        *submissions.c["name", "split", "baseline", "claims", "hidden", "submitter"],
        submissions.c.created_at.label("submitted_at"),
    )
    .join_from(scorings, submissions)
    .order_by(scorings.c.created_at, scorings.c.id)
)
_ENTRIES = _RECEIVED.where(~submissions.c.hidden)
