"""Whether a piece of a turn needs what came before it to be understood."""

import re

_MOST_CHARS_THAT_POINT_BACK = 200
_WORDS_THAT_STAND_ALONE = 4
_CHARS_THAT_STAND_ALONE = 30
_WORDS_OF_AN_OPENING = 5
_POINTS_BACK = re.compile(
    r"\b(?:it|its|that|this one|these|those|they|them|he|she|him|her|his|yes|yeah|no|both)\b", re.I
)


def leans(text: str) -> bool:
    return points_back(text) or (len(text) < _CHARS_THAT_STAND_ALONE and len(text.split()) < _WORDS_THAT_STAND_ALONE)


def points_back(text: str) -> bool:
    if len(text) >= _MOST_CHARS_THAT_POINT_BACK:
        return False
    return _POINTS_BACK.search(" ".join(text.split(maxsplit=_WORDS_OF_AN_OPENING)[:_WORDS_OF_AN_OPENING])) is not None
