"""Codex's logs. The first line names the session, and the turns are Responses items among records of the tool's own."""

from collections.abc import Iterator
from typing import Any

from backstory_client.importing.coding_logs import NOTES, SUBAGENTS, as_typed
from backstory_client.importing.entries import (
    NOT_TEXT,
    Entry,
    Found,
    LeftOut,
    dated,
    identifier,
    objects_in,
    text_in,
    time_of,
)

_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_TOOL_FIELDS = ("type", "call_id", "name", "arguments", "input", "action", "status", "output")


class Log:
    def __init__(self) -> None:
        self._session: dict[str, Any] = {}
        self._has_turns = False

    def has(self, line: dict[str, Any]) -> bool:
        """Whether a line is Codex's. Once a file is known to be a log, lines of any type are."""
        return bool(self._session) or line["type"] in _LINES

    def read_line(self, position: str, line: dict[str, Any]) -> Iterator[Found]:
        item, source = line["payload"], self._session.get("source")
        # In a fork's log, its own `session_meta` is followed by that of the session which it copies. Keep the first.
        if line["type"] == "session_meta" and (self._has_turns or not self._session):
            self._session, self._has_turns = item, False
        if line["type"] != "response_item":
            yield LeftOut(NOTES)
            return
        self._has_turns = True
        if isinstance(source, dict) and "subagent" in source:
            yield LeftOut(SUBAGENTS)
            return
        for found in _turn_in(item):
            if isinstance(found, LeftOut):
                yield found
            else:
                turn, session_id = dated(found, time_of(line, "timestamp")), identifier(self._session, "id")
                metadata = {"imported_from": "codex"}
                yield Entry(position, turn, session_id=session_id, metadata=metadata, conversation="log")


def _turn_in(item: dict[str, Any]) -> Iterator[dict[str, Any] | LeftOut]:
    kind, role = text_in(item, "type"), item.get("role")
    if kind == "message" and role in ("user", "assistant"):
        content = item.get("content")
        parts = [{"text": content}] if isinstance(content, str) else objects_in(item, "content")
        texts = [text_in(part, "text") for part in parts if "text" in part]
        yield LeftOut(NOT_TEXT, len(parts) - len(texts))
        text = "\n\n".join(filter(None, map(as_typed if role == "user" else str.strip, texts)))
        yield {"role": role, "content": text} if text else LeftOut(NOTES)
    elif kind.endswith(("_call", "_call_output")) and item.get("call_id"):
        turn = {name: item[name] for name in _TOOL_FIELDS if item.get(name) is not None}
        if isinstance(item.get("output"), list):
            turn["output"] = [part for part in objects_in(item, "output") if "text" in part] or ""
            yield LeftOut(NOT_TEXT, len(item["output"]) - len(turn["output"]))
        yield turn
    else:
        yield LeftOut("reasoning" if kind == "reasoning" else NOTES)
