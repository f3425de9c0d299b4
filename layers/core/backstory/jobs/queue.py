"""Adding jobs, and choosing whose turn it is."""

from collections import Counter
from collections.abc import Collection
from uuid import uuid4

from backstory.base import settings
from backstory.db.connection import Connection, after_commit, connection, transaction
from backstory.jobs import nudges
from backstory.jobs.leases import LEASE_SECONDS, Lease
from backstory.jobs.nudges import Lane
from backstory.namespaces.metering import AT_THEIR_LIMIT
from backstory.providers.errors import LIMIT_REACHED

Position = tuple[int, str]
"""A namespace's key and a task. Workers go round these in order, and each gets one slice a round."""

_NUDGES_PER_SWEEP = 3

_ADD = "INSERT INTO backstory.jobs (task, namespace_key, subject) {rows} ON CONFLICT DO NOTHING"

# Clearing `model` makes the job find out afresh which model it needs.
_WAKE = """
UPDATE backstory.jobs SET due_at = least(due_at, now()), model = NULL
WHERE task = ANY(%s) AND subject = %s AND lease_token IS NULL
"""

# A daily limit holds a job back only once the job has run into it, so that an answer which was paid for is still used.
_IS_DUE = f"""
due_at <= clock_timestamp() AND coalesce(lease_expires_at < clock_timestamp(), true)
AND NOT EXISTS (SELECT FROM backstory.breakers b
                WHERE b.namespace_key = j.namespace_key AND b.model = j.model AND b.open_until > now())
AND (model IS NULL OR error IS DISTINCT FROM '{LIMIT_REACHED}' OR namespace_key NOT IN ({AT_THEIR_LIMIT}))
"""

_TAKE = f"""
WITH chosen AS MATERIALIZED (
    SELECT task, subject, lease_token IS NOT NULL AS after_crash FROM backstory.jobs j
    WHERE (namespace_key, task) > (%(namespace)s, %(task)s) AND task = ANY(%(tasks)s) AND {_IS_DUE} AND {{in_lane}}
    ORDER BY namespace_key, task, due_at
    LIMIT 1
    FOR UPDATE SKIP LOCKED)
UPDATE backstory.jobs SET lease_token = %(token)s, lease_expires_at = clock_timestamp() + interval '{LEASE_SECONDS} s'
WHERE (task, subject) = (SELECT task, subject FROM chosen)
RETURNING task, subject, namespace_key, model, failures, (SELECT after_crash FROM chosen)
"""
_TAKE_LOCAL = _TAKE.format(in_lane="model IS NULL")
_TAKE_FOR_PROVIDER = _TAKE.format(
    in_lane="""model IS NOT NULL AND model <> ALL(%(full_models)s) AND namespace_key <> ALL(%(full_namespaces)s)
               AND namespace_key || ' ' || model <> ALL(%(on_trial)s)"""
)

_CALLS_UNDER_WAY = """
SELECT namespace_key, model, b.open_until IS NOT NULL AS on_trial
FROM backstory.jobs LEFT JOIN backstory.breakers b USING (namespace_key, model)
WHERE model IS NOT NULL AND lease_token IS NOT NULL AND lease_expires_at > clock_timestamp()
"""

_OVERDUE = f"""
SELECT namespace_key FROM backstory.jobs j
WHERE (model IS NULL) = %s AND task = ANY(%s) AND {_IS_DUE}
ORDER BY due_at
LIMIT {_NUDGES_PER_SWEEP}
"""

_ANY = "SELECT FROM backstory.jobs WHERE task = ANY(%s) LIMIT 1"
_LAST_ERROR = "SELECT error FROM backstory.jobs WHERE namespace_key = %s AND task = ANY(%s) ORDER BY error LIMIT 1"


def add(conn: Connection, task: str, namespace_key: int, subject: int, *, nudge: bool = True) -> None:
    """Add a job, unless it exists. A worker need not nudge for a job that it adds, since it goes on looking."""
    if conn.execute(_ADD.format(rows="VALUES (%s, %s, %s)"), [task, namespace_key, subject]).rowcount and nudge:
        after_commit(nudges.send, Lane.LOCAL, namespace_key)


def adding(task: str, query: str) -> str:
    """SQL that adds a job for each (namespace key, subject) of the query. The caller nudges for the rows it returns."""
    return _ADD.format(rows=f"SELECT '{task}', * FROM ({query}) AS waiting") + " RETURNING namespace_key"


def add_missing(task: str, query: str) -> None:
    """Add a job for each (namespace key, subject) of the query, unless the job exists."""
    connection().execute(_ADD.format(rows=f"SELECT %(task)s::text, * FROM ({query}) AS waiting"), {"task": task})


def wake(conn: Connection, tasks: Collection[str], namespace_key: int, subject: int) -> None:
    """Make these jobs due now, because what they were waiting for has changed."""
    if conn.execute(_WAKE, [list(tasks), subject]).rowcount:
        after_commit(nudges.send, Lane.LOCAL, namespace_key)


def start(conn: Connection, tasks: Collection[str], namespace_key: int, subject: int) -> None:
    """Have these jobs run now, whether they are new or waiting."""
    wake(conn, tasks, namespace_key, subject)
    for task in tasks:
        add(conn, task, namespace_key, subject)


def take(lane: Lane, tasks: Collection[str], after: Position) -> Lease | None:
    """Lease the longest-waiting job of the next namespace and task that has one due."""
    if lane is Lane.LOCAL:
        return _take(connection(), _TAKE_LOCAL, after, {"tasks": list(tasks)})
    with transaction() as conn:
        # One worker at a time counts the workers in use, so that two cannot both take the last place.
        conn.execute("SELECT pg_advisory_xact_lock(hashtext('backstory.jobs'), 0)")
        return _take(conn, _TAKE_FOR_PROVIDER, after, {"tasks": list(tasks)} | _without_free_share(conn))


def nudge_overdue(tasks: Collection[str]) -> int:
    """Nudge for the oldest due jobs, which makes up for lost nudges and dead workers, and adds workers to a backlog."""
    sent = 0
    for lane in Lane:
        for job in connection().execute(_OVERDUE, [lane is Lane.LOCAL, list(tasks)]).fetchall():
            nudges.send(lane, job["namespace_key"])
            sent += 1
    return sent


def has_jobs(tasks: Collection[str]) -> bool:
    return connection().execute(_ANY, [list(tasks)]).rowcount > 0


def state_of(conn: Connection, namespace_key: int, tasks: Collection[str]) -> tuple[bool, str | None]:
    """Whether the namespace has jobs of these tasks, and the error of one that is failing, if any."""
    job = conn.execute(_LAST_ERROR, [namespace_key, list(tasks)]).fetchone()
    return (True, job["error"]) if job else (False, None)


def _take(conn: Connection, statement: str, after: Position, values: dict[str, object]) -> Lease | None:
    token = uuid4()
    for namespace_key, task in (after, (-1, "")):
        if job := conn.execute(
            statement, values | {"token": token, "namespace": namespace_key, "task": task}
        ).fetchone():
            return Lease(token=token, **job)
    return None


def _without_free_share(conn: Connection) -> dict[str, object]:
    """The namespaces and models that may not have another worker.

    None may take all free workers, so hanging providers cannot block the rest. After a pause, one call tries a model.
    """
    calls = conn.execute(_CALLS_UNDER_WAY).fetchall()
    free = settings.queue_concurrency() - len(calls)
    by_namespace, by_model = (Counter(call[column] for call in calls) for column in ("namespace_key", "model"))
    return {
        "full_namespaces": [key for key, held in by_namespace.items() if held >= free],
        "full_models": [model for model, held in by_model.items() if held >= 2 * free],
        "on_trial": [f"{call['namespace_key']} {call['model']}" for call in calls if call["on_trial"]],
    }
