"""Whether an agent's results hold a fact, by whatever route.

A fact is what one gold call read. A value counts only if it came from the same column of the same stored rows, and
if the agent could tell that those were the rows: it selected them, or saw them beside the columns that identify them.
Each rule here is one way to know a fact: by reading it, or by reading what it follows from.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from toolproof_apis.query.join import Join
from toolproof_apis.query.lineage import PREVIEW_ROWS, Reading
from toolproof_apis.query.table import Aggregate, Condition, Field, Grouped, LazyTable
from toolproof_databases.domain import Domain
from toolproof_evaluator.checks.evidence.alike_fields import unlike_fields
from toolproof_evaluator.checks.evidence.coverage import Coverage, adds_up
from toolproof_evaluator.checks.evidence.guesses import is_harmless
from toolproof_evaluator.checks.evidence.seen_cells import SeenCells, is_same_test
from toolproof_evaluator.checks.evidence.stored_rows import StoredRows
from toolproof_evaluator.checks.evidence.table_structure import all_conditions, group_keys
from toolproof_evaluator.checks.evidence.views import View, views_of


def same_query(wanted: Reading, reading: Reading) -> bool:
    """Whether a result is the gold call's own, or more of it, so that no row has to be compared."""
    return reading.table == wanted.table and reading.rows >= wanted.rows and set(wanted.shown) <= set(reading.shown)


class Provenance:
    """What the results of one trace show. Each rule takes a fact and one of its fields."""

    def __init__(
        self,
        domain: Domain,
        readings: Sequence[Reading],
        opening: LazyTable | None,
        most_rows: int,
        sizes: Iterable[tuple[LazyTable, int]] = (),
    ) -> None:
        self._domain = domain
        self._rows = StoredRows(domain, sizes)
        self._readings = readings
        self._pointers = [reading.table for reading in readings if not reading.shown]
        self._opening = opening
        self._most = most_rows
        self._views = cache(self._views_about)

    def holds(self, wanted: Reading) -> bool:
        """Whether every column of the fact was read, or follows from what was."""
        return all(any(rule(self, wanted, field) for rule in _RULES) for field in wanted.shown)

    def read(self, wanted: Reading, field: Field) -> bool:
        """The fact's cells were shown, in one result or across several."""
        return self._seen_cells(wanted, field).is_whole()

    def without_repeats(self, wanted: Reading, field: Field) -> bool:
        """The fact is a whole list whose distinct rows were shown."""
        if wanted.table.inputs or not wanted.counted:
            return False
        distinct = wanted.table.distinct(wanted.shown)
        return self.read(Reading(distinct, distinct.fields, wanted.rows), distinct.field(field.name))

    def from_parts(self, wanted: Reading, field: Field, *, from_opening: bool = True) -> bool:
        """The fact is a count, a sum or an extreme whose rows are covered by any number of parts."""
        coverage = self._coverage(wanted, field)
        if coverage is None:
            return False
        if coverage.is_whole(self._opening if from_opening else None):
            return True
        source = wanted.table.source
        if not isinstance(source, Grouped) or not source.aggregate or not (measured := source.aggregate.field):
            return False
        own = [c for r in self._readings for c in all_conditions(r.table) if c.field.origin == measured.origin]
        if not own:
            return False
        # Any filter on the measured column drops its empty cells, and a harmless filter drops more that do not matter.
        harmless = [c._replace(field=measured) for c in own if is_harmless(c, wanted, field)]
        narrowed = map(source.table.where, [Condition(measured, "not_equal_to", None), *harmless])
        fewest = min(narrowed, key=lambda rows: self._rows.size(rows) or math.inf)
        table = replace(wanted.table, source=replace(source, table=fewest))
        narrow = Coverage(
            self._rows, self._views(table.join.table), self._readings, wanted._replace(table=table), field
        )
        return [cell.value for cell in narrow.gold] == [cell.value for cell in coverage.gold] and narrow.is_whole(None)

    def holds_total(self, terms: Sequence[tuple[int, Reading]]) -> bool:
        """Whether the trace gives what some counts or sums add up to, each with its sign, without giving each."""
        coverages = [self._coverage(wanted, wanted.shown[0], ("count", "sum")) for _, wanted in terms]
        each = [coverage for coverage in coverages if coverage and len(coverage.gold) == 1]
        subjects = {wanted.table.join.table for _, wanted in terms}
        if len(each) < len(terms) or len(subjects) > 1 or len({coverage.measure for coverage in each}) > 1:
            return False
        parts = [part for coverage in each for found in coverage.parts.values() for part in found]
        return adds_up(parts, [(sign, coverage.gold[0]) for (sign, _), coverage in zip(terms, each, strict=True)])

    def from_rows(self, wanted: Reading, _field: Field) -> bool:
        """The fact is an aggregate, or the distinct values, of rows that were all shown."""
        source = wanted.table.source
        if not isinstance(source, Grouped):
            return False
        table, needed, measure = source.table, list(source.keys), source.aggregate
        if source.keep_order:
            table = table.inputs[0]
            needed = list(table.fields)
        elif measure and measure.field:
            needed.append(measure.field)
            table = table.where(Condition(measure.field, "not_equal_to", None))
        if measure and measure.operation == "count" and not source.keys and self._rows.size(table) == 1:
            # Reading one row does not show that it is the only one.
            return False
        # Repeats matter to a sum, a mean or a count of rows, and to nothing else.
        if measure and (measure.distinct or measure.operation in ("min", "max")):
            distinct = table.distinct(list(dict.fromkeys(needed)))
            if self._all_read(distinct, distinct.fields):
                return True
        if needed:
            return self._all_read(table, needed)
        fields = unlike_fields(table, self._readings, self._domain.description)
        return any(self._all_read(table, [field]) for field in fields)

    def from_other_aggregates(self, wanted: Reading, _field: Field) -> bool:
        """The fact is a mean whose sum and count are known, or an extreme that a sort put first."""
        source = wanted.table.source
        if not isinstance(source, Grouped) or source.keys or not source.aggregate:
            return False
        operation, column, distinct = source.aggregate
        if column and operation in ("min", "max"):
            return self._extreme_read(source.table.sorted_by(column, operation == "min"), column)
        if not column or operation != "mean":
            return False
        parts = [source.table.grouped((), Aggregate(part, column, distinct)) for part in ("sum", "count")]
        return all(self.holds(Reading(part, part.fields, 1)) for part in parts)

    def as_aggregate(self, wanted: Reading, field: Field) -> bool:
        """The fact is the sort key of the first row, or the value of the only row, which an aggregate gave."""
        table = wanted.table
        if wanted.rows == 1 and table.order and table.order[0].field == field:
            operations = ["min" if table.order[0].ascending else "max"]
        elif not table.inputs and self._rows.size(table) == 1:
            operations = ["min", "max", "sum", "mean"]
        else:
            return False
        results = (table.grouped((), Aggregate(operation, field)) for operation in operations)
        return any(self.read(Reading(result, result.fields, 1), result.fields[0]) for result in results)

    def group_by_group(self, wanted: Reading, _field: Field) -> bool:
        """The fact picks among groups, and each group's aggregate was computed by itself."""
        source = wanted.table.source
        if not isinstance(source, Grouped) or not source.keys or not source.aggregate:
            return False
        groups = LazyTable(source, wanted.table.fields)
        if not 1 < self._rows.size(groups) <= min(self._most, len(self._readings)):
            return False
        each, field = Reading(groups, groups.fields[-1:], self._most), groups.fields[-1]
        # What is left of the table after one guessed group is not known to be one group.
        return self.read(each, field) or self.from_parts(each, field, from_opening=False)

    def none_found(self, wanted: Reading, _field: Field) -> bool:
        """The fact is about no rows, and the question's own conditions were seen to leave none."""
        rows = wanted.table.inputs[0] if group_keys(wanted.table) == () else wanted.table
        if self._rows.size(rows):
            return False
        asked = list(all_conditions(rows))
        for view in self._views(rows.join.table):
            own = view.table.inputs[0] if group_keys(view.table) == () else view.table
            fair = all(any(is_same_test(view, c, rows, other) for other in asked) for c in own.conditions)
            if fair and not own.inputs and any(view.rows.values()) and not self._rows.size(own):
                return True
        return False

    def _seen_cells(self, wanted: Reading, field: Field) -> SeenCells:
        return SeenCells(self._rows, self._views(wanted.table.join.table), self._pointers, wanted, field)

    def _coverage(
        self, wanted: Reading, field: Field, operations: Sequence[str] = ("count", "sum", "min", "max")
    ) -> Coverage | None:
        """The trace's parts of a field, if the field is one of these aggregates as it was computed."""
        source, views = wanted.table.source, self._views(wanted.table.join.table)
        if not views or not isinstance(source, Grouped) or not (aggregate := source.aggregate):
            return None
        if aggregate.operation not in operations or field.origin != aggregate.result("").origin:
            return None
        return Coverage(self._rows, views, self._readings, wanted, field)

    def _views_about(self, subject: str) -> list[View]:
        readings = [reading for reading in self._readings if not self._repeats_opening(reading)]
        return views_of([*readings, *self._first_keys(subject)], subject, self._domain.description)

    def _first_keys(self, subject: str) -> Iterator[Reading]:
        """The sort key of each first row that was shown by name, if an aggregate gave the same rows' extreme."""
        name = (subject, self._domain.description.table(subject).named_by)
        shown = [reading for reading in self._readings if reading.rows and reading.shown]
        for table, fields, *_ in shown:
            if table.order and any((f.origin.table, f.origin.column) == name and not f.origin.steps for f in fields):
                key, ascending = table.order[0]
                extreme = replace(table, order=()).grouped((), Aggregate("min" if ascending else "max", key))
                if any(reading.table == extreme for reading in shown):
                    yield Reading(table, (key,), 1)

    def _repeats_opening(self, reading: Reading) -> bool:
        """Whether a result is the preview of a step that changed neither the rows nor their order."""
        table = reading.table
        if self._opening is None or not reading.counted or reading.rows != PREVIEW_ROWS:
            return False
        plain = isinstance(table.source, Join) and not table.order and reading.shown == table.fields
        if not plain:
            return False
        # Once one filter has dropped a row, the filters after it need not be counted.
        before = [r.table for r in self._readings if r.table.source == table.source]
        steps = sorted((t for t in before if t.conditions < table.conditions), key=lambda t: len(t.conditions))
        return all(self._rows.size(step) == self._rows.size(self._opening) for step in (*steps, table))

    def _all_read(self, table: LazyTable, fields: Sequence[Field]) -> bool:
        size = self._rows.size(table)
        enough = size <= sum(reading.rows for reading in self._readings)
        return enough and all(self.read(Reading(table, tuple(fields), size), field) for field in fields)

    def _extreme_read(self, ordered: LazyTable, column: Field) -> bool:
        """Whether the first row's value was read, or that of a row that ties with it."""
        cells = self._rows.cells(ordered, column, ordered.join.table, self._most)
        ties = sum(cell.value == cells[0].value for cell in cells)
        return bool(ties) and any(self._seen_cells(Reading(ordered, (column,), ties), column).found())


_RULES = (
    Provenance.read,
    Provenance.from_other_aggregates,
    Provenance.from_parts,
    Provenance.from_rows,
    Provenance.without_repeats,
    Provenance.as_aggregate,
    Provenance.group_by_group,
    Provenance.none_found,
)
