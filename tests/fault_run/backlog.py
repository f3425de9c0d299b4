"""Waits for the work that is left when the writing stops."""

import time

# Longer than the longest backoff that these faults can lead to.
STUCK_AFTER_SECONDS = 240

_EVENTS = "SELECT count(*) FROM backstory.events WHERE status IN ('ACCEPTED', 'PROCESSING')"
# Not the clearing of old indexes: erased text has to be gone from those too.
_OTHER_WORK = """
SELECT (SELECT count(*) FROM backstory.jobs WHERE task <> 'unindex') + (SELECT count(*) FROM backstory.deletion_jobs)
       + (SELECT count(*) FROM backstory.unindexing_backlog) + (SELECT count(*) FROM backstory.reprocessings)
       + (SELECT count(*) FROM backstory.merges)
"""
# A lease that was taken after the faults stopped is a live worker's, however slow. Ending it would count as a crash.
_SKIP_WAITS = """
UPDATE backstory.jobs SET due_at = now() - interval '1 second', lease_expires_at = lease_expires_at - interval '1 hour'
WHERE (task, subject) IN (SELECT task, subject FROM backstory.jobs
                          WHERE coalesce(lease_expires_at < least(now() + interval '27 s', %s + interval '30 s'), true)
                          FOR UPDATE SKIP LOCKED)
"""
_END_PAUSES = "UPDATE backstory.breakers SET open_until = now() WHERE open_until IS NOT NULL"
_SKIP_WAITS_OF_CLOSED_ACTORS = """
UPDATE backstory.jobs SET lease_expires_at = now()
WHERE (task, subject) IN (SELECT task, subject FROM backstory.jobs
                          WHERE task IN ('erase', 'merge') AND lease_expires_at < now() + interval '29 seconds'
                          FOR UPDATE SKIP LOCKED);
UPDATE backstory.deletion_jobs SET touched_at = touched_at - interval '1 minute'
WHERE deletion_key IN (SELECT deletion_key FROM backstory.deletion_jobs
                       WHERE touched_at < now() - interval '1 second' FOR UPDATE SKIP LOCKED)
"""


def hurry_deletions_and_merges(conn):
    """One whose process was killed keeps its actor closed for up to 30 seconds, and soon every client waits for it."""
    conn.execute(_SKIP_WAITS_OF_CLOSED_ACTORS)


def skip_waits(conn, faults_ended_at):
    conn.execute(_SKIP_WAITS, [faults_ended_at])
    conn.execute(_END_PAUSES)


def events_waiting(conn):
    return conn.execute(_EVENTS).fetchone()[0]


def depth(stack, queue):
    names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
    counts = stack.sqs().get_queue_attributes(QueueUrl=stack.settings["queue_urls"][queue], AttributeNames=names)
    return sum(map(int, counts["Attributes"].values()))


def drain(stack, caller, conn, namespaces, hurry, progress):
    """Wait while the backlog moves. An event that was struck too often is FAILED by design, and gets one `retry`."""
    retried, (began_at,) = None, conn.execute("SELECT now()").fetchone()
    waiting, moved_at = None, time.monotonic()
    while time.monotonic() - moved_at < STUCK_AFTER_SECONDS:
        left = depth(stack, "IngestQueue") + events_waiting(conn) + conn.execute(_OTHER_WORK).fetchone()[0]
        if left != waiting:
            waiting, moved_at = left, time.monotonic()
            progress(f"{left} events and jobs to go")
        if not left and retried is not None:
            break
        if not left:
            retried = sum(caller.call("retry", namespace=namespace)["retried"] for namespace in namespaces)
            continue
        if hurry:
            skip_waits(conn, began_at)
        time.sleep(0.5 if hurry else 3)
    return retried
