"""Whether a verified quotation supports a fact. This catches invention and copying, but not a misreading."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from backstory.facts.meaning import Meanings
from backstory.facts.portions import PICKS, Piece, Portion
from backstory.history.models import DropReason
from backstory.text import clauses, passages, sentences, terms
from backstory.text.distinctive import distinctive_terms

# The least cosine between a fact and a quotation that share no word, and the least if the fact adds names or numbers.
_MIN_CLOSENESS, _CLOSENESS_FOR_DETAILS = 0.15, 0.3
# The least cosine for a fact that is mostly names which nobody said.
_CLOSENESS_DESPITE_NAMES = 0.7
# Lists of bare words have cosines this much higher than sentences do.
_GIST_BIAS = 0.08
_SHORT_MESSAGE_CHARS = 300

_CALENDAR_WORDS = " ".join([*calendar.month_name, *calendar.day_name, *calendar.month_abbr])
# A year or a date, unless it is part of a code.
_YEAR = re.compile(r"(?<![\w-])(?:19|20)\d\d(?:-\d\d){0,2}(?![\w-])")
# What is dropped to compare numbers: "21st" is 21, and "4,900" is 4900.
_SPELLING_OF_NUMBERS = re.compile(r"(?<=\d)(?:(?:st|nd|rd|th)\b|[,.](?=\d{3}\b))")
# A number, unless it is a day of a month, which a model may have worked out.
_NUMBER = re.compile(r"\b\d+\b(?! [A-Z][a-z])")
_NAME = regex.compile(r"(?<=\S )\p{Lu}[\p{L}\p{M}]++(?! \d)")
_INITIALS = re.compile(r"\b[A-Z]{2,6}\b")
_ASKS_MEMORY = ("recall", "overview", "assistant", "about_me")
_ASKS = (*_ASKS_MEMORY, "help", "general")


@dataclass(frozen=True)
class Quotation:
    piece: Piece
    clauses: list[str]
    """The clauses of the message that state the fact."""
    before: list[Piece]
    """The few messages that lead up to the quoted one."""

    @property
    def text(self) -> str:
        return " ".join(self.clauses)

    @property
    def surroundings(self) -> str:
        """The quoted message if that is short, and otherwise the quoted sentences."""
        if len(self.piece.text) <= _SHORT_MESSAGE_CHARS:
            return self.piece.text
        found = sentences.split(self.piece.text)
        return " ".join(s for s in found if any(" ".join(clause.split()) in s for clause in self.clauses)) or self.text

    @property
    def answered(self) -> str:
        return self.before[-1].text if self.before and self.before[-1].role == "assistant" else ""


class Evidence:
    def __init__(self, portion: Portion, known: Sequence[str], meanings: Meanings, language: str) -> None:
        pieces = portion.pieces
        self._language, self._meanings = language, meanings
        self._common_terms = distinctive_terms(
            " ".join([_CALENDAR_WORDS, *(p.speaker or "" for p in pieces)]), language
        )
        self._known = list(known)
        self._told = [piece.text for piece in pieces if piece.role == "assistant"] + portion.replies
        self._users_terms = self.terms(" ".join(piece.text for piece in pieces if piece.role == "user"))

    def terms(self, text: str) -> set[int]:
        return distinctive_terms(_YEAR.sub("", _SPELLING_OF_NUMBERS.sub("", text)), self._language) - self._common_terms

    def doubt(self, fact: str, quotation: Quotation) -> DropReason | None:
        if quotation.piece.role != "user" and self._repeats_record(fact):
            return "read_back"
        if self._is_read_back(fact, quotation):
            return "read_back"
        if self._has_unsaid_names(fact, quotation) or not self._is_related(fact, quotation):
            return "unsupported"
        return None

    def names_in(self, text: str) -> list[str]:
        """A text's names, codes and long numbers."""
        return [*_NAME.findall(f"… {text}"), *filter(terms.is_identifier, terms.words(text))]

    def _repeats_record(self, fact: str) -> bool:
        """Whether an assistant's fact only repeats what it was told about the user, or a known fact."""
        is_about_user = clauses.spelling(fact).startswith((" the user", " user"))
        return is_about_user or any(self.terms(fact) <= self.terms(known) for known in self._known)

    def _is_read_back(self, fact: str, quotation: Quotation) -> bool:
        """Whether the fact comes from the assistant or a known fact, and the user only asked or acknowledged."""
        claimed, quoted = self.terms(fact), self.terms(quotation.text)
        # A bare "ok" or "yes", unlike "the second one", tells nothing unless something was asked.
        empty = ["chat", "follow_up"] if quotation.text.strip(" .!").isalpha() else ["chat"]
        if len(quotation.text) < 40 and not claimed & quoted and self._meanings.is_only(quotation.text, empty):
            was_asked = any(map(sentences.is_question, sentences.split(quotation.answered)))
            return not was_asked
        if not all(sentences.is_question(one) or self._meanings.is_only(one, _ASKS) for one in quotation.clauses):
            return False
        if PICKS.search(quotation.text):
            return False
        asks = sentences.is_question(quotation.text) or self._meanings.is_only(quotation.text, _ASKS_MEMORY)
        if claimed and claimed == quoted and asks:
            return True
        own = claimed & self.terms(quotation.piece.text)
        held_elsewhere = (held for held in map(self.terms, (*self._known, *self._told)) if own <= held)
        return any(self._unsaid_words(fact, quotation, claimed & held - own) for held in held_elsewhere)

    def _has_unsaid_names(self, fact: str, quotation: Quotation) -> bool:
        """Whether the fact has a code that nobody said, or is mostly such names. A model may complete a name."""
        backed = self._backed(quotation)
        codes = (word for word in terms.words(fact) if terms.is_identifier(word) and word[0].isalpha())
        if self.terms(" ".join(codes)) - backed:
            return True
        unbacked = self.terms(" ".join(_NAME.findall(fact))) - backed
        # Names are spelt differently from one language to the next, and some languages give every noun a capital.
        if not unbacked or not (_is_english(fact) and _is_english(quotation.surroundings)):
            return False
        is_mostly_names = 2 * len(self._unsaid_words(fact, quotation, unbacked)) >= len(self.terms(fact))
        return is_mostly_names and self._meanings.closeness(fact, quotation.text) < _CLOSENESS_DESPITE_NAMES

    def _is_related(self, fact: str, quotation: Quotation) -> bool:
        claimed, said = self.terms(fact), quotation.surroundings
        if claimed & self.terms(said) or _spells_out(fact, said):
            return True
        details = self.terms(" ".join([*_NAME.findall(fact), *_NUMBER.findall(fact)]))
        least = _CLOSENESS_FOR_DETAILS if details - self._backed(quotation) else _MIN_CLOSENESS
        if any(self._closeness(fact, text) >= least for text in (said, quotation.text)):
            return True
        # An answer takes its subject from what it answers.
        is_answer = PICKS.search(said) or "?" in quotation.answered
        return bool(is_answer and claimed & self.terms(" ".join(piece.text for piece in quotation.before)))

    def _backed(self, quotation: Quotation) -> set[int]:
        said = [quotation.piece.text, *(piece.text for piece in quotation.before), *self._known]
        return self.terms(" ".join(said)) | self._users_terms

    def _closeness(self, fact: str, said: str) -> float:
        of_gists = self._meanings.closeness(self._gist(fact), self._gist(said))
        return max(self._meanings.closeness(fact, said), of_gists - _GIST_BIAS)

    def _gist(self, text: str) -> str:
        return " ".join(word for word in terms.words(text) if self.terms(word)) or text

    def _unsaid_words(self, fact: str, quotation: Quotation, among: set[int]) -> list[str]:
        """The fact's words with these terms, for which the user said no similar word either."""
        said = [word for word in terms.words(quotation.surroundings) if self.terms(word)]
        words = [word for word in terms.words(fact) if self.terms(word) & among]
        return [word for word in words if not self._meanings.has_word_for(word, said)]


def details_in(text: str) -> set[str]:
    """Its names, codes and numbers."""
    return {*_NAME.findall(text), *(word for word in terms.words(text) if any(map(str.isdigit, word)))}


def _is_english(text: str) -> bool:
    return not passages.UNSPACED_LETTER.search(text) and terms.language_of(terms.words(text), "english") == "english"


def _spells_out(fact: str, said: str) -> bool:
    """Whether the fact spells out initials that were said, as "certified public accountant" does "CPA"."""
    initials = "".join(word[0] for word in terms.words(fact)[2:])
    return any(found.lower() in initials for found in _INITIALS.findall(said))
