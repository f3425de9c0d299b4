from backstory.base.scope import Access, NamespaceScope
from backstory.history.models import EventPage, StatusRequest
from backstory.history.status import status
from backstory.web.operation import operation


@operation("status", needs=Access.READ)
def handler(request: StatusRequest, scope: NamespaceScope) -> EventPage:
    """Say what became of calls to `add`, newest first."""
    return status(scope, request)
