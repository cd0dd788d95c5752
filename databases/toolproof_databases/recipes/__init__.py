"""The built-in domains, and the suites that they make.

Most are a folder in `stored/`: `description.yaml`, `origin.yaml` and a Parquet file for each table. One whose
documents quote its source is read from a pinned package instead, by a module with `read()` and a description beside it.
"""

from __future__ import annotations

import glob
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import yaml

from toolproof_databases.describe.description import Description, Table
from toolproof_databases.domain import Row
from toolproof_databases.sql import identifier

STORED = Path(__file__).parent / "stored"
CORE = (
    "air_routes",
    "airports",
    "baseball",
    "countries",
    "diagnoses",
    "elements",
    "films",
    "flights",
    "foods",
    "music_store",
    "particles",
    "sky",
    "weaknesses",
    "world_series",
)


@dataclass(frozen=True)
class Recipe:
    """One built-in domain. Nothing is read or imported until it is asked for."""

    name: str

    @property
    def is_stored(self) -> bool:
        """Whether the domain's rows ship with Toolproof, and not in another package."""
        return (STORED / self.name).is_dir()

    def description(self) -> Description:
        """The keys and wording, as a new object each time."""
        file = STORED / self.name / "description.yaml" if self.is_stored else STORED.with_name(f"{self.name}.yaml")
        return Description.model_validate(yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))

    def read(self) -> dict[str, list[Row]]:
        """Each table's rows in key order: the described columns, as Python values of the described types, or None."""
        tables = self.description().tables
        if self.is_stored:
            return {table.name: read_parquet(STORED / self.name, table) for table in tables}
        from toolproof_databases.recipes.frames import conform

        frames = import_module(f"{__name__}.{self.name}").read()
        return {table.name: conform(frames[table.name], table) for table in tables}


def read_parquet(folder: Path, table: Table) -> list[Row]:
    """The rows of a stored table."""
    import duckdb

    with duckdb.connect(config={"threads": 1}) as database:
        # Each folder of the path stays a folder: it is neither a pattern nor a partition.
        rows = database.read_parquet(glob.escape(str(folder / f"{table.name}.parquet")), hive_partitioning=False)
        return rows.select(*(identifier(column.name) for column in table.columns)).fetchall()


RECIPES: dict[str, Recipe] = {
    name: Recipe(name) for name in sorted({*CORE, *(file.parent.name for file in STORED.glob("*/description.yaml"))})
}
SUITES: dict[str, tuple[str, ...]] = {"core": CORE, "full": tuple(RECIPES)}
"""The domains of each built-in suite."""
