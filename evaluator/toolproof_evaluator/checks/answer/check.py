"""The answer stage of one trial: which reader reads the reply, and what must hold of the rest of it."""

import re

from toolproof_capabilities.task import Gold, Task
from toolproof_capabilities.wording.answer_text import REFUSAL, rows_text
from toolproof_evaluator.checks.answer.direction import check_direction
from toolproof_evaluator.checks.answer.evidence import Evidence
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.grounding import check_grounded
from toolproof_evaluator.checks.answer.layout import Layout, lay_out, without_reasoning
from toolproof_evaluator.checks.answer.readers import read_line, read_prose
from toolproof_evaluator.checks.answer.rows import missing_value
from toolproof_evaluator.checks.answer.tokens import Tokeniser, TooMuchToReadError
from toolproof_evaluator.verdict import PASS, Finding

_UNORDERED = re.compile(r"\b(?:in (?:no particular|any|alphabetical) order|alphabetical(?:ly)?)\b")


def check_answer(task: Task, gold: Gold, reply: str, evidence: Evidence, *, strict: bool = False) -> Finding:
    """Whether the reply to the task's last turn is right and grounded. If `strict`, prose alone fails."""
    lead, _, rest = reply.partition("Answer:")
    if not lead.strip() and rest and _is_literal(gold, rest):
        return PASS
    if not (reply := without_reasoning(reply)):
        return Finding("fail", "The reply is empty.")
    if not gold.answer and gold.meta.kind != "refusal":
        return Finding("inconclusive", "Gold has no rows to compare the reply with.")
    try:
        return _read(Expected(task, gold, evidence), reply, strict)
    except TooMuchToReadError:
        return Finding("inconclusive", "The reply has too many words or values to be read.")


def _is_literal(gold: Gold, text: str) -> bool:
    """Whether a text is gold as the `Answer:` line writes it. Cells may hold anything, so this reads none."""
    literal = REFUSAL if gold.meta.kind == "refusal" else rows_text(gold.answer)
    if gold.meta.kind == "set" and literal.count(";") == len(gold.answer) - 1:
        return sorted(map(str.strip, text.split(";"))) == sorted(map(str.strip, literal.split(";")))
    return text.strip() == literal.strip()


def _read(expected: Expected, reply: str, strict: bool) -> Finding:
    reply = _UNORDERED.sub("", reply) if expected.kind == "set" else reply
    gold, tokeniser = expected.gold, Tokeniser(expected, reply)
    before, label, last = reply.rpartition("\nAnswer:")
    is_literal = bool(label) and _is_literal(gold, last)
    layout = lay_out(before if is_literal else reply, tokeniser.is_value)
    layout = Layout("\n".join(filter(None, layout)), "", "") if is_literal else layout
    if layout.answer is None and strict:
        return Finding("fail", "The reply has no Answer: line, and is not JSON.")
    lead, cue, rest = reply.partition("answer is ")
    if cue and layout.answer is None and (";" in rest or _is_literal(gold, rest.removesuffix("."))):
        # After a few plain words, "the answer is" with rows as the line writes them is as good as that line.
        words = [token for token in tokeniser.read(lead, is_working=True) if token.tag[0].isalnum()]
        if not any(word.is_value or word.tag in ("if", "whether") or expected.is_foreign(word.tag) for word in words):
            return _read(expected, f"\nAnswer: {rest.removesuffix('.')}", strict)
    if not expected.rows and layout.answer:
        layout = Layout(layout.before, f"{layout.answer}\n{layout.after}".strip(), "")
    tokens = tokeniser.read(layout.before if layout.answer is None else layout.answer, is_answer=bool(layout.answer))
    if not is_literal and (missing := missing_value(tokens, expected)):
        return Finding("fail", f"The reply does not give {missing}.")
    after = tokeniser.read(f"\n{layout.after}") if layout.after.strip() else []
    # A bare value, such as "284" or "Rock, 1297", is an answer and no prose.
    is_bare = len(expected.rows) == 1 and not any(token.is_word or token.tag in ".\nEU" for token in tokens[:-1])
    reader = read_prose if layout.answer is None and not is_bare else read_line
    if (finding := PASS if is_literal else reader(tokens, after, tokeniser)).outcome == "fail":
        return finding
    if layout.answer is not None:
        tokens = [*tokeniser.read(f"{layout.before}\n", is_working=True), *tokens, *after]
    direction = check_direction(tokens, expected) if expected.rows else PASS
    finding = direction if finding.outcome == "pass" or direction.outcome == "fail" else finding
    grounded = check_grounded(tokens, expected) if finding.outcome != "fail" else PASS
    if grounded.outcome == "pass":
        return finding
    # Only a reply that is otherwise right is marked as ungrounded.
    return grounded if finding.outcome == "pass" else Finding("fail", grounded.reason)
