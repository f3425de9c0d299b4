"""What text and messages cost in a prompt. docs/context.md gives the measured margins."""

import re
from collections.abc import Iterable
from functools import lru_cache

from backstory.context.encodings import CL100K, O200K
from backstory.turns.parts import Call, Media, Native, Part, Result, Turn
from backstory.turns.reading import read

MESSAGE_TOKENS = 4
CALL_TOKENS = 8
# An image costs by its size in pixels and a file by its pages, and neither can be seen from here.
MEDIA_TOKENS = 1600
_LOW_DETAIL_IMAGE_TOKENS = 100
_INLINE_FILE_CHARS_PER_TOKEN = 20
_SEALED_CHARS_PER_TOKEN = 4
# Enough for the id that a prompt gives to a call whose own is taken.
_LEAST_ID_TOKENS = 3

# Both encodings start a new token at such a space, so each word can be counted alone and remembered.
_WORD_BREAK = re.compile(r" (?<=\S )")
# Longer words seldom recur, and would make the cache large.
_WORD_CHARS = 64


def estimate(text: str) -> int:
    """The larger count of o200k_base and cl100k_base. As a line among others, the text costs at most one more."""
    first, *rest = _WORD_BREAK.split(text)
    words = [first, *[" " + word for word in rest]]
    counts = [_remembered(word) if len(word) <= _WORD_CHARS else _counts(word) for word in words]
    return max(map(sum, zip(*counts, strict=True))) + _joining(first[:_WORD_CHARS], words[-1][-_WORD_CHARS:])


def _counts(word: str) -> tuple[int, int]:
    return O200K.tokens(word), CL100K.tokens(word)


_remembered = lru_cache(maxsize=1 << 15)(_counts)


@lru_cache(maxsize=1 << 12)
def _joining(first: str, last: str) -> int:
    """What a line with these ends can cost among others, beyond a token for each newline. Nearly always nothing."""
    # A newline can break up the symbols before it.
    after = max(_growth(last, last + ending) - len(ending) for ending in ("\n", "\n\n"))
    # The symbols that end the line before can take a slash away from its word.
    bare = first.lstrip("/\r\n")
    return max(after, 0) + max(_growth(first, bare) + len(first) - len(bare), 0)


def _growth(word: str, changed: str) -> int:
    return max(new - old for new, old in zip(_remembered(changed), _remembered(word), strict=True))


def tokens_of(messages: Iterable[Turn]) -> int:
    """Of messages in any format."""
    return sum(
        MESSAGE_TOKENS + (estimate(turn.name) if turn.name else 0) + sum(map(_tokens, turn.flattened()))
        for turn in map(read, messages)
    )


def _tokens(part: Part) -> int:
    match part:
        case Call():
            return CALL_TOKENS + _id_tokens(part) + estimate(part.name) + estimate(part.arguments)
        case Result():
            return _id_tokens(part)
        case Media(kind="image"):
            return _LOW_DETAIL_IMAGE_TOKENS if part.detail == "low" else MEDIA_TOKENS
        case Media():
            return max(MEDIA_TOKENS, len(part.data) // _INLINE_FILE_CHARS_PER_TOKEN)
        case Native():
            return estimate(part.text) + part.sealed_chars // _SEALED_CHARS_PER_TOKEN
    return estimate(part.text)


def _id_tokens(part: Call | Result) -> int:
    return max(estimate(part.call_id or ""), _LEAST_ID_TOKENS)
