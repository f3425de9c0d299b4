"""The operations that erase. Each puts the data out of reach in its first transaction, whatever the size."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from backstory.access import keys
from backstory.base.fields import Notice
from backstory.base.scope import Caller, Scope
from backstory.changes import recording
from backstory.db.connection import RollbackError, connection, transaction
from backstory.erasure import audit_log, audit_reason, background, preview, purge
from backstory.erasure.deletions import AnyDeletion, Purge, Selective
from backstory.erasure.models import DeleteNamespaceRequest, DeleteRequest, DeleteResponse
from backstory.erasure_rules import barriers, merged
from backstory.erasure_rules.selector import Target
from backstory.kinds.erasing import DeletedCounts
from backstory.kinds.kind import Kind
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor

# For erasing what callers can see. It leaves room for a last batch and a cold start within the function's 29 seconds.
TAKING_SECONDS = 23.0
# For clearing what they cannot, before the rest is left to the background.
CLEARING_SECONDS = 4.0

_INCOMPLETE = Notice(
    code="counts_incomplete", message="There was too much to count in one call; these are lower bounds"
)


def delete(scope: Scope, target: Target, reason: str | None, kinds: Sequence[Kind]) -> DeleteResponse:
    began_at, deadline = datetime.now(UTC), time.monotonic() + TAKING_SECONDS
    reason = reason and audit_reason.without_selector(reason, scope.actor_id, target)
    with transaction() as conn:
        actor, is_new = actors.lock(conn, scope, even_if_closed=target.is_whole_actor), False
        if actor is None:
            # Create the actor's row, since its lock keeps a first `add` out until the barrier is stored.
            actor, is_new = actors.create_or_lock(conn, scope)
        key, deletion_id = audit_log.open_entry(conn, actor, scope.caller, target)
        barriers.add_for_deletion(conn, actor, target)
        deletion: AnyDeletion
        if is_new:
            actors.delete(conn, [actor.key])
            deletion = Purge(reason=reason, finished=True)
        elif target.is_whole_actor:
            actors.hide(conn, actor)
            deletion = Purge(reason=reason, actor_keys=[actor.key], expected=purge.count_actor(conn, kinds, actor.key))
        else:
            deletion = _selective(actor, target, reason)
            deletion.take(conn, actor, kinds, deadline)
            deletion.awaited_until = _as_long_again(began_at)
        if target.is_whole_actor:
            keys.delete_dead(conn, actor.namespace.key, scope.actor_id)
            recording.record_erased_actor(conn, actor, deletion_id)
        background.save(conn, key, deletion)
    return _answer(actor.namespace.key, key, deletion_id, deletion, kinds, deadline)


def delete_namespace(caller: Caller, request: DeleteNamespaceRequest, kinds: Sequence[Kind]) -> DeleteResponse:
    deadline = time.monotonic() + TAKING_SECONDS
    # Count before taking the namespace's lock, so that writers do not wait for the count.
    expected = purge.count_namespace(connection(), kinds, namespaces.get(connection(), request.name).key)
    if request.dry_run:
        return _dry_run_answer(expected, purge.is_whole(expected))
    with transaction() as conn:
        namespace = namespaces.hold(conn, request.name, exclusive=True)
        namespaces.hide(conn, namespace)
        keys.delete_all(conn, namespace.key)
        barriers.add_for_namespace(conn, namespace.name)
        merged.unlink_unfinished(conn, namespace.key)
        key, deletion_id = audit_log.open_namespace_entry(conn, namespace.name, caller)
        recording.record_erased_namespace(conn, namespace.key, deletion_id)
        deletion = Purge(reason=request.reason, namespace_key=namespace.key, expected=expected)
        background.save(conn, key, deletion)
    return _answer(namespace.key, key, deletion_id, deletion, kinds, deadline)


def dry_run(scope: Scope, request: DeleteRequest, kinds: Sequence[Kind]) -> DeleteResponse:
    """A selective dry run is the deletion itself, rolled back, so the two cannot differ."""
    answer = _dry_run_answer(DeletedCounts(), complete=True)
    with transaction() as conn:
        actor = actors.lock(conn, scope)
        shown = preview.begin(conn, scope, actor, is_whole_actor=request.is_whole_actor) if request.explain else None
        kept_entry_ids: set[UUID] = set()
        with transaction():
            if actor and request.is_whole_actor:
                counts = purge.count_actor(conn, kinds, actor.key)
                answer = _dry_run_answer(counts, purge.is_whole(counts))
                if shown:
                    # With its deadline past, the deletion takes one batch, which is enough to show whose data this is.
                    _selective(actor, request, None).take(conn, actor, kinds, time.monotonic(), shown)
            elif actor:
                deletion = _selective(actor, request, None)
                deletion.take(conn, actor, kinds, time.monotonic() + TAKING_SECONDS, shown)
                answer = _dry_run_answer(deletion.counts, complete=deletion.target is None)
                kept_entry_ids = preview.profile_entry_ids(conn, actor)
            raise RollbackError
        if actor and shown:
            preview.add_profile_entries(shown, conn, actor, kept_entry_ids)
        answer.preview = shown
        raise RollbackError
    return answer


def _as_long_again(began_at: datetime) -> datetime:
    now = datetime.now(UTC)
    return now + (now - began_at)


def _selective(actor: Actor, target: Target, reason: str | None) -> Selective:
    fields = target.model_dump(include=set(Target.model_fields), exclude_unset=True)
    return Selective(reason=reason, actor_key=actor.key, target=fields)


def _answer(
    namespace_key: int, key: int, deletion_id: UUID, deletion: AnyDeletion, kinds: Sequence[Kind], deadline: float
) -> DeleteResponse:
    clear_until = min(deadline, time.monotonic() + CLEARING_SECONDS)
    while not deletion.finished and time.monotonic() < clear_until:
        # `advance` gives None if a worker has finished the deletion meanwhile.
        deletion = background.advance(key, kinds, clear_until) or deletion.model_copy(update={"finished": True})
    if not deletion.finished:
        background.hand_over(namespace_key, key)
    is_counted = deletion.target is None if isinstance(deletion, Selective) else purge.is_whole(deletion.counts)
    return DeleteResponse(
        deletion_id=deletion_id,
        state="DONE" if deletion.finished else "PENDING",
        deleted=deletion.counts,
        warnings=[] if deletion.finished or is_counted else [_INCOMPLETE],
    )


def _dry_run_answer(counts: DeletedCounts, complete: bool) -> DeleteResponse:
    return DeleteResponse(deletion_id=None, state="PREVIEW", deleted=counts, warnings=[] if complete else [_INCOMPLETE])
