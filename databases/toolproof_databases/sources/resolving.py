"""Turn what a user typed into sources, each of which becomes one domain."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolproof_databases.describe.editable_file import Edited, read_description
from toolproof_databases.errors import DescriptionError, ToolproofError
from toolproof_databases.sources.database_urls import file_of, shown
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.own_documents import OwnDocument, read_documents
from toolproof_databases.sources.readers import READERS
from toolproof_databases.sources.selection import SourceSelection
from toolproof_databases.text_files import unreadable

MAX_NAME_LENGTH = 40
_DATABASE_FILES = ("sqlite", "duckdb")
_CREDENTIAL = re.compile(r":.*@|(password|pwd|token|secret)\s*=", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Source:
    """Where one domain's rows are, which reader opens them, and what the user adds to them."""

    name: str
    reader: str
    location: str = field(repr=False)
    """It may hold a password: messages use `place`."""
    label: str = ""
    """What the source calls itself, such as its file's stem; `name` is made from it."""
    edited: Edited | None = field(default=None, repr=False)
    documents: tuple[OwnDocument, ...] = field(default=(), repr=False)
    options: SourceOptions = field(default_factory=SourceOptions, repr=False, compare=False)
    """Those that it was found with."""

    @property
    def builtin(self) -> bool:
        """Whether this is one of the domains that ship with Toolproof."""
        return self.reader == "recipe"

    @property
    def place(self) -> str:
        """The location, without any credential."""
        return shown(self.location) if self.reader == "url" else self.location


def find_sources(arguments: Sequence[str], options: SourceOptions | None = None) -> list[Source]:
    """The sources that the arguments name, in order, each once and under its own name. No arguments means `core`.

    The options are checked against them here, before any row is read.
    """
    options = options or SourceOptions()
    found: dict[tuple[str, str], Source] = {}
    for argument in arguments or ["core"]:
        for source in _find(file_of(argument) or argument):
            name = _unused(source.name, {other.name for other in found.values()})
            found.setdefault((source.reader, source.location), replace(source, name=name, options=options))
    sources = list(found.values())
    _check_selection([source for source in sources if not source.builtin], options)
    return _with_documents(_with_descriptions(sources, options), options)


def domain_name(label: str) -> str:
    """A name that is safe in routes, tool names and file names."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", label) if not unicodedata.combining(letter))
    return re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")[:MAX_NAME_LENGTH].rstrip("_") or "database"


def _find(argument: str) -> list[Source]:
    sources: list[Source] = []
    for kind, reader in READERS.items():
        # One folder may hold database files of both kinds.
        if not sources or {kind, sources[0].reader} <= set(_DATABASE_FILES):
            try:
                sources += [Source(domain_name(label), kind, place, label) for label, place in reader.find(argument)]
            except OSError as error:
                raise unreadable(Path(argument), error) from error
    if not sources:
        raise ToolproofError(_why_not(argument))
    return sources


def _why_not(argument: str) -> str:
    remedy = "A source is " + ", or ".join(reader.ACCEPTS for reader in READERS.values()) + "."
    path = Path(argument).expanduser()
    if not argument:
        return f"A source's name is empty. {remedy}"
    if path.is_dir():
        return f"{argument}: this folder holds no database. {remedy}"
    if path.exists():
        return f"{argument}: this file is not a database that Toolproof reads. {remedy}"
    if _CREDENTIAL.search(argument):
        return f"A source that seems to hold a password is neither a file nor a URL. {remedy}"
    return f"{argument}: there is no such file, folder or built-in domain. {remedy}"


def _unused(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1]}_{number}"
    return candidate


def _check_selection(own: Sequence[Source], options: SourceOptions) -> None:
    has_names = options.schemas or options.tables or options.exclude or options.where or options.as_text
    if not own and (has_names or options.max_rows):
        raise ToolproofError(
            "--schema, --tables, --exclude, --where, --as-text and --max-rows apply to your own sources; none is given."
        )
    if has_names:
        selection = SourceSelection(options)
        for source in own:
            with READERS[source.reader].read(source.location, selection):
                pass
        selection.check_all_matched()


def _with_descriptions(sources: list[Source], options: SourceOptions) -> list[Source]:
    by_name = {source.name: source for source in sources}
    for file in dict.fromkeys(options.descriptions):
        edited = read_description(file, options.encoding)
        name = edited.description.name
        if name not in by_name:
            raise DescriptionError(f"{file}: no source is called {name}. Set its name to one of {', '.join(by_name)}.")
        if other := by_name[name].edited:
            raise DescriptionError(f"{file}: {other.file} describes {name} too. Give one description for each domain.")
        by_name[name] = replace(by_name[name], edited=edited)
    return list(by_name.values())


def _with_documents(sources: list[Source], options: SourceOptions) -> list[Source]:
    """A subfolder named after a domain goes to that one, and any other file to all."""
    if options.documents is None:
        return sources
    documents = read_documents(options.documents, options.encoding)
    names = {source.name for source in sources}
    folders = [domain_name(document.path.parts[0]) if document.path.parent.parts else "" for document in documents]
    owned = [(folder if folder in names else None, each) for folder, each in zip(folders, documents, strict=True)]
    return [
        replace(source, documents=tuple(document for owner, document in owned if owner in (None, source.name)))
        for source in sources
    ]
