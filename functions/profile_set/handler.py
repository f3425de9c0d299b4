from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.profile.models import ProfileSetRequest, ProfileSetResponse
from backstory.web.operation import operation


@operation("profile_set", needs=Access.WRITE)
def handler(request: ProfileSetRequest, scope: Scope) -> ProfileSetResponse:
    """Save a value that `context` puts in every prompt, for the actor or for one session."""
    return open_storage(scope).set_entry(request)
