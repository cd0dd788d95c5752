import json
import os
import pickle
import shutil
import signal
import socket
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client
from typer.testing import CliRunner

import stores
import toolproof
from dask_cluster import dask_cluster
from gold_predictions import right_run, write_run
from live_server import serve_in_thread, wait_until
from toolproof.cli import app
from toolproof.workers import cluster_jobs
from toolproof.workers.cluster import ClusterError, ClusterPool, check_address
from toolproof.workers.cluster_jobs import Shared, UnfitWorkerError, fingerprint, pack, unpack

store_url = stores.store_url

SEED = "a-seed-that-is-secret"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.workers = cluster.start_workers(2)
        yield cluster


@pytest.fixture(scope="module")
def run(suite):
    """Two jobs' worth, in which every third answer is wrong."""
    run = right_run(suite, trials=10, limit=52)
    for prediction in run.records[::3]:
        prediction.answer = "Answer: 987654"
    return run


@pytest.fixture(scope="module")
def report(suite, run):
    report = toolproof.score(run, suite, workers=1)
    assert 0 < report.score < 1
    return report


def write_pets(path, kinds):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE pets (id INTEGER PRIMARY KEY, name TEXT, kind TEXT, weight INTEGER)")
        rows = [(n, f"Pet {chr(65 + n)}ix", kinds[n % len(kinds)], 3 + n * n) for n in range(14)]
        database.executemany("INSERT INTO pets VALUES (?, ?, ?, ?)", rows)
    return path


def kill_when_working(cluster, folder):
    """Kill a worker that has a file of the folder open, so is in the middle of a job."""

    def working():
        for worker in cluster.workers:
            if worker.poll() is None:
                worker.send_signal(signal.SIGSTOP)
                if any(file.path.startswith(str(folder)) for file in psutil.Process(worker.pid).open_files()):
                    return worker
                worker.send_signal(signal.SIGCONT)
        return None

    victim = wait_until(working, "a worker is at work")
    victim.kill()
    victim.wait()
    cluster.workers.remove(victim)
    cluster.workers += cluster.start_workers(1)


def jobs_done(cluster):
    with Client(cluster.address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_command_scores_on_the_workers_as_it_does_here(cluster, suite, run, report, tmp_path):
    before = jobs_done(cluster)
    arguments = ["score", str(write_run(suite, run, tmp_path)), "--suite", str(suite.path), "--json"]
    scored = json.loads(CliRunner().invoke(app, [*arguments, "--cluster", cluster.address]).stdout)
    assert scored["tasks"] == report.model_dump(mode="json")["tasks"]
    assert jobs_done(cluster) == before + 2
    assert cluster.listening_hosts() == {"127.0.0.1"}


def test_a_worker_whose_suite_has_other_jobs_is_refused(suite):
    mine = toolproof.Suite(suite.path)
    mine.manifest = SimpleNamespace(digest=suite.manifest.digest, jobs_digest="other jobs")
    with pytest.raises(UnfitWorkerError, match="finds another suite"):
        unpack(pickle.loads(pack(bool, Shared.of_suite(mine))))


def test_a_run_with_the_sql_tool_is_scored_with_that_tool(cluster, suite, tmp_path):
    assert toolproof.run("reference", suite=suite, tools="sql", limit=4, out=tmp_path).report.score == 1
    assert toolproof.score(tmp_path, suite, cluster=cluster.address).score == 1


def test_a_worker_killed_while_scoring_changes_no_verdict(cluster, suite, run, report, tmp_path):
    copy = shutil.copytree(suite.path, tmp_path / "copy")
    with ThreadPoolExecutor(1) as thread:
        killed = thread.submit(kill_when_working, cluster, copy)
        assert toolproof.score(run, copy, cluster=cluster.address) == report
        killed.result()


def test_a_build_has_the_local_digest_when_a_worker_is_killed_and_when_it_replaces_a_suite(cluster, tmp_path):
    out = tmp_path / "built" / "pets"
    source = write_pets(tmp_path / "pets.sqlite", ["cat", "dog", "hen"])
    with ThreadPoolExecutor(1) as thread:
        killed = thread.submit(kill_when_working, cluster, out.parent)
        first = toolproof.build(source, out=out, test_seed=SEED, cluster=cluster.address)
        killed.result()
        local = toolproof.build(source, out=tmp_path / "local", test_seed=SEED, pool=thread)
    assert first.manifest == local.manifest
    assert [path.name for path in (out / "domains").iterdir()] == ["pets"]
    assert toolproof.score(right_run(first), first, cluster=cluster.address).score == 1

    # The workers still have the first suite's file open.
    write_pets(source, ["eel", "fox"])
    built = CliRunner().invoke(app, ["build", str(source), "--out", str(out), "--cluster", cluster.address])
    assert built.exit_code == 0
    second = toolproof.open_suite(out)
    assert toolproof.score(right_run(second), second, cluster=cluster.address).score == 1
    with pytest.raises(ClusterError, match=r"the worker tcp://\S+ finds another suite in"):
        toolproof.score(right_run(local), first, cluster=cluster.address)
    assert SEED not in cluster.logs()


def test_equal_jobs_both_run_and_a_failure_shows_dask_nothing(cluster):
    with ClusterPool(cluster.address, Shared()) as pool:
        assert len(set(pool.map(os.urandom, [8] * 20))) == 20
        with pytest.raises(ValueError, match=SEED) as failure:
            pool.submit(int, SEED).result()
    assert "On the cluster's worker" in failure.value.__notes__[0]
    assert SEED not in cluster.logs()


def test_a_job_is_never_called_cancelled_and_leaving_waits_for_it(cluster):
    with ClusterPool(cluster.address, Shared()) as pool:
        futures = [pool.submit(time.sleep, 0.1) for _ in range(10)]
        assert not any(future.cancel() for future in futures)
    assert [future.result(0) for future in futures] == [None] * 10


def test_two_replicas_score_each_submission_once_on_the_cluster(cluster, suite, run, report, store_url, tmp_path):
    upload = Path(shutil.make_archive(tmp_path / "upload", "zip", write_run(suite, run, tmp_path / "run")))
    before = jobs_done(cluster)
    with (
        serve_in_thread(suite, tmp_path, database_url=store_url, cluster=cluster.address) as one,
        serve_in_thread(suite, tmp_path, database_url=store_url, cluster=cluster.address) as other,
    ):
        sent = one.client.post("/api/submissions", data={"name": "a"}, files={"file": upload.read_bytes()})
        link = f"/api/submissions/{sent.json()['id']}"
        wait_until(lambda: other.client.get(link).json()["status"] in ("scored", "failed"), "it is scored")
        assert [server.client.get(link).json()["score"] for server in (one, other)] == [report.score] * 2
    assert jobs_done(cluster) == before + 2


def test_workers_that_differ_are_refused_before_any_work(cluster, suite, run, monkeypatch, tmp_path):
    monkeypatch.setenv("TOOLPROOF_MAX_QUERY_SECONDS", "7")
    with pytest.raises(ClusterError, match="gives a query 20 seconds and 2GB, and this process 7"):
        toolproof.score(run, suite, cluster=cluster.address)
    monkeypatch.setattr(cluster_jobs, "version", lambda: "0.0.1")
    with pytest.raises(ClusterError, match=r"has Toolproof \S+, and this is 0\.0\.1"):
        toolproof.build("sky", out=tmp_path / "out", cluster=cluster.address)
    assert list(tmp_path.iterdir()) == []
    served = CliRunner().invoke(app, ["serve", "--suite", str(suite.path), "--port", "0", "--cluster", cluster.address])
    assert "has Toolproof" in str(served.exception)


def test_each_job_checks_what_its_worker_shares(tmp_path):
    def refusal(shared):
        with pytest.raises(UnfitWorkerError) as refused:
            unpack(pickle.loads(pack(bool, shared)))
        return str(refused.value)

    table = tmp_path / "pets.csv"
    table.write_text("name\nRex\n")
    folder, file = (Shared(sources=((path, fingerprint(path)),)) for path in (tmp_path, table))
    (tmp_path / "build.log").write_text("No part of the source.")
    assert unpack(pickle.loads(pack(bool, folder))) is False
    table.write_text("name\nTom\n")
    assert refusal(folder).startswith(f"finds other contents in {tmp_path}")
    table.unlink()
    assert refusal(file).startswith(f"cannot read {table}")
    assert refusal(Shared(suites=((tmp_path, "digest"),))).startswith(f"finds no suite in {tmp_path}")
    assert refusal(Shared(marker=tmp_path / "unseen")).startswith(f"cannot write to the folder {tmp_path}")


def test_outages_fail_the_jobs_at_hand_and_not_later_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOLPROOF_CLUSTER_SECONDS", "2")
    with dask_cluster(tmp_path) as cluster:
        pool = ClusterPool(cluster.address, Shared())
        with pytest.raises(ClusterError, match="has had no workers for 2 seconds"):
            pool.submit(abs, -1).result()
        monkeypatch.delenv("TOOLPROOF_CLUSTER_SECONDS")
        [worker] = cluster.start_workers(1)
        assert pool.submit(abs, -1).result() == 1
        endless = pool.submit(time.sleep, 1000)
        pool.kill()
        assert isinstance(endless.exception(0), ClusterError)
        with pytest.raises(ClusterError, match="abandoned"):
            pool.submit(abs, -1)

        monkeypatch.setenv("TOOLPROOF_CLUSTER_SECONDS", "2")
        with ClusterPool(cluster.address, Shared()) as pool:
            endless = pool.submit(time.sleep, 1000)
            worker.kill()
            assert "has had no workers" in str(endless.exception())
            # A new worker imports Toolproof for its first job, which a busy machine may not do in two seconds.
            monkeypatch.delenv("TOOLPROOF_CLUSTER_SECONDS")
            cluster.start_workers(1)
            assert pool.submit(abs, -1).result() == 1
            endless = pool.submit(time.sleep, 1000)
            cluster.scheduler.kill()
            assert isinstance(endless.exception(), ClusterError)


def test_a_port_without_a_scheduler_is_refused(suite, run, monkeypatch):
    monkeypatch.setenv("TOOLPROOF_CLUSTER_SECONDS", "0.3")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ClusterError, match="no Dask cluster answers"):
        toolproof.score(run, suite, cluster=f"127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "localhost", "tcp://:1", "http://127.0.0.1:1", "127.0.0.1:99999", "a:b@c:1"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(ClusterError, match="not a Dask scheduler's address"):
        check_address(address)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match="extra 'cluster'"):
        check_address("127.0.0.1:1")
