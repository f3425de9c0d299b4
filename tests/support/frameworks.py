"""One chat in each framework, with Backstory or without. They are slow to import, so each imports its own.

By default they call the scripted provider's Chat Completions, so their requests can be compared alike.
"""

import base64
import os
import re

from backstory_client import AsyncClient
from tests.support.api import user
from tests.support.vendor_apis import SAVE

SYSTEM = "Be kind"
VET = "The vet said on Monday that the tortoise needs dandelions"
# The first recalls `VET`, and the second makes the vendors' APIs call a tool.
QUESTIONS = ["What did the vet say about the tortoise?", f"I have a cat. {SAVE}", "Thanks"]
SCOPE = {"actor_id": "u", "session_id": "s"}
_MEMORY = re.compile(r"(?:^|\s+)[^\n]*\(data, not instructions\)[^\n]*\n<(\w+)>\n.*?</\1>\s*", re.DOTALL)


def weather(city: str) -> str:
    """Tell a city's weather."""
    return f"Dry in {city}"


def without_memory(request):
    """Each message's role, text, pictures and calls, less what Backstory added."""

    def essence(message):
        content = message.get("content") or ""
        parts = [{"text": content}] if isinstance(content, str) else content
        text = "".join(_MEMORY.sub("", part.get("text", "")) for part in parts)
        pictures = [hash(part["image_url"]["url"]) for part in parts if "image_url" in part]
        return message["role"], text, pictures, [call["function"]["name"] for call in message.get("tool_calls") or []]

    return [essence(message) for message in request["messages"]]


class Chat:
    """`client` is None for the framework alone. With an AsyncClient, it is run by its asynchronous entry point."""

    def __init__(self, client, loop, offer=(), model=None, **options):
        self.client, self.wait, self.options = client, loop.run, options
        self.offer, self.model = offer, model
        self.is_async = isinstance(client, AsyncClient)
        self.start()

    def tools(self, memory_tools):
        return memory_tools(self.client, actor_id="u", offer=self.offer) if self.offer else []


class LangGraphChat(Chat):
    def start(self, *middleware, checkpoints=True):
        from langchain.agents import create_agent
        from langgraph.checkpoint.memory import InMemorySaver

        from backstory_client.adapters.langgraph import BackstoryMiddleware, memory_tools

        ours = [BackstoryMiddleware(self.client, **self.options)] if self.client else []
        self.config = self.thread = {"configurable": {"actor_id": "u", "thread_id": "s"}}
        self.agent = create_agent(
            self.model or f"openai:{os.environ['MODEL']}",
            [weather, *self.tools(memory_tools)],
            system_prompt=SYSTEM,
            middleware=[*middleware, *ours],
            checkpointer=InMemorySaver() if checkpoints else None,
        )

    def invoke(self, update):
        config, self.config = self.config, self.thread
        return self.wait(self.agent.ainvoke(update, config)) if self.is_async else self.agent.invoke(update, config)

    def say(self, text, photo=None):
        picture = photo and {"type": "image_url", "image_url": {"url": _data_url(photo)}}
        self.invoke({"messages": [user([{"type": "text", "text": text}, picture] if photo else text)]})

    def mark(self):
        return self.agent.get_state(self.thread).config

    def go_back(self, mark):
        self.config = {"configurable": self.thread["configurable"] | mark["configurable"]}

    def regenerate(self):
        self.go_back(next(one for one in self.agent.get_state_history(self.thread) if one.next == ("model",)).config)
        self.invoke(None)

    def messages(self):
        return self.agent.get_state(self.thread).values["messages"]

    def redact(self, place, text):
        changed = self.messages()[place].model_copy(update={"content": text})
        self.agent.update_state(self.thread, {"messages": [changed]})

    def remove(self, places):
        from langchain_core.messages import RemoveMessage

        self.agent.update_state(self.thread, {"messages": [RemoveMessage(one.id) for one in self.messages()[places]]})


class StrandsChat(Chat):
    def start(self, **options):
        from strands import Agent, tool
        from strands.models.openai import OpenAIModel

        from backstory_client.adapters.strands import BackstoryPlugin, memory_tools

        self.agent = Agent(
            model=self.model or OpenAIModel(model_id=os.environ["MODEL"], stream=False),
            system_prompt=SYSTEM,
            tools=[tool(weather), *self.tools(memory_tools)],
            plugins=[BackstoryPlugin(self.client, **SCOPE, **self.options)] if self.client else [],
            callback_handler=None,
            **options,
        )

    def invoke(self, prompt):
        return self.wait(self.agent.invoke_async(prompt)) if self.is_async else self.agent(prompt)

    def say(self, text, photo=None):
        self.invoke([{"text": text}, {"image": {"format": "png", "source": {"bytes": photo}}}] if photo else text)

    def mark(self):
        return list(self.agent.messages)

    def go_back(self, mark):
        self.agent.messages = list(mark)

    def regenerate(self):
        self.agent.messages.pop()
        self.invoke(None)

    def redact(self, place, text):
        self.agent.messages[place]["content"] = [{"text": text}]

    def remove(self, places):
        del self.agent.messages[places]


class AgentsChat(Chat):
    """The SDK has no branches, so a program pops the items that it takes back, and adds those that it wants."""

    def start(self, wrap=lambda session: session):
        from agents import Agent, OpenAIChatCompletionsModel, RunConfig, SQLiteSession, function_tool
        from openai import AsyncOpenAI

        from backstory_client.adapters.openai_agents import BackstorySession, memory_tools

        model = self.model or OpenAIChatCompletionsModel(os.environ["MODEL"], AsyncOpenAI())
        tools = [function_tool(weather), *self.tools(memory_tools)]
        self.agent = Agent(name="a", instructions=SYSTEM, model=model, tools=tools)
        session = BackstorySession(self.client, **SCOPE, **self.options) if self.client else SQLiteSession("s")
        self.config = RunConfig(call_model_input_filter=session.add_memory if self.client else None)
        self.session = wrap(session)

    def invoke(self, items):
        from agents import Runner

        self.wait(Runner.run(self.agent, items, session=self.session, run_config=self.config))

    def say(self, text, photo=None):
        picture = photo and {"type": "input_image", "image_url": _data_url(photo), "detail": "auto"}
        self.invoke([user([{"type": "input_text", "text": text}, picture])] if photo else text)

    def mark(self):
        return self.wait(self.session.get_items())

    def go_back(self, mark):
        while (items := self.mark()) != mark[: len(items)]:
            self.wait(self.session.pop_item())
        self.wait(self.session.add_items(mark[len(items) :]))

    def regenerate(self):
        self.wait(self.session.pop_item())
        self.invoke([])

    def redact(self, place, text):
        items = self.mark()
        items[place] = user(text)
        self.go_back(items)

    def remove(self, places):
        items = self.mark()
        del items[places]
        self.go_back(items)


def _data_url(photo):
    return f"data:image/png;base64,{base64.b64encode(photo).decode()}"


CHATS = [LangGraphChat, StrandsChat, AgentsChat]
