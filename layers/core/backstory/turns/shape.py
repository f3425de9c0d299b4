"""What a turn is: a message or an item in one of the vendors' shapes, kept as the JSON object that was sent."""

import re

from backstory.base.fields import MIB, check_json_limits
from backstory.turns.formats.openai import TEXT_TYPES
from backstory.turns.parts import Turn, Unknown
from backstory.turns.reading import is_blocks, is_message, read

__all__ = ["Turn", "is_message"]

MAX_TURN_BYTES = MIB
ROLES = ("system", "developer", "user", "assistant", "tool")
# Open models put their reasoning before the answer, in these tags. A reply that was cut off may never close them.
_THINKING = re.compile(r"\A\s*<(think|thinking)>.*?(?:</\1>\s*|\Z)", re.DOTALL)


def role_of(turn: Turn) -> str | None:
    return read(turn).role


def speaker_of(turn: Turn) -> str:
    return read(turn).name


def text_of(turn: Turn) -> str:
    return read(turn).spoken


def memorable_text(turn: Turn) -> str:
    """The text that becomes memory. Empty for system prompts, tool results, reasoning and blank turns."""
    reading = read(turn)
    text = reading.spoken if reading.role in ("user", "assistant") else ""
    if reading.role == "assistant":
        text = _THINKING.sub("", text)
    return text if text.strip() else ""


def has_unknown_content(turn: Turn) -> bool:
    return any(isinstance(part, Unknown) for part in read(turn).flattened())


def check_turn(turn: Turn) -> Turn:
    """Check what every shape has in common. Stored turns pass through here too, so it may never become stricter."""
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
    if message.get("tool_calls") is not None and not is_blocks(message["tool_calls"]):
        raise ValueError("tool_calls must be a list of objects")
    content = message.get("content")
    if content is None:
        if message["role"] != "assistant" and not is_blocks(message.get("parts")):
            raise ValueError("content is required, or a list of objects as parts, except on an assistant turn")
    elif not isinstance(content, str):
        if not is_blocks(content):
            raise ValueError("content must be a string or a list of part objects")
        for index, part in enumerate(content):
            if part.get("type") in TEXT_TYPES and not isinstance(part.get("text"), str):
                raise ValueError(f"content[{index}].text must be a string")
