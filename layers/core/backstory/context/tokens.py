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
_WORDS_REMEMBERED = 1 << 15
_PAIR = 1 << 28


def estimate(text: str) -> int:
    """The larger count of o200k_base and cl100k_base. As a line among others, the text costs at most one more."""
    first, *rest = _WORD_BREAK.split(text)
    counts = sum(map(_after_a_space.__getitem__, rest), _alone[first])
    last = f" {rest[-1]}" if rest else first
    return max(divmod(counts, _PAIR)) + _joining(first[:_WORD_CHARS], last[-_WORD_CHARS:])


class _Counts(dict[str, int]):
    """Both encodings' counts for recent words, as one number, so that a text's can be added up at once."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def __missing__(self, word: str) -> int:
        counts = O200K.tokens(self._prefix + word) * _PAIR + CL100K.tokens(self._prefix + word)
        if len(self) >= _WORDS_REMEMBERED:
            self.clear()
        if len(word) <= _WORD_CHARS:
            self[word] = counts
        return counts


_alone, _after_a_space = _Counts(""), _Counts(" ")


@lru_cache(maxsize=1 << 12)
def _joining(first: str, last: str) -> int:
    """What a line with these ends can cost among others, beyond a token for each newline. Nearly always nothing."""
    # A newline can break up the symbols before it.
    after = max(_growth(last, last + ending) - len(ending) for ending in ("\n", "\n\n"))
    # The symbols that end the line before can take a slash away from its word.
    bare = first.lstrip("/\r\n")
    return max(after, 0) + max(_growth(first, bare) + len(first) - len(bare), 0)


def _growth(word: str, changed: str) -> int:
    after, before = divmod(_alone[changed], _PAIR), divmod(_alone[word], _PAIR)
    return max(new - old for new, old in zip(after, before, strict=True))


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
