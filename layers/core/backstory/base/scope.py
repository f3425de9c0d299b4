"""The one place where a request is checked against the caller's key."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from backstory.base.errors import ForbiddenError


class Access(IntEnum):
    READ = 1
    WRITE = 2
    ADMIN = 3


@dataclass(frozen=True)
class Caller:
    key_id: str
    access: Access
    namespace: str | None = None
    actor_id: str | None = None
    namespace_key: int | None = None
    may_include: frozenset[str] = frozenset()
    """The other actors that a bound caller may name in `include`."""
    may_search_actors: bool = False

    @property
    def is_token(self) -> bool:
        return self.key_id.startswith("jwt:")

    def require(self, access: Access, purpose: str) -> None:
        if self.access < access:
            needed = "the admin key" if access is Access.ADMIN else "a key with the role write"
            raise ForbiddenError(f"Authorization: {purpose} needs {needed}")

    def require_reach(self, namespace: object, actor_id: object) -> None:
        if self.namespace is not None and namespace not in (None, self.namespace):
            raise ForbiddenError("namespace: this key belongs to another namespace")
        if self.actor_id is not None and actor_id not in (None, self.actor_id):
            raise ForbiddenError("actor_id: this key is bound to another actor; leave actor_id out")

    def can_include(self, actor_id: str) -> bool:
        return self.actor_id is None or actor_id in self.may_include

    def require_own(self, namespace_key: int) -> None:
        """Refuse a deleted namespace's key, which the gateway may have cached while another took the same name."""
        if self.namespace_key not in (None, namespace_key):
            raise ForbiddenError("Authorization: this key's namespace was deleted")


@dataclass(frozen=True)
class Scope:
    """One actor's data, which the caller may reach."""

    namespace: str
    actor_id: str
    caller: Caller
    is_included: bool = False
    """True if the caller reads this actor through `include`, and may not see its history or its tools' results."""

    def __post_init__(self) -> None:
        self.caller.require_reach(self.namespace, self.actor_id)

    def including(self, actor_ids: Iterable[str]) -> list["Scope"]:
        """Scopes for reading these other actors, in order and once each. This scope's own actor is left out."""
        others = [actor_id for actor_id in dict.fromkeys(actor_ids) if actor_id != self.actor_id]
        if not all(map(self.caller.can_include, others)):
            raise ForbiddenError("include: this key may include only the actors in its may_include")
        reader = replace(self.caller, access=Access.READ, may_include=frozenset())
        return [
            Scope(self.namespace, actor_id, replace(reader, actor_id=actor_id), is_included=True) for actor_id in others
        ]


@dataclass(frozen=True)
class NamespaceScope:
    """A namespace that the caller may reach, narrowed to one actor if the request or the key names one."""

    namespace: str
    actor_id: str | None
    caller: Caller

    def __post_init__(self) -> None:
        self.caller.require_reach(self.namespace, self.actor_id)


ADMIN = Caller("admin", Access.ADMIN)
# IAM has already decided that a producer may send to the ingest queue, which lets it write to any namespace.
PRODUCER = Caller("ingest", Access.WRITE)
