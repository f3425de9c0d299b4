from backstory.actor_search.search import search_actors
from backstory.base.preloading import preload
from backstory.base.scope import Access, NamespaceScope
from backstory.providers import builtin
from backstory.search.models import SearchActorsRequest, SearchResponse
from backstory.text import terms
from backstory.web.operation import operation


@operation("search_actors", needs=Access.READ)
def handler(request: SearchActorsRequest, scope: NamespaceScope) -> SearchResponse:
    """Find the best memories among all of a namespace's actors, at most three of each.

    It needs the admin key, or a key that was made with `may_search_actors`.
    """
    return search_actors(scope, request)


preload(__name__, builtin.load, terms.load)
