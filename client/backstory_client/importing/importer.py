"""Checks a file, and then sends its turns in batches."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from backstory_client.client import Client
from backstory_client.errors import BadFileError
from backstory_client.importing.entries import Entry, LeftOut, Problem
from backstory_client.importing.formats import read_file
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.report import ImportReport
from backstory_client.importing.sender import Sender
from backstory_client.importing.sessions import AlreadyThere, name_sessions

_PROBLEMS_KEPT = 100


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
        sender = Sender(client, ledger, report, refuse)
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
