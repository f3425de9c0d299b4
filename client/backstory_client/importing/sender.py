"""Sends the turns that are new, and counts what became of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from backstory_client.client import Client
from backstory_client.errors import BadInputError, ConflictError, TooLargeError
from backstory_client.generated.models import Event
from backstory_client.importing.batch import Batch
from backstory_client.importing.entries import Entry, Problem
from backstory_client.importing.fingerprints import TURNS_PER_KEY, key_for
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.report import ERASED, ImportReport

Session = tuple[str | None, str | None]


@dataclass
class Sender:
    client: Client
    ledger: Ledger
    report: ImportReport
    refuse: Callable[[Problem], None]
    batch: Batch = field(default_factory=Batch)
    new_session: Session | None = None
    """The actor and session whose last batch was new. What follows there cannot have been erased."""
    after_erased: bool = False
    erased_import: dict[Session, datetime] = field(default_factory=dict)
    """When an erased batch was imported, if another is likely to have followed it."""

    def take(self, entry: Entry) -> None:
        if entry.actor_id is None:
            return self.refuse(Problem(entry.position, "names no actor, though other records do; add a user_id"))
        try:
            fingerprint, held = self.ledger.recognise(entry.actor_id, entry)
        except BadInputError as error:
            return self._refused(entry, error)
        if held:
            self.flush()
            self.report.already_there += 1
            self.new_session, self.after_erased = None, False
            self.erased_import.pop((entry.actor_id, entry.session_id), None)
            return None
        while not self.batch.add(fingerprint, entry):
            self._settle_front()
        return None

    def flush(self) -> None:
        while self.batch.entries:
            self._settle_front()

    def _settle_front(self) -> None:
        """Send the batch, or pass over as much of it as an earlier import sent in one call that is now erased."""
        waiting = list(self.batch.entries.items())
        first = waiting[0][1]
        session = (first.actor_id, first.session_id)
        if session != self.new_session and (erased := self._erased_front(str(first.actor_id))):
            size, event = erased
            self._count_sent_before(size, event)
            self.after_erased = True
            self.erased_import.pop(session, None)
            was_cut = size == TURNS_PER_KEY or (size == 1 and first.starts_session)
            if was_cut and not event.idempotency_key:
                self.erased_import[session] = event.created_at
        elif self._predates_erased_import(session, first):
            # The batch that followed has changed, so the service cannot recognise it. This turn may have been in it.
            size = 1
            self.report.left_out[ERASED] += 1
        elif self.after_erased:
            # It may be a turn that was refused, with more erased ones behind it.
            size, self.after_erased = 1, False
            self._send(dict(waiting[:1]))
        else:
            # A session's first turn goes alone, so that its key is the same however the rest changes.
            size, imported = 1 if first.starts_session else len(waiting), self.report.imported
            self._send(dict(waiting[:size]))
            self.new_session = session if self.report.imported - imported == size else None
        self.batch = Batch()
        for fingerprint, entry in waiting[size:]:
            self.batch.add(fingerprint, entry)

    def _predates_erased_import(self, session: Session, entry: Entry) -> bool:
        imported, said = self.erased_import.get(session), entry.turn.get("occurred_at")
        return bool(imported and said and said < imported)

    def _erased_front(self, actor_id: str) -> tuple[int, Event] | None:
        if not self.ledger.has_erasures(actor_id):
            return None
        return self.ledger.sent_front(actor_id, list(self.batch.entries))

    def _count_sent_before(self, turns: int, event: Event | None) -> None:
        if event and (event.idempotency_key or event.memory_count):
            self.report.already_there += turns
        else:
            self.report.left_out[ERASED] += turns

    def _send(self, batch: dict[str, Entry]) -> None:
        first = next(iter(batch.values()))
        try:
            added = self.client.add(
                actor_id=first.actor_id,
                session_id=first.session_id,
                agent_id=first.agent_id,
                metadata=first.metadata,
                turns=[entry.turn for entry in batch.values()],
                idempotency_key=key_for(batch),
            )
        except (BadInputError, TooLargeError) as error:
            if len(batch) == 1:
                self._refused(first, error)
            else:
                for fingerprint, entry in batch.items():
                    self._send({fingerprint: entry})
        except ConflictError as error:
            if not error.message.startswith("idempotency_key"):
                raise
            # The key is made of these very turns. Their metadata has changed, or the service can no longer compare.
            self._count_sent_before(len(batch), self.ledger.event_of(str(first.actor_id), batch))
        else:
            if not added.replayed:
                self.ledger.record(str(first.actor_id), first.session_id, key_for(batch))
                self.report.imported += len(batch)
                self.report.undated += sum("occurred_at" not in entry.turn for entry in batch.values())
                self.report.last_events[first.actor_id, self.report.imported // 1000] = added.event_id
            elif added.status == "SKIPPED":
                self.report.left_out[ERASED] += len(batch)
            else:
                self.report.already_there += len(batch)

    def _refused(self, entry: Entry, error: BadInputError | TooLargeError) -> None:
        if error.message.startswith("namespace"):
            raise error
        self.refuse(Problem(entry.position, re.sub(r"^(turns\[0\]|body): ", "", error.message)))
