"""Finds users' text in other text. A regular expression would keep that text in the cache of `re`."""

from collections.abc import Callable, Iterator


def spans_of(part: str, text: str, joins: Callable[[str], bool] = lambda character: False) -> Iterator[slice]:
    """Where `part` stands in the text, unless a character on either side `joins` it to a longer word."""
    start = -1
    while part and (start := text.find(part, start + 1)) >= 0:
        end = start + len(part)
        if not any(map(joins, text[max(start - 1, 0) : start] + text[end : end + 1])):
            yield slice(start, end)
