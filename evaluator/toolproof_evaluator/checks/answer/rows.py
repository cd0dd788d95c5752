"""Whether the gold values in a reply make up gold's rows."""

import re
from itertools import cycle, groupby, islice, pairwise, permutations

from toolproof_capabilities.task import Value
from toolproof_evaluator.checks.answer.english import content_stems, quoted
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.names import Cell
from toolproof_evaluator.checks.answer.tokens import ReplyToken, around, skeleton
from toolproof_evaluator.verdict import PASS, Finding


def missing_value(tokens: list[ReplyToken], expected: Expected) -> str:
    """A value of gold, quoted, that none of the tokens states; or nothing."""
    stated = {cell for token in tokens for cell in token.cells}
    return next((quoted(cell[1]) for row in expected.rows for cell in enumerate(row) if cell not in stated), "")


def match_rows(tokens: list[ReplyToken], golds: list[int], expected: Expected) -> tuple[Finding, set[int]]:
    """Whether the gold tokens at these places make up gold's rows, in order if ranked; and the places not used."""
    rows, width = list(dict.fromkeys(map(tuple, expected.rows))), len(expected.targets)
    rows_with: dict[Cell, list[int]] = {}
    for index, cell in ((index, cell) for index, row in enumerate(rows) for cell in enumerate(row)):
        rows_with.setdefault(cell, []).append(index)
    # A code and its meaning, "M (mid-market)", are one cell.
    glosses = {b for a, b in pairwise(golds) if b == a + 2 and tokens[b].remark and tokens[a].cells == tokens[b].cells}
    golds = [at for at in golds if at not in glosses or tokens[at].number]
    if (
        width == 2
        and golds
        and re.search(" (?:respectively|each|apiece|all|both) ", skeleton(tokens[golds[0] :], own=True))
    ):
        # In "A and B have 5 each" and "5 and 7, respectively", a run of names goes with the next run of numbers.
        runs = [list(run) for _, run in groupby(golds, key=lambda at: bool(tokens[at].number or tokens[at].date))]
        pairs = (islice(zip(cycle(a), cycle(b)), max(len(a), len(b))) for a, b in islice(pairwise(runs), 0, None, 2))
        golds = [at for run in pairs for pair in run for at in pair] or golds
    named = {at: _column_named(tokens, at, expected) for at in golds}
    order, spare, position = dict[int, None](), set(), 0
    while window := golds[position : position + width]:
        rarest = min(([index for cell in tokens[at].cells for index in rows_with[cell]] for at in window), key=len)
        fitting = [index for index in sorted(rarest) if _is_row(tokens, window, rows[index], named)]
        unused = [index for index in fitting if index not in order][:1]
        order |= dict.fromkeys(unused)
        spare |= set() if unused or (fitting and width > 1) else {window[0]}
        position += width if fitting else 1
    if lost := [", ".join(map(str, row)) for index, row in enumerate(rows) if index not in order]:
        return Finding("fail", f"The reply does not keep the row {quoted(lost[0])} together."), spare
    # The layout drops numbering that counts up from 1, so any that is left may give another order.
    ranks = [float(t.number.value) for t in tokens if t.number and not (t.cells or t.label or t.echo)][-len(rows) :]
    is_renumbered = ranks != sorted(ranks) == [*range(1, len(rows) + 1)]
    if expected.kind == "ranked" and (list(order) != sorted(order) or is_renumbered):
        return Finding("fail", "The reply has the right items in the wrong order."), spare
    return PASS, spare


def _is_row(tokens: list[ReplyToken], window: list[int], row: tuple[Value, ...], named: dict[int, int | None]) -> bool:
    """Whether these tokens are a row's cells. Two numbers may change places only if each says what it is."""
    for cells in permutations(enumerate(row)) if len(row) < 5 else [tuple(enumerate(row))]:
        pairs = list(zip(window, cells, strict=False))
        fits = len(pairs) == len(row) and all(c in tokens[at].cells and named[at] in (None, c[0]) for at, c in pairs)
        bare = [c[0] for at, c in pairs if tokens[at].number and named[at] is None and not isinstance(c[1], str)]
        if fits and bare == sorted(bare):
            return True
    return False


def _column_named(tokens: list[ReplyToken], at: int, expected: Expected) -> int | None:
    """The one column whose wording is beside a value: "59 losses", "losses: 59", and after another, "city: York"."""
    number, (before, after) = tokens[at].number, around(tokens, at, 7)
    targets = [t for t in expected.targets if (t.numbers if number else t.dates if tokens[at].date else t.is_text)]
    label = re.search(r" G (?:[,;|.\n] |and )*((?:[a-z]+ ){1,3})(: |= |is )?$", before)
    after, before = re.split(r" (?:[^a-z ]|and |with |in )", after)[0], re.split(r"[A-Z,;|.\n]| and ", before)[-1]
    if not (number or tokens[at].date):
        after, before = "", label[1] if label and (label[2] or tokens[at - 1].label) else ""
    for text in (after, before) if len(targets) > 1 else ():
        shared = {t.index: len(content_stems(text) & expected.columns[t.index]) for t in targets}
        if len(best := [index for index in shared if shared[index] == max(shared.values())]) == 1:
            return best[0]
    in_unit = [target.index for target in targets if number and number.unit and number.unit == target.unit]
    return in_unit[0] if len(in_unit) == 1 else None
