from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.sessions import lifecycle
from backstory.sessions.models import SessionClearResponse, SessionRequest
from backstory.web.operation import operation


@operation("session_clear", needs=Access.WRITE)
def handler(request: SessionRequest, scope: Scope) -> SessionClearResponse:
    """Start a session's history and summaries afresh.

    The messages stay searchable. To erase them, use `session_delete`.
    """
    return lifecycle.clear(open_storage(scope), request)
