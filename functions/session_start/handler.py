from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.sessions import lifecycle
from backstory.sessions.models import SessionStartRequest, SessionStartResponse
from backstory.web.operation import operation


@operation("session_start", needs=Access.WRITE)
def handler(request: SessionStartRequest, scope: Scope) -> SessionStartResponse:
    """Get or create a session, with the handoff of the one before.

    It never reopens a session, and `add` does not need it.
    """
    return lifecycle.start(open_storage(scope), request)
