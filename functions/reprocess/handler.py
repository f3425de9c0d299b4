from backstory.base.scope import Access, NamespaceScope
from backstory.reprocessing.reprocess import ReprocessRequest, ReprocessResponse, reprocess
from backstory.web.operation import operation


@operation("reprocess", needs=Access.ADMIN)
def handler(request: ReprocessRequest, scope: NamespaceScope) -> ReprocessResponse:
    """Index, embed or read stored turns again, in the background.

    Search goes on serving. The namespace's `rebuilding` shows how far the new index is, and `status` follows facts.
    """
    return reprocess(scope, request)
