"""`SessionStorage` in memory, which shows that session logic needs nothing else."""

import copy
import threading
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from uuid import uuid4

from backstory.base import exact_json
from backstory.base.errors import ConflictError
from backstory.base.paging import decode_cursor, take_page
from backstory.erasure.models import DeleteResponse
from backstory.history.appending import Appended
from backstory.history.models import Message, MessageItem, Session
from backstory.kinds.erasing import DeletedCounts
from backstory.profile.models import ProfileDeleteResponse, ProfileEntry, ProfilePage, ProfileSetResponse
from backstory.sessions.models import SessionOverview, SessionPopResponse
from backstory.sessions.storage import NO_SESSION
from backstory.summaries.models import Handoff
from backstory.turns.calls import chars_of


@dataclass
class Record:
    session: Session
    updated_at: datetime
    messages: list = field(default_factory=list)
    summaries: list = field(default_factory=list)
    handoff: Handoff | None = None
    handoff_seqs: range = range(0)

    def change(self, **fields):
        self.session = replace(self.session, **fields)
        history = [message for message in self.messages if message.seq > self.session.cleared_through_seq]
        self.session = replace(self.session, message_count=len(history), chars=sum(m.chars for m in history))


class MemorySessions:
    def __init__(self, chat_model=None):
        self.chat_model = chat_model
        self._records, self._pops, self._arrivals, self._events, self._entries = {}, {}, {}, {}, {}
        self._lock, self._numbers = threading.RLock(), count(1)

    def append(self, event):
        with self.writing():
            if event.idempotency_key in self._events:
                return Appended(self._events[event.idempotency_key], replayed=True)
            if event.idempotency_key:
                self._events[event.idempotency_key] = event.id
            session = self.find(event.session_id) or self.create(event.session_id, event.agent_id)
            record = self._records[session.session_id]
            record.updated_at = datetime.now(UTC)
            for seq, new in enumerate(event.messages, session.last_seq + 1):
                place = {"message_id": new.id, "session_id": session.session_id, "seq": seq}
                item = MessageItem(
                    **place, occurred_at=new.occurred_at, erased=False, remember=new.remember, message=new.turn
                )
                record.messages.append(Message(item, seq, chars_of(new.turn), len(exact_json.dumps(new.turn))))
                self._arrivals[item.message_id] = next(self._numbers), item
            record.change(last_seq=seq)
        return Appended(event.id)

    @contextmanager
    def writing(self, *, new_data=False):
        with self._lock:
            before = copy.deepcopy((self._records, self._pops, self._arrivals, self._events, self._entries))
            try:
                yield
            except BaseException:
                self._records, self._pops, self._arrivals, self._events, self._entries = before
                raise

    def calling(self, model):
        return nullcontext()

    def find(self, session_id):
        return self._records[session_id].session if session_id in self._records else None

    def has_unremembered(self, session):
        return any(not message.item.remember for message in self._records[session.session_id].messages)

    def create(self, session_id, agent_id):
        now = datetime.now(UTC)
        session = replace(NO_SESSION, key=next(self._numbers), session_id=session_id, agent_id=agent_id, started_at=now)
        self._records[session_id] = Record(session, now)
        return session

    def overviews(self, agent_id, session_id, before, limit):
        found = [
            SessionOverview(
                **vars(record.session),
                updated_at=record.updated_at,
                compacted_through_seq=max((summary.through_seq for summary in record.summaries), default=None),
            )
            for name, record in self._records.items()
            if agent_id in (None, record.session.agent_id) and session_id in (None, name)
            if before is None or (record.updated_at, name) < before
        ]
        return sorted(found, key=lambda row: (row.updated_at, row.session_id), reverse=True)[:limit]

    def messages(self, session, after, through, limit, *, newest_first=False, stubs_through=0):
        held = self._records[session.session_id].messages if session.key else []
        return [message for message in held if after < message.seq <= through][:: -1 if newest_first else 1][:limit]

    def messages_at(self, session, seqs):
        return [message for message in self.messages(session, 0, session.last_seq, None) if message.seq in seqs]

    def questions(self, session, through, limit):
        messages = self.messages(session, session.cleared_through_seq, through, None, newest_first=True)
        return [message for message in messages if message.reading.role == "user"][:limit]

    def salient_messages(self, session, after, through, each):
        messages = self.messages(session, after, through, None)
        levels = ([m for m in messages if max(m.sentence_salience, default=0) == level] for level in (1, 2, 3))
        return [message for level in levels for message in level[:each] + level[each:][-each:]]

    def corrected_texts(self, messages):
        return {}

    def existing_ids(self, message_ids):
        return [(number, id_) for id_, (number, _) in self._arrivals.items() if id_ in message_ids]

    def items(self, message_ids):
        return [self._arrivals[id_][1] for id_ in message_ids if id_ in self._arrivals]

    def summaries(self, session, after, through, min_budget, limit):
        held = self._records[session.session_id].summaries
        found = [one for one in held if after < one.through_seq <= through and one.budget_chars >= min_budget]
        return sorted(found, key=lambda one: (one.through_seq, one.budget_chars), reverse=True)[:limit]

    def add_summary(self, session, summary, replacing):
        record = self._revised(session)
        record.summaries = [*(one for one in record.summaries if one.id != replacing), summary]

    def close(self, session, handoff):
        record = self._records[session.session_id]
        record.handoff, record.handoff_seqs = handoff, range(session.cleared_through_seq + 1, session.last_seq + 1)
        record.change(closed_at=handoff.closed_at)
        self._entries.pop(session.session_id, None)

    def handoff(self, session):
        return self._records[session.session_id].handoff

    def last_closed(self, agent_id, other_than):
        others = (record.session for name, record in self._records.items() if name != other_than)
        closed = [session for session in others if session.closed_at and session.agent_id == agent_id]
        return max(closed, key=lambda session: session.closed_at, default=None)

    def clear(self, session):
        record = self._revised(session)
        record.summaries = []
        record.change(cleared_through_seq=session.last_seq)

    def pop(self, session, *messages):
        record = self._revised(session)
        for message in messages:
            del self._arrivals[message.item.message_id]
            record.messages.remove(message)
            record.summaries = [summary for summary in record.summaries if summary.through_seq < message.seq]
            record.handoff = None if message.seq in record.handoff_seqs else record.handoff
        record.change()

    def corrections_after(self, session_id, seq):
        return lambda message_ids: None

    def earlier_pop(self, session_id, idempotency_key):
        return self._pops.get((session_id, idempotency_key))

    def record_pop(self, session_id, idempotency_key, item):
        self._pops[session_id, idempotency_key] = SessionPopResponse(message=item, replayed=True)

    def delete(self, target, reason):
        with self.writing():
            deleted = self.preview_delete(target).deleted
            for name in self._selected(target):
                self._entries.pop(name, None)
                for message in self._records.pop(name).messages if name in self._records else ():
                    del self._arrivals[message.item.message_id]
        return DeleteResponse(deletion_id=uuid4(), state="DONE", deleted=deleted, warnings=[])

    def preview_delete(self, request):
        names = self._selected(request)
        deleted = DeletedCounts(
            messages=sum(len(record.messages) for name, record in self._records.items() if name in names),
            profile_entries=sum(len(self._live(name)) for name in names),
        )
        return DeleteResponse(deletion_id=None, state="PREVIEW", deleted=deleted, warnings=[])

    def set_entry(self, request):
        with self.writing():
            now, version = datetime.now(UTC), self._version(request) + 1
            expires_at = now + timedelta(seconds=request.ttl_seconds) if request.ttl_seconds else request.expires_at
            saved = {"key": request.key, "value": request.value, "version": version}
            entry = ProfileEntry(**saved, session_id=request.session_id, updated_at=now, expires_at=expires_at)
            self._entries.setdefault(request.session_id, {})[request.key] = entry
        return ProfileSetResponse(**saved)

    def get_entries(self, request):
        after, live = decode_cursor(request.cursor, str) or "", self._live(None) | self._live(request.session_id)
        found = [live[key] for key in sorted(live) if key > after and request.key in (None, key)]
        entries, cursor = take_page(found, request.limit, lambda entry: entry.key)
        return ProfilePage(entries=entries, next_cursor=cursor)

    def delete_entries(self, request):
        with self.writing():
            self._version(request)
            keys = [key for key in self._live(request.session_id) if request.key in (None, key)]
            for key in keys:
                del self._entries[request.session_id][key]
        return ProfileDeleteResponse(deleted=len(keys))

    def _selected(self, target):
        assert target.selector.all and not target.agent_id, "This backend deletes only whole sessions and actors"
        return {target.session_id} if target.session_id else {*self._records, *self._entries}

    def _live(self, session_id):
        entries, now = self._entries.get(session_id, {}), datetime.now(UTC)
        return {key: entry for key, entry in entries.items() if not entry.expires_at or entry.expires_at > now}

    def _version(self, request):
        entry = self._live(request.session_id).get(request.key)
        if request.if_version not in (None, version := entry.version if entry else 0):
            raise ConflictError("if_version: the entry is at another version")
        return version

    def _revised(self, session):
        record = self._records[session.session_id]
        record.change(revision=record.session.revision + 1)
        return record
