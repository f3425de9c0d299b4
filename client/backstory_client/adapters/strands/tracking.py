"""Tells what the application and the model did to an agent's messages from what Strands did to make room."""

from copy import deepcopy
from typing import Any
from uuid import uuid4

from strands.types.content import Message

from backstory_client.adapters.removals import taken_back

Held = tuple[str, str, list[Any]]
"""A message's id, role and content."""


def id_of(message: Message) -> str:
    return message.get("tracking_id", "")


class Tracker:
    def __init__(self, keep_removed: bool) -> None:
        self.removed: list[str] = []
        """The ids that the application has taken back, until the service has been told."""
        self.was_emptied = False
        self.unsent: set[str] = set()
        """The ids of messages that are not the session's turns, such as Strands' summaries."""
        self._keep_removed, self._times_trimmed = keep_removed, 0
        self._announced: set[str] = set()
        self._at_last_end: dict[str, object] = {}
        self._at_last_call: dict[str, object] = {}
        self._held: list[Held] = []
        self._settled: dict[str, Held] = {}
        """Messages as they were before a context manager could shorten them, or merge them with a summary."""

    def announce(self, message: Message) -> None:
        self._announced.add(id_of(message))

    def run_begins(self, agent: Any) -> None:
        for message in agent.messages:
            if not id_of(message):
                message["tracking_id"] = str(uuid4())
        present = {id_of(message): message["content"] for message in agent.messages}
        was_trimmed = agent.conversation_manager.removed_message_count != self._times_trimmed
        self._announced = set(self._at_last_end if was_trimmed else present) - self.unsent
        self._settled = {
            name: held for name, held in self._settled.items() if present.get(name, ()) == self._at_last_end.get(name)
        }
        replies = {id_of(message) for message in agent.messages if message["role"] == "assistant"}
        removed = taken_back(list(self._at_last_end), present, replies, self._keep_removed or was_trimmed)
        self.removed = [*(name for name in self.removed if name not in present), *removed]
        self.was_emptied |= 0 < len(removed) == len(self._at_last_end)
        self._held = []

    def model_is_called(self, agent: Any, sent: list[Message]) -> tuple[list[int], list[Held]]:
        """The indexes of the messages that are the session's turns, and those messages."""
        self._at_last_call = self._contents(agent)
        # Middleware that rebuilds the messages may leave their ids out.
        own = agent.messages if len(sent) == len(agent.messages) else sent
        ids = [id_of(message) or id_of(original) for message, original in zip(sent, own, strict=True)]
        places = [place for place, name in enumerate(ids) if name in self._announced]
        self._held = [self._settled.get(ids[at]) or (ids[at], sent[at]["role"], sent[at]["content"]) for at in places]
        self._settle(agent, self._held)
        return places, self._held

    def run_ends(self, agent: Any) -> list[Held]:
        """The messages to store. Unchanged ones stay as the model last got them, since middleware may mask them."""
        self.note_end(agent)
        if not self._held:
            return []
        changed = (m for m in agent.messages if self._at_last_call.get(id_of(m)) != m["content"])
        held = [(id_of(m), m["role"], m["content"]) for m in changed if id_of(m) in self._announced]
        self._settled = {name: one for name, one in self._settled.items() if all(name != new[0] for new in held)}
        self._settle(agent, held)
        return list({one[0]: one for one in (*self._held, *held)}.values())

    def note_end(self, agent: Any) -> None:
        self._at_last_end, self._times_trimmed = self._contents(agent), agent.conversation_manager.removed_message_count

    def _settle(self, agent: Any, held: list[Held]) -> None:
        if agent.context_manager:
            self._settled |= {one[0]: deepcopy(one) for one in held if one[0] not in self._settled}

    def _contents(self, agent: Any) -> dict[str, object]:
        """Copies of the messages' contents, so that a change in place shows. A copy that still fits is reused."""
        self.unsent = set(map(id_of, agent.messages)) - self._announced
        copies = self._at_last_end | self._at_last_call
        contents = ((id_of(m), m["content"]) for m in agent.messages if id_of(m) in self._announced)
        return {name: copies[name] if copies.get(name) == one else deepcopy(one) for name, one in contents}
