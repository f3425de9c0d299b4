from backstory.base.scope import Access, Scope
from backstory.profile import store
from backstory.profile.models import ProfileGetRequest, ProfilePage
from backstory.web.operation import operation


@operation("profile_get", needs=Access.READ)
def handler(request: ProfileGetRequest, scope: Scope) -> ProfilePage:
    """Read profile entries, in order of key."""
    return store.get_entries(scope, request)
