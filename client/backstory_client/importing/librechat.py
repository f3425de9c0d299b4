"""LibreChat's export of a conversation: a list of messages, or a tree with `children`."""

import re
from collections.abc import Iterator
from typing import Any

from backstory_client.importing.branches import Said, Tree
from backstory_client.importing.chatgpt_markers import as_shown
from backstory_client.importing.entries import (
    OTHER_BLOCKS,
    Entry,
    Found,
    LeftOut,
    files_in,
    identifier,
    objects_in,
    text_in,
)

_THINKING = re.compile(r"\A\s*:::thinking.*?(?::::|\Z)", re.DOTALL)
_CITATION = re.compile(r" ?(?:\\ue20[0-4]|[\ue200-\ue204])+turn\d+[a-z]+\d+|\\ue20[0-4]")


def read_conversation(position: str, conversation: dict[str, Any]) -> Iterator[Found]:
    listed = [*objects_in(conversation, "messagesTree"), *objects_in(conversation, "messages")]
    for message in listed:
        listed.extend(objects_in(message, "children"))
    messages = {identifier(message, "messageId") or f"#{place}": message for place, message in enumerate(listed)}
    parents = {node: identifier(message, "parentMessageId") for node, message in messages.items()}
    if conversation.get("branches") is False or messages.keys().isdisjoint(parents.values()):
        parents = dict(zip(messages, [None, *messages], strict=False))
    around = Entry(
        position,
        {},
        session_id=identifier(conversation, "conversationId"),
        metadata={"imported_from": "librechat", "title": conversation.get("title")},
        conversation=position,
    )
    return Tree(messages, parents, None, "createdAt").read(around, _said_in)


def _said_in(message: dict[str, Any]) -> Said:
    # An agent's reply is a list of parts, and `text` may then mix its reasoning in.
    parts = [] if isinstance(message.get("content"), str) else objects_in(message, "content")
    texts = [_text_of(part) for part in parts if part.get("type") == "text"]
    text = "\n\n".join(texts) if parts else text_in(message, "text") or text_in(message, "content")
    left_out = [files_in(message), LeftOut(OTHER_BLOCKS, len(parts) - len(texts))]
    if message.get("isCreatedByUser"):
        return "user", text, left_out
    # A failed reply's text is the error.
    shown = "" if message.get("error") else as_shown(_CITATION.sub("", _THINKING.sub("", text)))
    return "assistant", shown.strip(), left_out


def _text_of(part: dict[str, Any]) -> str:
    return text_in(part["text"], "value") if isinstance(part.get("text"), dict) else text_in(part, "text")
