from backstory.base.scope import Access, Scope
from backstory.documents import store
from backstory.documents.models import PutDocumentRequest, PutDocumentResponse
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("put_document", needs=Access.WRITE, statuses=(202,))
def handler(request: PutDocumentRequest, scope: Scope) -> PutDocumentResponse:
    """Store a document or note.

    It replaces the one with the same id, whose text is erased.
    """
    return store.put(scope, request, KINDS)
