"""The operation `list_changes`."""

from backstory.base.errors import ConflictError
from backstory.base.paging import BigInt, decode_cursor, encode_cursor
from backstory.base.scope import NamespaceScope
from backstory.changes import feeds
from backstory.db.connection import Row, connection, one
from backstory.feed.models import Change, ChangePage, ListChangesRequest
from backstory.namespaces import store as namespaces


class CursorExpiredError(ConflictError):
    code = "cursor_expired"


_FEED = """
SELECT namespace_key, coalesce(last_number, 0) AS last_number, coalesce(expired_through, 0) AS expired_through,
       coalesce(published_through, 0) AS published_through
FROM (SELECT %s::bigint AS namespace_key) AS wanted LEFT JOIN backstory.feeds USING (namespace_key)
"""

# The changes of a source that is still being merged already belong to its target. A deleted namespace keeps only the
# changes that tell of erasures, and its name comes from the audit log.
# The target's id may have been erased, or merged away, after a source's change. Under that id, a follower would then
# erase or pass on what the change brought. So such a change keeps its first actor's hash.
_CHANGES = """
SELECT c.number, c.type, c.at, c.deletion_id, c.entry_id, c.gone_actor_id, encode(c.gone_hash, 'hex') AS gone_hash,
       coalesce(n.name, (SELECT namespace FROM backstory.deletions WHERE id = c.deletion_id)) AS namespace,
       a.actor_id, encode(a.actor_hash, 'hex') AS actor_hash, p.key, m.document_id,
       (SELECT encode(coalesce(c.first_hash, (SELECT actor_hash FROM backstory.actors WHERE key = c.actor_key)), 'hex')
        FROM backstory.changes WHERE gone_hash = a.actor_hash AND coalesce(number >= c.number, true)
          AND namespace_key = c.namespace_key LIMIT 1) AS first_hash,
       coalesce(c.memory_ids, '{{}}') AS memory_ids, coalesce(c.message_ids, '{{}}') AS message_ids,
       coalesce(c.event_id, m.event_id) AS event_id,
       coalesce(m.session_id, p.session_id, (SELECT session_id FROM backstory.sessions WHERE key = c.session_key),
                (SELECT session_id FROM backstory.events WHERE actor_key = c.actor_key AND id = c.event_id)
       ) AS session_id
FROM (SELECT * FROM backstory.changes
      WHERE namespace_key = %(namespace_key)s AND number > %(after)s AND number <= %(last_number)s AND {condition}
      ORDER BY number LIMIT %(limit)s) AS c
LEFT JOIN backstory.namespaces n ON n.key = %(namespace_key)s
LEFT JOIN LATERAL (
    SELECT actor_id, actor_hash FROM backstory.actors
    WHERE key = coalesce((SELECT into_key FROM backstory.merges WHERE source_key = c.actor_key), c.actor_key) OFFSET 0
) AS a ON true
LEFT JOIN LATERAL (
    SELECT event_id, session_id, document_id FROM backstory.memories
    WHERE actor_key = c.actor_key AND id = c.memory_ids[1] OFFSET 0
) AS m ON true
LEFT JOIN LATERAL (
    SELECT key, session_id FROM backstory.profile_entries WHERE entry_id = c.entry_id OFFSET 0
) AS p ON true
ORDER BY c.number
"""
_OF_NAMESPACE = _CHANGES.format(condition="true")
_OF_ACTOR = _CHANGES.format(
    condition="""
    (actor_key = (SELECT key FROM backstory.actors WHERE namespace_key = %(namespace_key)s AND actor_id = %(actor_id)s)
     OR gone_hash = (SELECT backstory.keyed_hash(name, %(actor_id)s) FROM backstory.namespaces
                     WHERE key = %(namespace_key)s))
    """
)


def list_changes(scope: NamespaceScope, request: ListChangesRequest) -> ChangePage:
    cursor = decode_cursor(request.cursor, tuple[BigInt, BigInt])
    key = namespaces.reach(connection(), scope).key
    has_unnumbered = feeds.number(key)
    while has_unnumbered and request.from_now and not cursor:
        has_unnumbered = feeds.number(key)
    feed = state_of(key)
    owner, after = cursor or (key, feed["last_number" if request.from_now else "expired_through"])
    if owner != key or after > feed["last_number"]:
        raise CursorExpiredError(
            "cursor: is from another namespace, or from before this one was deleted or restored from a backup; "
            "start again without a cursor"
        )
    changes, through = read(feed, after, request.limit, scope.actor_id)
    # Expiry is checked last, since changes may expire while they are read.
    if cursor and after < state_of(key)["expired_through"]:
        raise CursorExpiredError(
            f"cursor: changes after it have been dropped, as they are kept for {feeds.KEPT_DAYS} days; "
            "take a cursor with from_now, and then read the data afresh"
        )
    has_more = has_unnumbered or through < feed["last_number"]
    return ChangePage(changes=changes, next_cursor=encode_cursor([key, through]), has_more=has_more)


def state_of(namespace_key: int) -> Row:
    return one(connection().execute(_FEED, [namespace_key]))


def read(feed: Row, after: int, limit: int, actor_id: str | None = None) -> tuple[list[Change], int]:
    """The changes after a number, without those of erased actors, and the number to go on from."""
    values = feed | {"after": after, "limit": limit, "actor_id": actor_id}
    rows = connection().execute(_OF_ACTOR if actor_id else _OF_NAMESPACE, values).fetchall()
    visible = (row for row in rows if row["namespace"] and (row["actor_id"] or row["deletion_id"]))
    changes = [_change(row, feed["namespace_key"], actor_id) for row in visible]
    return changes, rows[-1]["number"] if len(rows) == limit else feed["last_number"]


def _change(row: Row, namespace_key: int, reader: str | None) -> Change:
    is_erased = row["deletion_id"] is not None
    row["source_actor_id"], row["source_actor_hash"] = row["gone_actor_id"], None if is_erased else row["gone_hash"]
    if is_erased:
        row["actor_hash"] = row["gone_hash"]
    elif reader not in (None, row["actor_id"]):
        # The source of a merge learns that its data has gone, but not to whom.
        row["actor_id"] = row["actor_hash"] = None
    elif row["first_hash"]:
        row["actor_id"], row["actor_hash"] = None, row["first_hash"]
    return Change(**row, cursor=encode_cursor([namespace_key, row["number"]]))
