from backstory.base.scope import Access, NamespaceScope
from backstory.namespaces.usage import UsageRequest, UsageResponse, report
from backstory.web.operation import operation


@operation("usage", needs=Access.ADMIN)
def handler(request: UsageRequest, scope: NamespaceScope) -> UsageResponse:
    """Count a namespace's calls to hosted models and their tokens, by day, model and purpose."""
    return report(scope, request)
