"""What a build tells the owner of a source, beyond the changes that it made to values."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from toolproof_databases.describe.description import Description, Table
from toolproof_databases.phrasing import first_few
from toolproof_databases.sources.private_columns import personal_columns

_FEWEST_FOLDED = 4
_MOST_LISTED = 50


def folded(notes: Sequence[str]) -> list[str]:
    """The notes, with one that many columns share said once."""
    parts = [re.fullmatch(r"(?:(\S+\.\S+): )?(.*)", note, re.DOTALL) for note in notes]
    places: dict[str, list[str]] = defaultdict(list)
    for place, text in (part.groups() for part in parts if part and part[1]):
        places[text].append(place)
    many = {
        f"{place}: {text}": text for text in places for place in places[text] if len(places[text]) >= _FEWEST_FOLDED
    }
    return list(dict.fromkeys(f"{', '.join(places[many[n]])}: {many[n]}" if n in many else n for n in notes))


def advice(database: DuckDBPyConnection, description: Description) -> Iterator[str]:
    """The columns that no question uses, and a warning of those that look personal."""
    if unused := [name for table in description.tables if table.rows for name in _unused(table)]:
        yield (
            f"No generated question uses {first_few(unused, _MOST_LISTED)}. To change that, give the table a "
            "noun, or the column a role and wording, in description.yaml, and build again with --description."
        )
    if personal := personal_columns(database, description.tables):
        yield (
            f"Warning: these look personal, and agents and their providers will see them: {', '.join(personal)}. "
            "Leave them out with --exclude."
        )


def _unused(table: Table) -> list[str]:
    if not table.noun:
        return [] if table.link else [table.name]
    parts = {part for column in table.columns for part in column.parts}
    return [f"{table.name}.{each.name}" for each in table.columns if each.role == "other" and each.name not in parts]
