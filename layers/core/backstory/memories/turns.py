"""Turn memories: the text of each user's or assistant's message."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from backstory.base.fields import KIB
from backstory.db.connection import Connection
from backstory.db.lookups import by_ids, lookup
from backstory.db.tables import Table
from backstory.history import replies
from backstory.history.events import FIRST_STAGE
from backstory.history.stages import Stage
from backstory.index.stages import index_memories
from backstory.kinds.erasing import EVENT_IN_SCOPE, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.restoring import Restorer
from backstory.memories import copies, corrections, merging, outdated, results, store
from backstory.memories.models import MAX_NAME_CHARS, turn_memory_id
from backstory.namespaces.actors import Actor
from backstory.turns.shape import memorable_text, speaker_of


def _turn_citing(message_id: str) -> str:
    return f"""
    (SELECT t.id FROM {lookup("memory_sources", f"message_id = {message_id}")} AS s,
                      {lookup("memories", "id = s.memory_id")} AS t
     WHERE t.kind = 'turn' AND t.role <> 'tool' LIMIT 1)
    """


# After an original is erased, its repeats share the memory of the first of them.
_WITHOUT_MEMORY = f"""
SELECT m.id, m.event_id, m.role, m.body, m.repeat_of, m.occurred_at, m.utc_offset, m.created_at,
       e.session_id, e.agent_id,
       EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s) AS has_facts,
       (SELECT {_turn_citing("twin.id")} AS id FROM backstory.messages twin
        WHERE m.repeat_of IS NOT NULL AND twin.actor_key = m.actor_key AND m.repeat_of IN (twin.id, twin.repeat_of)
        ORDER BY 1 LIMIT 1) AS shared_memory_id
FROM {by_ids("events")} AS e, {lookup("messages", "event_id = e.id")} AS m
WHERE m.role IN ('user', 'assistant') AND m.remember AND NOT m.erased AND {_turn_citing("m.id")} IS NULL
ORDER BY m.number
"""

_CITING_TURNS = f"SELECT {_turn_citing('leaving')} AS id FROM unnest(%(ids)b::uuid[]) AS leaving"

# A result's sources include its call's message, since the memory shows the call's arguments.
_SOURCES_IN_SCOPE = f"""
SELECT unnest(array_remove(ARRAY[s.message_id, t.call_message_id], NULL)) AS message_id
FROM {by_ids("memories")} AS t, {lookup("events", "id = t.event_id")} AS e,
     {lookup("memory_sources", "memory_id = t.id")} AS s
WHERE t.kind = 'turn' AND {EVENT_IN_SCOPE}
"""


def remember(conn: Connection, actor: Actor, event_ids: Collection[UUID]) -> list[store.NewMemory]:
    """Make the turn memories that these events still lack. A repeat is cited by its original's, and gets no second."""
    memory_of: dict[UUID, UUID] = {}
    new, repeats, after_facts = [], [], []
    for message in conn.execute(_WITHOUT_MEMORY, {"actor": actor.key, "ids": list(event_ids)}).fetchall():
        original = message["repeat_of"] or message["id"]
        if memory_id := message["shared_memory_id"] or memory_of.get(original):
            repeats.append((memory_id, message["id"]))
        elif text := memorable_text(message["body"]):
            memory_of[original] = turn_memory_id(message["id"])
            memory = store.NewMemory(
                id=memory_of[original],
                kind="turn",
                content=text,
                source_message_ids=[message["id"]],
                name=speaker_of(message["body"])[:MAX_NAME_CHARS] or None,
                **{column: message[column] for column in (*store.FROM_MESSAGE, "role")},
            )
            new.append(memory)
            if message["has_facts"]:
                after_facts.append(memory.id)
    store.add(conn, actor, new)
    store.cite(conn, actor, repeats)
    outdated.refresh(conn, actor, after_facts)
    corrections.copy_to_turns(conn, actor, [memory.id for memory in new])
    return new


def _make_memories(conn: Connection, actor: Actor, event_ids: list[UUID]) -> None:
    new = remember(conn, actor, event_ids)
    results.remember(conn, actor, event_ids)
    copies.check_new_turns(conn, actor, [memory.id for memory in new])
    answers = [memory.source_message_ids[0] for memory in new if memory.role == "assistant"]
    corrections.withhold_replies(conn, actor, replies.to_erased(conn, actor, answers))


class TurnKind(Kind):
    name = "turns"
    tables = (Table("memory_sources", 20_000), Table("memories", 2000, "memories"))
    stages = (Stage(FIRST_STAGE, partial(index_memories, _make_memories), 100, 128 * KIB),)
    merge_steps = staticmethod(merging.steps)

    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        """Nothing to find: a turn's memory holds only what its message holds."""
        return Selection(), None

    def find_ids(self, scan: Scan, ids: Sequence[UUID]) -> Selection:
        sources = {row["message_id"] for row in scan.rows(_SOURCES_IN_SCOPE, ids=ids)}
        return Selection(messages=scan.with_repeats(sources))

    def erase(self, erasure: Erasure) -> None:
        leaving = erasure.selection.all_messages
        store.erase(erasure, [turn_memory_id(message_id) for message_id in leaving])
        # A repeat has no memory of its own, and its original's may be staying.
        staying = {turn["id"] for turn in erasure.rows(_CITING_TURNS, leaving) if turn["id"]}
        store.uncite(erasure.conn, erasure.actor, staying, leaving)

    def after_restoring(self, restorer: Restorer) -> None:
        remember(restorer.conn, restorer.actor, restorer.events_to_index)
        outdated.restore(restorer.conn, restorer.actor, list(map(turn_memory_id, restorer.outdated_messages)))
