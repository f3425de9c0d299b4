from backstory.base.scope import Access, Scope
from backstory.profile.models import StandingRequest, StandingResponse
from backstory.profile.standing import get_standing
from backstory.web.operation import operation


@operation("get_standing", needs=Access.READ)
def handler(request: StandingRequest, scope: Scope) -> StandingResponse:
    """Read the standing picture: the lasting things that the user has said, which `context` puts in each prompt."""
    return get_standing(scope, request)
