from backstory.base.scope import Access, Caller
from backstory.namespaces.models import Namespace, UpdateNamespaceRequest
from backstory.reprocessing import namespace_changes
from backstory.web.operation import operation


@operation("update_namespace", needs=Access.ADMIN)
def handler(request: UpdateNamespaceRequest, caller: Caller) -> Namespace:
    """Change a namespace's configuration or state.

    A new embedding model or language rebuilds the search index in the background, while the old one serves.
    """
    return namespace_changes.update(request)
