from backstory.base.scope import Access, Caller
from backstory.erasure.delete import delete_namespace
from backstory.erasure.models import DeleteNamespaceRequest, DeleteResponse
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("delete_namespace", needs=Access.ADMIN, statuses=(200, 202))
def handler(request: DeleteNamespaceRequest, caller: Caller) -> DeleteResponse:
    """Erase a namespace, with its keys and every actor's data.

    The name is free again at once, and its deletion log stays.
    """
    return delete_namespace(caller, request, KINDS)
