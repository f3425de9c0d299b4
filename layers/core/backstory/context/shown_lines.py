"""Which recorded lines a prompt shows."""

from uuid import UUID

from backstory.context.transcript import Written
from backstory.history.models import Message
from backstory.memories.models import part_id, result_parts
from backstory.prompts.models import Line, Record

RECALLED = ("memories", "last_session")


def is_shown(line: Line, last: Record) -> bool:
    first = last.layout.recalled_from if line.block in RECALLED else last.layout.opened_at
    return line.is_inserted and first <= line.through_seq <= last.through_seq


def shown_lines(lines: list[Line], record: Record, shown: list[Written]) -> list[Line]:
    """The lines of a recorded prompt."""
    found = [line for line in lines if not line.is_inserted and line.through_seq == record.layout.asked_at]
    return [*on_shown([line for line in lines if is_shown(line, record)], shown), *found]


def on_shown(lines: list[Line], shown: list[Written]) -> list[Line]:
    seqs = {None, *(message.seq for message in messages_in(shown))}
    return [line for line in lines if line.anchor in seqs]


def messages_in(shown: list[Written]) -> list[Message]:
    return [message for written in shown for message in written.messages]


def ids_in(shown: list[Written]) -> list[UUID]:
    """The ids of the shown messages and parts, which need not be recalled. A shortened result still may be."""
    ids = []
    for written in shown:
        form = written.form
        for message in written.messages:
            is_short = message.seq in written.altered and (message.is_stub or form.is_stub or form.clip or form.is_kept)
            results = () if is_short else result_parts(message.reading)
            parts = [*([] if message.reading.is_result else [0]), *results]
            ids += [part_id(message.item.message_id, part) for part in parts]
    return ids
