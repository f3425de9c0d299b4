"""Erases a selection from every kind, and then from history. Deletions, retention and pops all come through here."""

import time
from collections.abc import Sequence
from uuid import UUID

from backstory.changes import recording
from backstory.db.connection import Connection
from backstory.db.lookups import by_ids
from backstory.erasure_rules import tombstones
from backstory.history import erasing as history
from backstory.history import events, removed
from backstory.kinds.erasing import Erasure, Selection
from backstory.kinds.kind import Kind
from backstory.namespaces.actors import Actor

_CLEANING_SECONDS = 2

_EVENTS_WITH_REPEATS = f"SELECT DISTINCT event_id FROM {by_ids('messages', 'repeat_of')} AS m"


def erase(erasure: Erasure, kinds: Sequence[Kind], *, leave_placeholders: bool = True) -> None:
    """Erase one batch. The caller holds the actor's lock."""
    conn, actor, selection = erasure.conn, erasure.actor, erasure.selection
    leaving = erasure.messages
    removed.note(conn, actor, selection.all_messages, undone=erasure.is_pop)
    for kind in reversed(kinds):
        kind.erase(erasure)
    if touched := selection.events | erasure.maybe_empty_events | {message["event_id"] for message in leaving}:
        erased = history.erase_messages(
            conn, actor, selection.all_messages, touched, leave_placeholders=leave_placeholders
        )
        erasure.deleted.messages += erased.messages
        # A repeat that stays has lost the memory that it shared with its original.
        with_repeats = erasure.rows(
            _EVENTS_WITH_REPEATS, {message["repeat_of"] or message["id"] for message in leaving}
        )
        events.queue_again(conn, actor, [event["event_id"] for event in with_repeats])
        # An event's tombstone stands for all of its messages.
        singly = {message["id"] for message in leaving if message["event_id"] not in erased.emptied_events}
        placeholders = erased.placeholders
        if erasure.is_pop:
            history.mark_skipped(conn, actor, erased.emptied_events)
            placeholders |= selection.messages
        erasure.tombstones |= (selection.messages & singly) | erased.emptied_events
        erasure.tombstones.update(map(tombstones.of_placeholder, placeholders))
        tombstones.add(conn, actor.actor_hash, selection.fact_sources & singly, spares_facts=True)
    tombstones.add(conn, actor.actor_hash, erasure.tombstones)
    history.erase_idempotency_keys(conn, actor, selection.idempotency_keys_of)
    erasure.deleted.sessions += history.erase_sessions(conn, selection.session_keys)
    if any(count for _, count in erasure.deleted):
        recording.record_erased(conn, actor.key, erasure.memory_ids, [message["id"] for message in leaving])


def undo(conn: Connection, actor: Actor, message_ids: set[UUID], kinds: Sequence[Kind]) -> None:
    """Remove messages as if they had never been added. What they changed is put back."""
    erasure = Erasure(conn, actor, Selection(messages=message_ids), is_pop=True)
    erase(erasure, kinds, leave_placeholders=False)
    clean_up(erasure, kinds, time.monotonic() + _CLEANING_SECONDS)


def clean_up(erasure: Erasure, kinds: Sequence[Kind], deadline: float) -> bool:
    """Do the work that kinds deferred, until the deadline. True if all is done. Their own tasks do the rest."""
    for kind in kinds:
        while kind.clean_up(erasure):
            if time.monotonic() >= deadline:
                return False
    return True
