"""Queueing failed events again, and ending the waits of those that are still being tried."""

from pydantic import BaseModel, Field

from backstory.base.fields import Id, NamespaceRequest
from backstory.base.scope import NamespaceScope
from backstory.db.connection import connection, transaction
from backstory.history import events, status
from backstory.jobs import breakers, queue
from backstory.namespaces import actors

_ACTORS_WITH_FAILURES = """
SELECT DISTINCT actor_key FROM backstory.events
WHERE namespace_key = %(namespace_key)s AND status = 'FAILED' AND (%(id)s::uuid IS NULL OR id = %(id)s)
"""
_WAITING = f"""
SELECT actor_key, stage, count(*) AS events FROM backstory.events e
WHERE namespace_key = %(namespace_key)s AND status IN ('ACCEPTED', 'PROCESSING')
  AND (%(id)s::uuid IS NULL OR id = %(id)s) AND {status.NEXT_ATTEMPT} IS NOT NULL
GROUP BY actor_key, stage
"""


class RetryRequest(NamespaceRequest):
    id: Id | None = Field(None, description="One event. Without it, every failed or waiting event in the namespace.")


class RetryResponse(BaseModel):
    retried: int = Field(description="Failed events that were queued again.")
    released: int = Field(description="Events that were waiting for another attempt, which now comes at once.")


def retry(scope: NamespaceScope, request: RetryRequest) -> RetryResponse:
    values = status.locate(connection(), scope, request.id)
    waiting = connection().execute(_WAITING, values).fetchall()
    breakers.close_all(connection(), values["namespace_key"])
    for row in waiting:
        with transaction() as conn:
            queue.wake(conn, [row["stage"]], values["namespace_key"], row["actor_key"])
    retried = 0
    for row in connection().execute(_ACTORS_WITH_FAILURES, values).fetchall():
        with transaction() as conn:
            if actor := actors.lock_by_key(conn, row["actor_key"]):
                retried += events.retry(conn, actor, event_id=request.id)
    return RetryResponse(retried=retried, released=sum(row["events"] for row in waiting))
