"""What a trial's database and calls say, fetched only when a reply needs it."""

import re
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from weakref import ref

from cachetools import LRUCache, cached

from toolproof_apis.query.outputs import leaves
from toolproof_apis.query.result import Result
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.task import AnswerColumn, Value
from toolproof_databases.describe.description import Column
from toolproof_databases.domain import Domain, Row
from toolproof_databases.lazy import cached_property
from toolproof_databases.sql import identifier
from toolproof_evaluator.checks.answer.english import words_of

_NAMES_PER_COLUMN, _NAMES_KEPT, _LONGEST_NAME = 200_000, 400_000, 200
_KEPT: LRUCache[object, "Names"] = LRUCache(_NAMES_KEPT, lambda kept: min(1 + len(kept.by_key), _NAMES_KEPT // 3))
_NEEDLESS_SPACE = re.compile(r" (?:(?<!\d )|(?!\d))")
_LEGEND = re.compile(r"""\b(\w{1,12})["']? ?(?:=|->|: (?![^,;]*[=:])| - | means ) ?([^,;=:()]+)""")


def key_of(words: Iterable[str]) -> str:
    """What all spellings of a name share: "La Guardia" and "LaGuardia" have one key."""
    return _NEEDLESS_SPACE.sub("", " ".join(words))


class Names:
    """Any number of names, indexed so that finding them costs only as much as the text is long."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.by_key: dict[str, tuple[str, ...]] = {}
        for name in dict.fromkeys(names):
            key = key_of(words_of(name))
            self.by_key[key] = (*self.by_key.get(key, ())[:20], name)
        self._keys = sorted(self.by_key)

    def spellings(self, text: str) -> tuple[str, ...]:
        """The names that have a text's key."""
        return self.by_key.get(key_of(words_of(text)), ())

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Each run of words that is a name: where it starts and stops, and its key."""
        for first in range(len(words) if (keys := self._keys) else 0):
            key, stop = words[first], first + 1
            while (at := bisect_left(keys, key)) < len(keys) and keys[at].startswith(key):
                if keys[at] == key:
                    yield first, stop, key
                if stop == len(words):
                    break
                key += " " + words[stop] if key[-1].isdigit() and words[stop][0].isdigit() else words[stop]
                stop += 1

    def holding(self, words: Sequence[str]) -> Iterator[str]:
        """The names that have all of these words, in any order."""
        rarest, *others = sorted((self._by_word.get(word, {}) for word in words), key=len)
        return (name for key in rarest if all(key in keys for keys in others) for name in self.by_key[key])

    @cached_property
    def _by_word(self) -> dict[str, dict[str, None]]:
        keys: dict[str, dict[str, None]] = {}
        for key, word in ((key, word) for key, names in self.by_key.items() for word in words_of(names[0])):
            keys.setdefault(word, {})[key] = None
        return keys


@cached(LRUCache(1_000), ref, threading.Lock())
def _present(domain: Domain) -> set[Row]:
    """The columns that the tables have. One that was withheld for the documents may be in none."""
    return set(domain.query("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal"))


@cached(_KEPT, lambda domain, *columns: (ref(domain), columns), threading.Lock())
def _stored(domain: Domain, *columns: tuple[str, str]) -> Names:
    texts: list[str] = []
    for table, column in (pair for pair in columns if pair in _present(domain)):
        text = f"CAST({identifier(column)} AS VARCHAR)"
        sql = f"SELECT DISTINCT {text} FROM {identifier(table)} WHERE length({text}) <= {_LONGEST_NAME} ORDER BY 1"
        texts += [name for (name,) in domain.query(f"{sql} LIMIT {_NAMES_PER_COLUMN}")]
    return Names(texts)


class Evidence:
    """A domain, and the replayed calls of one trial."""

    def __init__(self, domain: Domain, results: Sequence[Result]) -> None:
        self._domain, self._results = domain, results
        self._rows: dict[tuple[str, str, Value], list[str]] = {}

    def rivals(self, column: AnswerColumn) -> Names:
        """The values stored where an answer's column is; for a computed one, the domain's entities."""
        stored = self.stored(column)
        return _stored(self._domain, (column.table or "", stored.name)) if stored else self.entities()

    def meanings(self, column: AnswerColumn) -> dict[str, str]:
        """What a column's codes stand for, from its description or a comment such as "S=small, M=medium"."""
        stored = self.stored(column)
        legend = _LEGEND.findall(stored.note) if stored else []
        return column.meanings or {code: meaning.strip(" .'\"") for code, meaning in legend if len(legend) > 1}

    def beside(self, column: AnswerColumn, value: Value) -> list[str]:
        """The texts that the stored rows with this value have in common: an airline's code, a camera's maker."""
        table, name = column.table or "", column.column or ""
        if (table, name, value) not in self._rows:
            texts = ", ".join(["*", *self._owners(table)])
            sql = f"SELECT {texts} FROM {identifier(table)} t WHERE {identifier(name)}::VARCHAR = $value LIMIT 200"
            rows = self._domain.query(sql, {"value": str(value)}) if (table, name) in _present(self._domain) else []
            columns = ([cell for cell in cells if isinstance(cell, str)] for cells in zip(*rows, strict=True))
            self._rows[table, name, value] = [texts[0] for texts in columns if len(set(texts)) == 1]
        return self._rows[table, name, value]

    def _owners(self, table: str) -> Iterator[str]:
        """SQL for the name of each other table's row that a row `t` points to."""
        tables = {one.name: one for one in self._domain.description.tables}
        for link in tables[table].relations if table in tables else ():
            name = tables[link.table].named_by or ""
            if link.table != table and {(table, link.column), (link.table, name)} <= _present(self._domain):
                shown, other, key, own = map(identifier, (name, link.table, link.references, link.column))
                yield f"(SELECT min(o.{shown}) FROM {other} o WHERE o.{key}::VARCHAR = t.{own}::VARCHAR)"

    def about(self, name: str) -> list[str]:
        """The texts beside an entity's name, in any table."""
        columns = (AnswerColumn(table=table.name, column=table.named_by) for table in self._domain.description.tables)
        return [text for column in columns for text in self.beside(column, name)]

    def wordings(self) -> list[str]:
        """What the domain's amounts, dates and codes are called."""
        columns = (column for table in self._domain.description.tables for column in table.columns)
        return [column.wording for column in columns if column.role not in ("key", "name", "category", "flag")]

    def described(self) -> str:
        """The words in which the tools describe the domain."""
        about = self._domain.description
        columns = (f"{column.wording} {column.unit}" for table in about.tables for column in table.columns)
        return "; ".join(dict.fromkeys([about.topic, *(table.noun for table in about.tables), *columns]))

    def entities(self, role: str = "name") -> Names:
        """What the domain's rows are called; or, for the role `category`, the classes that they fall into."""
        texts = ((t, c) for t in self._domain.description.tables for c in t.columns if c.type == "text")
        roles = ((t.name, c.name, "name" if c.name == t.named_by else c.role) for t, c in texts)
        return _stored(self._domain, *((table, column) for table, column, own in roles if own == role))

    def seen(self) -> Iterator[list[Value]]:
        """The values in all arguments, then in each output from the last back, since an output may cost a query."""
        yield [value for result in self._results for value in leaves(result.call.arguments)]
        yield from ([*leaves(result.output), *_summaries(result.output)] for result in reversed(self._results))

    def stored(self, column: AnswerColumn) -> Column | None:
        """The description of the column that an answer's values are from."""
        tables = (table for table in self._domain.description.tables if table.name == column.table)
        return next((stored for table in tables for stored in table.columns if stored.name == column.column), None)


def _summaries(output: Json) -> Iterator[float]:
    """The length and the sum of each list; the sum also without repeats, since a join repeats a parent's values."""
    if isinstance(output, dict):
        yield from (summary for part in output.values() for summary in _summaries(part))
    elif isinstance(output, list):
        yield len(output)
        if output and all(isinstance(row, dict) for row in output):
            yield from _summaries({key: [row.get(key) for row in output] for key in output[0]})
        elif numbers := [value for value in output if isinstance(value, int | float)]:
            yield from (sum(numbers), sum(dict.fromkeys(numbers)))
