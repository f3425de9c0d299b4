"""The one rule for the mark `outdated`: a turn has it while one of its messages backs a fact that has ended."""

from collections.abc import Collection
from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.lookups import has_id, lookup
from backstory.namespaces.actors import Actor


def facts_behind(memory_id: str) -> str:
    """FROM items that end in `f`: the memories, facts among them, that share a message with this one."""
    return f"""
    {lookup("memory_sources", f"memory_id = {memory_id}")} AS own,
    {lookup("memory_sources", "message_id = own.message_id")} AS citing,
    {lookup("memories", "id = citing.memory_id")} AS f
    """


_TURNS_BESIDE = f"""
SELECT DISTINCT f.id FROM unnest(%(ids)b::uuid[]) AS changed (id), {facts_behind("changed.id")} WHERE f.kind = 'turn'
"""
_REFRESH = f"""
UPDATE backstory.memories t SET outdated = EXISTS (SELECT FROM {facts_behind("t.id")} WHERE f.valid_to IS NOT NULL)
WHERE {has_id("memories")}
"""
_MARK = f"UPDATE backstory.memories SET outdated = true WHERE {has_id('memories')}"


def refresh(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> None:
    """Call it for facts that have just ended or become current again, and for turns that are made after their facts."""
    if memory_ids:
        turns = conn.execute(_TURNS_BESIDE, {"actor": actor.key, "ids": list(memory_ids)})
        conn.execute(_REFRESH, {"actor": actor.key, "ids": [turn["id"] for turn in turns]})


def restore(conn: Connection, actor: Actor, turn_ids: Collection[UUID]) -> None:
    """An export carries the mark, because the fact behind it may have been erased since."""
    if turn_ids:
        conn.execute(_MARK, {"actor": actor.key, "ids": list(turn_ids)})
