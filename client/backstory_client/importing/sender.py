"""Sends a conversation in parts. The service knows which turns are stored or erased, and says what became of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from backstory_client import wire
from backstory_client.client import Client
from backstory_client.errors import BadInputError, TooLargeError
from backstory_client.generated.params import ImportPart
from backstory_client.importing.entries import Problem
from backstory_client.importing.report import ERASED, ImportReport
from backstory_client.importing.spool import Conversation

_MAX_TURNS, _MAX_BYTES = 1000, 3_200_000

Part = list[tuple[str, dict[str, Any]]]


@dataclass
class Sender:
    client: Client
    report: ImportReport
    refuse: Callable[[Problem], None]
    conversation: Conversation
    cursor: str | None = None

    def send(self) -> Iterator[int]:
        """Send the conversation, and yield how many turns each call has dealt with."""
        part: Part = []
        sizes: list[int] = []
        total = 0
        for position, record in self.conversation.records:
            if (size := len(wire.encode(record))) > _MAX_BYTES:
                self.refuse(Problem(position, f"is {size} bytes as JSON, over the limit of 1 MiB for a turn"))
                yield 1
                continue
            while len(part) == _MAX_TURNS or total + size > _MAX_BYTES:
                yield (settled := self._send(part, more=True))
                del part[:settled], sizes[:settled]
                total = sum(sizes)
            part.append((position, record))
            sizes.append(size)
            total += size
        if part:
            yield self._send(part, more=False)

    def _send(self, part: Part, *, more: bool) -> int:
        conversation, report = self.conversation, self.report
        imported: ImportPart = {"records": [record for _, record in part], "more": more, "cursor": self.cursor}
        imported |= {"finds_session": conversation.finds_session, "taken": conversation.taken}
        try:
            added = self.client.add(
                actor_id=conversation.actor_id, session_id=conversation.session_id, imported=imported
            )
        except (BadInputError, TooLargeError) as error:
            if error.field not in ("actor_id", "session_id", "body"):
                raise
            for position, _ in part:
                self.refuse(Problem(position, error.message))
            return len(part)
        assert added.imported
        conversation.session_id, self.cursor = added.imported.session_id, added.imported.cursor
        problems = iter(added.imported.problems)
        for (position, record), outcome in zip(part, added.imported.outcomes, strict=False):
            if outcome == "new":
                report.imported += 1
                report.undated += "occurred_at" not in record["turn"]
                report.last_events[conversation.actor_id, report.imported // 1000] = added.event_id
            elif outcome == "present":
                report.already_there += 1
            elif outcome == "erased":
                report.left_out[ERASED] += 1
            else:
                self.refuse(Problem(position, next(problems)))
        return len(added.imported.outcomes)
