from importlib import import_module

from backstory.base import settings
from backstory.base.preloading import preload
from backstory.base.scope import Access, Scope
from backstory.context import tokens
from backstory.context.assembly import build_context
from backstory.context.models import ContextRequest, ContextResponse
from backstory.ingest.models import AddRequest
from backstory.providers import builtin
from backstory.reconciling.places import Reconciled
from backstory.text import terms
from backstory.web.operation import operation


@operation("context", needs=Access.READ)
def handler(request: ContextRequest, scope: Scope) -> ContextResponse:
    """Build the next prompt: the profile, a summary, recent turns and memories, within a budget of tokens.

    Send the user's turn as `turns` or in `history`, or add it first. `messages`, and `system` if the format has one,
    can go to the model as they are.
    """
    return build_context(scope, request, _reconcile)


def _reconcile(scope: Scope, request: AddRequest) -> Reconciled:
    # Undoing needs every kind, which a cold start for new turns should not wait for.
    from backstory.reconciling.reconcile import reconcile
    from backstory.registry import KINDS

    return reconcile(scope, request, KINDS, for_a_prompt=True)


def _load_for_a_snapshot() -> None:
    if settings.takes_snapshot():
        import_module("backstory.reconciling.reconcile")
        import_module("backstory.registry")


preload(__name__, builtin.load, terms.load, lambda: tokens.estimate("ready"), _load_for_a_snapshot)
