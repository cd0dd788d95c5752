"""The reader of SQLAlchemy URLs. It imports SQLAlchemy, which is slow, only when a source is one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from toolproof_databases.sources.contents import Contents
from toolproof_databases.sources.database_urls import database_name, parse, shown
from toolproof_databases.sources.selection import SourceSelection

ACCEPTS = "a SQLAlchemy URL"


def find(argument: str) -> list[tuple[str, str]]:
    """The URL, labelled with its database's name."""
    if "://" not in argument:
        return []
    url = parse(argument)
    return [(database_name(url) or url.get_backend_name(), argument)]


@contextmanager
def read(location: str, selection: SourceSelection) -> Iterator[Contents]:
    """One snapshot of the chosen schemas."""
    from toolproof_databases.sources.readers.server import connected, server_contents

    with connected(location) as connection:
        yield server_contents(connection, selection, shown(location))
