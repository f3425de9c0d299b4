"""Queueing failed events again."""

from pydantic import BaseModel, Field

from backstory.base.fields import Id, NamespaceRequest
from backstory.base.scope import NamespaceScope
from backstory.db.connection import connection, transaction
from backstory.history import events, status
from backstory.jobs import breakers
from backstory.namespaces import actors

_ACTORS_WITH_FAILURES = """
SELECT DISTINCT actor_key FROM backstory.events
WHERE namespace_key = %(namespace_key)s AND status = 'FAILED' AND (%(id)s::uuid IS NULL OR id = %(id)s)
"""


class RetryRequest(NamespaceRequest):
    id: Id | None = Field(None, description="One event. Without it, every failed event in the namespace.")


class RetryResponse(BaseModel):
    retried: int


def retry(scope: NamespaceScope, request: RetryRequest) -> RetryResponse:
    values = status.locate(connection(), scope, request.id)
    breakers.close_all(connection(), values["namespace_key"])
    retried = 0
    for row in connection().execute(_ACTORS_WITH_FAILURES, values).fetchall():
        with transaction() as conn:
            if actor := actors.lock_by_key(conn, row["actor_key"]):
                retried += events.retry(conn, actor, event_id=request.id)
    return RetryResponse(retried=retried)
