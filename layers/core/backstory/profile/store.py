"""Profile entries. An expired entry reads as absent, whether or not it has been swept."""

from psycopg.types.json import Json

from backstory.base.errors import ConflictError
from backstory.base.fields import Identifier
from backstory.base.paging import MAX_PAGE_BYTES, decode_cursor, take_page
from backstory.base.scope import Scope
from backstory.changes import recording
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row, connection, one, transaction
from backstory.db.trips import Trips, ask, both, run
from backstory.erasure_rules import barriers
from backstory.erasure_rules.seal import Seal
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile.models import (
    ProfileDeleteRequest,
    ProfileDeleteResponse,
    ProfileEntry,
    ProfileGetRequest,
    ProfilePage,
    ProfileSetRequest,
    ProfileSetResponse,
)
from backstory.prompts import withdrawal

_PROMPT_ENTRIES = 1000

_LIVE = "(expires_at IS NULL OR expires_at > now())"

_SET = """
INSERT INTO backstory.profile_entries AS old (actor_key, session_id, key, value, expires_at)
VALUES (%(actor)s, %(session_id)s, %(key)s, %(value)s,
        coalesce(%(expires_at)s::timestamptz, now() + %(ttl)s::bigint * interval '1 second'))
ON CONFLICT (actor_key, session_id, key) DO UPDATE
SET value = excluded.value, expires_at = excluded.expires_at, updated_at = excluded.updated_at,
    version = CASE WHEN old.expires_at <= now() THEN 1 ELSE old.version + 1 END
RETURNING version, entry_id
"""

_GET = up_to_size(
    f"""
    SELECT *, octet_length(value::text) AS size_bytes FROM (
        SELECT DISTINCT ON (key) * FROM backstory.profile_entries
        WHERE actor_key = {actors.KEY_BY_NAME} AND (session_id IS NULL OR session_id = %(session_id)s) AND {_LIVE}
          AND (%(key)s::text IS NULL OR key = %(key)s) AND key > %(after)s
        ORDER BY key, session_id NULLS LAST
        LIMIT %(limit)s + 1) AS overlaid
    """,
    "key",
    MAX_PAGE_BYTES,
)

_SESSIONS = f"""
SELECT session_id FROM backstory.profile_entries WHERE actor_key = %s AND session_id IS NOT NULL AND {_LIVE}
GROUP BY session_id
ORDER BY max(updated_at) DESC
LIMIT 1000
"""

_DELETE = f"""
WITH deleted AS (
    DELETE FROM backstory.profile_entries
    WHERE actor_key = %(actor)s AND session_id IS NOT DISTINCT FROM %(session_id)s
      AND (%(key)s::text IS NULL OR key = %(key)s)
    RETURNING expires_at, version, entry_id
)
SELECT count(*) AS deleted, coalesce(max(version), 0) AS version, ARRAY(SELECT entry_id FROM deleted) AS entry_ids
FROM deleted WHERE {_LIVE}
"""


def set_entry(scope: Scope, request: ProfileSetRequest) -> ProfileSetResponse:
    with transaction() as conn:
        actor = actors.lock_for_new_data(conn, scope)
        entry = {"session_id": request.session_id, "key": request.key, "value": Json(request.value)}
        expiry = {"ttl": request.ttl_seconds, "expires_at": request.expires_at}
        saved = one(conn.execute(_SET, entry | expiry | {"actor": actor.key}))
        _require_version(request.if_version, saved["version"] - 1)
        if saved["version"] == 1:
            # This may replace an expired entry that was not swept yet, and that prompts still quote.
            withdrawal.of_entries(conn, actor.key, request.session_id, request.key)
        recording.record(conn, actor.key, "profile.set", entry_id=saved["entry_id"])
    return ProfileSetResponse(key=request.key, value=request.value, version=saved["version"])


def get_entries(scope: Scope, request: ProfileGetRequest) -> ProfilePage:
    after = decode_cursor(request.cursor, Identifier) or ""
    reading = _page(scope, request.session_id, request.limit, request.key, after)
    actor, page = run(both(actors.finding(scope), reading))
    if request.include_sessions:
        page.session_ids = [row["session_id"] for row in connection().execute(_SESSIONS, [actor.key])] if actor else []
    return page


def entries_for_prompt(scope: Scope, session_id: str | None) -> Trips[ProfilePage]:
    """This checks no scope, so send it in the same trip as a query that finds the actor, which does."""
    return _page(scope, session_id, _PROMPT_ENTRIES, key=None, after="")


def _page(scope: Scope, session_id: str | None, limit: int, key: str | None, after: str) -> Trips[ProfilePage]:
    values = actors.names_of(scope) | {"session_id": session_id, "key": key, "after": after, "limit": limit}
    rows = yield from ask(_GET, values)
    entries, cursor = take_page((ProfileEntry(**row) for row in rows), limit, lambda entry: entry.key)
    return ProfilePage(entries=entries, next_cursor=cursor)


def delete_entries(scope: Scope, request: ProfileDeleteRequest) -> ProfileDeleteResponse:
    with transaction() as conn:
        actor = actors.lock(conn, scope)
        seal = Seal.of(conn, scope.namespace, scope.actor_id)
        barriers.add_for_entries(conn, seal, request.session_id, request.key)
        if actor is None:
            _require_version(request.if_version, 0)
            return ProfileDeleteResponse(deleted=0)
        gone = _delete(conn, actor.key, request.session_id, request.key)
        _require_version(request.if_version, gone["version"])
        return ProfileDeleteResponse(deleted=gone["deleted"])


def _require_version(wanted: int | None, found: int) -> None:
    """Check `if_version` after the change. Raising rolls the change back."""
    if wanted not in (None, found):
        raise ConflictError(f"if_version: the entry is at version {found}; read it again and retry")


def end_session(conn: Connection, actor: Actor, session_id: str) -> None:
    if _delete(conn, actor.key, session_id, None)["deleted"]:
        barriers.add_for_entries(conn, Seal.of_actor(conn, actor), session_id, None)


def _delete(conn: Connection, actor_key: int, session_id: str | None, key: str | None) -> Row:
    gone = one(conn.execute(_DELETE, {"actor": actor_key, "session_id": session_id, "key": key}))
    recording.record_each(conn, actor_key, "profile.deleted", ({"entry_id": each} for each in gone["entry_ids"]))
    withdrawal.of_entries(conn, actor_key, session_id, key)
    return gone
