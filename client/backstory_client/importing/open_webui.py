"""Open WebUI's exported chats."""

import re
from collections.abc import Iterator
from typing import Any

from backstory_client.importing.branches import Said, Tree
from backstory_client.importing.entries import (
    OTHER_BLOCKS,
    BadRecordError,
    Entry,
    Found,
    LeftOut,
    dated,
    files_in,
    identifier,
    objects_in,
    text_in,
    time_of,
)

# Reasoning and tool calls are folded away inside the reply's text. A reply may end inside one.
_FOLDED = re.compile(r'<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*|\Z)', re.DOTALL)


def read_conversation(position: str, record: dict[str, Any], chat: dict[str, Any]) -> Iterator[Found]:
    match chat:
        case {"history": {"messages": dict(messages)} as history} if messages:
            if not all(isinstance(message, dict) for message in messages.values()):
                raise BadRecordError("history.messages must be an object of messages")
            parents = {node: identifier(message, "parentId") for node, message in messages.items()}
            leaf = identifier(history, "currentId")
        case _:
            listed = objects_in(chat, "messages")
            messages = {identifier(message, "id") or f"#{place}": message for place, message in enumerate(listed)}
            parents, leaf = dict(zip(messages, [None, *messages], strict=False)), None
    around = Entry(
        position,
        dated({}, time_of(record, "created_at", "timestamp")),
        actor_id=identifier(record, "user_id"),
        session_id=identifier(record, "id"),
        metadata={"imported_from": "open-webui", "title": record.get("title") or chat.get("title")},
        conversation=position,
    )
    return Tree(messages, parents, leaf, "timestamp").read(around, _said_in)


def _said_in(message: dict[str, Any]) -> Said:
    role, text, folded = text_in(message, "role"), text_in(message, "content"), 0
    if role == "assistant" and text:
        text, folded = _FOLDED.subn("", text)
    elif role == "assistant":
        # A reply may be kept as Responses items alone.
        items = objects_in(message, "output")
        said = [item for item in items if item.get("type") == "message"]
        text = "\n\n".join(text_in(part, "text") for item in said for part in objects_in(item, "content"))
        folded = len(items) - len(said)
    return role, text.strip(), [files_in(message), LeftOut(OTHER_BLOCKS, folded)]
