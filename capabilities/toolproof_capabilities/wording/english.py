"""Small pieces of English: articles, plurals, lists, and values as a person writes them."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal

import inflection

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.generate.vocabulary import AMOUNTS, Trait
from toolproof_databases.describe.description import Table

_MONTHS = re.findall(r"\w+", "January February March April May June July August September October November December")
_VAGUE = ("zone", "type", "point", "points", "estimate", "estimates")
_KNOWN_PLACES = ("continent", "country", "state", "province")
"""Their names need no introduction."""
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_HEAD = re.compile(r"(.*?)((?: (?:of|per|in|at|for|on|by|from|to|with|between|out|aged|under) .*| \(.*)?)")
_PLACING = "in|on|at|from|under|for|of|by|about|during|before|after"
_PLACED = re.compile(rf"(?:are|were|are located|happened|took place|lie|sit|come|fall) ((?:{_PLACING}) .*)")
_MOVING = re.compile(r"(?:go|leave) ((?:to|from) .*)")
_PASSIVE = re.compile(
    r"(?:are|were) ((?:mostly |mainly |first |last )?"
    r"(?:\w+ed|born|known|made|sold|paid|written|held|built|won|lost|flown|driven|given|shown|spoken|sent|taken|meant"
    r"|taught|found|run|bound) .*)"
)
_VERB = re.compile(r"((?:(?:mainly|mostly|usually|currently|only|first|last|never|still) (?=[a-z]))?)(\S+)(.*)", re.S)
_PAST = re.compile(
    r"\w*[^e]ed|were|had|did|came|went|took|made|won|lost|left|began|got|sold|paid|ran|flew|struck|hit|kept|put|cost"
    r"|brought|bought|saw|drew|gave|held|spent|wrote|built|met|found|became|fell|rose|grew|sent|drove|taught"
)
_FOR_ONE = {"are": "is", "were": "was", "have": "has", "do": "does", "can": "can", "cannot": "cannot", "must": "must"}
_NOUNS = re.compile(rf"( not)? ((?:(?!(?:{_PLACING}|\w+ed) )\S+ )?[\w-]*[^su\W]s)( (?:of|for) .*)?")
_LINKS = re.compile(r" (?:of|with|in|at|on|for|from|by|among|across|where|who|than|as|and|or|that(?= \S+ \S))(?= )")
_SET_OFF = re.compile(r"(?=.*[A-Z]|\d{4}$)(?!.*(?<!\S)(?!(?:of|and|the) )[a-z]).*", re.S)
"""A year, or a name whose capitals show where it starts and ends."""
_REGIONS_WITH_THE = ("Americas", "Caribbean", "Middle East", "District of Columbia")
_TAKES_THE = re.compile(
    r"United .*|USA?|UK|Netherlands|Philippines|Bahamas|Gambia|Maldives|Seychelles|Comoros"
    r"|(?![Tt]he )[^,]*\b(?:Republic|Islands|Federation)\b[^,]*"
)


def is_plural(phrase: str) -> bool:
    """Whether a noun phrase is already plural, like "sales"."""
    head = _split(phrase)[0]
    return head.endswith("s") and not head.endswith(("ss", "us", "is", "series", "species", "lens"))


def plural(phrase: str) -> str:
    """A noun phrase's plural: "countries of birth"."""
    head, rest = _split(phrase)
    return phrase if is_plural(phrase) else inflection.pluralize(head) + rest


def singular(phrase: str) -> str:
    """A unit for one of it: "kilometre per second". A symbol such as "ms" stays as it is."""
    head, rest = _split(phrase)
    return inflection.singularize(head) + rest if is_plural(phrase) and len(head) > 3 else phrase


def _split(phrase: str) -> tuple[str, str]:
    match = _HEAD.fullmatch(phrase)
    return (match[1], match[2]) if match else (phrase, "")


def indefinite(phrase: str) -> str:
    """The phrase with "a" or "an", unless it is plural."""
    if is_plural(phrase):
        return phrase
    vowel = re.match(r"(?!uni|use|usa|eu|one\b)[aeiou]|hour|hono|[AEFHILMNORSX][A-Z-]|[AEIO]", phrase)
    return f"{'an' if vowel else 'a'} {phrase}"


def series(items: Sequence[str], word: str = "and") -> str:
    """A list in a sentence: "a, b and c"."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def sentence(text: str) -> str:
    """The text with a capital, and with one full stop if it ends in a name such as "Acme Co."."""
    return text[0].upper() + re.sub(r"(?<=\w)\.\.$", ".", text[1:])


def head(noun: str) -> str:
    """A noun as it is said once the context is known: "beacon" for "navigation beacon"."""
    return noun if " of " in noun or not noun.islower() or noun.endswith(_VAGUE) else noun.split()[-1]


def small(number: int) -> str:
    """A number up to ten as a word."""
    return _SMALL[number] if number < len(_SMALL) else str(number)


def number(value: float, *, grouped: bool = True) -> str:
    """A number in full, without an exponent unless it is extreme."""
    if value and not 1e-7 <= abs(value) < 1e16:
        return repr(value)
    digits = Decimal(repr(value)).normalize()
    return format(digits, ",f" if grouped and abs(value) >= 10_000 else "f")


def day(value: str) -> str:
    """An ISO date as "4 March 1985", with its time if it has one."""
    moment = dt.datetime.fromisoformat(value)
    text = f"{moment.day} {month(value)}"
    return text if moment.time() == dt.time() else f"{text} at {moment.time()}"


def month(value: str) -> str:
    """An ISO date's month, as "March 1985"."""
    return f"{_MONTHS[int(value[5:7]) - 1]} {value[:4]}"


def mention(table: Table, name: Json) -> str:
    """How a sentence refers to one row. Beside added words, capitals or quotes show which text is the stored name."""
    default = f"{table.noun} {{}}" if isinstance(name, int) else f'the {table.noun} "{{}}"'
    is_known = table.noun in _KNOWN_PLACES and re.fullmatch(r"[A-Z][a-z]{2}[\w ]+", str(name))
    template = table.mention or ("{}" if is_known else default)
    # Not 'the "Exchange Variation" variation'.
    template = template.removesuffix(f" {str(name).rpartition(' ')[2].lower()}")
    if isinstance(name, str) and template not in ("{}", "the {}") and '"' not in template and not _SET_OFF.match(name):
        template = template.replace("{}", '"{}"')
    return template.replace("{}", with_article(table.noun, str(name)) if template == "{}" else str(name))


def with_article(sort: str, name: str) -> str:
    """A name as a sentence has it, which for some countries is with "the"."""
    takes_the = name in _REGIONS_WITH_THE or ("country" in sort and _TAKES_THE.fullmatch(name))
    return f"the {name}" if takes_the else name


def spoken(trait: Trait, value: Json, *, unit: bool = True, grouped: bool = True) -> str:
    """A trait's value in a sentence."""
    column = trait.column
    if str(value) in column.meanings:
        return column.meanings[str(value)]
    if column.type in ("date", "timestamp"):
        return day(value)
    if not isinstance(value, int | float):
        return str(value)
    text = number(value, grouped=grouped and trait.kind in AMOUNTS)
    if not unit or not column.unit:
        return text
    return f"{text} {singular(column.unit) if abs(value) == 1 else column.unit}"


def fill(template: str, value: str) -> str:
    """A template with its value, and with the article that the value needs."""
    return re.sub(r"(\ba )?\{\}", lambda match: indefinite(value) if match[1] else value, template)


def is_past(predicate: str) -> bool:
    """Whether a predicate is in the past tense."""
    match = _VERB.fullmatch(predicate)
    return bool(match and _PAST.fullmatch(match[2]))


def for_one(predicate: str) -> str:
    """A plural predicate for one thing: "carry {}" as "carries {}", "are zooms" as "is a zoom"."""
    match = _VERB.fullmatch(predicate)
    assert match is not None
    adverb, verb, rest = match.groups()
    if verb in ("are", "were") and (nouns := _NOUNS.fullmatch(rest)):
        rest = f"{nouns[1] or ''} {indefinite(singular(nouns[2]))}{nouns[3] or ''}"
    if verb not in _FOR_ONE and not is_past(predicate):
        verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
    return f"{adverb}{_FOR_ONE.get(verb, verb)}{rest}"


def reduced(predicate: str) -> str:
    """A plural predicate as it follows its noun: "were made by X" as "made by X", "have a Y" as "with a Y"."""
    if match := _PLACED.match(predicate) or _MOVING.match(predicate) or _PASSIVE.match(predicate):
        return match[1]
    if match := re.match(r"have (?!been |not |\w+ed (?:\{|a |the |in |to )|.* as their )(.*)", predicate):
        return f"with {match[1]}"
    return f"that {predicate}"


def links(text: str) -> int:
    """The most words in one sentence that hang a phrase on another, as "of", "with" and "that" do."""
    sentences = re.split(r"[.?] (?=[A-Z])", re.sub(r'"[^"]*"|, in [^,?]*|(?<=[A-Z])\w* of (?=[A-Z])', "", text))
    return max(len(_LINKS.findall(each)) for each in sentences)


def length(text: str) -> int:
    """The words that a reader has to parse. A name or a number is taken in at a glance."""
    return len(re.findall(r"(?<!\S)[a-z]", re.sub(r'"[^"]*"', "", text)))
