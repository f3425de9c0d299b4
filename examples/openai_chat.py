"""A chat loop with memory, on the plain openai SDK. Needs `backstory serve` and OPENAI_API_KEY.

Tell it something, end it with Ctrl-D, and ask about that in the next run.
"""

import os
import sys
from uuid import uuid4

from openai import OpenAI

from backstory_client import Client
from backstory_client.tools import MemoryTools

MODEL = os.environ.get("MODEL", "gpt-6-luna")

openai, memory = OpenAI(), Client()
chat = {"actor_id": "ada", "session_id": str(uuid4())}
tools = MemoryTools(memory, **chat)

print("Say something.")
for line in filter(str.strip, sys.stdin):
    memory.add(turns=[{"role": "user", "content": line.strip()}], **chat)
    while True:
        # The profile, a summary, recent turns and the memories that bear on the last one, within the budget.
        context = memory.context(max_tokens=8000, **chat)
        completion = openai.chat.completions.create(model=MODEL, messages=context.messages, tools=tools.for_chat())
        reply = completion.choices[0].message
        results = [
            {
                "role": "tool",
                "tool_call_id": call.id,
                "content": tools.call(call.function.name, call.function.arguments).text,
            }
            for call in reply.tool_calls or []
        ]
        memory.add(turns=[reply, *results], **chat)
        if not results:
            print(reply.content)
            break
