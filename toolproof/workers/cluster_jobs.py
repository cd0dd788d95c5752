"""Packing a job for a cluster's worker, and running it there once the worker proves to share what it needs.

Dask sees only bytes in and bytes out. So a test seed or a password is in no task's key and no log, and the scheduler
needs no Toolproof.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import secrets
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toolproof.version import version
from toolproof_capabilities.suite.manifest import MANIFEST_FILE
from toolproof_capabilities.suite.suite import Suite
from toolproof_databases.domain import QueryLimits
from toolproof_databases.errors import ToolproofError

if TYPE_CHECKING:
    from toolproof_databases.sources.resolving import Source

_SAMPLE_BYTES = 64 * 1024
_REMEDY = "Put it on storage that every worker mounts at this same path."


class UnfitWorkerError(ToolproofError):
    """A worker lacks something that it must share. The message follows the words "a worker"."""


@dataclass(frozen=True)
class Shared:
    """What every worker must see as this process does."""

    suites: tuple[tuple[Path, str], ...] = ()
    """Each with the digests of its questions and its jobs."""
    sources: tuple[tuple[Path, str | None], ...] = ()
    """Each with its fingerprint."""
    marker: Path | None = None
    """A new file, in the folder that the workers will write to."""

    @classmethod
    def of_suite(cls, suite: Suite) -> Shared:
        """What scoring needs."""
        return cls(suites=((suite.path, _digests(suite)),))

    @classmethod
    @contextmanager
    def of_build(cls, sources: Sequence[Source], out: Path) -> Iterator[Shared]:
        """What a build needs, for as long as the block lasts."""
        paths = [Path(source.location) for source in sources if source.reader not in ("recipe", "url")]
        out = out.resolve()
        marker = out.with_name(f".{out.name}.shared-{secrets.token_hex(4)}")
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        except OSError as error:
            raise ToolproofError(f"{out}: cannot write here ({error.strerror}). Choose another --out.") from None
        try:
            yield cls(sources=tuple((path, fingerprint(path)) for path in paths), marker=marker)
        finally:
            marker.unlink(missing_ok=True)

    def check(self) -> None:
        """Refuse the first thing that is missing or different here."""
        for path, digest in self.suites:
            _check_suite(path, digest)
        for path, expected in self.sources:
            if (found := fingerprint(path)) != expected:
                fault = f"finds other contents in {path}, or it has changed" if found else f"cannot read {path}"
                raise UnfitWorkerError(f"{fault}. {_REMEDY}")
        if self.marker and not (self.marker.exists() and os.access(self.marker.parent, os.W_OK)):
            raise UnfitWorkerError(f"cannot write to the folder {self.marker.parent} of this machine. {_REMEDY}")


def fingerprint(source: Path) -> str | None:
    """The names, sizes and first bytes of a source's files: cheap enough to compare for each job. None if unread."""
    digest = hashlib.sha256()
    try:
        listed = sorted(each for each in source.iterdir() if _is_table(each)) if source.is_dir() else [source]
        for file in listed:
            with file.open("rb") as content:
                digest.update(repr((file.name, file.stat().st_size)).encode() + content.read(_SAMPLE_BYTES))
    except OSError:
        return None
    return digest.hexdigest()


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".parquet", ".xlsx", ".xlsm") and path.is_file()


def pack(job: Callable[[], object], shared: Shared) -> bytes:
    """Bytes whose `pickle.loads` runs the job, and gives bytes for `unpack`."""
    # The job is pickled apart, so that a worker opens none of its suites before it has checked them.
    content = pickle.dumps((QueryLimits.from_environment(), shared, pickle.dumps(job)))
    return pickle.dumps(_RunOnLoad(version(), zlib.compress(content, 1)))


def unpack(outcome: bytes) -> Any:
    """What the job returned. What it raised is raised here."""
    result, error = pickle.loads(outcome)
    if error is not None:
        raise error
    return result


def run(sender_version: str, content: bytes) -> bytes:
    """A worker's entry. Its name and arguments stay as they are, so that any two versions can tell that they differ."""
    try:
        if version() != sender_version:
            raise UnfitWorkerError(f"has Toolproof {version()}, and this is {sender_version}. Install the same on all.")
        limits, shared, job = pickle.loads(zlib.decompress(content))
        _check_limits(limits)
        shared.check()
        result = pickle.loads(job)()
        # A suite that was rebuilt meanwhile may have lent the job some of its files.
        Shared(suites=shared.suites).check()
        return pickle.dumps((result, None))
    except Exception as error:  # noqa: BLE001 - raised again by `unpack`
        if not isinstance(error, ToolproofError):
            error.add_note("On the cluster's worker:\n" + "".join(traceback.format_exception(error)))
        return pickle.dumps((None, error))


@dataclass(frozen=True)
class _RunOnLoad:
    sender_version: str
    content: bytes

    def __reduce__(self) -> tuple[Callable[[str, bytes], bytes], tuple[str, bytes]]:
        return run, (self.sender_version, self.content)


def _check_limits(sent: QueryLimits) -> None:
    own = QueryLimits.from_environment()
    if own != sent:
        raise UnfitWorkerError(
            f"gives a query {own.seconds:g} seconds and {own.memory}, and this process {sent.seconds:g} and "
            f"{sent.memory}. Set TOOLPROOF_MAX_QUERY_SECONDS and TOOLPROOF_MAX_QUERY_MEMORY alike on all."
        )


def _digests(suite: Suite) -> str:
    return "/".join(digest[:12] for digest in (suite.manifest.digest, suite.manifest.jobs_digest) if digest)


def _check_suite(path: Path, digest: str) -> None:
    if not (path / MANIFEST_FILE).is_file():
        raise UnfitWorkerError(f"finds no suite in {path}. {_REMEDY}")
    if (found := _digests(Suite(path))) != digest:
        raise UnfitWorkerError(f"finds another suite in {path} (digest {found}, not {digest}). {_REMEDY}")
