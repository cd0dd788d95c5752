"""Sorting entries into rankings, each of one split under one set of conditions."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.suite.manifest import Manifest
from toolproof_capabilities.task import SPLITS, Offer, Split
from toolproof_leaderboard.store.entry import Conditions, Entry


@dataclass
class Ranking:
    """Each list is best first, but `pending`, which is oldest first."""

    split: Split
    conditions: Conditions
    suite_name: str
    public_test_seed: bool
    current: bool
    """Whether these are the conditions that the server scores under now."""
    ranked: list[Entry] = field(default_factory=list)
    with_code: list[Entry] = field(default_factory=list)
    """Complete runs of jobs by agents that run code. They have ranks of their own."""
    other_tools: dict[Offer, list[Entry]] = field(default_factory=lambda: {"sql": [], "own": []})
    """Complete runs of questions without the standard tools. Each sort has ranks of its own."""
    incomplete: list[Entry] = field(default_factory=list)
    baselines: list[Entry] = field(default_factory=list)
    pending: list[Entry] = field(default_factory=list)
    ranks: dict[str, int] = field(default_factory=dict)
    """By submission id. Equal scores share a rank, and the next rank skips as many."""
    _names: Counter[str] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        """How many scored submissions it has, baselines aside."""
        return len(self.ranks) + len(self.incomplete)

    @property
    def scored(self) -> list[Entry]:
        """Every entry that has a score."""
        return [*self.ranked, *self.with_code, *chain(*self.other_tools.values()), *self.incomplete, *self.baselines]

    def rivals(self, entry: Entry) -> list[Entry]:
        """The entries that a complete one is ranked among."""
        return self.with_code if entry.claims.runs_code else self.other_tools.get(entry.claims.tools, self.ranked)

    def ordered_by(self, capability: str) -> list[Entry]:
        """The ranked entries, best first in one capability, or overall if it is empty."""
        if not capability:
            return self.ranked
        scores = {entry.id: score for entry in self.ranked if (score := entry.score_in(capability)) is not None}
        return sorted((entry for entry in self.ranked if entry.id in scores), key=lambda entry: -scores[entry.id])

    def label(self, entry: Entry) -> str:
        """An entry's name, with the start of its id if another here has that name."""
        return f"{entry.name} ({entry.id[:6]})" if self._names[entry.name.casefold()] > 1 else entry.name

    def holds(self, entry: Entry) -> bool:
        """Whether this is the ranking that an entry belongs to."""
        return (self.split, self.conditions) == (entry.split, entry.conditions)

    def place(self, entry: Entry) -> None:
        """Add an entry that scores no higher than those before it."""
        self._names[entry.name.casefold()] += 1
        if entry.summary is None:
            self.pending.append(entry)
        elif entry.baseline:
            self.baselines.append(entry)
        elif not entry.summary.complete:
            self.incomplete.append(entry)
        else:
            rivals = self.rivals(entry)
            tied = rivals and _score(rivals[-1]) == _score(entry)
            self.ranks[entry.id] = self.ranks[rivals[-1].id] if tied else len(rivals) + 1
            rivals.append(entry)


def rank(entries: list[Entry], manifest: Manifest, current: Conditions) -> list[Ranking]:
    """Today's two rankings, even if empty, and then each other of their track that has an entry."""
    rankings = {
        (split, current): Ranking(split, current, manifest.name, manifest.public_test_seed, True) for split in SPLITS
    }
    of_track = (entry for entry in entries if entry.track == current.track)
    for entry in sorted(of_track, key=lambda entry: (-_score(entry), entry.submitted_at, entry.id)):
        key = (entry.split, entry.conditions)
        if key not in rankings:
            rankings[key] = Ranking(*key, entry.suite_name, entry.public_test_seed, False)
        rankings[key].place(entry)
    # Every suite that was ever served has left its baselines; alone they are no ranking worth listing.
    return [ranking for ranking in rankings.values() if ranking.current or ranking.size]


def find_ranking(rankings: list[Ranking], split: str, conditions_key: str) -> Ranking:
    """The ranking that a URL names."""
    for ranking in rankings:
        if (ranking.split, ranking.conditions.key) == (split, conditions_key):
            return ranking
    raise HttpError(404, "unknown_ranking", "This board has no such ranking.")


def _score(entry: Entry) -> float:
    return entry.summary.standing if entry.summary else 0.0
