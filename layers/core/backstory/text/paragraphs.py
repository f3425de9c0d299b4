"""Cutting a document into passages that each keep to one subject."""

import re
from collections.abc import Iterator

from backstory.text import passages

_GAP = re.compile(r"\n[ \t\r]*\n\s*|\n(?=#{1,6} )")
# A shorter paragraph is a heading or a lead-in, and goes with the next.
_LEAST_CHARS = 60


def spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """The spans of the passages from `start` on. `start` must be where an earlier passage ended."""
    begin = 0
    for gap in _GAP.finditer(text):
        if gap.end() - begin >= _LEAST_CHARS:
            yield from passages.spans(text, max(begin, start), gap.end())
            begin = gap.end()
    yield from passages.spans(text, max(begin, start))
