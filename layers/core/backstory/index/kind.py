"""The search index as a kind of data. It holds only what memories hold, and no export has it."""

import time
from typing import Any

from backstory.base.fields import KIB
from backstory.db.connection import Connection
from backstory.db.tables import Table
from backstory.history.stages import Batch, Stage
from backstory.index import announcing, catalog, merging, rebuilding, removal, vectors, writing
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.restoring import Restorer
from backstory.namespaces.actors import Actor


def is_embedded(conn: Connection, actor: Actor, batch: Batch) -> bool:
    return not vectors.missing_in_events(conn, catalog.serving(conn, actor), batch.event_ids, limit=1)


def embed_some(batch: Batch) -> vectors.Embedded | None:
    """Embed a slice of the batch's passages that have no vector. None if all have one."""
    with batch.writing() as (conn, actor):
        index = catalog.serving(conn, actor)
        missing = vectors.missing_in_events(conn, index, batch.event_ids)
    return vectors.embed(index, missing, batch.lease) if missing else None


def _embed(batch: Batch) -> None:
    made = embed_some(batch)
    with batch.writing() as (conn, actor):
        if made:
            vectors.store(conn, made)
        if is_embedded(conn, actor, batch):
            announcing.announce(conn, actor, batch.event_ids)
            batch.finish(conn, actor)


class IndexKind(Kind):
    name = "index"
    tables = (
        Table("indexes"),
        Table("speakers", 5000),
        Table("passages", 10_000),
        Table("posting_blocks", 20_000),
        Table("postings", 50_000),
        Table("unindexing_backlog"),
    )
    stages = (Stage("embed", _embed, 100, 64 * KIB, wants=lambda actor, event: event["has_memories"]),)
    tasks = (rebuilding.REBUILD, removal.UNINDEX)
    merge_steps = staticmethod(merging.steps)

    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        return Selection(), None

    def erase(self, erasure: Erasure) -> None:
        """Nothing to do: deleting a memory puts its passages in the backlog."""

    def clean_up(self, erasure: Erasure) -> bool:
        return removal.clear_backlog(erasure.conn, erasure.actor.key)

    def after_restoring(self, restorer: Restorer) -> None:
        while restorer.grown_events and time.monotonic() < restorer.deadline:
            if writing.catch_up_serving(restorer.conn, restorer.actor):
                return
