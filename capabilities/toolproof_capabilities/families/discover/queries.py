"""The phrase that a person would type to find a tool: the sort of thing wanted, without the task's values."""

from __future__ import annotations

from random import Random

from toolproof_capabilities.generate.ask import Ask, Clause
from toolproof_capabilities.generate.vocabulary import TIMES
from toolproof_capabilities.wording.english import plural
from toolproof_capabilities.wording.phrases import measured
from toolproof_capabilities.wording.predicates import extreme

# For each test: its wordings for amounts, and for times.
_CONDITIONS = {
    "greater_than": (("{} above a value", "{} higher than a threshold"), ("{} after a date",)),
    "less_than": (("{} below a value", "{} under a threshold"), ("{} before a date",)),
    "greater_than_equal_to": (("{} at least some value",), ("{} since a date",)),
    "less_than_equal_to": (("{} up to a limit", "{} at most some value"), ("{} until a date",)),
    "between": (("{} range", "{} between two values"), ("{} range",)),
    "in_year": (("year of {}",), ("year of {}",)),
    "contains": (("{} containing a word",), ("{} containing a word",)),
}
_OUTPUTS = {
    "lookup": ("look up {noun} {target}", "{target} of a given {noun}", "{noun} {target} lookup"),
    "count": ("how many {things}", "{noun} count"),
    "list": ("list all {things}", "find {things}"),
    "aggregate": ("{measure} of {things}", "{things} {measure}"),
    "distinct": ("different {targets} of {things}", "list unique {targets} among {things}"),
    "count_distinct": ("how many different {targets} among {things}", "count unique {targets} of {things}"),
    "per_group": ("{measure} for each {target}", "{measure} broken down per {target}"),
    "having": ("{targets} with more than some number of {things}",),
    "top_group": ("{target} with the highest {measure} of {things}",),
    "most_common": ("most common {target} among {things}", "most frequent {target} of {things}"),
    "top": ("{whose} with the {extreme}", "which {whose} has the {extreme}"),
    "ranking": ("top {things} with the {extreme}", "ranking of {things} {extreme} first"),
}


def search_phrase(ask: Ask, rng: Random) -> str:
    """For example, "average elevation of airports by state"."""
    wanted = rng.choice(_OUTPUTS[_sort(ask)]).format_map(_words(ask))
    if ask.shape == "lookup":
        return wanted
    return f"{wanted} by {' and '.join(_condition(clause, rng) for clause in ask.clauses)}"


def _sort(ask: Ask) -> str:
    if ask.shape == "top_group" and ask.by is None:
        return "most_common"
    return "ranking" if ask.shape == "top" and ask.k > 1 else ask.shape


def _words(ask: Ask) -> dict[str, str]:
    noun, things = ask.subject.noun, ask.subject.plural
    words = {"noun": noun, "things": things, "measure": f"{noun} count"}
    if ask.targets:
        target = ask.targets[0]
        whose = noun if target.kind == "name" else f"{target.wording} of the {noun}"
        words |= {"target": target.wording, "targets": plural(target.wording), "whose": whose}
    if ask.by and ask.shape == "top":
        words["extreme"] = f"{extreme(ask.by, ask.ascending)} {ask.by.wording}"
    elif ask.by:
        words["measure"] = measured(ask)
    return words


def _condition(clause: Clause, rng: Random) -> str:
    if clause.test not in _CONDITIONS:
        return clause.trait.wording
    return rng.choice(_CONDITIONS[clause.test][clause.trait.kind in TIMES]).format(clause.trait.wording)
