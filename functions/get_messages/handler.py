from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.sessions import reading
from backstory.sessions.models import GetMessagesRequest, MessagePage
from backstory.web.operation import operation


@operation("get_messages", needs=Access.READ)
def handler(request: GetMessagesRequest, scope: Scope) -> MessagePage:
    """Read messages as they were sent, by session or by id."""
    return reading.get_messages(open_storage(scope), request)
