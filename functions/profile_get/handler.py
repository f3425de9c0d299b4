from backstory.backend import open_storage
from backstory.base.scope import Access, Scope
from backstory.profile.models import ProfileGetRequest, ProfilePage
from backstory.web.operation import operation


@operation("profile_get", needs=Access.READ)
def handler(request: ProfileGetRequest, scope: Scope) -> ProfilePage:
    """Read profile entries, in order of key."""
    return open_storage(scope).get_entries(request)
