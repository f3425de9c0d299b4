"""What a turn is: an OpenAI chat message or a Responses API item, kept as the JSON object that was sent."""

from typing import Any

from backstory.base.fields import MIB, check_json_limits

Turn = dict[str, Any]

MAX_TURN_BYTES = MIB
ROLES = ("system", "developer", "user", "assistant", "tool")
_TEXT_PART_TYPES = ("text", "input_text", "output_text")


def is_message(turn: Turn) -> bool:
    """False for the Responses items that are not messages, such as reasoning and function calls."""
    return turn.get("type") in (None, "message")


def role_of(turn: Turn) -> str | None:
    return turn["role"] if is_message(turn) else None


def text_of(turn: Turn) -> str:
    """What a message says, without its images, files and tool calls."""
    content = turn.get("content") if is_message(turn) else None
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("type") in _TEXT_PART_TYPES)
    return content or ""


def memorable_text(turn: Turn) -> str:
    """The text that becomes memory. Empty for system prompts, tool results and blank turns."""
    text = text_of(turn) if role_of(turn) in ("user", "assistant") else ""
    return text if text.strip() else ""


def check_turn(turn: Turn) -> Turn:
    """Check the fields that Backstory reads. All others are kept unread."""
    check_json_limits(turn, MAX_TURN_BYTES)
    if not isinstance(turn.get("type"), str | None) or turn.get("type") == "":
        raise ValueError("type must be the name of a Responses item type")
    if is_message(turn):
        _check_message(turn)
    return turn


def _check_message(message: Turn) -> None:
    if message.get("role") not in ROLES:
        raise ValueError(f"role must be one of {', '.join(ROLES)}, unless type names a Responses item")
    if not isinstance(message.get("name"), str | None):
        raise ValueError("name must be a string")
    if message.get("tool_calls") is not None and not _is_list_of_objects(message["tool_calls"]):
        raise ValueError("tool_calls must be a list of objects")
    content = message.get("content")
    if content is None:
        if message["role"] != "assistant":
            raise ValueError("content is required, except on an assistant turn")
    elif not isinstance(content, str):
        if not _is_list_of_objects(content):
            raise ValueError("content must be a string or a list of part objects")
        for index, part in enumerate(content):
            if part.get("type") in _TEXT_PART_TYPES and not isinstance(part.get("text"), str):
                raise ValueError(f"content[{index}].text must be a string")


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
