"""What happens before and after one call of a model, in any vendor's format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from backstory_client.adapters.edits import edited, is_question, with_text
from backstory_client.adapters.history import History
from backstory_client.adapters.settings import Settings
from backstory_client.adapters.shrinking import Turn
from backstory_client.base import Flows
from backstory_client.client import AnyClient
from backstory_client.exchange import Flow
from backstory_client.wrapping.replies import plain

_MODES = {None: "cautious", "app": "shared", "stored": "latest"}
_SYSTEM_ROLES = ("system", "developer")


@dataclass(frozen=True)
class Call:
    request: dict[str, Any]
    """The vendor's request, with memory added."""
    record: Callable[[list[Turn]], Flow[None]]
    """Stores the reply."""


class Conversation:
    def __init__(self, memory: AnyClient, scope: dict[str, Any], settings: Settings, kept_by: str | None) -> None:
        self.memory, self._settings, self._kept_by = memory, settings, kept_by
        self._history = History(Flows(memory), scope, settings)

    def begin(self, request: dict[str, Any], format: str) -> Flow[Call]:
        given = request.get("input" if format == "responses" else "messages") or []
        messages = [{"role": "user", "content": given}] if isinstance(given, str) else list(map(plain, given))
        places, mode = self._spoken(messages, _provider_has_history(request))
        held = [messages[place] for place in places]
        if mode == "latest" and held and is_question(held[-1]):
            # Drop the cursor, so that the same question asked again is a new turn.
            self._history.forget()

        def record(reply: list[Turn]) -> Flow[None]:
            if held and reply:
                yield from self._settings.unless_outage(self._history.store([*held, *reply], mode=mode), None)

        if held:
            adding = self._with_memory(request, format, messages, places, mode)
            request = yield from self._settings.unless_outage(adding, request)
        return Call(request, record)

    def _spoken(self, messages: list[Turn], is_only_new: bool) -> tuple[list[int], str]:
        """The indexes of the messages to record, and the history mode."""
        places = [place for place, message in enumerate(messages) if message.get("role") not in _SYSTEM_ROLES]
        asked = next((place for place in reversed(places) if is_question(messages[place])), 0)
        if is_only_new:
            return places, "latest"
        if self._kept_by == "stored":
            # Any messages before the question are examples, and are not recorded.
            return [place for place in places if place >= asked], "latest"
        has_reply = any(messages[place].get("role") != "user" for place in places if place < asked)
        return places, _MODES[self._kept_by] if has_reply or self._kept_by else "latest"

    def _with_memory(
        self, request: dict[str, Any], format: str, messages: list[Turn], places: list[int], mode: str
    ) -> Flow[dict[str, Any]]:
        changes = yield from self._history.changes([messages[place] for place in places], format, mode=mode)
        edits = [edit for edit in changes.edits if edit.prepend or not _provider_has_history(request)]
        prompt = edited(messages, places, edits, format)
        opening = next((at for at, one in enumerate(prompt) if one.get("role") not in _SYSTEM_ROLES), len(prompt))
        name = "instructions" if format == "responses" else "system"
        own = request.get(name) or ([] if format == "bedrock" else "")
        text = changes.system if own or opening else with_text(changes.instructions, changes.system, format)
        if text and format != "chat":
            request = request | {name: with_text(own, text, format)}
        elif text and opening:
            prompt[opening - 1] = prompt[opening - 1] | {
                "content": with_text(prompt[opening - 1]["content"], text, format)
            }
        elif text:
            prompt.insert(0, {"role": "system", "content": text})
        return request | {"input" if format == "responses" else "messages": prompt}


def _provider_has_history(request: dict[str, Any]) -> bool:
    return bool(request.get("previous_response_id") or request.get("conversation"))
