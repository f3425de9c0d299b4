"""Aligning, undoing and appending in one transaction, under the actor's lock."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID, uuid4

from backstory.base.fields import Notice
from backstory.base.scope import Scope
from backstory.db.connection import Connection, transaction
from backstory.erasure import cascade
from backstory.history import appending, outline, reading, removed, sessions
from backstory.history.appending import NewEvent, NewMessage
from backstory.history.models import MAX_TURNS_IN_EVENT, Session
from backstory.history.outline import Stored
from backstory.ingest import accept
from backstory.ingest.models import AddRequest, AddResponse
from backstory.kinds.kind import Kind
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.namespaces.store import require_active
from backstory.reconciling.alignment import align
from backstory.reconciling.erased import Removed
from backstory.reconciling.places import ERASED, NOT_STORED, Places, Reconciled, StaleCursorError
from backstory.reconciling.plan import Entry, Plan, Start, plan
from backstory.reconciling.sent import Sent, last_question, new_message, sent_turns
from backstory.sessions.storage import NO_SESSION
from backstory.summaries import store as summaries

_UNDONE_PER_BATCH = 200


def reconcile(scope: Scope, request: AddRequest, kinds: Sequence[Kind], for_a_prompt: bool = False) -> Reconciled:
    request = request.model_copy(update={"agent_id": request.history_options.agent_id or request.agent_id})
    with transaction() as conn:
        actor, is_new = actors.create_or_lock(conn, scope)
        require_active(actor.namespace)
        work = _Reconciliation(conn, actor, request)
        reconciled = work.run(kinds, for_a_prompt)
        if is_new and work.session is NO_SESSION:
            # A history of erased turns must not bring an erased actor's id back.
            actors.hide(conn, actor)
    return reconciled


class _Reconciliation:
    def __init__(self, conn: Connection, actor: Actor, request: AddRequest) -> None:
        self.conn, self.actor, self.request, self.options = conn, actor, request, request.history_options
        self.session = self._find_session()
        self.places = Places()
        if self.options.cursor:
            self.places = Places.of_cursor(self.options.cursor).first(self.options.known)
            if (self.places.session_key, self.places.rewrites) != (self.session.key, self.session.rewrites):
                raise StaleCursorError
        self.last, self.stored = self._read()
        self.sent = sent_turns(request, self.last.tracking if self.last else None)
        self.removed = Removed(conn, actor, request, self.sent, self.stored)

    def run(self, kinds: Sequence[Kind], for_a_prompt: bool) -> Reconciled:
        made = self._plan()
        erased = self._copies_of_erased(made, for_a_prompt)
        self._drop_leading(made, erased)
        for start in reversed(range(0, len(made.undone), _UNDONE_PER_BATCH)):
            cascade.undo(self.conn, self.actor, {one.id for one in made.undone[start:][:_UNDONE_PER_BATCH]}, kinds)
        if made.clears and self.session.message_count:
            summaries.delete_summaries(self.conn, self.session)
            sessions.clear(self.conn, self.session)
            self.session = self._find_session()
        new = [entry for entry in made.entries if entry.stored is None]
        events = self._append(new, erased)
        self._arrange(made, new, kinds)
        kept_out = [(one.sent, one.stored) for one in new if one.sent and one.stored and one.sent in erased]
        session = {"session_id": self.session.session_id, "erased": False}
        originals = [vars(stored) | session | {"fingerprint": sent.fingerprint} for sent, stored in kept_out]
        removed.note_kept_out(self.conn, self.actor, originals)
        self._note_places(made, erased)
        message_ids = [entry.stored.id for entry in new if entry.stored and entry.sent not in erased]
        added = AddResponse(
            event_id=events[-1] if events else self._earlier_event(made),
            status="ACCEPTED" if events else "SKIPPED",
            replayed=not (events or made.undone or made.clears),
            message_ids=message_ids,
            history_cursor=self.places.cursor(),
            warnings=accept.unknown_content("history", [one.turn for one in self.sent]) if events else [],
        )
        added.warnings += [_kept_out(len(erased))] if erased else []
        return Reconciled(added, self.places)

    def _find_session(self) -> Session:
        return sessions.find(self.conn, self.actor.key, self.request.session_id or "") or NO_SESSION

    def _read(self) -> tuple[Stored | None, list[Stored]]:
        """The last message that the cursor covers, and the messages that the sent turns may match."""
        if known_through := self.places.last_seq:
            found = outline.read(self.conn, self.actor, self.session, known_through - 1)
            if not found or found[0].seq != known_through:
                raise StaleCursorError
            return found[0], found[1:]
        after = outline.before_last_question(self.conn, self.session) if self.options.mode == "latest" else 0
        return None, outline.read(self.conn, self.actor, self.session, after)

    def _plan(self) -> Plan:
        gaps = align(self.sent, self.stored, self.removed)
        if self.options.exact and self.options.cursor and gaps[-1].stored:
            raise StaleCursorError
        start = Start(self.last, self.places.first_seq > 0, self.places.answered_at > 0)
        made = plan(gaps, start, self.options, self.request.agent_id)
        if made.clears and self.last:
            raise StaleCursorError
        return made

    def _copies_of_erased(self, made: Plan, for_a_prompt: bool) -> set[Sent]:
        new = [entry.sent for entry in made.entries if entry.sent and entry.stored is None]
        fresh = set(last_question(self.sent) if for_a_prompt and not self.options.more else ())
        # A reply is new if it answers the session's last message.
        held = [entry.stored for entry in made.entries if entry.sent and entry.stored]
        asked = held[-1] if held else self.last
        ending = self.sent[len(self.sent) - len(new) :]
        if asked and not asked.erased and not made.undone and ending == new and all(one.role != "user" for one in new):
            fresh.update(new)
        placeholders = [entry.stored.id for entry in made.entries if entry.stored and entry.stored.erased]
        return self.removed.copies(new, fresh, placeholders)

    def _drop_leading(self, made: Plan, erased: set[Sent]) -> None:
        """Drop erased turns at the history's start, where no placeholder is needed to keep the conversation whole."""
        if self.places.first_seq:
            return
        spoken = (entry for entry in made.entries if entry.sent and entry.sent.role != "system")
        first = next((entry for entry in spoken if entry.sent not in erased), None)
        start = made.entries.index(first) if first else len(made.entries)
        made.entries[:start] = [entry for entry in made.entries[:start] if entry.sent not in erased]

    def _append(self, new: list[Entry], erased: set[Sent]) -> list[UUID]:
        now, events = datetime.now(UTC), []
        for start in range(0, len(new), MAX_TURNS_IN_EVENT):
            batch = [(entry.sent, entry.replaces) for entry in new[start : start + MAX_TURNS_IN_EVENT] if entry.sent]
            messages = [new_message(sent, old, now) for sent, old in batch]
            blank = {message.id for message, (sent, _) in zip(messages, batch, strict=True) if sent in erased}
            event = self._event(messages)
            accept.store(self.conn, self.actor, event, blank)
            events.append(event.id)
        if new:
            before = self.session.last_seq
            self.session = self._find_session()
            for entry, stored in zip(new, outline.read(self.conn, self.actor, self.session, before), strict=True):
                entry.stored = stored
        return events

    def _event(self, messages: list[NewMessage]) -> NewEvent:
        return NewEvent(uuid4(), self.request.session_id, self.request.agent_id, self.request.metadata, None, messages)

    def _arrange(self, made: Plan, new: list[Entry], kinds: Sequence[Kind]) -> None:
        """Give each edit the seq of what it replaces. From where the order is still wrong, messages move to the end."""
        changed, moved = set(), set()
        replaced = [entry.replaces.id for entry in new if entry.replaces]
        # A placeholder that a fact cites keeps its seq.
        still_stored = (
            {message_id for _, message_id in reading.numbers(self.conn, self.actor.key, replaced)}
            if replaced
            else set()
        )
        floor = self.session.cleared_through_seq if made.clears else 0
        is_moving, next_seq = False, self.session.last_seq + 1
        seqs = [_wanted_seq(entry, still_stored) for entry in made.entries]
        lowest_after = _lowest_after(seqs)
        for entry, seq, lowest in zip(made.entries, seqs, lowest_after, strict=True):
            assert entry.stored
            is_moving = is_moving or not floor < seq < lowest
            if is_moving:
                seq, next_seq = next_seq, next_seq + 1
            if seq != entry.stored.seq:
                moved.add(entry.stored.seq)
                entry.stored.seq = seq
                changed.add(entry.stored)
            if entry.sent and _claim(entry.stored, entry.sent):
                changed.add(entry.stored)
        outline.save(self.conn, self.actor, changed)
        # A signed URL expires, so the newest one is kept.
        signed = [
            (one.stored.id, one.sent.turn) for one in made.entries if one.stored and one.sent and one.sent.has_url
        ]
        if signed:
            outline.replace_bodies(self.conn, self.actor, signed)
        if moved:
            outline.recount(self.conn, self.session)
            for kind in kinds:
                kind.messages_moved(self.conn, self.actor, self.session.key, min(moved))
        if moved or made.undone or made.clears:
            self.session = self._find_session()

    def _note_places(self, made: Plan, erased: set[Sent]) -> None:
        places, last = self.places, self.last
        places.session_key, places.rewrites = self.session.key, self.session.rewrites
        places.has_question, places.last_tracking = (last.role == "user", last.tracking) if last else (False, None)
        stored_as = {entry.sent: entry.stored for entry in made.entries}
        for one in self.sent:
            if stored := stored_as.get(one):
                places.add(stored.seq, one.role, stored.tracking)
            else:
                places.add(ERASED if one in erased else NOT_STORED, one.role, None)

    def _earlier_event(self, made: Plan) -> UUID:
        """An event to report for a call that stores nothing, since a client may wait for one."""
        if held := [one for one in (self.last, *(entry.stored for entry in made.entries if entry.sent)) if one]:
            return held[-1].event_id
        event = self._event([])
        appending.append_erased(self.conn, self.actor, event)
        return event.id


def _wanted_seq(entry: Entry, still_stored: set[UUID]) -> int:
    placed = entry.replaces if entry.replaces and entry.replaces.id not in still_stored else entry.stored
    assert placed
    return placed.seq


def _lowest_after(seqs: list[int]) -> list[float]:
    lowest = [float("inf")]
    for seq in reversed(seqs[1:]):
        lowest.append(min(lowest[-1], seq))
    return lowest[::-1] if seqs else []


def _claim(stored: Stored, sent: Sent) -> bool:
    """Note that the application holds the message, and under which id. False if that was already known."""
    if stored.is_held and sent.tracking in (None, stored.tracking):
        return False
    stored.is_held, stored.tracking, stored.follows = True, sent.tracking or stored.tracking, sent.follows
    return True


def _kept_out(count: int) -> Notice:
    return Notice(code="erased_turns", message=f"{count} of the turns had been erased, and were not stored again")
