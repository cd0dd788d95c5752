"""Building a suite: load each source, compile each domain, and write the manifest and the order."""

from __future__ import annotations

import hashlib
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, as_completed, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import orjson

from toolproof_apis.tools.tool import Limits
from toolproof_capabilities.families.discover.tasks import write_task_set
from toolproof_capabilities.families.questions.verify import Check
from toolproof_capabilities.families.registry import CAPABILITY_FOLDERS
from toolproof_capabilities.importing.questions import match_domains, read_questions
from toolproof_capabilities.importing.report import report_homeless
from toolproof_capabilities.refreshing.inputs import write_inputs
from toolproof_capabilities.suite.compiling import Compilation, Compiled, compile_domain, digest_of
from toolproof_capabilities.suite.domain_cache import DomainCache
from toolproof_capabilities.suite.job_building import build_jobs
from toolproof_capabilities.suite.manifest import MANIFEST_FILE, Imported, Manifest
from toolproof_capabilities.suite.rewording import reword_domain
from toolproof_capabilities.suite.staging import staged
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER, ORDER_FILE, Place, Suite
from toolproof_capabilities.task import SPLITS
from toolproof_capabilities.wording.paraphrase import Reworder
from toolproof_databases.errors import EmptySourceError, ToolproofError
from toolproof_databases.grouping import grouped
from toolproof_databases.progress import Progress
from toolproof_databases.recipes import SUITES
from toolproof_databases.sources.load import Loaded, load_domain
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.resolving import Source

_T = TypeVar("_T")


@dataclass(frozen=True)
class BuildOptions:
    """`seed` draws the tools, documents and `dev`; `test_seed` only `test`, and is never stored."""

    seed: int = 0
    test_seed: str | None = None
    limits: Limits = field(default_factory=Limits)
    sources: SourceOptions = field(default_factory=SourceOptions)
    version: str = ""
    questions: tuple[Path, ...] = ()
    old: Suite | None = None
    """The suite that is refreshed."""
    reworder: Reworder | None = None


@dataclass(frozen=True)
class Steps:
    """Runs the steps of a build on a pool, and shows their progress."""

    pool: Executor
    progress: Progress

    def run(
        self, step: str, work: Mapping[str, Callable[[], _T]], ended: Callable[[str, _T], None] | None = None
    ) -> dict[str, _T]:
        """Each piece's result, in the order of `work`. `ended` is given each as it comes."""
        if not work:
            return {}
        names = {self.pool.submit(piece): name for name, piece in work.items()}
        self.progress(step, 0, len(names))
        try:
            for done, future in enumerate(as_completed(names), 1):
                result = future.result()
                if ended:
                    ended(names[future], result)
                self.progress(step, done, len(names))
        except Exception:
            # Work that has started must end before its folder is removed.
            wait([future for future in names if not future.cancel()])
            raise
        return {name: future.result() for future, name in names.items()}


def build_suite(
    sources: Sequence[Source],
    out: Path,
    options: BuildOptions,
    *,
    check: Check,
    steps: Steps,
    finish: Callable[[Suite, Steps], None],
    cache: DomainCache | None = None,
) -> Suite:
    """Compile the sources into `out`. `finish` is given the complete suite before it moves into place."""
    questions = match_domains(
        [q for file in dict.fromkeys(options.questions) for q in read_questions(file, options.sources.encoding)],
        sources,
    )
    if list(questions) == [None]:
        first = questions[None][0]
        raise ToolproofError(
            f"{first.file}: no question is about any of these sources; the first is about {first.database}. "
            "Give the folder of its databases as a source."
        )
    with staged(out) as folder:
        loading = {s.name: partial(_load, s, folder / DOMAINS_FOLDER / s.name) for s in sources}
        read = steps.run("Reading sources", loading)
        loaded = {name: result for name, result in read.items() if isinstance(result, Loaded)}
        skipped = {name: result for name, result in read.items() if isinstance(result, str)}
        if not loaded:
            raise ToolproofError(" ".join(skipped.values()) or "There is no source to build from.")
        domains = sorted(loaded)
        test_seed, old = options.test_seed or "", options.old.path if options.old else None
        work = partial(Compilation, folder, domains, options.seed, test_seed, options.limits, check, old)
        compilations = [work(s.name, s, questions.get(s.name, ())) for s in sources if s.name in loaded]
        compiled = _compile_all(compilations, loaded, steps, cache)
        for source in sources:
            if source.builtin and (rejected := compiled[source.name].rejected):
                raise RuntimeError(f"The scorer rejects gold of the built-in domain {source.name}: {rejected[0]}")
        if reworder := options.reworder:
            compiled |= {w.domain: reword_domain(w, compiled[w.domain], reworder, steps.progress) for w in compilations}
        places = {uuid: place for domain in compiled.values() for uuid, place in domain.places.items()}
        (folder / ORDER_FILE).write_bytes(
            orjson.dumps([(uuid, *places[uuid]) for uuid in _order(places, options.seed)])
        )
        write_task_set(folder, (result.discover for result in compiled.values()))
        parts = sorted((w.domain, loaded[w.domain].rows_digest, digest_of(w, compiled[w.domain])) for w in compilations)
        built_in = [name for name, own in SUITES.items() if set(own) == set(domains)]
        is_built_in = built_in and all(s.builtin for s in sources) and not (questions or options.old)
        manifest = _manifest(built_in[0] if is_built_in else _name(domains), parts, loaded, compiled, skipped, options)
        run_all = partial(steps.run, "Drawing jobs")
        manifest.jobs = build_jobs(folder, domains, options.seed, test_seed, run_all)
        if questions:
            imported = (result.summary.imported or Imported() for result in compiled.values())
            manifest.imported = sum(imported, report_homeless(questions, domains, folder))
        (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        write_inputs(folder, sources, questions)
        suite = Suite(folder)
        finish(suite, steps)
        suite.catalog.close()
    return Suite(out)


def _load(source: Source, folder: Path) -> Loaded | str:
    """The loaded domain, or why there is none."""
    try:
        return load_domain(source, folder)
    except EmptySourceError as error:
        shutil.rmtree(folder, ignore_errors=True)
        return str(error)


def _compile_all(
    works: Sequence[Compilation], loaded: Mapping[str, Loaded], steps: Steps, cache: DomainCache | None
) -> dict[str, Compiled]:
    """Each domain is kept as soon as it ends, so that an interrupted build loses only those under way."""
    by_name = {work.domain: work for work in works}
    compiled = {w.domain: kept for w in works if cache and (kept := cache.restore(w, loaded[w.domain]))}

    def keep(name: str, result: Compiled) -> None:
        if cache:
            cache.keep(by_name[name], loaded[name], result)

    # The largest first, so that the workers end together.
    left = sorted(by_name.keys() - compiled, key=lambda n: (-sum(t.rows for t in loaded[n].description.tables), n))
    compiled |= steps.run("Writing tasks", {name: partial(compile_domain, by_name[name]) for name in left}, keep)
    return dict(sorted(compiled.items()))


def _order(places: Mapping[str, Place], seed: int) -> list[str]:
    """One order in which every start of the list has each capability and domain in about its share."""
    ranks: dict[str, float] = {}
    for place, uuids in grouped(sorted(places), places.__getitem__).items():
        rng = Random(f"{seed}/{place}")
        rng.shuffle(uuids)
        offset = rng.random()
        ranks |= {uuid: (index + offset) / len(uuids) for index, uuid in enumerate(uuids)}
    # Spread each capability evenly too, so that even the first four tasks have one of each.
    for split in SPLITS:
        for capability in CAPABILITY_FOLDERS:
            uuids = sorted(
                (u for u, place in places.items() if place[:2] == (split, capability)), key=ranks.__getitem__
            )
            ranks |= {uuid: index / len(uuids) for index, uuid in enumerate(uuids)}
    return sorted(places, key=lambda uuid: (places[uuid].split, ranks[uuid], places[uuid].capability))


def _name(domains: Sequence[str]) -> str:
    return "+".join(domains) if len(domains) <= 3 else f"{domains[0]} and {len(domains) - 1} more"


def _manifest(
    name: str,
    parts: Sequence[tuple[str, str, str]],
    loaded: Mapping[str, Loaded],
    compiled: Mapping[str, Compiled],
    skipped: dict[str, str],
    options: BuildOptions,
) -> Manifest:
    details = {d: result.summary.model_copy(update={"notes": loaded[d].notes}) for d, result in compiled.items()}
    old = options.old.manifest if options.old else None
    return Manifest(
        toolproof_version=options.version,
        name=name,
        digest=hashlib.sha256(orjson.dumps([parts, options.seed, options.limits.model_dump()])).hexdigest(),
        seed=options.seed,
        reworded_with=options.reworder.name if options.reworder else old and old.reworded_with,
        refreshed_from=[*old.refreshed_from, old.digest] if old else [],
        public_test_seed=(old and old.public_test_seed) or not options.test_seed,
        limits=options.limits,
        domains=list(compiled),
        endpoints=_total(summary.endpoints for summary in details.values()),
        tasks={split: _total(summary.tasks[split] for summary in details.values()) for split in SPLITS},
        dropped=dict(sorted(_total(result.dropped for result in compiled.values()).items())),
        skipped=skipped,
        details=details,
    )


def _total(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)
    return dict(total)
