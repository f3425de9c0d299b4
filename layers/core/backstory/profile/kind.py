"""Profile entries as a kind of data. They come from no message, and are erased with their session or their actor."""

from typing import Annotated, Any, Literal

from psycopg.types.json import Json
from pydantic import Field

from backstory.base.fields import KIB, Identifier, Time, json_within
from backstory.changes import recording
from backstory.db.connection import connection, transaction
from backstory.db.tables import Table
from backstory.history import sessions
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.exporting import Entries, Exporter, Section
from backstory.kinds.kind import Kind
from backstory.kinds.records import PastTime, Record
from backstory.kinds.restoring import Numbered, Restorer
from backstory.profile import merging
from backstory.prompts import withdrawal

_ROWS = 100
_EXPIRED_PER_BATCH = 1000

# An entry's session id, which is empty for the actor's own entries, and its key.
Position = tuple[Identifier | Literal[""], Identifier]
_PLACE = "ARRAY[coalesce(p.session_id, ''), p.key]"

_NEXT = f"""
SELECT p.*, p.version AS entry_version, {_PLACE} AS place FROM backstory.profile_entries p
WHERE p.actor_key = %(actor)s AND {_PLACE} > %(after)s::text[] AND {{condition}}
ORDER BY place
LIMIT {_ROWS}
"""
_NEXT_LIVE = _NEXT.format(condition="coalesce(expires_at > now(), true)")
_NEXT_IN_SCOPE = _NEXT.format(
    condition="""(%(session_id)s::text IS NULL OR p.session_id = %(session_id)s)
    AND (%(agent_id)s::text IS NULL OR %(agent_id)s = (SELECT agent_id FROM backstory.sessions
                                                       WHERE actor_key = p.actor_key AND session_id = p.session_id))"""
)

_ERASE_OF_SESSIONS = """
DELETE FROM backstory.profile_entries WHERE actor_key = %(actor)s AND session_id = ANY(%(ids)s)
RETURNING session_id, key, value, entry_id
"""
_ERASE = """
DELETE FROM backstory.profile_entries
WHERE actor_key = %(actor)s
  AND (coalesce(session_id, ''), key) IN (SELECT * FROM unnest(%(sessions)s::text[], %(ids)s::text[]))
RETURNING session_id, key, value, entry_id
"""

_IS_QUOTED = f"EXISTS ({withdrawal.quoting_entry('p.actor_key', 'p.session_id', 'p.key')})"
_EXPIRED_AND_QUOTED = f"""
SELECT actor_key, session_id, key FROM backstory.profile_entries p WHERE expires_at <= now() AND {_IS_QUOTED}
LIMIT {_EXPIRED_PER_BATCH}
"""
_DELETE_EXPIRED = f"""
DELETE FROM backstory.profile_entries
WHERE ctid = ANY(ARRAY(SELECT ctid FROM backstory.profile_entries p WHERE expires_at <= now() AND NOT {_IS_QUOTED}
                       LIMIT {_EXPIRED_PER_BATCH} FOR UPDATE SKIP LOCKED))
RETURNING actor_key, entry_id
"""

# An entry that has expired but has not been swept counts as absent, and is overwritten.
_RESTORE = """
INSERT INTO backstory.profile_entries AS old (actor_key, session_id, key, value, version, expires_at, updated_at)
SELECT %(actor)s, %(session_id)s, %(key)s, %(value)s, %(entry_version)s, %(expires_at)s, %(updated_at)s
WHERE coalesce(%(expires_at)s::timestamptz > now(), true)
ON CONFLICT (actor_key, session_id, key) DO UPDATE
SET value = excluded.value, version = excluded.version, expires_at = excluded.expires_at,
    updated_at = excluded.updated_at
WHERE old.expires_at <= now()
RETURNING entry_id
"""


class ProfileEntryRecord(Record):
    type: Literal["profile_entry"]
    session_id: Identifier | None = None
    key: Identifier
    value: Annotated[Any, json_within(64 * KIB)]
    entry_version: Annotated[int, Field(ge=1, le=2**53)] = 1
    expires_at: Time | None = None
    updated_at: PastTime


def _export(exporter: Exporter, after: Position | None) -> Entries:
    for row in exporter.walk(_NEXT_LIVE, "place", list(after or ())):
        yield row["place"], exporter.record(ProfileEntryRecord, row)


def _restore(restorer: Restorer, numbered: Numbered[ProfileEntryRecord]) -> int:
    records = [record for _, record in numbered]
    session_ids = [record.session_id for record in records]
    recorded = restorer.barriers((record.updated_at for record in records), session_ids)
    agents = sessions.agents_of(restorer.conn, restorer.actor.key, session_ids)
    rows = []
    for record in records:
        covering = recorded.covering(record.updated_at, record.session_id, agents.get(record.session_id), record.key)
        if not covering.erases_entry(record.session_id, record.key, record.value):
            rows.append(dict(record) | {"value": Json(record.value)})
    cursor = restorer.conn.cursor()
    cursor.executemany(_RESTORE, [row | {"actor": restorer.actor.key} for row in rows], returning=True)
    changes: list[recording.Ids] = [{"entry_id": entry["entry_id"]} for result in cursor.results() for entry in result]
    recording.record_each(restorer.conn, restorer.actor.key, "profile.set", changes)
    return len(changes)


class ProfileKind(Kind):
    name = "profile"
    tables = (Table("profile_entries", 200, "profile_entries", text="value", barred_by=("updated_at", "key")),)
    sections = (Section(name, Position, _export, {ProfileEntryRecord: _restore}),)
    settle_clashes = staticmethod(merging.settle_clashes)

    def find_text(self, scan: Scan, after: list[str] | None) -> tuple[Selection, list[str] | None]:
        rows = scan.rows(_NEXT_IN_SCOPE, after=after or [])
        matching = [tuple(row["place"]) for row in rows if scan.finds([row["key"], row["value"]])]
        return Selection.of(self.name, matching), rows[-1]["place"] if len(rows) == _ROWS else None

    def erase(self, erasure: Erasure) -> None:
        places = list(erasure.selection.items[self.name])
        gone = erasure.rows(_ERASE, [key for _, key in places], sessions=[session_id for session_id, _ in places])
        gone += erasure.rows(_ERASE_OF_SESSIONS, erasure.selection.sessions)
        for entry in gone:
            withdrawal.of_entries(erasure.conn, erasure.actor.key, entry["session_id"], entry["key"])
        erasure.values += (entry["value"] for entry in gone)
        changes: list[recording.Ids] = [{"entry_id": entry["entry_id"]} for entry in gone]
        recording.record_each(erasure.conn, erasure.actor.key, "profile.deleted", changes)
        erasure.deleted.profile_entries += len(gone)

    def expire(self) -> bool:
        quoted = connection().execute(_EXPIRED_AND_QUOTED).fetchall()
        for entry in quoted:
            with transaction() as conn:
                withdrawal.of_entries(conn, entry["actor_key"], entry["session_id"], entry["key"])
        with transaction() as conn:
            expired = conn.execute(_DELETE_EXPIRED).fetchall()
            for entry in expired:
                recording.record(conn, entry["actor_key"], "profile.deleted", entry_id=entry["entry_id"])
        return _EXPIRED_PER_BATCH in (len(quoted), len(expired))
