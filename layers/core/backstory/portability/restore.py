"""Restores records. A call is stored whole or not at all. It never overwrites, and skips what the namespace erased."""

import time
from collections import defaultdict
from collections.abc import Sequence

from psycopg.errors import UniqueViolation

from backstory.base.errors import BadInputError
from backstory.base.scope import NamespaceScope, Scope
from backstory.db.connection import RollbackError, transaction
from backstory.erasure_rules import tombstones
from backstory.history import events
from backstory.kinds.kind import Kind
from backstory.kinds.records import Record
from backstory.kinds.restoring import Numbered, Restorer
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.portability.models import RestoreResponse, sections_of

# What the processor can do is done at once for this long.
_EAGER_SECONDS = 10


def restore(scope: NamespaceScope, records: Sequence[Record], kinds: Sequence[Kind]) -> RestoreResponse:
    deadline = time.monotonic() + _EAGER_SECONDS
    by_actor = defaultdict(list)
    for index, record in enumerate(records):
        by_actor[record.actor_id].append((index, record))
    restored = 0
    try:
        with transaction() as conn:
            namespaces.require_active(namespaces.hold(conn, scope.namespace))
            # In one order, so that two calls cannot each hold a lock that the other waits for.
            for actor_id in sorted(by_actor):
                restored += _restore_actor(
                    Scope(scope.namespace, actor_id, scope.caller), by_actor[actor_id], kinds, deadline
                )
    except UniqueViolation:
        raise BadInputError("records: a fact has the id of a turn; restore the records as they were exported") from None
    return RestoreResponse(restored=restored, skipped=len(records) - restored)


def _restore_actor(scope: Scope, records: Numbered[Record], kinds: Sequence[Kind], deadline: float) -> int:
    restored = 0
    with transaction() as conn:
        restorer = Restorer(conn, actors.lock_for_new_data(conn, scope), deadline)
        for section in sections_of(kinds):
            for model, store in section.restorers.items():
                if own := [(index, record) for index, record in records if type(record) is model]:
                    restored += store(restorer, own)
        if not restored:
            # Or it would bring an erased actor's id back.
            raise RollbackError
        for kind in kinds:
            kind.after_restoring(restorer)
        events.queue_again(conn, restorer.actor, restorer.grown_events)
    if not restored:
        restorer.extend_barriers()
    tombstones.add(conn, restorer.actor.actor_hash, restorer.refused)
    return restored
