"""A text as tokens, in which each value is resolved against gold's types and its columns' stored values.

The readers see these tokens and never the text, so the commas and the "not" inside a name are never read as grammar.
A token's tag is its word in lower case, its mark, or one of these capitals:

    G  a value of gold            N  another number       E  a name from the calls or the domain
    R  a rival name               D  another date         U  an unknown name
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import chain, islice

from toolproof_evaluator.checks.answer.dates import Date, find_dates
from toolproof_evaluator.checks.answer.english import DOUBTS, NEGATIONS, PLAIN_STEMS, WORD, stem, words_of
from toolproof_evaluator.checks.answer.evidence import Evidence, Names
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.names import Cell, GoldNames, Words
from toolproof_evaluator.checks.answer.quantities import Number, find_numbers
from toolproof_evaluator.checks.answer.spellings import written_out

# What is read of one reply, beyond what gold itself takes. These bound the time that any reply can cost.
MOST_VALUES, MOST_TOKENS = 500, 3_000

_PIECE = re.compile(rf"(?P<word>{WORD.pattern})|\.\.\.?|[-=]>|!=|\^-?\d|\n+|(?<= )\*(?= )|[^\w\s\"'`*]")
_TAGS = {"[": "(", "]": ")", "{": "(", "}": ")", "->": "→", "=>": "→", "~": "≈", "!=": "≠", "&": "and"}
_TAGS |= {"^2": "^", "^3": "^"}
_ABBREVIATION = re.compile(r"[a-z]|approx|nr|dir|vs|[md]rs?|st|inc|co|corp|ltd|jr|avg|ft|lbs?|oz")
_NEVER_NAMES, _ENDINGS = NEGATIONS | DOUBTS | {"unknown", "upwards"}, ("ing", "ly", "ed", "est", "able")
_LEADS_TO_NAME = frozenset({"than", "above", "below", "behind", "as", "like", "alongside"})
_OFFER = re.compile(
    r" (?:let me know|would you like|do you want|want me to|shall i|should i|if you (?:would )?(?:like|want|need)"
    r"|feel free|happy to|hope (?:that|this)|anything else|i can (?:also|list|pull|look|show|break|give)) |^ want "
)


class TooMuchToReadError(Exception):
    """A reply is past `MOST_VALUES` or `MOST_TOKENS`."""


@dataclass(slots=True, eq=False)
class ReplyToken:
    """A word, a mark or a value."""

    tag: str
    start: int
    end: int
    text: str = ""
    cells: frozenset[Cell] = frozenset()
    number: Number | None = None
    date: Date | None = None
    share: float = 1  # How many of its gold name's words it has.
    is_everyday: bool = False  # It is a stored name, and also an ordinary word.
    rival: bool = False  # It is of the type of one of gold's columns, but is not gold.
    given: bool = False  # The dialogue has this value.
    seen: bool = False  # The calls have it.
    step: bool = False  # Gold's route passes through it.
    echo: bool = False  # It is in a run of three or more words that repeats the dialogue.
    label: bool = False  # It is in a table's header or a JSON key.
    remark: bool = False  # It is in brackets.
    bold: bool = False

    @property
    def is_value(self) -> bool:
        return self.tag.isupper()

    @property
    def is_word(self) -> bool:
        return self.tag[0].isalnum() and not self.tag.isupper()


def skeleton(tokens: Sequence[ReplyToken], *, own: bool = False) -> str:
    """The tags, with a space on either side of each, for patterns to read. If `own`, without the echoes."""
    return f" {' '.join([token.tag for token in tokens if not (own and token.echo)])} "


def around(tokens: Sequence[ReplyToken], at: int, reach: int = 5) -> tuple[str, str]:
    """The skeletons of what comes just before and just after a token."""
    return skeleton(tokens[max(0, at - reach) : at]), skeleton(tokens[at + 1 : at + 1 + reach])


def sentences_of(tokens: list[ReplyToken]) -> list[list[ReplyToken]]:
    """The sentences and lines, without offers of more help, which assert nothing."""
    sentences: list[list[ReplyToken]] = [[]]
    for token in tokens:
        if sentences[-1] or token.tag not in ".!?\n":
            sentences[-1].append(token)
        if sentences[-1] and token.tag in (".!?\n" if not token.remark else "\n"):
            sentences.append([])
    return [s for s in sentences if s and (not _OFFER.search(skeleton(s)) or any(token.cells for token in s))]


class Tokeniser:
    """Reads the parts of one reply against one gold."""

    def __init__(self, expected: Expected, reply: str) -> None:
        self.expected = expected
        self.names = [GoldNames(target, expected, reply) for target in expected.targets]
        self._seen = cache(partial(_names_in_calls, expected.evidence))
        room = sum(len(str(value)) // 4 + 2 for row in expected.rows for value in row)
        self._tokens_left, self._values_left = MOST_TOKENS + 3 * room, MOST_VALUES + room

    def is_value(self, text: str) -> bool:
        """Whether a short text, such as a JSON key, is a number or a value of gold."""
        return text[:1].isdigit() or any(names.own.spellings(text[:200]) for names in self.names)

    def read(self, text: str, *, is_answer: bool = False, is_working: bool = False) -> list[ReplyToken]:
        """The tokens of a laid-out text. Working is only grounded, so names in it need no look at the outputs."""
        if not text.strip():
            return [ReplyToken("\n", 0, 1, "\n")] if text else []
        text = reduce(written_out, self.expected.targets, text)
        pieces = list(islice(_PIECE.finditer(text), self._tokens_left))
        self._tokens_left -= len(pieces)
        bare = re.sub("⟦[^⟧]*⟧", lambda label: " " * len(label[0]), text)
        found = [piece for piece in pieces if piece.lastgroup and bare[piece.start()] != " "]
        words = Words(bare, [_TAGS.get(w[0]) or w[0].casefold() for w in found], [w.span() for w in found], is_answer)
        # Working in the dialogue's own words has nothing to ground, so no column is indexed for it.
        has_names = not is_working or bool(self._unexplained(words, []))
        candidates = list(islice(self._candidates(words, has_names), 2 * self._values_left if self._tokens_left else 0))
        candidates += islice(self._other_names(words, candidates, is_working), 2 * self._values_left - len(candidates))
        if not self._tokens_left or len(candidates) == 2 * self._values_left:
            raise TooMuchToReadError
        values: dict[tuple[int, int], ReplyToken] = {}
        taken = bytearray(len(text))
        # The longest wins, and of two as long the one that was found first.
        for token in sorted(candidates, key=lambda token: token.start - token.end):
            if taken.find(1, token.start, token.end) < 0:
                taken[token.start : token.end] = b"\1" * (token.end - token.start)
                token.text, values[token.start, token.end] = text[token.start : token.end], token
            elif (same := values.get((token.start, token.end))) and same.cells:
                same.cells, same.number = same.cells | token.cells, same.number or token.number
        self._values_left -= len(candidates) // 2
        # A value may end inside a word, as 284 does in "284+".
        spans = ((taken.find(0, *piece.span()), piece.end()) for piece in pieces)
        rest = ((text[start:end].rstrip("\n") or "\n", start, end) for start, end in spans if start >= 0)
        others = [
            ReplyToken(_TAGS.get(piece) or piece.casefold()[:40], start, end, piece) for piece, start, end in rest
        ]
        tokens = self._in_context(sorted([*values.values(), *others], key=lambda token: token.start), text)
        for token in [token for token in tokens if token.tag == "U" and not is_working][:50]:
            # Part of a name, "O'Hare", is a rival if a rival has it, and otherwise as known as all of it.
            part = words_of(token.text)
            is_own = any(any(names.own.holding(part)) for names in self.names)
            token.rival = not (is_own or token.step) and any(any(names.rivals.holding(part)) for names in self.names)
            if any(self._seen(True).holding(part)):
                token.tag = "R" if token.rival else "E"
        self._mark_echoes(tokens, words)
        return tokens

    def _candidates(self, words: Words, has_names: bool) -> Iterator[ReplyToken]:
        """Everything that might be a value. Rivals come before gold's looser spellings, and so beat them."""
        targets, text = self.expected.targets, words.text
        inside: set[int] = set()
        for column, names in enumerate(self.names):
            for (start, end), value in names.exact(words):
                inside.update(range(start + 1, end))
                yield ReplyToken("G", start, end, cells=frozenset({(column, value)}))
                # Where gold has the code "f", "17 f" is no temperature.
                text = f"{text[:start]}_{text[end:]}" if end - start == 1 and text[start].isalpha() else text
        for date in find_dates(words.text):
            cells = frozenset((t.index, value) for t in targets for value in t.stated_by_date(date))
            is_rival = not cells and any(target.dates for target in targets)
            yield ReplyToken("G" if cells else "D", date.start, date.end, cells=cells, date=date, rival=is_rival)
        numbers = [self._number(n) for n in islice(find_numbers(text), 2 * self._values_left)]
        yield from (token for token in numbers if token.cells)
        for names in self.names if has_names and words.words else ():
            yield from self._named(words, Names(text for pair in names.meanings.items() for text in pair), "R")
            yield from self._named(words, names.rivals, "R")
        for column, names in enumerate(self.names):
            for span, value, share in (found for found in names.loose(words) if found[0][1] not in inside):
                yield ReplyToken("G", *span, cells=frozenset({(column, value)}), share=share)
        yield from (token for token in numbers if not token.cells)

    def _other_names(self, words: Words, found: list[ReplyToken], is_working: bool) -> Iterator[ReplyToken]:
        """The domain's and the calls' names. An output costs a query, so it is read only for a word that needs it."""
        evidence = self.expected.evidence
        is_new = not words.is_answer and self._unexplained(words, [token for token in found if token.cells])
        entities = [*islice(self._named(words, evidence.entities(), "E"), 2 * self._values_left)] if is_new else []
        left = [] if is_working else self._unexplained(words, found + entities)
        may_name = (words.is_answer or not w.islower() or any(evidence.entities("category").holding([w])) for w in left)
        yield from self._named(words, self._seen(any(may_name)), "E", is_seen=True)
        yield from entities

    def _unexplained(self, words: Words, found: list[ReplyToken]) -> list[str]:
        """The words outside these tokens that neither the dialogue nor plain reporting accounts for."""
        taken = {at for token in found for at in range(token.start, token.end)}
        texts = dict.fromkeys(words.text[start:end] for start, end in words.spans if start not in taken)
        return [text for text in texts if self.expected.is_foreign(text.casefold())]

    def _number(self, number: Number) -> ReplyToken:
        targets = self.expected.targets
        cells = {(target.index, value) for target in targets for value in target.stated_by_number(number)}
        fits = (number.form == "year" if t.is_year else t.numbers or str(t.values[0]).isdigit() for t in targets)
        is_rival = not cells and number.form not in ("suffix", "ordinal") and any(fits)
        given = abs(float(number.value)) in self.expected.numbers
        return ReplyToken("G" if cells else "N", *number[:2], "", frozenset(cells), number, rival=is_rival, given=given)

    def _named(self, words: Words, names: Names, tag: str, *, is_seen: bool = False) -> Iterator[ReplyToken]:
        for first, stop, key in names.find(words.words):
            name = names.by_key[key][0]
            if not (span := words.name_at(first, stop, name, is_gold=False)):
                continue
            text = words.text[span[0] : span[1]]
            is_named = (is_seen and (name.islower() or " " in text)) or words.words[first - 1] in _LEADS_TO_NAME
            is_lower = text.islower() or (name.islower() and text.istitle())
            is_word = is_lower and (not is_named or stem(text.lower()) in PLAIN_STEMS)
            # A name may have gold's year in it, as "1925 World Series" has, and must not hide it.
            is_year = any(t.is_year and str(t.values[0]) in words.words[first:stop] for t in self.expected.targets)
            is_number = stop - first < 3 and not re.search(r"[^\W\d]", text)
            if not text.isdigit() and (tag == "R" or not ((is_word and not words.is_answer) or is_year or is_number)):
                token = ReplyToken(tag, *span, rival=tag == "R", given=any(map(self.expected.says, (text, name))))
                token.seen, token.is_everyday = is_seen, is_word or (name.isalpha() and name.islower())
                yield token

    def _in_context(self, found: list[ReplyToken], text: str) -> list[ReplyToken]:
        """The tokens with their brackets, labels and emphasis noted, and with negations and unknown names tagged."""
        bold = [edge for match in re.finditer(r"\*\*[^\n]{1,300}?\*\*", text) for edge in match.span()]
        tokens, depth, label, steps = [ReplyToken("\n", 0, 0)] * 2, 0, False, self.expected.steps
        for token in found:
            last, tag = tokens[-1], token.tag
            if tag in "⟦⟧" or (tag == "." and last.end == token.start and _ABBREVIATION.fullmatch(last.tag)):
                label = tag == "⟦" or (label and tag == ".")
                continue
            if tag == "than" and tokens[-2].tag in ("no", "not") and last.tag in ("more", "fewer", "less"):
                tokens[-2].tag, last.tag = "at", "most" if last.tag == "more" else "least"
                continue
            is_ordinary = label or tag in _NEVER_NAMES or (last.tag in ".!?\n:" and tag.endswith(_ENDINGS))
            if text.startswith("n't", token.end - 1) and token.is_word:
                token.tag = "not"
            elif tag == "non" and not self.expected.says(text[token.start :][:40].split()[0]):
                token.tag = "not" if stem(words_of(text[token.end :][:40] + " x")[0]) in self.expected.stems else tag
            elif tag == "no" and re.match(r"\. ?\d", text[token.end : token.end + 3]):
                token.tag = "nr"
            elif tag == "N" and token.text.lower() == "one" and last.tag not in ("just", "exactly", "namely"):
                token.tag, token.number, token.rival = "one", None, False
            elif token.text[0].isupper() and token.is_word and not is_ordinary and self.expected.is_foreign(tag):
                token.tag = "U"
                if last.tag == "U" and token.start - last.end < 2:
                    last.end, last.text, last.step = token.end, text[last.start : token.end], False
                    continue
            depth = 0 if tag == "\n" else max(0, depth + (tag == "(") - (last.tag == ")"))
            token.step = (f"{float(token.number.value):.12g}" if token.number else token.text.casefold()) in steps
            token.label, token.remark, token.bold = label, depth > 0, bisect_left(bold, token.start + 1) % 2 == 1
            tokens.append(token)
        return tokens[2:]

    def _mark_echoes(self, tokens: list[ReplyToken], words: Words) -> None:
        said = self.expected.said.split()
        triples = {(*said[at : at + 3],) for at in range(len(said) - 2)}
        repeats = [(*words.words[at : at + 3],) in triples for at in range(len(words.words))]
        starts = [start for start, _ in words.spans]
        for token in tokens if any(repeats) else ():
            first, stop = bisect_left(starts, token.start), bisect_left(starts, token.end)
            token.echo = first < stop and all(any(repeats[max(0, at - 2) : at + 1]) for at in range(first, stop))
            if token.cells and token.echo:
                # Gold may well be in the question, so only the words around it can show that it is being quoted.
                runs = (words.words[first - n : stop + 2 - n] for n in range(3) if n <= first)
                token.echo = any(len(run) == stop - first + 2 and self.expected.says(" ".join(run)) for run in runs)


def _names_in_calls(evidence: Evidence, with_outputs: bool) -> Names:
    values = chain.from_iterable(islice(evidence.seen(), None if with_outputs else 1))
    return Names(value for value in values if isinstance(value, str) and len(value) < 200)
