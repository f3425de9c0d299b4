"""The one place that chooses where sessions and profiles are kept."""

from collections.abc import Sequence

from backstory.backend.postgres import PostgresSessions
from backstory.base.scope import Scope
from backstory.kinds.kind import Kind
from backstory.sessions.storage import SessionStorage


def open_storage(scope: Scope, kinds: Sequence[Kind] = ()) -> SessionStorage:
    """The storage for one request. `pop` and `delete` need the kinds, to reach what was made from a message."""
    return PostgresSessions(scope, kinds)
