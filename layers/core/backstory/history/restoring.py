"""Writing exported sessions, events and messages. The caller holds the actor's lock."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from psycopg.types.json import Json

from backstory.db.batches import execute_for_each
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import has_id, lookup
from backstory.history.appending import KEY_HASH, turn_columns
from backstory.namespaces.actors import Actor
from backstory.turns.placeholder import placeholder

_INSERT_SESSION = """
INSERT INTO backstory.sessions
    (actor_key, session_id, agent_id, last_seq, cleared_through_seq, started_at, updated_at, closed_at)
VALUES (%(actor)s, %(session_id)s, %(agent_id)s, %(last_seq)s, %(cleared_through_seq)s, %(started_at)s,
        %(updated_at)s, %(closed_at)s)
ON CONFLICT DO NOTHING
"""

# If another event here already has the idempotency key, that event keeps it.
_INSERT_EVENT = f"""
INSERT INTO backstory.events
    (actor_key, id, namespace_key, session_id, agent_id, metadata, erased, wants_facts, created_at, status, stage,
     idempotency_key, idempotency_hash)
SELECT %(actor)s, %(id)s, %(namespace)s, %(session_id)s, %(agent_id)s, %(metadata)s, %(erased)s, %(facts_pending)s,
       %(created_at)s, 'SKIPPED', NULL, %(idempotency_key)s,
       CASE WHEN NOT EXISTS (SELECT FROM backstory.events
                             WHERE namespace_key = %(namespace)s AND idempotency_hash = hash) THEN hash END
FROM {KEY_HASH} AS hash
ON CONFLICT (actor_key, id) DO NOTHING
"""

# A session that began during the export has no record of its own.
_FIND_OR_START_SESSION = """
INSERT INTO backstory.sessions AS s (actor_key, session_id, agent_id, started_at, updated_at)
VALUES (%(actor)s, %(session_id)s, %(agent_id)s, %(created_at)s, %(created_at)s)
ON CONFLICT (actor_key, session_id) DO UPDATE SET revision = s.revision + 1
RETURNING key, last_seq,
          ARRAY(SELECT seq FROM backstory.messages WHERE session_key = s.key AND seq = ANY(%(seqs)s)) AS taken
"""

_INSERT_MESSAGE = """
INSERT INTO backstory.messages
    (actor_key, id, event_id, session_key, seq, role, body, size_bytes, chars, digest, repeat_of, erased,
     occurred_at, utc_offset, created_at, remember, fingerprint, tracking, follows, is_held, stub)
VALUES (%(actor)s, %(id)s, %(event_id)s, %(session)s, %(seq)s, %(role)s, %(body)s::text::json,
        octet_length(%(body)s::text), %(chars)s, %(digest)s, %(repeat_of)s, %(erased)s,
        %(occurred_at)s, %(utc_offset)s, %(created_at)s, %(remember)s, %(fingerprint)s, %(tracking)s,
        %(follows)s, %(is_held)s, %(stub)s::text::json)
"""

_RECOUNT_SESSIONS = """
UPDATE backstory.sessions s
SET last_seq = greatest(last_seq, (SELECT max(seq) FROM backstory.messages WHERE session_key = s.key)),
    (message_count, chars) = (SELECT count(*), coalesce(sum(chars), 0) FROM backstory.messages
                              WHERE session_key = s.key AND seq > s.cleared_through_seq)
WHERE key = ANY(%s::bigint[])
"""

_OWN_MESSAGES = f"{lookup('messages', 'event_id = e.id')} AS m"
_MEASURE_EVENTS = f"""
UPDATE backstory.events e
SET (size_bytes, replay_seal) = (
    SELECT sum(m.size_bytes), backstory.replay_seal(%(actor_id)s, e.idempotency_key, e.session_id, e.agent_id,
                                                    e.metadata, string_agg(m.digest, '' ORDER BY m.number))
    FROM {_OWN_MESSAGES})
WHERE {has_id("events")} AND NOT erased
RETURNING id, size_bytes, (SELECT count(*) FROM {_OWN_MESSAGES}) AS turns
"""


def add_sessions(conn: Connection, actor: Actor, sessions: Sequence[Row]) -> int:
    return execute_for_each(conn, _INSERT_SESSION, (session | {"actor": actor.key} for session in sessions))


def add_events(conn: Connection, actor: Actor, events: Sequence[Row]) -> int:
    owner = {"actor": actor.key, "namespace": actor.namespace.key}
    rows = (event | owner | {"metadata": Json(event["metadata"]) if event["metadata"] else None} for event in events)
    return execute_for_each(conn, _INSERT_EVENT, rows)


def add_messages(conn: Connection, actor: Actor, messages: Sequence[Row]) -> None:
    """Store messages. Each row has the fields of its record, and its event's `agent_id`."""
    places = _places(conn, actor, messages)
    loose = {"session": None, "seq": None}
    rows = (_columns(message) | {"actor": actor.key} | places.get(message["id"], loose) for message in messages)
    execute_for_each(conn, _INSERT_MESSAGE, rows)
    conn.execute(_RECOUNT_SESSIONS, [list({place["session"] for place in places.values()})])


def measure_events(conn: Connection, actor: Actor, ids: Collection[UUID]) -> list[Row]:
    """Update events' sizes and seals from their messages. Returns each `id`, `size_bytes` and count of `turns`."""
    return conn.execute(_MEASURE_EVENTS, {"actor": actor.key, "actor_id": actor.actor_id, "ids": list(ids)}).fetchall()


def _places(conn: Connection, actor: Actor, messages: Sequence[Row]) -> dict[UUID, Row]:
    """Each message's session and seq. If a seq is taken, that message and the later ones go to the session's end."""
    by_session = defaultdict(list)
    for message in sorted((message for message in messages if message["seq"]), key=lambda message: message["seq"]):
        by_session[message["session_id"]].append(message)
    places = {}
    for members in by_session.values():
        values = members[0] | {"actor": actor.key, "seqs": [message["seq"] for message in members]}
        session = one(conn.execute(_FIND_OR_START_SESSION, values))
        taken, previous = set(session["taken"]), 0
        for message in members:
            is_free = message["seq"] > previous and message["seq"] not in taken
            previous = message["seq"] if is_free else max(previous, session["last_seq"]) + 1
            places[message["id"]] = {"session": session["key"], "seq": previous}
    return places


def _columns(message: Row) -> Row:
    if message["erased"]:
        return message | turn_columns(placeholder(message["message"])) | {"digest": None, "repeat_of": None}
    return message | turn_columns(message["message"])
