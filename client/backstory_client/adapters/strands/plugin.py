"""Records an agent's messages, resumes its session, and adds memory to each call of its model."""

from collections.abc import AsyncGenerator
from typing import Any, Unpack

from strands import Agent
from strands.hooks import AfterInvocationEvent, BeforeInvocationEvent, MessageAddedEvent
from strands.middleware import InvokeModelContext, InvokeModelStage
from strands.plugins import Plugin
from strands.types.content import Message, SystemPrompt

from backstory_client.adapters.holding import Removal, is_question
from backstory_client.adapters.memory import Memory, Options, Settings, recall, text_in
from backstory_client.adapters.mirror import Mirror, Outlines, tracking_id_of
from backstory_client.adapters.slimming import Turn
from backstory_client.adapters.strands.tracking import Tracker, id_of
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun
from backstory_client.errors import BackstoryError, ConfigurationError
from backstory_client.exchange import Flow


class BackstoryPlugin(Plugin):
    """One session, for one agent."""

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
        self._client, self._settings = client, Settings(**options)
        scope = {"actor_id": actor_id, "session_id": session_id}
        self._mirror = Mirror(Flows(client), scope, self._settings.agent_id, Outlines())
        self._is_attached = self._has_begun = False
        self._tracker = Tracker(keep_removed)

    def init_agent(self, agent: Agent) -> None:
        if self._is_attached:
            raise ConfigurationError("A BackstoryPlugin serves one agent. Make another for the next.")
        self._is_attached = True
        agent.hooks.add_callback(BeforeInvocationEvent, self._begin)
        agent.hooks.add_callback(MessageAddedEvent, lambda event: self._tracker.announce(event.message))
        agent.hooks.add_callback(AfterInvocationEvent, self._finish)
        agent.add_middleware(InvokeModelStage, self._call_model)

    async def resume(self, agent: Agent) -> None:
        """Gives an agent with no messages the session's. Its first run does so too."""
        if not (self._has_begun or agent.messages):
            agent.messages = await arun(self._client, self._history())
            self._tracker.run_begins(agent)
            agent.conversation_manager.apply_management(agent)
            self._tracker.note_end(agent)
        self._has_begun = True

    async def _begin(self, event: BeforeInvocationEvent) -> None:
        try:
            await self.resume(event.agent)
        except BackstoryError as error:
            self._settings.tolerate(error)
        self._tracker.run_begins(event.agent)

    async def _call_model(self, call: InvokeModelContext, call_next: Any) -> AsyncGenerator[Any, None]:
        call = await arun(self._client, self._settings.unless_away(self._with_memory(call), call))
        async for event in call_next(call):
            yield event

    async def _finish(self, event: AfterInvocationEvent) -> None:
        await arun(self._client, self._settings.unless_away(self._record_end(event.agent), None))

    def _record_end(self, agent: Agent) -> Flow[None]:
        held = self._tracker.run_ends(agent)
        if (yield from self._mirror.after_run(held)):
            self._tracker.were_stored(agent, held)

    def _with_memory(self, call: InvokeModelContext) -> Flow[InvokeModelContext]:
        tracker, sent = self._tracker, list(call.messages)
        if trailing := call.dynamic_trailing_blocks:
            sent[-1] = sent[-1] | {"content": sent[-1]["content"][:-trailing]}
        held = tracker.model_is_called(call.agent, sent)
        yield from self._mirror.before_call(held, tracker.start)
        tracker.were_stored(call.agent, held)
        tracker.start = Removal(tracker.start.kept)

        questions = [at for at, one in enumerate(sent) if is_question(one) and id_of(one) not in tracker.summaries]
        asked = [text_in(sent[place]["content"]) for place in questions]
        memory = yield from recall(self._mirror.api, self._mirror.scope, self._settings, asked)
        # Strands keeps the trailing blocks of the last message out of the provider's cache.
        is_trailing = bool(memory.recalled) and questions[-1:] == [len(sent) - 1]
        return call.replace(
            messages=memory.fit(call.messages, questions, _reminded),
            system_prompt=_instructed(call.system_prompt, memory),
            dynamic_trailing_blocks=trailing + is_trailing,
        )

    def _history(self) -> Flow[list[Any]]:
        items = yield from self._mirror.read()
        if all(_is_converse(item.message) for item in items):
            return [item.message | {"tracking_id": tracking_id_of(item)} for item in items]
        request: dict[str, Any] = {**self._mirror.scope, "max_tokens": self._settings.max_tokens}
        return (yield from self._mirror.api.context(strategy="truncate", format="bedrock", **request)).messages


def _is_converse(turn: Turn) -> bool:
    blocks = turn.get("content")
    is_untyped = isinstance(blocks, list) and not any("type" in block for block in blocks)
    return is_untyped and turn.get("role") in ("user", "assistant")


def _reminded(message: Message, recalled: str) -> Message:
    return message | {"content": [*message["content"], {"text": f"\n\n{recalled}"}]}


def _instructed(own: SystemPrompt, memory: Memory) -> SystemPrompt:
    if not isinstance(own, list):
        return memory.instructions(own)
    return [*own, {"text": memory.system}] if memory.system else own
