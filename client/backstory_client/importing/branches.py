"""A chat app keeps a conversation as a tree, in which edits and regenerated answers are branches."""

from collections.abc import Callable, Mapping
from datetime import datetime

from backstory_client.importing.entries import BadRecordError


def live_branch(
    parents: Mapping[str, str | None], leaf: str | None, written: Callable[[str], datetime | None]
) -> list[str]:
    """The ids from the root to the message that the user last saw. That is `leaf`, or else the newest."""

    def age(node: str) -> float:
        return moment.timestamp() if (moment := written(node)) else 0

    if leaf not in parents:
        inner = set(parents.values())
        leaf = max((node for node in reversed(list(parents)) if node not in inner), key=age, default=None)
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents:
        if leaf in path:
            raise BadRecordError("has a message that is its own ancestor")
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
