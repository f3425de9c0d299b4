from backstory.base.preloading import preload
from backstory.base.scope import Access, Scope
from backstory.providers import builtin
from backstory.search.models import SearchRequest, SearchResponse
from backstory.search.search import search
from backstory.text import terms
from backstory.web.operation import operation


@operation("search", needs=Access.READ)
def handler(request: SearchRequest, scope: Scope) -> SearchResponse:
    """Find the actor's memories that best answer a question."""
    return search(scope, request)


preload(__name__, builtin.load, terms.load)
