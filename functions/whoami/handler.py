from pydantic import BaseModel, Field

from backstory.base.fields import Request
from backstory.base.scope import Access, Caller
from backstory.web.operation import operation


class Identity(BaseModel):
    key_id: str
    role: str = Field(description="`read`, `write` or `admin`.")
    namespace: str | None = Field(description="Null for the admin key.")
    actor_id: str | None = Field(description="Null unless the key is bound to an actor.")
    may_include: list[str] = Field(description="The other actors that a bound key may name in `include`.")
    may_search_actors: bool


@operation("whoami", needs=Access.READ)
def handler(request: Request, caller: Caller) -> Identity:
    """Say what the calling key may do, and where."""
    return Identity(
        key_id=caller.key_id,
        role=caller.access.name.lower(),
        namespace=caller.namespace,
        actor_id=caller.actor_id,
        may_include=sorted(caller.may_include),
        may_search_actors=caller.may_search_actors or caller.access is Access.ADMIN,
    )
