"""Reading a turn into the inner form. Frameworks mix vendors' parts in one message, so each part is read by itself."""

from dataclasses import replace

from backstory.turns.formats import ai_sdk, anthropic, bedrock, openai
from backstory.turns.parts import (
    ENCRYPTED,
    NOTHING,
    Block,
    Call,
    Content,
    Format,
    Native,
    Part,
    Reading,
    Result,
    Text,
    Turn,
    Unknown,
    as_text,
    first_id,
    string,
    unknown,
)

_SHAPES: tuple[Format, ...] = ("ai-sdk", "chat", "anthropic", "bedrock")
_READERS = (ai_sdk.read_block, openai.read_block, anthropic.read_block, bedrock.read_block)
# Most turns have only these fields and one text, and need none of the vendors' readers.
_BARE_FIELDS = {"role", "content", "tracking_id"}


def is_encrypted(turn: Turn) -> bool:
    """Whether this is the envelope in which the OpenAI Agents SDK's `EncryptedSession` stores an item."""
    return "__enc__" in turn and isinstance(turn.get("payload"), str) and turn.keys().isdisjoint(("role", "type"))


def is_message(turn: Turn) -> bool:
    """False for the Responses items that are not messages, such as reasoning and function calls."""
    return turn.get("type") in (None, "message") and not is_encrypted(turn)


def is_blocks(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def read(turn: Turn) -> Reading:
    """Parse a turn. This succeeds for any turn that `check_turn` passes."""
    if turn.keys() <= _BARE_FIELDS and turn["role"] != "tool" and (text := _only_text(turn.get("content"))):
        return Reading("chat", turn["role"], [Text(text)], "", text is turn["content"])
    if is_encrypted(turn):
        return Reading("responses", None, [Native(ENCRYPTED)])
    if not is_message(turn):
        return Reading("responses", None, [openai.read_item(turn, _read_output)])
    shape, parts = _read_content(turn)
    role, is_plain = turn["role"], not isinstance(turn.get("content") or turn.get("parts"), list)
    results = [part for part in parts if isinstance(part, Result)]
    if role == "tool" and not results:
        call_id = first_id(turn, "tool_call_id", "call_id", "id")
        # An AI SDK message that only approves a call has no id, and nothing for a model.
        is_empty = call_id is None and not parts
        return Reading("chat", role, [] if is_empty else [Result(call_id, _read_output(turn.get("content")))])
    if role == "user" and results and len(results) == len(parts):
        role = "tool"
    if shape == "chat" or turn.get("tool_calls"):
        shape = "responses" if turn.get("type") else "chat"
    return Reading(shape, role, openai.with_other_fields(turn, parts), string(turn.get("name")), is_plain)


def _only_text(content: object) -> str:
    if isinstance(content, list) and len(content) == 1 and len(content[0]) == 2 and content[0].get("type") == "text":
        content = content[0].get("text")
    return string(content)


def _read_content(message: Turn) -> tuple[Format, list[Part]]:
    content, ui_parts = message.get("content"), message.get("parts")
    if content or ui_parts is None:
        return _read_blocks(content) if isinstance(content, list) else ("chat", [Text(content)] if content else [])
    if not is_blocks(ui_parts):
        return "chat", [Unknown()]
    return "ai-sdk", _read_blocks(list(ai_sdk.model_blocks(ui_parts)))[1]


def _read_blocks(blocks: list[Block]) -> tuple[Format, list[Part]]:
    """The blocks' format and parts. Calls and results decide the format, or else the first part that chat lacks."""
    read_as = [_read_block(block) for block in ai_sdk.marked_as_hosted(blocks)]
    deciding = [shape for shape, part in read_as if isinstance(part, Call | Result)]
    deciding += [shape for shape, _ in read_as if shape != "chat"]
    return deciding[0] if deciding else "chat", [part for _, part in read_as if part is not NOTHING]


def _read_block(block: Block) -> tuple[Format, Part]:
    for shape, reader in zip(_SHAPES, _READERS, strict=True):
        if part := reader(block):
            return shape, part
    return "chat", unknown(block)


def _read_output(output: object) -> list[Content]:
    """A tool's output may be any JSON. It is read as content parts if it looks like them, and else as text."""
    if isinstance(output, dict) and output.get("type") == "computer_screenshot":
        output = [output]
    if not (isinstance(output, list) and is_blocks(output)):
        return [Text(as_text(output))]
    parts = [_read_block(block)[1] for block in output]
    if any("type" not in block and isinstance(part, Unknown) for block, part in zip(output, parts, strict=True)):
        return [Text(as_text(output))]
    return [_as_output(block, part) for block, part in zip(output, parts, strict=True)]


def _as_output(block: Block, part: Part) -> Content:
    if isinstance(part, Call | Result | Native):
        return unknown(block)
    # The AI SDK's parts of a message differ from those of a result, so the original block cannot be written back.
    return replace(part, own=None) if part.own and part.own.format == "ai-sdk" else part
