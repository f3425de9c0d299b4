"""The checks that a model's proposal must pass to become a fact."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from uuid import UUID, uuid4

from backstory.facts import credentials
from backstory.facts.evidence import Evidence
from backstory.facts.portions import Piece
from backstory.facts.prompt import Shown, system_message
from backstory.facts.reply import Answer, Confirmation, Proposal
from backstory.namespaces.config import Config
from backstory.text.sentences import is_question
from backstory.text.terms import words

MAX_FACT_CHARS = 1000
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?!\d)")
_MIN_ECHO_WORDS = 3


@dataclass(frozen=True)
class PastFact:
    content: str
    source_message_ids: list[UUID]
    superseded_by: UUID | None
    retracted_at: datetime | None


@dataclass(frozen=True)
class Fact:
    id: UUID
    text: str
    # The last user's message that it cites.
    said_in: Piece
    source_ids: set[UUID]
    # Cited replies of the assistant that add no word. The fact survives their undoing.
    echo_ids: set[UUID]
    context_ids: set[UUID]
    borrowed_names: set[int]
    valid_from: datetime
    still_true: bool
    supersedes: list[UUID]


@dataclass
class Findings:
    facts: list[Fact] = field(default_factory=list)
    # Pairs of a known fact and a message that says it again.
    confirmations: list[tuple[UUID, UUID]] = field(default_factory=list)
    dropped: int = 0


class Grounding:
    def __init__(self, shown: Shown, past: Sequence[PastFact], config: Config, language: str) -> None:
        self._shown, self._past = shown, past
        self._evidence = Evidence(list(shown.messages.values()), language)
        self._secrets = credentials.values_in(piece.text for piece in shown.messages.values())
        self._instructions = _spelt(system_message(config))
        known: dict[UUID | None, str] = {fact.id: fact.content for fact in shown.facts.values()}
        self._on_record = [self._evidence.on_record(text) for text in known.values()]
        self._on_record += [self._evidence.on_record(p.content, known.get(p.superseded_by, "")) for p in past]

    def check(self, answer: Answer) -> Findings:
        findings = Findings(dropped=answer.malformed)
        # A later proposal may supersede an earlier one. None stands for one that was dropped.
        ids: dict[str, UUID | None] = {label: fact.id for label, fact in self._shown.facts.items()}
        for proposal in answer.facts:
            if fact := self._fact(proposal, ids):
                findings.facts.append(fact)
            else:
                findings.dropped += 1
            if proposal.id not in self._shown.messages:
                ids.setdefault(proposal.id or "", fact.id if fact else None)
        for confirmation in answer.confirmed:
            if confirmation.fact in self._shown.facts and self._were_shown(confirmation.sources):
                findings.confirmations += self._confirmations(confirmation)
            else:
                findings.dropped += 1
        return findings

    def _fact(self, proposal: Proposal, ids: dict[str, UUID | None]) -> Fact | None:
        text = proposal.text.strip()
        # Small models fill the list with the fact's own labels, which is no reason to lose the fact.
        own_labels = {proposal.id, *proposal.sources} - ids.keys()
        rivals = [label for label in proposal.supersedes or [] if label not in own_labels]
        if not self._were_shown(proposal.sources) or not ids.keys() >= set(rivals):
            return None
        cited = [piece for label, piece in self._shown.messages.items() if label in proposal.sources]
        by_users = [piece for piece in cited if piece.is_evidence]
        if not by_users or not self._may_keep(text, by_users):
            return None
        source_ids = {piece.message_id for piece in cited if piece.is_new}
        unsaid = self._evidence.terms(text) - self._evidence.terms(" ".join(piece.text for piece in by_users))
        lenders = [piece for piece in self._shown.messages.values() if unsaid & self._evidence.terms(piece.text)]
        context = [*cited, *(piece for piece in lenders if piece in map(self._evidence.question_before, by_users))]
        return Fact(
            id=uuid4(),
            text=text,
            said_in=by_users[-1],
            source_ids=source_ids,
            echo_ids=source_ids - {piece.message_id for piece in (*by_users, *lenders)},
            context_ids={piece.message_id for piece in context} - source_ids,
            borrowed_names=self._evidence.borrowed_names(text, context),
            valid_from=_start(proposal.date, by_users[-1].occurred_at),
            still_true=proposal.still_true,
            supersedes=[rival for label in rivals if (rival := ids[label])],
        )

    def _may_keep(self, text: str, by_users: list[Piece]) -> bool:
        return (
            len(text) <= MAX_FACT_CHARS
            and not is_question(text)
            and self._evidence.backs(text, by_users, self._on_record)
            and not self._echoes_instructions(text, by_users)
            and not credentials.reveals(text, self._secrets)
            and not any(self._was_retracted(text, by_users, past) for past in self._past)
        )

    def _echoes_instructions(self, text: str, by_users: list[Piece]) -> bool:
        spelt = _spelt(text)
        copied = len(spelt.split()) >= _MIN_ECHO_WORDS and spelt in self._instructions
        return copied and not any(self._evidence.repeats(text, piece) for piece in by_users)

    def _was_retracted(self, text: str, by_users: list[Piece], past: PastFact) -> bool:
        """Only a user who says it again after the retraction can bring it back."""
        if past.retracted_at is None or any(piece.arrived_at > past.retracted_at for piece in by_users):
            return False
        likeness = self._evidence.likeness(text, past.content)
        same_source = any(piece.message_id in past.source_message_ids for piece in by_users)
        return likeness >= 0.5 or (same_source and likeness > 0)

    def _confirmations(self, confirmation: Confirmation) -> list[tuple[UUID, UUID]]:
        fact = self._shown.facts[confirmation.fact]
        cited = (self._shown.messages[label] for label in confirmation.sources)
        return [(fact.id, p.message_id) for p in cited if p.is_evidence and self._evidence.repeats(fact.content, p)]

    def _were_shown(self, labels: list[str]) -> bool:
        return bool(labels) and self._shown.messages.keys() >= set(labels)


def _start(date: str | None, said_at: datetime) -> datetime:
    """The day that the model gave, if it is before the day of the message. A plan holds from when it was told."""
    if given := _DATE.match(date or ""):
        year, month, day = (int(number or 1) for number in given.groups())
        with suppress(ValueError):
            start = datetime(year, month, day, tzinfo=UTC)
            if year > 1 and start.date() < said_at.date():
                return start
    return said_at


def _spelt(text: str) -> str:
    return f" {' '.join(words(text))} "
