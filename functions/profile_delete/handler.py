from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.profile.models import ProfileDeleteRequest, ProfileDeleteResponse
from backstory.web.operation import operation


@operation("profile_delete", needs=Access.WRITE)
def handler(request: ProfileDeleteRequest, scope: Scope) -> ProfileDeleteResponse:
    """Delete one or all of the actor's own profile entries, or of one session's."""
    return open_storage(scope).delete_entries(request)
