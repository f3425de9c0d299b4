"""Numbers changes once they have committed, and drops them when they are old.

Transactions commit out of order, so a number taken by the writer could turn up behind a reader's cursor. Numbering
afterwards leaves no such gap, and no writer waits for it. This module leaves no work behind, so it avoids
`transaction()`, whose reminder would keep a pausing database awake.
"""

from backstory.db.connection import Connection, connection, one

KEPT_DAYS = 7
_BATCH = 5000

_LOCK = """
INSERT INTO backstory.feeds AS f (namespace_key) VALUES (%s)
ON CONFLICT (namespace_key) DO UPDATE SET last_number = f.last_number
"""

UNNUMBERED = "SELECT DISTINCT namespace_key FROM backstory.changes WHERE number IS NULL"
_HAS_UNNUMBERED = "SELECT FROM backstory.changes WHERE namespace_key = %s AND number IS NULL LIMIT 1"

# Locked rows can be skipped, since they are being purged: any other change to a row takes the feed's lock first.
_NUMBER = f"""
WITH next AS (
    SELECT ctid AS place, key FROM backstory.changes WHERE namespace_key = %(namespace)s AND number IS NULL
    ORDER BY key LIMIT {_BATCH} FOR UPDATE SKIP LOCKED
), feed AS (
    UPDATE backstory.feeds SET last_number = last_number + (SELECT count(*) FROM next)
    WHERE namespace_key = %(namespace)s
    RETURNING last_number
)
UPDATE backstory.changes c SET number = numbered.number
FROM (SELECT place, last_number + 1 - row_number() OVER (ORDER BY key DESC) AS number FROM next, feed) AS numbered
WHERE c.ctid = numbered.place
"""

_IS_OLD = f"at < now() - interval '{KEPT_DAYS} days' AND number IS NOT NULL"
_OLDEST = f"SELECT namespace_key FROM backstory.changes WHERE {_IS_OLD} ORDER BY at LIMIT 1"
_EXPIRE = f"""
WITH expired AS (
    DELETE FROM backstory.changes
    WHERE ctid = ANY(ARRAY(SELECT ctid FROM backstory.changes WHERE namespace_key = %(namespace)s AND {_IS_OLD}
                           ORDER BY at LIMIT {_BATCH} FOR UPDATE SKIP LOCKED))
    RETURNING number
)
UPDATE backstory.feeds SET expired_through = greatest(expired_through, (SELECT max(number) FROM expired))
WHERE namespace_key = %(namespace)s
RETURNING (SELECT count(*) FROM expired)
"""
_DELETE_UNUSED = """
DELETE FROM backstory.feeds f
WHERE namespace_key = %s AND NOT EXISTS (SELECT FROM backstory.namespaces WHERE key = f.namespace_key)
  AND NOT EXISTS (SELECT FROM backstory.changes WHERE namespace_key = f.namespace_key AND number IS NOT NULL)
"""
_MARK_PUBLISHED = """
UPDATE backstory.feeds SET published_through = greatest(published_through, %s) WHERE namespace_key = %s
"""


def lock(conn: Connection, namespace_key: int) -> None:
    """Keep the feed from being numbered until this transaction ends. To avoid deadlock, lock no actor afterwards."""
    conn.execute(_LOCK, [namespace_key])


def number(namespace_key: int) -> bool:
    """Number a batch of the namespace's committed changes, in the order of writing. True if the batch was full."""
    conn = connection()
    if not conn.execute(_HAS_UNNUMBERED, [namespace_key]).rowcount:
        return False
    with conn.transaction():
        lock(conn, namespace_key)
        return conn.execute(_NUMBER, {"namespace": namespace_key}).rowcount == _BATCH


def mark_published(namespace_key: int, through: int) -> None:
    connection().execute(_MARK_PUBLISHED, [through, namespace_key])


def number_and_expire() -> bool:
    """Number a batch of each feed that nobody is reading, and drop a batch of old changes. True if more may be left."""
    conn = connection()
    has_more = [number(feed["namespace_key"]) for feed in conn.execute(UNNUMBERED).fetchall()]
    for oldest in conn.execute(_OLDEST).fetchall():
        with conn.transaction():
            lock(conn, oldest["namespace_key"])
            has_more.append(one(conn.execute(_EXPIRE, {"namespace": oldest["namespace_key"]}))["count"] > 0)
            conn.execute(_DELETE_UNUSED, [oldest["namespace_key"]])
    return any(has_more)
