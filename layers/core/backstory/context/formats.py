"""Writing steps as input for Chat Completions or the Responses API. Only fields that the API defines are written."""

import re
from itertools import groupby
from typing import Any

from backstory.context.models import Format
from backstory.context.parts import converted, plain_text
from backstory.context.steps import Call, Hosted, Said, Step
from backstory.turns.shape import Turn

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_REASONING_FIELDS = ("type", "id", "summary", "content", "encrypted_content")


def write(steps: list[Step], to: Format) -> list[Turn]:
    return [_sendable(message) for message in (_chat if to == "chat" else _responses)(steps)]


def _chat(steps: list[Step]) -> list[Turn]:
    messages: list[Turn] = []
    results: list[Turn] = []
    for step in steps:
        if isinstance(step, Said):
            content = converted(step.content, "chat") if step.role == "user" else plain_text(step.content)
            messages += [*results, {"role": step.role, "content": content or None}]
            messages[-1] |= {"name": step.name} if step.name else {}
            results = []
        elif isinstance(step, Call):
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            messages[-1].setdefault("tool_calls", []).append(_chat_call(step))
            results.append({"role": "tool", "tool_call_id": step.call_id, "content": plain_text(step.result)})
    return messages + results


def _chat_call(call: Call) -> Turn:
    kind, field = ("custom", "input") if call.is_custom else ("function", "arguments")
    return {"id": call.call_id, "type": kind, kind: {"name": call.name, field: call.arguments}}


def _responses(steps: list[Step]) -> list[Turn]:
    items: list[Turn] = []
    for _, run in groupby(steps, lambda step: isinstance(step, Call)):
        outputs = []
        for step in run:
            if isinstance(step, Call):
                call, output = _call_items(step)
                items.append(call)
                outputs.append(output)
            elif isinstance(step, Hosted):
                items.append(_hosted_item(step.item))
            elif step.content:
                items.append(_message_item(step))
        items += outputs
    return items


def _call_items(call: Call) -> tuple[Turn, Turn]:
    kind, field = ("custom_tool_call", "input") if call.is_custom else ("function_call", "arguments")
    item = {"type": kind, "call_id": call.call_id, "name": call.name, field: call.arguments}
    output = {"type": f"{kind}_output", "call_id": call.call_id, "output": converted(call.result, "responses")}
    return item | _strings(call.item or {}, "id", "namespace"), output


def _message_item(step: Said) -> Turn:
    if step.item is None:
        content = converted(step.content, "responses") if step.role == "user" else plain_text(step.content)
        return {"role": step.role, "content": content}
    content = [{"type": "output_text", "text": plain_text(step.content), "annotations": []}]
    item = {"type": "message", "role": "assistant", "status": "completed", "content": content}
    return item | _strings(step.item, "id", "phase")


def _hosted_item(item: Turn) -> Turn:
    if item["type"] != "reasoning":
        return {name: value for name, value in item.items() if value is not None}
    return {"summary": []} | {name: item[name] for name in _REASONING_FIELDS if item.get(name) is not None}


def _strings(item: Turn, *names: str) -> dict[str, str]:
    return {name: item[name] for name in names if isinstance(item.get(name), str)}


def _sendable(value: Any) -> Any:
    """Half an emoji cannot be encoded as UTF-8, so a client would fail on it."""
    if isinstance(value, dict):
        return {_sendable(name): _sendable(field) for name, field in value.items()}
    if isinstance(value, list):
        return list(map(_sendable, value))
    return _HALF_CHARACTER.sub("\ufffd", value) if isinstance(value, str) else value
