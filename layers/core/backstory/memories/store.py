"""Adding and deleting memories and their citations. The caller holds the actor's lock."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from uuid import UUID

from psycopg.types.json import Json

from backstory.changes import recording
from backstory.db.batches import copy_rows
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import by_ids, has_id, lookup
from backstory.index import removal
from backstory.kinds.erasing import Erasure
from backstory.memories import corrections, outdated
from backstory.memories.models import DatePrecision, MemoryKind
from backstory.namespaces.actors import Actor
from backstory.prompts import withdrawal


@dataclass(frozen=True, kw_only=True)
class NewMemory:
    id: UUID
    event_id: UUID
    kind: MemoryKind
    content: str
    source_message_ids: Sequence[UUID]
    session_id: str | None
    agent_id: str | None
    occurred_at: datetime
    utc_offset: int | None = None
    created_at: datetime | None = None
    role: str | None = None
    name: str | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    superseded_by: UUID | None = None
    retracted_at: datetime | None = None
    version_of: UUID | None = None
    confirmed_by: list[UUID] = field(default_factory=list)
    context_ids: list[UUID] = field(default_factory=list)
    quotes: Mapping[UUID, list[str]] = field(default_factory=dict)
    """For a fact, the clauses that state it, by the id of their message."""
    category: str | None = None
    date_precision: DatePrecision | None = None
    lapses_at: datetime | None = None
    document_id: str | None = None
    call_message_id: UUID | None = None


FROM_MESSAGE = ("event_id", "session_id", "agent_id", "occurred_at", "utc_offset", "created_at")
"""The fields that a turn takes from its message and its event."""

_COLUMNS = [each.name for each in fields(NewMemory) if each.name not in ("source_message_ids", "quotes")]
_COPY = f"COPY backstory.memories (actor_key, {', '.join(_COLUMNS)}) FROM STDIN"

_CITE = """
INSERT INTO backstory.memory_sources (actor_key, memory_id, message_id)
SELECT %s, * FROM unnest(%b::uuid[], %b::uuid[])
ON CONFLICT DO NOTHING
"""
_QUOTE = """
UPDATE backstory.memory_sources SET quote = %s WHERE actor_key = %s AND memory_id = %s AND message_id = %s
"""
_UNQUOTE = f"""
UPDATE backstory.memory_sources SET quote = NULL WHERE {has_id("memory_sources", "message_id")} AND quote IS NOT NULL
"""
_UNCITE = (
    f"DELETE FROM backstory.memory_sources WHERE {has_id('memory_sources', 'message_id')} AND memory_id = ANY(%(by)b)"
)

_EVENTS_OF_SOURCES = f"""
SELECT DISTINCT m.event_id
FROM {by_ids("memory_sources", "memory_id")} AS s, {lookup("messages", "id = s.message_id")} AS m
"""
_DELETE = f"""
DELETE FROM backstory.memories WHERE {has_id("memories")}
RETURNING id, event_id, CASE kind WHEN 'fact' THEN content END AS wording
"""


def add(conn: Connection, actor: Actor, memories: Sequence[NewMemory]) -> None:
    """Store memories, with each session's turns in order. They are indexed when the index next catches up."""
    if not memories:
        return
    now = None if all(memory.created_at for memory in memories) else one(conn.execute("SELECT now()"))["now"]
    copy_rows(conn, _COPY, (_row(actor, memory, now) for memory in memories))
    cite(conn, actor, [(memory.id, source) for memory in memories for source in memory.source_message_ids])
    for memory in memories:
        for message_id, clauses in memory.quotes.items():
            quote(conn, actor, memory.id, message_id, clauses)
    _announce_facts(conn, actor, [memory for memory in memories if memory.kind == "fact" and not memory.version_of])
    outdated.refresh(conn, actor, [memory.id for memory in memories if memory.valid_to])


def _announce_facts(conn: Connection, actor: Actor, facts: Sequence[NewMemory]) -> None:
    """Record new facts in the feed. Those from a restore may already have ended or been retracted."""
    recording.record_memories(conn, actor.key, "fact.learnt", (fact.id for fact in facts))
    recording.record_memories(conn, actor.key, "fact.ended", (f.id for f in facts if f.valid_to and not f.retracted_at))
    recording.record_memories(conn, actor.key, "fact.retracted", (fact.id for fact in facts if fact.retracted_at))


def cite(conn: Connection, actor: Actor, citations: Sequence[tuple[UUID, UUID]]) -> int:
    """Record pairs of a memory's id and the id of a message that it came from. Returns how many were new."""
    return conn.execute(_CITE, [actor.key, *map(list, zip(*citations, strict=True))]).rowcount if citations else 0


def quote(conn: Connection, actor: Actor, fact_id: UUID, message_id: UUID, clauses: list[str]) -> None:
    conn.execute(_QUOTE, [Json(clauses), actor.key, fact_id, message_id])


def unquote(erasure: Erasure, message_ids: Collection[UUID]) -> None:
    """Drop the quotations of erased messages that facts still cite."""
    erasure.rows(_UNQUOTE, message_ids)


def uncite(conn: Connection, actor: Actor, memory_ids: Collection[UUID], message_ids: Collection[UUID]) -> None:
    if memory_ids and message_ids:
        conn.execute(_UNCITE, {"actor": actor.key, "ids": list(message_ids), "by": list(memory_ids)})


def drop(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> list[Row]:
    """Delete memories, but leave their messages and their corrections."""
    if not memory_ids:
        return []
    withdrawal.of_memories(conn, actor.key, memory_ids)
    gone = conn.execute(_DELETE, {"actor": actor.key, "ids": list(memory_ids)}).fetchall()
    removal.unindex_later(conn, actor.key, [memory["id"] for memory in gone])
    return gone


def erase(erasure: Erasure, memory_ids: Collection[UUID]) -> None:
    # An erased message's placeholder may have been kept only because one of these memories cited it.
    erasure.maybe_empty_events.update(row["event_id"] for row in erasure.rows(_EVENTS_OF_SOURCES, memory_ids))
    gone = drop(erasure.conn, erasure.actor, memory_ids)
    corrections.erase(erasure, memory_ids)
    erasure.maybe_empty_events.update(memory["event_id"] for memory in gone)
    erasure.values += filter(None, (memory["wording"] for memory in gone))
    erasure.memory_ids.update(memory["id"] for memory in gone)
    erasure.deleted.memories += len(gone)


def _row(actor: Actor, memory: NewMemory, now: datetime | None) -> list[object]:
    name = None if memory.name is None else Json(memory.name)
    values = vars(memory) | {"content": Json(memory.content), "name": name, "created_at": memory.created_at or now}
    return [actor.key, *(values[column] for column in _COLUMNS)]
