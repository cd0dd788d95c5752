"""Building a suite: the builder is handed the real scorer, a pool and the baselines."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from toolproof.arguments import Location
from toolproof.code_digest import generator_digest
from toolproof.runs.baselines import run_baselines
from toolproof.version import version
from toolproof.workers.pool import ProcessPool
from toolproof_apis.tools.tool import Limits
from toolproof_capabilities.refreshing.inputs import as_before, old_inputs
from toolproof_capabilities.suite.build import BuildOptions, Steps, build_suite
from toolproof_capabilities.suite.domain_cache import DomainCache
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER, Suite
from toolproof_databases.describe.editable_file import refuse_to_lose_edits
from toolproof_databases.errors import ToolproofError
from toolproof_databases.progress import Progress, no_progress
from toolproof_databases.settings import home_folder
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import Source, find_sources
from toolproof_evaluator.waterfall import failure_reason

_MOST_ROWS_SENT = 20


def build(
    sources: Location | Sequence[Location] = (),
    *,
    out: Location,
    questions: Location | Sequence[Location] = (),
    seed: int = 0,
    test_seed: str | None = None,
    limits: Limits | None = None,
    source_options: SourceOptions | None = None,
    refresh: Location | None = None,
    describe_with: str | None = None,
    describe_rows: int = 0,
    reword_with: str | None = None,
    pool: Executor | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Suite:
    """Compile sources into a suite in the folder `out`, which changes only when the new suite is complete.

    A source is a built-in domain's name, a database file or URL, or a folder; none means `core`. `test_seed` draws
    the test tasks and is never stored. `questions` are files of questions with their SQL, to import as tasks.
    `refresh` is an older suite of these sources, whose tools, questions, seed and limits are kept.
    The model `describe_with` words each source's description, and sees `describe_rows` rows of each table.
    The model `reword_with` paraphrases the generated questions of both splits.
    `pool`, or the workers of the Dask scheduler at the address `cluster`, take the place of the local process pool.
    """
    if not 0 <= describe_rows <= _MOST_ROWS_SENT or (describe_rows and describe_with is None):
        raise ToolproofError(f"--describe-rows takes 0 to {_MOST_ROWS_SENT}, and needs --describe-with.")
    options = BuildOptions(
        seed=seed,
        test_seed=test_seed,
        limits=limits or Limits(),
        sources=source_options or SourceOptions(),
        version=version(),
        questions=tuple(Path(file).expanduser() for file in _listed(questions)),
    )
    old = None if refresh is None else Suite(Path(refresh).expanduser())
    if old:
        if describe_with is not None or reword_with is not None:
            flag = "--reword-with" if describe_with is None else "--describe-with"
            raise ToolproofError(f"--refresh keeps the old wording. Leave out {flag}, or --refresh.")
        if not (old.manifest.public_test_seed or test_seed):
            raise ToolproofError(f"--refresh {refresh}: its test tasks are secret. Give its --test-seed again.")
        reading, files = old_inputs(old, options.sources, options.questions)
        kept = old.manifest
        options = replace(options, seed=kept.seed, limits=kept.limits, sources=reading, questions=(*files,), old=old)
    found = find_sources(_listed(sources), options.sources)
    found = as_before(old, found) if old else found
    refuse_to_lose_edits(Path(out).expanduser() / DOMAINS_FOLDER, [source.edited for source in found if source.edited])
    if reword_with is not None:
        from toolproof.model_wording.rewording import open_reworder

        options = replace(options, reworder=open_reworder(reword_with))
    if describe_with is not None:
        from toolproof.model_wording.describing import described_by

        found = [described_by(describe_with, source, describe_rows, progress or no_progress) for source in found]
    with _workers(pool, cluster, found, Path(out).expanduser()) as workers:
        return build_suite(
            found,
            Path(out).expanduser(),
            options,
            check=failure_reason,
            steps=Steps(workers, progress or no_progress),
            finish=_finish,
            cache=_cache() if any(source.builtin for source in found) else None,
        )


def _cache() -> DomainCache | None:
    try:
        return DomainCache(home_folder() / "cache" / "domains", generator_digest())
    except ToolproofError:
        # A build needs no home.
        return None


@contextmanager
def _workers(pool: Executor | None, cluster: str | None, sources: Sequence[Source], out: Path) -> Iterator[Executor]:
    if cluster is not None:
        from toolproof.workers.cluster import ClusterPool
        from toolproof.workers.cluster_jobs import Shared

        if pool is not None:
            raise ToolproofError("`cluster` takes the place of `pool`. Give only one of them.")
        with Shared.of_build(sources, out) as shared, ClusterPool(cluster, shared) as remote:
            yield remote
    elif pool is None:
        with ProcessPool() as local:
            yield local
    else:
        yield pool


def _finish(suite: Suite, steps: Steps) -> None:
    # A cluster's worker that died while loading leaves its scratch folder, with rows that may not be sampled.
    for leftover in (suite.path / DOMAINS_FOLDER).glob(".loading-*"):
        shutil.rmtree(leftover)
    run_baselines(suite, partial(steps.run, "Running baselines"))


def _listed(locations: Location | Sequence[Location]) -> list[str]:
    named = [locations] if isinstance(locations, str | os.PathLike) else locations
    return [os.fspath(location) for location in named]
