"""The store's one history, over the episodes' and the leaderboard's tables.

A revision is a file `versions/v<revision>_<subject>.py`, so that the list is known without loading Alembic.
"""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from toolproof_capabilities.episodes import store as episode_store
from toolproof_leaderboard.store import tables

FOLDER = Path(__file__).parent
VERSION_TABLE = "toolproof_version"
METADATA = [episode_store.metadata, tables.metadata]
"""The tables that the history arrives at."""


def revisions() -> list[str]:
    """Every revision, oldest first."""
    return sorted(path.stem.split("_")[0].removeprefix("v") for path in FOLDER.glob("versions/v*.py"))


def stored_revision(connection: Connection) -> str | None:
    """The revision that a store is at, or None for an empty one."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    return revision


def upgrade(connection: Connection) -> None:
    """Make a store's tables, or bring them to the newest revision, within the connection's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    if stored_revision(connection):
        command.upgrade(config, "head")
        return
    for metadata in METADATA:
        # A table of one of our names is someone else's, and must not be taken over.
        metadata.create_all(connection, checkfirst=False)
    command.stamp(config, "head")
