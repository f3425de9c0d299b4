"""An agent's loop on `context` and `add`. It checks each prompt as its vendor would, and against the one before."""

import json
from itertools import count

from tests.support import claude
from tests.support.api import assistant, user
from tests.support.model_input import check_input

S = {"actor_id": "u", "session_id": "s"}


def blocks_of(prompt):
    """As a provider's cache sees it, with no marks."""
    found = [json.dumps(prompt["system"], sort_keys=True).replace('"cache_control": {"type": "ephemeral"}, ', "")]
    for message in prompt["messages"]:
        content = message.get("content")
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
        found.append(message.get("role"))
        for part in (part for part in parts if "cachePoint" not in part):
            found.append({name: part[name] for name in part.keys() - {"cache_control", "prompt_cache_breakpoint"}})
        found += [{name: message[name]} for name in sorted(message.keys() - {"role", "content", "providerOptions"})]
    return found


def grows(earlier, later):
    return blocks_of(later)[: len(blocks_of(earlier))] == blocks_of(earlier)


def text_in(prompt):
    return json.dumps([prompt["system"], prompt["messages"]], ensure_ascii=False)


class Loop:
    """The model thinks before each reply, in Claude's way if the format is Anthropic's or Bedrock's."""

    def __init__(self, api, *, adds_first=False, **settings):
        self.api, self.adds_first, self.prompts, self._ids = api, adds_first, [], count(1)
        self.settings = {"max_tokens": 32_000, "format": "anthropic"} | settings

    @property
    def prompt(self):
        return self.prompts[-1]

    @property
    def epochs(self):
        return len({prompt["epoch"] for prompt in self.prompts})

    def send(self, *turns):
        if turns and self.adds_first:
            self.api.add(**S, turns=turns)
        prompt = self.api.context(**S, **self.settings, **({"turns": turns} if turns and not self.adds_first else {}))
        self.check(prompt)
        if turns and self.prompts and self.prompt["epoch"] == prompt["epoch"]:
            assert grows(self.prompt, prompt)
        self.prompts.append(prompt)
        return prompt

    def check(self, prompt):
        check_input(prompt["messages"], self.settings["format"], prompt["system"])
        assert prompt["usage"]["total"] <= max(self.settings["max_tokens"], self.settings.get("loop_tokens", 0))
        assert prompt["usage"]["memories"] <= self.settings.get("memory_tokens", self.settings["max_tokens"])
        if self.settings["format"] in ("anthropic", "bedrock"):
            claude.check_thinking(prompt)

    def reply(self, text, *calls):
        """Gives its seq."""
        blocks = [*([{"type": "text", "text": text}] if text else []), *calls]
        if self.settings["format"] == "anthropic":
            blocks.insert(0, {"type": "thinking", "thinking": "Hm.", "signature": claude.thinking(self.prompt)})
        if self.settings["format"] == "bedrock":
            thought = {"text": "Hm.", "signature": claude.thinking(self.prompt)}
            blocks.insert(0, {"reasoningContent": {"reasoningText": thought}})
        self.api.add(**S, turns=[assistant(blocks)])
        return self.api.get_messages(**S, order="desc", limit=1)["messages"][0]["seq"]

    def say(self, text, reply="I see."):
        self.send(user(text))
        if reply:
            self.reply(reply)
        return self.prompt

    def use_tool(self, command, output, note="", meanwhile=lambda: None):
        call_id = f"toolu_{next(self._ids)}"
        self.reply(note, {"type": "tool_use", "id": call_id, "name": "shell", "input": {"command": command}})
        meanwhile()
        return self.send(user([{"type": "tool_result", "tool_use_id": call_id, "content": output}]))
