"""What can be said of a passage before any query: who spoke, and what sort of thing it holds."""

import re

from backstory.text import sentences


class Trait:
    """The bits of a passage's `traits`. Plain numbers, since numpy is slow to take an enum.

    Indexes of earlier versions also set 4, 8 and 32.
    """

    FACT = 1
    ASSISTANT = 2
    HAS_NUMBER = 16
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


class Group:
    """The values of the SQL function `passage_group`. A statement is a person's or a document's, and is not lasting."""

    STATEMENT, LASTING, GENERATED, FACT = range(4)


_DIGIT = re.compile(r"\d")


def of_text(text: str) -> int:
    return Trait.HAS_NUMBER if _DIGIT.search(text) else 0


def question_share(text: str) -> float:
    """How much of the text asks, rather than tells."""
    if not sentences.QUESTION_MARK.search(text):
        return 0
    return sum(len(sentence) for sentence in sentences.split(text) if sentences.is_question(sentence)) / len(text)
