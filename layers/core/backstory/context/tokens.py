"""What text and messages cost in a prompt. docs/context.md gives the measured margins."""

import re
from collections.abc import Iterable

from backstory.context.encodings import CL100K, O200K, CountCache
from backstory.turns.parts import Call, Media, Native, Part, Result, Turn
from backstory.turns.reading import read

MESSAGE_TOKENS = 4
CALL_TOKENS = 8
# An image costs by its size in pixels and a file by its pages, and neither can be seen from here.
MEDIA_TOKENS = 1600
_LOW_DETAIL_IMAGE_TOKENS = 100
_INLINE_FILE_CHARS_PER_TOKEN = 20
_SEALED_CHARS_PER_TOKEN = 4
# Enough for the id that a prompt gives to a call whose own id is taken.
_MIN_ID_TOKENS = 3

# Both encodings start a new token at such a space, so each word can be counted alone and cached.
_WORD_BREAK = re.compile(r" (?<=\S )")
# Only so much of a word can be affected by the line beside it.
_WORD_CHARS = 64
_WORDS_REMEMBERED = 1 << 15
_PAIR = 1 << 28


def estimate(text: str) -> int:
    """The larger count of o200k_base and cl100k_base. As a line among others, the text costs at most one more."""
    first, *rest = _WORD_BREAK.split(text)
    counts = _alone.of(first) + _after_a_space.total(rest)
    last = f" {rest[-1]}" if rest else first
    # The last two terms are what the text's ends can cost among other lines, beyond their newlines. Nearly always 0.
    return max(divmod(counts, _PAIR)) + _as_start.of(first[:_WORD_CHARS]) + _as_end.of(last[-_WORD_CHARS:])


def _both_counts(word: str) -> int:
    """A word's two counts packed into one number, so that one sum adds up both."""
    return O200K.tokens(word) * _PAIR + CL100K.tokens(word)


def _cost_as_start(word: str) -> int:
    """The extra tokens of a line's first word, whose leading slash can join the symbols that end the line before."""
    bare = word.lstrip("/\r\n")
    return max(_growth(word, bare) + len(word) - len(bare), 0)


def _cost_as_end(word: str) -> int:
    """The extra tokens of a line's last word, whose symbols a newline can break up."""
    return max(0, *(_growth(word, word + ending) - len(ending) for ending in ("\n", "\n\n")))


_alone = CountCache(_both_counts, _WORDS_REMEMBERED)
_after_a_space = CountCache(lambda word: _both_counts(f" {word}"), _WORDS_REMEMBERED)
_as_start, _as_end = CountCache(_cost_as_start, _WORDS_REMEMBERED), CountCache(_cost_as_end, _WORDS_REMEMBERED)


def _growth(word: str, changed: str) -> int:
    after, before = divmod(_alone.of(changed), _PAIR), divmod(_alone.of(word), _PAIR)
    return max(new - old for new, old in zip(after, before, strict=True))


def tokens_of(messages: Iterable[Turn]) -> int:
    """The estimated tokens of messages in any format."""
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
    return max(estimate(part.call_id or ""), _MIN_ID_TOKENS)
