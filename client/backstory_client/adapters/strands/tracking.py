"""Tells what the application and the model did to an agent's messages from what Strands did to make room."""

from copy import deepcopy
from typing import Any
from uuid import uuid4

from strands.types.content import Message

from backstory_client.adapters.holding import Held, Removal, taken_back, with_trimmed


def id_of(message: Message) -> str:
    return message.get("tracking_id", "")


class Tracker:
    def __init__(self, keep_removed: bool) -> None:
        self.start = Removal()
        self.summaries: set[str] = set()
        """The messages that Strands put in by itself."""
        self._keep_removed, self._times_trimmed = keep_removed, 0
        self._announced: set[str] = set()
        self._settled: set[str] = set()
        """Stored messages that a context manager may shorten, or merge with a summary."""
        self._at_last_end: dict[str, object] = {}
        self._at_last_call: dict[str, object] = {}

    def announce(self, message: Message) -> None:
        self._announced.add(id_of(message))

    def run_begins(self, agent: Any) -> None:
        for message in agent.messages:
            message.setdefault("tracking_id", str(uuid4()))
        present = {id_of(message): message["content"] for message in agent.messages}
        was_trimmed = agent.conversation_manager.removed_message_count != self._times_trimmed
        self._announced = set(self._at_last_end if was_trimmed else present) - self.summaries
        self._settled = {
            name for name in self._settled if name in present and present[name] == self._at_last_end.get(name)
        }
        replies = {id_of(message) for message in agent.messages if message["role"] == "assistant"}
        removed = taken_back(list(self._at_last_end), present, replies, self._keep_removed or was_trimmed)
        # A removal that the last run could not pass on is still to be made.
        pending = [name for name in self.start.removed if name not in present]
        self.start, self._at_last_call = Removal([*pending, *self._at_last_end], [*pending, *removed]), {}

    def model_is_called(self, agent: Any, sent: list[Message]) -> list[Held]:
        self._at_last_call = self._contents(agent)
        # Middleware that rebuilds the messages may leave their ids out.
        own = agent.messages if len(sent) == len(agent.messages) else sent
        shown = {id_of(message) or id_of(original): message for message, original in zip(sent, own, strict=True)}
        return self._held(agent, {name: message for name, message in shown.items() if name not in self._settled})

    def run_ends(self, agent: Any) -> list[Held]:
        """Only what has changed since the model's last call is given, since that may have been masked."""
        self.note_end(agent)
        seen = self._at_last_call
        return self._held(agent, {id_of(m): m for m in agent.messages if seen and seen.get(id_of(m)) != m["content"]})

    def note_end(self, agent: Any) -> None:
        self._at_last_end, self._times_trimmed = self._contents(agent), agent.conversation_manager.removed_message_count

    def were_stored(self, agent: Any, held: list[Held]) -> None:
        if agent.context_manager:
            self._settled.update(one.id for one in held)

    def _contents(self, agent: Any) -> dict[str, object]:
        self.summaries = set(map(id_of, agent.messages)) - self._announced
        return {id_of(m): deepcopy(m["content"]) for m in agent.messages if id_of(m) in self._announced}

    def _held(self, agent: Any, shown: dict[str, Message]) -> list[Held]:
        def held(name: str) -> Held:
            if name not in shown:
                return Held(name)
            content = [block for block in shown[name]["content"] if "cachePoint" not in block]
            return Held(name, {"role": shown[name]["role"], "content": content})

        return with_trimmed([held(name) for name in map(id_of, agent.messages) if name in self._announced], self.start)
