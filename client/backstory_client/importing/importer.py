"""Checks files, and then sends their turns one conversation at a time."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path

from backstory_client.client import Client
from backstory_client.errors import BadFileError
from backstory_client.importing.entries import Entry, LeftOut, Problem
from backstory_client.importing.formats import read_file
from backstory_client.importing.report import ImportReport
from backstory_client.importing.sender import Sender
from backstory_client.importing.sources import Source, find_sources
from backstory_client.importing.spool import Spool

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

    `actor_id` gets all the turns, if the files name one actor at most. The other two ids fill in what the files omit.
    """
    paths = [Path(path)] if isinstance(path, str | PathLike) else list(map(Path, path))
    report, done = ImportReport(), 0

    def refuse(source: Source, problem: Problem) -> None:
        problem = replace(problem, file=source.name)
        report.refused += 1
        if len(report.problems) < _PROBLEMS_KEPT:
            report.problems.append(problem)
        on_problem(problem)

    with ExitStack() as cleanup, closing(Spool()) as spool:
        survey = _Survey(", ".join(map(str, paths)))
        for source in find_sources(paths, cleanup, report.left_out):
            if not survey.take(source):
                report.left_out[f"{source.name}, which holds no history"] += 1
        fallback_actor = survey.fallback_actor(client, actor_id)
        for file, source in enumerate(survey.sources):
            after_gap = False
            for found in read_file(source):
                if isinstance(found, LeftOut):
                    report.left_out.update({found.what: found.count} if found.count else {})
                elif isinstance(found, Problem):
                    refuse(source, found)
                    after_gap = True
                elif not (owner := actor_id or found.actor_id or fallback_actor):
                    refuse(source, Problem(found.position, "names no actor, though other records do; add a user_id"))
                else:
                    session, agent = found.session_id or session_id, found.agent_id or agent_id
                    entry = replace(found, actor_id=owner, session_id=session, agent_id=agent)
                    report.already_there += not spool.add(file, entry, after_gap=after_gap)
                    after_gap = False
        on_progress(0, survey.turns)
        for conversation in spool.conversations():
            for settled in Sender(
                client, report, partial(refuse, survey.sources[conversation.file]), conversation
            ).send():
                on_progress(done := done + settled, survey.turns)
    on_progress(survey.turns, survey.turns)
    return report


@dataclass
class _Survey:
    """A first pass that counts turns, and refuses broken files or an unclear owner before anything is stored."""

    name: str
    sources: list[Source] = field(default_factory=list)
    turns: int = 0
    actors: set[str] = field(default_factory=set)

    def take(self, source: Source) -> bool:
        """Survey a file. False if it was found in a folder or zip, and holds no history."""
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
