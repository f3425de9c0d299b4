"""For a kind whose things are messages outside any session, each under a name that its caller chose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from backstory.db.connection import Connection
from backstory.kinds.erasing import Scan, Selection
from backstory.namespaces.actors import Actor


@dataclass(frozen=True)
class Naming:
    selector: str
    """The field of a selector that lists such names."""
    select: Callable[[Scan, Sequence[str]], Selection]
    name_in: Callable[[dict[str, Any], UUID, UUID], str | None]
    """Gives the name, from a message's body, id and event id. None if the message is not of this kind."""
    is_taken: Callable[[Connection, Actor, str], bool]
