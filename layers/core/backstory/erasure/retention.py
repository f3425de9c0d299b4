"""Erases what has outlived its time: messages past their namespace's retention, and whatever a kind lets expire."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial

from backstory.base.observability import log_failure
from backstory.db.connection import connection, is_lost_connection, transaction
from backstory.erasure import audit_log, cascade, selection
from backstory.history import replays
from backstory.kinds.erasing import Erasure, Selection
from backstory.kinds.kind import Kind
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.models import Namespace

_CLEANING_SECONDS = 1

_EXPIRED_EVENTS = f"""
SELECT e.actor_key, e.id, e.size_bytes
FROM backstory.events e
JOIN backstory.actors a ON a.key = e.actor_key AND a.actor_id IS NOT NULL AND NOT a.erasing
WHERE e.namespace_key = %s AND NOT e.erased AND e.created_at < now() - make_interval(days => %s)
ORDER BY e.created_at
LIMIT {selection.BATCH_ROWS}
"""


def expire(kinds: Sequence[Kind], deadline: float) -> int:
    """Erase what is due, until the deadline. Returns how many namespaces or kinds failed."""
    replays.expire_popped(connection())
    backlog: deque[Callable[[], bool]] = deque(kind.expire for kind in kinds)
    backlog += (partial(_erase_oldest, each, kinds, deadline) for each in namespaces.with_retention(connection()))
    failures = 0
    # Take a batch of each in turn, so that one long backlog delays no other.
    while backlog and time.monotonic() < deadline:
        erase_batch = backlog.popleft()
        try:
            if erase_batch():
                backlog.append(erase_batch)
        except Exception as error:
            # Whatever is wrong with one namespace must not keep the others' data past its time.
            if is_lost_connection(error):
                raise
            log_failure("Expiry failed", error)
            failures += 1
    return failures


def _erase_oldest(namespace: Namespace, kinds: Sequence[Kind], deadline: float) -> bool:
    """Erase a batch of the namespace's oldest events. False if none was due."""
    retention = namespace.config.retention
    assert retention and retention.days
    due = selection.within_batch(connection().execute(_EXPIRED_EVENTS, [namespace.key, retention.days]).fetchall())
    by_actor = defaultdict(set)
    for event in due:
        by_actor[event["actor_key"]].add(event["id"])
    for actor_key, event_ids in by_actor.items():
        with transaction() as conn:
            actor = actors.lock_by_key(conn, actor_key)
            if (
                not actor
                or actor.is_closed
                or actor.namespace.config.retention != retention
                or time.monotonic() >= deadline
            ):
                return False
            erasure = Erasure(conn, actor, Selection(events=event_ids))
            erasure.selection.messages = {row["id"] for row in erasure.rows(selection.MESSAGES_OF_EVENTS, event_ids)}
            cascade.erase(erasure, kinds)
            cascade.clean_up(erasure, kinds, time.monotonic() + _CLEANING_SECONDS)
            audit_log.count_retention(conn, namespace.name, retention.days, erasure.deleted)
    return bool(due)
