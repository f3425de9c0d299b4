"""The changes that turn an application's own messages into a prompt, so that its objects and cache marks survive."""

from bisect import bisect_right
from itertools import takewhile

from backstory.context.models import Changes, Edit
from backstory.context.prompt import Prompt
from backstory.context.transcript import Written
from backstory.history.models import Message
from backstory.reconciling.places import NOT_STORED, Places
from backstory.turns import writing
from backstory.turns.parts import Turn
from backstory.turns.reading import read

_SHORT_QUESTION_CHARS = 1000

Piece = Message | Turn
"""A message that the application keeps unchanged, or a turn that the service wrote."""


def changes_for(prompt: Prompt, places: Places) -> Changes:
    held = _HistoryIndex(places)
    pieces: list[Piece] = [*writing.draft(prompt.opening, prompt.transcript.to)[0]]
    prepended = {}
    for written in prompt.shown:
        pieces += _pieces(prompt, written, held)
        asked = [message.seq for message in written.messages if message.reading.role == "user"]
        if asked and written in prompt.joined:
            prepended[asked[-1]] = prompt.joined[written]

    # The application's turns that stay, by index, each with the written turns before it and the text to prepend.
    staying: dict[int, tuple[list[Turn], str | None]] = {index: ([], None) for index in held.not_stored}
    staying |= {index: ([], None) for seq in prompt.layout.instructions if (index := held.index(seq)) is not None}
    waiting: list[Turn] = []
    for piece in pieces:
        if not isinstance(piece, Message):
            waiting.append(piece)
        elif (index := held.index(piece.seq)) is not None:
            staying[index], waiting = (waiting, prepended.get(piece.seq)), []
    staying[len(places)] = waiting, None

    edits, start = [], 0
    for index, (turns, text) in sorted(staying.items(), key=lambda item: item[0]):
        if turns or start < index:
            edits.append(Edit(start=start, stop=index, turns=turns))
        if text:
            edits.append(Edit(start=index, stop=index + 1, prepend=writing.sendable(text)))
        start = index + 1
    instructions = [one.reading.spoken for one in prompt.instructions.messages if held.index(one.seq) is None]
    texts = writing.sendable([prompt.head, "\n\n".join(instructions)])
    return Changes(system=texts[0], instructions=texts[1], edits=edits)


def with_note_joined(texts: list[str], shown: list[Written]) -> list[str]:
    """Recall for both of two short turns in a row, since the second may be an application's note. Newest first."""
    is_pair = len(list(takewhile(lambda written: written.is_question, reversed(shown)))) == 2
    joined = "\n".join(texts[1::-1])
    return [joined, *texts[2:]] if is_pair and 0 < len(joined) <= _SHORT_QUESTION_CHARS else texts


def is_shown_whole(prompt: Prompt, written: Written) -> bool:
    """Whether the application keeps a clipped exchange whole, as it does the user's turns and the newest step."""
    is_newest = written is prompt.shown[-1]
    return written.form.clip is not None and (is_newest or not written.has_results)


class _HistoryIndex:
    def __init__(self, places: Places) -> None:
        self._spans = [(seq, index, length) for index, seq, length in places.spans() if seq > 0]
        self.not_stored = [
            index + step for index, seq, length in places.spans() if seq == NOT_STORED for step in range(length)
        ]

    def index(self, seq: int) -> int | None:
        if place := bisect_right(self._spans, seq, key=lambda span: span[0]):
            first, index, length = self._spans[place - 1]
            return index + seq - first if seq < first + length else None
        return None


def _pieces(prompt: Prompt, written: Written, held: _HistoryIndex) -> list[Piece]:
    altered = set() if is_shown_whole(prompt, written) else set(written.altered)
    altered |= {message.seq for message in written.messages if message.item.erased or held.index(message.seq) is None}
    if written in prompt.joined and not written.is_question:
        altered.add(written.seq)
    if not altered:
        return list(written.messages)
    spoken = [step for step in prompt.steps_of(written) if step.role not in writing.SYSTEM_ROLES]
    turns = writing.draft(spoken, written.to)[0]
    # A reply and its results are edited separately, so that a stub leaves the call as the application has it.
    results = list(takewhile(lambda message: message.reading.is_result, reversed(written.messages)))[::-1]
    reply = written.messages[: len(written.messages) - len(results)]
    written_results = list(takewhile(lambda turn: read(turn).is_result, reversed(turns)))[::-1]
    same_ids = _answered_ids(written_results) == {one for message in results for one in message.reading.answered_ids}
    if not (results and same_ids) or any(message.reading.results for message in reply):
        return list(turns)
    if altered.isdisjoint(message.seq for message in reply):
        return [*reply, *written_results]
    if altered.isdisjoint(message.seq for message in results) and not written.is_question:
        return [*turns[: len(turns) - len(written_results)], *results]
    return list(turns)


def _answered_ids(turns: list[Turn]) -> set[str]:
    return {call_id for turn in turns for call_id in read(turn).answered_ids}
