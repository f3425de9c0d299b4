"""A summary made without a model, from whole sentences. It reads a fixed number of messages, however many there are."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, repeat, zip_longest

from backstory.history.models import Message, Session
from backstory.history.salience import LASTING, TELLS, VITAL, opening_sentences
from backstory.sessions.storage import SessionParts
from backstory.summaries.models import Summary
from backstory.text.clipping import TextCost, clip_end
from backstory.turns.shape import memorable_text

_OPENING_SENTENCES = 3
_GREETING_CHARS = 6
_OPENING_MESSAGES, _LATEST_MESSAGES, _SALIENT_FROM_EACH_END = 6, 12, 24
_MAX_SENTENCE_CHARS = 400
# The rank of the sentences that open a session, which say what the user came for.
_OPENING = (VITAL + LASTING) / 2
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, order=True)
class _Line:
    seq: int
    position: int
    text: str
    rank: float


def extract(
    storage: SessionParts,
    session: Session,
    through: int,
    stored: Summary | None,
    room: int,
    cost: TextCost,
    *,
    for_handoff: bool = False,
) -> str:
    """Summarise the history up to `through`, carrying on from a stored summary of its first part if there is one."""
    opening = clip_end(stored.content, room * 2 // 3, cost) if stored else ""
    after = stored.through_seq if stored and opening == stored.content else session.cleared_through_seq
    ranked = _ranked(_candidates(storage, session, after, through, for_handoff))

    chosen = []
    empty = cost("")
    left = room - cost(opening)
    for line in ranked:
        if (line_cost := cost("\n" + line.text) - empty) <= left:
            chosen.append(line)
            left -= line_cost
        elif line is ranked[0] and line.rank == VITAL:
            # Clip a vital line that does not fit, rather than spend the room on lesser lines.
            chosen.append(line)
            break
    text = "\n".join(filter(None, [opening, *(line.text for line in sorted(chosen or ranked[:1]))]))
    return clip_end(text or "(nothing was said)", room, cost)


def _candidates(storage: SessionParts, session: Session, after: int, through: int, for_handoff: bool) -> list[_Line]:
    first = storage.messages(session, after, through, _OPENING_MESSAGES)
    latest = storage.messages(session, after, through, _LATEST_MESSAGES, newest_first=True)
    salient = storage.salient_messages(session, after, through, _SALIENT_FROM_EACH_END)
    # The user's first message usually says what they came for, in any language.
    opener = next((message for message in first if message.reading.role == "user"), None)
    messages = {message.seq: message for message in chain(salient, latest, [opener] if opener else [])}
    usable = [message for message in messages.values() if message.item.remember or not for_handoff]
    corrected = storage.corrected_texts(usable)
    return sorted(line for one in usable for line in _lines(one, corrected.get(one.item.message_id), one is opener))


def _lines(message: Message, corrected: str | None, is_opener: bool) -> list[_Line]:
    turn, salience = message.reading, message.sentence_salience
    if message.item.erased or not (text := memorable_text(message.item.message)):
        return []
    speaker = " ".join(turn.name.split())[:64] or turn.role
    said = opening_sentences(text if corrected is None else corrected)
    if corrected and salience and len(salience) != len(said):
        # The correction moved the sentences, so each gets the turn's highest salience.
        salience = [max(salience)] * len(said)
    ranks: list[float] = list(islice(chain(salience, repeat(TELLS if turn.role == "user" else 0)), len(said)))
    if is_opener:
        substantial = [position for position, sentence in enumerate(said) if len(sentence) > _GREETING_CHARS]
        for position in sorted(substantial, key=lambda position: -ranks[position])[:_OPENING_SENTENCES]:
            ranks[position] = max(ranks[position], _OPENING)
    return [
        _Line(message.seq, position, f"{speaker}: {clip_end(sentence, _MAX_SENTENCE_CHARS, len)}", rank)
        for position, (sentence, rank) in enumerate(zip(said, ranks, strict=True))
    ]


def _ranked(lines: list[_Line]) -> list[_Line]:
    """The lines by salience, taking each level's oldest and newest in turn. Lines with none follow, newest first."""
    ordered: list[_Line] = []
    for rank in (VITAL, _OPENING, LASTING, TELLS):
        level = [line for line in lines if line.rank == rank]
        middle = (len(level) + 1) // 2
        ordered += filter(None, chain.from_iterable(zip_longest(level[:middle], reversed(level[middle:]))))
    ordered += sorted((line for line in lines if line.rank == 0), key=lambda line: -line.seq)

    # Keep two of any sentences that differ only in their numbers: more would crowd out the rest.
    shapes: Counter[str] = Counter()
    kept: dict[str, _Line] = {}
    for line in ordered:
        shape = _DIGITS.sub("", line.text)
        if line.text not in kept and shapes[shape] < 2:
            shapes[shape] += 1
            kept[line.text] = line
    return list(kept.values())
