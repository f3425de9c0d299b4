"""A chat loop with memory, on the plain anthropic SDK. Needs `backstory serve`, anthropic and ANTHROPIC_API_KEY."""

import os
import sys
from uuid import uuid4

from anthropic import Anthropic, omit

from backstory_client import Client
from backstory_client.tools import MemoryTools

MODEL = os.environ.get("MODEL", "claude-sonnet-5-5")

anthropic, memory = Anthropic(), Client()
chat = {"actor_id": "ada", "session_id": str(uuid4())}
tools = MemoryTools(memory, **chat)

print("Say something.")
for line in filter(str.strip, sys.stdin):
    content = line.strip()
    while content:
        context = memory.context(
            turns=[{"role": "user", "content": content}], format="anthropic", max_tokens=8000, **chat
        )
        reply = anthropic.messages.create(
            model=MODEL,
            max_tokens=1000,
            system=context.system or omit,
            messages=context.messages,
            tools=tools.for_anthropic(),
        )
        memory.add(turns=[{"role": "assistant", "content": reply.content}], **chat)
        content = [
            {"type": "tool_result", "tool_use_id": block.id, "content": tools.call(block.name, block.input).text}
            for block in reply.content
            if block.type == "tool_use"
        ]
    print(*(block.text for block in reply.content if block.type == "text"))
