"""Finds an actor's row from a checked scope, and takes the lock that every writer of the actor's data shares."""

import time
from dataclasses import dataclass
from typing import TypeVar

from backstory.base.errors import UnavailableError
from backstory.base.fields import Identifier, Notice
from backstory.base.paging import PageRequest, decode_cursor, take_page
from backstory.base.scope import NamespaceScope, Scope
from backstory.db.connection import Connection, Row, connection, one
from backstory.db.trips import Trips, ask
from backstory.namespaces import store as namespaces
from backstory.namespaces.models import ActorActivity, ActorPage, Namespace

Result = TypeVar("Result")

_INCLUDED_IS_CLOSED = Notice(
    code="include_unavailable", message="An included actor is left out while its data is being erased or merged"
)


class ClosedActorError(UnavailableError):
    def __init__(self, actor_key: int) -> None:
        super().__init__("actor_id: a large deletion or merge of this actor's data is under way; try again shortly")
        self.actor_key = actor_key


@dataclass(frozen=True)
class Actor:
    """An actor that the caller may reach. Storage functions take this, so none can read data without a scope check."""

    key: int
    namespace: Namespace
    actor_id: str
    actor_hash: bytes
    is_closed: bool
    """True during a deletion or merge that spans several transactions. Nothing else may touch the actor's data then."""
    withdrawals: int = 0
    """Goes up whenever text that prompts may quote is erased or changed, so that a prompt in progress can tell."""


COLUMNS = "a.key AS actor_key, a.actor_id, a.actor_hash, a.erasing, a.withdrawals"

BY_NAME = """
(SELECT * FROM backstory.namespaces WHERE name = %(namespace_name)s) AS n
LEFT JOIN backstory.actors a ON a.namespace_key = n.key AND a.actor_id = %(actor_id)s
"""
KEY_BY_NAME = f"(SELECT a.key FROM {BY_NAME})"
"""SQL for the actor's key. It checks no scope, so send it in the same trip as `finding`, which does."""

LOCK_BY_NAME = f"SELECT FROM backstory.actors WHERE key = {KEY_BY_NAME} FOR NO KEY UPDATE"

_FIND = f"SELECT n.*, {COLUMNS} FROM {BY_NAME}"

_LOCK = f"SELECT {COLUMNS} FROM backstory.actors a WHERE namespace_key = %s AND actor_id = %s FOR NO KEY UPDATE"

_LOCK_BY_KEY = f"""
SELECT n.*, {COLUMNS}
FROM backstory.actors a
JOIN backstory.namespaces n ON n.key = a.namespace_key
WHERE a.key = %s AND a.actor_id IS NOT NULL AND n.name IS NOT NULL
FOR NO KEY UPDATE OF a
"""

# `xmax` is 0 only on a row that was inserted, not on one that was updated.
_CREATE_OR_LOCK = f"""
INSERT INTO backstory.actors AS a (namespace_key, actor_id, actor_hash)
VALUES (%(namespace_key)s, %(actor_id)s, backstory.keyed_hash(%(namespace)s, %(actor_id)s))
ON CONFLICT (namespace_key, actor_id) DO UPDATE SET last_activity_at = now()
RETURNING {COLUMNS}, xmax = 0 AS is_new
"""

_LIST = """
SELECT actor_id, last_activity_at FROM backstory.actors
WHERE namespace_key = %s AND actor_id > %s
ORDER BY actor_id
LIMIT %s + 1
"""

_STILL_CLOSED = """
SELECT EXISTS (SELECT FROM backstory.deletion_jobs
               WHERE actor_key = a.key AND (backstory.comparable(job) ->> 'awaited_until')::timestamptz > now()
       ) AS is_awaited
FROM backstory.actors a WHERE key = %s AND erasing
"""
_SET_CLOSED = "UPDATE backstory.actors SET erasing = %(closed)s WHERE key = %(key)s AND erasing <> %(closed)s"
# FOR UPDATE waits for calls that are recording a prompt which includes the actor, and keeps others from starting.
_COUNT_WITHDRAWAL = """
UPDATE backstory.actors SET withdrawals = withdrawals + 1
WHERE key = (SELECT key FROM backstory.actors WHERE key = %s FOR UPDATE)
"""
_IDS = "SELECT actor_id FROM backstory.actors WHERE key = ANY(%s::bigint[]) AND actor_id IS NOT NULL ORDER BY key"
_HIDE = "UPDATE backstory.actors SET actor_id = NULL, erasing = false WHERE key = %s"
_HIDE_SOME = """
UPDATE backstory.actors SET actor_id = NULL
WHERE key IN (SELECT key FROM backstory.actors WHERE namespace_key = %s LIMIT %s)
RETURNING key
"""
_LOCK_HIDDEN = "SELECT FROM backstory.actors WHERE key = ANY(%s::bigint[]) ORDER BY key FOR NO KEY UPDATE"
_DELETE = "DELETE FROM backstory.actors WHERE key = ANY(%s::bigint[])"


def from_row(row: Row, namespace: Namespace, *, even_if_closed: bool = False) -> Actor:
    if row["erasing"] and not even_if_closed:
        raise ClosedActorError(row["actor_key"])
    return Actor(row["actor_key"], namespace, row["actor_id"], row["actor_hash"], row["erasing"], row["withdrawals"])


def find(conn: Connection, scope: Scope) -> Actor | None:
    """Find the actor without a lock, for reading. None if the actor has no data."""
    return of_scope(scope, conn.execute(_FIND, names_of(scope)).fetchall())


def finding(scope: Scope) -> Trips[Actor | None]:
    return of_scope(scope, (yield from ask(_FIND, names_of(scope))))


def unless_closed(reading: Trips[Result], warnings: list[Notice], otherwise: Result) -> Trips[Result]:
    """Read an included actor, or give `otherwise` and a warning: its long deletion must not stop all who include it."""
    try:
        return (yield from reading)
    except ClosedActorError:
        if _INCLUDED_IS_CLOSED not in warnings:
            warnings.append(_INCLUDED_IS_CLOSED)
        return otherwise


def names_of(scope: Scope) -> Row:
    """The SQL parameters of `BY_NAME` and `touching`."""
    return {"namespace_name": scope.namespace, "actor_id": scope.actor_id, "callers_own": scope.caller.namespace_key}


def of_scope(scope: Scope, rows: list[Row]) -> Actor | None:
    """Check the scope against the rows of a query for `n.*` and `COLUMNS`. Do this before using their other columns."""
    if not rows:
        raise namespaces.unknown_namespace(scope.namespace)
    (row,) = rows
    scope.caller.require_own(row["key"])
    return from_row(row, Namespace(**row)) if row["actor_key"] else None


def lock(conn: Connection, scope: Scope, *, even_if_closed: bool = False) -> Actor | None:
    """Lock the actor to change or erase its data, inside a transaction. None if the actor has no data."""
    # The namespace is not locked. During a long erasure a change to it would wait, and every writer behind that.
    namespace = namespaces.reach(conn, scope)
    row = conn.execute(_LOCK, [namespace.key, scope.actor_id]).fetchone()
    return from_row(row, namespace, even_if_closed=even_if_closed) if row else None


def lock_for_new_data(conn: Connection, scope: Scope) -> Actor:
    """Lock the actor to add data, inside a transaction. Creates the actor, and refuses an inactive namespace."""
    actor, _ = create_or_lock(conn, scope)
    namespaces.require_active(actor.namespace)
    return actor


def create_or_lock(conn: Connection, scope: Scope) -> tuple[Actor, bool]:
    """The locked actor, and whether it was just created."""
    namespace = namespaces.reach(conn, scope, held=True)
    values = {"namespace_key": namespace.key, "namespace": namespace.name, "actor_id": scope.actor_id}
    row = one(conn.execute(_CREATE_OR_LOCK, values))
    return from_row(row, namespace), row["is_new"]


def touching(condition: str) -> str:
    """The SQL form of `lock_for_new_data`. It gives no row if the actor is new or closed, or the call is refused."""
    return f"""
    UPDATE backstory.actors a SET last_activity_at = now() FROM backstory.namespaces n
    WHERE n.name = %(namespace_name)s AND n.state = 'ACTIVE' AND n.key = coalesce(%(callers_own)s::bigint, n.key)
      AND a.namespace_key = n.key AND a.actor_id = %(actor_id)s AND NOT a.erasing AND {condition}
    RETURNING a.key AS actor_key, a.namespace_key
    """


def lock_by_key(conn: Connection, actor_key: int) -> Actor | None:
    """Lock the actor for background work, even if it is closed. None if the actor or its namespace is erased."""
    row = conn.execute(_LOCK_BY_KEY, [actor_key]).fetchone()
    return from_row(row, Namespace(**row), even_if_closed=True) if row else None


def wait_until_open(actor_key: int, deadline: float) -> bool:
    """Wait for a deletion that has only just outlasted its own call. False at once for an older one, or a merge."""
    while time.monotonic() < deadline:
        closed = connection().execute(_STILL_CLOSED, [actor_key]).fetchone()
        if not (closed and closed["is_awaited"]):
            return closed is None
        time.sleep(0.2)
    return False


def set_closed(conn: Connection, actor: Actor, closed: bool) -> None:
    conn.execute(_SET_CLOSED, {"key": actor.key, "closed": closed})


def count_withdrawal(conn: Connection, actor_key: int) -> None:
    conn.execute(_COUNT_WITHDRAWAL, [actor_key])


def ids_of(conn: Connection, actor_keys: list[int]) -> list[str]:
    """The ids of these actors, without those that have been erased."""
    return [row["actor_id"] for row in conn.execute(_IDS, [actor_keys])] if actor_keys else []


def hide(conn: Connection, actor: Actor) -> None:
    """Take the actor's id off its row, which puts all of its data out of reach."""
    conn.execute(_HIDE, [actor.key])


def hide_some(conn: Connection, namespace_key: int, limit: int) -> list[int]:
    return [row["key"] for row in conn.execute(_HIDE_SOME, [namespace_key, limit])]


def lock_hidden(conn: Connection, actor_keys: list[int]) -> None:
    conn.execute(_LOCK_HIDDEN, [actor_keys])


def delete(conn: Connection, actor_keys: list[int]) -> None:
    conn.execute(_DELETE, [actor_keys])


def list_actors(scope: NamespaceScope, request: PageRequest) -> ActorPage:
    conn = connection()
    after = decode_cursor(request.cursor, Identifier) or ""
    rows = conn.execute(_LIST, [namespaces.get(conn, scope.namespace).key, after, request.limit])
    actors, cursor = take_page((ActorActivity(**row) for row in rows), request.limit, lambda actor: actor.actor_id)
    return ActorPage(actors=actors, next_cursor=cursor)
