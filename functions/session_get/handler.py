from backstory.backend import open_storage
from backstory.base.errors import ForbiddenError
from backstory.base.scope import Access, Scope
from backstory.sessions import reading
from backstory.sessions.models import SessionGetRequest, SessionGetResponse
from backstory.web.operation import operation


@operation("session_get", needs=Access.READ)
def handler(request: SessionGetRequest, scope: Scope) -> SessionGetResponse:
    """Read a session's history within a budget.

    If it is longer than `limit_chars`, a summary stands for its oldest part. No message is removed.
    """
    if request.fallback_model:
        scope.caller.require(Access.WRITE, "fallback_model")
        # An end user holds the token, and could choose the dearest model of any provider.
        if scope.caller.is_token:
            raise ForbiddenError("Authorization: fallback_model needs a key; give the namespace a chat model instead")
    return reading.get_session(open_storage(scope), request)
