from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.ingest.rewinding import SessionRewindRequest, SessionRewindResponse, rewind
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("session_rewind", needs=Access.WRITE)
def handler(request: SessionRewindRequest, scope: Scope) -> SessionRewindResponse:
    """Undo every message after one, for an edit or a regenerated answer.

    It does what `session_pop` would do for each of them, and then adds `turns`. Both happen, or neither.
    """
    return rewind(open_storage(scope, KINDS), request)
