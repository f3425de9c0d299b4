from backstory.access import keys
from backstory.access.keys import CreatedKey, CreateKeyRequest
from backstory.base.scope import Access, NamespaceScope
from backstory.web.operation import operation


@operation("create_key", needs=Access.ADMIN)
def handler(request: CreateKeyRequest, scope: NamespaceScope) -> CreatedKey:
    """Create a key for one namespace, or for one actor in it."""
    return keys.create(scope, request)
