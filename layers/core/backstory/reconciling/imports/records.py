"""The turns of a file, each checked by itself so that a bad one costs no other."""

from dataclasses import dataclass
from datetime import UTC, datetime, time

from backstory.base import parsing
from backstory.base.errors import BadInputError, TooLargeError
from backstory.base.fields import parse_zoned_time
from backstory.history.removed import Hasher
from backstory.ingest.models import ImportedRecord, Outcome
from backstory.turns.fingerprint import fingerprint, short_hash, speaker
from backstory.turns.parts import Turn
from backstory.turns.reading import read


@dataclass(eq=False)
class FileTurn:
    place: int
    record: ImportedRecord
    turn: Turn
    role: str
    chars: int
    occurred_at: datetime | None
    fingerprint: int
    tracking: int | None
    text_hash: int
    id_hash: int | None
    """`text_hash` and `id_hash` are `fingerprint` and `tracking`, keyed as the hashes of erased turns are."""
    outcome: Outcome = "new"

    @property
    def exact_time(self) -> datetime | None:
        """The turn's time, or None if that is only a date, which cannot tell one conversation from another."""
        is_date = self.occurred_at is None or time() in (
            self.occurred_at.time(),
            self.occurred_at.astimezone(UTC).time(),
        )
        return None if is_date else self.occurred_at


def file_turns(records: list[dict[str, object]], hashed: Hasher) -> tuple[list[FileTurn], dict[int, str]]:
    """The valid turns, and what is wrong with each of the other records, by its index."""
    turns, problems = [], {}
    for place, given in enumerate(records):
        try:
            record = parsing.validate(ImportedRecord, given)
        except (BadInputError, TooLargeError) as error:
            problems[place] = str(error).removeprefix("turn: ")
            continue
        turn = dict(record.turn)
        moment, reading = turn.pop("occurred_at", None), read(turn)
        said = fingerprint(turn, reading)
        tracking = None if record.id is None else short_hash(record.id)
        hashes = said, tracking, hashed(said), tracking and hashed(tracking)
        occurred_at = parse_zoned_time(moment) if moment else None
        turns.append(FileTurn(place, record, turn, speaker(reading), reading.chars, occurred_at, *hashes))
    return turns, problems
