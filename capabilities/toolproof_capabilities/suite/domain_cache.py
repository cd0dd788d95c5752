"""Compiled domains, kept so that another suite or an interrupted build need not draw them again."""

from __future__ import annotations

import hashlib
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
from pydantic import TypeAdapter

from toolproof_capabilities.families.questions.drawing import OVER_LIMITS
from toolproof_capabilities.families.questions.generation import dev_quota
from toolproof_capabilities.families.questions.offer import offered_retrievers
from toolproof_capabilities.families.questions.verify import CALL_FAILS
from toolproof_capabilities.suite.compiling import Compilation, Compiled, compiled_files
from toolproof_capabilities.suite.suite import DOMAINS_FOLDER
from toolproof_capabilities.suite.task_files import offer_retrievers
from toolproof_capabilities.whole_files import replacing
from toolproof_databases.domain import DESCRIPTION_FILE
from toolproof_databases.sources.load import Loaded
from toolproof_databases.sources.own_documents import DOCUMENTS_FILE

_KEY, _SUMMARY = "key", "compiled.json"
_COMPILED = TypeAdapter(Compiled)


@dataclass(frozen=True)
class DomainCache:
    """A folder with one archive for each built-in domain: its last compilation. A fault here never fails a build.

    A user's rows and secret test tasks are not kept, so that they exist only where the user put them.
    """

    folder: Path
    generator: str
    """Differs whenever other code could draw or verify a task differently."""

    def restore(self, work: Compilation, loaded: Loaded) -> Compiled | None:
        """Write what `compile_domain` would, if it is kept."""
        if not _is_public(work):
            return None
        try:
            with zipfile.ZipFile(self._archive(work)) as archive:
                if archive.read(_KEY) != self._key(work, loaded):
                    return None
                compiled = _COMPILED.validate_json(archive.read(_SUMMARY))
                contents = {path: archive.read(_name(work, path)) for path in compiled_files(work, compiled.places)}
        except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return None
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Which other domains' documents a task may search is all that it knows of its suite.
        for place in set(compiled.places.values()):
            offer_retrievers(work.suite, *place, offered_retrievers(work.domain, work.domains))
        return compiled

    def keep(self, work: Compilation, loaded: Loaded, compiled: Compiled) -> None:
        """Store a domain that was just compiled, unless it failed or the machine's limits shaped it."""
        if not _is_public(work) or compiled.rejected or compiled.dropped.keys() & {OVER_LIMITS, CALL_FAILS}:
            return
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with (
                replacing(self._archive(work)) as draft,
                zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                archive.writestr(_KEY, self._key(work, loaded))
                archive.writestr(_SUMMARY, _COMPILED.dump_json(compiled))
                for path in compiled_files(work, compiled.places):
                    archive.writestr(_name(work, path), path.read_bytes())

    def _archive(self, work: Compilation) -> Path:
        return self.folder / f"{work.domain}.zip"

    def _key(self, work: Compilation, loaded: Loaded) -> bytes:
        files = (work.suite / DOMAINS_FOLDER / work.domain / name for name in (DESCRIPTION_FILE, DOCUMENTS_FILE))
        texts = [file.read_text(encoding="utf-8") for file in files if file.exists()]
        options = [str(work.seed), work.limits.model_dump_json(), dev_quota(len(work.domains))]
        return hashlib.sha256(orjson.dumps([self.generator, loaded.rows_digest, texts, options])).hexdigest().encode()


def _is_public(work: Compilation) -> bool:
    is_own = work.source.documents or work.source.edited or work.questions or work.old
    return work.source.builtin and not (is_own or work.test_seed)


def _name(work: Compilation, path: Path) -> str:
    return path.relative_to(work.suite).as_posix()
