from backstory.base.preloading import preload
from backstory.base.scope import Access, Scope
from backstory.context import tokens
from backstory.context.assembly import build_context
from backstory.context.models import ContextRequest, ContextResponse
from backstory.providers import builtin
from backstory.registry import KINDS
from backstory.text import terms
from backstory.web.operation import operation


@operation("context", needs=Access.READ)
def handler(request: ContextRequest, scope: Scope) -> ContextResponse:
    """Build the next prompt: the profile, a summary, recent turns and memories, within a budget of tokens.

    Send the user's turn as `turns` or in `history`, or add it first. `messages`, and `system` if the format has one,
    can go to the model as they are.
    """
    return build_context(scope, request, KINDS)


preload(__name__, builtin.load, terms.load, lambda: tokens.estimate("ready"))
