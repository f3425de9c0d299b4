from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.erasure.models import DeleteRequest, DeleteResponse
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("delete", needs=Access.WRITE, statuses=(200, 202))
def handler(request: DeleteRequest, scope: Scope) -> DeleteResponse:
    """Erase an actor's data, or part of it, with everything that was made from it.

    It cannot be undone. A deletion too large for one call answers 202, and ends in the background.
    """
    storage = open_storage(scope, KINDS)
    return storage.preview_delete(request) if request.dry_run else storage.delete(request, request.reason)
