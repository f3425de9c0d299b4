"""Tells the feed of turns and documents that can now be found, and of the standing statements in them."""

from collections.abc import Sequence
from itertools import groupby
from uuid import UUID

from backstory.changes import recording
from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, by_ids, lookup, passages_of
from backstory.history import events
from backstory.index import labels
from backstory.index.cutting import form_of
from backstory.namespaces.actors import Actor

_STANDING_PASSAGE = f"""
generation = (SELECT generation FROM backstory.indexes WHERE actor_key = {ACTOR} AND state = 'serving')
AND subject IS NOT NULL AND lasting >= {labels.LIKELY}
"""


def is_standing(memory_id: str) -> str:
    """SQL for whether a turn holds a statement that belongs in the standing picture."""
    return f"EXISTS (SELECT FROM {passages_of(memory_id, _STANDING_PASSAGE)} AS p)"


# An event passes its stages again when it is reprocessed or grows, so only its new memories are announced.
_NEW = f"""
SELECT m.id, m.event_id, m.number, m.kind, m.role, {is_standing("m.id")} AS is_standing,
       ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id")} AS s
             LIMIT {recording.MAX_IDS}) AS sources
FROM {by_ids("events")} AS e, {lookup("memories", "event_id = e.id AND number > e.announced_through")} AS m
WHERE m.kind <> 'fact' AND m.retracted_at IS NULL
ORDER BY m.number
"""


def announce(conn: Connection, actor: Actor, event_ids: Sequence[UUID]) -> None:
    new = conn.execute(_NEW, {"actor": actor.key, "ids": list(event_ids)}).fetchall()
    for type, memories in groupby(new, lambda memory: form_of(memory).announced_as):
        changes: list[recording.Ids] = [
            {"memory_ids": [memory["id"]], "message_ids": memory["sources"], "event_id": memory["event_id"]}
            for memory in memories
        ]
        recording.record_each(conn, actor.key, type, changes)
    if actor.namespace.config.standing == "statements":
        recording.record_memories(conn, actor.key, "statement.learnt", (m["id"] for m in new if m["is_standing"]))
    events.mark_announced(conn, actor, {memory["event_id"]: memory["number"] for memory in new})
