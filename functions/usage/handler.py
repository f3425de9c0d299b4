from backstory.base.scope import Access, NamespaceScope
from backstory.namespaces.usage import UsageRequest, UsageResponse, report
from backstory.web.operation import operation


@operation("usage", needs=Access.ADMIN)
def handler(request: UsageRequest, scope: NamespaceScope) -> UsageResponse:
    """Count a namespace's calls to hosted models and their tokens, by day, model and purpose.

    The built-in embedder has no provider to pay, and is not counted.
    """
    return report(scope, request)
