"""Records an agent's messages, resumes its session, and adds memory to each call of its model."""

from collections.abc import AsyncGenerator
from copy import deepcopy
from typing import Any, Unpack

from strands import Agent
from strands.hooks import AfterInvocationEvent, BeforeInvocationEvent, MessageAddedEvent
from strands.middleware import InvokeModelContext, InvokeModelStage
from strands.plugins import Plugin

from backstory_client.adapters import read_messages
from backstory_client.adapters.edits import edited, with_text
from backstory_client.adapters.history import History
from backstory_client.adapters.settings import Options, Settings
from backstory_client.adapters.shrinking import Turn
from backstory_client.adapters.strands.tracking import Held, Tracker, id_of
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun
from backstory_client.errors import ConfigurationError
from backstory_client.exchange import Flow


class BackstoryPlugin(Plugin):
    """Serves one session and one agent."""

    name = "backstory"

    def __init__(
        self,
        client: AnyClient,
        *,
        session_id: str,
        actor_id: str | None = None,
        keep_removed: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        self._client, self._api, self._settings = client, Flows(client), Settings(**options)
        self._scope: dict[str, Any] = {"actor_id": actor_id, "session_id": session_id}
        self._history, self._tracker = History(self._api, self._scope, self._settings, _turn), Tracker(keep_removed)
        self._is_attached = self._has_begun = False
        self._converted: list[Any] = []
        """The contents of a resumed session that was stored in another format. They are not sent back."""

    def init_agent(self, agent: Agent) -> None:
        if self._is_attached:
            raise ConfigurationError("A BackstoryPlugin serves one agent. Make another for the next.")
        self._is_attached = True
        agent.hooks.add_callback(BeforeInvocationEvent, self._begin)
        agent.hooks.add_callback(MessageAddedEvent, lambda event: self._tracker.announce(event.message))
        agent.hooks.add_callback(AfterInvocationEvent, self._finish)
        agent.add_middleware(InvokeModelStage, self._call_model)

    async def resume(self, agent: Agent) -> None:
        """Give an agent with no messages those of the session. Its first run does so too."""
        await arun(self._client, self._resume(agent))

    async def _begin(self, event: BeforeInvocationEvent) -> None:
        if not self._has_begun:
            await arun(self._client, self._settings.unless_outage(self._resume(event.agent), None))
        self._tracker.run_begins(event.agent)

    async def _call_model(self, call: InvokeModelContext, call_next: Any) -> AsyncGenerator[Any, None]:
        call = await arun(self._client, self._settings.unless_outage(self._with_memory(call), call))
        async for event in call_next(call):
            yield event

    async def _finish(self, event: AfterInvocationEvent) -> None:
        if held := self._tracker.run_ends(event.agent):
            await arun(self._client, self._settings.unless_outage(self._store(held), None))

    def _store(self, held: list[Held]) -> Flow[None]:
        yield from self._history.store(held, **self._options())
        self._tracker.removed, self._tracker.was_emptied = [], False

    def _options(self) -> dict[str, Any]:
        # To empty the list is to start a new conversation, and not to take the last one back.
        return {"mode": "tracked", "removed": self._tracker.removed, "clear": self._tracker.was_emptied}

    def _with_memory(self, call: InvokeModelContext) -> Flow[InvokeModelContext]:
        messages: list[Any] = list(call.messages)
        # Strands makes these trailing blocks anew for each call, so they are not stored.
        passing = messages[-1]["content"][-call.dynamic_trailing_blocks :] if call.dynamic_trailing_blocks else []
        if passing:
            messages[-1] = messages[-1] | {"content": messages[-1]["content"][: -len(passing)]}
        places, held = self._tracker.model_is_called(call.agent, messages)
        if not held:
            return call
        # The service shows originals in place of converted messages, so that it can cut them and omit erased ones.
        converted = len(self._converted)
        if shows_trimmed := 0 < converted == places[0] and _contents(messages[:converted]) == self._converted:
            messages, places = messages[converted:], [place - converted for place in places]
        changes = yield from self._history.changes(held, "bedrock", shows_trimmed=shows_trimmed, **self._options())
        self._tracker.removed, self._tracker.was_emptied = [], False
        messages = edited(messages, places, changes.edits, "bedrock")
        if passing:
            messages[-1] = messages[-1] | {"content": [*messages[-1]["content"], *passing]}
        return call.replace(messages=messages, system_prompt=with_text(call.system_prompt, changes.system, "bedrock"))

    def _resume(self, agent: Agent) -> Flow[None]:
        if not (self._has_begun or agent.messages):
            items = yield from read_messages(self._api, self._scope)
            messages: list[Any] = [{"tracking_id": str(item.message_id)} | item.message for item in items]
            if not all(map(_is_converse, messages)):
                request = {**self._scope, "max_tokens": self._settings.for_context["max_tokens"], "preview": True}
                prompt = yield from self._api.context(strategy="truncate", format="bedrock", **request)
                messages = [one | {"tracking_id": f"converted-{at}"} for at, one in enumerate(prompt.messages)]
                self._converted, self._tracker.unsent = deepcopy(_contents(messages)), set(map(id_of, messages))
            agent.messages = messages
            self._tracker.run_begins(agent)
            agent.conversation_manager.apply_management(agent)
            self._tracker.note_end(agent)
        self._has_begun = True


def _contents(messages: list[Any]) -> list[Any]:
    return [message["content"] for message in messages]


def _turn(held: Held) -> Turn:
    name, role, content = held
    return {"role": role, "content": [block for block in content if "cachePoint" not in block], "tracking_id": name}


def _is_converse(turn: Turn) -> bool:
    blocks = turn.get("content")
    is_untyped = isinstance(blocks, list) and not any("type" in block for block in blocks)
    return is_untyped and turn.get("role") in ("user", "assistant")
