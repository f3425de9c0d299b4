"""For a kind whose items are each one message outside any session and one memory, under a name that its caller chose.

Such an item is replaced whole by its name, so it cannot be corrected, and an export lists it by name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from backstory.db.connection import Connection
from backstory.kinds.erasing import Scan, Selection
from backstory.namespaces.actors import Actor


@dataclass(frozen=True)
class Naming:
    memory_kind: str
    column: str
    """The column of `memories` that holds the name, with a unique index on the actor and this column."""
    put_operation: str
    """The operation that stores or replaces an item."""
    selector: str
    """The field of a selector that lists such names."""
    select: Callable[[Scan, Sequence[str]], Selection]
    name_in: Callable[[dict[str, Any], UUID, UUID], str | None]
    """Gives the name, from a message's body, id and event id. None if the message is not of this kind."""
    is_taken: Callable[[Connection, Actor, str], bool]
