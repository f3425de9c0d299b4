"""Claude.ai's conversations.json."""

from collections.abc import Iterator
from typing import Any

from backstory_client.importing.branches import live_branch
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

_ROLES = {"human": "user", "assistant": "assistant"}
_NO_PARENT = "00000000-0000-4000-8000-000000000000"


def read_conversation(position: str, conversation: dict[str, Any]) -> Iterator[Found]:
    listed = conversation["chat_messages"]
    if not (isinstance(listed, list) and all(isinstance(message, dict) for message in listed)):
        raise BadRecordError("chat_messages must be a list of objects")
    messages = {identifier(message, "uuid") or str(place): message for place, message in enumerate(listed)}
    leaf = identifier(conversation, "current_leaf_message_uuid")
    branch = live_branch(_parents(messages), leaf, lambda uuid: time_of(messages[uuid], "created_at"))
    yield LeftOut(OFF_BRANCH, len(listed) - len(branch))

    session_id = identifier(conversation, "uuid")
    metadata = {"imported_from": "claude", "title": conversation.get("name")}
    moment = time_of(conversation, "created_at")
    for number, uuid in enumerate(branch, 1):
        message, place = messages[uuid], f"{position}, message {number}"
        try:
            if not (role := _ROLES.get(str(message.get("sender")))):
                raise BadRecordError("sender must be human or assistant")
            moment = time_of(message, "created_at") or moment
            text, other_blocks = _text_of(message)
        except BadRecordError as error:
            yield Problem(place, str(error))
            continue
        files = [message[name] for name in ("attachments", "files") if isinstance(message.get(name), list)]
        yield LeftOut(NOT_TEXT, sum(map(len, files)))
        yield LeftOut("tool and reasoning blocks", other_blocks)
        if not text.strip():
            yield LeftOut(NO_TEXT)
            continue
        turn, source_id = dated({"role": role, "content": text}, moment), identifier(message, "uuid")
        yield Entry(place, turn, session_id=session_id, metadata=metadata, source_id=source_id, conversation=position)


def _parents(messages: dict[str, dict[str, Any]]) -> dict[str, str | None]:
    """Older exports name no parents. A message whose parent is not known follows the one before it."""
    named = {uuid: identifier(message, "parent_message_uuid") for uuid, message in messages.items()}
    is_tree = any(parent in messages for parent in named.values())
    parents, previous = {}, None
    for uuid, parent in named.items():
        parents[uuid] = parent if parent in messages or (is_tree and parent == _NO_PARENT) else previous
        previous = uuid
    return parents


def _text_of(message: dict[str, Any]) -> tuple[str, int]:
    """With the number of other blocks. The field `text` mixes reasoning and notices in, so the blocks come first."""
    blocks = message.get("content") or [{"type": "text", "text": message.get("text") or ""}]
    if not (isinstance(blocks, list) and all(isinstance(block, dict) for block in blocks)):
        raise BadRecordError("content must be a list of objects")
    texts = [block.get("text") or "" for block in blocks if block.get("type") in ("text", "voice_note")]
    if not all(isinstance(text, str) for text in texts):
        raise BadRecordError("text must be a string")
    return "\n\n".join(text.strip() for text in texts if text.strip()), len(blocks) - len(texts)
