from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.registry import KINDS
from backstory.sessions import lifecycle
from backstory.sessions.models import SessionPopRequest, SessionPopResponse
from backstory.web.operation import operation


@operation("session_pop", needs=Access.WRITE)
def handler(request: SessionPopRequest, scope: Scope) -> SessionPopResponse:
    """Undo the newest message.

    What was made from it goes too, and a fact that it superseded is current again.
    """
    return lifecycle.pop(open_storage(scope, KINDS), request)
