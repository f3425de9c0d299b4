"""Changes a namespace that holds data, and reports how far its index has been rebuilt."""

from backstory.db.connection import connection, transaction
from backstory.index import rebuilding
from backstory.jobs import queue
from backstory.memories import results
from backstory.namespaces import store as namespaces
from backstory.namespaces.models import Namespace, Rebuilding, UpdateNamespaceRequest
from backstory.reprocessing import walk

_IS_WALKING = (
    "SELECT FROM backstory.reprocessings WHERE namespace_key = %s AND stages::jsonb ?| '{index,embed,results}'"
)


def update(request: UpdateNamespaceRequest) -> Namespace:
    with transaction() as conn:
        old = namespaces.hold(conn, request.name, exclusive=True)
        new = namespaces.update(conn, old, request)
        is_changed = (old.config.model_spec, old.config.language) != (new.config.model_spec, new.config.language)
        stages = [walk.RESULTS] if old.config.tools != new.config.tools else []
        key = walk.start(conn, new.key, stages) if is_changed or stages else None
    if key:
        walk.advance(key, walk.EAGER_SECONDS)
    return with_progress(new)


def with_progress(namespace: Namespace) -> Namespace:
    conn = connection()
    has_jobs, error = queue.state_of(
        conn, namespace.key, [rebuilding.REBUILD.name, walk.WALK.name, results.REVIEW.name]
    )
    is_reviewing = results.is_under_review(conn, namespace.key)
    if has_jobs or is_reviewing:
        done, total, is_pending = rebuilding.progress(conn, namespace)
        if is_pending or is_reviewing or conn.execute(_IS_WALKING, [namespace.key]).rowcount:
            namespace.rebuilding = Rebuilding(done=done, total=total, error=error)
    return namespace
