"""Tells the formats apart by the shape of each record."""

from collections.abc import Iterator
from typing import Any

from backstory_client.importing import (
    chatgpt,
    claude,
    claude_code,
    codex,
    dialects,
    gemini,
    librechat,
    mem0,
    messages,
    open_webui,
)
from backstory_client.importing.entries import BadRecordError, Entry, Found, LeftOut, Problem
from backstory_client.importing.json_file import Record, read_records
from backstory_client.importing.sources import Source

_WRAPPERS = ("results", "memories", "conversations", "chats", "data")


def read_file(source: Source) -> Iterator[Found]:
    codex_log = codex.Log()
    for record in read_records(source):
        if isinstance(record, Record):
            yield from _read(record.position, record.value, f"array {record.array}", codex_log)
        else:
            yield record


def _read(position: str, value: Any, container: str, codex_log: codex.Log) -> Iterator[Found]:
    try:
        match value:
            case {"mapping": _}:
                yield from chatgpt.read_conversation(position, value)
            case {"chat_messages": _}:
                yield from claude.read_conversation(position, value)
            case {"messagesTree": _} | {"messages": [{"isCreatedByUser": _, "messageId": _}, *_]}:
                yield from librechat.read_conversation(position, value)
            case {"chat": {"history": _} | {"messages": _} as chat}:
                yield from open_webui.read_conversation(position, value, chat)
            case {"messages": list(turns)} | {"turns": list(turns)} | {"values": {"messages": list(turns)}}:
                yield from messages.read_conversation(position, value, turns)
            case {"conversations": list(turns)} | {"items": list(turns)} if any(map(dialects.is_sharegpt, turns)):
                yield LeftOut("system prompts", int(bool(value.get("system"))))
                yield from messages.read_conversation(position, value, turns)
            case {"history": {"messages": dict()}}:
                yield from open_webui.read_conversation(position, value, value)
            case {"header": _, "title": _, "time": _} if "role" not in value:
                yield from gemini.read_activity(position, value)
            case {"type": str(), "payload": dict(), "timestamp": _} if codex_log.has(value):
                yield from codex_log.read_line(position, value)
            case {"type": str()} if claude_code.is_line(value):
                yield from claude_code.read_line(position, value)
            case {"memory": _} if "content" not in value:
                yield mem0.read_memory(position, value)
            case {"type": _, "version": _, "actor_id": _}:
                raise BadRecordError("comes from `backstory export`; use `backstory restore` for it")
            case dict() if messages.is_message(value):
                yield from messages.read_message(position, value, Entry(position, {}, conversation=container))
            case dict() if lists := [name for name in _WRAPPERS if isinstance(value.get(name), list)]:
                for name in lists:
                    yield from _read(f"{position}, {name}", value[name], position, codex_log)
                if isinstance(value.get("relations"), list):
                    yield LeftOut("graph relations", len(value["relations"]))
            case list():
                for number, item in enumerate(value, 1):
                    yield from _read(f"{position}, item {number}", item, position, codex_log)
            case _:
                raise BadRecordError("is not a message, a conversation or a memory in any of the known formats")
    except BadRecordError as error:
        yield Problem(position, str(error))
    except RecursionError:
        yield Problem(position, "is nested too deeply")
