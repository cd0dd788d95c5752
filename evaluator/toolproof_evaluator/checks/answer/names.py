"""Finding names in a text: gold's, in any spelling that identifies one and no rival, and the others that are known."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from toolproof_capabilities.task import Value
from toolproof_databases.lazy import cached_property
from toolproof_evaluator.checks.answer.dates import MONTHS
from toolproof_evaluator.checks.answer.english import FUNCTION_WORDS, PLAIN_STEMS, WORD, plain, stem, words_of
from toolproof_evaluator.checks.answer.evidence import Names, key_of
from toolproof_evaluator.checks.answer.expected import Expected, Target
from toolproof_evaluator.checks.answer.spellings import other_spellings, respelled

Cell = tuple[int, Value]  # A column of gold, and one of its values.
_NULLS = ("null", "none", "n/a", "unknown", "no value", "not recorded", "not listed", "missing", "blank", "empty")
_FIRM = re.compile(r"\b(?:manufacturer|maker|company|vendor|publisher|supplier)")
# Without one of these, a name is another name: "Virginia", "Rocky", "billable".
_ESSENTIAL = re.compile(r"(?:north|south|east|west)\w*|new|non|not|no|other|upper|lower|plus|minus|jr|[ivx]+|.*\d.*")
_JOINERS = frozenset({"the", "of", "in", "on", "and", "at"})
_BOUND = re.compile(r"\b(?:before|after|since|than|from|between|and|or|until|to|least|most) \d{3,}|\d+ (?:or|and) ")
_GLUED_AFTER = re.compile(r"[.:@]\w|(?<=\d)[-/]\d+\b|-(?:north|south|east|west|[A-Z][a-z]|[A-Z]\b)")
_GLUED_BEFORE = re.compile(r"(?:\w[.@]|\d:|(?i:north|south|east|west|non)-|(?:New|North|South|East|West) )\Z")


class Words(NamedTuple):
    """A text, its words in lower case, and where each stands. In an answer, case says nothing of what is a name."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    is_answer: bool

    def spelt(self, first: int, name: str) -> tuple[int, int] | None:
        """Where a name is, if the text has it here to the letter, with any marks that it starts or ends with."""
        word = WORD.search(name := plain(name).strip())
        start = max(0, self.spans[first][0] - (word.start() if word else 0))
        return (start, start + len(name)) if self.text.startswith(name, start) else None

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Where a run of words is, up to the end of any bracket that opened among them."""
        start, end = self.spans[first][0], self.spans[stop - 1][1]
        return start, end + (self.text.startswith(")", end) and "(" in self.text[start:end].rpartition(")")[2])

    def name_at(self, first: int, stop: int, name: str, *, is_gold: bool) -> tuple[int, int] | None:
        """Where words that have a name's key are, unless they are a list, part of a code or ordinary words here."""
        exact = self.spelt(first, name)
        start, end = exact if exact and exact[1] >= self.spans[stop - 1][1] else self.span(first, stop)
        text, words = self.text[start:end], self.words[first:stop]
        slash = "/" * (is_gold and name.lower().islower())  # "1, 2" is not "1/2".
        breaks = re.findall(r"[,;|\n]" if slash else r"[,;|\n(]", text)
        is_list = len(breaks) > len(re.findall(rf"[,;|\n({slash}]", name))
        is_list |= not is_gold and any(mark in text and mark not in name for mark in ";\n")
        before, after = self.text[max(0, start - 6) : start], self.text[end : end + 2]
        # A code is another code with one more part, or with another sign: "grid-layout-2", "J1006-82".
        marks = "-_" + "/" * ("/" in name) if re.fullmatch(r"(?=.*[A-Za-z])\S+[-_/]\S+", name) else ""
        edges = before[::-1][:2], after, text[-1:] + after[:1]
        is_other = any(pair[:1] in marks and pair[1:].isalnum() for pair in edges)
        is_other |= len({bool(re.search(r"\d ?\+ ?\d", one)) for one in (text, name)}) > 1
        is_other |= text.upper() == "N/A" != name.upper() or (before[-2:].strip() == "-" and name[0].isdigit())
        if is_list or is_other or _GLUED_AFTER.match(self.text, end) or _GLUED_BEFORE.search(before):
            return None
        if is_gold and self.is_answer:
            is_ordinary = all(word in FUNCTION_WORDS or word == "no" for word in words) and len(self.words) > 2
        else:
            is_ordinary = all(stem(word) in PLAIN_STEMS or len(word) == 1 or word in ("no", "don") for word in words)
        runs_on = re.match(r" (?!and |is |has |or )[a-z\d]|'", self.text[end : end + 5])
        opens = self.text[max(0, start - 4) : start].rstrip(" ")[-1:] in ("", ".", "\n", "!", "?")
        if name.islower() or self.is_answer:
            is_name = not runs_on or words[0] not in FUNCTION_WORDS or text == name != text.lower()
        else:
            is_lone = (opens or text == "I") and len(words) == 1 and (runs_on or not is_gold)
            is_name = bool(exact or (name.endswith("|") and text.istitle())) and not is_lone
        return (start, end) if is_name or not is_ordinary else None


class GoldNames:
    """The texts that state the values of one column of gold."""

    def __init__(self, target: Target, expected: Expected, reply: str) -> None:
        self._target, self._expected, self._reply = target, expected, reply
        self._values: dict[str, list[tuple[str, Value]]] = {}
        for value in target.values:
            for text in filter(str.strip, dict.fromkeys(self._spellings(value))):
                self._values.setdefault(key_of(words_of(text)), []).append((text, value))
        self.own = Names(text for found in self._values.values() for text, _ in found)
        texts = [v for v in target.values if target.is_text and isinstance(v, str) and re.search(r"[^\W\d]", v)]
        self._parts = {text: {respelled(word): word for word in words_of(text)} for text in texts}
        self._told = set(map(respelled, _BOUND.sub("", expected.said).split()))
        self._having: dict[str, set[str]] = {}
        for text, part in ((text, part) for text, parts in self._parts.items() for part in parts):
            self._having.setdefault(part, set()).add(text)

    @cached_property
    def rivals(self) -> Names:
        """The column's stored values, gold's among them."""
        return self._expected.evidence.rivals(self._target.column) if self._target.is_text else Names()

    @cached_property
    def meanings(self) -> dict[str, str]:
        """What each code stands for, gold's and its rivals'."""
        target = self._target
        asks = target.values in ([0], [1], ["Y"], ["N"]) and re.match("(is|are|was|were|does|did|has) ", target.asked)
        if asks or all(isinstance(value, bool) for value in target.values):
            return {"True": "yes", "False": "no"} | ({"1": "yes", "0": "no", "Y": "yes", "N": "no"} if asks else {})
        if target.numbers and (target.column.wording.endswith("month") or re.search("wh(at|ich) month", target.asked)):
            return {str(n): month for n, month in enumerate(MONTHS, 1)}
        return self._expected.evidence.meanings(target.column)

    def exact(self, words: Words) -> Iterator[tuple[tuple[int, int], Value]]:
        """Where the text has a value's own words. A rival with the same words makes marks and case count."""
        for first, stop, key in self.own.find(words.words):
            for text, value in self._values[key]:
                if span := words.name_at(first, stop, text, is_gold=True):
                    stored, own = self.rivals.by_key.get(key, ()), words.spelt(first, str(value)) or (0, 0)
                    others = [words.spelt(first, name) or (0, 0) for name in stored if name != str(value)]
                    if not any(other[1] > own[1] or not (own[1] or str(value) in stored) for other in others):
                        yield span, value
        for text, value in self._values.get("", ()):
            alone = re.finditer(rf"(?<![^\s\"'`(]){re.escape(text)}(?![^\s\"'`),;.])", words.text)
            yield from ((match.span(), value) for match in alone)

    def loose(self, words: Words) -> Iterator[tuple[tuple[int, int], Value, float]]:
        """Where a run of a name's words identifies it, respelled, reordered or cut short; and the share that it has."""
        parts = [*map(respelled, words.words[: 1000 + 8 * len(self._parts)])] if self._having else []  # To bound time.
        first, said = 0, {*parts, *map(respelled, words_of(self._reply[:2000] if parts else ""))}
        while first < len(parts):
            names, stop = self._having.get(parts[first], set()) if parts[first] not in _JOINERS else set(), first + 1
            for at in range(first + 1, len(parts)) if names else ():
                gap = words.text[words.spans[at - 1][1] : words.spans[at][0]]
                still = names & self._having.get(parts[at], set()) if parts[at] not in parts[first:at] else set()
                # A comma cuts a name that is in its own order if a part is a rival: "Alternative, Punk".
                is_cut = "," in gap and any(map(self.rivals.spellings, words.words[first : at + 1]))
                is_cut = is_cut and all("," not in n and parts[first] == next(iter(self._parts[n])) for n in still)
                ends = is_cut or ";" in gap or "\n" in gap or ("," in gap and all(n.islower() for n in still))
                if ends or at > stop + 2 or not (still or parts[at] in _JOINERS - {"and"}):
                    break
                names, stop = (still, at + 1) if parts[at] not in _JOINERS else (names, stop)
            found = [name for name in names if len(names) < 4 and self._identifies(words, first, stop, name, said)]
            if len(found) == 1:
                own = self._parts[found[0]].keys() - _JOINERS
                yield words.span(first, stop), found[0], len(own & {*parts[first:stop]}) / len(own)
            first = stop

    def _identifies(self, words: Words, first: int, stop: int, name: str, said: set[str]) -> bool:
        """Whether these words, with those that the dialogue and the rest of the reply supply, fit no other name."""
        own = {part: word for part, word in self._parts[name].items() if word not in _JOINERS}
        kept = [own[part] for part in map(respelled, words.words[first:stop]) if part in own]
        # A list need say only once what its names share, "barred and unbarred spirals", but may not swap their parts.
        heard = self._told | {part for part in said if len(self._parts) == 1 or len(self._having.get(part, ())) != 1}
        dropped = [word for word in own.values() if word not in kept]
        lost = [word for word in dropped if respelled(word) not in heard]
        text = words.text[slice(*words.span(first, stop))]
        jumps = sum(one > other for one, other in pairwise(map([*own.values()].index, kept)))
        is_jumbled = jumps > (" " in name) and ", " not in name
        if is_jumbled or not words.name_at(first, stop, f"{name},,|", is_gold=words.is_answer or not lost):
            return False
        if dropped and len(self._parts) < 4 and self._told >= {*map(respelled, kept)} and not self._told >= own.keys():
            return False
        if lost and not self._may_shorten(name, kept, lost, text.title() if words.is_answer else text):
            return False
        # A rival with all of gold's words and more, "Greatest Hits II", would be named by one of those.
        holders = (other for other in islice(self.rivals.holding(kept), 200) if other != name and (dropped or jumps))
        others = ({*map(respelled, words_of(other))} - _JOINERS for other in holders)
        others = (other for other in others if not other > own.keys())
        # Asked about Poland, "Play" is "Play (Poland)", unless a word says that another one is meant.
        known = said if said.issuperset(own) else said | self._told
        return not any(other <= known or (lost and other >= own.keys() & known) for other in others)

    def _may_shorten(self, name: str, kept: list[str], dropped: list[str], text: str) -> bool:
        """Whether some of a name's words can stand for it at all."""
        # "New" belongs to "York", so the two may go together.
        bound = {a for a, b in pairwise(words_of(name)) if b in dropped and a.isalpha() and name.istitle()}
        stored = self._expected.evidence.stored(self._target.column)
        is_list = bool(stored and stored.role == "detail" and re.search("[/,;&]| and ", name))
        is_list = is_list or (" and " in name and words_of(name)[0] in dropped)
        is_whole = name.startswith(f"{text} (")
        is_essential = "".join(kept).isdigit() or any(map(_ESSENTIAL.fullmatch, {*dropped} - bound)) > is_whole
        # "Troyes" is a town, and so no short name of the district around it.
        if is_list or is_essential or len(self.rivals.by_key) < 2 or self._expected.evidence.entities().spellings(text):
            return False
        rare = [w for w in dropped if not self._expected.says(w) and len([*islice(self.rivals.holding([w]), 2)]) < 2]
        if any(word.islower() and word not in FUNCTION_WORDS and len(word) > 3 for word in name.split()):
            return len(kept) >= max(2, len(rare)) or not rare
        # The first words of a title are more often another work's title than a short name.
        if "title" in self._target.column.wording and not re.match(rf"(?i)(The )?{re.escape(text)}(:| [(/-])", name):
            return False
        # The first word of two is a first name, unless the second is one that rivals have too: "Envoy Air".
        is_first = len(kept) == len(dropped) == 1 and words_of(name)[-1:] == rare
        is_first = is_first and not _FIRM.search(self._target.column.wording + self._target.asked)
        is_worded = is_whole or text.isupper() or any(len(word) > 2 and word not in FUNCTION_WORDS for word in kept)
        return is_worded and not (text.islower() or is_first)

    def _spellings(self, value: Value) -> Iterator[str]:
        target, meaning = self._target, self.meanings.get(str(value), "")
        is_count = "how many" in target.asked or target.column.meanings == {"0": "none"}
        yield from (meaning, *re.split(r" \(|\)", meaning), *_NULLS * (value in (None, "")))
        if target.dates and target.precision == "month" and str(value)[:4] in self._expected.said:
            yield from (month for n, month in enumerate(MONTHS, 1) if str(value)[5:7] == f"{n:02}")
        elif isinstance(value, bool | str) and not target.dates and not any(v == value for _, v in target.numbers):
            is_code = value in ("US", "USA") and "code" in target.asked
            yield from (str(value), *(() if is_code else other_spellings(str(value))))
            if re.fullmatch("[a-z]+ [a-z]+", str(value)) and len(target.values) == 1:
                yield "" if any(map(self.rivals.spellings, str(value).split())) else str(value).replace(" ", ", ")
        elif value in (0, 1, 2) and (is_count or target.is_ratio):
            yield ("none", "once", "twice")[int(value)]
