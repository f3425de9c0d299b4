"""Whether users' own words back a statement. It compares terms, so it catches copying, not misreading."""

import calendar
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from backstory.facts.portions import Piece
from backstory.text import sentences, terms

_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]+")
_CALENDAR_WORDS = " ".join([*calendar.month_name, *calendar.day_name])
_STEM_CHARS = 4


class OnRecord(NamedTuple):
    terms: set[int]
    # Those that set it apart from the fact that took its place.
    telling: set[int]


class Evidence:
    def __init__(self, pieces: Sequence[Piece], language: str) -> None:
        self._pieces, self._language = pieces, language
        # Any fact may name its subject, so that word proves nothing.
        self._subjects = self._all_terms(" ".join(["user", *(piece.speaker or "" for piece in pieces)]))
        self._prompted_by = {reply: asked for asked, reply in pairwise(pieces) if asked.role == "assistant"}

    def terms(self, text: str) -> set[int]:
        return self._all_terms(text) - self._subjects

    def on_record(self, text: str, successor: str = "") -> OnRecord:
        found = self.terms(text)
        return OnRecord(found, found - self.terms(successor) or found)

    def question_before(self, piece: Piece) -> Piece | None:
        asked = self._prompted_by.get(piece)
        return asked if asked and _sentences(asked.text, questions=True) else None

    def backs(self, text: str, cited: Sequence[Piece], on_record: Sequence[OnRecord]) -> bool:
        """`cited` are users' new messages. `on_record` are facts that the assistant may be reading back."""
        claimed = self.terms(text)
        stated = " ".join(_sentences(piece.text, questions=False) for piece in cited)
        asked = " ".join(_sentences(p.text, questions=True) for p in (*cited, *map(self.question_before, cited)) if p)
        told = " ".join(_sentences(piece.text, questions=False) for piece in self._pieces if piece.role == "assistant")
        own = claimed & self.terms(f"{stated} {asked}")
        lent = claimed & self.terms(told) - own
        if not lent:
            return bool(own or self._beginnings(text) & self._beginnings(f"{stated} {asked}"))
        read_back = any(lent & known.telling and own <= known.terms for known in on_record)
        return bool(claimed & self.terms(stated)) and not read_back

    def repeats(self, text: str, piece: Piece) -> bool:
        claimed = self.terms(text)
        return 2 * len(claimed & self.terms(_sentences(piece.text, questions=False))) >= max(len(claimed), 1)

    def likeness(self, text: str, other: str) -> float:
        first, second = self.terms(text), self.terms(other)
        return len(first & second) / max(len(first | second), 1)

    def borrowed_names(self, text: str, cited: Sequence[Piece]) -> set[int]:
        """The terms of names and codes in a fact that none of its own messages holds."""
        names = [*_CAPITALISED.findall(text), *(w for w in terms.words(text) if terms.is_identifier(w))]
        return self.terms(" ".join(names)) - self.terms(" ".join([_CALENDAR_WORDS, *(piece.text for piece in cited)]))

    def _all_terms(self, text: str) -> set[int]:
        return set(terms.terms(terms.words(text), self._language))

    def _beginnings(self, text: str) -> set[str]:
        """A rough stem, for a language other than the one that the namespace stems."""
        return {word[:_STEM_CHARS] for word in terms.words(text) if len(word) >= _STEM_CHARS and self.terms(word)}


def _sentences(text: str, questions: bool) -> str:
    return " ".join(s for s in sentences.split(text) if sentences.is_question(s) == questions)
