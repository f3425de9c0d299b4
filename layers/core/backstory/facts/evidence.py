"""Whether a verified quotation supports a fact. This catches invention and copying, but not a misreading."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from backstory.facts.chunks import Chunk, Piece
from backstory.facts.meaning import Meanings
from backstory.history.models import DropReason
from backstory.text import claims, sentences, terms
from backstory.text.distinctive import THE_USER, distinctive_terms

# The least cosine between a fact and its quotation, and the least if the fact adds a name.
_RELATED, _SUPPORTS_A_NAME = 0.12, 0.3
# This share of a fact's key words supports it, whatever the cosine.
_MOSTLY_SAID = 0.6
# With this share of its key words in a reply or a known fact, a fact may be a copy of that.
_COPIED = 0.9
_SHORT_MESSAGE_CHARS = 300

# A model works dates out, so months and years need not have been said.
_MONTHS = " ".join(calendar.month_name)
_YEAR = re.compile(r"(?<![\w-])(?:19|20)\d\d(?:-\d\d){0,2}(?![\w-])")
# What is dropped to compare numbers: "4,900" is 4900, and "21st" and "1er" are 21 and 1.
_SPELLING_OF_NUMBERS = re.compile(r"(?<=\d)[,.](?=\d{3}\b)|(?:(?<=\b\d)|(?<=\b\d\d))[a-z]{2}\b")
_NAME = regex.compile(r"(?<=\S )\p{Lu}[\p{L}\p{M}]++(?! \d)")
_ASKS_MEMORY = ("recall", "overview", "assistant", "about_me")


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
    def question(self) -> str:
        """The assistant's message before this one, if it asks something."""
        last = self.before[-1] if self.before else None
        return last.text if last and last.role == "assistant" and sentences.QUESTION_MARK.search(last.text) else ""


class Evidence:
    def __init__(self, chunk: Chunk, known: Sequence[str], meanings: Meanings, language: str) -> None:
        self._language, self._meanings, self._known = language, meanings, list(known)
        self._ignored = distinctive_terms(" ".join([_MONTHS, *(one.speaker or "" for one in chunk.pieces)]), language)
        self._replies = [piece.text for piece in chunk.pieces if piece.role == "assistant"] + chunk.replies
        users_texts = (piece.text for piece in chunk.pieces if piece.role == "user")
        self._on_record = set[int]().union(*map(self.terms, (*known, *users_texts)))

    def terms(self, text: str) -> set[int]:
        return distinctive_terms(_YEAR.sub("", _SPELLING_OF_NUMBERS.sub("", text)), self._language) - self._ignored

    def doubt(self, fact: str, quotation: Quotation) -> DropReason | None:
        if (quotation.piece.role != "user" and self._repeats_record(fact)) or self._is_read_back(fact, quotation):
            return "read_back"
        return None if self._is_supported(fact, quotation) else "unsupported"

    def _repeats_record(self, fact: str) -> bool:
        """Whether an assistant's fact only repeats what it was told about the user, or a known fact."""
        return bool(THE_USER.match(fact)) or any(self.terms(fact) <= self.terms(known) for known in self._known)

    def _is_read_back(self, fact: str, quotation: Quotation) -> bool:
        """Whether the fact comes from the assistant or a known fact, and the user only asked or acknowledged."""
        said, is_only = quotation.surroundings, self._meanings.is_only
        claimed, quoted = self.terms(fact), self.terms(quotation.text)
        # A bare "ok", unlike "the second one", tells nothing unless something was asked.
        acknowledging = ("chat", "follow_up") if len(terms.words(said)) == 1 else ("chat",)
        if claimed.isdisjoint(quoted) and is_only(said, *acknowledging):
            return not quotation.question
        if is_only(said, *_ASKS_MEMORY) or (sentences.is_question(quotation.text) and claimed == quoted):
            return True
        asks = sentences.is_question(quotation.text) or is_only(said, *_ASKS_MEMORY, "help", "general")
        if not asks or claims.likeness(fact, quotation.piece.text) >= _COPIED:
            return False
        return any(claims.likeness(fact, text) >= _COPIED for text in (*self._known, *self._replies))

    def _is_supported(self, fact: str, quotation: Quotation) -> bool:
        said, earlier = quotation.surroundings, " ".join(piece.text for piece in quotation.before)
        unsaid = self.terms(fact) - self._on_record - self.terms(f"{earlier} {quotation.piece.text}")
        codes = [word for word in terms.words(fact) if terms.is_identifier(word) and word[0].isalpha()]
        # German gives every noun a capital.
        names = [] if terms.language_of(terms.words(fact), self._language) == "german" else names_in(fact)
        if unsaid & self.terms(" ".join(codes)):
            return False
        least = _SUPPORTS_A_NAME if unsaid & self.terms(" ".join(names)) else _RELATED
        if claims.likeness(fact, said) >= _MOSTLY_SAID or (not unsaid and self.terms(fact) & self.terms(said)):
            return True
        if any(self._meanings.similarity(fact, text) >= least for text in (said, quotation.text)):
            return True
        # An answer takes its subject from what it answers.
        is_answer = quotation.question or self._meanings.refers_back(quotation.text)
        return bool(is_answer and self.terms(fact) & self.terms(earlier))


def names_in(text: str) -> list[str]:
    """The words that have a capital inside a sentence."""
    return _NAME.findall(THE_USER.sub("user", text))


def details_in(text: str) -> set[str]:
    """The text's names, codes and numbers."""
    return {*names_in(text), *(word for word in terms.words(text) if any(map(str.isdigit, word)))}
