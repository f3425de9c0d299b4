"""Claude.ai's conversations.json."""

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

_ROLES = {"human": "user", "assistant": "assistant"}
_NO_PARENT = "00000000-0000-4000-8000-000000000000"


def read_conversation(position: str, conversation: dict[str, Any]) -> Iterator[Found]:
    listed = objects_in(conversation, "chat_messages")
    messages = {identifier(message, "uuid") or f"#{place}": message for place, message in enumerate(listed)}
    around = Entry(
        position,
        dated({}, time_of(conversation, "created_at")),
        session_id=identifier(conversation, "uuid"),
        metadata={"imported_from": "claude", "title": conversation.get("name")},
        conversation=position,
    )
    leaf = identifier(conversation, "current_leaf_message_uuid")
    return Tree(messages, _parents(messages), leaf, "created_at").read(around, _said_in)


def _parents(messages: dict[str, dict[str, Any]]) -> dict[str, str | None]:
    """Older exports name no parents. A message whose parent is not known follows the one before it."""
    named = {uuid: identifier(message, "parent_message_uuid") for uuid, message in messages.items()}
    is_tree = any(parent in messages for parent in named.values())
    parents, previous = {}, None
    for uuid, parent in named.items():
        parents[uuid] = parent if parent in messages or (is_tree and parent == _NO_PARENT) else previous
        previous = uuid
    return parents


def _said_in(message: dict[str, Any]) -> Said:
    if not (role := _ROLES.get(str(message.get("sender")))):
        raise BadRecordError("sender must be human or assistant")
    # The field `text` mixes reasoning and notices in, so it is used only if there are no blocks.
    blocks = objects_in(message, "content") or [{"type": "text", "text": message.get("text")}]
    texts = [text_in(block, "text").strip() for block in blocks if block.get("type") in ("text", "voice_note")]
    return role, "\n\n".join(filter(None, texts)), [files_in(message), LeftOut(OTHER_BLOCKS, len(blocks) - len(texts))]
