"""What can be said of a passage before any query: who spoke, and what sort of thing it holds."""

import re
from collections.abc import Set

import regex

from backstory.text import sentences


class Trait:
    """The bits of a passage's `traits`. Plain numbers, since numpy is slow to take an enum."""

    FACT = 1
    ASSISTANT = 2
    HAS_TIME = 4
    HAS_NAME = 8
    HAS_NUMBER = 16
    FIRST_PERSON = 32
    LASTING = 64
    DOCUMENT = 128
    LEANS = 256
    TURN_LEANS = 512
    """It needs a lead-in or a frame; and its turn needs a lead-in, if that is quoted whole."""
    TOOL = 1024
    GENERATED = ASSISTANT | TOOL
    FILLER = 2048
    """It only greets, thanks or acknowledges."""
    NO_VECTOR = 4096
    """It is found by keyword only. The index `passages_unembedded` spells this number out."""
    JUDGED = LASTING | LEANS | TURN_LEANS | FILLER
    """Those that come from the built-in model's labels."""


_ENGLISH_WORDS = {
    Trait.FIRST_PERSON: "i me my we our",
    Trait.HAS_TIME: """
        yesterday today tonight tomorrow ago recently lately since years months weeks days
        monday tuesday wednesday thursday friday saturday sunday
        mondays tuesdays wednesdays thursdays fridays saturdays sundays
        january february march april june july august september october november december
    """,
    Trait.HAS_NUMBER: "two three four five six seven eight nine ten twice second third dozen hundred",
}
_WORDS_OF = {trait: frozenset(words.split()) for trait, words in _ENGLISH_WORDS.items()}

_DIGIT = re.compile(r"\d")
_TIME_IN_DIGITS = re.compile(r"\b(?:(?:19|20)\d\d|\d(?:\d|:\d\d)? ?[AaPp][Mm])\b")
_STRETCHES = frozenset(("night", "week", "weekend", "month", "year", "spring", "summer", "autumn", "fall", "winter"))
_STRETCH = re.compile(rf"\b(?:last|next|this|past) (?:\w+ )?(?:{'|'.join(sorted(_STRETCHES))})\b", re.IGNORECASE)
_MAY = re.compile(r"\bMay\b")
# A capital inside a sentence, and not after a comma, where it is usually the person addressed.
_NAME = regex.compile(r"""\p{Ll} ["“]?\p{Lu}\w""")


def of_text(text: str, words: Set[str], language: str) -> int:
    """`words` are the text's. Looking among them first spares most texts most of the patterns."""
    if language != "english":
        return 0
    found = sum(trait for trait, listed in _WORDS_OF.items() if not listed.isdisjoint(words))
    if _DIGIT.search(text):
        found |= Trait.HAS_NUMBER | (Trait.HAS_TIME if _TIME_IN_DIGITS.search(text) else 0)
    if ("may" in words and _MAY.search(text)) or (not _STRETCHES.isdisjoint(words) and _STRETCH.search(text)):
        found |= Trait.HAS_TIME
    if _NAME.search(text):
        found |= Trait.HAS_NAME
    return found


def question_share(text: str) -> float:
    """How much of the text asks, rather than tells."""
    if not sentences.QUESTION_MARK.search(text):
        return 0
    return sum(len(sentence) for sentence in sentences.split(text) if sentences.is_question(sentence)) / len(text)
