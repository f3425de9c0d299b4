from backstory.access import keys
from backstory.access.keys import KeyPage, ListKeysRequest
from backstory.base.scope import Access, NamespaceScope
from backstory.web.operation import operation


@operation("list_keys", needs=Access.ADMIN)
def handler(request: ListKeysRequest, scope: NamespaceScope) -> KeyPage:
    """List a namespace's keys, without their secrets."""
    return keys.list_keys(scope, request)
