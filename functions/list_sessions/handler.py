from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.sessions import reading
from backstory.sessions.models import ListSessionsRequest, SessionPage
from backstory.web.operation import operation


@operation("list_sessions", needs=Access.READ)
def handler(request: ListSessionsRequest, scope: Scope) -> SessionPage:
    """List an actor's sessions, latest activity first."""
    return reading.list_sessions(open_storage(scope), request)
