"""Restores records. A call is stored whole or not at all. It never overwrites, and skips what the namespace erased."""

import time
from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from psycopg.errors import UniqueViolation

from backstory.base.errors import BadInputError
from backstory.base.scope import NamespaceScope, Scope
from backstory.db.connection import RollbackError, transaction
from backstory.erasure import cascade
from backstory.erasure_rules import tombstones
from backstory.erasure_rules.selector import Selector, Target
from backstory.history import erasing as history
from backstory.history import events
from backstory.kinds.erasing import Erasure, Scan
from backstory.kinds.kind import Kind
from backstory.kinds.records import Record
from backstory.kinds.restoring import Numbered, Restorer
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.portability.models import RestoreResponse, sections_of
from backstory.portability.records import MessageRecord

# For this long, a restore does work that it could leave to the processor.
_EAGER_SECONDS = 10


def restore(scope: NamespaceScope, records: Sequence[Record], kinds: Sequence[Kind]) -> RestoreResponse:
    deadline = time.monotonic() + _EAGER_SECONDS
    by_actor = defaultdict(list)
    for index, record in enumerate(records):
        by_actor[record.actor_id].append((index, record))
    open_event_id = records[-1].event_id if records and isinstance(records[-1], MessageRecord) else None
    restored = 0
    try:
        with transaction() as conn:
            namespaces.require_active(namespaces.hold(conn, scope.namespace))
            # Actors are locked in sorted order, so that two calls cannot deadlock.
            for actor_id in sorted(by_actor):
                own = Scope(scope.namespace, actor_id, scope.caller)
                restored += _restore_actor(own, by_actor[actor_id], kinds, deadline, open_event_id)
    except UniqueViolation:
        raise BadInputError("records: a fact has the id of a turn; restore the records as they were exported") from None
    return RestoreResponse(restored=restored, skipped=len(records) - restored)


def _restore_actor(
    scope: Scope, records: Numbered[Record], kinds: Sequence[Kind], deadline: float, open_event_id: UUID | None
) -> int:
    restored = 0
    with transaction() as conn:
        namings = [kind.naming for kind in kinds if kind.naming]
        restorer = Restorer(conn, actors.lock_for_new_data(conn, scope), deadline, open_event_id, namings)
        for section in sections_of(kinds):
            for model, store in section.restorers.items():
                if own := [(index, record) for index, record in records if type(record) is model]:
                    restored += store(restorer, own)
        if not (is_changed := _erase_barred(restorer, kinds) or restored > 0):
            # Nothing changed. Roll back, or the actor's new row would bring an erased id back.
            raise RollbackError
        for kind in kinds:
            kind.after_restoring(restorer)
        events.queue_again(conn, restorer.actor, restorer.events_to_index)
    if not is_changed:
        restorer.extend_barriers()
    tombstones.add(conn, restorer.actor.actor_hash, restorer.refused)
    return restored


def _erase_barred(restorer: Restorer, kinds: Sequence[Kind]) -> bool:
    """Erase the stored records that a deletion would have taken with a skipped one. False if there were none."""
    conn, actor, selection = restorer.conn, restorer.actor, restorer.barred_after_storing
    scan = Scan(conn, actor, Target(selector=Selector(all=True)))
    selection.messages, selection.fact_sources = map(scan.with_repeats, (selection.messages, selection.fact_sources))
    erasure = Erasure(conn, actor, selection)
    if selection.all_messages:
        cascade.erase(erasure, kinds)
        cascade.clean_up(erasure, kinds, restorer.deadline)
    left = history.erase_messages(conn, actor, set(), restorer.events_missing_messages, leave_placeholders=True)
    return bool(erasure.deleted.messages or left.emptied_events)
