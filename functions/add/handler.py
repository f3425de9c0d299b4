from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.db.trips import at_once
from backstory.ingest.accept import accept
from backstory.ingest.models import AddRequest, AddResponse
from backstory.reconciling.continuation import continuing
from backstory.web.operation import operation


@operation("add", needs=Access.WRITE, statuses=(202,))
def handler(request: AddRequest, scope: Scope) -> AddResponse:
    """Store turns, or bring a session into line with a `history`.

    They are in the session's history when this returns, and searchable once `status` says `READY`.
    """
    if request.imported is not None:
        from backstory.reconciling.imports.importing import import_part

        return import_part(scope, request, request.imported)
    if request.history is None:
        return accept(open_storage(scope), request)
    with continuing(scope, request, lambda: at_once(None)) as continued:
        if continued:
            return continued[0].added
    # Undoing needs every kind, which a cold start for new turns should not wait for.
    from backstory.reconciling.reconcile import reconcile
    from backstory.registry import KINDS

    return reconcile(scope, request, KINDS).added
