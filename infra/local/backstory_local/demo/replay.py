"""Restores a session one step at a time, and calls `context` before each reply, so that its prompts are recorded."""

from typing import Any

from backstory_client import Client
from backstory_local.demo.records import Entry

_MAX_TOKENS = 4000


def replay(client: Client, records: list[Entry], session: Entry) -> None:
    settings = {"max_tokens": _MAX_TOKENS, "format": session.get("format", "chat"), **session.get("context", {})}
    step: list[Any] = []
    for record in records:
        if record["type"] == "message" and _is_reply(record["message"]):
            client.restore(records=step)
            client.context(actor_id=record["actor_id"], session_id=record["session_id"], **settings)
            step = []
        step.append(record)
    client.restore(records=step)


def _is_reply(turn: Entry) -> bool:
    return turn.get("role") == "assistant" or turn.get("type") == "function_call"
