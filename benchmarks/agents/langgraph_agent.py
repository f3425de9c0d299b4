"""A LangGraph agent whose model gives the reply that it is told to. `beside_release` describes its input."""

import json
import logging
import sys
import time

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver

from backstory_client import Client
from backstory_client.adapters.langgraph import BackstoryMiddleware

# Without a chat model, a release may warn of each summary.
logging.disable(logging.WARNING)
replies = []
model = GenericFakeChatModel(messages=iter(replies.pop, None))
agent = create_agent(model, middleware=[BackstoryMiddleware(Client(), max_tokens=16_000)], checkpointer=InMemorySaver())

for line in sys.stdin:
    actor_id, question, reply = json.loads(line)
    replies.append(reply)
    config = {"configurable": {"actor_id": actor_id, "thread_id": f"{actor_id} in LangGraph"}}
    before = time.process_time()
    agent.invoke({"messages": [{"role": "user", "content": question}]}, config)
    print((time.process_time() - before) * 1000, flush=True)
