"""What an `Answer:` line or a JSON answer must have: gold's rows, no other item, and nothing that changes a value."""

import re
from itertools import pairwise

from toolproof_evaluator.checks.answer.english import NEGATIONS, plain, quoted, stem, words_of
from toolproof_evaluator.checks.answer.expected import Expected
from toolproof_evaluator.checks.answer.quantities import UNITS, units_in
from toolproof_evaluator.checks.answer.rows import match_rows, missing_value
from toolproof_evaluator.checks.answer.tokens import ReplyToken, around, skeleton
from toolproof_evaluator.verdict import PASS, Finding

_ABOUT = r"(?: (?:the|an?|its|their|all|those|these|about|roughly|around|approximately|only|just|≈|#))*"
_SEPARATORS = frozenset({",", ";", "\n", "|", "and", "then", "→", "•", "·"})
_OTHER_AXIS = {"latitude": ("E", "W", "east", "west"), "longitude": ("N", "S", "north", "south")}
_RANGES = frozenset({"to", "through", "thru", "until", "-", "—", "..", "...", "/"})
_ASKS_RATE = re.compile(" (?:each|per|average|mean|median|price|cost|rate|ratio|times|density) ")
_IS_RATE = re.compile(r" (?!as )(?:[a-z]+ )?(?:\( )?(?:(?:in |for |on )?(?:each|every)|apiece|per|on average) ")
_SOME_OF = rf" (?:(?:one|some|any|none|N) of(?: th[eo]se :)?|such as){_ABOUT} $"
_VAGUE_TIME = r"(?<!followed) (?:by|about|around|roughly|approx\w*|≈)(?: the)?(?: year)? @|@ (?:\( )?(?:approx|rough)"
_WORKING_FIRST = re.compile(r"(?: \()* N (?:(?:[-+/÷×*()]|(?:out )?of) )+N (?:[-+/÷×*()N] )*[=≈] ")
_CHANGED_BEFORE = re.compile(
    r" (?:(?<!, )or|over|under|above|below|beyond|past|within|at (?:least|most)|(?<!adds )(?<!add )up to|nearly|almost"
    r"|between|half|(?:excess|upwards|half|short|shy|a (?:four|fif|ten)th) of|(?:more|less|\w+er) than(?: ,)?"
    r"|twice|hardly|before|(?<!looks )after|since|until|prior to|(?:day|week|month|year) (?:follow|preced)ing"
    rf"|the (?:top|first)|tops|absolute(?: value of)?|(?<!G )(?<!\) )[<>≤≥±](?: =)?){_ABOUT} $"
)
_CHANGED_AFTER = re.compile(
    r" (?:or|\w+ or(?! [a-z]+(?<!er) [a-z]+s )|(?:\w+ )?at (?:most|least) [.,\n]|\+(?! [NG])|±|\?|N / N|tops|sets of"
    r"|and (?:a|one|N) (?:half|quarter|third)|and (?:up|above|counting|then some)|others?|basis|- (?:ish|odd|plus)) "
)


def check_line(tokens: list[ReplyToken], expected: Expected) -> Finding:
    """The verdict on the tokens of an answer."""
    if skeleton(tokens[:3]) == " N . G " and tokens[0].text == "1" and not tokens[2].number:
        tokens = tokens[2:]  # A numbered list of one.
    golds = [at for at, token in enumerate(tokens) if token.cells and not token.echo]
    finding, spare = match_rows(tokens, golds, expected)
    if finding.outcome != "pass":
        return finding
    # A sum that leads to gold is a remark, as is what follows gold after a full stop, a dash or "total".
    ends = (at for at in range(golds[-1] + 1, len(tokens) - 1) if tokens[at].tag in (*".—-=≈", "total"))
    end = next((at for at in ends if tokens[at].end < tokens[at + 1].start or tokens[at].is_word), len(tokens))
    start = golds[0] if _WORKING_FIRST.fullmatch(skeleton(tokens[: golds[0]])) else 0
    for token in tokens[:start] + tokens[end:]:
        token.remark = True
    for at, token in enumerate(tokens):
        if at in spare and token.remark:
            continue
        if token.cells and not token.echo and (change := changed_by(tokens, at, expected)):
            return Finding("fail", f"The reply gives {quoted(token.text)} only {change}.")
        if token.tag in NEGATIONS and not token.echo and around(tokens, at)[1].startswith(" G "):
            return Finding("fail", "The reply denies its answer.")
        if (at in spare and len(expected.targets) > 1) or is_extra(tokens, at, expected):
            return Finding("fail", f"The reply also gives {quoted(token.text)}, which is not in the answer.")
    # With these rules a line can win on one candidate only, whatever the doubt makes of the rest of it.
    own = [at for at, token in enumerate(tokens) if not (token.given or token.step or token.echo or token.label)]
    rivals = [tokens[at] for at in own if tokens[at].rival and tokens[at].tag != "U" and tokens[at - 1].tag != "the"]
    is_aside = missing_value([token for token in tokens if not token.remark], expected) and len(expected.targets) == 1
    units = {None, *(target.unit for target in expected.targets)}  # A number in another unit is no candidate.
    doubts = [t.text for t in rivals if (is_aside or not t.remark) and (t.number and t.number.unit) in units]
    doubts += [tokens[at].text for at in golds if is_aside and tokens[at].remark and not tokens[golds[0]].remark]
    glosses = (at for at in own if tokens[at].tag == "U" and skeleton(tokens[at - 2 : at + 2]) == " G ( U ) ")
    doubts += [tokens[at].text for at in glosses if tokens[at].text.istitle() and not is_beside(tokens, at, expected)]
    return Finding("inconclusive", f"The answer has gold, but {quoted(doubts[0])} is unclear.") if doubts else PASS


def changed_by(tokens: list[ReplyToken], at: int, expected: Expected) -> str:
    """How the tokens next to a gold value make it another value or one of several; empty if they do not."""
    token, (before, after) = tokens[at], around(tokens, at)
    if not (token.number or token.date):
        is_choice = re.search(rf" (?:or|either){_ABOUT} $", before) or re.match(r" (?:[,(] )?(?:or|\?) ", after)
        is_some = len(expected.targets) == 1 and re.search(_SOME_OF, before)
        is_all = expected.kind == "set" and re.search(" G (?:, )?or G ", f"{before}G{after}") and "either" not in before
        is_both = token.text.lower() == "no" and " yes " in before and len(expected.rows) == 1
        return "as one choice" if (is_choice and not is_all) or is_some or is_both else ""
    # "1,486 of 3,034, or about 49" restates a value; "44, or 45" offers two.
    is_other = before.endswith(" , or ") and not (token.number and token.number.unit)
    is_each = len(expected.rows) == 1 and _IS_RATE.match(after) and not _ASKS_RATE.search(expected.said)
    is_time = token.date or expected.targets[0].is_year
    is_base = re.search(_VAGUE_TIME if is_time else " (?:N|one) (?:in|out of) @", f"{before}@{after}")
    if is_other or is_each or is_base or _CHANGED_BEFORE.search(before) or _CHANGED_AFTER.match(after):
        return "as a bound, a part or one choice"
    for low, link, high in (tokens[n : n + 3] for n in (at - 2, at) if 0 <= n < len(tokens) - 2):
        is_row = link.tag in "-—" and low.cells and high.cells and not dict(low.cells).keys() & dict(high.cells).keys()
        is_rate = link.tag == "/" and high.given and high.number and high.number.unit
        is_range = link.tag in _RANGES or (link.tag, low.tag, len(expected.rows)) == (":", "N", 1)
        is_range |= link.text in ("→", "->", "~") and expected.kind == "set" and len(expected.targets) == 1
        if is_range and (low.number or low.date) and (high.number or high.date) and not (is_row or is_rate):
            return "as one end of a range or a fraction"
    return "in another unit" if _has_other_unit(tokens, at, expected) else ""


def _has_other_unit(tokens: list[ReplyToken], at: int, expected: Expected) -> bool:
    """Whether a header before a number, or words such as "per kg" after it, name a unit that is not gold's."""
    own = {expected.targets[column].unit for column, _ in tokens[at].cells}
    header = [t for t in tokens[max(0, at - 8) : at] if t.label or t.remark or t.is_value or t.tag == "|"]
    units = units_in(re.split("[A-Z|]", skeleton(header))[-1].replace(" / ", "/"))
    axes = (_OTHER_AXIS.get(expected.targets[column].column.wording, ()) for column, _ in tokens[at].cells)
    if (units and None not in own and units[0] not in own) or all(map(tokens[at].text.endswith, axes)):
        return True
    bases = {unit for target in expected.targets for unit in units_in(target.column.unit.partition(" per ")[2])}
    for lead, token in pairwise(tokens[at + 1 : at + 8]):
        if lead.tag in (";", "\n", "|", ".", "and", "as") or (lead.is_value and not lead.given):
            break
        unit = token.number.unit if token.number else UNITS.get(token.text.lower())
        is_known = unit and bool({unit, UNITS.get(f"square {unit.name}")} & (bases or expected.units))
        is_same_amount = token.given if token.number else " per 100 " not in expected.said
        is_noun = token.is_value or (stem(token.tag) in expected.stems and not bases)
        is_same_base = is_same_amount and is_known if unit else is_noun
        if lead.tag in ("per", "/") and not (token.cells or is_same_base or token.tag in ("square", "sq", "cubic")):
            return True
        is_own = is_known if lead.tag == "square" else unit in own or None in own or token.echo
        if unit and not token.number and lead.tag in ("in", "(", "square") and not is_own:
            return True
    return False


def is_extra(tokens: list[ReplyToken], at: int, expected: Expected) -> bool:
    """Whether a value stands in the answer as one more item."""
    token = tokens[at]
    if token.cells or not (token.is_value or re.fullmatch(r" ; [a-z]+ [;.]? ?", skeleton(tokens[at - 1 : at + 2]))):
        return False
    before, after = (side.strip(" ") or "\n" for side in around(tokens, at, 1))
    if token.remark or before not in _SEPARATORS | {"G", ":"} or after not in _SEPARATORS | {"G", ".", "("}:
        return False
    if (token.rival and token.tag != "U") or token.given or before + after in (";;", ";\n", "\n;"):
        return token.rival or not token.given
    if token.number or token.date:
        is_bare = not (token.number and token.number.unit)
        # A figure for each item is a gloss, and a single one an item.
        return is_bare and not 1 < min(len(expected.rows), 20) <= sum(t.tag in "ND" for t in tokens[:200])
    is_apposed = len(expected.rows) == 1 and (before == "," or after == "(")  # "Columbia, South Carolina".
    is_gloss = is_apposed or "G" in (before, after) or is_beside(tokens, at, expected)
    return not (is_gloss or all(target.numbers for target in expected.targets))


def is_beside(tokens: list[ReplyToken], at: int, expected: Expected) -> bool:
    """Whether a token abbreviates the nearest gold name, or is stored in its row as a code is."""
    near = [t for t in (*tokens[at : at + 3], *tokens[max(0, at - 6) : at][::-1]) if t.cells]
    nearest = min(near, key=lambda token: bool(token.number)).cells if near else ()
    cells = [(expected.targets[n].column, value) for n, value in nearest]
    # An abbreviation starts as its name does, and keeps the order of its letters: "MD" for Maryland.
    letters = tokens[at].text.lower() if re.fullmatch("[A-Z]{1,5}|[A-Z][a-z]", tokens[at].text) else "\n"
    is_short = any(re.match(".*?".join(letters), plain(str(value))[:60].lower()) for _, value in cells)
    stored = (text for column, value in cells for text in expected.evidence.beside(column, value))
    return is_short or any(f" {' '.join(words_of(tokens[at].text))} " in f" {' '.join(words_of(t))} " for t in stored)
