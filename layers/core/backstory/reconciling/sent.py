"""A turn of an application's history."""

from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from backstory.base.fields import parse_zoned_time
from backstory.history.appending import NewMessage
from backstory.history.outline import Stored
from backstory.ingest.models import AddRequest, is_reference
from backstory.turns.fingerprint import fingerprint, id_hash, speaker
from backstory.turns.parts import Media, Turn
from backstory.turns.reading import read


@dataclass(eq=False)
class Sent:
    turn: Turn
    tracking: int | None
    follows: int | None
    role: str = ""
    fingerprint: int | None = None
    """None for a reference, which has only its id."""
    chars: int = 0
    has_url: bool = False
    occurred_at: datetime | None = None
    remember: bool = True


def sent_turns(request: AddRequest, follows: int | None) -> list[Sent]:
    """The request's history. `follows` is the hash of the id of the turn before its first."""
    found = []
    for given in request.history or ():
        turn = dict(given)
        occurred_at = turn.pop("occurred_at", None) or request.occurred_at
        remember = turn.pop("remember", request.remember) is not False
        sent = Sent(turn, id_hash(turn), follows, remember=remember)
        if not is_reference(given):
            reading = read(turn)
            sent.role, sent.fingerprint, sent.chars = speaker(reading), fingerprint(turn, reading), reading.chars
            sent.has_url = any(isinstance(part, Media) and "?" in part.url for part in reading.flattened())
            sent.occurred_at = parse_zoned_time(occurred_at) if occurred_at else None
        found.append(sent)
        follows = sent.tracking
    return found


def new_message(sent: Sent, replaced: Stored | None, now: datetime) -> NewMessage:
    occurred_at = sent.occurred_at or (replaced.zoned_time if replaced else None)
    tracked = {"is_held": True, "tracking": sent.tracking, "follows": sent.follows}
    return NewMessage(uuid4(), sent.turn, occurred_at or now, occurred_at is not None, sent.remember, tracked)


def last_question(sent: list[Sent]) -> list[Sent]:
    """The user's turns at the end, which have no reply yet."""
    start = len(sent)
    while start and sent[start - 1].role in ("user", "system"):
        start -= 1
    return sent[start:]
