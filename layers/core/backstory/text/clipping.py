"""Shortening text to a budget."""

from bisect import bisect_right
from collections.abc import Callable

TextCost = Callable[[str], int]

_GAP = " [...] "


def clip_end(text: str, room: int, cost: TextCost) -> str:
    if cost(text) <= room:
        return text
    # Bisection ends on a length that it has tried, so the result fits even if the cost does not grow steadily.
    length = bisect_right(range(len(text)), False, key=lambda length: cost(text[:length] + "…") > room) - 1
    return text[:length] + "…" if length > 0 else ""


def clip_middle(text: str, chars: int) -> str:
    """Keep `chars` characters from both ends, since a question comes before a pasted text as often as after it."""
    if len(text) <= chars + len(_GAP):
        return text
    return text[: chars - chars // 2] + _GAP + text[len(text) - chars // 2 :]
