"""One call's changes to a turn or a fact, and to the other memories that say the same."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from uuid import UUID, uuid4

from backstory.base.errors import TooLargeError
from backstory.changes import recording
from backstory.db.connection import Connection, one
from backstory.db.lookups import by_ids, lookup
from backstory.memories import copies, corrections, fact_rows, outdated, reading, store
from backstory.memories.copies import Source
from backstory.memories.corrections import MAX_CLAIMS, MAX_MARKS, MAX_QUOTE_CHARS, Correction, Mark, Owner, Retraction
from backstory.memories.models import Memory, turn_memory_id
from backstory.namespaces.actors import Actor
from backstory.text import claims, editing, words
from backstory.text.claims import Claim
from backstory.text.words import Span

_MARKS_ON_A_COPY = 5

_FACT = f"""
SELECT id, event_id, kind, content, session_id, agent_id, occurred_at, created_at, valid_from, valid_to, superseded_by,
       retracted_at, version_of, confirmed_by, context_ids, role, category, date_precision, lapses_at, utc_offset,
       {reading.quotes_of("m.id")} AS quotes,
       ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id")} AS s) AS source_message_ids
FROM {by_ids("memories")} AS m
"""
_FACTS_OF_TURNS = f"""
SELECT turn.id AS turn_id, f.id, f.content, citing.quote
FROM unnest(%(ids)b::uuid[]) AS turn (id), {outdated.facts_behind("turn.id")}
WHERE f.kind = 'fact' AND f.retracted_at IS NULL
"""


class Changes:
    """Collects changes until `save`. The caller holds the actor's lock."""

    def __init__(self, conn: Connection, actor: Actor) -> None:
        self._conn, self._actor = conn, actor
        self._changed: dict[Owner, Correction] = {}
        self._marked: dict[UUID, bool] = {}

    def save(self) -> list[UUID]:
        """Store the changes, and return the ids of the memories that changed."""
        corrections.save(self._conn, self._actor, self._changed)
        for memory_id, is_standing in self._marked.items():
            type: recording.ChangeType = "standing.added" if is_standing else "standing.removed"
            recording.record(self._conn, self._actor.key, type, memory_ids=[memory_id])
        return [owner.memory_id for owner in self._changed]

    def reword(self, memory: Memory, text: str) -> None:
        """Give a turn or a fact a new text. An empty text retracts the memory."""
        if memory.kind == "turn" and text != memory.content:
            self._reword_turn(memory, text)
        elif memory.kind == "fact" and text != memory.content and not memory.retracted_at:
            self._reword_fact(memory.id, text)

    def mark(self, memory: Memory, text: str, places: list[Span] | None, standing: bool) -> None:
        """Put these spans of the text in the standing picture, or take them out. None stands for the whole text."""
        quote = None if memory.kind == "fact" else text[slice(*places[0])] if places else text if standing else None
        if len(quote or "") > MAX_QUOTE_CHARS:
            raise TooLargeError(f"quote: must be one statement, of up to {MAX_QUOTE_CHARS} characters")
        (owner,) = self._owners([memory.id])
        self._add_mark(owner, Mark(quote=quote, standing=standing))
        if standing:
            return
        # Also take out the statement's other wordings, or one of them would take its place in the picture.
        if memory.kind == "fact":
            self._unmark_sources(memory)
        else:
            source = _source(owner, memory, text, editing.cut(text, places) if places else "")
            for copy, found in copies.everywhere(self._conn, self._actor, source, with_echoes=False).items():
                for start, stop in found.spans[:_MARKS_ON_A_COPY]:
                    quote = found.turn["content"][start:stop][:MAX_QUOTE_CHARS]
                    self._add_mark(copy, Mark(quote=quote, standing=False))

    def _reword_turn(self, turn: Memory, text: str) -> None:
        (owner,) = self._owners([turn.id])
        source = _source(owner, turn, turn.content, text)
        copies.reword(self._correction(owner), turn.content, text)
        texts = {turn.id: (turn.content, text)} | self._retract_elsewhere(source)
        self._record_retractions(owner, source.claims, text)
        facts = self._conn.execute(_FACTS_OF_TURNS, {"actor": self._actor.key, "ids": list(texts)}).fetchall()
        for fact_id in {f["id"] for f in facts if claims.undoes(*texts[f["turn_id"]], f["content"], f["quote"])}:
            self._retract_fact(fact_id)

    def _reword_fact(self, fact_id: UUID, text: str) -> None:
        """Reword or retract a fact. The wrong wording stays in the fact's history, and is never current again."""
        wrong = fact = self._fact(fact_id)
        if text:
            wrong = replace(fact, id=uuid4(), version_of=fact_id, superseded_by=fact_id)
            store.add(self._conn, self._actor, [wrong])
            fact_rows.reword(self._conn, self._actor, fact_id, text)
        self._retract_fact(wrong.id)
        self._correction(Owner(fact_id))
        turns = reading.load(self._conn, self._actor, list(map(turn_memory_id, fact.source_message_ids)))
        if turn := next((turn for turn in turns if turn.role == (fact.role or "user")), None):
            quoted = dict.fromkeys(clause for said in fact.quotes.values() for clause in said)
            stated = [claims.of_fact(fact.content, text, one) for one in quoted if len(one) <= claims.MAX_CHARS]
            wanted = [Claim(fact.content, words.spelling(text).split()), *stated[:MAX_CLAIMS]]
            self._retract_elsewhere(Source(fact.source_message_ids, turn.role or "user", turn.name, wanted))
            self._record_retractions(self._owners([turn.id])[0], stated)

    def _retract_elsewhere(self, source: Source) -> dict[UUID, tuple[str, str]]:
        """Cut the source's claims from other turns and from echoes. Returns each such turn's text before and after."""
        found = copies.everywhere(self._conn, self._actor, source, with_echoes=True)
        changed = copies.cut(self._conn, self._actor, found)
        self._changed |= changed
        return {owner.memory_id: (found[owner].turn["content"], changed[owner].content or "") for owner in found}

    def _record_retractions(self, owner: Owner, wrong: Iterable[Claim], put_back: str = "") -> None:
        correction, now = self._correction(owner), datetime.now(UTC)
        earlier = [one for one in correction.claims if not words.find(one.said, put_back)]
        new = [Retraction(said=claim.said, kept=" ".join(claim.kept)[:MAX_QUOTE_CHARS], at=now) for claim in wrong]
        correction.claims = [*earlier, *new][-MAX_CLAIMS:]

    def _retract_fact(self, fact_id: UUID) -> None:
        """Retract a fact. Its turns count as changed too, since they are now quoted without the words behind it."""
        fact_rows.retract(self._conn, self._actor, fact_id)
        for owner in self._owners([fact_id, *outdated.turns_of(self._conn, self._actor, [fact_id])]):
            self._correction(owner)

    def _fact(self, fact_id: UUID) -> store.NewMemory:
        row = one(self._conn.execute(_FACT, {"actor": self._actor.key, "ids": [fact_id]}))
        row["quotes"] = {UUID(source): quote for source, quote in row["quotes"].items()}
        return store.NewMemory(**row)

    def _unmark_sources(self, fact: Memory) -> None:
        for message_id, quoted in self._fact(fact.id).quotes.items():
            for owner in self._owners([turn_memory_id(message_id)]):
                for clause in quoted:
                    spans = claims.spans_stating(fact.content, clause, (0, len(clause)))
                    quote = clause[spans[0][0] : spans[-1][1]][:MAX_QUOTE_CHARS]
                    self._add_mark(owner, Mark(quote=quote, standing=False))

    def _add_mark(self, owner: Owner, new: Mark) -> None:
        """Add a mark in place of those it covers. Pinned words always show, so a removal also cuts earlier pins."""
        marks = self._changed.get(owner) or corrections.load(self._conn, self._actor, [owner])[owner]
        kept = []
        for old in (old for old in marks.marks if new.quote and not (old.quote and words.find(old.quote, new.quote))):
            places = words.find(new.quote or "", old.quote) if old.quote and old.standing and not new.standing else []
            kept.append(Mark(quote=editing.cut(old.quote, places), standing=True) if old.quote and places else old)
        if len(kept) == MAX_MARKS:
            raise TooLargeError(f"standing: is set on {MAX_MARKS} statements of one turn; set it on the whole turn")
        if [*kept, new] != marks.marks:
            marks.marks = [*kept, new]
            self._changed[owner] = marks
            self._marked[owner.memory_id] = new.standing

    def _owners(self, memory_ids: Iterable[UUID]) -> list[Owner]:
        return corrections.owners(self._conn, self._actor, list(memory_ids))

    def _correction(self, owner: Owner) -> Correction:
        if owner not in self._changed:
            self._changed |= corrections.load(self._conn, self._actor, [owner])
        return self._changed[owner]


def _source(owner: Owner, turn: Memory, old: str, new: str) -> Source:
    assert owner.message_id and turn.role
    # A result's "status: shipped" is about one record, so the same words elsewhere are no copy of it.
    gone = () if turn.role == "tool" else claims.between(old[: corrections.MAX_TURN_CHARS], new)
    return Source([owner.message_id], turn.role, turn.name, list(islice(gone, MAX_CLAIMS)))
