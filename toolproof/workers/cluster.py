"""A Dask cluster in place of the local process pool."""

from __future__ import annotations

import pickle
import re
import threading
import time
import warnings
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from types import TracebackType
from typing import Any, ParamSpec, TypeVar

from toolproof.workers.cluster_jobs import Shared, UnfitWorkerError, pack, unpack
from toolproof_databases.background import in_background
from toolproof_databases.errors import ToolproofError
from toolproof_databases.settings import positive_setting

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE_VARIABLE = "TOOLPROOF_CLUSTER_SECONDS"

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>[0-9]{1,5})")
_TICK_SECONDS = 0.5


class ClusterError(ToolproofError):
    """The cluster cannot do the work."""


def check_address(address: str) -> None:
    """Refuse what can be told without a connection. The text is not repeated, in case it holds a password."""
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found["port"]) < 65536:
        raise ClusterError("--cluster is not a Dask scheduler's address. Give one such as tcp://10.0.0.5:8786.")
    if not find_spec("distributed"):
        raise ClusterError("--cluster needs Dask, which is not installed. Install Toolproof's extra 'cluster'.")


class _Connection:
    """Dask's executor with every wait bounded. Left alone, it waits for ever on a cluster that has no workers."""

    def __init__(self, address: str, shared: Shared) -> None:
        # Dask is an extra, and slow to import.
        import distributed
        from distributed.versions import VersionMismatchWarning

        self._address = address
        self._patience = positive_setting(PATIENCE_VARIABLE, 20)
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        # It lists libraries that never cross the wire here. What does matter is checked for each job.
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        connect: Callable[[], Any] = partial(distributed.Client, address, timeout=self._patience, set_as_default=False)
        self._client = self._bounded(connect, grace=2)
        # Dask would take equal calls for one, but ours write files.
        self._executor: Executor = self._client.get_executor(pure=False)
        try:
            self._check(shared)
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._watch, name="cluster-watch", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return not self._closed.is_set() and self._client.status == "running"

    def submit(self, job: bytes) -> Future[Any]:
        future: Future[Any] = Future()
        # Dask calls a job cancelled while it still runs, and a failed build would remove the folder under it.
        future.set_running_or_notify_cancel()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        if self.is_open:
            self._executor.submit(pickle.loads, job).add_done_callback(partial(self._settle, future))
        else:
            _fail(future, self._lost())
        return future

    def wait(self) -> None:
        """Return once every job has ended."""
        futures.wait(self._pending.copy())

    def close(self, error: ClusterError | None = None) -> None:
        """Fail the jobs at hand. The scheduler drops those of a client that has left."""
        self._closed.set()
        for future in self._pending.copy():
            _fail(future, error or self._lost())
        futures.wait([in_background(self._client.close)], 3)

    def _check(self, shared: Shared) -> None:
        """Ask every worker now, however busy. One that is out of reach or joins later is checked by its jobs."""
        self._await_workers()
        ask = partial(self._client.run, pickle.loads, pack(bool, shared), on_error="return")
        for worker, outcome in sorted(self._bounded(ask).items()):
            if not isinstance(outcome, OSError):
                self._result(outcome, f"the worker {worker}")

    def _await_workers(self) -> None:
        deadline = time.monotonic() + self._patience
        while not self._bounded(self._client.nthreads):
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"{self._address}: the scheduler has had no workers for {self._patience:g} seconds "
                    f"({PATIENCE_VARIABLE}). Start some with `dask worker {self._address} --nthreads 1`."
                )
            time.sleep(_TICK_SECONDS)

    def _watch(self) -> None:
        try:
            while not self._closed.wait(_TICK_SECONDS):
                if self._pending:
                    self._await_workers()
        except ClusterError as error:
            self.close(error)

    def _settle(self, future: Future[Any], sent: Future[bytes]) -> None:
        try:
            if sent.cancelled():
                raise self._lost()
            future.set_result(self._result(sent.exception() or sent.result(), "a worker"))
        except Exception as error:  # noqa: BLE001 - the job's own outcome
            _fail(future, error)

    def _result(self, outcome: bytes | BaseException, worker: str) -> Any:
        from distributed import KilledWorker

        if isinstance(outcome, ImportError):
            raise ClusterError(f"{self._address}: {worker} cannot load Toolproof ({outcome}). Install the same on all.")
        if isinstance(outcome, KilledWorker):
            raise ClusterError(
                f"{self._address}: each worker that took one of the jobs died. See their logs and their memory limit."
            )
        if isinstance(outcome, BaseException):
            raise outcome
        try:
            return unpack(outcome)
        except UnfitWorkerError as error:
            raise ClusterError(f"{self._address}: {worker} {error}") from None

    def _bounded(self, call: Callable[[], T], grace: float = 0) -> T:
        outcome = in_background(call)
        futures.wait([outcome], self._patience + grace)
        # Dask has many errors for a peer that is gone or is no scheduler, and these calls run no code of ours.
        if not outcome.done() or outcome.exception():
            raise ClusterError(
                f"{self._address}: no Dask cluster answers (waiting up to {self._patience:g} seconds, "
                f"{PATIENCE_VARIABLE}). Check the address, and that its scheduler and workers run."
            ) from (outcome.exception() if outcome.done() else None)
        return outcome.result()

    def _lost(self) -> ClusterError:
        return ClusterError(f"{self._address}: the connection to the scheduler was lost. Check it, and try again.")


def _fail(future: Future[Any], error: Exception) -> None:
    # A job's own end and an outage may come together, and the first stands.
    with suppress(InvalidStateError):
        future.set_exception(error)


class ClusterPool(Executor):
    """Runs jobs on a Dask cluster. An outage fails the jobs at hand, and later ones get a new connection."""

    def __init__(self, address: str, shared: Shared) -> None:
        check_address(address)
        self._address = address
        self._shared = shared
        self._connection: _Connection | None = None
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> ClusterPool:
        """Connect, and refuse a cluster that is unfit, before any work is done."""
        self._connected()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.shutdown(wait=error is None)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Run `fn` on a worker. The job cannot be cancelled."""
        return self._connected().submit(pack(partial(fn, *args, **kwargs), self._shared))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Leave the cluster. Dask cannot stop the jobs under way, so without `wait` they end unheard."""
        self._closed = True
        if self._connection is not None:
            if wait:
                self._connection.wait()
            self._connection.close()

    def kill(self) -> None:
        """Shut down without waiting for the jobs under way."""
        self.shutdown(wait=False)

    def _connected(self) -> _Connection:
        with self._lock:
            if not self._closed and not (self._connection and self._connection.is_open):
                if self._connection is not None:
                    self._connection.close()
                self._connection = _Connection(self._address, self._shared)
            # A shutdown does not wait for the lock, so it may have come while the connection was being made.
            if self._closed or self._connection is None:
                self.kill()
                raise ClusterError(f"{self._address}: the work was abandoned.")
            return self._connection
