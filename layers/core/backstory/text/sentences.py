"""Cutting text into sentences."""

import re
from collections.abc import Iterable
from itertools import pairwise

_END = re.compile(
    r"(?<=[.!?؟।۔])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b[MS][st]\.)(?<!\b(?:e\.g|i\.e)\.)(?<!\bvs\.)\s+|(?<=[。！？])|\n"
)
QUESTION_MARK = re.compile("[?？؟]")


def split(text: str) -> list[str]:
    """The sentences, each on one line and with single spaces."""
    return [" ".join(words) for piece in _END.split(text) if (words := piece.split())]


def ends(text: str, start: int, stop: int) -> list[int]:
    """Where each sentence in that stretch ends, after its spaces."""
    return [found.end() for found in _END.finditer(text, start, stop)]


def spans(text: str, breaks: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The start and stop of each sentence without the spaces around it, cut further at `breaks`."""
    cuts = sorted({0, *ends(text, 0, len(text)), *breaks, len(text)})
    pieces = ((start, text[start:stop].rstrip()) for start, stop in pairwise(cuts))
    return [(start + len(piece) - len(piece.lstrip()), start + len(piece)) for start, piece in pieces if piece]


def is_question(sentence: str) -> bool:
    """Whether a question mark ends the sentence, before any closing marks."""
    *asked, rest = QUESTION_MARK.split(sentence[-5:])
    return bool(asked) and not any(map(str.isalnum, rest))
