"""Restores sessions, events and messages. Each function returns how many records it stored."""

from uuid import UUID

from backstory.base.parsing import MAX_REQUEST_BYTES
from backstory.db.connection import Row
from backstory.erasure_rules import tombstones
from backstory.history import restoring
from backstory.history.models import MAX_TURNS_IN_EVENT
from backstory.history.sessions import agents_of
from backstory.kinds.restoring import Numbered, Restorer, missing, refusal
from backstory.portability.records import EventRecord, MessageRecord, SessionRecord
from backstory.turns import written


def sessions(restorer: Restorer, records: Numbered[SessionRecord]) -> int:
    raised = restorer.barriers((r.started_at for _, r in records), (r.session_id for _, r in records))
    welcome = []
    for _, record in records:
        taking = [b for b in raised.over(record.started_at, record.session_id, record.agent_id, True) if b.takes()]
        restorer.barred_sessions += ((barrier, record.session_id) for barrier in taking)
        if not taking:
            welcome.append(dict(record))
    restorer.extend_barriers()
    return restoring.add_sessions(restorer.conn, restorer.actor, welcome)


def events(restorer: Restorer, records: Numbered[EventRecord]) -> int:
    names = [record.session_id for _, record in records]
    raised = restorer.barriers((record.created_at for _, record in records), names)
    agents = agents_of(restorer.conn, restorer.actor.key, names)
    erased = restorer.erased([record.id for _, record in records])
    here = restorer.find("events", (record.id for _, record in records))
    welcome = []
    for record in (record for _, record in records if record.id not in here):
        agent_id = record.agent_id or agents.get(record.session_id)
        over = raised.over(record.created_at, record.session_id, agent_id, names_agent=record.agent_id is not None)
        if (record.id in erased and not record.erased) or any(b.takes_event(record.metadata) for b in over):
            restorer.refused.add(record.id)
        else:
            welcome.append(dict(record))
    return restoring.add_events(restorer.conn, restorer.actor, welcome)


def messages(restorer: Restorer, records: Numbered[MessageRecord]) -> int:
    parents = restorer.events(record.event_id for _, record in records)
    new = _welcome_messages(restorer, records, parents)
    rows = [dict(record) | {"agent_id": parents[record.event_id]["agent_id"]} for record in new.values()]
    restoring.add_messages(restorer.conn, restorer.actor, rows)
    first_index = {record.event_id: index for index, record in reversed(new.items())}
    for event in restoring.measure_events(restorer.conn, restorer.actor, first_index):
        # Numbers can grow when they are written out again, so a call that fitted may be stored larger.
        if event["turns"] > MAX_TURNS_IN_EVENT or event["size_bytes"] > 4 * MAX_REQUEST_BYTES:
            raise refusal(first_index[event["id"]], "event_id", "names an event that would hold more than one add can")
    restorer.grown_events.update(record.event_id for record in new.values() if not record.erased)
    restorer.outdated_messages.update(record.id for record in new.values() if record.outdated)
    return len(new)


def _welcome_messages(
    restorer: Restorer, records: Numbered[MessageRecord], parents: dict[UUID, Row]
) -> dict[int, MessageRecord]:
    raised = restorer.barriers((r.created_at for _, r in records), (r.session_id for _, r in records))
    erased = restorer.erased([each for _, r in records for each in (r.id, r.event_id, tombstones.of_placeholder(r.id))])
    here = set(restorer.find("messages", (record.id for _, record in records)))
    new = {}
    for index, record in records:
        if record.id in here:
            continue
        here.add(record.id)
        event = parents.get(record.event_id)
        over = raised.over_event(record.created_at, event and event | {"session_id": record.session_id})
        if record.erased:
            barred = tombstones.of_placeholder(record.id) in erased or any(barrier.takes() for barrier in over)
        else:
            gone = record.id in erased or record.event_id in erased or bool(event and event["erased"])
            barred = gone or any(barrier.takes(written.of_turn(record.message), record.occurred_at) for barrier in over)
        if barred or (event is None and record.event_id in erased):
            # A tombstone that is there already says whether the message's facts were spared.
            restorer.refused |= {record.id} - erased.keys()
        elif event is None:
            raise missing(index, "event_id")
        elif not event["erased"] and event["session_id"] != record.session_id:
            raise refusal(index, "session_id", "must be the same as its event's")
        else:
            new[index] = record
    return new
