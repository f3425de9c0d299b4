from backstory.base.scope import Access, NamespaceScope
from backstory.reprocessing.retry import RetryRequest, RetryResponse, retry
from backstory.web.operation import operation


@operation("retry", needs=Access.ADMIN)
def handler(request: RetryRequest, scope: NamespaceScope) -> RetryResponse:
    """Queue failed events again, from the stage where they failed, and end other events' waits for a provider."""
    return retry(scope, request)
