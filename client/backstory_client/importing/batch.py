"""Neighbouring turns that can share a call."""

from dataclasses import dataclass, field

from backstory_client import wire
from backstory_client.importing.entries import Entry
from backstory_client.importing.fingerprints import TURNS_PER_KEY

_MAX_BYTES = 2 * 1024 * 1024


def scope_of(entry: Entry) -> bytes:
    return wire.encode([entry.actor_id, entry.session_id, entry.agent_id, entry.metadata], sort_keys=True)


@dataclass
class Batch:
    entries: dict[str, Entry] = field(default_factory=dict)
    """By fingerprint."""
    size: int = 0
    scope: bytes = b""

    def add(self, fingerprint: str, entry: Entry) -> bool:
        """False if the turn must start the next batch."""
        scope = scope_of(entry)
        is_full = len(self.entries) == TURNS_PER_KEY or self.size > _MAX_BYTES
        if self.entries and (is_full or entry.after_gap or scope != self.scope):
            return False
        self.entries[fingerprint], self.scope = entry, scope
        self.size += len(wire.encode(entry.turn))
        return True
