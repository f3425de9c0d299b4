from backstory.base.scope import Access, Scope
from backstory.ingest.accept import accept
from backstory.ingest.models import AddRequest, AddResponse
from backstory.web.operation import operation


@operation("add", needs=Access.WRITE, statuses=(202,))
def handler(request: AddRequest, scope: Scope) -> AddResponse:
    """Store turns.

    They are in the session's history when this returns, and searchable once `status` says `READY`.
    """
    return accept(scope, request)
