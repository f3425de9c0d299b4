"""A text's words with their offsets, to compare and find quoted words whatever their case and punctuation."""

from typing import NamedTuple

import regex

from backstory.text import terms
from backstory.text.folding import fold, normalize
from backstory.text.terms import UNSPACED

Span = tuple[int, int]

# Words that begin alike for this many letters count as forms of one word, as "live" and "lives" do.
STEM_CHARS = 4

WORD = regex.compile(rf"[[{UNSPACED}\p{{So}}]--\ufffd]|[[\w]--[{UNSPACED}]]+", regex.V1)


class Word(NamedTuple):
    start: int
    stop: int
    folded: str

    @property
    def stem(self) -> str:
        """A rough stem. Numbers and codes stay whole."""
        return self.folded[:STEM_CHARS] if self.folded.isalpha() else self.folded


def split(text: str, start: int = 0, stop: int | None = None) -> list[Word]:
    """The words between two offsets. In a script without spaces, each character counts as a word."""
    return [Word(*found.span(), fold(normalize("NFKC", found[0]))) for found in WORD.finditer(text, start, stop)]


def without_stop_words(said: list[Word]) -> list[Word]:
    kept = set(terms.content_words([word.folded for word in said], "english"))
    return [word for word in said if word.folded in kept]


def spelling(text: str) -> str:
    """The text's folded words, each between spaces, so that one spelling is found in another only as whole words."""
    return f" {' '.join(word.folded for word in split(text))} "


def find(quote: str, text: str) -> list[Span]:
    """Each place that has the quoted words, with the punctuation at the quote's ends where the text has it too."""
    wanted, said = split(quote), split(text)
    if not wanted:
        return []
    before, after = quote[: wanted[0].start].strip(), quote[wanted[-1].stop :].strip()
    needle, whole = spelling(quote), spelling(text)
    found, counted, first = [], 0, 0
    position = whole.find(needle)
    while position >= 0:
        first, counted = first + whole.count(" ", counted, position), position
        start, stop = said[first].start, said[first + len(wanted) - 1].stop
        start -= len(before) if text.endswith(before, 0, start) else 0
        found.append((start, stop + len(after) if text.startswith(after, stop) else stop))
        position = whole.find(needle, position + len(needle) - 1)
    return found
