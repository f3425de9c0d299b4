"""A chat app keeps a conversation as a tree, in which edits and regenerated answers are branches."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from backstory_client.importing.entries import (
    NO_TEXT,
    OFF_BRANCH,
    BadRecordError,
    Entry,
    Found,
    LeftOut,
    Problem,
    dated,
    time_of,
)

Said = tuple[str, str, list[LeftOut]]
"""A message's role and text, and what was left out of it."""


@dataclass(frozen=True)
class Tree:
    messages: Mapping[str, dict[str, Any]]
    """The messages by id. A message that has no id is keyed by "#" and its index."""
    parents: Mapping[str, str | None]
    leaf: str | None
    time_field: str

    def read(self, conversation: Entry, said_in: Callable[[dict[str, Any]], Said]) -> Iterator[Found]:
        """The live branch's turns. `conversation` gives their session, their metadata and the time to start from."""
        branch = live_branch(self.parents, self.leaf, lambda node: time_of(self.messages[node], self.time_field))
        yield LeftOut(OFF_BRANCH, len(self.messages) - len(branch))
        moment = conversation.turn.get("occurred_at")
        for number, node in enumerate(branch, 1):
            place = f"{conversation.position}, message {number}"
            try:
                moment = time_of(self.messages[node], self.time_field) or moment
                role, text, left_out = said_in(self.messages[node])
            except BadRecordError as error:
                yield Problem(place, str(error))
                continue
            yield from left_out
            turn, source_id = dated({"role": role, "content": text}, moment), None if node.startswith("#") else node
            yield (
                replace(conversation, position=place, turn=turn, source_id=source_id)
                if text.strip()
                else LeftOut(NO_TEXT)
            )


def live_branch(
    parents: Mapping[str, str | None], leaf: str | None, written: Callable[[str], datetime | None]
) -> list[str]:
    """The ids from the root to the message that the user last saw, which is `leaf` or else the newest leaf."""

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
