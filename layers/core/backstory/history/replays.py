"""Recognising a call of `add` or `session_pop` that has been made before."""

from psycopg.types.json import Json

from backstory.base import exact_json
from backstory.base.errors import ConflictError
from backstory.base.scope import Scope
from backstory.db.connection import Connection, Row
from backstory.db.lookups import lookup
from backstory.history.appending import KEY_HASH, REPLAY_SEAL, NewEvent
from backstory.history.models import MessageItem
from backstory.namespaces.actors import Actor

# An event of release 0.1.0 may have only the digest of its call, and no seal.
_EARLIER_EVENT = f"""
SELECT e.id, CASE WHEN e.erased OR a.actor_id IS NULL THEN 'SKIPPED' ELSE e.status END AS status,
       e.replay_seal = {REPLAY_SEAL} OR e.body_digest = %(body_digest)s AS is_same
FROM backstory.events e JOIN backstory.actors a ON a.key = e.actor_key
WHERE e.namespace_key = %(namespace)s AND e.idempotency_hash = {KEY_HASH}
"""
_STORED = f"SELECT occurred_at, remember FROM {lookup('messages', 'event_id = %(event)s')} AS m"

_ERASED_KEYS = """
SELECT given FROM unnest(%(keys)s::text[]) AS given
WHERE EXISTS (SELECT FROM backstory.events WHERE namespace_key = %(namespace)s AND erased
                                             AND idempotency_hash = backstory.keyed_hash(%(actor_id)s, given))
"""

# A popped message is kept this long, for a caller who lost the answer.
_POP_IS_RECENT = "pops.created_at > now() - interval '10 minutes'"
_POP_KEY = "backstory.keyed_hash(%(actor_id)s, %(session_id)s, %(idempotency_key)s)"
_EARLIER_POP = f"""
SELECT CASE WHEN {_POP_IS_RECENT} THEN item END AS item
FROM backstory.pops JOIN backstory.namespaces n ON n.key = namespace_key
WHERE n.name = %(namespace)s AND key_hash = {_POP_KEY}
"""
_RECORD_POP = f"""
INSERT INTO backstory.pops (namespace_key, key_hash, actor_key, item)
SELECT key, {_POP_KEY}, %(actor)s, %(item)s FROM backstory.namespaces WHERE name = %(namespace)s
ON CONFLICT DO NOTHING
"""
WITHOUT_POPPED_MESSAGE = "actor_key = NULL, item = NULL"
_ERASE_POPPED = f"UPDATE backstory.pops SET {WITHOUT_POPPED_MESSAGE} WHERE actor_key = %s"
_EXPIRE_POPPED = (
    f"UPDATE backstory.pops SET {WITHOUT_POPPED_MESSAGE} WHERE actor_key IS NOT NULL AND NOT {_POP_IS_RECENT}"
)


def earlier_event(conn: Connection, actor: Actor, event: NewEvent) -> Row | None:
    """The `id` and `status` of the event that this one repeats. Raises if its key was used with another body."""
    values = event.parameters(actor) | {"body_digest": exact_json.digest(list(event.request))}
    earlier = conn.execute(_EARLIER_EVENT, values).fetchone()
    if earlier is None:
        return None
    stored = conn.execute(_STORED, {"actor": actor.key, "event": earlier["id"]}).fetchall()
    times = {row["occurred_at"] for row in stored}
    # Messages may have been erased since, so only the times of those that are left can be compared.
    is_redated = all(m.is_dated for m in event.messages) and not times <= {m.occurred_at for m in event.messages}
    remembers_alike = {row["remember"] for row in stored} <= {m.remember for m in event.messages}
    if not earlier["is_same"] or is_redated or not remembers_alike:
        raise ConflictError("idempotency_key: was already used with another body; use a new key for new turns")
    return earlier


def erased_keys(conn: Connection, actor: Actor, keys: list[str]) -> list[str]:
    """The idempotency keys among these whose events have been erased."""
    values = {"keys": keys, "namespace": actor.namespace.key, "actor_id": actor.actor_id}
    return [row["given"] for row in conn.execute(_ERASED_KEYS, values)] if keys else []


def earlier_pop(conn: Connection, scope: Scope, session_id: str, idempotency_key: str) -> Row | None:
    """The record of an earlier pop with this key. Its `item` is the popped message, while that is kept."""
    return conn.execute(_EARLIER_POP, _pop_key(scope, session_id, idempotency_key)).fetchone()


def record_pop(
    conn: Connection, scope: Scope, actor: Actor | None, session_id: str, idempotency_key: str, item: MessageItem | None
) -> None:
    popped = {"actor": actor and actor.key, "item": item and Json(item)}
    conn.execute(_RECORD_POP, _pop_key(scope, session_id, idempotency_key) | popped)


def erase_popped(conn: Connection, actor: Actor) -> None:
    conn.execute(_ERASE_POPPED, [actor.key])


def expire_popped(conn: Connection) -> None:
    conn.execute(_EXPIRE_POPPED)


def _pop_key(scope: Scope, session_id: str, idempotency_key: str) -> Row:
    whose = {"namespace": scope.namespace, "actor_id": scope.actor_id}
    return whose | {"session_id": session_id, "idempotency_key": idempotency_key}
