from backstory.base.scope import Access, Scope
from backstory.registry import KINDS
from backstory.sessions import lifecycle
from backstory.sessions.models import SessionRewindRequest, SessionRewindResponse
from backstory.sessions.postgres import PostgresSessions
from backstory.web.operation import operation


@operation("session_rewind", needs=Access.WRITE)
def handler(request: SessionRewindRequest, scope: Scope) -> SessionRewindResponse:
    """Undo every message after one, for an edit or a regenerated answer.

    It does what `session_pop` would do for each of them.
    """
    return lifecycle.rewind(PostgresSessions(scope, KINDS), request)
