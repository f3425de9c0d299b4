"""The checks that a model's proposal must pass to become a fact. They read no database."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from backstory.facts import credentials
from backstory.facts.dating import Dates, dates_of
from backstory.facts.evidence import Evidence, Quotation
from backstory.facts.meaning import Meanings
from backstory.facts.portions import Piece, Portion
from backstory.facts.prompt import Shown, system_message
from backstory.facts.reply import CATEGORIES, LASTING, Proposal
from backstory.facts.rivalry import Rivalry
from backstory.history.models import DropReason
from backstory.memories.models import Memory
from backstory.namespaces.config import Config
from backstory.text import clauses
from backstory.text.sentences import is_question

MAX_FACT_CHARS = 1000
_MIN_ECHO_WORDS = 3
_MESSAGES_BEFORE = 3
_ADVISES = re.compile(r"\byour?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Fact:
    id: UUID
    content: str
    category: str | None
    quotation: Quotation
    dates: Dates
    context_ids: set[UUID]
    """Other messages that the fact took words from, or whose question it answers."""
    borrowed_terms: set[int]
    """The fact's names, and its words from the facts that it ends, that none of those messages holds."""
    supersedes: list[UUID]

    @property
    def said_in(self) -> Piece:
        return self.quotation.piece

    @property
    def role(self) -> str | None:
        return None if self.said_in.role == "user" else "assistant"


@dataclass
class Findings:
    facts: list[Fact] = field(default_factory=list)
    confirmations: list[tuple[UUID, Quotation]] = field(default_factory=list)
    """Known facts that were said again."""
    dropped: defaultdict[UUID, Counter[DropReason]] = field(default_factory=lambda: defaultdict(Counter))
    """The reasons for which proposals were refused, by event."""


class Grounding:
    def __init__(self, portion: Portion, shown: Shown, config: Config, language: str) -> None:
        self._portion, self._shown, self._language = portion, shown, language
        meanings, known = Meanings(), [fact.content for fact in shown.facts.values()]
        self._evidence = Evidence(portion, known, meanings, language)
        self._meanings, self._speakers = meanings, {piece.speaker for piece in portion.pieces if piece.speaker}
        self._rivalry = Rivalry(self._evidence, meanings, self._speakers)
        self._secrets = credentials.values_in(piece.text for piece in portion.pieces)
        self._instructions = clauses.spelling(system_message(config))
        self._labelled: dict[str, Memory | Fact] = dict(shown.facts)
        self._findings = Findings()

    def check(self, proposals: Sequence[Proposal | None]) -> Findings:
        for number, proposal in enumerate(proposals, 1):
            cited = self._shown.messages.get(proposal.source) if proposal else None
            if reason := self._take(proposal, f"n{number}") if proposal else "malformed":
                self._drop(cited if cited and cited.is_new else self._portion.evidence[0], reason)
        return self._findings

    def _take(self, proposal: Proposal, label: str) -> DropReason | None:
        repeated = self._labelled.get(proposal.text.strip())
        text = repeated.content if repeated else proposal.text.strip()
        if not (quotation := self._quotation(proposal, text)):
            return "no_quotation"
        if reason := self._fault(text, quotation):
            return reason
        if repeated:
            self._findings.confirmations.append((repeated.id, quotation))
            self._labelled[label] = repeated
            return None
        category = proposal.category if proposal.category in CATEGORIES else None
        rivals = self._rivals(proposal.ends or [], text, category, quotation)
        # A fact of a lasting category stands in every prompt, so the model's word for its category is not enough.
        if category in LASTING and self._is_impersonal(text, quotation):
            category = "other"
        fact = self._labelled[label] = self._fact(text, category, str(proposal.date), quotation, rivals)
        self._findings.facts.append(fact)
        return None

    def _quotation(self, proposal: Proposal, text: str) -> Quotation | None:
        """Find the proposal's quotation in the message that the model named, or else in any that can state a fact."""
        cited = self._shown.messages.get(proposal.source)
        for piece in sorted(self._portion.evidence, key=lambda piece: piece is not cited):
            if quoted := clauses.quoted_by(proposal.quote, piece.text):
                place = self._portion.pieces.index(piece)
                before = [earlier for earlier in self._portion.pieces[:place] if earlier.chat == piece.chat]
                stating = clauses.stating(text, quoted, self._language) or quoted
                return Quotation(piece, stating, before[-_MESSAGES_BEFORE:])
        return None

    def _fault(self, text: str, quotation: Quotation) -> DropReason | None:
        spelt = clauses.spelling(text)
        is_of_prompt = len(spelt.split()) >= _MIN_ECHO_WORDS and spelt in self._instructions
        if is_of_prompt and spelt in clauses.spelling(quotation.piece.text):
            is_of_prompt = False
        if len(text) > MAX_FACT_CHARS or is_question(text) or is_of_prompt or not spelt or _is_label(text):
            return "not_a_fact"
        # A weak model answers the user in place of noting what they said.
        if _ADVISES.search(text) and self._is_impersonal(text, quotation):
            return "not_a_fact"
        if credentials.reveals(text, self._secrets):
            return "secret"
        return self._evidence.doubt(text, quotation)

    def _is_impersonal(self, text: str, said: Quotation) -> bool:
        """Whether a fact from a user's turn is about nobody, and is not their own words either."""
        if said.piece.role != "user" or clauses.spelling(text) in clauses.spelling(said.piece.text):
            return False
        return not any(name in text for name in self._speakers) and self._meanings.fact_is(text, "nobody")

    def _rivals(self, labels: list[str], text: str, category: str | None, said: Quotation) -> list[Memory | Fact]:
        rivals = []
        for old in filter(None, map(self._labelled.get, dict.fromkeys(labels))):
            may_overrule = said.piece.role == "user" or old.role == "assistant"
            if may_overrule and self._rivalry.can_end(old.content, old.category, text, category, said):
                rivals.append(old)
            else:
                self._drop(said.piece, "supersession")
        return rivals

    def _fact(self, text: str, category: str | None, date: str, said: Quotation, rivals: list[Memory | Fact]) -> Fact:
        terms_of = self._evidence.terms
        borrowed = terms_of(text) - terms_of(said.piece.text)
        lenders = set()
        for piece in reversed(said.before):
            if borrowed & terms_of(piece.text):
                lenders.add(piece.message_id)
                borrowed -= terms_of(piece.text)
        if "?" in said.answered and not terms_of(text) & terms_of(said.piece.text):
            lenders.add(said.before[-1].message_id)
        traceable = terms_of(" ".join([*self._evidence.names_in(text), *(old.content for old in rivals)]))
        return Fact(
            id=uuid4(),
            content=text,
            category=category,
            quotation=said,
            dates=dates_of(date, said.piece.occurred_at, is_plan=category == "plan"),
            context_ids=lenders,
            borrowed_terms=borrowed & traceable,
            supersedes=[old.id for old in rivals],
        )

    def _drop(self, piece: Piece, reason: DropReason) -> None:
        self._findings.dropped[piece.event_id][reason] += 1


def _is_label(text: str) -> bool:
    return text[1:].isdecimal()
