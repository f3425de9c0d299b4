"""Checks a file, and then sends its turns in batches."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from backstory_client.client import Client
from backstory_client.errors import BadFileError, BadInputError, ConflictError, TooLargeError
from backstory_client.importing.batch import Batch
from backstory_client.importing.entries import Entry, LeftOut, Problem
from backstory_client.importing.fingerprints import key_for
from backstory_client.importing.formats import read_file
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.sessions import AlreadyThere, name_sessions

_PROBLEMS_KEPT = 100
_ERASED = "turns that were erased since an earlier import"


@dataclass
class ImportReport:
    imported: int = 0
    already_there: int = 0
    refused: int = 0
    undated: int = 0
    """Turns that had no time, and were given the present one."""
    left_out: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    """The first hundred. `on_problem` is told of all."""
    last_events: dict[tuple[str | None, int], str] = field(default_factory=dict, repr=False)
    """Each actor's last event in each thousand turns. Events are processed in order, so these stand for the rest."""


def import_file(
    client: Client,
    path: str | Path,
    *,
    actor_id: str | None = None,
    session_id: str | None = None,
    agent_id: str | None = None,
    on_problem: Callable[[Problem], object] = lambda problem: None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> ImportReport:
    """Add the turns of a file that the client's namespace does not hold yet.

    `actor_id` takes all of them, if the file names one actor at most. The other two ids fill in what the file omits.
    """
    path = Path(path)
    total, fallback_actor = _survey(client, path, actor_id)
    report = ImportReport()

    def refuse(problem: Problem) -> None:
        report.refused += 1
        if len(report.problems) < _PROBLEMS_KEPT:
            report.problems.append(problem)
        on_problem(problem)

    def entries() -> Iterator[Entry]:
        after_gap = False
        for found in read_file(path):
            match found:
                case Problem():
                    refuse(found)
                    after_gap = True
                case LeftOut():
                    report.left_out += {found.what: found.count}
                case Entry():
                    yield replace(
                        found,
                        actor_id=actor_id or found.actor_id or fallback_actor,
                        session_id=found.session_id or session_id,
                        agent_id=found.agent_id or agent_id,
                        after_gap=after_gap,
                    )
                    after_gap = False

    with closing(Ledger(client)) as ledger:
        sender = _Sender(client, ledger, report, refuse)
        for done, entry in enumerate(name_sessions(entries(), ledger)):
            on_progress(done, total)
            if isinstance(entry, AlreadyThere):
                report.already_there += 1
            else:
                sender.take(entry)
        sender.flush()
    on_progress(total, total)
    return report


def _survey(client: Client, path: Path, actor_id: str | None) -> tuple[int, str | None]:
    """Count the turns, and stop a file that is broken, or whose owner is unclear, before any of it is stored."""
    total, empty = 0, True
    named: set[str] = set()
    for found in read_file(path):
        empty = False
        if isinstance(found, Entry):
            total += 1
            if found.actor_id and len(named) < 2:
                named.add(found.actor_id)
    if empty:
        raise BadFileError(f"{path}: holds no records")
    if actor_id and len(named) > 1:
        examples = " and ".join(map(ascii, sorted(named)))
        raise BadFileError(f"{path}: names several actors, such as {examples}, whom --actor would merge; leave it out")
    actor_id = client.whoami().actor_id if actor_id is None else actor_id
    if total and not (actor_id or named):
        raise BadFileError(f"{path}: does not say whose history it is; name the actor with --actor")
    return total, actor_id


@dataclass
class _Sender:
    """Sends the turns that are new, and counts what became of each."""

    client: Client
    ledger: Ledger
    report: ImportReport
    refuse: Callable[[Problem], None]
    batch: Batch = field(default_factory=Batch)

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
        elif not self.batch.add(fingerprint, entry):
            self.flush()
            self.batch.add(fingerprint, entry)
        return None

    def flush(self) -> None:
        if self.batch.entries:
            self._send(self.batch.entries)
        self.batch = Batch()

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
            event = self.ledger.event_of(str(first.actor_id), batch)
            if event and (event.idempotency_key or event.memory_count):
                self.report.already_there += len(batch)
            else:
                self.report.left_out[_ERASED] += len(batch)
        else:
            if not added.replayed:
                self.report.imported += len(batch)
                self.report.undated += sum("occurred_at" not in entry.turn for entry in batch.values())
                self.report.last_events[first.actor_id, self.report.imported // 1000] = added.event_id
            elif added.status == "SKIPPED":
                self.report.left_out[_ERASED] += len(batch)
            else:
                self.report.already_there += len(batch)

    def _refused(self, entry: Entry, error: BadInputError | TooLargeError) -> None:
        if error.message.startswith("namespace"):
            raise error
        self.refuse(Problem(entry.position, re.sub(r"^(turns\[0\]|body): ", "", error.message)))
