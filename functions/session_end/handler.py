from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.sessions import lifecycle
from backstory.sessions.models import SessionEndRequest, SessionEndResponse
from backstory.web.operation import operation


@operation("session_end", needs=Access.WRITE)
def handler(request: SessionEndRequest, scope: Scope) -> SessionEndResponse:
    """Close a session and leave a handoff for the next one.

    The session's profile entries end with it. It still takes late turns, and a repeat returns the stored handoff.
    """
    return lifecycle.end(open_storage(scope), request)
