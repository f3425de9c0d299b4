"""Compares a conversation that has no id with the sessions that earlier imports made."""

from enum import Enum, auto
from itertools import takewhile

from backstory_client import wire
from backstory_client.importing.batch import scope_of
from backstory_client.importing.entries import Entry
from backstory_client.importing.fingerprints import TURNS_PER_KEY, digest_of, fingerprints_under


class Match(Enum):
    SAME = auto()
    GROWN = auto()
    OLDER_COPY = auto()
    DIFFERENT = auto()


class Conversation:
    """One actor's turns in it. The first `opening_length` are those after which its session is named."""

    def __init__(self, actor_id: str, entries: list[Entry], opening_length: int) -> None:
        self.actor_id, self.entries, self._opening_length = actor_id, entries, opening_length
        self._turns = [wire.encode(entry.identity, sort_keys=True) for entry in entries]

    def digest(self, turns: int) -> bytes:
        return digest_of(self.actor_id, [entry.identity for entry in self.entries[:turns]])

    def compare(self, session_id: str, batches: list[list[str]], *, by_opening_alone: bool) -> Match:
        """`by_opening_alone` marks a session of version 0.1.0, which may hold several conversations."""
        own = fingerprints_under(self.actor_id, session_id, self._turns)
        stored = [found for batch in batches for found in batch]
        if set(stored) <= set(own):
            # Version 0.1.0 did not end a batch at a bad record, so a mended turn may belong inside one.
            in_order = self._has_in_order(own, batches[0]) if by_opening_alone else self._has_unbroken(own, batches)
            if in_order:
                return Match.SAME if len(stored) == len(own) else Match.GROWN
        if stored[: len(own)] == own:
            return Match.OLDER_COPY
        if by_opening_alone and self._was_joined(own, batches):
            return Match.GROWN
        return Match.DIFFERENT

    def _has_unbroken(self, own: list[str], batches: list[list[str]]) -> bool:
        # Equal turns get one mark, because a mended "yes" renumbers those that follow it.
        first_of: dict[bytes, str] = {}
        marks = {found: first_of.setdefault(turn, found) for found, turn in zip(own, self._turns, strict=True)}
        whole = ",".join(marks.values())
        return all(",".join(marks[found] for found in batch) in whole for batch in batches)

    def _has_in_order(self, own: list[str], batch: list[str]) -> bool:
        turns = dict(zip(own, self._turns, strict=True))
        remaining = iter(self._turns)
        return all(turns[found] in remaining for found in batch)

    def _was_joined(self, own: list[str], batches: list[list[str]]) -> bool:
        """True if the session holds this conversation, beyond its opening, up to where an import of it ended."""
        stored = {found for batch in batches for found in batch}
        held = list(takewhile(stored.__contains__, own))
        beyond_opening = set(held[self._opening_length :])
        shared = [batch for batch in batches if batch[-1] in beyond_opening and set(batch) <= set(held)]
        if len(held) == len(own):
            return bool(shared)
        # A batch also ends when it is full, and where the metadata changes.
        one_scope = len({scope_of(entry) for entry in self.entries[: len(held) + 1]}) == 1
        return one_scope and any(len(batch) < TURNS_PER_KEY for batch in shared)
