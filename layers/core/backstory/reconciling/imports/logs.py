"""What an actor's sessions hold or once held, as far as it bears on a file's turns."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from backstory.db.connection import Connection, Row
from backstory.db.lookups import ACTOR, lookup
from backstory.history import removed
from backstory.history.models import MAX_TURNS_IN_EVENT
from backstory.history.removed import Hasher
from backstory.namespaces.actors import Actor
from backstory.reconciling.imports.records import FileTurn

KEY_PREFIX = "import:"
"""The prefix of the idempotency key of each event that an import has stored."""
OPENING_KEY_PREFIX = f"{KEY_PREFIX}opening:"
"""The prefix for an event that begins with its conversation's first turn."""

_NAMED = f"""
SELECT s.key, s.session_id FROM unnest(%(names)s::text[]) AS name, LATERAL (
    SELECT key, session_id FROM backstory.sessions
    WHERE actor_key = {ACTOR} AND session_id COLLATE "C" >= name AND session_id COLLATE "C" < name || chr(127)
      AND (session_id = name OR session_id COLLATE "C" >= name || '~') OFFSET 0) s
WHERE substr(session_id, length(name) + 1) ~ '^(~\\d+)*$'
"""

# Finds a few sessions for each turn, and keeps those that share the rarest turns, since many may open alike.
_ALIKE = f"""
WITH holders AS (
    SELECT session_key, 1.0 / count(*) OVER (PARTITION BY wanted) AS weight
    FROM unnest(%(fingerprints)b::bigint[]) AS wanted, LATERAL (
        SELECT session_key FROM backstory.messages WHERE actor_key = {ACTOR} AND fingerprint = wanted LIMIT 10) m
), ranked AS (SELECT session_key, sum(weight) AS score FROM holders GROUP BY session_key)
SELECT key, session_id FROM ranked, LATERAL (SELECT * FROM backstory.sessions WHERE key = session_key OFFSET 0) s
WHERE EXISTS (SELECT FROM backstory.messages WHERE session_key = s.key AND erased)
   OR (session_id LIKE 'import-%%' AND session_id <> ALL(%(taken)s::text[]) AND %(opening)s::text IS NOT NULL
       AND (starts_with(session_id, %(opening)s) OR EXISTS (
           SELECT FROM backstory.messages WHERE session_key = s.key AND seq = 1 AND fingerprint = %(first)s)))
ORDER BY score DESC, key LIMIT 8
"""

_COLUMNS = f"""
m.id, m.session_key, m.seq, m.event_id, m.role, m.fingerprint, m.tracking, m.erased, m.occurred_at,
(SELECT CASE WHEN erased THEN '{KEY_PREFIX}' ELSE left(idempotency_key, {len(OPENING_KEY_PREFIX)}) END
 FROM {lookup("events", "id = m.event_id")} AS e) AS event_key
"""
# Reads only the part of a session that has one of the turns or times, and an event's length on either side of it.
_MESSAGES = f"""
SELECT {_COLUMNS} FROM unnest(%(keys)b::bigint[]) AS session, LATERAL (
    SELECT min(seq) AS low, max(seq) AS high FROM backstory.messages
    WHERE session_key = session AND NOT seq <@ %(claimed)s::int4multirange
      AND (fingerprint = ANY(%(undated)b::bigint[]) OR occurred_at = ANY(%(times)b::timestamptz[])
           OR tracking = ANY(%(tracking)b::bigint[]))
) AS stretch, LATERAL (
    SELECT * FROM backstory.messages
    WHERE session_key = session AND NOT seq <@ %(claimed)s::int4multirange
      AND seq BETWEEN coalesce(low, 0) - {MAX_TURNS_IN_EVENT} AND coalesce(high, 0) + {MAX_TURNS_IN_EVENT} OFFSET 0
) AS m
ORDER BY m.session_key, m.seq
"""
_SESSIONLESS = f"""
SELECT {_COLUMNS} FROM unnest(%(fingerprints)b::bigint[]) AS wanted,
     {lookup("messages", "fingerprint = wanted")} AS m
WHERE m.session_key IS NULL
"""


@dataclass(eq=False)
class EarlierMessage:
    """A message that is stored, or that has been erased or undone."""

    seq: int
    occurred_at: datetime
    text_hash: int | None
    """None for a placeholder from before hashes were kept."""
    id_hash: int | None
    is_erased: bool
    removed_at: datetime | None = None
    role: str | None = None
    event_id: UUID | None = None
    event_key: str = ""

    @property
    def is_imported(self) -> bool:
        return self.event_key.startswith(KEY_PREFIX)

    @property
    def is_gone(self) -> bool:
        return self.is_erased or self.removed_at is not None


@dataclass(eq=False)
class Log:
    """A session's messages in order. Removed ones with no placeholder form a log of their own, with no `session_id`."""

    session_hash: int
    session_id: str | None = None
    messages: list[EarlierMessage] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    conn: Connection
    actor: Actor
    hashed: Hasher
    turns: list[FileTurn]

    def sessions_named(self, names: Collection[str]) -> dict[int, str]:
        """The sessions with these names, or with such a name that a merge has numbered, by key."""
        return self._sessions(_NAMED, {"names": list(names)})

    def sessions_alike(self, opening: str | None, taken: list[str]) -> dict[int, str]:
        """The sessions that share turns with the file, and hold a placeholder or were imported with this opening."""
        values = {"opening": opening, "taken": taken, "first": self.turns[0].fingerprint}
        return self._sessions(_ALIKE, values | {"fingerprints": self._fingerprints})

    def logs(self, sessions: dict[int, str], own_hashes: set[int], claimed: dict[int, str]) -> list[Log]:
        """The sessions' logs. `claimed` has, by session, the seqs that earlier parts of the file account for."""
        logs = {key: Log(self.hashed(name), name) for key, name in sessions.items()}
        rows = self._messages(sessions.keys() - claimed.keys(), "{}")
        rows += [row for key, seqs in claimed.items() for row in self._messages([key], seqs)]
        gone = self._removed(own_hashes, [row["id"] for row in rows if row["erased"]])
        for row in rows:
            logs[row["session_key"]].messages.append(self._stored(row, gone.pop(row["id"], {})))
        by_session = defaultdict(list)
        for row in gone.values():
            hashes = row["text_hash"], row["tracking_hash"]
            earlier = EarlierMessage(row["seq"] or 0, row["occurred_at"], *hashes, row["is_erased"], row["removed_at"])
            by_session[row["session_hash"]].append(earlier)
        return [*logs.values(), *(Log(session, None, messages) for session, messages in by_session.items())]

    def sessionless(self) -> Log:
        rows = self.conn.execute(_SESSIONLESS, {"actor": self.actor.key, "fingerprints": self._fingerprints})
        return Log(self.hashed(None), None, [self._stored(row, {}) for row in rows])

    @property
    def _fingerprints(self) -> list[int]:
        return list({turn.fingerprint for turn in self.turns})

    @property
    def _times(self) -> list[datetime]:
        return list({turn.occurred_at for turn in self.turns if turn.occurred_at})

    def _sessions(self, statement: str, values: Row) -> dict[int, str]:
        rows = self.conn.execute(statement, values | {"actor": self.actor.key})
        return {row["key"]: row["session_id"] for row in rows}

    def _messages(self, keys: Collection[int], claimed: str) -> list[Row]:
        if not keys:
            return []
        values = {"actor": self.actor.key, "keys": list(keys), "claimed": claimed, "times": self._times}
        values["undated"] = list({turn.fingerprint for turn in self.turns if not turn.occurred_at})
        values["tracking"] = [turn.tracking for turn in self.turns if turn.tracking is not None]
        # A prepared plan would search each of the lists from its start for every message.
        return self.conn.execute(_MESSAGES, values, binary=True, prepare=False).fetchall()

    def _removed(self, own_hashes: set[int], placeholders: list[UUID]) -> dict[UUID, Row]:
        texts = {turn.text_hash for turn in self.turns}
        rows = removed.around(self.conn, self.actor, texts, self._times, own_hashes, placeholders)
        return {row["message_id"]: row for row in rows}

    def _stored(self, row: Row, original: Row) -> EarlierMessage:
        text_hash = original.get("text_hash") if row["erased"] else self.hashed(row["fingerprint"])
        id_hash = None if row["tracking"] is None else self.hashed(row["tracking"])
        event = row["role"], row["event_id"], row["event_key"] or ""
        removed_at = original.get("removed_at")
        return EarlierMessage(
            row["seq"] or 0, row["occurred_at"], text_hash, id_hash, row["erased"], removed_at, *event
        )
