"""The ids of what was erased, kept so that `restore` can refuse them."""

from collections.abc import Collection
from uuid import UUID, uuid5

from backstory.db.connection import Connection

_ADD = """
INSERT INTO backstory.tombstones AS t (actor_hash, id, spares_facts)
SELECT %s, id, %s FROM unnest(%b::uuid[]) AS erased (id)
ON CONFLICT (actor_hash, id) DO UPDATE SET spares_facts = false WHERE t.spares_facts AND NOT excluded.spares_facts
"""
_FIND = "SELECT id, spares_facts FROM backstory.tombstones WHERE actor_hash = %s AND id = ANY(%b::uuid[])"


def of_placeholder(message_id: UUID) -> UUID:
    """The id under which the removal of a placeholder is recorded, apart from the erasure that left it."""
    return uuid5(message_id, "placeholder")


def add(conn: Connection, actor_hash: bytes, ids: Collection[UUID], *, spares_facts: bool = False) -> None:
    if ids:
        conn.execute(_ADD, [actor_hash, spares_facts, list(set(ids))])


def find(conn: Connection, actor_hash: bytes, ids: Collection[UUID]) -> dict[UUID, bool]:
    """Those of the ids that were erased, each with whether the facts made from it were spared."""
    return {row["id"]: row["spares_facts"] for row in conn.execute(_FIND, [actor_hash, list(ids)])}
