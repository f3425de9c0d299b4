from backstory.base.scope import Access, NamespaceScope
from backstory.namespaces import actors
from backstory.namespaces.models import ActorPage, ListActorsRequest
from backstory.web.operation import operation


@operation("list_actors", needs=Access.ADMIN)
def handler(request: ListActorsRequest, scope: NamespaceScope) -> ActorPage:
    """List a namespace's actors by id."""
    return actors.list_actors(scope, request)
