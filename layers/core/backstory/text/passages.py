"""Long texts are indexed in passages that the embedder can read whole."""

from collections.abc import Iterator

import regex

from backstory.text.terms import UNSPACED

MAX_CHARS = 800
# A character of these scripts is a word piece or more, and the built-in model reads 256 pieces.
MAX_UNSPACED_CHARS = 240

_UNSPACED = regex.compile(f"[{UNSPACED}]")
# Best first. Each is searched from the right, for the last break that fits.
_BREAKS = [regex.compile(f"(?r){mark}") for mark in (r"\n\s*\n", r"[.!?]\s|[。！？।\n]", r"\s|[，、；]")]


def split(text: str) -> list[str]:
    """The passages, which together make up the text, apart from blank stretches."""
    return [text[start:stop] for start, stop in spans(text)]


def spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    while start < len(text):
        stop = _stop(text, start)
        if not text[start:stop].isspace():
            yield start, stop
        start = stop


def _stop(text: str, start: int) -> int:
    unspaced = len(_UNSPACED.findall(text, start, start + MAX_CHARS))
    room = MAX_UNSPACED_CHARS if unspaced > MAX_UNSPACED_CHARS // 2 else MAX_CHARS
    if len(text) - start <= room:
        return len(text)
    for mark in _BREAKS:
        if found := mark.search(text, start + room // 4, start + room):
            return found.end()
    return start + room
