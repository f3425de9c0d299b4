"""Restores sessions, events and messages. Each function returns how many records it stored."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from backstory.base.parsing import MAX_REQUEST_BYTES
from backstory.db.connection import Row
from backstory.erasure_rules import tombstones
from backstory.erasure_rules.barriers import Barriers
from backstory.history import restoring
from backstory.history.models import MAX_TURNS_IN_EVENT
from backstory.history.sessions import agents_of
from backstory.kinds.naming import Naming
from backstory.kinds.restoring import Numbered, Restorer, refusal
from backstory.memories import corrections
from backstory.memories.models import result_parts, turn_memory_id
from backstory.portability.records import EventRecord, MessageRecord, SessionRecord
from backstory.turns import written
from backstory.turns.reading import read


class _Name(NamedTuple):
    naming: Naming
    text: str


def sessions(restorer: Restorer, records: Numbered[SessionRecord]) -> int:
    recorded = restorer.barriers((r.started_at for _, r in records), (r.session_id for _, r in records))
    accepted = []
    for _, record in records:
        covering = recorded.covering(record.started_at, record.session_id, record.agent_id, record.session_id)
        if covering.erases_all:
            restorer.barred_sessions.append((covering, record.session_id))
        else:
            accepted.append(dict(record))
    restorer.extend_barriers()
    return restoring.add_sessions(restorer.conn, restorer.actor, accepted)


def events(restorer: Restorer, records: Numbered[EventRecord]) -> int:
    names = [record.session_id for _, record in records]
    recorded = restorer.barriers((record.created_at for _, record in records), names)
    agents = agents_of(restorer.conn, restorer.actor.key, names)
    erased = restorer.erased([record.id for _, record in records])
    here = restorer.find("events", (record.id for _, record in records))
    accepted = []
    for record in (record for _, record in records if record.id not in here):
        agent_id = record.agent_id or agents.get(record.session_id)
        covering = recorded.covering_event(record.created_at, dict(record) | {"effective_agent_id": agent_id})
        if (record.id in erased and not record.erased) or covering.erases_event(record.metadata, record.id):
            restorer.refuse(record.id, covering)
        else:
            accepted.append(dict(record))
    return restoring.add_events(restorer.conn, restorer.actor, accepted)


def messages(restorer: Restorer, records: Numbered[MessageRecord]) -> int:
    parents = restorer.events(record.event_id for _, record in records)
    new = _accepted_messages(restorer, records, parents)
    rows = [dict(record) | {"agent_id": parents[record.event_id]["agent_id"]} for record in new.values()]
    restoring.add_messages(restorer.conn, restorer.actor, rows)
    corrections.put_parts(restorer.conn, restorer.actor, {r.id: r.by_part for r in new.values() if not r.erased})
    first_index = {record.event_id: index for index, record in reversed(new.items())}
    for event in restoring.measure_events(restorer.conn, restorer.actor, first_index):
        # JSON numbers can grow when they are written again, so a call that fitted the limit may be stored larger.
        if event["turns"] > MAX_TURNS_IN_EVENT or event["size_bytes"] > 4 * MAX_REQUEST_BYTES:
            raise refusal(first_index[event["id"]], "event_id", "names an event that would hold more than one add can")
    restorer.events_to_index.update(record.event_id for record in new.values() if not record.erased)
    restorer.outdated_messages.update(record.id for record in new.values() if record.outdated)
    return len(new)


def _texts(record: MessageRecord) -> Iterator[str]:
    yield from written.of_turn(record.message)
    for correction in record.by_part.values():
        yield from correction.texts


def _accepted_messages(
    restorer: Restorer, records: Numbered[MessageRecord], parents: dict[UUID, Row]
) -> dict[int, MessageRecord]:
    times = [*(record.created_at for _, record in records), *(event["created_at"] for event in parents.values())]
    recorded = restorer.barriers(times, (record.session_id for _, record in records))
    erased = restorer.erased([each for _, r in records for each in (r.id, r.event_id, tombstones.of_placeholder(r.id))])
    here = set(restorer.find("messages", (record.id for _, record in records)))
    new = {}
    names: set[_Name] = set()
    for index, record in records:
        if record.id in here:
            continue
        here.add(record.id)
        event = parents.get(record.event_id)
        if event is None and record.event_id not in erased and record.id not in erased:
            restorer.require_parent(index, "event_id")
            continue
        covering = recorded.covering_event(record.created_at, event and event | {"session_id": record.session_id})
        name = _name_of(restorer, record)
        if record.erased:
            barred = tombstones.of_placeholder(record.id) in erased or covering.erases_all
        else:
            gone = record.id in erased or record.event_id in erased or bool(event and event["erased"])
            barred = gone or _is_barred(restorer, record, name, covering)
        if barred or event is None:
            # Keep an existing tombstone as it is, since it says whether the message's facts were spared.
            if record.id not in erased:
                restorer.refuse(record.id, covering)
        elif not event["erased"] and event["session_id"] != record.session_id:
            raise refusal(index, "session_id", "must be the same as its event's")
        elif not (name and _is_taken(restorer, name, names)):
            new[index] = record
            continue
        # The call's last event may go on in the next call, unless its message has a name and so stands alone.
        if record.id not in erased and (name or record.event_id != restorer.open_event_id):
            restorer.events_missing_messages.add(record.event_id)
    return new


def _is_barred(restorer: Restorer, record: MessageRecord, name: _Name | None, covering: Barriers) -> bool:
    ids = [record.id, *filter(None, [record.repeat_of])]
    memory_ids = (turn_memory_id(each, part) for each in ids for part in {0, *result_parts(read(record.message))})
    if covering.lists("message_ids", *ids) or covering.lists("ids", *memory_ids):
        restorer.barred_after_storing.messages.update(ids[1:])
        return True
    if name and covering.lists(name.naming.selector, name.text):
        return True
    return covering.erases(_texts(record), record.occurred_at)


def _name_of(restorer: Restorer, record: MessageRecord) -> _Name | None:
    for naming in () if record.session_id else restorer.namings:
        if name := naming.name_in(record.message, record.id, record.event_id):
            return _Name(naming, name)
    return None


def _is_taken(restorer: Restorer, name: _Name, earlier_in_call: set[_Name]) -> bool:
    is_taken = name in earlier_in_call or name.naming.is_taken(restorer.conn, restorer.actor, name.text)
    earlier_in_call.add(name)
    return is_taken
