"""An OpenAI Agents SDK agent that remembers. Needs `backstory serve`, the extra `openai-agents` and OPENAI_API_KEY."""

import os
import sys

from agents import Agent, RunConfig, Runner

from backstory_client import Client
from backstory_client.adapters.openai_agents import BackstorySession, memory_tools

memory = Client()
agent = Agent(
    name="Assistant",
    instructions="Search your memory when an answer may depend on an earlier conversation.",
    model=os.environ.get("MODEL", "gpt-6-luna"),
    tools=memory_tools(memory, actor_id="ada", session_id="agents-example"),
)
session = BackstorySession(memory, actor_id="ada", session_id="agents-example")
config = RunConfig(call_model_input_filter=session.add_memory)

print("Say something.")
for line in filter(str.strip, sys.stdin):
    print(Runner.run_sync(agent, line.strip(), session=session, run_config=config).final_output)
