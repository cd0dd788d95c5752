"""Clauses in words: as an adjective where the description has one, else as a predicate or a modifier of the noun."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from toolproof_apis.tools.tool import Json
from toolproof_capabilities.generate.ask import Clause
from toolproof_capabilities.generate.vocabulary import AMOUNTS, TIMES, Edge, Trait
from toolproof_capabilities.wording import english
from toolproof_capabilities.wording.english import fill, indefinite, mention, reduced, spoken
from toolproof_databases.describe.description import Table
from toolproof_databases.describe.inference.entities import PEOPLE

# Each test's wordings for amounts, then the one for years.
_BOUNDS = {
    "greater_than": ("more than {}", "over {}", "after {}"),
    "less_than": ("less than {}", "under {}", "before {}"),
    "greater_than_equal_to": ("at least {}", "in {} or later"),
    "less_than_equal_to": ("no more than {}", "in {} or earlier"),
    "equal_to": ("exactly {}", "in {}"),
}
_COUNT_BOUNDS = {"less_than": ("fewer than {}",), "less_than_equal_to": ("{} or fewer",)}
_UP_TO_VALUE = re.compile(r'(?!have )(.*\b(?:in|to|from|by|at|on|for|of|with)) (?:\S+ ){0,2}"?\{\}')
_EXTREMES = {
    ("longest", "shortest"): re.compile(r"\b(length|duration|distance|time|half-life|delay)$"),
    ("greatest", "smallest"): re.compile(r"\b(height|depth)$"),
    # The "highest" magnitude or rank is, to many, the one with the smallest number.
    ("largest", "smallest"): re.compile(
        r"\b(size|area|amount|radius|axis|width|gap|total|budget|magnitude|rank|ranking|priority|position|population|window|limit|share)$"
        r"|^amount of "
    ),
}
_COUNTING = re.compile(r"(?!are \{).* \{\} .+")
_MOST_ADJECTIVES = 2


class Said(NamedTuple):
    """A plural predicate with `{}` for its value, and the value."""

    verb: str
    value: str = ""


def is_person(table: Table) -> bool:
    """Whether a row is a "who"."""
    return table.noun.rpartition(" ")[2] in PEOPLE - {"member", "host", "driver", "client", "head"}


def adjective(clause: Clause) -> str:
    """The clause as it stands before the noun, such as "left-handed"; empty if it cannot."""
    trait, column = clause.trait, clause.trait.column
    if trait.inner or clause.source or clause.test != "equal_to":
        return ""
    if trait.kind == "parent":
        return trait.edges[0].relation.adjective.replace("{}", str(clause.value))
    if trait.kind == "flag":
        is_set = clause.value is None or column.is_set(clause.value)
        plain = re.fullmatch(r"are ([\w-]*[^s])", column.verb if is_set else column.negated)
        return (column.adjective if is_set else column.opposite) or (plain[1] if plain else "")
    template = column.adjective or ("{}" if column.verb == "are {}" else "")
    if trait.kind != "category" or not template:
        return ""
    return template if clause.value is None else template.replace("{}", spoken(trait, clause.value))


def predicate(clause: Clause, reference: str = "") -> str:
    """What the clause says of several rows. `reference` stands for a value that an earlier query gives."""
    return fill(*_said(clause, reference))


def _said(clause: Clause, reference: str) -> Said:
    trait, test, value = clause.trait, clause.test, clause.value
    reference = reference if clause.source else ""
    if trait.inner:
        edge, inner = trait.edges[0], clause._replace(trait=trait.inner)
        if trait.inner.kind == "parent" and is_within(*trait.edges):
            return _said(inner, reference)
        return _related(edge, indefinite(rows(edge.target, [inner], reference, one=True)))
    if trait.kind == "parent":
        names = [reference] if reference else [mention(trait.table, v) for v in (value if test == "in" else [value])]
        return _related(trait.edges[0], re.sub(r'^(the [a-z ]+ )(".*" or )\1', r"\1\2", " or ".join(names)))
    if test == "contains":
        return Said(f"have {{}} in their {trait.spoken}", f'"{value}"')
    if test == "starts_with":
        return Said(f"have {indefinite(trait.spoken)} starting with {{}}", f'"{value}"')
    if trait.kind == "flag":
        return Said(trait.column.verb if trait.column.is_set(value) else trait.column.negated)
    if trait.kind in TIMES:
        when = _when(trait, test, value, reference)
        if trait.column.verb:
            return Said(trait.column.verb, when)
        return Said(f"have {indefinite(trait.spoken)} {{}}", f"of {when[3:]}" if test == "equal_to" else when)
    if trait.kind in AMOUNTS:
        return _compared(trait, test == "greater_than", reference) if reference else _amount(trait, test, value)
    return _category(trait, test, value, reference)


def is_within(*edges: Edge) -> bool:
    """Whether each leads to what holds the row. What is in a region of a country is in that country."""
    return all(
        edge.relation.verb in ("are in {}", "are located in {}") or edge.relation.called.endswith(" containing {}")
        for edge in edges
    )


def _related(edge: Edge, other: str) -> Said:
    verb, noun = edge.relation.verb, edge.target.noun
    is_role = edge.noun.endswith(f" {noun}")
    # Not "isotopes that are isotopes of".
    verb = verb.replace(f"are {edge.owner.plural} of ", "are of ")
    # Not 'shipped by the shipper "X"'.
    bare = other.replace(f'the {noun} "', '"', 1) if other.startswith(f'the {noun} "') else other
    if is_role and bare != other and verb in ("", f"have {{}} as their {edge.noun}"):
        return Said(f"have the {edge.noun} {{}}", bare)
    if verb:
        # The verb says which one it is: not "lost by the same losing franchise".
        if is_role and sum(each.verb == verb for each in edge.owner.relations) == 1:
            other = other.replace(f"the same {edge.noun} as", f"the same {noun} as", 1)
        # Nor "directed by that director".
        if other.startswith((f"the same {noun} ", f"that {noun}", f"the {noun} with ")) and re.fullmatch(
            rf"\w+ {noun[:2]}\w+ by \{{\}}", verb
        ):
            return Said(f"{verb.split()[0]} {'by' if is_person(edge.target) else 'from'} {{}}", other)
        return Said(verb, bare if noun[:5] in verb and "the same " not in other else other)
    if edge.through:
        return Said("are linked to {}", other)
    if other.startswith("the same "):
        return Said("have {}", other)
    return Said("belong to {}" if edge.noun == noun else f"have {{}} as their {edge.noun}", other)


def _when(trait: Trait, test: str, value: Json, reference: str) -> str:
    if test == "in_year":
        return f"in {value}"
    if test == "in_month":
        return f"in {english.month(value)}"
    if test == "between":
        return f"from {spoken(trait, value[0], unit=False)} through {spoken(trait, value[1], unit=False)}"
    wording = _BOUNDS[test][-1]
    if trait.kind == "date":
        wording = {"greater_than_equal_to": "on or after {}", "equal_to": "on {}"}.get(test, wording)
    return wording.format(reference or spoken(trait, value, unit=False))


def _compared(trait: Trait, more: bool, other: str) -> Said:
    word = trait.column.most if more else trait.column.least
    if word.endswith("ernmost"):
        return Said(f"are farther {word.removesuffix('ernmost')} than {{}}", other)
    if re.fullmatch(r"\w+est", word) and word not in ("highest", "lowest", "rarest"):
        return Said(f"are {word[:-2]}r than {{}}", other)
    if plain := re.fullmatch(r"(most|least) (\w+(?<!ed))", word):
        return Said(f"are {'more' if plain[1] == 'most' else 'less'} {plain[2]} than {{}}", other)
    if trait.kind == "count":
        return Said(f"{counted(trait, 'more' if more else 'fewer')} than {{}}", other)
    return Said(f"have {indefinite(f'{extreme(trait, not more)[:-2]}r {ranked(trait)}')} than {{}}", other)


def counted(trait: Trait, amount: str) -> str:
    """A count's predicate with a word for its amount: "won more Oscars", "have the most runways"."""
    verb = trait.column.verb
    return verb.replace("{}", amount) if _COUNTING.fullmatch(verb) else f"have {amount} {trait.spoken}"


def _amount(trait: Trait, test: str, value: Json) -> Said:
    if test == "between":
        # "4 to 6 letters" includes both ends, which "between 4 and 6" leaves open.
        amount = f"{spoken(trait, value[0], unit=False)} to {spoken(trait, value[1])}"
    else:
        # The wording follows from the value, so that a clause reads the same wherever it stands.
        wordings = (_counts_things(trait) and _COUNT_BOUNDS.get(test)) or _BOUNDS[test][:-1]
        amount = wordings[zlib.crc32(repr(value).encode()) % len(wordings)].format(spoken(trait, value))
    if trait.column.verb or trait.kind == "count":
        return Said(trait.column.verb or f"have {{}} {trait.spoken}", amount)
    amount = amount.replace("more than", "above", amount.startswith("more")).replace("less than", "below")
    is_placed = amount.startswith(("above", "below", "over", "under"))
    return Said(f"have {indefinite(trait.spoken)} {'' if is_placed else 'of '}{{}}", amount)


def _counts_things(trait: Trait) -> bool:
    """Whether its amount stands before a plural noun, as in "list {} authors"."""
    column = trait.column
    return trait.kind == "count" or (column.type == "integer" and not column.unit and "{} " in column.verb)


def _category(trait: Trait, test: str, value: Json, reference: str) -> Said:
    verb = trait.column.verb
    if reference:
        match = _UP_TO_VALUE.match(verb)
        # Not "decay mainly by that main decay mode".
        if not match or any(word[:5] in match[1] for word in trait.spoken.split() if len(word) > 3):
            return Said("have {}", reference)
        return Said(f"{match[1]} {{}}", reference.replace(trait.spoken, trait.spoken.partition(" of ")[0], 1))
    values = value if test == "in" else [value]
    if verb and (test != "not_equal_to" or verb.startswith("were ") or not english.is_past(verb)):
        if test == "not_equal_to":
            is_auxiliary = verb.startswith(("are ", "were ", "can "))
            verb = verb.replace(" ", " not ", 1) if is_auxiliary else f"do not {verb}"
        names = (english.with_article(trait.wording, spoken(trait, item)) for item in values)
        return Said(verb, ('" or "' if '"{}"' in verb else " or ").join(names))
    either = " or ".join(quoted(trait, item) for item in values)
    if test == "not_equal_to":
        return Said(f"have {indefinite(trait.spoken)} other than {{}}", either)
    having = f"the {trait.spoken}" if either[0] == '"' else f"{indefinite(trait.spoken)} of"
    return Said(f"have {having} {{}}", either)


def quoted(trait: Trait, value: Json) -> str:
    """A value, in quotes if it is text."""
    text = spoken(trait, value)
    return f'"{text}"' if trait.column.type == "text" else text


class Parts(NamedTuple):
    """Clauses around a noun: "*left-handed* players *born in Cuba*" that "*bat right*"."""

    adjectives: list[str]
    modifiers: list[str]
    predicates: list[Said]

    def around(self, noun: str) -> str:
        """The noun with its adjectives and modifiers."""
        if not self.adjectives:
            return " ".join([noun, *self.modifiers])
        noun, adjectives = english.head(noun), list(self.adjectives)
        # "Pen tablets" and "tablet computers", not "pen tablet tablets".
        if whole := next((each for each in adjectives if english.singular(noun) in each.split()), None):
            adjectives.remove(whole)
            noun = english.plural(whole) if english.is_plural(noun) else whole
        return " ".join([*adjectives, noun, *self.modifiers])


def parts(clauses: Sequence[Clause], reference: str = "", *, stating: bool = False) -> Parts:
    """Each clause in its shortest form. With `stating`, the last that is no adjective stays a predicate."""
    adjectives: list[tuple[bool, bool, bool, str]] = []
    rest: list[tuple[bool, int, Said]] = []
    for clause in clauses:
        if (word := adjective(clause)) and len(adjectives) < _MOST_ADJECTIVES:
            # A type stands next to the noun, and else a proper name: "federal trial courts", "fixed-lens Sony cameras".
            is_type = clause.trait.kind == "category" and clause.trait.spoken.endswith(("type", "kind"))
            adjectives.append((is_type, word[0].isupper() and "-" not in word, clause.trait.kind != "flag", word))
            continue
        said = _said(clause, reference)
        first = reduced(said.verb).split()[0]
        # One with a noun phrase of its own goes last, so that nothing after it can attach to that.
        is_open = bool(clause.trait.inner or (clause.source and english.length(reference) > 2))
        rest.append((is_open, {"that": 2, "with": 3}.get(first, len(first) > 3 or clause.trait.kind in TIMES), said))
    rest.sort(key=lambda each: each[:2])
    modifiers: list[str] = []
    before = None
    while len(rest) > stating and rest[0][1] != 2:
        _, form, said = rest.pop(0)
        text = fill(reduced(said.verb), said.value)
        modifiers.append(f"and {text.removeprefix('with ')}" if form and form == before else text)
        before = form
    adjectives.sort(key=lambda each: each[:3])
    return Parts([word for *_, word in adjectives], modifiers, [said for _, _, said in rest])


def rows(subject: Table, clauses: Sequence[Clause], reference: str = "", *, one: bool = False) -> str:
    """The rows that meet the clauses, or one of them, without an article: "cancelled flights operated by X"."""
    found = parts(clauses, reference)
    verbs = [fill(english.for_one(verb) if one else verb, value) for verb, value in found.predicates]
    text = found.around(subject.noun if one else subject.plural)
    text += f" {'who' if is_person(subject) else 'that'} {english.series(verbs)}" if verbs else ""
    return re.sub(r"\btheir\b(?=[^\"]*$)", "its", text) if one and not is_person(subject) else text


def statement(subject: Table, clauses: Sequence[Clause], reference: str = "") -> str:
    """What follows "how many": "cancelled flights were operated by X", or "cancelled flights are there"."""
    found = parts(clauses, reference, stating=True)
    verbs = [fill(*said) for said in found.predicates] or ["are there"]
    return f"{found.around(subject.plural)} {english.series(verbs)}"


def ranked(trait: Trait) -> str:
    """A trait after "longest" or "higher": "main runway" for its length."""
    return (
        trait.spoken if trait.spoken.endswith(("focal length", "mum length")) else trait.spoken.removesuffix(" length")
    )


def extreme(trait: Trait, ascending: bool) -> str:
    """The superlative for a trait's values."""
    if trait.kind in TIMES:
        return "earliest" if ascending else "latest"
    fitting = (words for words, wording in _EXTREMES.items() if wording.search(trait.spoken))
    return next(fitting, ("highest", "lowest"))[ascending]
