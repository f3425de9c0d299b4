"""Saves unfinished deletions and carries them on, in short transactions, in a request or as a job."""

import time
from collections.abc import Sequence
from functools import partial

from psycopg.types.json import Json

from backstory.db.connection import Connection, connection, transaction
from backstory.erasure import audit_log, deletions
from backstory.erasure.deletions import AnyDeletion, Selective
from backstory.jobs import queue
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task
from backstory.kinds.kind import Kind

_TASK = "erase"
_SLICE_SECONDS = 0.5

_SAVE = """
INSERT INTO backstory.deletion_jobs (deletion_key, actor_key, job) VALUES (%s, %s, %s)
ON CONFLICT (deletion_key) DO UPDATE SET job = excluded.job, touched_at = clock_timestamp()
"""
_END = "DELETE FROM backstory.deletion_jobs WHERE deletion_key = %s"
_TAKE = "SELECT job FROM backstory.deletion_jobs WHERE deletion_key = %s FOR UPDATE"

# A deleted namespace may have no row any more, so all such deletions queue under the key 0.
_WAITING = """
SELECT coalesce(n.key, 0), j.deletion_key
FROM backstory.deletion_jobs j
JOIN backstory.deletions d ON d.key = j.deletion_key
LEFT JOIN backstory.namespaces n ON n.name = d.namespace
WHERE j.touched_at < now() - interval '10 seconds'
"""


def task(kinds: Sequence[Kind]) -> Task:
    return Task(_TASK, partial(_run_slice, kinds), _WAITING)


def save(conn: Connection, key: int, deletion: AnyDeletion) -> None:
    audit_log.update(conn, key, deletion.reason, deletion.counts, finished=deletion.finished)
    if deletion.finished:
        conn.execute(_END, [key])
    else:
        conn.execute(_SAVE, [key, deletion.actor_key if isinstance(deletion, Selective) else None, Json(deletion)])


def advance(key: int, kinds: Sequence[Kind], deadline: float) -> AnyDeletion | None:
    """Do one transaction's worth of a saved deletion. None if the deletion had already ended."""
    with transaction() as conn:
        saved = conn.execute(_TAKE, [key]).fetchone()
        if saved is None:
            return None
        deletion = deletions.parse(saved["job"])
        deletion.work(conn, kinds, min(deadline, time.monotonic() + _SLICE_SECONDS))
        save(conn, key, deletion)
    return deletion


def hand_over(namespace_key: int, key: int) -> None:
    with transaction() as conn:
        queue.add(conn, _TASK, namespace_key, key)


def _run_slice(kinds: Sequence[Kind], lease: Lease) -> None:
    if advance(lease.subject, kinds, time.monotonic() + _SLICE_SECONDS) is None:
        lease.finish(connection())
