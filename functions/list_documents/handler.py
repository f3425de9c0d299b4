from backstory.base.scope import Access, Scope
from backstory.documents import store
from backstory.documents.models import DocumentPage, ListDocumentsRequest
from backstory.web.operation import operation


@operation("list_documents", needs=Access.READ)
def handler(request: ListDocumentsRequest, scope: Scope) -> DocumentPage:
    """List an actor's documents, without their text."""
    return store.list_documents(scope, request)
