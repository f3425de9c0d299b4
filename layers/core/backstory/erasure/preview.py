"""What a dry run shows of the data that a deletion would take."""

from collections.abc import Collection, Iterable
from itertools import islice
from uuid import UUID

from backstory.base import exact_json
from backstory.base.scope import Scope
from backstory.db.connection import Connection
from backstory.db.lookups import by_ids
from backstory.erasure.models import PREVIEWED_CHARS, PREVIEWED_ITEMS, Preview, PreviewedEntry
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor

_MESSAGES = f"SELECT id FROM {by_ids('messages')} AS m WHERE NOT erased ORDER BY number LIMIT %(room)s"

_BOUND_KEYS = """
SELECT id, revoked_at IS NULL AND coalesce(expires_at > now(), true) AS works
FROM backstory.api_keys WHERE namespace_key = %s AND actor_id = %s
ORDER BY created_at
LIMIT 1000
"""

_ENTRY_IDS = "SELECT entry_id FROM backstory.profile_entries WHERE actor_key = %s"
_ENTRIES = f"""
SELECT key, session_id, value FROM backstory.profile_entries WHERE actor_key = %s AND entry_id = ANY(%s)
ORDER BY session_id NULLS FIRST, key LIMIT {PREVIEWED_ITEMS}
"""


def profile_entry_ids(conn: Connection, actor: Actor) -> set[UUID]:
    return {row["entry_id"] for row in conn.execute(_ENTRY_IDS, [actor.key])}


def add_profile_entries(preview: Preview, conn: Connection, actor: Actor, kept_ids: set[UUID]) -> None:
    """Add the entries that a deletion did not keep. Call this once that deletion has been rolled back."""
    entries = conn.execute(_ENTRIES, [actor.key, list(profile_entry_ids(conn, actor) - kept_ids)])
    preview.profile_entries = [PreviewedEntry(**row, text=_text_of(row["value"])[:PREVIEWED_CHARS]) for row in entries]


def begin(conn: Connection, scope: Scope, actor: Actor | None, *, is_whole_actor: bool) -> Preview:
    keys = conn.execute(_BOUND_KEYS, [namespaces.reach(conn, scope).key, scope.actor_id]).fetchall()
    # A key that no longer works goes with its actor, and may be the last place that holds the id.
    holds_id = actor is not None or not all(key["works"] for key in keys)
    working = [key["id"] for key in keys if key["works"]]
    return Preview(message_ids=[], texts=[], erases_actor_id=is_whole_actor and holds_id, bound_key_ids=working)


def add_messages(preview: Preview, conn: Connection, actor: Actor, message_ids: Collection[UUID]) -> None:
    values = {"actor": actor.key, "ids": list(message_ids), "room": PREVIEWED_ITEMS - len(preview.message_ids)}
    preview.message_ids += (row["id"] for row in conn.execute(_MESSAGES, values))


def add_texts(preview: Preview, values: Iterable[object]) -> None:
    room = PREVIEWED_ITEMS - len(preview.texts)
    preview.texts += (_text_of(value)[:PREVIEWED_CHARS] for value in islice(values, room))


def _text_of(value: object) -> str:
    match value:
        case str(text):
            return text
        case {"notes": str() | None as notes, "summary": str() | None as summary, "last_turns": list()}:
            return "\n".join(filter(None, [notes, summary]))
    return exact_json.dumps(value).decode()
