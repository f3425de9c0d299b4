from backstory.base.scope import Access, NamespaceScope
from backstory.erasure.audit_log import list_deletions
from backstory.erasure.models import DeletionPage, ListDeletionsRequest
from backstory.web.operation import operation


@operation("list_deletions", needs=Access.ADMIN)
def handler(request: ListDeletionsRequest, scope: NamespaceScope) -> DeletionPage:
    """Read the audit log of deletions, also of a namespace that is gone."""
    return list_deletions(scope, request)
