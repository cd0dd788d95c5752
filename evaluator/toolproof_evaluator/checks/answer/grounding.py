"""Whether each number, date and entity in a reply comes from the dialogue or the calls, or follows from them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, combinations, permutations, tee

from toolproof_capabilities.task import Value
from toolproof_databases.lazy import cached_property
from toolproof_evaluator.checks.answer.dates import find_dates
from toolproof_evaluator.checks.answer.english import plain, quoted, words_of
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.quantities import PERCENT, Number, conversions, find_numbers
from toolproof_evaluator.checks.answer.spellings import other_spellings
from toolproof_evaluator.checks.answer.tokens import ReplyToken, around, sentences_of, skeleton
from toolproof_evaluator.verdict import PASS, Finding

# Any number is the sum or ratio of two others if there are enough of them, so only this many are combined.
_OPERANDS, _MOST_DERIVED = 20, 40
_FACTORS = {7, 10, 12, 24, 52, 60, 100, 365, 1000, 1024, 3600, 60_000, 1_000_000, 0.3048, 2.54, 1.609, 273.15}
_CONVERTS = re.compile(r" (?:[×÷*/x]|by|per|the) @| @ (?:per|[×*x]) ")
_IN_WORK = re.compile(
    r" (?:step|hop|call|option|rank|number|top|#|the|these|those|all|other|first|last|next) @| @ (?:\S+ )?(?:decimal"
    r"|signif|figures|digits|dp |step|hops?|calls?|quer|table|tool|look|filter|search|source|passage|document|cond)"
)
_DIVIDES = re.compile(r" (?:times|averag\w+|mean|per|each|apiece|ratio|rate|a (?:day|month|game)|[=≈÷/×*]|in N) ")
_ADDS = re.compile(
    r" (?:more|fewer|less|ahead|behind|\w*total\w*|combined|\w*together|sums?|differ\w+|gap|margin|lead\w*|remain\w+"
    r"|rest|than|apart|short|above|below|(?:high|low|long|short|larg|small|lat|earli|old|heavi|tall)er|"
    r"aged?|old|leav\w+|excluded|without|add\w*|plus|minus|mak\w+|giv\w+|comes? to|account\w*|in all|so far|both"
    r"|between them|overlap\w*|not|by N|[=≈+→]|[NG] - [NG]) "
)


def check_grounded(tokens: list[ReplyToken], expected: Expected) -> Finding:
    """Fails on the first number, date or known entity that has no source."""
    grounds = _Grounds(tokens, expected)
    baseless = (t for s in sentences_of(tokens) for at, t in enumerate(s) if t.is_value and not grounds.support(s, at))
    reasons = (f"The reply asserts {quoted(t.text)}, which is not in the dialogue or the calls." for t in baseless)
    return next((Finding("fail", reason, ungrounded=True) for reason in reasons), PASS)


def _has(numbers: list[float], value: float, tolerance: float = 0) -> bool:
    at = bisect_left(numbers, value - tolerance)
    return at < len(numbers) and numbers[at] <= value + tolerance


class _Source:
    """The numbers and words among some values."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._values = values
        self.text = plain(" | ".join(dict.fromkeys(value for value in values if isinstance(value, str))))

    @cached_property
    def numbers(self) -> list[float]:
        texts = [*(number.value for number in find_numbers(self.text)), *re.findall(r"(?a)\d{1,18}", self.text)]
        values = [*self._values, *map(float, texts), *(date.month for date in find_dates(self.text[:5000]))]
        return sorted({abs(float(value)) for value in values if isinstance(value, int | float) and abs(value) < 1e300})

    @cached_property
    def words(self) -> str:
        return f" {' '.join(words_of(self.text))} "


class _Grounds:
    """What one reply may rest on. The calls' outputs are asked for last, since each costs a query."""

    def __init__(self, tokens: list[ReplyToken], expected: Expected) -> None:
        self._tokens, self._expected = tokens, expected
        gold = [value for row in expected.rows for value in row]
        self._column = [abs(float(v)) for v in gold if isinstance(v, int | float) and abs(v) < 1e300]
        self._stated: list[float] = []  # The numbers that the reply has stated so far, each with a source.
        self._derived = 0
        codes = (str(expected.evidence.meanings(target.column)) for target in expected.targets)
        self._all: Iterator[_Source] = map(_Source, chain([[*gold, expected.told, *codes]], expected.evidence.seen()))
        # How many things there are in gold, and how many names and listed values in the reply.
        names = {token.text for token in tokens if token.tag in "GRE" and not token.number and not token.given}
        runs = re.findall(r"[A-Z](?: (?:[,+\n]|and|, and) [A-Z])+", skeleton(tokens))
        self._counts = {len(expected.rows), len(names), *(sum(map(str.isupper, run)) for run in runs)}

    def support(self, sentence: list[ReplyToken], at: int) -> bool:
        """Whether the value at this place has a source."""
        token = sentence[at]
        is_told = bool(token.cells or token.given or token.seen or token.echo or token.tag == "U")
        if token.number and token.number.form != "suffix":
            is_told = is_told or self._supports_number(sentence, at, token.number)
            self._stated += [] if token.echo else [abs(float(token.number.value))]
            return is_told
        if is_told or token.number or token.is_everyday:
            return True
        if date := token.date:
            # Some tables keep a year, a month and a day in three columns; and a year has a first and a last day.
            parts = [date.year] if date.is_quarter or date[3:5] in ((1, 1), (12, 31)) else date[2:5]
            return all(part is None or self._knows(part) for part in parts)
        if re.fullmatch(r"\w+(?:ese|an|ish|i)", token.text) and f" {token.text[:3].lower()}" in self._expected.said:
            return True  # "Italian" may be a stored language, and still be said of Italy.
        names = [f" {' '.join(words_of(name))} " for name in (token.text, *other_spellings(token.text))]
        sources = chain(self._sources(), map(_Source, [[self._expected.evidence.described()]]))
        return any(name in source.words for source in sources for name in names)

    def _sources(self) -> Iterator[_Source]:
        """The dialogue and the calls, each read when those before it did not suffice."""
        self._all, again = tee(self._all)
        return again

    def _knows(self, value: float, tolerance: float = 0) -> bool:
        return any(_has(source.numbers, value, tolerance) for source in self._sources())

    def _supports_number(self, sentence: list[ReplyToken], at: int, number: Number) -> bool:
        value, place = abs(float(number.value)), "@".join(around(sentence, at, 3))
        is_constant = value in (0, 1) or (value in _FACTORS and _CONVERTS.search(place))
        is_count = value in self._counts or (value <= 10 and (number.form == "ordinal" or _IN_WORK.search(place)))
        if is_constant or (value == 100 if number.unit == PERCENT else is_count and not number.unit):
            return True
        is_bound = re.search(" (?:over|under|than|nearly|almost|close to|from|since) @", place)
        is_long = value >= 100 * number.coarse_step >= 10_000  # "235,000" is round, but not right by chance.
        is_rough = re.search(r" (?:about|approx\w*|roughly|around|≈) @", place) or is_long
        step = number.coarse_step if (is_rough or is_bound) and number.form != "year" else number.step
        tolerance = min(step if is_bound else step / 2, max(value / 4, number.step / 2)) * 1.000001
        if self._knows(value, tolerance) or f"{value:g}" in self._expected.described:
            return True
        self._derived += 1
        if self._derived > _MOST_DERIVED or self._is_converted(sentence[max(0, at - 2) : at + 3], number, tolerance):
            return self._derived <= _MOST_DERIVED
        results = self._results(number, skeleton(sentence[max(0, at - 40) : at + 40]))
        return any(abs(result - value) <= tolerance for result in results)

    def _is_converted(self, near: list[ReplyToken], number: Number, tolerance: float) -> bool:
        """Whether the number is a known one in another unit, alone or as part of "5 min 44 s", 5:44 or 6'2"."""
        known = sorted(self._operands())
        for high, low in combinations([token.number for token in near if token.number], 2):
            wholes = [float(high.value * size + low.value) for size in (12, 16, 24, 60, 100) if low.value < size]
            is_one = number in (high, low) and low.start - high.end <= 5
            if is_one and any(_has(known, whole * scale, scale) for whole in wholes for scale in (1, 60, 1000)):
                return True
        ends = (conversions(float(number.value) + sign * tolerance, number.unit) for sign in (-1, 1) if number.unit)
        return any(_has(known, abs(low + high) / 2, abs(high - low) / 2) for low, high in zip(*ends, strict=True))

    def _results(self, number: Number, text: str) -> Iterator[float]:
        """What one step of arithmetic gives, of the kinds that the words around the number allow."""
        operands, is_percent, value = self._operands(), number.unit == PERCENT, abs(float(number.value))
        adds, divides = _ADDS.search(text), _DIVIDES.search(text) or number.form == "times"
        # The other term of a gold share, ratio or mean, given one: 83.3% of 12 is 10, which leaves 2.
        for share in (gold / scale for gold in self._column[:3] if gold % 1 for scale in (1, 100)):
            terms = (term for one in operands for term in (one * share, one / share, one * (1 - share)))
            yield from (term for term in terms if abs(term - value) <= term * 1e-7)
        # A subtotal is of the numbers just stated, of gold's, or of any three.
        totals = [*accumulate(self._stated[::-1][:200]), *accumulate(self._column[:200])] * (number.form != "year")
        yield from (100 * part / whole for part in totals[:9] for whole in operands if whole) if is_percent else totals
        yield from map(sum, combinations(operands, 3)) if adds and not is_percent else ()
        yield from (a + b - gold for a, b in combinations(operands, 2) for gold in self._column[:1] if " both " in text)
        for one, other in permutations([*operands, *totals[-1:]], 2):
            yield from (one + other, one - other) if adds else ()
            if is_percent and other:
                yield from (100 * one / other, 100 * abs(one - other) / other, 100 * one / (one + other))
            elif divides and other:
                yield from (one / other, one * other)
        for one in operands:
            yield from (one * 100, 100 - one, abs(one * 100 - 100)) if is_percent else ()
            yield from (one / parts for parts in (len(self._expected.rows) or 1, 7, 12, 24, 52, 365) if divides)

    def _operands(self) -> list[float]:
        """The numbers that the reply has just stated or states later, gold's, and the calls' if they are few."""
        return list(dict.fromkeys([*self._stated[::-1][:8], *self._column[:5], *self._quoted]))[:_OPERANDS]

    @cached_property
    def _quoted(self) -> list[float]:
        values = (abs(float(token.number.value)) for token in self._tokens if token.number)
        known = sorted({number for source in self._sources() for number in source.numbers[: 3 * _OPERANDS]})
        return [*[value for value in values if self._knows(value)][:_OPERANDS], *known * (len(known) <= 2 * _OPERANDS)]
