from backstory.base.paging import PageRequest
from backstory.base.scope import Access, Caller
from backstory.namespaces import store
from backstory.namespaces.models import NamespacePage
from backstory.reprocessing.namespace_changes import with_progress
from backstory.web.operation import operation


@operation("list_namespaces", needs=Access.ADMIN)
def handler(request: PageRequest, caller: Caller) -> NamespacePage:
    """List the namespaces by name."""
    page = store.list_namespaces(request)
    page.namespaces = list(map(with_progress, page.namespaces))
    return page
