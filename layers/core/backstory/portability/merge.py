"""Merging one actor into another.

The first transaction hides the source, so whatever is written to its id afterwards belongs to a new actor. Most merges
end in that transaction. A larger one closes the target, and goes on as a job.
"""

import time
from collections.abc import Sequence
from functools import partial
from typing import Literal, Self

from psycopg.types.json import Json
from pydantic import BaseModel, Field, model_validator

from backstory.base.errors import ForbiddenError
from backstory.base.fields import Identifier, NamespaceRequest
from backstory.base.scope import NamespaceScope, Scope
from backstory.changes import recording
from backstory.db.connection import Connection, RollbackError, one, transaction
from backstory.erasure_rules import merged
from backstory.history import removed, replays
from backstory.jobs import queue
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task
from backstory.kinds.kind import Kind
from backstory.kinds.merging import Merge, Renamed
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor
from backstory.portability.merge_steps import Progress, clear_out, settle_clashes

EAGER_SECONDS = 10.0
SLICE_SECONDS = 0.5
_TASK = "merge"
_MAX_RENAMED_SHOWN = 1000


class MergeRequest(NamespaceRequest):
    source: Identifier = Field(description="The actor that ends empty, such as an anonymous visitor.")
    into: Identifier = Field(description="The actor that gets its data. It need not exist yet.")

    @model_validator(mode="after")
    def _two_actors(self) -> Self:
        if self.source == self.into:
            raise ValueError("source and into must be two different actors")
        return self


class MergeResponse(BaseModel):
    state: Literal["DONE", "PENDING"] = Field(
        description="While it is `PENDING`, calls about `into` answer 503. Repeat this call to see when that ends."
    )
    renamed: list[Renamed] = Field(description="The first 1,000 ids that both actors had.")

    @property
    def http_status(self) -> int:
        return 202 if self.state == "PENDING" else 200


_UNDER_WAY = """
SELECT progress FROM backstory.merges m JOIN backstory.actors a ON a.key = m.into_key
WHERE a.namespace_key = %(key)s AND a.actor_id = %(into)s AND m.source_hash = backstory.keyed_hash(%(name)s, %(source)s)
"""
_BEGIN = """
INSERT INTO backstory.merges (namespace_key, source_key, source_hash, into_key, progress) VALUES (%s, %s, %s, %s, %s)
RETURNING key
"""
_LOG = "INSERT INTO backstory.merge_log (namespace_key, source_key, into_key) VALUES (%s, %s, %s)"
_TAKE = "SELECT * FROM backstory.merges WHERE key = %s FOR UPDATE"
_SAVE = "UPDATE backstory.merges SET progress = %s WHERE key = %s"
_END = "DELETE FROM backstory.merges WHERE key = %s"


def merge_actors(scope: NamespaceScope, request: MergeRequest, kinds: Sequence[Kind]) -> MergeResponse:
    if scope.caller.actor_id is not None:
        raise ForbiddenError("Authorization: merge_actors needs a key that is bound to no actor")
    deadline = time.monotonic() + EAGER_SECONDS
    progress, has_ended = Progress(renamed=[]), True
    with transaction() as conn:
        namespace = namespaces.reach(conn, scope, held=True)
        if saved := conn.execute(_UNDER_WAY, dict(request) | dict(namespace)).fetchone():
            progress, has_ended = Progress(**saved["progress"]), False
        else:
            source, into = _lock_both(conn, scope, request)
            merge = Merge(conn, source, into, progress.renamed)
            settle_clashes(merge, kinds)
            replays.erase_popped(conn, source)
            merged.mark_source(conn, source, into)
            removed.link(conn, source, into)
            conn.execute(_LOG, [namespace.key, source.key, into.key])
            actors.hide(conn, source)
            recording.record_merge(conn, source, into)
            if not (has_ended := progress.work(merge, kinds, deadline)):
                actors.set_closed(conn, into, True)
                values = [namespace.key, source.key, source.actor_hash, into.key, Json(progress)]
                queue.add(conn, _TASK, namespace.key, one(conn.execute(_BEGIN, values))["key"])
    return MergeResponse(state="DONE" if has_ended else "PENDING", renamed=progress.renamed[:_MAX_RENAMED_SHOWN])


def task(kinds: Sequence[Kind]) -> Task:
    return Task(_TASK, partial(_run_slice, kinds), "SELECT namespace_key, key FROM backstory.merges")


def _lock_both(conn: Connection, scope: NamespaceScope, request: MergeRequest) -> tuple[Actor, Actor]:
    """Lock the two actors in the order of their ids, as `restore` does, so that no two calls deadlock."""
    locked: dict[str, Actor | None] = {}
    for actor_id in sorted([request.source, request.into]):
        lock = actors.lock if actor_id == request.source else actors.lock_for_new_data
        locked[actor_id] = lock(conn, Scope(scope.namespace, actor_id, scope.caller))
    source, into = locked[request.source], locked[request.into]
    if source is None or into is None:
        # There is nothing to merge, and that must not create `into`.
        raise RollbackError
    return source, into


def _run_slice(kinds: Sequence[Kind], lease: Lease) -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    with transaction() as conn:
        if saved := conn.execute(_TAKE, [lease.subject]).fetchone():
            progress, into = Progress(**saved["progress"]), actors.lock_by_key(conn, saved["into_key"])
            actors.lock_hidden(conn, [saved["source_key"]])
            if into is None:
                # The target was erased as a whole. The source's remaining rows already belonged to it, so they go too.
                has_ended = clear_out(conn, saved["source_key"], kinds, deadline)
            else:
                source = Actor(saved["source_key"], into.namespace, "", saved["source_hash"], is_closed=False)
                has_ended = progress.work(Merge(conn, source, into, progress.renamed), kinds, deadline)
                actors.set_closed(conn, into, not has_ended)
            if not has_ended:
                conn.execute(_SAVE, [Json(progress), lease.subject])
                return
        conn.execute(_END, [lease.subject])
        lease.finish(conn)
