"""Whether a reply compares two things the way round that the question does."""

import re
from itertools import islice

from toolproof_evaluator.checks.answer import english
from toolproof_evaluator.checks.answer.english import LESS, MORE, stem, words_of
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.tokens import ReplyToken, sentences_of
from toolproof_evaluator.verdict import PASS, Finding

_HIGHER, _LOWER = (
    "|".join([*sorted(MORE), "times|outnumbers?|leads|beats"]),
    "|".join([*sorted(LESS), "outnumbered", "short"]),
)
_GRAMMAR = english.FUNCTION_WORDS - {"a"}
_ASKS = re.compile(
    rf"(?:how (?:many|much) (?P<word>{_HIGHER}|{_LOWER})|ratio of|by how m\w+)(?P<first>.*?) "
    r"(?:than|exceed|to that|as(?! many| much|.* than )|to(?!.* (?:than|as|exceed|to that) ))\b(?P<second>[^?]*)"
)
_NO_PIVOT = re.compile(r"\b(?:\w+er|more|less) than (?=\d)|\b(?:class\w+|sold|listed|known|used|such) as\b|, as a \w+")
_COMPARES = re.compile(rf" (?:(?P<down>{_LOWER})|{_HIGHER}|ratio(?= of))(?= )(?! (?!times)(?:{_HIGHER}|{_LOWER}) )")
_PIVOT = re.compile(
    r"(?:over|compared|divided|to that|as(?! m)|^times(?! as | \w+er )|^ratio .*? to) "
    r"|^(?:exceed|outnumber|lead|trail|short|ahead|above|below|behind|beat)"
)
_UNCLEAR = Finding("inconclusive", "The reply makes a comparison whose direction is unclear.")


def check_direction(tokens: list[ReplyToken], expected: Expected) -> Finding:
    """Fails if a comparison in the text is the question's turned round; inconclusive if gold's cannot be followed."""
    asks = _ASKS.search(_NO_PIVOT.sub("", expected.asked))
    if asks is None or not english.content_stems(asks["second"]) or not expected.targets[0].numbers:
        return PASS
    grammar = _GRAMMAR.difference(re.findall(r'"(\w+)"', expected.asked))
    left, right = ([stem(w) for w in words_of(text) if w not in grammar] for text in asks.group("first", "second"))
    # The two sides are worded alike, so A starts where the word that opens B last occurs.
    start = max((at for at, one in enumerate(left) if one in right[:1]), default=max(0, len(left) - len(right) - 1))
    sides = set(left[start:]) - set(right) - expected.targets[0].nouns, set(right) - set(left)
    plainest = next((one for one in right[::-1] if one not in expected.targets[0].nouns), right[-1])
    asked = -1 if asks["word"] in LESS or (not asks["word"] and re.search(f" ({_LOWER})$", asks["first"])) else 1

    def side(text: str) -> int:
        stems = set(map(stem, words_of(text)))
        first, second = (len(stems & own) / len(own) if own else 0.01 * (plainest in stems) for own in sides)
        return (first > second) - (first < second)

    for sentence in sentences_of(tokens):
        words = (t.tag if not t.is_value else " ".join(words_of(t.text)) for t in sentence)
        amounts = ("# times" if t.number and t.number.form == "times" else "#" * bool(t.cells) for t in sentence)
        text = f" {' '.join(amount or word for amount, word in zip(amounts, words, strict=True))} "
        text = re.sub(" (more|fewer) times ", r" \1 ", text)
        matches = islice(_COMPARES.finditer(_NO_PIVOT.sub("", text)), 10)
        comparisons = [found for found in matches if stem(found[0].strip()) not in sides[0] | sides[1]]
        # With no comparative to follow, B must not be named first: "The gap is 5, in B's favour."
        is_lone = not comparisons and sum(bool(token.number) and not token.given for token in sentence) == 1
        if " # " in text and is_lone and next(filter(None, map(side, text.split()[:80])), 0) < 0:
            return _UNCLEAR
        for found in comparisons:
            sense = -1 if found["down"] else 1
            lead = re.split(" (?:[,;:—]|so|while|but) ", f"{found.string[: found.start()]} ")[-1]
            rest = re.split(" (?:[;:—(]|,(?![^;:#]* than )|so|is) ", found.string[found.start() + 1 :])[0] + " "
            pivot = re.search(" than ", rest) or _PIVOT.search(rest)
            subject = side(lead + rest[: pivot.end()]) if pivot else side(lead + rest) * ("ratio" not in found[0])
            other = -side(rest[pivot.end() :]) if pivot else 0
            said_of = 0 if subject * other < 0 else other or subject
            if said_of * sense == -asked:
                return Finding("fail", "The reply has the comparison the wrong way round.")
            is_gap = expected.targets[0].is_ratio and lead.endswith(" # ") and "times" not in found[0]
            if " # " in text and (is_gap or (not said_of and (sense != asked or " than " in rest or subject))):
                return _UNCLEAR
    return PASS
