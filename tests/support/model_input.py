"""Checks that a prompt is input which its API accepts: its shapes by the vendor's own types, and its order.

The AI SDK has no Python types, so the TypeScript client's tests give its prompts to the SDK itself.
"""

import json
import re
from functools import cache
from itertools import pairwise

import botocore.session
from anthropic.types import MessageParam
from botocore.validate import validate_parameters
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import ResponseInputItemParam
from pydantic import TypeAdapter

FORMATS = ["chat", "responses", "anthropic", "bedrock", "ai-sdk"]
_TYPES = {"chat": ChatCompletionMessageParam, "responses": ResponseInputItemParam, "anthropic": MessageParam}
# Servers that imitate Chat Completions want these back.
_ADDED_TO_CHAT = ("reasoning_content", "extra_content")


@cache
def _adapter(format_):
    return TypeAdapter(_TYPES[format_])


@cache
def _converse():
    return botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("Converse").input_shape


def _whole(value):
    """Pydantic checks the SDK's iterables only as they are read."""
    if isinstance(value, dict):
        return {name: _whole(field) for name, field in value.items()}
    return list(map(_whole, value)) if hasattr(value, "__iter__") and not isinstance(value, str) else value


def check_input(messages, format_, system=None):
    json.dumps([system, messages], ensure_ascii=False, allow_nan=False).encode()
    for message in messages if format_ in _TYPES else []:
        defined = _without_additions(message) if format_ == "chat" else message
        # Validation drops the fields that the API does not define.
        assert _whole(_adapter(format_).validate_python(defined)) == defined
    has_own_system = format_ not in ("chat", "responses")
    assert (system is not None) == has_own_system
    assert not any(message.get("role") in ("system", "developer") for message in messages[0 if has_own_system else 1 :])
    if format_ == "bedrock":
        request = {"modelId": "m", "system": system, "messages": messages}
        validate_parameters(request, _converse())
        _check_constraints(request, _converse())
    _ORDER_CHECKS[format_](messages)


def _without_additions(message):
    fields = {name: value for name, value in message.items() if name not in _ADDED_TO_CHAT}
    return fields | (
        {"tool_calls": list(map(_without_additions, fields["tool_calls"]))} if "tool_calls" in fields else {}
    )


def _check_constraints(value, shape):
    """botocore leaves these to the service."""
    if shape.type_name == "structure" and not shape.is_document_type:
        for name, member in value.items():
            _check_constraints(member, shape.members[name])
    elif shape.type_name == "list":
        for item in value:
            _check_constraints(item, shape.member)
    elif shape.type_name == "string" and value != "m":
        assert value in shape.metadata.get("enum", [value]) and len(value) <= shape.metadata.get("max", len(value))
        assert re.fullmatch(shape.metadata.get("pattern", "(?s).*"), value)


def _check_chat(messages):
    waiting = []
    for message in messages:
        assert re.fullmatch(r"[\w-]{1,64}", message.get("name", "absent"), re.ASCII)
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
            continue
        assert not waiting
        waiting = [call["id"] for call in message.get("tool_calls", [])]
        assert len(set(waiting)) == len(waiting) and all(0 < len(call_id) <= 40 for call_id in waiting)
        assert message["content"] or waiting
        assert message.get("tool_calls") != []
    assert not waiting


def _check_responses(items):
    waiting = []
    for item, following in zip(items, [*items[1:], {}], strict=False):
        kind = item.get("type", "message")
        if kind == "reasoning":
            assert "id" in following
        elif kind.endswith("_output"):
            waiting.remove(item["call_id"])
        elif "call_id" in item:
            waiting.append(item["call_id"])
    assert not waiting


def _blocks(message):
    return [{"type": "text", "text": message["content"]}] if isinstance(message["content"], str) else message["content"]


def _check_pairs(messages, call_id, answered_id):
    """Each message opens with the results of exactly the calls before it, and no id is used twice."""
    waiting, made = [], []
    for message in messages:
        blocks = _blocks(message)
        assert blocks and all(block.get("text", "absent").strip() or "reasoning" in block.values() for block in blocks)
        assert list(map(answered_id, blocks)) == waiting + [None] * (len(blocks) - len(waiting))
        waiting = list(filter(None, map(call_id, blocks)))
        assert message["role"] == "assistant" or not waiting
        made += waiting
    assert not waiting and len(set(made)) == len(made)
    return made


def _check_alternation(messages, is_reasoning):
    roles = ["assistant", *(message["role"] for message in messages)]
    assert all(role != following for role, following in pairwise(roles))
    for blocks in map(_blocks, messages):
        assert is_reasoning(blocks[0]) or not any(map(is_reasoning, blocks))
        assert not is_reasoning(blocks[-1])


def _check_anthropic(messages):
    def of_type(kind, field):
        return lambda block: block[field] if block["type"] == kind else None

    ids = _check_pairs(messages, of_type("tool_use", "id"), of_type("tool_result", "tool_use_id"))
    assert all(re.fullmatch(r"[\w-]+", call_id, re.ASCII) for call_id in ids)
    _check_alternation(messages, lambda block: "thinking" in block["type"])
    replies = [_blocks(message) for message in messages if message["role"] == "assistant"]
    assert not any(block["type"] in ("image", "document") for blocks in replies for block in blocks)
    if messages and messages[-1]["role"] == "assistant":
        assert not replies[-1][-1].get("text", "")[-1:].isspace()


def _check_bedrock(messages):
    def id_in(field):
        return lambda block: block.get(field, {}).get("toolUseId")

    _check_pairs(messages, id_in("toolUse"), id_in("toolResult"))
    _check_alternation(messages, lambda block: "reasoningContent" in block)
    names = []
    for blocks in map(_blocks, messages):
        assert all(isinstance(block["toolUse"]["input"], dict) for block in blocks if "toolUse" in block)
        documents = [block["document"]["name"] for block in blocks if "document" in block]
        assert not documents or any("text" in block for block in blocks)
        names += documents
    assert len(set(names)) == len(names) and all(re.fullmatch(r"([\w()\[\]-] ?)+", name) for name in names)


def _check_ai_sdk(messages):
    allowed = {
        "user": {"text", "image", "file"},
        "assistant": {"text", "file", "reasoning", "tool-call"},
        "tool": {"tool-result"},
    }
    assert all({block["type"] for block in _blocks(message)} <= allowed[message["role"]] for message in messages)

    def id_of(kind):
        return lambda block: block["toolCallId"] if block["type"] == kind else None

    _check_pairs(messages, id_of("tool-call"), id_of("tool-result"))


_ORDER_CHECKS = {
    "chat": _check_chat,
    "responses": _check_responses,
    "anthropic": _check_anthropic,
    "bedrock": _check_bedrock,
    "ai-sdk": _check_ai_sdk,
}
