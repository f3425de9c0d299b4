"""Cache marks, which tell a provider where to cache a prompt.

A request may have four, and its tools may need one. So a prompt has one after its head and two among its messages.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from backstory.turns.parts import Block, Format, Turn

System = str | list[Block] | None

_IN_MESSAGES = 2
_EPHEMERAL = {"type": "ephemeral"}
_OF_OPENAI = ("prompt_cache_breakpoint", {"mode": "explicit"})
_MARKS: dict[Format, tuple[str, Block]] = {
    "chat": _OF_OPENAI,
    "responses": _OF_OPENAI,
    "anthropic": ("cache_control", _EPHEMERAL),
    "bedrock": ("cachePoint", {"type": "default"}),
    "ai-sdk": (
        "providerOptions",
        {"anthropic": {"cacheControl": _EPHEMERAL}, "bedrock": {"cachePoint": {"type": "default"}}},
    ),
}
_UNMARKABLE = ("thinking", "redacted_thinking", "output_text", "refusal")


def marked(system: System, messages: list[Turn], turns: Sequence[Turn], to: Format, *, adds: bool) -> System:
    """Put the newest marks of the stored `turns` back into `messages`, and return `system` with its mark.

    With `adds`, the head and the last message are marked too.
    """
    field, own = _MARKS[to]
    found = [(turn, *mark) for turn in turns for mark in _marks_in(turn, field)]
    of_system = [mark for turn, _, mark in found if turn.get("role") in ("system", "developer")]
    spoken = [(block, mark) for turn, block, mark in found if turn.get("role") not in ("system", "developer")]
    # A mark with a longer lifetime may not follow one with a shorter, so all marks take the newest one's form.
    own = spoken[-1][1] if spoken else own
    if adds:
        for message in messages:
            _as_blocks(message, to)
    for block, _ in spoken[-(_IN_MESSAGES - adds) :]:
        if place := next(
            (place for place in _markable_blocks(messages, to) if _identity(place[1]) == _identity(block)), None
        ):
            _mark(*place, to, own)
    if adds and (place := next(_markable_blocks(messages, to), None)):
        _mark(*place, to, own)
    if not (of_system or adds):
        return system
    mark = own if "ttl" in own or not of_system else of_system[-1]
    if system is None and (place := next(_markable_blocks(messages[:1], to), None)) and place[0].get("role") != "user":
        _mark(*place, to, mark)
    if not system or to == "ai-sdk":
        return system
    return [*system, {field: mark}] if isinstance(system, list) else [{"type": "text", "text": system, field: mark}]


def _marks_in(turn: Turn, field: str) -> Iterator[tuple[Block, Block]]:
    """Each mark of a turn, with the block that it ends. The AI SDK's marks on parts stay with those parts."""
    content = turn.get("content") or turn.get("output")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    if field == "providerOptions":
        options = turn.get(field)
        if isinstance(options, dict) and content and any(_caches(inner) for inner in options.values()):
            yield blocks[-1] if blocks else {"text": content}, options
        return
    for place, block in enumerate(blocks):
        if isinstance(block.get(field), dict):
            yield blocks[place - 1] if field == "cachePoint" else _with_call_id(block, turn), block[field]


def _caches(options: object) -> bool:
    return isinstance(options, dict) and not options.keys().isdisjoint(("cacheControl", "cachePoint"))


def _with_call_id(block: Block, message: Turn) -> Block:
    call_id = message.get("tool_call_id") or message.get("call_id")
    return {"tool_use_id": call_id} if call_id else block


def _identity(block: Block) -> Any:
    """An id or content by which a stored block is recognised in a prompt, where recalled lines may be joined to it."""
    inner = block.get("toolResult") or block.get("toolUse") or block
    ids = (
        (inner.get(name) for name in ("tool_use_id", "toolUseId", "toolCallId", "id"))
        if isinstance(inner, dict)
        else ()
    )
    content = (block.get(name) for name in ("text", "source", "image_url", "file", "image", "document", "data"))
    return next(filter(None, (*ids, *content)), None)


def _markable_blocks(messages: list[Turn], to: Format) -> Iterator[tuple[Turn, Block]]:
    """The blocks that may have a mark, each with its message, from the last backwards."""
    for message in reversed(messages):
        if content := message.get(_content_field(message, to) or ""):
            for block in reversed([{"text": content}] if isinstance(content, str) else content):
                if block.get("type") not in _UNMARKABLE and block.keys().isdisjoint(("reasoningContent", "cachePoint")):
                    yield message, _with_call_id(block, message)


def _content_field(message: Turn, to: Format) -> str | None:
    if to in ("chat", "responses") and message.get("role") not in ("system", "developer", "user", "tool"):
        return "output" if message.get("type") == "function_call_output" else None
    return "content"


def _as_blocks(message: Turn, to: Format) -> None:
    """Turn string content into blocks. A string cannot be marked, and content must keep its form as marks move on."""
    field = _content_field(message, to)
    if field and to != "ai-sdk" and message[field] and isinstance(message[field], str):
        message[field] = [{"type": "input_text" if to == "responses" else "text", "text": message[field]}]


def _mark(message: Turn, block: Block, to: Format, mark: Block) -> None:
    field = _MARKS[to][0]
    if to == "ai-sdk":
        message[field] = mark
        return
    _as_blocks(message, to)
    blocks = message[_content_field(message, to) or ""]
    place = next((place for place, one in enumerate(blocks) if one is block), len(blocks) - 1)
    if to != "bedrock":
        blocks[place][field] = mark
    elif blocks[place + 1 : place + 2] != [{field: mark}]:
        blocks.insert(place + 1, {field: mark})
