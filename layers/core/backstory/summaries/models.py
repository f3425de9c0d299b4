"""Summaries and handoffs."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import Field

from backstory.base.fields import Model
from backstory.history.models import MessageItem
from backstory.turns import written

MAX_NOTES_CHARS = 16_000


@dataclass(frozen=True)
class Summary:
    """A model's summary of a session's history, from its start through `through_seq`."""

    id: UUID
    through_seq: int
    message_count: int
    budget_chars: int
    content: str
    model: str


class Handoff(Model):
    """What a session leaves to the next one."""

    session_id: str
    notes: str | None
    started_at: datetime
    closed_at: datetime
    message_count: int
    summary: str | None = Field(description="Null if the session was empty.")
    last_turns: list[MessageItem]


def texts_of_handoff(body: dict[str, Any]) -> Iterator[str]:
    yield from written.of_value([body["notes"], body["summary"]])
    for item in body["last_turns"]:
        yield from written.of_turn(item["message"])
