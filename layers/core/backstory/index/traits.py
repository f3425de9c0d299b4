"""What can be said of a passage before any query: who spoke, and what sort of thing it holds."""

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
    """It needs a lead-in; and its turn does, if that is quoted whole."""


_ENGLISH_MARKS = {
    Trait.FIRST_PERSON: regex.compile(r"\b(?:i|me|my|we|our)\b", regex.IGNORECASE),
    Trait.HAS_TIME: regex.compile(
        r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|lately|since|years|months|weeks|days|(?:19|20)\d\d"
        r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|\d(?:\d|:\d\d)? ?[ap]m"
        r"|january|february|march|april|(?-i:May)|june|july|august|september|october|november|december"
        r"|(?:last|next|this|past) (?:\w+ )?(?:night|week|weekend|month|year|spring|summer|autumn|fall|winter))\b",
        regex.IGNORECASE,
    ),
    # A capital inside a sentence, and not after a comma, where it is usually the person addressed.
    Trait.HAS_NAME: regex.compile(r"""\p{Ll} ["“]?\p{Lu}\w"""),
    Trait.HAS_NUMBER: regex.compile(
        r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|second|third|dozen|hundred)\b", regex.IGNORECASE
    ),
}


def of_text(text: str, language: str) -> int:
    marks = _ENGLISH_MARKS if language == "english" else {}
    return sum(trait for trait, mark in marks.items() if mark.search(text))


def question_share(text: str) -> float:
    """How much of the text asks, rather than tells."""
    return sum(len(sentence) for sentence in sentences.split(text) if sentences.is_question(sentence)) / len(text)
