"""Tells the formats apart by the shape of each record."""

from collections.abc import Iterator
from typing import Any

from backstory_client.importing import chatgpt, claude, dialects, mem0, messages
from backstory_client.importing.entries import BadRecordError, Entry, Found, LeftOut, Problem
from backstory_client.importing.json_file import Record, read_records
from backstory_client.importing.sources import Source

_WRAPPERS = ("results", "memories", "conversations", "chats", "data")


def read_file(source: Source) -> Iterator[Found]:
    for record in read_records(source):
        if isinstance(record, Record):
            yield from _read(record.position, record.value, f"array {record.array}")
        else:
            yield record


def _read(position: str, value: Any, container: str) -> Iterator[Found]:
    try:
        match value:
            case {"mapping": _}:
                yield from chatgpt.read_conversation(position, value)
            case {"chat_messages": _}:
                yield from claude.read_conversation(position, value)
            case {"messages": list(turns)} | {"turns": list(turns)} | {"values": {"messages": list(turns)}}:
                yield from messages.read_conversation(position, value, turns)
            case {"conversations": list(turns)} | {"items": list(turns)} if any(map(dialects.is_sharegpt, turns)):
                yield LeftOut("system prompts", int(bool(value.get("system"))))
                yield from messages.read_conversation(position, value, turns)
            case {"memory": _} if "content" not in value:
                yield mem0.read_memory(position, value)
            case {"type": _, "version": _, "actor_id": _}:
                raise BadRecordError("comes from `backstory export`; use `backstory restore` for it")
            case dict() if messages.is_message(value):
                yield from messages.read_message(position, value, Entry(position, {}, conversation=container))
            case dict() if lists := [name for name in _WRAPPERS if isinstance(value.get(name), list)]:
                for name in lists:
                    yield from _read(f"{position}, {name}", value[name], position)
                if isinstance(value.get("relations"), list):
                    yield LeftOut("graph relations", len(value["relations"]))
            case list():
                for number, item in enumerate(value, 1):
                    yield from _read(f"{position}, item {number}", item, position)
            case _:
                raise BadRecordError("is not a message, a conversation or a memory in any of the known formats")
    except BadRecordError as error:
        yield Problem(position, str(error))
    except RecursionError:
        yield Problem(position, "is nested too deeply")
