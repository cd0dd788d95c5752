"""Every domain's tools, each read from its folder when first needed."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache, cached
from pydantic import BaseModel

from toolproof_apis.query.join import Join
from toolproof_apis.query.naming import joined_name
from toolproof_apis.query.schema import Scan, in_tables, scan
from toolproof_apis.tools.collection import collection_tools
from toolproof_apis.tools.endpoint import Endpoint
from toolproof_apis.tools.retriever import Retriever
from toolproof_apis.tools.tool import Collection, Limits, Tool
from toolproof_databases.domain import Domain

TOOLS_FILE = "tools.json"

_KEPT_BYTES = 5_000_000
"""Of tool files, in all domains together. They take about ten times that in memory."""


class StoredTools(BaseModel):
    """A domain's `tools.json`."""

    endpoints: list[Endpoint]
    aliases: list[tuple[str, str]] = []
    """Each other name that a task's join may give a table, with that table."""

    def write(self, folder: Path) -> None:
        """Store the tools beside the domain's rows."""
        (folder / TOOLS_FILE).write_text(self.model_dump_json(exclude_defaults=True), encoding="utf-8")


class DomainTools:
    """One domain's endpoints, collections and retriever."""

    def __init__(self, name: str, folder: Path, crowding: float = 1) -> None:
        self.name = name
        self.domain = Domain(folder, crowding)
        self.retriever = Retriever(name, self.domain)
        self.scan = lru_cache(maxsize=256)(partial(_scan, self.domain))
        """A join as a lazy table."""

    @property
    def endpoints(self) -> dict[str, Endpoint]:
        """The dashboard endpoints, by name."""
        return _read(self.domain).endpoints

    def collection_tools(self, collection: Collection) -> list[Tool]:
        """Every tool of a collection that any task of the domain may be offered."""
        description = self.domain.description
        aliases = [(table.name, table.name) for table in description.tables] + _read(self.domain).aliases
        columns = {
            joined_name(alias, column.name): column
            for alias, table in aliases
            for column in filter(in_tables, description.table(table).columns)
        }
        return collection_tools(collection, columns)


class _Read(NamedTuple):
    endpoints: dict[str, Endpoint]
    aliases: list[tuple[str, str]]
    weight: int


@cached(LRUCache(_KEPT_BYTES, getsizeof=lambda read: read.weight), condition=threading.Condition())
def _read(domain: Domain) -> _Read:
    content = (domain.folder / TOOLS_FILE).read_bytes()
    stored = StoredTools.model_validate_json(content)
    # However large they are, a few domains stay.
    weight = min(int(len(content) * domain.crowding), _KEPT_BYTES // 4)
    return _Read({each.name: each for each in stored.endpoints}, stored.aliases, weight)


def _scan(domain: Domain, join: Join) -> Scan:
    return scan(domain.description, join)


class Catalog:
    """The domains of a suite."""

    def __init__(self, folder: Path, domains: Sequence[str], limits: Limits) -> None:
        self.domains = list(domains)
        self.limits = limits
        self.crowding = max(1, len(domains) / 20)
        """Caches shrink by this factor. A large suite would overflow them anyway, and its tasks need the room."""
        self._tools = {name: DomainTools(name, folder / name, self.crowding) for name in domains}

    def __getitem__(self, name: str) -> DomainTools:
        return self._tools[name]

    def __contains__(self, name: str) -> bool:
        return name in self._tools

    def close(self) -> None:
        """Let go of every open file."""
        for tools in self._tools.values():
            tools.domain.close()
