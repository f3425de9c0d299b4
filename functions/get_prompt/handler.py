from backstory.base.scope import Access, Scope
from backstory.context.models import GetPromptRequest, GetPromptResponse
from backstory.context.past import get_prompt
from backstory.web.operation import operation


@operation("get_prompt", needs=Access.READ)
def handler(request: GetPromptRequest, scope: Scope) -> GetPromptResponse:
    """Show what `context` gave for a past reply, with its settings and reasons.

    It lacks whatever has been erased since, and the lines of actors that this key may not include.
    """
    return get_prompt(scope, request)
