"""A worker's hold on a job for one slice of work. Whoever loses the lease can write nothing."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

import psycopg

from backstory.db.connection import Connection, connection, transaction
from backstory.jobs import breakers
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.providers.errors import LIMIT_REACHED, LimitReachedError

LEASE_SECONDS = 30
MAX_WAIT_SECONDS = 900
_BUSY_ACTOR_SECONDS = 2

_OURS = "task = %(task)s AND subject = %(subject)s AND lease_token = %(token)s"
_RENEW = f"UPDATE backstory.jobs SET lease_expires_at = clock_timestamp() + interval '{LEASE_SECONDS} s' WHERE {_OURS}"
_FINISH = f"DELETE FROM backstory.jobs WHERE {_OURS}"
_RELEASE = f"""
UPDATE backstory.jobs
SET lease_token = NULL, lease_expires_at = NULL, model = %(model)s,
    due_at = clock_timestamp() + make_interval(secs => %(seconds)s),
    error = %(error)s, failures = CASE WHEN %(error)s::text IS NULL THEN 0 ELSE failures + 1 END
WHERE {_OURS}
"""


class SliceEndedError(Exception):
    """Ends a slice early. The job is due again after `seconds`, and `reason` records a failure."""

    def __init__(self, seconds: float = 0, reason: str | None = None) -> None:
        self.seconds, self.reason = seconds, reason


@dataclass
class Lease:
    """A worker's hold on one job. A task does slow work outside any transaction, and saves it inside `writing()`."""

    task: str
    subject: int
    namespace_key: int
    token: UUID
    model: str | None
    failures: int
    after_crash: bool
    """True if the job's last worker died or timed out in its slice."""
    _has_work_to_lose: bool = False

    @contextmanager
    def writing(self) -> Iterator[tuple[Connection, Actor]]:
        """A transaction under the actor's lock, which renews the lease. The slice ends if lease or actor is gone."""
        with transaction() as conn:
            actor = self._lock_actor(conn)
            if actor is None:
                self.finish(conn)
            else:
                self.renew()
                yield conn, actor
        if actor is None:
            raise SliceEndedError

    @contextmanager
    def calling(self, model: str) -> Iterator[None]:
        """Wrap a call to a hosted model. If the job was not leased for that model, the slice ends to queue for it."""
        if model != self.model:
            self.model = model
            raise SliceEndedError
        try:
            with breakers.watching(self.namespace_key, model):
                yield
        except LimitReachedError:
            # The daily limit is no event's failure. The queue holds the job back until the namespace has tokens again.
            raise SliceEndedError(reason=LIMIT_REACHED) from None

    def renew(self) -> None:
        if not connection().execute(_RENEW, vars(self)).rowcount:
            raise SliceEndedError

    def finish(self, conn: Connection) -> None:
        """Delete the job. Hold the lock that writers take to add to its work, so that none of that is missed."""
        conn.execute(_FINISH, vars(self))

    def release(self, seconds: float = 0, error: str | None = None) -> bool:
        """Send the job to the back of its line. False if the job is finished, or another worker has it."""
        return connection().execute(_RELEASE, vars(self) | {"seconds": seconds, "error": error}).rowcount > 0

    def _lock_actor(self, conn: Connection) -> Actor | None:
        # A large deletion locks its actor for many seconds. A worker with no work to lose moves on rather than wait.
        if not self._has_work_to_lose:
            conn.execute("SET LOCAL lock_timeout = '500ms'")
        try:
            actor = actors.lock_by_key(conn, self.subject)
        except psycopg.errors.LockNotAvailable:
            raise SliceEndedError(_BUSY_ACTOR_SECONDS) from None
        if actor and actor.is_closed:
            raise SliceEndedError(_BUSY_ACTOR_SECONDS)
        self._has_work_to_lose = True
        return actor


def backoff_seconds(failures: int) -> float:
    return min(2.0 ** min(failures - 1, 10) * random.uniform(0.75, 1), MAX_WAIT_SECONDS)
