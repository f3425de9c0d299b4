"""The ids of what was erased, kept so that `restore` can refuse them."""

from collections.abc import Collection
from uuid import UUID, uuid5

from backstory.db.connection import Connection
from backstory.db.lookups import lookup
from backstory.namespaces.actors import Actor

_KEEP_STRICTER = """
ON CONFLICT (actor_hash, id) DO UPDATE SET spares_facts = false WHERE t.spares_facts AND NOT excluded.spares_facts
"""
_ADD = f"""
INSERT INTO backstory.tombstones AS t (actor_hash, id, spares_facts)
SELECT %s, id, %s FROM unnest(%b::uuid[]) AS erased (id) {_KEEP_STRICTER}
"""
_COPY = f"""
WITH batch AS (
    SELECT id, spares_facts FROM backstory.tombstones WHERE actor_hash = %s AND id > %s ORDER BY id LIMIT 5000
), copied AS (
    INSERT INTO backstory.tombstones AS t (actor_hash, id, spares_facts) SELECT %s, * FROM batch {_KEEP_STRICTER}
)
SELECT id FROM batch ORDER BY id DESC LIMIT 1
"""
_FIND = """
SELECT id, bool_and(spares_facts) AS spares_facts FROM backstory.tombstones
WHERE actor_hash = ANY(%s) AND id = ANY(%b::uuid[]) GROUP BY id
"""
_REMOVE_HELD = f"""
DELETE FROM backstory.tombstones t
WHERE actor_hash = %(actor_hash)s AND EXISTS (
    SELECT FROM {lookup("events", "id = t.id AND NOT erased")} AS e
    UNION ALL SELECT FROM {lookup("messages", "id = t.id AND NOT erased")} AS m
    UNION ALL SELECT FROM {lookup("memories", "id = t.id")} AS f)
"""


def of_placeholder(message_id: UUID) -> UUID:
    """The tombstone's id for a message's placeholder, which can be removed after the message itself was erased."""
    return uuid5(message_id, "placeholder")


def add(conn: Connection, actor_hash: bytes, ids: Collection[UUID], *, spares_facts: bool = False) -> None:
    if ids:
        conn.execute(_ADD, [actor_hash, spares_facts, list(set(ids))])


def copy(conn: Connection, from_hash: bytes, to_hash: bytes, after: str | None) -> str | None:
    """Copy a batch of tombstones to another actor. Returns the last id, or None if there were no more."""
    last = conn.execute(_COPY, [from_hash, after or UUID(int=0), to_hash]).fetchone()
    return str(last["id"]) if last else None


def remove_held(conn: Connection, actor: Actor) -> None:
    """After a merge, drop the tombstones of what the actor now holds: a restore may have refused one actor's copy."""
    conn.execute(_REMOVE_HELD, {"actor": actor.key, "actor_hash": actor.actor_hash})


def find(conn: Connection, actor_hashes: list[bytes], ids: Collection[UUID]) -> dict[UUID, bool]:
    """The erased ones among the ids, each with whether the facts made from it were spared."""
    return {row["id"]: row["spares_facts"] for row in conn.execute(_FIND, [actor_hashes, list(ids)])}
