"""Asks the service whether a conversation was imported before and erased since."""

from backstory_client import wire
from backstory_client.importing.batch import Batch
from backstory_client.importing.entries import Entry
from backstory_client.importing.fingerprints import TURNS_PER_KEY, fingerprints_under
from backstory_client.importing.ledger import Ledger


def was_sent(actor_id: str, session_id: str, entries: list[Entry], ledger: Ledger) -> bool:
    # One batch is not enough. It may hold only the opening, which other conversations share.
    batches = _first_batches(actor_id, session_id, entries)
    return all(_batch_was_sent(actor_id, batch, ledger) for batch in batches)


def was_sent_at_once(actor_id: str, session_id: str, entries: list[Entry], ledger: Ledger) -> bool:
    """Asks less than `was_sent`, by supposing that the service refused none of the turns."""
    return all(ledger.event_of(actor_id, batch) for batch in _first_batches(actor_id, session_id, entries))


def turns_sent(actor_id: str, session_id: str, entries: list[Entry], ledger: Ledger) -> int:
    """How far into the conversation the earlier imports to this session came."""
    own = fingerprints_under(actor_id, session_id, (wire.encode(entry.identity, sort_keys=True) for entry in entries))
    done = 0
    while done < len(own) and (sent := ledger.sent_front(actor_id, own[done : done + TURNS_PER_KEY])):
        done += sent[0]
    return done


def _first_batches(actor_id: str, session_id: str, entries: list[Entry]) -> list[list[str]]:
    turns = [wire.encode(entry.identity, sort_keys=True) for entry in entries[: 2 * TURNS_PER_KEY]]
    batches = [Batch()]
    for place, found in enumerate(fingerprints_under(actor_id, session_id, turns)):
        if not batches[-1].add(found, entries[place]):
            if place >= TURNS_PER_KEY:
                break
            batches.append(Batch())
            batches[-1].add(found, entries[place])
    return [list(batch.entries) for batch in batches]


def _batch_was_sent(actor_id: str, batch: list[str], ledger: Ledger) -> bool:
    if ledger.event_of(actor_id, batch):
        return True
    # A batch with a turn that the service refused went one turn at a time.
    if not any(ledger.event_of(actor_id, [found]) for found in batch[:2]):
        return False
    return sum(ledger.event_of(actor_id, [found]) is not None for found in batch) > len(batch) / 2
