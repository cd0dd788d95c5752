"""The board's sort and filters, as a URL gives them. They change what is listed, and never a rank."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, NamedTuple

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.families.registry import CAPABILITY_NAMES, KINDS
from toolproof_capabilities.task import Track
from toolproof_leaderboard.store.entry import Entry
from toolproof_leaderboard.store.job_figures import SPENT


class SortColumn(NamedTuple):
    """Something to sort by. An entry whose value is None comes last in either order."""

    label: str
    value: Callable[[Entry], Any]
    order: str = "desc"


COLUMNS = {
    "score": SortColumn("Score", lambda entry: entry.summary and entry.summary.standing),
    "name": SortColumn("Entry", lambda entry: entry.name.casefold(), "asc"),
    **{f"capability_{n}": SortColumn(name, methodcaller("score_in", str(n))) for n, name in CAPABILITY_NAMES.items()},
    "lane": SortColumn("Lane", lambda entry: entry.lane, "asc"),
    "trials": SortColumn("Trials", lambda entry: entry.summary and entry.summary.trials),
    "cost": SortColumn("Cost", lambda entry: entry.claims.cost, "asc"),
    "date": SortColumn("Date", lambda entry: entry.submitted_at),
}
JOB_COLUMNS = {
    "reach": COLUMNS["score"]._replace(label="Mean reach"),
    "name": COLUMNS["name"],
    **{name: SortColumn(kind.title, methodcaller("reach_in", name)) for name, kind in KINDS.items()},
    **{name: SortColumn(name.capitalize(), methodcaller("spent", name), "asc") for name in SPENT},
    "date": COLUMNS["date"],
}


def read_track(text: str) -> Track:
    """The track that a URL names. Without one it is `questions`."""
    if text not in ("", "questions", "jobs"):
        raise HttpError(400, "unknown_track", "`track` must be questions or jobs.")
    return "jobs" if text == "jobs" else "questions"


@dataclass(frozen=True)
class BoardView:
    """`q` finds words in an entry's name or model. `order` is `asc` or `desc`; by default, best first."""

    sort: str = ""
    order: str = ""
    q: str = ""
    lane: str = ""
    track: str = ""

    def __post_init__(self) -> None:
        if self.sort not in ("", *self.columns):
            raise HttpError(400, "unknown_sort", f"`sort` must be one of: {', '.join(self.columns)}.")
        if self.order not in ("", "asc", "desc"):
            raise HttpError(400, "unknown_order", "`order` must be asc or desc.")

    @property
    def columns(self) -> dict[str, SortColumn]:
        """What the track can be sorted by, starting with what it is ranked by."""
        return JOB_COLUMNS if read_track(self.track) == "jobs" else COLUMNS

    @property
    def column(self) -> str:
        """The key of the column that is sorted by."""
        return self.sort or next(iter(self.columns))

    @property
    def capability(self) -> str:
        """The number of the capability that is sorted by, or empty."""
        return self.sort.partition("capability_")[2]

    @property
    def descending(self) -> bool:
        """Whether the largest comes first."""
        return (self.order or self.columns[self.column].order) == "desc"

    def apply(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries that pass the filters, in order."""
        value = self.columns[self.column].value
        kept = [entry for entry in entries if self._keeps(entry)]
        known = sorted((entry for entry in kept if value(entry) is not None), key=value, reverse=self.descending)
        return known + [entry for entry in kept if value(entry) is None]

    def _keeps(self, entry: Entry) -> bool:
        text = f"{entry.name} {entry.claims.model or ''}".casefold()
        return self.lane in ("", entry.lane) and all(word in text for word in self.q.casefold().split())
