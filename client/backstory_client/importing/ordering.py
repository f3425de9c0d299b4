"""Puts records in time order, for formats whose files are in no order."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from backstory_client.errors import BadInputError
from backstory_client.importing.batch import Batch
from backstory_client.importing.entries import Entry
from backstory_client.importing.fingerprints import digest_of, fingerprint
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.report import ERASED, ImportReport

_LAST = datetime.max.replace(tzinfo=UTC)


def in_time_order(entries: Iterable[Entry], ledger: Ledger, report: ImportReport) -> Iterator[Entry]:
    batches = [Batch()]
    for entry in entries:
        if not entry.is_unordered:
            yield entry
            continue
        digest = digest_of(entry.actor_id, entry.session_id, entry.identity)
        found = fingerprint(digest, ledger.count("unordered", digest.hex()))
        if not batches[-1].add(found, entry):
            batches.append(Batch())
            batches[-1].add(found, entry)
    kept: list[Entry] = []
    for batch in batches:
        # Version 0.1.0 sent them in the file's order, and what it sent can be recognised only in that order.
        if batch.entries and _was_erased(batch, ledger):
            report.left_out[ERASED] += len(batch.entries)
        else:
            kept += batch.entries.values()
    yield from sorted(kept, key=lambda e: (e.actor_id or "", e.session_id or "", e.turn.get("occurred_at", _LAST)))


def _was_erased(batch: Batch, ledger: Ledger) -> bool:
    actor_id = next(iter(batch.entries.values())).actor_id
    try:
        event = actor_id and ledger.has_erasures(actor_id) and ledger.event_of(actor_id, batch.entries)
    except BadInputError:
        return False  # The actor's id is not valid, which is reported for each turn as it is sent.
    return bool(event and not (event.idempotency_key or event.memory_count))
