from backstory.base.scope import Access, NamespaceScope
from backstory.feed.models import ChangePage, ListChangesRequest
from backstory.feed.reading import list_changes
from backstory.web.operation import operation


@operation("list_changes", needs=Access.READ)
def handler(request: ListChangesRequest, scope: NamespaceScope) -> ChangePage:
    """Read what has happened to a namespace's memory, or to one actor's.

    Changes hold ids and no text. They are kept for 7 days, and an older cursor gets 409 with the code `cursor_expired`.
    """
    return list_changes(scope, request)
