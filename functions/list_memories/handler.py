from backstory.base.scope import Access, Scope
from backstory.memories.models import ListMemoriesRequest, MemoryPage
from backstory.memories.reading import list_memories
from backstory.web.operation import operation


@operation("list_memories", needs=Access.READ)
def handler(request: ListMemoriesRequest, scope: Scope) -> MemoryPage:
    """List the actor's memories, newest first."""
    return list_memories(scope, request)
