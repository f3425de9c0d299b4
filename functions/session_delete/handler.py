from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.erasure.models import DeleteResponse, SessionDeleteRequest
from backstory.erasure_rules.selector import Target
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("session_delete", needs=Access.WRITE, statuses=(200, 202))
def handler(request: SessionDeleteRequest, scope: Scope) -> DeleteResponse:
    """Erase a session, with its messages, its profile entries and everything that was made from them."""
    target = Target.model_validate({"selector": {"all": True}, "session_id": request.session_id})
    return open_storage(scope, KINDS).delete(target, request.reason)
