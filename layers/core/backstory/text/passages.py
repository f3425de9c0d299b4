"""Long texts are indexed in passages that the embedder can read whole."""

from collections.abc import Iterator

import regex

from backstory.text.terms import UNSPACED

MAX_CHARS = 800
# A character of these scripts is a word piece or more, and the built-in model reads 256 pieces.
MAX_UNSPACED_CHARS = 240

UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
# The places to cut, best first. Each is searched from the right, for the last break that fits.
_BREAKS = [regex.compile(f"(?r){mark}") for mark in (r"\n\s*\n", r"[.!?]\s|[。！？।\n]", r"\s|[，、；]")]


def split(text: str) -> list[str]:
    """The passages, which together make up the text, apart from blank stretches."""
    return [text[start:stop] for start, stop in spans(text)]


def spans(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    end = len(text) if end is None else end
    while start < end:
        stop = _stop(text, start, end)
        if not text[start:stop].isspace():
            yield start, stop
        start = stop


def line_spans(text: str, start: int, end: int, room: int) -> Iterator[tuple[int, int]]:
    """Passages of as many whole lines as fit in `room`, or else of one line."""
    while start < end:
        stop = end if end - start <= room else text.rfind("\n", start, start + room) + 1
        stop = stop or text.find("\n", start, end) + 1 or end
        yield from spans(text, start, stop)
        start = stop


def _stop(text: str, start: int, end: int) -> int:
    if end - start <= MAX_UNSPACED_CHARS:
        return end
    unspaced = 0 if text.isascii() else len(UNSPACED_LETTER.findall(text, start, min(start + MAX_CHARS, end)))
    room = MAX_UNSPACED_CHARS if unspaced > MAX_UNSPACED_CHARS // 2 else MAX_CHARS
    if end - start <= room:
        return end
    for mark in _BREAKS:
        if found := mark.search(text, start + room // 4, start + room):
            return found.end()
    return start + room
