"""The queue, the quota and the rankings, on both stores."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.suite.manifest import Manifest
from toolproof_capabilities.task import Selection
from toolproof_evaluator.verdict import Report
from toolproof_leaderboard.queue.leases import Leases
from toolproof_leaderboard.queue.worker import SERVER_FAULT
from toolproof_leaderboard.rankings.ranking import rank
from toolproof_leaderboard.store.entry import Claims, Conditions
from toolproof_leaderboard.store.submissions import Submission, Submissions, Upload
from toolproof_leaderboard.store.tables import reports, submissions, uploads

pytestmark = pytest.mark.parametrize("store_url", ["sqlite", "postgres"], indirect=True)

LONG, EXPIRED = 3600, -1
UPLOAD = Upload("run.zip", bytes(range(256)))


def store_of(engine, digest="suite", scorer="1", judge=""):
    tasks = {"dev": {}, "test": {}}
    manifest = Manifest(
        toolproof_version="",
        name="s",
        digest=digest,
        seed=0,
        public_test_seed=True,
        domains=[],
        endpoints={},
        tasks=tasks,
    )
    return Submissions(engine, manifest, Conditions(digest, scorer, judge))


def add(store, name="entry", split="dev", submitter="someone", quota=None):
    submission = Submission(name, split, submitter, Claims(), UPLOAD)
    store.add(submission, quota)
    return submission.id


def report(score, split="dev", complete=True):
    return Report(
        score=score,
        scorer_version="1",
        interval=(0, 1),
        suite_digest="suite",
        selection=Selection(split=split),
        selection_from="predictions",
        trials=1,
        complete=complete,
        capabilities={},
        tasks=[],
    )


def rows(engine, table):
    with engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_racing_workers_claim_each_submission_once(engine):
    store = store_of(engine)
    ids = [add(store) for _ in range(20)]
    with ThreadPoolExecutor(6) as pool:
        claimed = pool.map(lambda _: list(iter(Leases(store, LONG).claim, None)), range(6))
    assert sorted(lease.submission_id for leases in claimed for lease in leases) == sorted(ids)
    assert store.upload(ids[0]) == UPLOAD


def test_a_worker_that_lost_its_lease_writes_nothing(engine):
    store = store_of(engine)
    submission, leases = add(store), Leases(store, LONG)
    stalled = Leases(store, EXPIRED).claim()
    successor = leases.claim()
    assert (stalled.attempt, successor.attempt, leases.claim()) == (1, 2, None)

    assert not leases.renew(stalled, 1, 2)
    assert not leases.finish(stalled, report(0.1))
    leases.fail(stalled, SERVER_FAULT)
    leases.release(stalled)
    assert store.entry(submission).status == "scoring"

    assert leases.finish(successor, report(0.9))
    assert not leases.finish(successor, report(0.2))
    assert (store.entry(submission).summary.score, rows(engine, reports)) == (0.9, 1)


def test_a_quota_holds_in_a_race_and_our_fault_returns_it(engine):
    store = store_of(engine)

    def attempt(submitter="someone"):
        try:
            return bool(add(store, split="test", submitter=submitter, quota=3))
        except HttpError as error:
            assert error.status == 429
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(attempt, ["someone"] * 8)) == 3
    assert (rows(engine, submissions), rows(engine, uploads)) == (3, 3)

    leases = Leases(store, LONG)
    leases.fail(leases.claim(), SERVER_FAULT)
    assert [attempt(), attempt(), attempt("another")] == [True, False, True]


def test_what_waits_for_a_vanished_suite_fails_and_is_revived_with_it(engine):
    old, new = store_of(engine, "old"), store_of(engine, "new")
    submission = add(old)
    assert Leases(new, LONG).claim() is None
    Leases(new, LONG).end_orphans()
    assert new.entry(submission).status == "queued", "its own server may still be running"

    Leases(new, EXPIRED).end_orphans()
    assert new.entry(submission).failure.code == "conditions_changed"

    Leases(old, LONG).revive_orphans()
    assert Leases(old, LONG).claim().submission_id == submission


def test_a_new_scorer_takes_over_what_the_old_one_left(engine):
    submission, upgraded = add(store_of(engine)), store_of(engine, scorer="2")
    Leases(upgraded, EXPIRED).end_orphans()
    leases = Leases(upgraded, LONG)
    leases.finish(leases.claim(), report(0.5))
    entry = upgraded.entry(submission)
    assert (entry.status, entry.conditions.scorer_version) == ("scored", "2")


def test_only_complete_entries_under_the_same_conditions_are_ranked_together(engine):
    def scored(store, name, score, split="dev", complete=True):
        submission, leases = add(store, name, split), Leases(store, LONG)
        leases.finish(leases.claim(), report(score, split, complete))
        return submission

    store = store_of(engine)
    for name, score in [("last", 0.1), ("tied early", 0.3), ("first", 0.8), ("tied late", 0.1 + 0.2)]:
        scored(store, name, score)
    scored(store, "sampled", 1.0, complete=False)
    scored(store, "test", 0.9, "test")
    scored(store_of(engine, digest="other"), "suite", 0.93)
    scored(store_of(engine, scorer="2"), "scorer", 0.92)
    scored(store_of(engine, judge="some/judge"), "judge", 0.91)
    store.add_baseline(Submission("reference", "dev", "build", Claims(), UPLOAD), report(1.0))
    hidden = scored(store, "hidden", 0.99)
    with engine.begin() as connection:
        connection.execute(submissions.update().where(submissions.c.id == hidden).values(hidden=True))

    rankings = rank(store.listed(), store.manifest, store.current["questions"])
    assert [[(each.ranks[entry.id], entry.name) for entry in each.ranked] for each in rankings] == [
        [(1, "first"), (2, "tied early"), (2, "tied late"), (4, "last")],
        [(1, "test")],
        [(1, "suite")],
        [(1, "scorer")],
        [(1, "judge")],
    ]
    assert [entry.name for entry in rankings[0].incomplete + rankings[0].baselines] == ["sampled", "reference"]
    with pytest.raises(HttpError, match="no such submission"):
        store.entry(hidden)
