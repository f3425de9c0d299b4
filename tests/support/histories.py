"""Sending an application's history, and reading what the session made of it."""

from tests.support.api import assistant, process, user

S = {"actor_id": "u", "session_id": "s"}


def chat(*texts):
    return [(assistant if place % 2 else user)(text) for place, text in enumerate(texts)]


def send(api, history, **options):
    return api.add(**S, history=history, history_options=options)


def items(api, actor_id="u"):
    return api.get_messages(actor_id=actor_id, session_id="s", limit=1000)["messages"]


def said(api, actor_id="u"):
    return [item["message"]["content"] for item in items(api, actor_id)]


def ids(api):
    return {item["message"]["content"]: item["message_id"] for item in items(api)}


def remembered(api, actor_id="u"):
    process()
    return sorted(memory["content"] for memory in api.list_memories(actor_id=actor_id, limit=1000)["memories"])
