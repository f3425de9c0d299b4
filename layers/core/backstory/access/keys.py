"""Creating, listing and revoking a namespace's keys."""

import secrets
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from backstory.access.authentication import hash_secret
from backstory.base.errors import BadInputError, NotFoundError
from backstory.base.fields import GrantedActors, Id, Identifier, NamespaceRequest, Request, Time
from backstory.base.paging import Page, PageRequest, decode_cursor, take_page
from backstory.base.scope import NamespaceScope
from backstory.db.connection import Connection, connection, one, transaction
from backstory.namespaces import store as namespaces

Role = Literal["read", "write"]


class CreateKeyRequest(NamespaceRequest):
    role: Role
    actor_id: Identifier | None = Field(None, description="Bind the key to this actor alone.")
    may_include: GrantedActors | None = Field(
        None, description="Actors that a bound key may name in `include`. It can do nothing else with them."
    )
    may_search_actors: bool = Field(False, description="Let a key that is bound to no actor call `search_actors`.")
    expires_at: Time | None = None


class CreatedKey(BaseModel):
    key_id: UUID
    key: str = Field(description="Shown once. Only its hash is stored.")


class ListKeysRequest(PageRequest, NamespaceRequest):
    pass


class Key(BaseModel):
    key_id: UUID
    role: Role
    actor_id: str | None
    may_include: list[str]
    may_search_actors: bool
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class KeyPage(Page):
    keys: list[Key]


class RevokeKeyRequest(Request):
    key_id: Id


class RevokedKey(BaseModel):
    key_id: UUID
    revoked_at: datetime


_CREATE = """
INSERT INTO backstory.api_keys (namespace_key, secret_hash, role, actor_id, may_include, expires_at, may_search_actors)
VALUES (%s, %s, %s, %s, %s, %s, %s)
RETURNING id
"""

_LIST = """
SELECT id AS key_id, role, actor_id, may_include, may_search_actors, created_at, expires_at, revoked_at
FROM backstory.api_keys
WHERE namespace_key = %(namespace)s
  AND (%(after_id)s::uuid IS NULL OR (created_at, id) > (%(after_time)s, %(after_id)s))
ORDER BY created_at, id
LIMIT %(limit)s + 1
"""

_REVOKE = """
UPDATE backstory.api_keys SET revoked_at = coalesce(revoked_at, now())
WHERE id = %s
RETURNING id AS key_id, revoked_at
"""


# Only revoked and expired keys lose an erased actor's id. Revoking a key in use is the operator's decision.
_DEAD = "namespace_key = %(namespace)s AND (revoked_at IS NOT NULL OR expires_at < now())"
_DELETE_DEAD = f"DELETE FROM backstory.api_keys WHERE {_DEAD} AND actor_id = %(actor)s"
_UNGRANT_DEAD = f"""
UPDATE backstory.api_keys SET may_include = array_remove(may_include, %(actor)s)
WHERE {_DEAD} AND %(actor)s = ANY(may_include)
"""
_DELETE_ALL = "DELETE FROM backstory.api_keys WHERE namespace_key = %s"


def create(scope: NamespaceScope, request: CreateKeyRequest) -> CreatedKey:
    if request.expires_at and request.expires_at <= datetime.now(UTC):
        raise BadInputError("expires_at: must be in the future")
    if request.may_include and scope.actor_id is None:
        raise BadInputError("may_include: needs an actor_id; a key that is bound to no actor may include any")
    if request.may_search_actors and scope.actor_id is not None:
        raise BadInputError("may_search_actors: cannot go with an actor_id, since it reaches every actor")
    granted = sorted(set(request.may_include or []))
    secret = f"bsk_{secrets.token_urlsafe(32)}"
    with transaction() as conn:
        namespace = namespaces.hold(conn, scope.namespace)
        values = [namespace.key, hash_secret(secret), request.role, scope.actor_id, granted, request.expires_at]
        return CreatedKey(key_id=one(conn.execute(_CREATE, [*values, request.may_search_actors]))["id"], key=secret)


def list_keys(scope: NamespaceScope, request: PageRequest) -> KeyPage:
    conn = connection()
    after_time, after_id = decode_cursor(request.cursor, tuple[Time, Id]) or (None, None)
    namespace = namespaces.get(conn, scope.namespace)
    values = {"namespace": namespace.key, "after_time": after_time, "after_id": after_id, "limit": request.limit}
    rows = (Key(**row) for row in conn.execute(_LIST, values))
    keys, cursor = take_page(rows, request.limit, lambda key: (key.created_at, key.key_id))
    return KeyPage(keys=keys, next_cursor=cursor)


def revoke(key_id: UUID) -> RevokedKey:
    if row := connection().execute(_REVOKE, [key_id]).fetchone():
        return RevokedKey(**row)
    raise NotFoundError("key_id: there is no such key; list_keys gives the ids")


def delete_dead(conn: Connection, namespace_key: int, actor_id: str) -> None:
    values = {"namespace": namespace_key, "actor": actor_id}
    conn.execute(_DELETE_DEAD, values)
    conn.execute(_UNGRANT_DEAD, values)


def delete_all(conn: Connection, namespace_key: int) -> None:
    conn.execute(_DELETE_ALL, [namespace_key])
