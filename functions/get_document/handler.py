from backstory.base.scope import Access, Scope
from backstory.documents import store
from backstory.documents.models import Document, DocumentRequest
from backstory.web.operation import operation


@operation("get_document", needs=Access.READ)
def handler(request: DocumentRequest, scope: Scope) -> Document:
    """Read one document."""
    return store.get(scope, request.document_id)
