"""Cutting what a user wrote into statements, so that a sentence in passing is found by itself."""

import re
from collections.abc import Iterator

from backstory.text import passages, sentences

# A longer turn is mostly a pasted document. People speak for themselves at its start and its end.
EDGE_CHARS = 10_000
_LEAST_WORDS = 3
_LEAST_UNSPACED_CHARS = 5
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•#|>]|\d{1,3}[.)]\s)|[ \t]{2}")
_MAX_LIST_CHARS = 300
_WORD = re.compile(r"\w+")


def spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """The statements from `start` on, where an earlier one ended. They make up the text, apart from blanks."""
    for begin, end in _stretches(text):
        if end > start:
            yield from passages.spans(text, max(begin, start), end)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    if len(text) <= 2 * EDGE_CHARS:
        yield from _statements(text, 0, len(text))
        return
    *opening, (middle, _) = _statements(text, 0, EDGE_CHARS)
    (_, middle_end), *closing = _statements(text, len(text) - EDGE_CHARS, len(text))
    yield from (*opening, (middle, middle_end), *closing)


def _statements(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    """Sentences, with each fragment joined to the next. A block of code stays whole, and a list in a few pieces."""
    code = [found.span() for found in _CODE.finditer(text, start, stop)]
    ends = {end for end in sentences.ends(text, start, stop) if not any(first < end < last for first, last in code)}
    found, begin = [], start
    for end in sorted(ends.union(*code) - {start, stop}):
        is_in_list = text[end - 1] == "\n" and _LIST_ITEM.match(text, end) and end - begin < _MAX_LIST_CHARS
        if not is_in_list and _stands_alone(text[begin:end]):
            found.append((begin, end))
            begin = end
    if found and not _stands_alone(text[begin:stop]):
        begin = found.pop()[0]
    return [*found, (begin, stop)]


def _stands_alone(piece: str) -> bool:
    return (
        len(_WORD.findall(piece)) >= _LEAST_WORDS
        or len(passages.UNSPACED_LETTER.findall(piece)) >= _LEAST_UNSPACED_CHARS
    )
