"""Cutting text into sentences."""

import re

_END = re.compile(
    r"(?<=[.!?؟।۔])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b[MS][st]\.)(?<!\b(?:e\.g|i\.e)\.)(?<!\bvs\.)\s+|(?<=[。！？])|\n"
)
QUESTION_MARK = re.compile("[?？؟]")
_QUESTION = re.compile(rf"{QUESTION_MARK.pattern}\W{{0,4}}\Z")


def split(text: str) -> list[str]:
    """Each on one line, with single spaces."""
    return [" ".join(words) for piece in _END.split(text) if (words := piece.split())]


def ends(text: str, start: int, stop: int) -> list[int]:
    """Where each sentence in that stretch ends, after its spaces."""
    return [found.end() for found in _END.finditer(text, start, stop)]


def is_question(sentence: str) -> bool:
    return _QUESTION.search(sentence[-5:]) is not None
