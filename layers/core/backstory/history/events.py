"""Changes to where events stand in their processing. The caller holds the actor's lock."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from psycopg.types.json import Json

from backstory.changes import recording
from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, has_id, lookup
from backstory.history.models import DropReason
from backstory.jobs import queue
from backstory.namespaces.actors import Actor

FIRST_STAGE = "index"
IS_WAITING = "status IN ('ACCEPTED', 'PROCESSING')"

_THESE = has_id("events")
_RESET = "status = 'ACCEPTED', error = NULL, outages = 0, strikes = 0, queued_at = now(), updated_at = now()"

_QUEUE = f"""
UPDATE backstory.events SET {_RESET}, stage = CASE WHEN stage = ANY(%(earlier)s) THEN stage ELSE %(stage)s END
WHERE {_THESE} AND NOT erased
RETURNING stage
"""
_RETRY = f"""
UPDATE backstory.events SET {_RESET}
WHERE actor_key = {ACTOR} AND namespace_key = %(namespace)s AND status = 'FAILED'
  AND stage = coalesce(%(stage)s, stage) AND id = coalesce(%(id)s, id)
RETURNING stage
"""
_FAIL = f"UPDATE backstory.events SET status = 'FAILED', stage = %(stage)s, error = %(error)s WHERE {_THESE}"
_MARK_READY = f"""
UPDATE backstory.events e SET status = 'READY'
WHERE {_THESE} AND status = 'SKIPPED' AND EXISTS (SELECT FROM {lookup("memories", "event_id = e.id")} AS m)
"""
_MARK_ANNOUNCED = f"""
UPDATE backstory.events SET announced_through = (%(numbers)s::bigint[])[array_position(%(ids)b::uuid[], id)]
WHERE {_THESE}
"""

_READ_AGAIN = f"""
UPDATE backstory.events
SET wants_facts = true, extract_number = 0, extract_offset = 0, dropped_facts = 0, dropped_reasons = NULL
WHERE {_THESE}
"""
_READ_NO_MORE = f"UPDATE backstory.events SET wants_facts = false WHERE {_THESE} AND stage IS NULL"

# Progress resets the count of failures, or a long event would add them up until it failed.
_SAVE_EXTRACTION_PROGRESS = """
UPDATE backstory.events
SET extract_number = %s, extract_offset = %s, extract_part_bytes = %s,
    outages = 0, strikes = 0, error = NULL, updated_at = now()
WHERE actor_key = %s AND id = %s AND NOT erased
"""
_SET_CHUNK_BYTES = f"UPDATE backstory.events SET extract_part_bytes = %(size)s WHERE {_THESE}"
_DROPPED = f"SELECT dropped_reasons AS reasons FROM backstory.events WHERE {_THESE} AND NOT erased"
_COUNT_DROPPED = f"""
UPDATE backstory.events SET dropped_facts = dropped_facts + %(facts)s, dropped_reasons = %(reasons)s WHERE {_THESE}
"""
_COUNT_TOKENS = """
UPDATE backstory.events SET input_tokens = input_tokens + %s, output_tokens = output_tokens + %s
WHERE actor_key = %s AND id = %s AND NOT erased
"""


def queue_again(
    conn: Connection, actor: Actor, ids: Collection[UUID], stage: str = FIRST_STAGE, earlier: Sequence[str] = ()
) -> None:
    """Send events through a stage and those after it. One that has yet to pass an `earlier` stage starts there."""
    if ids:
        values = {"actor": actor.key, "ids": list(ids), "stage": stage, "earlier": list(earlier)}
        queue.start(conn, {event["stage"] for event in conn.execute(_QUEUE, values)}, actor.namespace.key, actor.key)


def retry(conn: Connection, actor: Actor, *, event_id: UUID | None = None, stage: str | None = None) -> int:
    """Queue failed events again, from the stage where they failed."""
    values = {"actor": actor.key, "namespace": actor.namespace.key, "id": event_id, "stage": stage}
    queued = conn.execute(_RETRY, values).fetchall()
    queue.start(conn, {event["stage"] for event in queued}, actor.namespace.key, actor.key)
    return len(queued)


def fail(conn: Connection, actor: Actor, event_id: UUID, stage: str, error: str) -> None:
    conn.execute(_FAIL, {"actor": actor.key, "ids": [event_id], "stage": stage, "error": error})
    recording.record(conn, actor.key, "event.failed", event_id=event_id)


def mark_ready(conn: Connection, actor: Actor, ids: Collection[UUID]) -> None:
    """Those of these events that were skipped, and have since been given memories."""
    conn.execute(_MARK_READY, {"actor": actor.key, "ids": list(ids)})


def mark_announced(conn: Connection, actor: Actor, numbers: Mapping[UUID, int]) -> None:
    """Record, for each event, the number of its last memory that the feed was told of."""
    conn.execute(_MARK_ANNOUNCED, {"actor": actor.key, "ids": list(numbers), "numbers": array_text(numbers.values())})


def set_wants_facts(conn: Connection, actor: Actor, ids: Collection[UUID], wanted: bool) -> None:
    """Set whether a chat model reads these finished events, from their start, when they are next processed."""
    conn.execute(_READ_AGAIN if wanted else _READ_NO_MORE, {"actor": actor.key, "ids": list(ids)})


def save_extraction_progress(
    conn: Connection, actor: Actor, event_id: UUID, place: tuple[int, int], chunk_bytes: int
) -> None:
    conn.execute(_SAVE_EXTRACTION_PROGRESS, [*place, chunk_bytes, actor.key, event_id])


def set_chunk_bytes(conn: Connection, actor: Actor, ids: Collection[UUID], size: int) -> None:
    conn.execute(_SET_CHUNK_BYTES, {"actor": actor.key, "ids": list(ids), "size": size})


def count_dropped(conn: Connection, actor: Actor, event_id: UUID, reasons: Counter[DropReason]) -> None:
    values = {"actor": actor.key, "ids": [event_id]}
    for event in conn.execute(_DROPPED, values).fetchall():
        # A fact is kept even if its claim to end another is refused, so that reason drops no fact.
        facts = reasons.total() - reasons["supersession"]
        conn.execute(_COUNT_DROPPED, values | {"facts": facts, "reasons": Json(reasons + Counter(event["reasons"]))})


def count_tokens(conn: Connection, actor: Actor, event_id: UUID, input_tokens: int, output_tokens: int) -> None:
    conn.execute(_COUNT_TOKENS, [input_tokens, output_tokens, actor.key, event_id])
