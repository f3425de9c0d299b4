"""A chat loop with memory, on boto3's `converse`. Needs `backstory serve`, boto3, and AWS credentials and a region.

A line that names a PNG file sends that picture.
"""

import os
import sys
from pathlib import Path
from uuid import uuid4

import boto3

from backstory_client import Client
from backstory_client.tools import MemoryTools

MODEL = os.environ.get("MODEL", "us.amazon.nova-lite-v1:0")

bedrock, memory = boto3.client("bedrock-runtime"), Client()
chat = {"actor_id": "ada", "session_id": str(uuid4())}
tools = MemoryTools(memory, **chat)

print("Say something.")
for line in filter(None, map(str.strip, sys.stdin)):
    content = [{"text": line}]
    if line.endswith(".png") and Path(line).is_file():
        content.append({"image": {"format": "png", "source": {"bytes": Path(line).read_bytes()}}})
    while content:
        context = memory.context(
            turns=[{"role": "user", "content": content}], format="bedrock", max_tokens=8000, **chat
        )
        reply = bedrock.converse(
            modelId=MODEL, system=context.system, messages=context.messages, toolConfig=tools.for_bedrock()
        )["output"]["message"]
        memory.add(turns=[reply], **chat)
        content = []
        for call in (block["toolUse"] for block in reply["content"] if "toolUse" in block):
            result = tools.call(call["name"], call["input"])
            content.append({"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": result.text}]}})
    print(*(block["text"] for block in reply["content"] if "text" in block))
