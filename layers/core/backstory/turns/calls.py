"""A turn's tool calls, and all the text that it holds."""

from collections.abc import Iterator

from backstory.turns.formats.openai import call_details
from backstory.turns.parts import Block, Native, Text, Turn, Unknown, is_reasoning
from backstory.turns.reading import read

__all__ = ["call_details"]


def is_result(turn: Turn) -> bool:
    return read(turn).is_result


def tool_calls(turn: Turn) -> list[Block]:
    """In a form that `call_details` reads."""
    return [{"name": call.name, "arguments": call.arguments} for call in read(turn).calls]


def texts(turn: Turn) -> Iterator[str]:
    """What a turn says or returns, without its images, files, reasoning and calls."""
    for part in read(turn).flattened():
        if isinstance(part, Text | Native | Unknown) and not is_reasoning(part):
            yield part.text


def chars_of(turn: Turn) -> int:
    return read(turn).chars
