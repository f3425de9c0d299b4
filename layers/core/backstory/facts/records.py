"""Facts in an export."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, Field, model_validator

from backstory.base.fields import Id, Identifier, Time, not_blank, text_within
from backstory.base.paging import BigInt
from backstory.db.lookups import ACTOR, lookup
from backstory.facts.chunks import quotable_text
from backstory.history import reading
from backstory.kinds.exporting import Entries, Exporter, Section
from backstory.kinds.records import PastTime, Record
from backstory.kinds.restoring import Numbered, Restorer, refusal
from backstory.memories import corrections, store
from backstory.memories.corrections import Correction, Exported, Mark, Owner
from backstory.memories.models import DatePrecision
from backstory.memories.reading import quotes_of
from backstory.turns import written

MessageIds = Annotated[list[Id], Field(max_length=10_000)]

# A message that arrived after the horizon is not in this export, so no exported fact may cite it or be ended by it.
_NEXT = f"""
SELECT f.*, e.number <= %(horizon)s AS is_in_time, {quotes_of("f.id")} AS quotes,
       f.retracted_at IS NULL AND EXISTS (
           SELECT FROM {lookup("memories", "id = f.superseded_by")} AS successor,
                       {lookup("events", "id = successor.event_id AND number > %(horizon)s")} AS late) AS is_ended_late,
       {corrections.as_json("memory_id = f.id")} AS correction,
       ARRAY(SELECT m.id
             FROM {lookup("memory_sources", "memory_id = f.id")} AS s, {lookup("messages", "id = s.message_id")} AS m,
                  {lookup("events", "id = m.event_id AND number <= %(horizon)s")} AS cited
             ORDER BY m.number) AS source_message_ids
FROM (SELECT * FROM backstory.memories WHERE actor_key = {ACTOR} AND kind = 'fact' AND number > %(after)s
      ORDER BY number LIMIT 200) AS f, {lookup("events", "id = f.event_id")} AS e
ORDER BY f.number
"""

_SUCCESSIONS = "SELECT id, superseded_by FROM backstory.memories WHERE actor_key = %s AND superseded_by IS NOT NULL"
_CITABLE = f"id, (SELECT NOT erased FROM {lookup('events', 'id = t.event_id')} AS e) AS is_citable"


def _if_any(default: object, description: str) -> Any:
    return Field(default, description=f"{description} Left out for none.", exclude_if=lambda value: not value)


class FactRecord(Record):
    type: Literal["fact"]
    id: Id
    event_id: Id = Field(description="Gives it its session, agent and metadata.")
    content: Annotated[str, text_within(8000), AfterValidator(not_blank)]
    source_message_ids: Annotated[MessageIds, Field(min_length=1)]
    confirmed_by: MessageIds = Field([], description="Those of its sources that only said it again.")
    context_ids: MessageIds = Field([], description="Messages that it does not cite, but took a name or number from.")
    occurred_at: Time
    valid_from: Time
    valid_to: Time | None = None
    superseded_by: Id | None = None
    version_of: Id | None = Field(None, description="The corrected fact, of which this is an earlier wording.")
    retracted_at: PastTime | None = None
    created_at: PastTime
    quotes: dict[str, list[str]] = _if_any({}, "For each source, its clauses that state the fact.")
    role: Annotated[str, Field(pattern="^assistant$")] | None = _if_any(
        None, "Set if it is about what the assistant did or learnt."
    )
    category: Identifier | None = _if_any(None, "What it is about.")
    date_precision: DatePrecision | None = _if_any(None, "Set if only so much of its date is known.")
    lapses_at: Time | None = _if_any(None, "When a plan stops being current.")
    utc_offset: Annotated[int, Field(gt=-1440, lt=1440)] | None = _if_any(None, "Minutes east of UTC.")
    correction: Exported = None

    @model_validator(mode="after")
    def _check_history(self) -> Self:
        if self.valid_to is None and (self.superseded_by or self.version_of or self.retracted_at):
            raise ValueError("valid_to is required beside superseded_by, version_of or retracted_at")
        if self.version_of and not self.retracted_at:
            raise ValueError("retracted_at is required beside version_of")
        return self


def _export(exporter: Exporter, after: int | None) -> Entries:
    for row in exporter.walk(_NEXT, "number", after or 0):
        if row["is_in_time"] and row["source_message_ids"]:
            quotes = {key: quote for key, quote in row["quotes"].items() if UUID(key) in row["source_message_ids"]}
            current = {"valid_to": None, "superseded_by": None} if row["is_ended_late"] else {}
            details = {"quotes": quotes, "correction": corrections.read(row["correction"])}
            yield row["number"], exporter.record(FactRecord, row | details | current)


def _restore(restorer: Restorer, records: Numbered[FactRecord]) -> int:
    parents = restorer.events(record.event_id for _, record in records)
    cited = {each for _, record in records for each in record.source_message_ids}
    sources = restorer.find("messages", cited, _CITABLE)
    linked = (each for _, r in records for each in (r.id, r.event_id, r.version_of, r.superseded_by, *r.context_ids))
    erased = restorer.erased(cited | set(filter(None, linked)))
    times = [*(record.created_at for _, record in records), *(event["created_at"] for event in parents.values())]
    recorded = restorer.barriers(times, (event["session_id"] for event in parents.values()))
    here = set(restorer.find("memories", (record.id for _, record in records)))
    new, corrected = [], {}
    for index, record in records:
        if record.id in here:
            continue
        here.add(record.id)
        event = parents.get(record.event_id)
        if event is None and record.event_id not in erased:
            restorer.require_parent(index, "event_id")
            continue
        source_ids = [each for each in record.source_message_ids if each in sources and sources[each]["is_citable"]]
        # The fact survives the loss of a message that only repeated it.
        stated_in = set(record.source_message_ids) - set(record.confirmed_by)
        origins = (record.id, record.version_of, *stated_in, *record.context_ids)
        covering = recorded.covering_event(record.created_at, event)
        if is_named := covering.lists("ids", record.id, record.version_of):
            restorer.barred_after_storing.fact_sources |= _sources_in_scope(restorer, record, source_ids)
        if (
            event is None
            or is_named
            or event["erased"]
            or not stated_in & sources.keys() <= set(source_ids)
            or not all(erased.get(origin, True) for origin in origins if origin)
            or covering.erases(written.of_value(record.content))
        ):
            restorer.refuse(record.id, covering)
            continue
        if any(each not in sources and each not in erased for each in record.source_message_ids):
            restorer.require_parent(index, "source_message_ids")
        if not source_ids:
            continue
        fields: dict[str, Any] = record.model_dump(exclude={"type", "version", "actor_id", "correction"}) | {
            "source_message_ids": source_ids,
            "confirmed_by": [each for each in record.confirmed_by if each in source_ids],
            "quotes": _still_said(restorer, record.quotes, source_ids),
            "superseded_by": None if record.superseded_by in erased else record.superseded_by,
        }
        new.append(store.NewMemory(kind="fact", session_id=event["session_id"], agent_id=event["agent_id"], **fields))
        if record.correction:
            # Drop any text from a fact's correction, since erasure does not search there.
            marks = [Mark(quote=None, standing=mark.standing) for mark in record.correction.marks]
            corrected[Owner(record.id)] = Correction(version=record.correction.version, marks=marks)
    store.add(restorer.conn, restorer.actor, new)
    corrections.put(restorer.conn, restorer.actor, corrected)
    if any(fact.superseded_by for fact in new):
        _refuse_circles(restorer, records)
    restorer.events_to_index.update(fact.event_id for fact in new)
    return len(new)


def _sources_in_scope(restorer: Restorer, record: FactRecord, source_ids: list[UUID]) -> set[UUID]:
    """The messages that a deletion of the fact by its id would have taken, had they been here."""
    sources = restorer.find("messages", source_ids, "id, event_id, created_at").values()
    events = restorer.events(source["event_id"] for source in sources)
    times = [record.created_at, *(event["created_at"] for event in events.values())]
    recorded = restorer.barriers(times, (event["session_id"] for event in events.values()))
    return {
        source["id"]
        for source in sources
        if recorded.covering_event(source["created_at"], events[source["event_id"]]).lists("ids", record.id)
    }


def _still_said(restorer: Restorer, quotes: dict[str, list[str]], source_ids: list[UUID]) -> dict[UUID, list[str]]:
    """The quotations that their messages really hold. Erasure reaches a quotation only through its message."""
    quoted = [source for source in source_ids if str(source) in quotes]
    said = {row["id"]: quotable_text(row["body"]) for row in reading.bodies(restorer.conn, restorer.actor.key, quoted)}
    return {
        source: quotes[str(source)] for source in quoted if all(part in said[source] for part in quotes[str(source)])
    }


def _refuse_circles(restorer: Restorer, records: Numbered[FactRecord]) -> None:
    rows = restorer.conn.execute(_SUCCESSIONS, [restorer.actor.key])
    try:
        TopologicalSorter({row["id"]: [row["superseded_by"]] for row in rows}).prepare()
    except CycleError as circle:
        index = next((index for index, record in records if record.id in circle.args[1]), records[0][0])
        raise refusal(index, "superseded_by", "leads back to the same fact") from None


SECTION = Section("facts", BigInt, _export, {FactRecord: _restore})
