"""The checks that a model's proposal must pass to become a fact. They read no database."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from backstory.facts import credentials
from backstory.facts.chunks import Chunk, Piece
from backstory.facts.dating import Dates, dates_of
from backstory.facts.evidence import Evidence, Quotation, names_in
from backstory.facts.meaning import Meanings
from backstory.facts.prompt import Shown, system_message
from backstory.facts.reply import CATEGORIES, LASTING, Proposal
from backstory.facts.supersession import Supersession
from backstory.history.models import DropReason
from backstory.memories.models import Memory
from backstory.namespaces.config import Config
from backstory.text import clauses, terms, words
from backstory.text.distinctive import HIRAGANA, THE_USER
from backstory.text.sentences import is_question

MAX_FACT_CHARS = 1000
_MESSAGES_BEFORE = 3
# A fact is erased with any message that it took a word from. Without this list, "lives in Porto" from "we moved to
# Porto" would go with an older "I live in Lisbon".
_COMMON_VERBS = """
live work like love enjoy prefer want plan use take own name call get go make keep choose decide longer
wohnt lebt arbeitet mag möchte nimmt heißt vive trabaja gusta quiere toma llama
住んでいる 働いている 好きだ である がある
"""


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
    def __init__(self, chunk: Chunk, shown: Shown, config: Config, language: str) -> None:
        self._chunk, self._shown, self._language = chunk, shown, language
        meanings, known = Meanings(), [fact.content for fact in shown.facts.values()]
        self._evidence = Evidence(chunk, known, meanings, language)
        self._meanings, self._speakers = meanings, {piece.speaker for piece in chunk.pieces if piece.speaker}
        self._supersession = Supersession(meanings, self._speakers)
        self._secrets = credentials.values_in(piece.text for piece in chunk.pieces)
        self._instructions = words.spelling(system_message(config))
        self._labelled: dict[str, Memory | Fact] = dict(shown.facts)
        self._findings = Findings()

    def check(self, proposals: Sequence[Proposal | None]) -> Findings:
        for number, proposal in enumerate(proposals, 1):
            cited = self._shown.messages.get(proposal.source) if proposal else None
            if reason := self._take(proposal, f"n{number}") if proposal else "malformed":
                self._drop(cited if cited and cited.is_new else self._chunk.evidence[0], reason)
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
        ended = self._superseded(proposal.ends or [], text, category, quotation)
        # A fact of a lasting category stands in every prompt, so the model's word for its category is not enough.
        if category in LASTING and self._is_impersonal(text, quotation):
            category = "other"
        fact = self._labelled[label] = self._fact(text, category, str(proposal.date), quotation, ended)
        self._findings.facts.append(fact)
        return None

    def _quotation(self, proposal: Proposal, text: str) -> Quotation | None:
        """Find the proposal's quotation in the message that the model named, or else in any that can state a fact."""
        cited = self._shown.messages.get(proposal.source)
        for piece in sorted(self._chunk.evidence, key=lambda piece: piece is not cited):
            if quoted := clauses.quoted_by(proposal.quote, piece.text):
                place = self._chunk.pieces.index(piece)
                before = [earlier for earlier in self._chunk.pieces[:place] if earlier.chat == piece.chat]
                stating = clauses.stating(text, quoted, self._language) or quoted
                return Quotation(piece, stating, before[-_MESSAGES_BEFORE:])
        return None

    def _fault(self, text: str, quotation: Quotation) -> DropReason | None:
        spelt = words.spelling(text)
        copies_prompt = spelt in self._instructions and spelt not in words.spelling(quotation.piece.text)
        is_label = text[1:].isdecimal()
        if len(text) > MAX_FACT_CHARS or is_question(text) or copies_prompt or is_label or not spelt.strip():
            return "not_a_fact"
        # A weak model answers the user in place of noting what they said. Its answer is mostly words of its own.
        claimed, said = self._evidence.terms(text), self._evidence.terms(quotation.piece.text)
        if len(claimed - said) > max(len(claimed & said), 2) and self._is_impersonal(text, quotation):
            return "not_a_fact"
        if credentials.reveals(text, self._secrets):
            return "secret"
        return self._evidence.doubt(text, quotation)

    def _is_impersonal(self, text: str, said: Quotation) -> bool:
        """Whether a fact from a user's turn is about nobody, and is not their own words either."""
        if said.piece.role != "user" or words.spelling(text) in words.spelling(said.piece.text):
            return False
        names_someone = THE_USER.search(text) or any(name in text for name in self._speakers)
        return not names_someone and self._meanings.fact_is(text, "nobody")

    def _superseded(self, labels: list[str], text: str, category: str | None, said: Quotation) -> list[Memory | Fact]:
        ended = []
        for old in filter(None, map(self._labelled.get, dict.fromkeys(labels))):
            may_overrule = said.piece.role == "user" or old.role == "assistant"
            if may_overrule and self._supersession.can_end(old.content, old.category, text, category, said):
                ended.append(old)
            else:
                self._drop(said.piece, "supersession")
        return ended

    def _fact(self, text: str, category: str | None, date: str, said: Quotation, ended: list[Memory | Fact]) -> Fact:
        def terms_of(text: str) -> set[int]:
            # Hiragana is mostly grammar, but it also spells names, which an erasure must reach.
            in_hiragana = (word for word in terms.words(text) if all(map(HIRAGANA.match, word)))
            return self._evidence.terms(text).union(terms.terms(in_hiragana, self._language))

        borrowed = terms_of(text) - terms_of(said.piece.text) - terms_of(_COMMON_VERBS)
        context_ids = set()
        for piece in reversed(said.before):
            if borrowed & terms_of(piece.text):
                context_ids.add(piece.message_id)
                borrowed -= terms_of(piece.text)
        if said.question and not terms_of(text) & terms_of(said.piece.text):
            context_ids.add(said.before[-1].message_id)
        codes = filter(terms.is_identifier, terms.words(text))
        traceable = terms_of(" ".join([*names_in(f"… {text}"), *codes, *(old.content for old in ended)]))
        return Fact(
            id=uuid4(),
            content=text,
            category=category,
            quotation=said,
            dates=dates_of(date, said.piece.occurred_at, is_plan=category == "plan"),
            context_ids=context_ids,
            borrowed_terms=borrowed & traceable,
            supersedes=[old.id for old in ended],
        )

    def _drop(self, piece: Piece, reason: DropReason) -> None:
        self._findings.dropped[piece.event_id][reason] += 1
