"""What one episode's calls see and change, and the one interface through which every tool reaches it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar, cast

from toolproof_apis.query.join import Join
from toolproof_apis.query.lineage import Fetch, Reading
from toolproof_apis.query.result import Pending
from toolproof_apis.query.schema import Scan
from toolproof_apis.query.table import LazyTable
from toolproof_apis.tools.handles import Handles
from toolproof_apis.tools.tool import Json, Limits, Source
from toolproof_databases.domain import Domain

_State = TypeVar("_State")


@dataclass
class World:
    """A domain as one episode sees it. The rows are shared and never change; handles and writes are its own."""

    domain: Domain
    scan: Callable[[Join], Scan]
    limits: Limits
    fetch: Fetch = Reading.fetch
    uuid: str = ""
    handles: Handles = field(default_factory=lambda: Handles(None))
    _states: dict[type, object] = field(default_factory=dict)

    def state(self, kind: type[_State]) -> _State:
        """This episode's one instance of a class in which tools keep what they change, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast("_State", self._states[kind])


class NewTable(NamedTuple):
    """A result that gets a handle."""

    prefix: str
    table: LazyTable


class Runnable(Protocol):
    """A tool as the executor sees it: a generic tool, an endpoint, a retriever or a job's tool."""

    @property
    def source(self) -> Source:
        """What a policy counts the tool as."""

    def run(self, world: World, arguments: Mapping[str, Json]) -> NewTable | Pending:
        """Check the arguments and make any change at once. Reading is left to the result, which replay may skip."""
