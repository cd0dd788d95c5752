"""The two readers of a reply that has each of gold's values. Each applies its rules, and then asks for the doubt."""

import re
from itertools import groupby

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from toolproof_evaluator.checks.answer.doubt.features import Tokens, describe
from toolproof_evaluator.checks.answer.doubt.networks import doubt
from toolproof_evaluator.checks.answer.english import DOUBTS, NEGATIONS, quoted
from toolproof_evaluator.checks.answer.line_rules import check_line
from toolproof_evaluator.checks.answer.rows import match_rows
from toolproof_evaluator.checks.answer.tokens import Tokeniser, TooMuchToReadError, skeleton
from toolproof_evaluator.verdict import PASS, Finding

LINE_DOUBT, PROSE_DOUBT = -1.0, 1.0  # The doubt above which a reply is held back, chosen on unfitted replies.
_MOST_WEIGHED = 600  # Tokens, beyond three for each of gold's cells.
_THREADS = ThreadpoolController().select(user_api="blas")
_HEDGES = DOUBTS - {"strike", "candidate", "candidates", "elsewhere", "otherwise"} | {"cannot", "unable"}
_ODD_ITEM = re.compile(r"(?:^(?=.*G , G)|G ([,;\n]) )[ERU](?: [^ ,;\n:G]+){0,4} (?(1)\1|,) G ")
_TWO_PARTS = re.compile(r", and (?:\w+ )?(?:wh|how)")
_DECLINES = re.compile(r"n't|n / a|\b(?:un|impos|insuff|declin|sorry|silent|empty|off.limits|beyond|leave|null)")


def read_line(tokens: Tokens, after: Tokens, tokeniser: Tokeniser) -> Finding:
    """The verdict on an `Answer:` line or JSON, and on what follows it. Gold alone needs no doubt."""
    expected = tokeniser.expected
    # "Which film is the shortest, and who directed it?" is scored on its second part, but a line may give both.
    if len(expected.targets) == 1 and _TWO_PARTS.search(expected.last) and re.match(" [ER] [,;:—-] ", skeleton(tokens)):
        tokens = tokens[2:] if tokens[0].step or not tokens[0].rival else tokens
    if expected.rows and (finding := check_line(tokens, expected)).outcome != "pass":
        return finding
    marks = {*"G,;|\n.", "and", *":()—-" * (len(expected.targets) > 1)}
    units = {None, *(target.unit for target in expected.targets if len(expected.targets) == 1)}
    is_gold = all(t.tag in marks and t.share == 1 and (t.number and t.number.unit) in units for t in tokens)
    return PASS if is_gold and expected.rows and not after else _weigh(tokens, after, tokeniser, is_line=True)


def read_prose(tokens: Tokens, after: Tokens, tokeniser: Tokeniser) -> Finding:
    """The verdict on a reply with no such line. Whatever is unsure is inconclusive, for a judge to decide."""
    expected, golds = tokeniser.expected, [at for at, token in enumerate(tokens) if token.cells]
    if expected.rows and match_rows(tokens, golds, expected)[0].outcome == "fail":
        return Finding("inconclusive", "The reply has gold, but may pair or order its values otherwise.")
    return _weigh(tokens, after, tokeniser, is_line=False)


def _weigh(tokens: Tokens, after: Tokens, tokeniser: Tokeniser, *, is_line: bool) -> Finding:
    # A long run of gold's values says no more than its two ends.
    runs = (list(run) for _, run in groupby(tokens, lambda token: token.tag in "G,;|\n"))
    tokens = [token for run in runs for token in (run[:30] + run[-30:] if run[60:] and run[0].tag in "G,;|\n" else run)]
    expected, reply = tokeniser.expected, [*tokens, *after]
    declines = _DECLINES.search("".join(f" {t.text}" for t in reply).lower()) or NEGATIONS & {t.tag for t in reply}
    new = skeleton([token for token in reply if not (token.given or token.echo)])
    if not expected.rows and (not declines or re.search(" [ND] (?![a-z])", new) or sum(map(str.isupper, new)) > 2):
        return Finding("fail", "The allowed source lacks the answer, but the reply does not refuse.")
    if len(expected.rows) > 1 == len(expected.targets) and _ODD_ITEM.search(skeleton(tokens, own=True).lstrip("\n ")):
        return Finding("inconclusive", "The reply has gold, but lists another name among its items.")
    if hedges := [t.text for t in reply if expected.rows and t.tag in _HEDGES and not expected.says(t.tag)]:
        return Finding("inconclusive", f"The reply has gold, but says {quoted(hedges[0])}.")
    if len(reply) > _MOST_WEIGHED + 3 * len(expected.rows) * len(expected.targets):
        raise TooMuchToReadError
    question = tokeniser.read(f"\n{expected.question[-300:]}", is_working=True)
    with _THREADS.limit(limits=1):  # On matrices this small, more threads only spin.
        odds, at = doubt(describe(question, tokens, after, expected, is_line=is_line))
    if odds <= (LINE_DOUBT if is_line else PROSE_DOUBT):
        return PASS
    part, at = (question, at) if at < len(question) else (reply, at - len(question))
    words = quoted(" ".join(token.text for token in part[max(0, at - 2) : at + 3]))
    why = f"may not answer the question's {words}" if part is question else f"its {words} may change that"
    return Finding("inconclusive", f"The reply {'has gold' if expected.rows else 'seems to refuse'}, but {why}.")
