"""Load one source into a folder that `Domain` opens."""

from __future__ import annotations

import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from toolproof_databases.describe.description import Description
from toolproof_databases.describe.editable_file import EDITABLE_FILE, editable_text
from toolproof_databases.describe.inference import infer_description, infer_keys
from toolproof_databases.describe.validation import check_keys, check_names
from toolproof_databases.domain import DATA_FILE, DESCRIPTION_FILE
from toolproof_databases.errors import EmptySourceError, ToolproofError
from toolproof_databases.phrasing import first_few
from toolproof_databases.sources.advice import advice, folded
from toolproof_databases.sources.contents import SourceTable
from toolproof_databases.sources.copying import Copied, add_derived_columns, copy_table
from toolproof_databases.sources.own_documents import DOCUMENTS_FILE
from toolproof_databases.sources.private_columns import without_secrets
from toolproof_databases.sources.readers import READERS
from toolproof_databases.sources.readers.duckdb_file import CONFIG
from toolproof_databases.sources.resolving import Source
from toolproof_databases.sources.row_filters import conditions_of, filter_notes, filter_rows
from toolproof_databases.sources.sampling import sample_rows, with_rows
from toolproof_databases.sources.selection import SourceSelection

# DuckDB would draw it on standard output, in the middle of a build's JSON.
_QUIET = "SET enable_progress_bar = false"
# Left to guess, DuckDB types a pandas text column from a sample of its values.
_CONFIG = CONFIG | {"pandas_analyze_sample": 0}


@dataclass(frozen=True)
class Loaded:
    """What loading a source gave."""

    description: Description
    rows_digest: str
    """Covers names, types, values and row order, and is the same on any machine."""
    notes: list[str]
    """Each way in which the domain differs from its source."""


@dataclass(frozen=True)
class _Stored:
    """Rows in DuckDB, and what their source or its owner says of them."""

    copies: list[Copied]
    declared: list[SourceTable]
    description: Description | None
    conditions: dict[str, str]
    """By table, what its rows must meet."""


def load_domain(source: Source, folder: Path) -> Loaded:
    """Write the source's rows, description and documents into `folder`. If it fails, what the folder held stays."""
    options = source.options
    notes: list[str] = []
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".loading-") as scratch:
        with duckdb.connect(str(Path(scratch, DATA_FILE)), config=_CONFIG) as database:
            database.execute(_QUIET).begin()
            described = source.edited.description.tables if source.edited else []
            if not source.builtin and (options.max_rows or options.where or any(table.where for table in described)):
                # The rows that are not kept never enter the suite's file, where deleting them would leave traces.
                with duckdb.connect(str(Path(scratch, "whole.duckdb")), config=_CONFIG) as whole:
                    whole.execute(_QUIET)
                    stored = _reduce(source, whole, _store(source, whole, notes), database, notes)
            else:
                stored = _store(source, database, notes)
            description = _describe(source, database, stored, notes)
            if not source.builtin:
                notes = [*folded(notes), *filter_notes(database, description), *advice(database, description)]
            database.commit()
        files = {EDITABLE_FILE: editable_text(description, source.edited)}
        if options.keep_in_tables:
            _keep_in_tables(description)
        files[DESCRIPTION_FILE] = description.model_dump_json(indent=1)
        if documents := _documents(source, notes):
            files[DOCUMENTS_FILE] = json.dumps(documents, ensure_ascii=False)
        for name, text in files.items():
            Path(scratch, name).write_bytes(text.encode())
        folder.mkdir(exist_ok=True)
        (folder / DOCUMENTS_FILE).unlink(missing_ok=True)
        for name in (DATA_FILE, *files):
            Path(scratch, name).replace(folder / name)
    return Loaded(description, _digest([copied.digest for copied in stored.copies], description), notes)


def _store(source: Source, database: DuckDBPyConnection, notes: list[str]) -> _Stored:
    selection = SourceSelection(source.options)
    with READERS[source.reader].read(source.location, selection) as contents:
        tables = list(contents.tables)
        if source.edited and source.edited.selects:
            tables = _described_only(tables, source.edited.description, notes)
        tables = tables if source.builtin else without_secrets(tables, selection)
        declared = [selection.without_traces(table) for table in tables if table.columns]
        changes: list[str] = []
        copies = [copied for table in declared if (copied := copy_table(database, table, changes, source.place))]
        # A note on a column may quote one of its values.
        secret = tuple(f"{name}:" for name in selection.secrets)
        notes += [note for note in (*contents.notes, *changes) if not note.startswith(secret)] + [*selection.notes()]
    if not any(copied.table.rows for copied in copies):
        cause = "every table is empty" if copies else "it has no tables"
        remedy = " ".join(["Give a source with rows.", *selection.notes(), *contents.notes])
        raise EmptySourceError(f"{source.place}: {cause}, so there is nothing to ask about. {remedy}")
    given = _without_secrets(source.edited.description, selection) if source.edited else contents.description
    return _Stored(copies, declared, given, conditions_of(source, selection, [copied.table for copied in copies]))


def _described_only(tables: list[SourceTable], description: Description, notes: list[str]) -> list[SourceTable]:
    # A column that the loader renamed is listed under its stored name.
    listed = {
        t.name: {name for c in t.columns for name in (c.name, c.name.removeprefix("source_"))}
        for t in description.tables
    }
    if any(column.name not in listed.get(table.name, ()) for table in tables for column in table.columns):
        notes.append("The tables and columns that the old suite lacks are left out. Build without --refresh for them.")
    return [table.only(listed.get(table.name, ())) for table in tables]


def _without_secrets(edited: Description, selection: SourceSelection) -> Description:
    """A copy of a description, which may list columns that are withheld."""
    description, is_withheld = edited.model_copy(deep=True), selection.is_withheld
    for table in description.tables:
        table.columns = [column for column in table.columns if not is_withheld(table.name, column.name)]
    return description


def _reduce(
    source: Source, whole: DuckDBPyConnection, stored: _Stored, database: DuckDBPyConnection, notes: list[str]
) -> _Stored:
    """Filter, then sample. Keys are found in all the rows, since those that nobody declared must outlive both."""
    tables = [copied.table.model_copy(deep=True) for copied in stored.copies]
    if stored.description:
        described = _describe(source, whole, stored, notes)
        for table in tables:
            table.relations = described.table(table.name).relations
    else:
        infer_keys(whole, tables, stored.declared, notes)
    meeting = filter_rows(whole, stored.conditions, source.place)
    kept = sample_rows(whole, tables, meeting, most) if (most := source.options.max_rows) else meeting
    declared = with_rows(whole, tables, kept)
    copies = [copied for table in declared if (copied := copy_table(database, table, notes, source.place))]
    for table, copied in zip(tables, copies, strict=True):
        if table.name in meeting:
            condition = stored.conditions[table.name]
            notes.append(f"{table.name}: {len(meeting[table.name]):,} of {table.rows:,} rows meet {condition}.")
        if copied.table.rows < (rows := len(meeting.get(table.name, range(table.rows)))):
            notes.append(f"{table.name}: {copied.table.rows:,} of {rows:,} rows sampled.")
    if not any(copied.table.rows for copied in copies):
        raise ToolproofError(f"{source.place}: no row meets the conditions. Loosen --where, or the description's.")
    return _Stored(copies, declared, stored.description, stored.conditions)


def _describe(source: Source, database: DuckDBPyConnection, stored: _Stored, notes: list[str]) -> Description:
    tables = [copied.table for copied in stored.copies]
    description = stored.description or infer_description(
        database, source.name, source.label, tables, stored.declared, notes
    )
    description.name = source.name
    place = str(source.edited.file) if source.edited else source.place
    check_names(description, tables, place)
    sizes = {table.name: table.rows for table in tables}
    for table in description.tables:
        table.rows, table.where = sizes[table.name], stored.conditions.get(table.name, "")
        add_derived_columns(database, table)
    check_keys(description, database, place)
    return description


def _documents(source: Source, notes: list[str]) -> list[tuple[str, str]]:
    if unread := [document.path.as_posix() for document in source.documents if not document.text]:
        notes.append(f"Documents without text, or of a kind that is not read, are left out: {first_few(unread, 10)}.")
    return [(document.title, document.text) for document in source.documents if document.text]


def _keep_in_tables(description: Description) -> None:
    for table in description.tables:
        for column in table.columns:
            if column.kept_in == "documents":
                column.kept_in = "both"


def _digest(table_digests: list[str], description: Description) -> str:
    derived = [
        (table.name, column.name, column.parts)
        for table in description.tables
        for column in table.columns
        if column.parts
    ]
    return hashlib.sha256(json.dumps([sorted(table_digests), sorted(derived)]).encode()).hexdigest()
