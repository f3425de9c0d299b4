from backstory.base.scope import Access, Caller
from backstory.namespaces import store
from backstory.namespaces.models import InitRequest, Namespace
from backstory.reprocessing.namespace_changes import with_progress
from backstory.web.operation import operation


@operation("init", needs=Access.ADMIN)
def handler(request: InitRequest, caller: Caller) -> Namespace:
    """Create a namespace. One that exists comes back unchanged."""
    return with_progress(store.init(request))
