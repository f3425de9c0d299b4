"""Changes to stored facts. The caller holds the actor's lock, and decides what is true."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from psycopg.types.json import Json

from backstory.changes import recording
from backstory.db.connection import Connection
from backstory.db.lookups import has_id, lookup
from backstory.index import rebuilding, writing
from backstory.memories import outdated, store
from backstory.namespaces.actors import Actor
from backstory.prompts import withdrawal
from backstory.summaries import store as summaries

_THIS = "actor_key = %(actor)s AND id = %(id)s"

_CONFIRM = f"UPDATE backstory.memories SET confirmed_by = confirmed_by || %(message)s WHERE {_THIS}"
_END = f"UPDATE backstory.memories SET valid_to = greatest(%(at)s, valid_from), superseded_by = %(by)s WHERE {_THIS}"
_REWORD = f"UPDATE backstory.memories SET content = %(content)s WHERE {_THIS}"

_RETRACT = f"""
UPDATE backstory.memories
SET retracted_at = clock_timestamp(), valid_to = coalesce(valid_to, greatest(now(), valid_from))
WHERE {_THIS} AND retracted_at IS NULL
RETURNING id, version_of
"""

_MOVE = f"""
UPDATE backstory.memories f
SET (event_id, session_id, agent_id, utc_offset, occurred_at, valid_from) = (
        SELECT e.id, e.session_id, e.agent_id, m.utc_offset,
               least(m.occurred_at, f.valid_to), least(m.occurred_at, f.valid_to)
        FROM {lookup("messages", "id = %(message)s")} AS m, {lookup("events", "id = m.event_id")} AS e),
    date_precision = NULL, confirmed_by = array_remove(confirmed_by, %(message)s)
WHERE {_THIS}
"""

_DROP_MENTIONS = f"""
UPDATE backstory.memories
SET confirmed_by = ARRAY(SELECT m FROM unnest(confirmed_by) m WHERE m <> ALL(%(messages)b)),
    context_ids = ARRAY(SELECT m FROM unnest(context_ids) m WHERE m <> ALL(%(messages)b))
WHERE {has_id("memories")}
"""

_DROP_SUCCESSORS = f"UPDATE backstory.memories SET superseded_by = NULL WHERE {has_id('memories', 'superseded_by')}"

# Each fact that an erased fact superseded takes over that fact's end, or becomes current. Repeat until no row changes.
_CLOSE_GAP = f"""
UPDATE backstory.memories earlier
SET (superseded_by, valid_to) = (
    SELECT leaving.superseded_by,
           CASE WHEN leaving.superseded_by IS NULL AND earlier.retracted_at IS NOT NULL THEN earlier.valid_to
                WHEN leaving.superseded_by IS NULL AND leaving.retracted_at IS NOT NULL THEN NULL
                WHEN leaving.valid_to IS NOT NULL THEN greatest(leaving.valid_to, earlier.valid_from) END
    FROM {lookup("memories", "id = earlier.superseded_by")} AS leaving)
WHERE {has_id("memories", "superseded_by")} AND id <> ALL(%(ids)b)
RETURNING id, valid_to
"""


def confirm(conn: Connection, actor: Actor, fact_id: UUID, message_id: UUID, quote: list[str] | None = None) -> None:
    """Cite a message that only repeats the fact."""
    if store.cite(conn, actor, [(fact_id, message_id)]):
        conn.execute(_CONFIRM, {"actor": actor.key, "id": fact_id, "message": message_id})
        if quote:
            store.quote(conn, actor, fact_id, message_id, quote)


def end(conn: Connection, actor: Actor, fact_id: UUID, at: datetime, successor_id: UUID) -> None:
    conn.execute(_END, {"actor": actor.key, "id": fact_id, "at": at, "by": successor_id})
    recording.record(conn, actor.key, "fact.ended", memory_ids=[fact_id])
    outdated.refresh(conn, actor, [fact_id])


def retract(conn: Connection, actor: Actor, fact_id: UUID) -> None:
    facts = conn.execute(_RETRACT, {"actor": actor.key, "id": fact_id}).fetchall()
    recording.record_memories(conn, actor.key, "fact.retracted", (f["id"] for f in facts if not f["version_of"]))
    withdrawal.of_memories(conn, actor.key, [fact_id])
    summaries.invalidate(conn, actor.key, [fact_id])
    outdated.refresh(conn, actor, [fact_id])


def reword(conn: Connection, actor: Actor, fact_id: UUID, content: str) -> None:
    """The new wording is found by keyword at once, and gets its vectors in the background."""
    conn.execute(_REWORD, {"actor": actor.key, "id": fact_id, "content": Json(content)})
    recording.record(conn, actor.key, "fact.reworded", memory_ids=[fact_id])
    withdrawal.of_memories(conn, actor.key, [fact_id])
    writing.rewrite(conn, actor, [fact_id])
    rebuilding.request(conn, actor)


def move(conn: Connection, actor: Actor, fact_id: UUID, message_id: UUID) -> None:
    """Make this message the fact's first source, so that the fact takes its date, session, agent and metadata."""
    conn.execute(_MOVE, {"actor": actor.key, "id": fact_id, "message": message_id})
    writing.redate(conn, actor, fact_id)


def drop_mentions(conn: Connection, actor: Actor, fact_ids: Collection[UUID], message_ids: Collection[UUID]) -> None:
    """Take erased messages out of the facts' confirmations and context."""
    if fact_ids:
        conn.execute(_DROP_MENTIONS, {"actor": actor.key, "ids": list(fact_ids), "messages": list(message_ids)})


def detach_predecessors(conn: Connection, actor: Actor, leaving: Collection[UUID], *, revive: bool) -> None:
    """Unlink the facts that erased ones superseded. They stay ended or, with `revive`, are as they were before."""
    values = {"actor": actor.key, "ids": list(leaving)}
    if revive:
        while changed := conn.execute(_CLOSE_GAP, values).fetchall():
            recording.record_memories(conn, actor.key, "fact.revived", (f["id"] for f in changed if not f["valid_to"]))
            outdated.refresh(conn, actor, [fact["id"] for fact in changed])
    else:
        conn.execute(_DROP_SUCCESSORS, values)
