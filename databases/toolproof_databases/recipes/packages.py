"""Files inside the data packages. The packages are never imported: some fail on import, and one writes to disk."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from importlib import metadata
from pathlib import Path

import pandas as pd

from toolproof_databases.errors import ToolproofError


def data_file(package: str, path: str) -> Path:
    """Where an installed package keeps one of its files."""
    remedy = "Reinstall toolproof, which pins the version that it needs."
    try:
        distribution = metadata.distribution(package)
    except metadata.PackageNotFoundError:
        raise ToolproofError(f"The data package {package} is not installed. {remedy}") from None
    found = Path(str(distribution.locate_file(path)))
    if found.is_file():
        return found
    # Some packages install their data outside site-packages; their record of files says where.
    for file in distribution.files or ():
        if file.as_posix().endswith(f"/{path}") and (found := Path(file.locate())).is_file():
            return found
    raise ToolproofError(f"The data package {package} has no file {path}. {remedy}")


def read_sqlite(file: Path, sql: str) -> pd.DataFrame:
    """The result of one query. `immutable` keeps SQLite from writing a journal beside the file."""
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True)) as connection:
        return pd.read_sql(sql, connection)
