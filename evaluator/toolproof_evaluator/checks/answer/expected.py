"""What a reply is held against: gold, typed column by column, and the question that asked for it."""

import json
import re
from bisect import bisect_left
from math import inf

from toolproof_apis.query.outputs import leaves
from toolproof_capabilities.task import AnswerColumn, Gold, Task, Value
from toolproof_databases.lazy import cached_property
from toolproof_evaluator.checks.answer import english
from toolproof_evaluator.checks.answer.dates import Date, precision_asked, stored_date
from toolproof_evaluator.checks.answer.english import content_stems, plain, stem, with_synonyms, words_of
from toolproof_evaluator.checks.answer.evidence import Evidence
from toolproof_evaluator.checks.answer.quantities import (
    ANY_UNIT,
    PERCENT,
    SCALES,
    UNITS,
    Number,
    find_numbers,
    units_in,
)

_PLACES = re.compile(r"\b(\d|one|two|three|four|five|six) (?:decimal|dp\b)")
_WHOLE = re.compile(r"\bround.*(?:\bnearest (?!ten|hundred|thousand|million|cent\b)|\bwhole number)")
_SHARE = re.compile(r"(?:^|\b(?:wh\w+|give|as a|in) )(?:\S+ ){0,4}?(?:percent|%|(?:share|fraction|proportion|rate)\b)")
_COUNTED = re.compile(r"\b(?:how many(?: more| fewer| times as many)?|number of|count(?: all)? the)((?: \w+){1,4})")
_NEXT_SENTENCE = re.compile(r"(?<=[\w\")]{2}[.?])(?<!Inc\.|.[SM]t\.|.Co\.) (?=[A-Z])(?!Give one|List them|Round)")
_NEGATED = re.compile(rf"\b(?:{'|'.join(sorted(english.NEGATIONS))})\b(.*?)(?= and | that | with |[,.?]|$)")
_FILTERS = re.compile(r"at (?:least|most)|(?:than|above|below) the average|\w+ than \d")
_HEAD = re.compile(r"(?:^|, )(?=what|how|give|tell|find|i need|can you|count|show)(.*?)(?: among | that | with |,|$)")
_DISTINCT = frozenset({"different", "distinct", "unique"})
_OPERATIONS = [english.MEAN, english.TOTAL, english.GAP, english.RATIO, _DISTINCT, english.MOST, english.LEAST]
_UNIT = re.compile(rf"\b(?:in|how many(?: more| fewer)?|what) (?!(?:.|year|month|day|hour)\b)({ANY_UNIT})(?![\w'])")
_NUMERAL = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{0,17}[1-9])?")


class Expected:
    """Gold, the words that asked for it, and what else there was to know."""

    def __init__(self, task: Task, gold: Gold, evidence: Evidence) -> None:
        self.task, self.gold, self.rows, self.kind, self.evidence = task, gold, gold.answer, gold.meta.kind, evidence
        width, columns = len(self.rows[0]) if self.rows else 0, gold.meta.columns
        self.asked = plain(task.question).lower()
        self.question = _NEXT_SENTENCE.split(plain(task.question))[-1]  # Earlier sentences only lead up to it.
        self.last = self.question.lower()
        asked = self.asked.replace("n't", " not")
        self.negated = content_stems(" ".join(_NEGATED.findall(asked))) - content_stems(_NEGATED.sub("", asked))
        self.told = plain("\n".join([task.instructions, task.dialogue, *(f"{c.wording}; {c.unit}" for c in columns)]))
        """The dialogue, and what gold's columns are called and measured in. The next four are what is in it."""
        self.said = f" {' '.join(words_of(self.told))} "
        self.numbers = {abs(float(number.value)) for number in find_numbers(self.told)}
        self.units = set(units_in(self.told))
        used = [*(f"{c.table} {c.column}" for c in columns), *re.findall(r'"(\w+)"', gold.meta.sql)]
        self.stems = with_synonyms(content_stems(" ".join([self.told, *used])))
        phrases = [*(c.wording for c in columns), *re.findall(r"[A-Z]\w+(?: [A-Z]\w*)+", self.told)]
        initials = ["".join(word[0] for word in words_of(phrase)) for phrase in phrases]
        shorts = {short for word in initials for short in (word, word[:3], word[-2:]) if len(short) > 1}
        self.stems |= shorts | {f"{short}s" for short in shorts} | {stem(c.wording[:3]) for c in columns}
        sizes = (out.get("num_records") for out in gold.responses if isinstance(out, dict))
        self.steps = {str(step).casefold() for step in [*leaves([call.arguments for call in gold.calls]), *sizes]}
        """What gold's route passes through: its calls' arguments, and the sizes of its tables."""
        self.targets = [Target(n, columns[n] if n < len(columns) else AnswerColumn(), self) for n in range(width)]
        self.nouns = set[str]().union(*(target.nouns for target in self.targets))
        self.is_label = all(t.column.exact or t.is_year or not t.numbers for t in self.targets)  # It is no amount.
        self.senses = set(words_of(_FILTERS.sub("", self.last)))
        head = " ".join(_HEAD.findall(self.last)[-1:]) if not self.is_label and "which" not in self.senses else ""
        words, operations = words_of(head or _FILTERS.sub("", self.last)), _OPERATIONS[0 if head else -2 :]
        self.operation = next((same for word in words for same in operations if word in same), frozenset())
        self.columns = [content_stems(t.column.wording) - {stem("number"), stem("content")} for t in self.targets]

    def says(self, text: str) -> bool:
        """Whether the dialogue has a text's words, in that order."""
        return f" {' '.join(words_of(text))} " in self.said

    @cached_property
    def described(self) -> set[str]:
        """The stems of the words for the domain's tables and columns."""
        return with_synonyms(content_stems(self.evidence.described()))

    @cached_property
    def other_columns(self) -> set[str]:
        """The stems of what the domain's other amounts, dates and codes are called."""
        return content_stems(" ".join(self.evidence.wordings())) - with_synonyms(self.nouns.union(*self.columns))

    def is_foreign(self, word: str) -> bool:
        """Whether neither the dialogue nor plain reporting accounts for a word."""
        return stem(word) not in english.PLAIN_STEMS and stem(word) not in self.stems


class Target:
    """One column of gold, and the numbers and dates that state its values."""

    def __init__(self, index: int, column: AnswerColumn, expected: Expected) -> None:
        self.index, self.column, self.expected = index, column, expected
        self.values = list(dict.fromkeys(row[index] for row in expected.rows))
        self.asked = expected.asked if len(expected.rows[0]) == 1 else ""  # If it is about this column alone.
        self._about = f"{column.wording} {expected.asked}".lower()
        # A text is a number only in the usual spelling, unlike "007".
        read = ((json.loads(v) if isinstance(v, str) and _NUMERAL.fullmatch(v) else v, v) for v in self.values)
        numbers = [(n, v) for n, v in read if isinstance(n, int | float) and not isinstance(n, bool) and abs(n) < inf]
        self.numbers = sorted(numbers, key=lambda pair: pair[0])
        self.dates = [(date, value) for value in self.values if (date := stored_date(value))]
        self.precision = precision_asked(expected.asked, column.wording.lower(), [date for date, _ in self.dates])
        self.is_text = not self.dates and any(isinstance(value, str) for value in self.values)
        self.is_ratio = column.wording == "ratio" or bool(re.search(r"\bratio of\b|\btimes as\b", self.asked))
        is_label = (column.exact or re.search(r"\b(?:year|season|when)", self._about)) and "how many" not in self.asked
        self.is_year = bool(numbers and is_label) and all(isinstance(n, int) and 1500 <= n <= 2100 for n, _ in numbers)
        is_share = any(map(_SHARE.search, (column.wording, expected.asked.split(" that ")[0])))
        self._is_share = is_share and not self.is_ratio and not re.search("how (?:many|much)", self.asked)
        in_percent = re.search("percent|%", f"{column.unit} {self._about}")
        self._is_fraction = self._is_share and not in_percent and all(0 < abs(n) < 1 for n, _ in numbers)
        units = units_in(re.split(r" per (?!second|hour|cubic|mole)", plain(column.unit))[0])
        units = units or ([] if column.unit else [UNITS[name] for name in _UNIT.findall(self.asked)[::-1]])
        self.unit = units[0] if units else None  # Of "milligrams per 100 g", milligrams.
        scale = re.search(r"\bin (thousand|million|billion)s\b", f"in {column.unit} {self.asked}")
        self.scale = SCALES[scale[1]] if scale else 1
        places = [int(n.value) for digit in _PLACES.findall(expected.asked) for n in find_numbers(digit)]
        asked = [column.decimals, *places, 0 if _WHOLE.search(expected.asked) else None]
        self._decimals = next((decimals for decimals in asked if decimals is not None), None)

    @cached_property
    def nouns(self) -> set[str]:
        """The stems of the words that name what is asked for: what is counted, or else the column."""
        counted = _COUNTED.findall(self.asked) if self.numbers else []
        phrase = english.noun_phrase(counted[-1] if counted else "")
        # What is counted ends with its plural: "How many directors directed films?"
        phrase = re.sub(r"(?<=[^su]s) (?!\w+[^su]s\b).*", "", " ".join(phrase)).split()
        named = content_stems(" ".join([*phrase, self.column.wording * _DISTINCT.isdisjoint(phrase)])) - {"number"}
        named |= set() if self.unit else content_stems(self.column.unit.partition(" per ")[0])  # Such as "tokens".
        # A synonym that the question uses as well names something else there: "How many films have 10 titles?"
        return named | (with_synonyms(named) - content_stems(self.asked))

    def stated_by_date(self, date: Date) -> list[Value]:
        """The values that a date states. It may leave out a year that the dialogue gives."""
        dated = (pair for pair in self.dates if pair[0].year == date.year or pair[0].year in self.expected.numbers)
        return [value for gold, value in dated if date.day in (None, gold.day) and date.states(gold, self.precision)]

    def stated_by_number(self, number: Number) -> list[Value]:
        """The values that a number states, in a unit that they may have."""
        if self.dates and number.form == "year" and self.precision == "year":
            return self.stated_by_date(Date(0, 0, int(number.value), None))
        if number.sign_word and not re.search(rf"how (?:\w+ ){{1,3}}{number.sign_word}", self.expected.asked):
            number = number._replace(value=-abs(number.value))
        if number.unit == PERCENT and self._is_fraction:  # A share of 1 may be given as a percentage.
            number = number._replace(value=number.value / 100, step=number.step / 100, unit=None)
        # Gold of 9,933 "in thousands" is also "9.93 million" and "9,933,000".
        is_in_full = number.form == "scaled" or all(abs(number.value) > 30 * abs(n) for n, _ in self.numbers[:50])
        scale = self.scale if is_in_full else 1
        at = bisect_left(self.numbers, float(number.value) / scale, key=lambda pair: pair[0])
        # A round number that the dialogue has is copied from there, and is no rounding of gold.
        is_exact = self.column.exact or (number.coarse_step > number.step and number.value in self.expected.numbers)
        near = self.numbers[max(0, at - 3) : at + 3] if self._allows(number) else []
        return [v for gold, v in near if number.states(gold * scale, is_exact or gold is not v, self._decimals)]

    def _allows(self, number: Number) -> bool:
        """Whether a value of this column may be written in the number's form and unit."""
        if number.form in ("suffix", "ordinal"):
            return self.column.exact or bool(re.search(r"\b(?:which|rank|place|position)", self.asked))
        if number.form == "padded" and isinstance(self.values[0], str):
            return False
        if number.unit is None:
            return number.form != "times" or bool(re.search(r"\b(?:ratio|times|factor)\b", self._about))
        if self.unit:
            # "Pounds" are money too, and "degrees" a temperature.
            loosely = {"gbp": "pound", "celsius": "degree", "fahrenheit": "degree"}.get(self.unit.name)
            loosely = "percent" if self.column.unit == "grams per 100 g" else loosely
            return number.unit == self.unit or number.unit.name == loosely
        if number.unit == PERCENT:
            return self._is_share
        is_pure = _COUNTED.search(f"{self.asked}; {self.column.wording}") or self.is_year or self.is_ratio
        is_pure = is_pure or bool(self.column.unit) or self.column.exact
        # A unit that the domain has for another column is that column's.
        is_known = number.unit in self.expected.units or number.unit.family == "money" or number.unit == UNITS["°"]
        is_pure = is_pure or (not is_known and number.unit in units_in(self.expected.evidence.described()))
        return not is_pure or stem(number.unit.name) in self.nouns
