"""All the text that a turn holds, with that of its tools' results."""

from collections.abc import Iterator

from backstory.turns.parts import Native, Text, Turn, Unknown, is_reasoning
from backstory.turns.reading import read


def is_result(turn: Turn) -> bool:
    return read(turn).is_result


def texts(turn: Turn) -> Iterator[str]:
    """What a turn says or returns, without its images, files, reasoning and calls."""
    for part in read(turn).flattened():
        if isinstance(part, Text | Native | Unknown) and not is_reasoning(part):
            yield part.text


def chars_of(turn: Turn) -> int:
    return read(turn).chars
