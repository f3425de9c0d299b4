from backstory.base.scope import Access, Scope
from backstory.erasure.delete import delete, dry_run
from backstory.erasure.models import DeleteRequest, DeleteResponse
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("delete", needs=Access.WRITE, statuses=(200, 202))
def handler(request: DeleteRequest, scope: Scope) -> DeleteResponse:
    """Erase an actor's data, or part of it, with everything that was made from it.

    It cannot be undone. A deletion too large for one call answers 202, and ends in the background.
    """
    return dry_run(scope, request, KINDS) if request.dry_run else delete(scope, request, request.reason, KINDS)
