"""The audit log of deletions."""

from uuid import UUID

from psycopg.types.json import Json

from backstory.base.errors import NotFoundError
from backstory.base.paging import BigInt, decode_cursor, take_page
from backstory.base.scope import Caller, NamespaceScope
from backstory.db.connection import Connection, connection, one
from backstory.erasure.models import Deletion, DeletionPage, DeletionScope, ListDeletionsRequest
from backstory.erasure_rules.selector import Target
from backstory.kinds.erasing import DeletedCounts
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor

_OPEN = """
INSERT INTO backstory.deletions (namespace, actor_hash, key_id, selector, scope, deleted)
VALUES (%s, %s, %s, %s, %s, '{}')
RETURNING key, id
"""

_UPDATE = """
UPDATE backstory.deletions SET reason = %s, deleted = %s, finished_at = CASE WHEN %s THEN clock_timestamp() END
WHERE key = %s
"""

_RETENTION_TODAY = """
INSERT INTO backstory.deletions (namespace, selector, deleted) VALUES (%s, 'retention', '{}')
ON CONFLICT (namespace, ((created_at AT TIME ZONE 'UTC')::date)) WHERE selector = 'retention'
DO UPDATE SET namespace = excluded.namespace
RETURNING key, deleted
"""

_LIST = """
SELECT key, id AS deletion_id, created_at, finished_at, key_id, reason, selector, scope, deleted,
       encode(actor_hash, 'hex') AS actor_hash, CASE WHEN finished_at IS NULL THEN 'PENDING' ELSE 'DONE' END AS state
FROM backstory.deletions
WHERE namespace = %(namespace)s
  AND (%(actor_id)s::text IS NULL OR actor_hash = (SELECT backstory.keyed_hash(%(namespace)s, %(actor_id)s)))
  AND (%(id)s::uuid IS NULL OR id = %(id)s)
  AND (%(before)s::bigint IS NULL OR key < %(before)s)
ORDER BY key DESC
LIMIT %(limit)s + 1
"""

_HAS_ENTRIES = "SELECT FROM backstory.deletions WHERE namespace = %s LIMIT 1"


def open_entry(conn: Connection, actor: Actor, caller: Caller, target: Target) -> tuple[int, UUID]:
    """Start an entry for a deletion, and return its key and id."""
    selector = target.selector
    scope = DeletionScope(
        one_session=target.session_id is not None,
        one_agent=target.agent_id is not None,
        since=selector.since,
        before=selector.before,
    )
    entry = one(
        conn.execute(_OPEN, [actor.namespace.name, actor.actor_hash, caller.key_id, selector.kind, Json(scope)])
    )
    return entry["key"], entry["id"]


def open_namespace_entry(conn: Connection, namespace: str, caller: Caller) -> tuple[int, UUID]:
    entry = one(conn.execute(_OPEN, [namespace, None, caller.key_id, "namespace", None]))
    return entry["key"], entry["id"]


def update(conn: Connection, key: int, reason: str | None, deleted: DeletedCounts, *, finished: bool) -> None:
    conn.execute(_UPDATE, [Json(reason), Json(deleted), finished, key])


def count_retention(conn: Connection, namespace: str, days: int, deleted: DeletedCounts) -> None:
    """Add to the day's entry for retention, which runs too often to get an entry each time."""
    entry = one(conn.execute(_RETENTION_TODAY, [namespace]))
    total = DeletedCounts(**entry["deleted"]) + deleted
    update(conn, entry["key"], f"retention of {days} days", total, finished=True)


def list_deletions(scope: NamespaceScope, request: ListDeletionsRequest) -> DeletionPage:
    conn = connection()
    values = {"namespace": scope.namespace, "actor_id": scope.actor_id, "id": request.id, "limit": request.limit}
    found = conn.execute(_LIST, values | {"before": decode_cursor(request.cursor, BigInt)})
    rows, cursor = take_page(found, request.limit, lambda row: row["key"])
    if not rows and not conn.execute(_HAS_ENTRIES, [scope.namespace]).rowcount:
        namespaces.get(conn, scope.namespace)
    if not rows and request.id:
        raise NotFoundError("id: there is no such deletion here; pass a deletion_id that delete returned")
    return DeletionPage(deletions=[Deletion(**row) for row in rows], next_cursor=cursor)
