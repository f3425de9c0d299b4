"""Writes changes, in the transaction that makes them. The actor's lock keeps each actor's changes in order."""

from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Literal, TypedDict, Unpack
from uuid import UUID

import psycopg
from psycopg.types.json import Json

from backstory.base import settings
from backstory.base.observability import log_failure
from backstory.changes import feeds
from backstory.db.connection import Connection, after_commit, connection
from backstory.jobs import nudges, queue
from backstory.namespaces.actors import Actor

PUBLISH = "publish"
# Keeps the largest page within Lambda's response limit, and ten changes within one call to EventBridge.
MAX_IDS = 50

ChangeType = Literal[
    "turn.searchable",
    "turn.corrected",
    "document.searchable",
    "fact.learnt",
    "fact.ended",
    "fact.revived",
    "fact.reworded",
    "fact.retracted",
    "statement.learnt",
    "statement.ended",
    "statement.revived",
    "standing.added",
    "standing.removed",
    "profile.set",
    "profile.deleted",
    "session.ended",
    "event.failed",
    "data.erased",
]


class Ids(TypedDict, total=False):
    event_id: UUID
    session_key: int
    entry_id: UUID
    memory_ids: list[UUID]
    message_ids: list[UUID]


_ID_COLUMNS = ", ".join(Ids.__annotations__)
_RECORD = f"""
INSERT INTO backstory.changes (namespace_key, actor_key, type, {_ID_COLUMNS})
SELECT (SELECT namespace_key FROM backstory.actors WHERE key = %(actor)s), %(actor)s, %(type)s, {_ID_COLUMNS}
FROM json_populate_recordset(NULL::backstory.changes, %(changes)s)
RETURNING namespace_key
"""
_NOTICE = """
INSERT INTO backstory.changes (namespace_key, type, actor_key, gone_hash, gone_actor_id, deletion_id)
VALUES (%s, %s, %s, %s, %s, %s)
"""

# A follower that has yet to read of a merge still holds its copy under the source's id, and must erase that too.
_ERASE_MERGED = """
UPDATE backstory.changes SET type = 'actor.erased', actor_key = NULL, gone_actor_id = NULL, deletion_id = %(deletion)s
WHERE gone_hash IS NOT NULL
  AND actor_key = ANY(ARRAY(SELECT source_key FROM backstory.merges WHERE into_key = %(actor)s) || %(actor)s::bigint)
"""
_ERASE_SOURCE_ID = "UPDATE backstory.changes SET gone_actor_id = NULL WHERE gone_hash = %s"


def record(conn: Connection, actor_key: int, type: ChangeType, **ids: Unpack[Ids]) -> None:
    record_each(conn, actor_key, type, [ids])


def record_each(conn: Connection, actor_key: int, type: ChangeType, changes: Iterable[Ids]) -> None:
    if changes := list(changes):
        (written, *_) = conn.execute(_RECORD, {"actor": actor_key, "type": type, "changes": Json(changes)})
        _publish_later(written["namespace_key"])


def record_memories(conn: Connection, actor_key: int, type: ChangeType, memory_ids: Iterable[UUID]) -> None:
    """Record one change for each memory."""
    record_each(conn, actor_key, type, ({"memory_ids": [memory_id]} for memory_id in memory_ids))


def record_erased(
    conn: Connection, actor_key: int, memory_ids: Collection[UUID], message_ids: Collection[UUID]
) -> None:
    memories, messages = (sorted(ids, key=attrgetter("int")) for ids in (memory_ids, message_ids))
    changes: list[Ids] = [
        {"memory_ids": memories[start : start + MAX_IDS], "message_ids": messages[start : start + MAX_IDS]}
        for start in range(0, max(len(memories), len(messages), 1), MAX_IDS)
    ]
    record_each(conn, actor_key, "data.erased", changes)


def record_merge(conn: Connection, source: Actor, into: Actor) -> None:
    conn.execute(_NOTICE, [into.namespace.key, "actors.merged", into.key, source.actor_hash, source.actor_id, None])
    _publish_later(into.namespace.key)


def record_erased_actor(conn: Connection, actor: Actor, deletion_id: UUID) -> None:
    """Call this late in the transaction, since it takes the feed's lock and the feed's readers wait for that."""
    feeds.lock(conn, actor.namespace.key)
    conn.execute(_ERASE_MERGED, {"actor": actor.key, "deletion": deletion_id})
    conn.execute(_ERASE_SOURCE_ID, [actor.actor_hash])
    conn.execute(_NOTICE, [actor.namespace.key, "actor.erased", None, actor.actor_hash, None, deletion_id])
    _publish_later(actor.namespace.key)


def record_erased_namespace(conn: Connection, namespace_key: int, deletion_id: UUID) -> None:
    conn.execute(_NOTICE, [namespace_key, "namespace.erased", None, None, None, deletion_id])
    _publish_later(namespace_key)


def _publish_later(namespace_key: int) -> None:
    # A namespace has one publishing job. Adding it inside the transaction would make the writers wait for each other.
    if settings.event_bus():
        after_commit(_start_publishing, namespace_key)


def _start_publishing(namespace_key: int) -> None:
    job = queue.adding(PUBLISH, "SELECT %(key)s::bigint, %(key)s::bigint")
    try:
        if connection().execute(job, {"key": namespace_key}).rowcount:
            nudges.send(nudges.Lane.LOCAL, namespace_key)
    except psycopg.OperationalError as error:
        # The change is committed, and the sweeper will find it.
        log_failure("Publishing not started", error)
