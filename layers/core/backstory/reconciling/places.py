"""The seq of each of an application's turns. The history cursor carries this, so the service keeps nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from backstory.base.errors import BadInputError, ConflictError
from backstory.base.paging import BigInt, decode_cursor, encode_cursor
from backstory.ingest.models import AddResponse
from backstory.sessions.models import MAX_SEQ, Seq

NOT_STORED, ERASED = 0, -1
"""Stand-ins for a seq: a turn that only the application has, and one that was erased with no placeholder left."""

Run = tuple[int, int]
_Runs = list[tuple[Annotated[int, Field(ge=ERASED, le=MAX_SEQ)], Seq]]
_Hash = Annotated[int, Field(ge=-(1 << 63), lt=1 << 63)]
_Cursor = tuple[BigInt, Seq, _Runs, Seq, Seq, bool, _Hash | None]


class StaleCursorError(ConflictError):
    reason = "stale_cursor"

    def __init__(self) -> None:
        super().__init__("history_options: the cursor no longer fits the session; send the whole history without it")


@dataclass
class Places:
    session_key: int = 0
    rewrites: int = 0
    """The session's count of rewrites when these places were found."""
    runs: list[Run] = field(default_factory=list)
    """Runs of turns with consecutive seqs, each as its first seq and its length."""
    first_seq: int = 0
    """The seq of the first stored turn that is not a system turn."""
    answered_at: int = 0
    """How many turns there are up to the first reply to a question. 0 if there is none yet."""
    has_question: bool = False
    last_tracking: int | None = None
    """The hash of the application's id for the last stored turn."""

    def __len__(self) -> int:
        return sum(length for _, length in self.runs)

    @property
    def last_seq(self) -> int:
        return next((seq + length - 1 for seq, length in reversed(self.runs) if seq > 0), 0)

    def add(self, seq: int, role: str, tracking: int | None) -> None:
        first, length = self.runs[-1] if self.runs else (None, 0)
        if first is not None and seq == (first + length if first > 0 else first):
            self.runs[-1] = (first, length + 1)
        else:
            self.runs.append((seq, 1))
        if seq > 0:
            self.last_tracking = tracking
            self.first_seq = self.first_seq or (0 if role == "system" else seq)
        if self.has_question and role in ("assistant", "tool"):
            self.answered_at = self.answered_at or len(self)
        self.has_question |= role == "user"

    def spans(self) -> Iterator[tuple[int, int, int]]:
        """The index, seq and length of each run."""
        index = 0
        for seq, length in self.runs:
            yield index, seq, length
            index += length

    def others(self, last_seq: int, with_trimmed: bool) -> list[tuple[int, int]]:
        """The first and last seq of each run of messages that are not the application's turns."""
        held = [(seq, seq + length) for seq, length in self.runs if seq > 0]
        ends = zip([1, *(stop for _, stop in held)], [*(start for start, _ in held), last_seq + 1], strict=True)
        return [(start, stop - 1) for start, stop in ends if start < stop and (with_trimmed or stop > self.first_seq)]

    def cursor(self) -> str:
        return encode_cursor(list(vars(self).values()))

    @classmethod
    def of_cursor(cls, cursor: str) -> "Places":
        try:
            return cls(*decode_cursor(cursor, _Cursor))
        except BadInputError:
            raise BadInputError("history_options: cursor must be the history_cursor of an answer, unchanged") from None

    def first(self, known: int | None) -> "Places":
        """The places of the first `known` turns. The caller sets `has_question` and `last_tracking`."""
        if known is None:
            return self
        if known > len(self):
            raise BadInputError(f"history_options: known is more than the {len(self)} turns of the cursor")
        runs = [(seq, min(length, known - index)) for index, seq, length in self.spans() if index < known]
        part = Places(self.session_key, self.rewrites, runs)
        part.first_seq = self.first_seq if self.first_seq <= part.last_seq else 0
        part.answered_at = self.answered_at if self.answered_at <= known else 0
        return part


@dataclass(frozen=True)
class Reconciled:
    added: AddResponse
    places: Places
