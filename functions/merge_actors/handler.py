from backstory.base.scope import Access, NamespaceScope
from backstory.portability.merge import MergeRequest, MergeResponse, merge_actors
from backstory.registry import KINDS
from backstory.web.operation import operation


@operation("merge_actors", needs=Access.WRITE, statuses=(200, 202))
def handler(request: MergeRequest, scope: NamespaceScope) -> MergeResponse:
    """Move all of one actor's data to another, as when a visitor signs in.

    It needs a key that is bound to no actor, and cannot be undone. Where both have a session, a profile key or a
    document with the same id, the source's becomes `<id>~2`.
    """
    return merge_actors(scope, request, KINDS)
