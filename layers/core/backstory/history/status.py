"""Reporting on events."""

from typing import Any
from uuid import UUID

from backstory.base.errors import NotFoundError
from backstory.base.paging import BigInt, decode_cursor, take_page
from backstory.base.scope import NamespaceScope
from backstory.db.connection import Connection, connection
from backstory.history.models import Event, EventPage, StatusRequest, Usage
from backstory.namespaces import store as namespaces
from backstory.namespaces.metering import AT_THEIR_LIMIT
from backstory.providers.errors import LIMIT_REACHED

# Only the filters in use go into the statement, so that each combination gets its own plan.
_FILTERS = {
    # The actor is matched by its hash, which still finds the events of an erased actor.
    "actor_id": "a.actor_hash = backstory.keyed_hash(%(namespace)s, %(actor_id)s)",
    "id": "e.id = %(id)s",
    "session_id": "e.session_id = %(session_id)s AND a.actor_id IS NOT NULL",
    "agent_id": "e.agent_id = %(agent_id)s AND a.actor_id IS NOT NULL",
    "idempotency_key": (
        "e.idempotency_hash = backstory.keyed_hash(coalesce(%(actor_id)s, a.actor_id), %(idempotency_key)s)"
    ),
    "status": "e.status = %(status)s",
    "before": "e.number < %(before)s",
}

# SQL for whether the event `e` is held back by its namespace's daily limit.
WAITS_FOR_TOKENS = f"""
e.namespace_key IN ({AT_THEIR_LIMIT}) AND e.status <> 'FAILED'
AND EXISTS (SELECT FROM backstory.jobs j WHERE j.task = e.stage AND j.subject = e.actor_key AND j.model IS NOT NULL)
"""

# When the backoff of the event `e`, or its model's breaker, lets it run again. Null if neither holds it back.
NEXT_ATTEMPT = """
(SELECT greatest(j.due_at, b.open_until)
 FROM backstory.jobs j LEFT JOIN backstory.breakers b USING (namespace_key, model)
 WHERE e.status IN ('ACCEPTED', 'PROCESSING') AND j.task = e.stage AND j.subject = e.actor_key
   AND j.lease_token IS NULL AND greatest(j.due_at, b.open_until) > now())
"""

_EVENTS = f"""
SELECT e.id AS event_id, e.number, e.status, e.stage, a.actor_id, e.session_id, e.agent_id, e.idempotency_key,
       e.attempts, e.dropped_facts, e.input_tokens, e.output_tokens, e.error, e.created_at, e.updated_at,
       coalesce(e.dropped_reasons, '{{{{}}}}') AS dropped_reasons,
       {WAITS_FOR_TOKENS} AS waits_for_tokens, {NEXT_ATTEMPT} AS next_attempt_at,
       (SELECT count(*) FROM backstory.memories m WHERE m.actor_key = e.actor_key AND m.event_id = e.id) AS memory_count
FROM backstory.events e
JOIN backstory.actors a ON a.key = e.actor_key AND a.namespace_key = %(namespace_key)s
WHERE e.namespace_key = %(namespace_key)s {{filters}}
ORDER BY e.number DESC
LIMIT %(limit)s + 1 OFFSET %(offset)s
"""

_EXISTS = """
SELECT FROM backstory.events e JOIN backstory.actors a ON a.key = e.actor_key
WHERE e.id = %(id)s AND e.namespace_key = %(namespace_key)s
  AND (%(actor_id)s::text IS NULL OR a.actor_hash = backstory.keyed_hash(%(namespace)s, %(actor_id)s))
"""


def status(scope: NamespaceScope, request: StatusRequest) -> EventPage:
    conn = connection()
    values = request.model_dump() | locate(conn, scope, request.id) | {"before": decode_cursor(request.cursor, BigInt)}
    filters = "".join(f" AND {condition}" for name, condition in _FILTERS.items() if values[name] is not None)
    rows, cursor = take_page(
        conn.execute(_EVENTS.format(filters=filters), values), request.limit, lambda r: r["number"]
    )
    events = [_event(row) for row in rows]
    return EventPage(events=events, next_cursor=cursor)


def _event(row: dict[str, Any]) -> Event:
    if row["waits_for_tokens"]:
        row = row | {"error": LIMIT_REACHED}
    if row["actor_id"] is None:
        # An erased actor's rows may still be waiting to be scrubbed.
        row = row | dict.fromkeys(["session_id", "agent_id", "idempotency_key", "error", "stage", "next_attempt_at"])
        row |= {"memory_count": 0, "status": "READY" if row["status"] == "READY" else "SKIPPED"}
    return Event(**row, usage=Usage(**row))


def locate(conn: Connection, scope: NamespaceScope, event_id: UUID | None) -> dict[str, Any]:
    """The scope as query parameters, after checking that the namespace and any named event exist in it."""
    namespace = namespaces.reach(conn, scope)
    values = {"namespace_key": namespace.key, "namespace": namespace.name, "actor_id": scope.actor_id, "id": event_id}
    if event_id and not conn.execute(_EXISTS, values).rowcount:
        raise NotFoundError("id: there is no such event here; pass an event_id that add returned")
    return dict(values)
