"""Writes a line of the story as turns, in the shape that each vendor's SDK would send."""

import json
from typing import Any

Turn = dict[str, Any]


def turns_of(line: dict[str, Any], call_id: str, format_: str) -> list[Turn]:
    if "call" in line:
        return _exchange(call_id, line["call"], line["with"], line["gives"], format_)
    [(role, text)] = line.items()
    return [{"role": role, "content": [{"text": text}] if format_ == "bedrock" else text}]


def _exchange(call_id: str, name: str, arguments: object, answer: object, format_: str) -> list[Turn]:
    call: dict[str, Any]
    result: dict[str, Any]
    match format_:
        case "anthropic":
            call = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": call_id, "content": json.dumps(answer)}
        case "bedrock":
            call = {"toolUse": {"toolUseId": call_id, "name": name, "input": arguments}}
            result = {"toolResult": {"toolUseId": call_id, "content": [{"json": answer}]}}
        case "ai-sdk":
            tool = {"toolCallId": call_id, "toolName": name}
            call = {"type": "tool-call", **tool, "input": arguments}
            result = {"type": "tool-result", **tool, "output": {"type": "json", "value": answer}}
        case "responses":
            return [
                {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)},
                {"type": "function_call_output", "call_id": call_id, "output": json.dumps(answer)},
            ]
        case _:
            call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            return [
                {"role": "assistant", "content": None, "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call_id, "content": json.dumps(answer)},
            ]
    answerer = "tool" if format_ == "ai-sdk" else "user"
    return [{"role": "assistant", "content": [call]}, {"role": answerer, "content": [result]}]
