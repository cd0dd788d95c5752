"""Episodes in SQL tables: a task and its numbered calls, which is all that a worker needs to serve the next one."""

from __future__ import annotations

import json
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from types import SimpleNamespace

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Engine,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from toolproof_apis.http.web import HttpError, quoted
from toolproof_apis.tools.tool import Call
from toolproof_capabilities.episodes.transactions import Transaction, transaction
from toolproof_capabilities.predictions.prediction import Usage

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})

# Times are seconds since the Unix epoch. Calls and answers are JSON in ASCII, since PostgreSQL's text holds no NUL.
episodes = Table(
    "episodes",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("suite_digest", String(128), nullable=False),
    Column("task_uuid", Text, nullable=False),
    Column("call_count", Integer, nullable=False),
    Column("answer", Text),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("expires_at", Double, nullable=False),
    Column("outage", Text),
    Column("model", Text),
    Column("input_tokens", BigInteger),
    Column("cached_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("cost", Double),
    Index("ix_episodes_open", "ended_at", "expires_at"),
)

episode_calls = Table(
    "episode_calls",
    metadata,
    Column("episode_id", ForeignKey("episodes.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("record", Text, nullable=False),
)

_ID = re.compile(r"[0-9a-f]{32}")
_PURGE_SECONDS = 60.0
_COLUMNS = episodes.c.keys()
_SUMMED = ("input_tokens", "cached_tokens", "output_tokens", "cost")

_LIVE = episodes.c.expires_at > bindparam("now")
_THIS = (episodes.c.id == bindparam("episode")) & _LIVE
_READ = episodes.select().where(_THIS, episodes.c.suite_digest == bindparam("digest"))
_UNCHANGED = (episodes.c.started_at == bindparam("started")) & (episodes.c.call_count == bindparam("seen"))
_ADVANCE = episodes.update().where(_THIS, _UNCHANGED, episodes.c.ended_at.is_(None))
_DISCARD = episodes.delete().where(episodes.c.id == bindparam("episode"))
_COUNT_OPEN = select(func.count()).select_from(episodes).where(episodes.c.ended_at.is_(None), _LIVE)
_CALLS = (
    select(episode_calls.c.record)
    .where(episode_calls.c.episode_id == bindparam("episode"), episode_calls.c.number <= bindparam("seen"))
    .order_by(episode_calls.c.number)
)
_ADD_EPISODE = episodes.insert()
_ADD_CALL = episode_calls.insert()
_PURGE = episodes.delete().where(episodes.c.expires_at <= bindparam("now"))
_MORE = {name: bindparam(f"more_{name}", type_=episodes.c[name].type) for name in _SUMMED}
_ADD_USAGE = (
    episodes.update()
    .where(_THIS, episodes.c.ended_at.is_(None))
    .values({name: func.coalesce(episodes.c[name] + more, episodes.c[name], more) for name, more in _MORE.items()})
)


@dataclass(frozen=True)
class EpisodeLimits:
    """How many episodes may be open, and how long one is kept after its last call."""

    open: int = 10_000
    idle_seconds: float = 3600.0


@dataclass(frozen=True)
class StoredEpisode:
    """An episode as it stood when it was read."""

    id: str
    uuid: str
    call_count: int
    started_at: float
    """It tells an episode from an earlier one under the same id."""
    answer: str | None = None
    """None while the episode is open."""
    seconds: float = 0.0
    """From its start to its answer."""
    outage: str | None = None
    """Why the agent's model was down, in an episode that this ended."""
    model: str | None = None
    usage: Usage | None = None


class EpisodeStore:
    """One suite's episodes. A write names the state that it follows, and is refused if another came first."""

    def __init__(
        self, engine: Engine, suite_digest: str, limits: EpisodeLimits, clock: Callable[[], float] = time.time
    ) -> None:
        self._engine = engine
        self._digest = suite_digest
        self._limits = limits
        self._clock = clock
        self._purged_at = 0.0
        self._appended_at = 0.0
        # SQLite has one writer, and the others poll with growing sleeps. Queueing on a lock is faster.
        self._turn: AbstractContextManager[object] = (
            threading.Lock() if engine.dialect.name == "sqlite" else nullcontext()
        )

    def create(self, uuid: str, calls: Sequence[Call] = (), in_place_of: str | None = None) -> StoredEpisode:
        """Open an episode of a task. Its id is all that guards it, so it cannot be guessed.

        With `in_place_of`, it takes that id, and any episode that had the id is gone.
        """
        now = self._clock()
        stored = StoredEpisode(in_place_of or secrets.token_hex(16), uuid, len(calls), now)
        self._purge(now)
        row = {"id": stored.id, "suite_digest": self._digest, "task_uuid": uuid, "call_count": len(calls)}
        with self._writing() as store:
            if in_place_of:
                store.run(_DISCARD, {"episode": in_place_of})
            store.run(_ADD_EPISODE, row | {"started_at": now, "expires_at": now + self._limits.idle_seconds})
            if _count_open(store, now) > self._limits.open:
                raise HttpError(
                    429,
                    "too_many_episodes",
                    f"The limit of {self._limits.open:,} open episodes is reached (TOOLPROOF_MAX_OPEN_EPISODES). "
                    "Answer some, or wait until they expire.",
                    {"Retry-After": "5"},
                )
            for number, call in enumerate(calls, 1):
                _add_call(store, stored.id, number, call)
        return stored

    def read(self, episode_id: str) -> StoredEpisode:
        """An episode's present state."""
        if stored := self.find(episode_id):
            return stored
        raise self._unknown(episode_id)

    def find(self, episode_id: str) -> StoredEpisode | None:
        """An episode's present state, or None if there is no such episode."""
        if not _ID.fullmatch(episode_id):
            return None
        with transaction(self._engine) as store:
            rows = store.run(_READ, {"episode": episode_id, "digest": self._digest, "now": self._clock()}).fetchall()
        if not rows:
            return None
        row = SimpleNamespace(**dict(zip(_COLUMNS, rows[0], strict=True)))
        stored = StoredEpisode(row.id, row.task_uuid, row.call_count, row.started_at)
        if row.ended_at is None:
            return stored
        return replace(
            stored,
            answer=json.loads(row.answer),
            seconds=max(0.0, row.ended_at - row.started_at),
            outage=json.loads(row.outage or "null"),
            model=json.loads(row.model or "null"),
            usage=None if row.input_tokens is None else Usage(**{name: getattr(row, name) for name in _SUMMED}),
        )

    def calls(self, stored: StoredEpisode) -> list[Call]:
        """The calls that had been made when `stored` was read."""
        with transaction(self._engine) as store:
            records = store.run(_CALLS, {"episode": stored.id, "seen": stored.call_count}).fetchall()
        if len(records) != stored.call_count:
            raise self._unknown(stored.id)
        return [Call.model_validate(json.loads(record)) for (record,) in records]

    def append(self, stored: StoredEpisode, call: Call) -> bool:
        """Add the next call. False if the episode has moved on, ended or expired since it was read."""
        with self._writing() as store:
            advanced = self._advance(store, stored, call_count=stored.call_count + 1)
            if advanced:
                _add_call(store, stored.id, stored.call_count + 1, call)
        if advanced:
            self._appended_at = self._clock()
        return advanced

    def end(self, stored: StoredEpisode, answer: str, outage: str | None = None) -> bool:
        """Record the answer, or an outage. False if the episode has moved on, ended or expired since it was read."""
        ending = {"answer": json.dumps(answer), "outage": json.dumps(outage), "ended_at": self._clock()}
        with self._writing() as store:
            return self._advance(store, stored, **ending)

    def add_usage(self, stored: StoredEpisode, model: str | None, usage: Usage) -> bool:
        """Add to an episode's usage, and name its model. False if it has ended or expired."""
        amounts = {f"more_{name}": getattr(usage, name) for name in _SUMMED}
        named = {"model": json.dumps(model)} if model else {}
        values = {"episode": stored.id, "now": self._clock()} | amounts | named
        with self._writing() as store:
            return store.run(_ADD_USAGE, values).rowcount == 1

    def discard(self, episode_id: str) -> None:
        """Forget an episode and its calls."""
        with self._writing() as store:
            store.run(_DISCARD, {"episode": episode_id})

    def try_writing(self) -> None:
        """Commit a write that leaves nothing behind. It raises what an episode's would."""
        # Under load a call has just proved it, and this would wait behind every other process's writes.
        if 0 <= self._clock() - self._appended_at < 1:
            return
        row = {"id": secrets.token_hex(16), "suite_digest": "", "task_uuid": "", "call_count": 0}
        with self._writing() as store:
            store.run(_ADD_EPISODE, row | {"started_at": 0, "expires_at": 0})
            store.run(_DISCARD, {"episode": row["id"]})

    def count_open(self) -> int:
        """How many episodes wait for a call or an answer."""
        with transaction(self._engine) as store:
            return _count_open(store, self._clock())

    def _advance(self, store: Transaction, stored: StoredEpisode, **changes: object) -> bool:
        now = self._clock()
        state = {"episode": stored.id, "started": stored.started_at, "seen": stored.call_count, "now": now}
        renewed = {"expires_at": now + self._limits.idle_seconds}
        return store.run(_ADVANCE, state | renewed | changes).rowcount == 1

    def _purge(self, now: float) -> None:
        if now - self._purged_at >= _PURGE_SECONDS:
            self._purged_at = now
            with self._writing() as store:
                store.run(_PURGE, {"now": now})

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        with self._turn, transaction(self._engine) as store:
            yield store

    def _unknown(self, episode_id: str) -> HttpError:
        return HttpError(
            404,
            "unknown_episode",
            f"No episode has the id {quoted(episode_id)}. One expires after {self._limits.idle_seconds:g} seconds "
            "without a call (TOOLPROOF_EPISODE_IDLE_SECONDS). Start another with POST /api/episodes.",
        )


def _count_open(store: Transaction, now: float) -> int:
    return int(store.run(_COUNT_OPEN, {"now": now}).fetchall()[0][0])


def _add_call(store: Transaction, episode_id: str, number: int, call: Call) -> None:
    store.run(_ADD_CALL, {"episode_id": episode_id, "number": number, "record": json.dumps(call.record())})
