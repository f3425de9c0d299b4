"""Writing an event and its messages. The caller holds the actor's lock, which keeps concurrent writers in one order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from psycopg.types.json import Json

from backstory.base import exact_json
from backstory.base.fields import utc_offset_of
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import lookup
from backstory.history.models import Status
from backstory.namespaces.actors import Actor
from backstory.turns.fingerprint import FOLLOWS, TRACKING_ID, fingerprint, id_hash
from backstory.turns.parts import Turn
from backstory.turns.reading import read
from backstory.turns.stubs import stored_stub


@dataclass(frozen=True)
class NewMessage:
    id: UUID
    turn: Turn
    occurred_at: datetime
    is_dated: bool
    """False if the sender gave no time, so that `occurred_at` is when it was sent."""
    remember: bool = True
    held: Row | None = None
    """The columns `is_held`, `tracking` and `follows`, for a turn of an application's history."""

    @cached_property
    def columns(self) -> Row:
        times = {"occurred_at": self.occurred_at, "utc_offset": utc_offset_of(self.occurred_at)}
        return {"id": self.id, "remember": self.remember} | times | turn_columns(self.turn) | (self.held or {})


@dataclass(frozen=True)
class NewEvent:
    id: UUID
    session_id: str | None
    agent_id: str | None
    metadata: dict[str, Any] | None
    idempotency_key: str | None
    messages: Sequence[NewMessage]
    request: Sequence[object] = ()
    """The parts of the request whose digest release 0.1.0 stored, to recognise a replay."""

    def parameters(self, actor: Actor) -> Row:
        return self._identity | {"actor": actor.key, "actor_id": actor.actor_id, "namespace": actor.namespace.key}

    def to_append(self, stored: Sequence[NewMessage]) -> Row:
        """The SQL parameters of `APPENDING`, except `actor_id`."""
        columns = {name: [message.columns[name] for message in stored] for name in stored[0].columns}
        size = sum(len(body.encode()) for body in columns["body"])
        totals = {"size": size, "count": len(stored), "all_chars": sum(columns["chars"])}
        return self._identity | columns | totals | {"repeat_of": []}

    @property
    def _identity(self) -> Row:
        return {
            "event": self.id,
            "session_id": self.session_id,
            "agent_id": self.agent_id,
            "idempotency_key": self.idempotency_key,
            "metadata": Json(self.metadata) if self.metadata else None,
            "digests": b"".join(message.columns["digest"] for message in self.messages),
        }


@dataclass(frozen=True)
class Appended:
    event_id: UUID
    status: Status = "ACCEPTED"
    replayed: bool = False


KEY_HASH = "backstory.keyed_hash(%(actor_id)s, %(idempotency_key)s)"
REPLAY_SEAL = """
backstory.replay_seal(%(actor_id)s, %(idempotency_key)s, %(session_id)s, %(agent_id)s, %(metadata)s, %(digests)s)
"""

_INSERT_ERASED_EVENT = f"""
INSERT INTO backstory.events (actor_key, id, namespace_key, idempotency_hash, replay_seal, erased, status, stage)
VALUES (%(actor)s, %(event)s, %(namespace)s, {KEY_HASH}, {REPLAY_SEAL}, true, 'SKIPPED', NULL)
"""

# Equal messages of the same agent and metadata, which were cleared and have not been added again since.
_CLEARED_EQUALS = f"""
SELECT m.id, m.digest, m.occurred_at, s.cleared_at > now() - interval '1 hour' AS was_just_cleared
FROM backstory.sessions s,
     {lookup("messages", "session_key = s.key AND digest = ANY(%(digest)b) AND seq <= s.cleared_through_seq")} AS m,
     {lookup("events", "id = m.event_id")} AS e
WHERE s.actor_key = %(actor)s AND s.session_id = %(session_id)s AND s.cleared_through_seq > 0 AND m.repeat_of IS NULL
  AND m.remember AND e.agent_id IS NOT DISTINCT FROM %(agent_id)s
  AND e.comparable_metadata IS NOT DISTINCT FROM backstory.comparable(%(metadata)s)
  AND NOT EXISTS (SELECT FROM backstory.messages WHERE repeat_of = m.id AND seq > s.cleared_through_seq)
ORDER BY m.seq
"""

IS_ALL_NEW = f"""
NOT EXISTS (SELECT FROM backstory.events WHERE namespace_key = a.namespace_key AND idempotency_hash = {KEY_HASH})
AND NOT EXISTS (SELECT FROM backstory.sessions s, LATERAL (
                    SELECT FROM backstory.messages
                    WHERE session_key = s.key AND digest = ANY(%(digest)b) AND seq <= s.cleared_through_seq OFFSET 0) m
                WHERE s.actor_key = a.key AND s.session_id = %(session_id)s AND s.cleared_through_seq > 0)
"""
"""SQL for the actor `a`: the event is not a replay, and repeats no cleared message."""

# ON CONFLICT is needed: after waiting for the actor's lock, the statement cannot see an event that came meanwhile.
APPENDING = f"""
event AS (
    INSERT INTO backstory.events
        (actor_key, id, namespace_key, session_id, agent_id, metadata, size_bytes, idempotency_key, idempotency_hash,
         replay_seal)
    SELECT actor_key, %(event)s, namespace_key, %(session_id)s, %(agent_id)s, %(metadata)s, %(size)s,
           %(idempotency_key)s, {KEY_HASH}, {REPLAY_SEAL}
    FROM locked
    ON CONFLICT DO NOTHING
    RETURNING actor_key, namespace_key, id, session_id, agent_id
), session AS (
    INSERT INTO backstory.sessions AS s (actor_key, session_id, agent_id, last_seq, message_count, chars, updated_at)
    SELECT actor_key, session_id, agent_id, %(count)s::integer, %(count)s, %(all_chars)s::bigint, clock_timestamp()
    FROM event WHERE session_id IS NOT NULL
    ON CONFLICT (actor_key, session_id) DO UPDATE
    SET last_seq = s.last_seq + excluded.last_seq, message_count = s.message_count + excluded.message_count,
        chars = s.chars + excluded.chars, updated_at = excluded.updated_at
    RETURNING key, last_seq - %(count)s AS seq_before
), messages AS (
    INSERT INTO backstory.messages
        (actor_key, event_id, session_key, seq, id, role, body, size_bytes, chars, digest, occurred_at,
         utc_offset, repeat_of, remember, fingerprint, tracking, follows, is_held, stub)
    SELECT event.actor_key, event.id, session.key, seq_before + position,
           new.id, role, body::json, octet_length(body), chars, digest, occurred_at, utc_offset, repeat_of,
           remember, fingerprint, tracking, follows, is_held, stub::json
    FROM event LEFT JOIN session ON true,
         unnest(%(id)b::uuid[], %(role)s::text[], %(body)b::text[], %(chars)b::integer[],
                %(digest)b::bytea[], %(occurred_at)b::timestamptz[], %(utc_offset)s::smallint[], %(repeat_of)s::uuid[],
                %(remember)b::boolean[], %(fingerprint)b::bigint[], %(tracking)s::bigint[], %(follows)s::bigint[],
                %(is_held)b::boolean[], %(stub)s::text[])
         WITH ORDINALITY AS new (id, role, body, chars, digest, occurred_at, utc_offset, repeat_of, remember,
                                 fingerprint, tracking, follows, is_held, stub, position)
    ORDER BY position
)
"""
"""WITH queries that store an event for the actor in `locked`. The query `event` has a row if it was stored."""

_APPEND = f"""
WITH locked AS (SELECT %(actor)s::bigint AS actor_key, %(namespace)s::bigint AS namespace_key), {APPENDING}
SELECT FROM event
"""


def turn_columns(turn: Turn) -> Row:
    """The columns of `messages` that follow from the turn. `body` is JSON text, and `size_bytes` its octet_length."""
    reading = read(turn)
    stub = stored_stub(reading)
    return {
        "role": reading.role,
        "body": exact_json.dumps(turn).decode(),
        "chars": reading.chars,
        "digest": exact_json.digest(turn),
        "fingerprint": fingerprint(turn, reading),
        "tracking": id_hash(turn),
        "follows": id_hash(turn, FOLLOWS),
        "is_held": TRACKING_ID in turn,
        "stub": stub and exact_json.dumps(stub).decode(),
    }


def append(conn: Connection, actor: Actor, event: NewEvent, stored: Sequence[NewMessage]) -> None:
    """Store an event. `stored` are its messages, with a placeholder for any that must not be kept."""
    values = event.parameters(actor) | event.to_append(stored)
    if event.session_id is not None:
        values["repeat_of"] = _originals(conn, values, stored)
    one(conn.execute(_APPEND, values))


def append_erased(conn: Connection, actor: Actor, event: NewEvent) -> None:
    """Store only what an erasure of the event would have left, so that a replay is still recognised."""
    conn.execute(_INSERT_ERASED_EVENT, event.parameters(actor))


def _originals(conn: Connection, values: Row, messages: Sequence[NewMessage]) -> list[UUID | None]:
    """For each message, the cleared message that it only puts back, as frameworks do when they rewrite a history.

    That is an equal message with the same date or, for an undated one, an equal message cleared within the hour.
    """
    equals = defaultdict(list)
    for row in conn.execute(_CLEARED_EQUALS, values):
        equals[row["digest"]].append(row)
    originals = []
    for message, digest in zip(messages, values["digest"], strict=True):
        fitting = [
            row
            for row in equals[digest]
            if (row["occurred_at"] == message.occurred_at if message.is_dated else row["was_just_cleared"])
        ]
        originals.append(fitting[0]["id"] if fitting else None)
        if fitting:
            equals[digest].remove(fitting[0])
    return originals
