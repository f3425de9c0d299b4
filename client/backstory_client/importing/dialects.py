"""Converts ShareGPT's and LangChain's messages, which the service does not read, to OpenAI's format."""

from collections.abc import Iterator
from typing import Any

from backstory_client import wire
from backstory_client.importing.entries import BadRecordError, LeftOut, objects_in

_SHAREGPT_ROLES = {"human": "user", "user": "user", "system": "system"}
_SHAREGPT_ROLES |= dict.fromkeys(["gpt", "chatgpt", "assistant", "bing", "bard", "model"], "assistant")
# ShareGPT's tool steps are left out, since they have no ids that would pair a call with its result.
_SHAREGPT_TOOL_STEPS = ("function_call", "function_response", "observation", "tool", "tool_call", "function")

_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool"}


def is_sharegpt(record: object) -> bool:
    return isinstance(record, dict) and "from" in record and "value" in record and "role" not in record


def from_sharegpt(record: dict[str, Any]) -> dict[str, Any] | LeftOut:
    speaker = str(record["from"]).lower()
    if speaker in _SHAREGPT_TOOL_STEPS:
        return LeftOut("tool calls and results")
    if speaker not in _SHAREGPT_ROLES:
        raise BadRecordError("from must be human, gpt or system")
    return {"role": _SHAREGPT_ROLES[speaker], "content": record["value"]}


def langchain_parts(record: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The role and fields of a LangChain message from `messages_to_dict`, `dumpd`, `model_dump` or a table's row."""
    match record:
        case {"role": _}:
            return None
        case {"message": {"type": _, "data": _} as inner}:
            return langchain_parts(inner)
        case {"lc": _, "id": [*_, str(kind)], "kwargs": dict(fields)} | {"type": str(kind), "data": dict(fields)}:
            pass
        case {"type": str(kind), "content": _} as fields:
            pass
        case _:
            return None
    kind = kind.removesuffix("Chunk").removesuffix("Message").lower()
    role = fields.get("role") if kind == "chat" else _LANGCHAIN_ROLES.get(kind)
    return (role, fields) if role else None


def from_langchain(role: str, fields: dict[str, Any]) -> Iterator[dict[str, Any] | LeftOut]:
    content, calls = fields.get("content") or "", objects_in(fields, "tool_calls")
    if isinstance(content, list):
        blocks = [block if isinstance(block, dict) else {"type": "text", "text": block} for block in content]
        # A provider's own blocks repeat the calls that `tool_calls` holds.
        blocks = [block for block in blocks if block.get("type") not in ("tool_use", "tool_call", "function_call")]
        content = [block for block in blocks if block.get("type") in ("text", "image_url")] or ""
        yield LeftOut("reasoning, files and other blocks", len(blocks) - len(content))
    turn = {"role": role, "content": content}
    turn |= {name: fields[name] for name in ("name", "tool_call_id") if fields.get(name)}
    yield turn | {"tool_calls": list(map(_call, calls))} if calls else turn


def _call(call: dict[str, Any]) -> dict[str, Any]:
    function = {"name": call.get("name"), "arguments": wire.encode(call.get("args", {})).decode()}
    return {"id": call.get("id"), "type": "function", "function": function}
