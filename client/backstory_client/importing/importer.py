"""Checks files, and then sends their turns in batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path

from backstory_client.client import Client
from backstory_client.errors import BadFileError
from backstory_client.importing.entries import Entry, LeftOut, Problem
from backstory_client.importing.formats import read_file
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.lookalikes import Lookalikes
from backstory_client.importing.ordering import in_time_order
from backstory_client.importing.report import ImportReport
from backstory_client.importing.sender import Sender
from backstory_client.importing.sessions import AlreadyThere, name_sessions
from backstory_client.importing.sources import Source, find_sources

_PROBLEMS_KEPT = 100


def import_file(
    client: Client,
    path: str | Path | Iterable[str | Path],
    *,
    actor_id: str | None = None,
    session_id: str | None = None,
    agent_id: str | None = None,
    on_problem: Callable[[Problem], object] = lambda problem: None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> ImportReport:
    """Add the turns of files, folders or zips that the client's namespace does not hold yet.

    `actor_id` takes all of them, if the files name one actor at most. The other two ids fill in what they omit.
    """
    paths = [Path(path)] if isinstance(path, str | PathLike) else list(map(Path, path))
    report, done = ImportReport(), 0

    def refuse(source: Source, problem: Problem) -> None:
        problem = replace(problem, file=source.name)
        report.refused += 1
        if len(report.problems) < _PROBLEMS_KEPT:
            report.problems.append(problem)
        on_problem(problem)

    def entries(source: Source, fallback_actor: str | None) -> Iterator[Entry]:
        after_gap = False
        for found in read_file(source):
            match found:
                case Problem():
                    refuse(source, found)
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

    with ExitStack() as cleanup, closing(Ledger(client)) as ledger:
        survey = _Survey(", ".join(map(str, paths)))
        for source in find_sources(paths, cleanup, report.left_out):
            if not survey.take(source):
                report.left_out[f"{source.name}, which holds no history"] += 1
        fallback_actor = survey.fallback_actor(client, actor_id)
        lookalikes = Lookalikes(client, ledger)
        # Each file meets what those before it stored, as if it had a command of its own.
        for source in survey.sources:
            for changed in ledger.next_file():
                lookalikes.read(*changed)
            sender = Sender(client, ledger, report, partial(refuse, source))
            ordered = in_time_order(entries(source, fallback_actor), ledger, report)
            for entry in name_sessions(ordered, ledger, lookalikes):
                on_progress(done, survey.turns)
                done += 1
                if isinstance(entry, AlreadyThere):
                    report.already_there += 1
                else:
                    sender.take(entry)
            sender.flush()
    on_progress(survey.turns, survey.turns)
    return report


@dataclass
class _Survey:
    """Counts the turns, and stops files that are broken, or whose owner is unclear, before any of them is stored."""

    name: str
    sources: list[Source] = field(default_factory=list)
    turns: int = 0
    actors: set[str] = field(default_factory=set)

    def take(self, source: Source) -> bool:
        """False for a file of some other kind that a folder or zip held."""
        kinds = set()
        for found in read_file(source):
            kinds.add(type(found))
            if isinstance(found, Entry):
                self.turns += 1
                if found.actor_id and len(self.actors) < 2:
                    self.actors.add(found.actor_id)
        if source.was_named and not kinds:
            raise BadFileError(f"{source.name}: holds no records")
        if is_wanted := source.was_named or not kinds <= {Problem}:
            self.sources.append(source)
        return is_wanted

    def fallback_actor(self, client: Client, actor_id: str | None) -> str | None:
        if not self.sources:
            raise BadFileError(f"{self.name}: holds no history in a known format; name one file to see why")
        if actor_id and len(self.actors) > 1:
            examples = " and ".join(map(ascii, sorted(self.actors)))
            cure = "whom --actor would merge; leave it out"
            raise BadFileError(f"{self.name}: names several actors, such as {examples}, {cure}")
        actor_id = client.whoami().actor_id if actor_id is None else actor_id
        if self.turns and not (actor_id or self.actors):
            raise BadFileError(f"{self.name}: does not say whose history it is; name the actor with --actor")
        return actor_id
