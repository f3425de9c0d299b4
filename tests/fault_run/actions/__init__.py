"""What the clients do. Each action claims what it changes, has its call acknowledged, and then tells the ledger.

An action takes a `Client` and an actor, and returns whether it found something to act on.
"""

from tests.fault_run.actions import conversing, erasing, exporting, merging, reading, writing

WEIGHTS = {
    writing.add: 44,
    writing.produce: 10,
    writing.add_by_context: 2,
    writing.put_document: 3,
    writing.replace_document: 2,
    writing.end_session: 1,
    writing.retract: 1.5,
    conversing.send_turns: 2,
    conversing.send_history: 2,
    conversing.edit_history: 1.5,
    conversing.regenerate: 1,
    reading.search: 8,
    reading.context: 3,
    reading.read_history: 2,
    reading.read_documents: 1,
    reading.follow_feed: 2,
    merging.merge: 1.5,
    exporting.export_and_copy: 0.4,
    exporting.restore_old_export: 0.4,
    erasing.rewind: 2,
    erasing.delete_actor: 0.5,
    erasing.delete_session: 0.7,
    erasing.delete_time_range: 1,
    erasing.delete_text: 2,
    erasing.delete_by_filter: 1,
    erasing.delete_messages: 1,
    erasing.delete_event: 1,
    erasing.delete_document: 0.5,
    erasing.delete_memories: 1.5,
}
