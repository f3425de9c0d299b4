"""Keyed hashes of erased and undone messages, by which an application's copy is recognised and not stored again.

The hashes outlive their session and their actor, and follow merges.
"""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from backstory.base import exact_json
from backstory.db.batches import STREAMED_ROWS, array_text, up_to_size
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import ACTOR, by_ids
from backstory.erasure_rules.seal import Seal
from backstory.namespaces.actors import Actor
from backstory.turns.fingerprint import fingerprint, id_hash
from backstory.turns.reading import read

_BATCH_ROWS, _BATCH_BYTES = 2000, 4_000_000

_KEY = "SELECT backstory.keyed_hash(%s::text, 'removed turns') AS key"

_TO_NOTE = """
m.id, m.seq, m.occurred_at, m.erased, m.fingerprint, m.tracking, m.size_bytes,
CASE WHEN m.fingerprint IS NULL THEN m.body END AS body,
(SELECT session_id FROM backstory.sessions WHERE key = m.session_key) AS session_id
"""
_NAMED = f"SELECT {_TO_NOTE} FROM {by_ids('messages')} AS m"
_NEXT_OF_ACTOR = up_to_size(
    f"SELECT {_TO_NOTE} FROM backstory.messages m WHERE actor_key = {ACTOR} AND id > %(after)s "
    f"ORDER BY id LIMIT {_BATCH_ROWS}",
    "id",
    _BATCH_BYTES,
)
_OWNER = "SELECT namespace_key, actor_hash FROM backstory.actors WHERE key = %s"

_NOTE = """
INSERT INTO backstory.removed_turns AS old
    (namespace_key, actor_hash, is_erased, undone_at, message_id, text_hash, session_hash, tracking_hash, seq,
     occurred_at)
SELECT %(namespace_key)s, %(actor_hash)s, NOT %(undone)s, CASE WHEN %(undone)s THEN clock_timestamp() END, *
FROM unnest(%(ids)b::uuid[], %(texts)s::bigint[], %(sessions)s::bigint[], %(tracking)s::bigint[],
            %(seqs)s::integer[], %(times)b::timestamptz[])
ON CONFLICT (namespace_key, actor_hash, message_id) DO UPDATE SET is_erased = old.is_erased OR excluded.is_erased
"""

# An actor's family: itself, the actors that it was merged into, and all that were merged into any of these.
_FAMILY = """
WITH RECURSIVE targets (hash) AS (
    SELECT %(actor_hash)s::bytea
    UNION SELECT into_hash FROM backstory.merged_actors, targets WHERE namespace_key = %(namespace_key)s
                                                                   AND source_hash = hash
), family (hash) AS (
    SELECT hash FROM targets
    UNION SELECT source_hash FROM backstory.merged_actors, family WHERE namespace_key = %(namespace_key)s
                                                                    AND into_hash = hash
) SELECT hash FROM family
"""
_OF_FAMILY = f"namespace_key = %(namespace_key)s AND actor_hash = ANY(ARRAY({_FAMILY}))"

# The hashes are those of `Hasher`, made here so that the check needs no round trip of its own.
_HASHES = """
ARRAY(SELECT ('x' || encode(sha256(secret || convert_to(to_json(value)::text, 'UTF8')), 'hex'))::bit(64)::bigint
      FROM backstory.keyed_hash(a.namespace_key::text, 'removed turns') AS secret, unnest({}) AS value)
"""
_OF_FAMILY_OF_A = _OF_FAMILY.replace("%(namespace_key)s", "a.namespace_key").replace("%(actor_hash)s", "a.actor_hash")
# Adding 0 keeps the planner from reading all that the session has lost.
_IN_SESSION = f"""
SELECT FROM backstory.removed_turns
WHERE {_OF_FAMILY_OF_A} AND session_hash + 0 = ANY({_HASHES.format("ARRAY[%(session_id)s::text]")})
"""
ANY_ALIKE = f"""EXISTS (
{_IN_SESSION} AND text_hash = ANY({_HASHES.format("%(fingerprint)b::bigint[]")})
UNION ALL {_IN_SESSION} AND tracking_hash = ANY({_HASHES.format("%(tracking)s::bigint[]")}))
"""
"""SQL for the actor `a`: a message that was removed from `session_id` had one of `fingerprint` or `tracking`."""

_COLUMNS = "message_id, text_hash, session_hash, tracking_hash, seq, occurred_at, is_erased, undone_at"

_UNDO_PLACEHOLDERS = f"""
UPDATE backstory.removed_turns SET undone_at = clock_timestamp() WHERE {_OF_FAMILY} AND message_id = ANY(%(ids)b)
"""
_FIND = f"""
SELECT {_COLUMNS} FROM backstory.removed_turns WHERE {_OF_FAMILY} AND text_hash = ANY(%(texts)b::bigint[])
UNION
SELECT {_COLUMNS} FROM backstory.removed_turns WHERE {_OF_FAMILY} AND tracking_hash = ANY(%(tracking)b::bigint[])
UNION
SELECT {_COLUMNS} FROM backstory.removed_turns WHERE {_OF_FAMILY} AND message_id = ANY(%(ids)b::uuid[])
ORDER BY occurred_at, seq
"""
_HAS_ANY = f"SELECT FROM backstory.removed_turns WHERE {_OF_FAMILY} LIMIT 1"
# A few removed turns for each text and time, and their neighbours in the likeliest sessions and the named ones. ORDER
# BY with LIMIT holds the planner to the right index, whatever its statistics say.
_AROUND = f"""
WITH owners AS MATERIALIZED (
    SELECT hash FROM ({_FAMILY}) AS family
    WHERE EXISTS (SELECT FROM backstory.removed_turns WHERE namespace_key = %(namespace_key)s AND actor_hash = hash)
), hits AS (
    SELECT r.*, 1.0 / count(*) OVER (PARTITION BY wanted) AS weight
    FROM owners, unnest(%(texts)b::bigint[]) AS wanted, LATERAL (
        SELECT * FROM backstory.removed_turns
        WHERE namespace_key = %(namespace_key)s AND actor_hash = hash AND text_hash >= wanted
        ORDER BY text_hash LIMIT 5) r
    WHERE text_hash = wanted AND is_erased
    UNION ALL
    SELECT r.*, 1 FROM owners, unnest(%(times)b::timestamptz[]) AS wanted, LATERAL (
        SELECT * FROM backstory.removed_turns
        WHERE namespace_key = %(namespace_key)s AND actor_hash = hash AND occurred_at >= wanted
        ORDER BY occurred_at LIMIT 5) r
    WHERE occurred_at = wanted
), chosen (session) AS (
    (SELECT session_hash FROM hits GROUP BY session_hash ORDER BY sum(weight) DESC LIMIT 8)
    UNION SELECT unnest(%(sessions)b::bigint[])
), nearby AS (
    SELECT r.* FROM owners, chosen, LATERAL (
        SELECT min(seq) AS low, max(seq) AS high FROM backstory.removed_turns
        WHERE namespace_key = %(namespace_key)s AND actor_hash = hash AND session_hash = session
          AND (text_hash = ANY(%(texts)b::bigint[]) OR occurred_at = ANY(%(times)b::timestamptz[]))
    ) AS stretch, LATERAL (
        SELECT * FROM backstory.removed_turns
        WHERE namespace_key = %(namespace_key)s AND actor_hash = hash AND session_hash = session
          AND (seq BETWEEN coalesce(low, 0) - 100 AND coalesce(high, 0) + 100
               OR (seq IS NULL AND text_hash = ANY(%(texts)b::bigint[]))) OFFSET 0) r
)
SELECT {_COLUMNS}, removed_at FROM hits
UNION SELECT {_COLUMNS}, removed_at FROM nearby
UNION SELECT {_COLUMNS}, removed_at FROM backstory.removed_turns
      WHERE {_OF_FAMILY} AND message_id = ANY(%(ids)b::uuid[])
ORDER BY occurred_at, seq
"""
_IS_BEING_NOTED = f"""
SELECT FROM backstory.actors a
WHERE {_OF_FAMILY} AND actor_id IS NULL AND EXISTS (SELECT FROM backstory.messages WHERE actor_key = a.key)
LIMIT 1
"""
_LINK = "INSERT INTO backstory.merged_actors VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING"
_SEALS = f"""
SELECT DISTINCT seal.* FROM backstory.merged_actors,
     LATERAL (VALUES (source_hash, source_seal), (into_hash, into_seal)) AS seal (actor_hash, key)
WHERE namespace_key = %(namespace_key)s AND into_hash = ANY(ARRAY({_FAMILY})) AND actor_hash = ANY(ARRAY({_FAMILY}))
"""


@dataclass(frozen=True)
class RemovedTurn:
    message_id: UUID
    text_hash: int
    session_hash: int
    tracking_hash: int | None
    seq: int | None
    occurred_at: datetime
    is_erased: bool
    undone_at: datetime | None
    """When the message, or its placeholder, was undone."""


@dataclass(frozen=True)
class Hasher:
    """Hashes values under a namespace's key. An actor's own key would not survive a merge."""

    key: bytes

    @classmethod
    def of(cls, conn: Connection, namespace_key: int) -> "Hasher":
        return cls(one(conn.execute(_KEY, [namespace_key]))["key"])

    def __call__(self, value: object) -> int:
        return int.from_bytes(hashlib.sha256(self.key + exact_json.dumps(value)).digest()[:8], signed=True)


def note(conn: Connection, actor: Actor, ids: Collection[UUID], *, undone: bool) -> None:
    """Before these messages are erased or undone."""
    rows = conn.cursor().stream(_NAMED, {"actor": actor.key, "ids": list(ids)}, size=STREAMED_ROWS) if ids else ()
    messages = list(map(_fingerprinted, rows))
    _add(conn, _owner(actor), messages, undone=undone)
    if undone and (placeholders := [message["id"] for message in messages if message["erased"]]):
        conn.execute(_UNDO_PLACEHOLDERS, _owner(actor) | {"ids": placeholders})


def note_batch_of_actor(conn: Connection, actor_key: int, after: UUID) -> UUID | None:
    """Keep the hashes of a batch of a hidden actor's messages. Returns the last id, or None at the end."""
    messages = list(map(_fingerprinted, conn.execute(_NEXT_OF_ACTOR, {"actor": actor_key, "after": after})))
    if not messages:
        return None
    _add(conn, one(conn.execute(_OWNER, [actor_key])), messages, undone=False)
    last: UUID = messages[-1]["id"]
    return last


def note_kept_out(conn: Connection, actor: Actor, messages: list[Row]) -> None:
    """Keep the hashes of erased turns that were sent again and stored as placeholders. Rows are as in `_TO_NOTE`."""
    _add(conn, _owner(actor), messages, undone=False)


def _add(conn: Connection, owner: Row, messages: list[Row], *, undone: bool) -> None:
    if not (messages := [message for message in messages if not message["erased"]]):
        return
    hashed = Hasher.of(conn, owner["namespace_key"])
    sessions = {session_id: hashed(session_id) for session_id in {message["session_id"] for message in messages}}
    columns = {
        "ids": [message["id"] for message in messages],
        "texts": array_text(hashed(message["fingerprint"]) for message in messages),
        "sessions": array_text(sessions[message["session_id"]] for message in messages),
        "tracking": array_text(message["tracking"] and hashed(message["tracking"]) for message in messages),
        "seqs": array_text(message["seq"] for message in messages),
        "times": [message["occurred_at"] for message in messages],
    }
    conn.execute(_NOTE, owner | columns | {"undone": undone})


def find(
    conn: Connection, actor: Actor, texts: Iterable[int], tracking: Iterable[int], ids: Iterable[UUID]
) -> list[RemovedTurn]:
    """The removed turns with one of these hashes or ids, oldest first."""
    values = _owner(actor) | {"texts": list(set(texts)), "tracking": list(tracking), "ids": list(ids)}
    return [RemovedTurn(**row) for row in conn.execute(_FIND, values)]


def around(
    conn: Connection, actor: Actor, texts: set[int], times: list[datetime], sessions: set[int], ids: list[UUID]
) -> list[Row]:
    """The removed turns with one of these hashes, times or ids, and their neighbours, oldest first."""
    if not conn.execute(_HAS_ANY, _owner(actor)).rowcount:
        return []
    values = _owner(actor) | {"texts": list(texts), "times": times, "sessions": list(sessions), "ids": ids}
    return conn.execute(_AROUND, values, binary=True, prepare=False).fetchall()


def is_incomplete(conn: Connection, actor: Actor) -> bool:
    """True while the erasure of a whole actor with this id has yet to hash all of its messages."""
    return bool(conn.execute(_IS_BEING_NOTED, _owner(actor)).rowcount)


def link(conn: Connection, source: Actor, into: Actor) -> None:
    keys = [Seal.of_actor(conn, actor).key for actor in (source, into)]
    conn.execute(_LINK, [source.namespace.key, source.actor_hash, into.actor_hash, *keys])


def seals(conn: Connection, actor: Actor) -> list[Seal]:
    """The seals of the actor and of all that merges have joined it with, for reading their barriers."""
    return [Seal(**row) for row in conn.execute(_SEALS, _owner(actor))] or [Seal.of_actor(conn, actor)]


def _owner(actor: Actor) -> Row:
    return {"namespace_key": actor.namespace.key, "actor_hash": actor.actor_hash}


def _fingerprinted(message: Row) -> Row:
    if (body := message.pop("body")) is None:
        return message
    return message | {"fingerprint": fingerprint(body, read(body)), "tracking": message["tracking"] or id_hash(body)}
