"""A Strands agent that remembers. Needs `backstory serve`, the extra `strands`, openai and OPENAI_API_KEY."""

import os
import sys

from strands import Agent
from strands.models.openai import OpenAIModel

from backstory_client import Client
from backstory_client.adapters.strands import BackstoryPlugin

agent = Agent(
    model=OpenAIModel(model_id=os.environ.get("MODEL", "gpt-6-luna"), stream=False),
    # The next run of this program resumes the session.
    plugins=[BackstoryPlugin(Client(), actor_id="ada", session_id="strands-example")],
    callback_handler=None,
)

print("Say something.")
for line in filter(str.strip, sys.stdin):
    print(agent(line.strip()))
