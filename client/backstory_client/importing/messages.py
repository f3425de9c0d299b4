"""Messages, each on its own or gathered into conversations. Formats that the service reads are sent unchanged."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from backstory_client.importing import dialects
from backstory_client.importing.entries import (
    BadRecordError,
    Entry,
    Found,
    LeftOut,
    Problem,
    dated,
    identifier,
    metadata_of,
    time_of,
)

_TIME = ("occurred_at", "timestamp", "created_at", "createdAt", "create_time", "created", "time", "date", "ts")
_ACTOR = ("actor_id", "user_id", "userId")
_SESSION = ("session_id", "conversation_id", "thread_id", "sessionId", "conversationId", "threadId")
_LIFTED = {*_TIME, *_ACTOR, *_SESSION, "agent_id", "metadata"}


def is_message(record: dict[str, Any]) -> bool:
    """Whether a record is a message or a Responses item. Other typed records would be stored, but never remembered."""
    kind = record.get("type")
    is_item = isinstance(kind, str) and (kind in ("reasoning", "compaction") or "_call" in kind or "mcp_" in kind)
    return "role" in record or is_item or dialects.is_sharegpt(record) or bool(dialects.langchain_parts(record))


def read_message(position: str, message: dict[str, Any], around: Entry) -> Iterator[Entry | LeftOut]:
    """Read one message. Its time, ids and metadata default to those of the conversation `around` it."""
    found, notes = _turn_in(message)
    moments = (time_of(holder, *_TIME) for holder in (message, *notes) if isinstance(holder, dict))
    moment = next(filter(None, moments), None) or around.turn.get("occurred_at")
    chat_id = identifier(message, "chatId", "chat_id") if "parts" in message else None
    for turn in found:
        if isinstance(turn, LeftOut):
            yield turn
            continue
        yield replace(
            around,
            position=position,
            turn=dated(turn, moment),
            actor_id=identifier(message, *_ACTOR) or around.actor_id,
            session_id=identifier(message, *_SESSION) or chat_id or around.session_id,
            agent_id=identifier(message, "agent_id") or around.agent_id,
            metadata=(around.metadata or {}) | metadata_of(message) or None,
        )


def _turn_in(message: dict[str, Any]) -> tuple[Iterable[dict[str, Any] | LeftOut], list[object]]:
    """The message as a turn, and the objects in which its framework lets programs note a time."""
    if dialects.is_sharegpt(message):
        return [dialects.from_sharegpt(message)], []
    if parts := dialects.langchain_parts(message):
        role, fields = parts
        notes = [fields, fields.get("additional_kwargs"), fields.get("response_metadata")]
        return dialects.from_langchain(role, fields), notes
    turn = {name: value for name, value in message.items() if name not in _LIFTED}
    if turn.get("role") in ("user", "assistant") and "content" in turn and turn.get("type", "message") != "message":
        # A chat log's own label, such as "text", would pass the message off as an item that holds no memory.
        del turn["type"]
    return [turn], [message.get("metadata")] if "parts" in message else []


def read_conversation(position: str, conversation: dict[str, Any], messages: list[Any]) -> Iterator[Found]:
    around = Entry(
        position,
        dated({}, time_of(conversation, *_TIME)),
        actor_id=identifier(conversation, *_ACTOR),
        session_id=identifier(conversation, *_SESSION, "id"),
        agent_id=identifier(conversation, "agent_id"),
        metadata=metadata_of(conversation),
        conversation=position,
    )
    for number, message in enumerate(messages, 1):
        place = f"{position}, message {number}"
        try:
            if not (isinstance(message, dict) and is_message(message)):
                raise BadRecordError("must be an object with a role and content")
            yield from read_message(place, message, around)
        except BadRecordError as error:
            yield Problem(place, str(error))
