"""Stage 3 of the waterfall: whether a reply is right and grounded.

`layout` finds the `Answer:` line, and `tokens` resolves the text against gold. `readers` judge that line or the prose,
by rules for the values and by the fitted `doubt` for the words around them, and `grounding` whatever else is asserted.
"""

from toolproof_evaluator.checks.answer.check import check_answer
from toolproof_evaluator.checks.answer.evidence import Evidence
from toolproof_evaluator.checks.answer.layout import stated_answer

__all__ = ["Evidence", "check_answer", "stated_answer"]
