from backstory.base.scope import Access, Scope
from backstory.facts import corrections
from backstory.facts.corrections import UpdateMemoryRequest
from backstory.memories.models import Memory
from backstory.web.operation import operation


@operation("update_memory", needs=Access.WRITE)
def handler(request: UpdateMemoryRequest, scope: Scope) -> Memory:
    """Correct or retract a wrong fact. Its history is kept, and the statement behind it stays out of prompts."""
    return corrections.update(scope, request)
