"""ChatGPT's conversations.json."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from backstory_client.importing.branches import live_branch
from backstory_client.importing.chatgpt_markers import as_shown
from backstory_client.importing.entries import (
    NO_TEXT,
    NOT_TEXT,
    OFF_BRANCH,
    BadRecordError,
    Entry,
    Found,
    LeftOut,
    Problem,
    dated,
    identifier,
    time_of,
)


class _Author(BaseModel):
    role: str


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Message(BaseModel):
    author: _Author
    content: _Content
    recipient: str | None = None
    metadata: dict[str, Any] | None = None

    def is_spoken(self) -> bool:
        return (
            self.author.role in ("user", "assistant")
            and self.recipient in (None, "all")
            and self.content.content_type in ("text", "multimodal_text")
            and not (self.metadata or {}).get("is_visually_hidden_from_conversation")
        )


def read_conversation(position: str, conversation: dict[str, Any]) -> Iterator[Found]:
    nodes = conversation["mapping"]
    if not (isinstance(nodes, dict) and all(isinstance(node, dict) for node in nodes.values())):
        raise BadRecordError("mapping must be an object of nodes")
    if conversation.get("is_do_not_remember"):
        yield LeftOut("conversations marked as not to be remembered")
        return
    parents = {node_id: identifier(node, "parent") for node_id, node in nodes.items()}
    branch = live_branch(parents, identifier(conversation, "current_node"), lambda node_id: _written(nodes[node_id]))
    said = [node_id for node_id in branch if nodes[node_id].get("message")]
    yield LeftOut(OFF_BRANCH, sum(bool(node.get("message")) for node in nodes.values()) - len(said))

    session_id = identifier(conversation, "conversation_id", "id")
    metadata = {"imported_from": "chatgpt", "title": conversation.get("title")}
    moment = time_of(conversation, "create_time")
    for number, node_id in enumerate(said, 1):
        place = f"{position}, message {number}"
        try:
            message = _Message.model_validate(nodes[node_id]["message"])
            moment = time_of(nodes[node_id]["message"], "create_time") or moment
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "message"
            yield Problem(place, f"{field} is missing or of the wrong type")
            continue
        except BadRecordError as error:
            yield Problem(place, str(error))
            continue
        if not message.is_spoken():
            yield LeftOut("system, tool, reasoning and hidden messages")
            continue
        texts = [part.get("text") if isinstance(part, dict) else part for part in message.content.parts or []]
        yield LeftOut(NOT_TEXT, sum(not isinstance(text, str) for text in texts))
        text = as_shown("\n".join(text for text in texts if text and isinstance(text, str)))
        if not text.strip():
            yield LeftOut(NO_TEXT)
            continue
        turn = dated({"role": message.author.role, "content": text}, moment)
        yield Entry(place, turn, session_id=session_id, metadata=metadata, source_id=node_id, conversation=position)


def _written(node: dict[str, Any]) -> datetime | None:
    return time_of(node["message"], "create_time") if isinstance(node.get("message"), dict) else None
