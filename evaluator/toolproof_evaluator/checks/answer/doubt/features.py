"""What the networks know of each word of a question and its reply.

A feature says how a word stands to the dialogue, to gold or to the domain, so that what is learnt on one subject holds
on another. After a change here, or to the tokens, fit the weights again: see CONTRIBUTING.md.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from toolproof_evaluator.checks.answer import english
from toolproof_evaluator.checks.answer.doubt.word_vectors import Floats, closeness, vectors_of
from toolproof_evaluator.checks.answer.english import content_stems, stem, with_synonyms, words_of
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.line_rules import changed_by, is_beside, is_extra
from toolproof_evaluator.checks.answer.quantities import PERCENT, UNITS, Number, conversions
from toolproof_evaluator.checks.answer.tokens import ReplyToken, around

Tokens = list[ReplyToken]
Stems = list[set[str]]
_SENTENCE_ENDS = frozenset(".!?\n")
_CLAUSE_ENDS = _SENTENCE_ENDS | {*",;()—", "but", "while", "and", "so"}
_CLASSES = (english.NEGATIONS, english.DOUBTS, english.OPERATORS, english.FUNCTION_WORDS, UNITS)
_DEGREES = (english.MORE, english.LESS, english.MOST, english.LEAST)
_SENSES = [frozenset(map(stem, sense)) for senses in english.CONTRASTS for sense in senses]
_UP = "|".join(sorted(english.MORE | {"over", "after", "later"}))
_DOWN = "|".join(sorted(english.LESS | {"under", "before", "earlier"}))
_BOUNDS = {  # In a range, at least, at most, over and under.
    3: r"(?:between|[ND] (?:to|through|-)) @|between [ND] and @|@ (?:to|through|-) [ND]",
    2: rf"(?:at least|≥|since|or (?:{_UP})) @|@ (?:\w+ ){{0,2}}(?:(?:or|and) (?:{_UP}|up)|\+|onwards?) ",
    -2: rf"(?:at most|≤|up to|or (?:{_DOWN})) @|@ (?:\w+ ){{0,2}}(?:or|and) (?:{_DOWN}) ",
    1: rf" (?:{_UP}|>|exceeding)(?: than)? @",
    -1: rf" (?:{_DOWN}|<)(?: than)? @",
}
_OPERATIONS = (english.MEAN, english.TOTAL, english.GAP, english.RATIO, english.MOST, english.LEAST)


class Described(NamedTuple):
    """The question's tokens and then the reply's."""

    tags: list[str]
    words: list[str]  # Of a name, the last, and of a number, its unit.
    features: Floats  # First whether a token is the question's, whether it is gold, and how much its partner counts.
    partners: NDArray[np.intp]  # The place of the most like token: in the question for the reply's, and the reverse.


def describe(question: Tokens, answer: Tokens, afterword: Tokens, expected: Expected, *, is_line: bool) -> Described:
    """The features of a question, and of an answer with what follows its line or else of prose."""
    reply, tokens, asked = [*answer, *afterword], [*question, *answer, *afterword], len(question)
    texts = [_text(token) for token in tokens]
    stems = [set(map(stem, text)) for text in texts]
    words = [_word(token, text) for token, text in zip(tokens, texts, strict=True)]
    partners, likeness, is_in_place = _partners(stems, words, asked)
    bounds = np.array([_bound(part, at) for part in (question, reply) for at in range(len(part))])
    # A value of the question that comes before one which it followed there may have changed roles with it.
    order = np.where([token.is_value for token in tokens] & (likeness == 1), partners, -1)
    is_moved = np.concatenate([np.maximum.accumulate(part) > part for part in np.split(order, [asked])])
    said, of_word = expected.said.split(), dict(_words(set(words), expected))
    # A word that is near one which the reply leaves out is a paraphrase of it, or has taken its place.
    left_out = [word for word, alike in zip(words[:asked], likeness, strict=False) if alike < 1]
    of_place = [_places(part, own, expected) for part, own in ((question, stems[:asked]), (reply, stems[asked:]))]
    places = np.arange(len(tokens))
    progress = np.where(places < asked, places / asked, (places - asked) / len(reply))
    columns: tuple[Any, ...] = (
        *(places < asked, [bool(token.cells) for token in tokens] & (places >= asked)),
        *(np.maximum(likeness, is_in_place), likeness, is_in_place, is_moved & (order >= 0)),
        *((bounds * sign > 0) & (likeness == 1) for sign in (1, -1)),
        *(((bounds == bounds[partners]) == is_same) & (bounds != 0) & (likeness == 1) for is_same in (True, False)),
        *(places >= asked + len(answer), progress, progress[partners] * likeness),
        np.vstack(of_place),
        [of_word[word] for word in words],
        *(closeness(words, group) for group in (said, left_out, [w for w in said if stem(w) in expected.nouns])),
        np.tile([is_line, *_task(expected)], (len(tokens), 1)),
    )
    return Described([token.tag for token in tokens], words, np.column_stack(columns), partners)


def _text(token: ReplyToken) -> list[str]:
    if token.number or token.date:
        return [f"{float(token.number.value):.7g}" if token.number else str((token.date or ())[3:5])]
    return words_of(token.text) if token.is_value else [token.tag]


def _word(token: ReplyToken, text: list[str]) -> str:
    if token.number:
        return token.number.unit.name if token.number.unit else ""
    return text[-1] if text and not (token.date or token.cells) else ""


def _partners(stems: Stems, words: list[str], asked: int) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Each token's partner, how like it is, and whether it only stands in its place, as "video" may of "audio"."""
    alike = np.maximum(vectors_of(words[:asked]) @ vectors_of(words[asked:]).T, 0) ** 2 * 0.9
    for row, own in enumerate(stems[:asked]):
        same = with_synonyms(own).union(*(sense for sense in _SENSES if sense & own)) if len(own) == 1 else own
        for column, other in ((n, other) for n, other in enumerate(stems[asked:]) if not same.isdisjoint(other)):
            alike[row, column] = min(1, 2 * len(same & other) / (len(own) + len(other)))
    wide = np.pad(alike, 1)
    beside = wide[:-2, :-2] + wide[2:, 2:]
    is_in_place = (alike.max(1, keepdims=True) < 1) & (alike.max(0) < 1) & (beside >= 1)
    rank = (np.maximum(alike, 0.6 * is_in_place) * (1 + 0.1 * beside)).round(6)
    rows, columns = np.r_[:asked, rank.argmax(0)], np.r_[rank.argmax(1), : len(words) - asked]
    return np.r_[columns[:asked] + asked, rows[asked:]], alike[rows, columns], is_in_place[rows, columns] * 1.0


def _bound(tokens: Tokens, at: int) -> int:
    """Which of `_BOUNDS` the words around a number or a date make it; 0 for none."""
    place = "@".join(around(tokens, at, 4)) if tokens[at].number or tokens[at].date else ""
    return next((code for code, pattern in _BOUNDS.items() if place and re.search(pattern, place)), 0)


def _places(tokens: Tokens, stems: Stems, expected: Expected) -> list[list[float]]:
    """What each token is, where it stands."""
    scopes = (_scopes(tokens, stems, ends, expected) for ends in (_SENTENCE_ENDS, _CLAUSE_ENDS))
    parts = zip(_tokens(tokens, stems, expected), _golds(tokens, expected), *scopes, strict=True)
    return [[*chain.from_iterable(part)] for part in parts]


def _task(expected: Expected) -> Iterator[bool]:
    """What kind of answer is wanted."""
    rows, targets = expected.rows, expected.targets[:1]
    yield from (expected.kind == kind for kind in ("scalar", "set", "ranked", "refusal"))
    yield from (expected.operation is operation for operation in _OPERATIONS)
    yield from (any(getattr(t, name) for t in targets) for name in ("is_text", "is_year", "dates", "unit", "is_ratio"))
    yield from (len(rows) > 1, len(expected.targets) > 1, expected.is_label, "how many" in expected.last)
    yield from (len(expected.task.turns) > 1, expected.last != expected.asked, bool(expected.negated))
    yield any(row[0] in (0, None, "N", "no") for row in rows[:1])


def _words(words: set[str], expected: Expected) -> Iterator[tuple[str, list[bool]]]:
    """What each word is, wherever it stands."""
    said, last = set(expected.said.split()), with_synonyms(content_stems(expected.last))
    lists = (*_CLASSES, *_DEGREES, said, _opposites(said), _opposites(expected.senses), expected.operation)
    stemmed = expected.stems, last, expected.nouns, expected.negated, english.PLAIN_STEMS, expected.described
    classes = expected.evidence.entities("category")
    for word in words:
        forms = [*map(word.endswith, ("s", "ed", "ing")), UNITS.get(word) in expected.units, word in classes.by_key]
        known = [stem(word) in stems for stems in (*stemmed, expected.other_columns)]
        yield word, [*(word in members for members in lists), *known, *forms]


def _opposites(said: set[str]) -> set[str]:
    """The words that say otherwise than one of these: "fewest" for "most"."""
    used = (senses for senses in english.CONTRASTS if any(sense & said for sense in senses))
    return {word for senses in used for sense in senses if not sense & said for word in sense}


def _tokens(tokens: Tokens, stems: Stems, expected: Expected) -> Iterator[Sequence[float]]:
    """How each token is written, and what it is if it is a value."""
    for at, (token, own) in enumerate(zip(tokens, stems, strict=True)):
        is_new = token.tag in "EUR" or (token.is_word and expected.is_foreign(token.tag))
        yield (
            *(token.echo, token.given, token.seen, token.step, token.rival),
            *(token.label, token.remark, token.bold, token.share),
            *(token.text[:1].isupper(), token.text.isupper(), tokens[at - 1].end == token.start, token.is_everyday),
            *(bool(token.date), token.is_value and own <= expected.stems, token.is_value and own <= expected.described),
            is_new and is_beside(tokens, at, expected),
            bool(token.cells and changed_by(tokens, at, expected)),
            bool(expected.rows) and is_extra(tokens, at, expected),
            *(_number(token.number, expected) if token.number else (False,) * 12),
        )


def _number(number: Number, expected: Expected) -> Iterator[bool]:
    """How a number is written, and how it stands to gold's."""
    value, unit = float(number.value), next((target.unit for target in expected.targets if target.unit), None)
    golds = [float(n) for target in expected.targets for n, _ in target.numbers[:5] if abs(n) < 1e300]
    converted = (one for gold in golds if unit and number.unit for one in conversions(gold, unit, number.unit))
    yield from (True, number.step < 1, number.form == "year", number.form in ("suffix", "ordinal"))
    yield from (bool(number.unit), number.unit == unit, number.unit == PERCENT, value == len(expected.rows))
    yield any(abs(value - gold) <= number.coarse_step / 2 for gold in golds)
    yield any(abs(value - one) <= number.coarse_step for one in converted)
    yield from (any(value > gold for gold in golds), any(abs(value - gold) <= abs(gold) / 4 for gold in golds))


def _golds(tokens: Tokens, expected: Expected) -> Iterator[Sequence[bool]]:
    """Whether gold came before each token, and where a gold value stands among gold's rows."""
    ranks = {(0, row[0]): rank for rank, row in enumerate(expected.rows)}
    seen, last = set[object](), -1
    for token in tokens:
        rank = min((ranks[cell] for cell in token.cells if cell in ranks), default=-1)
        yield bool(seen), bool(token.cells & seen), rank == 0, rank == 1, rank == len(ranks) - 1, 0 <= rank < last
        seen |= token.cells
        last = last if rank < 0 else rank


def _scopes(tokens: Tokens, stems: Stems, ends: frozenset[str], expected: Expected) -> Iterator[Sequence[float]]:
    """Whether each token's sentence or clause has gold or a rival, and how much of it is the question's, or new."""
    terms = content_stems(expected.last) - english.PLAIN_STEMS
    numbers = list(accumulate((token.tag in ends for token in tokens), initial=0))
    for places in (list(group) for _, group in groupby(range(len(tokens)), numbers.__getitem__)):
        scope = tokens[places[0] : places[-1] + 1]
        shared = terms & with_synonyms(set().union(*(stems[at] for at in places)))
        new = sum(token.is_word and expected.is_foreign(token.tag) for token in scope)
        has_gold, has_rival = any(token.cells for token in scope), any(token.rival for token in scope)
        yield from [(has_gold, has_rival, len(shared) / (len(terms) or 1), min(new, 4) / 4)] * len(scope)
