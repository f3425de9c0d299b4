"""Summaries and handoffs as kinds of data. Each is erased with any message in its range."""

from uuid import UUID

from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import by_ids
from backstory.db.tables import Table
from backstory.history import sessions
from backstory.kinds.erasing import SESSION_IN_SCOPE, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.namespaces.actors import Actor
from backstory.prompts import withdrawal
from backstory.summaries import records
from backstory.summaries.models import texts_of_handoff

# Batches are small, since each of these rows can be tens of kibibytes.
_ROWS = 200

_SUMMARIES = f"""
SELECT c.id, c.content
FROM backstory.compactions c JOIN backstory.sessions s ON s.key = c.session_key
WHERE c.actor_key = %(actor)s AND c.id > %(after)s AND {SESSION_IN_SCOPE}
ORDER BY c.id
LIMIT {_ROWS}
"""

# Each summary is written from the one before, so a summary that holds a phrase takes the later ones with it.
_WRITTEN_FROM = f"""
SELECT later.id
FROM {by_ids("compactions")} AS c
JOIN backstory.compactions later
  ON later.session_key = c.session_key AND later.after_seq = c.after_seq AND later.through_seq >= c.through_seq
"""

_HANDOFFS = f"""
SELECT s.session_id, h.session_key, h.body
FROM backstory.sessions s JOIN backstory.handoffs h ON h.session_key = s.key
WHERE s.actor_key = %(actor)s AND s.session_id > %(after)s AND {SESSION_IN_SCOPE}
ORDER BY s.session_id
LIMIT {_ROWS}
"""

_MADE_FROM_MESSAGES = """
SELECT ctid FROM unnest(%(ids)s::bigint[], %(seqs)s::text[]) AS leaving (session_key, seqs), LATERAL (
    SELECT ctid FROM backstory.{table}
    WHERE session_key = leaving.session_key
      AND EXISTS (SELECT FROM unnest(seqs::integer[]) AS seq WHERE seq > after_seq AND seq <= through_seq)) AS made
"""
_REACHING = "DELETE FROM backstory.{table} WHERE session_key = %s AND through_seq >= %s"


def _erase(erasure: Erasure, table: str, key: str, text: str, selected: set[object]) -> None:
    """Erase the rows that are selected by key, that belong to selected sessions, or that cover selected messages."""
    selection, seqs = erasure.selection, list(map(array_text, erasure.seqs.values()))
    for condition, ids in (
        (f"actor_key = %(actor)s AND {key} = ANY(%(ids)s)", selected),
        ("session_key = ANY(%(ids)s)", selection.session_keys),
        (f"ctid = ANY(ARRAY({_MADE_FROM_MESSAGES.format(table=table)}))", erasure.seqs.keys()),
    ):
        statement = f"DELETE FROM backstory.{table} WHERE {condition} RETURNING session_key, {text}"
        gone = erasure.rows(statement, ids, seqs=seqs)
        sessions.revise(erasure.conn, {row["session_key"] for row in gone})
        withdrawal.of_sessions(erasure.conn, erasure.actor.key, {row["session_key"]: 0 for row in gone}, is_shown=False)
        erasure.values += (row[text] for row in gone)
        erasure.deleted.summaries += len(gone)


class SummaryKind(Kind):
    name = "summaries"
    tables = (Table("compactions", counts_as="summaries", barred_by=("created_at", "''")),)
    sections = (records.SUMMARIES,)

    def find_text(self, scan: Scan, after: str | None) -> tuple[Selection, UUID | None]:
        rows = scan.rows(_SUMMARIES, after=after or UUID(int=0))
        matching = scan.rows(_WRITTEN_FROM, ids=[row["id"] for row in rows if scan.finds(row["content"])])
        return Selection.of(self.name, [row["id"] for row in matching]), rows[-1]["id"] if len(rows) == _ROWS else None

    def erase(self, erasure: Erasure) -> None:
        _erase(erasure, "compactions", "id", "content", erasure.selection.items[self.name])

    def messages_moved(self, conn: Connection, actor: Actor, session_key: int, first_seq: int) -> None:
        conn.execute(_REACHING.format(table="compactions"), [session_key, first_seq])


class HandoffKind(Kind):
    name = "handoffs"
    tables = (Table("handoffs", 200, "summaries", text="body", barred_by=("created_at", "''")),)
    sections = (records.HANDOFFS,)

    def find_text(self, scan: Scan, after: str | None) -> tuple[Selection, str | None]:
        rows = scan.rows(_HANDOFFS, after=after or "")
        matching = [row["session_key"] for row in rows if scan.target.selector.finds(texts_of_handoff(row["body"]))]
        return Selection.of(self.name, matching), rows[-1]["session_id"] if len(rows) == _ROWS else None

    def erase(self, erasure: Erasure) -> None:
        _erase(erasure, "handoffs", "session_key", "body", erasure.selection.items[self.name])

    def messages_moved(self, conn: Connection, actor: Actor, session_key: int, first_seq: int) -> None:
        conn.execute(_REACHING.format(table="handoffs"), [session_key, first_seq])
