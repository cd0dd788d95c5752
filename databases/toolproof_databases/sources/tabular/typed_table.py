"""Type a file's columns from their text. Where two readings remain, the user is asked, and nothing is guessed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from toolproof_databases.errors import ToolproofError
from toolproof_databases.phrasing import first_few
from toolproof_databases.sources.contents import Batch, SourceColumn, SourceTable, in_batches
from toolproof_databases.sources.options import SourceOptions
from toolproof_databases.sources.tabular.column_survey import ColumnSurvey, Fit, tidy
from toolproof_databases.sources.tabular.layout import HeaderField, TableLayout
from toolproof_databases.sources.tabular.spellings import ALWAYS_MISSING, DATES, NUMBERS, is_missing


def typed_table(layout: TableLayout, options: SourceOptions, notes: list[str]) -> SourceTable:
    """Read all the rows once to choose the types, adding each change to `notes`."""
    table = layout.grid.name
    surveys = {field: ColumnSurvey(field) for field in layout.fields}
    skipped: dict[str, list[int]] = {}
    for lines, *cells in in_batches((number, *row) for number, row in layout.rows(skipped)):
        for field, survey in surveys.items():
            survey.add(lines, cells[field.position])
    for cause, numbers in skipped.items():
        notes.append(f"{table}, line {first_few(numbers, 5)}: {cause}.")
    surveys = {field: survey for field, survey in surveys.items() if field.is_named or survey.has_values}
    shown = _conventions_shown(list(surveys.values()))
    fits = {field: _choose(layout, field, survey, shown, options) for field, survey in surveys.items()}
    columns = []
    for field, fit in fits.items():
        notes.extend(f"{table}.{field.name}: {change}." for change in _changes(surveys[field], fit))
        columns.append(SourceColumn(field.name, fit.type if fit else "text", unit="".join(fit.units) if fit else ""))
    return SourceTable(table, columns, partial(_batches, layout, fits), typed=True)


def _conventions_shown(surveys: Sequence[ColumnSurvey]) -> set[str]:
    """The spellings that some column of the file leaves in no doubt."""
    return {name for survey in surveys if survey.has_values and len(survey.fits) == 1 for name in survey.fits}


def _choose(
    layout: TableLayout, field: HeaderField, survey: ColumnSurvey, shown: set[str], options: SourceOptions
) -> Fit | None:
    """None for text."""
    if not survey.has_values:
        return None
    if not survey.fits:
        _refuse_mixture(layout, field, survey)
        return None
    if named_as_date := survey.fits.get("compact") or survey.fits.get("serial"):
        return named_as_date
    dispute = survey.dispute(survey.fits)
    if not dispute:
        return next(iter(survey.fits.values()))
    line, text = dispute
    for evidence in ({options.decimal, options.date_order}, shown):
        if len(agreed := [name for name in survey.fits if name in evidence]) == 1:
            return survey.fits[agreed[0]]
    # A file with commas between its values does not use them for decimals as well, and nor do dollars and pounds.
    if (point := survey.fits.get("point")) and (layout.grid.delimiter == "," or text.lstrip("-(")[0] in "$£"):
        point.changes.update(["commas read as separating thousands; --decimal comma reads decimals"] * ("," in text))
        return point
    option = "--decimal" if "point" in survey.fits else "--date-order"
    choices = [
        f"{option} {name} for {str(reading.value).removesuffix(' 00:00:00')}"
        for name, fit in survey.fits.items()
        if (reading := fit.spelling(text))
    ]
    raise ToolproofError(
        f"{layout.grid.at(line)}: {text!r} in column {field.name} can be read in more than one way. "
        f"Give {', or '.join(choices)}, or --as-text '{layout.grid.name}.{field.name}'."
    )


def _refuse_mixture(layout: TableLayout, field: HeaderField, survey: ColumnSurvey) -> None:
    """Raise if every value is a number, or a date, but not all in one convention."""
    for family in (list(NUMBERS), list(DATES)[:2]):
        if survey.unreadable or not set(family) <= set(survey.ruled_out):
            continue
        (first_line, first), (line, text) = sorted(survey.ruled_out[name] for name in family)
        spellings = [(NUMBERS | DATES)[name] for name in family]
        if all(sum(bool(spelling(value)) for spelling in spellings) == 1 for value in (first, text)) and first != text:
            raise ToolproofError(
                f"{layout.grid.at(line)}: {text!r} in column {field.name} is not written like {first!r} on line "
                f"{first_line}. Write them alike, or give --as-text '{layout.grid.name}.{field.name}'."
            )


def _changes(survey: ColumnSurvey, fit: Fit | None) -> Iterator[str]:
    if survey.stays_text:
        return
    for marker, count in sorted(survey.markers.items()):
        if marker and (fit or marker in ALWAYS_MISSING):
            yield f"{marker!r} stored as NULL in {count:,} of the rows"
    if fit:
        yield from sorted(fit.changes)
        yield from (f"stored as numbers, in {unit}" for unit in fit.units)
        return
    if survey.padded:
        yield "spaces around values removed"
    if survey.is_mostly_readable:
        line, text = survey.unreadable or max(survey.ruled_out.values())
        yield f"kept as text, because line {line} holds {text[:40]!r}"


def _batches(layout: TableLayout, fits: dict[HeaderField, Fit | None]) -> Iterator[Batch]:
    for cells in in_batches(row for _, row in layout.rows({})):
        yield [_values(cells[field.position], field, fit) for field, fit in fits.items()]


def _values(cells: Sequence[str], field: HeaderField, fit: Fit | None) -> list[object]:
    if field.stays_text:
        return [str(cell) or None for cell in cells]
    if fit is None:
        return [None if (text := tidy(cell)) in ALWAYS_MISSING else str(text) for cell in cells]
    keys = list(zip(cells, map(type, cells), strict=True))
    readings = {key: None if is_missing(text := tidy(key[0])) else fit.spelling(text) for key in set(keys)}
    return [reading.value if (reading := readings[key]) else None for key in keys]
