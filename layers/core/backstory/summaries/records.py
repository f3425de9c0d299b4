"""Summaries and handoffs in an export."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeVar
from uuid import UUID

from psycopg.types.json import Json
from pydantic import Field

from backstory.base.fields import KIB, Id, Identifier, Request, Time, text_within
from backstory.db.connection import Row
from backstory.db.lookups import lookup
from backstory.erasure_rules.barriers import Barriers
from backstory.history.models import MessageItem
from backstory.kinds.exporting import Entries, Exporter, Section
from backstory.kinds.records import MAX_RECORDS, Count, PastTime, Record, StoredTurn
from backstory.kinds.restoring import Numbered, Restorer
from backstory.summaries.models import MAX_NOTES_CHARS, Handoff, texts_of_handoff
from backstory.summaries.store import INSERT_HANDOFF, INSERT_SUMMARY
from backstory.turns import written

LongText = Annotated[str, text_within(256 * KIB)]

# This digest is equal in two namespaces only if the range holds the same messages, erased and corrected alike.
_VERSIONS = f"""
(SELECT int8send(sum(version)) FROM {lookup("corrections", "message_id IN (m.id, m.repeat_of)")} AS c)
"""
_MESSAGE_BYTES = f"int4send(seq) || uuid_send(id) || boolsend(erased) || coalesce({_VERSIONS}, '')"
_SOURCE_DIGEST = f"""
(SELECT encode(sha256(coalesce(string_agg({_MESSAGE_BYTES}, '' ORDER BY seq), '')), 'hex')
 FROM backstory.messages m WHERE session_key = s.key AND seq > made.after_seq AND seq <= made.through_seq)
"""

_NEXT_SUMMARIES = f"""
SELECT made.*, s.session_id, {_SOURCE_DIGEST} AS source_digest
FROM (SELECT * FROM backstory.compactions WHERE actor_key = %(actor)s AND id > %(after)s ORDER BY id LIMIT 10) AS made
JOIN backstory.sessions s ON s.key = made.session_key
ORDER BY made.id
"""

_NEXT_HANDOFFS = f"""
SELECT made.*, s.session_id, {_SOURCE_DIGEST} AS source_digest
FROM backstory.sessions s JOIN backstory.handoffs made ON made.session_key = s.key
WHERE s.actor_key = %(actor)s AND s.session_id > %(after)s
ORDER BY s.session_id
LIMIT 20
"""

_SESSION_WITH_SAME_SOURCES = f"""
SELECT s.key, s.agent_id, s.started_at, s.closed_at, s.cleared_through_seq
FROM backstory.sessions s, (VALUES (%(after_seq)s::integer, %(through_seq)s::integer)) AS made (after_seq, through_seq)
WHERE s.actor_key = %(actor)s AND s.session_id = %(session_id)s AND made.through_seq <= s.last_seq
  AND {_SOURCE_DIGEST} = %(source_digest)s
"""


class RangeRecord(Record):
    """Made from its session's messages with `after_seq < seq <= through_seq`."""

    session_id: Identifier
    after_seq: Count
    through_seq: Count
    source_digest: str = Field(pattern="^[0-9a-f]{64}$", description="Says which messages those were.")
    message_count: Count
    created_at: PastTime


class SummaryRecord(RangeRecord):
    type: Literal["summary"]
    id: Id
    content: LongText
    model: Annotated[str, Field(pattern="^[!-~]{1,512}$")]
    budget_chars: Annotated[int, Field(ge=0, lt=2**31)]


class HandoffTurn(Request):
    message_id: Id
    seq: Count
    occurred_at: Time
    erased: bool
    message: StoredTurn


class HandoffRecord(RangeRecord):
    type: Literal["handoff"]
    notes: Annotated[str, text_within(MAX_NOTES_CHARS)] | None = None
    summary: LongText | None = None
    last_turns: Annotated[list[HandoffTurn], Field(max_length=MAX_RECORDS)]


Ranged = TypeVar("Ranged", bound=RangeRecord)


def _export_summaries(exporter: Exporter, after: UUID | None) -> Entries:
    for row in exporter.walk(_NEXT_SUMMARIES, "id", after or UUID(int=0)):
        yield row["id"], exporter.record(SummaryRecord, row)


def _export_handoffs(exporter: Exporter, after: str | None) -> Entries:
    for row in exporter.walk(_NEXT_HANDOFFS, "session_id", after or ""):
        items = row["body"]["last_turns"]
        turns = [HandoffTurn(**{name: item[name] for name in HandoffTurn.model_fields}) for item in items]
        yield row["session_id"], exporter.record(HandoffRecord, row["body"] | row | {"last_turns": turns})


def _restore_summaries(restorer: Restorer, records: Numbered[SummaryRecord]) -> int:
    rows = (
        dict(record) | {"session": session["key"], "content": Json(record.content)}
        for record, session, covering in _with_same_sources(restorer, records)
        if record.after_seq == session["cleared_through_seq"] and not covering.erases(written.of_value(record.content))
    )
    return restorer.insert(INSERT_SUMMARY, rows)


def _restore_handoffs(restorer: Restorer, records: Numbered[HandoffRecord]) -> int:
    rows = []
    for record, session, covering in _with_same_sources(restorer, records):
        if session["closed_at"] and not covering.erases(texts_of_handoff(record.model_dump())):
            turns = [MessageItem(session_id=record.session_id, **dict(turn)) for turn in record.last_turns]
            body = Handoff.model_validate(dict(record) | session | {"last_turns": turns})
            rows.append(dict(record) | {"session": session["key"], "body": Json(body)})
    return restorer.insert(INSERT_HANDOFF, rows)


def _with_same_sources(restorer: Restorer, records: Numbered[Ranged]) -> Iterator[tuple[Ranged, Row, Barriers]]:
    """The records whose source messages are all here. Any other could tell of erased messages, or escape erasure."""
    recorded = restorer.barriers((r.created_at for _, r in records), (r.session_id for _, r in records))
    for _, record in records:
        values = dict(record) | {"actor": restorer.actor.key}
        if session := restorer.conn.execute(_SESSION_WITH_SAME_SOURCES, values).fetchone():
            yield record, session, recorded.covering(record.created_at, record.session_id, session["agent_id"])


SUMMARIES = Section("summaries", Id, _export_summaries, {SummaryRecord: _restore_summaries})
HANDOFFS = Section("handoffs", Identifier, _export_handoffs, {HandoffRecord: _restore_handoffs})
