from backstory.base.preloading import preload
from backstory.base.scope import Access, Scope
from backstory.corrections.models import UpdateMemoryRequest
from backstory.corrections.update import update
from backstory.memories.models import Memory
from backstory.providers import builtin
from backstory.registry import KINDS
from backstory.text import terms
from backstory.web.operation import operation


@operation("update_memory", needs=Access.WRITE)
def handler(request: UpdateMemoryRequest, scope: Scope) -> Memory:
    """Reword or retract a statement or a fact, or put it in the standing picture or take it out.

    The wrong words leave later prompts, with their copies and the assistant's echoes. History is untouched.
    """
    return update(scope, request, KINDS)


preload(__name__, builtin.load, terms.load)
