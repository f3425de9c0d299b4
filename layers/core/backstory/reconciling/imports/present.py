"""Which of a file's turns a session holds already."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import groupby

from backstory.reconciling.erased import DISTINCTIVE_CHARS
from backstory.reconciling.imports.comparison import Comparison
from backstory.reconciling.imports.logs import OPENING_KEY_PREFIX, EarlierMessage, Log
from backstory.reconciling.imports.records import FileTurn

Found = dict[FileTurn, EarlierMessage]

# This many equal turns are no chance, however short they are.
_DISTINCTIVE_TURNS = 8


def in_session(turns: list[FileTurn], log: Log) -> Found:
    """Match turns by id, or by words and time. A turn with neither is matched by the turns around it."""
    found = one_by_one([turn for turn in turns if turn.occurred_at or turn.id_hash], log)
    if undated := [turn for turn in turns if not (turn.occurred_at or turn.id_hash)]:
        runs = _Runs(undated, log, set(found.values()))
        runs.is_known_file = bool(found) or any(turn.outcome != "new" for turn in turns)
        runs.find_unbroken()
        runs.find_edited()
        runs.find_unbroken()
        found |= runs.found
    return found


def one_by_one(turns: list[FileTurn], log: Log) -> Found:
    stored_by_key: defaultdict[Hashable, list[EarlierMessage]] = defaultdict(list)
    for one in reversed(log.messages):
        for key in (one.id_hash, (one.text_hash, one.occurred_at), *([(one.text_hash, None)] * one.is_imported)):
            stored_by_key[key].append(one)
        # An earlier release kept no ids, and may have read other words out of the same message.
        if one.is_imported and one.id_hash is None and one.seq:
            stored_by_key[one.role, one.occurred_at].append(one)
    found: Found = {}
    taken = set()
    # Erased turns are matched last, since of two equal turns the stored one is that which was not erased.
    turns = sorted(turns, key=lambda turn: turn.outcome != "new")
    for keys in zip(*map(_keys, turns), strict=True):
        for turn, key in zip(turns, keys, strict=True):
            equal = stored_by_key[key] if key and turn not in found else []
            while equal and equal[-1] in taken:
                equal.pop()
            if equal:
                found[turn] = equal.pop()
                taken.add(found[turn])
    return found


def _keys(turn: FileTurn) -> tuple[Hashable, ...]:
    is_in_a_chat = turn.id_hash is not None and turn.record.place_in_file is None
    return turn.id_hash, (turn.text_hash, turn.occurred_at), (turn.role, turn.occurred_at) if is_in_a_chat else None


def if_continued(turns: list[FileTurn], log: Log, *, has_more: bool, may_be_joined: bool) -> Found | None:
    """Match a conversation with no id. None unless it holds all that the session imported, or is the start of that.

    Release 0.1.0 joined the conversations that opened alike, and passed over a bad record without a trace.
    """
    runs = _Runs(turns, log, set())
    imported = [one for run in runs.unmatched for one in run]
    first = runs.unmatched[0] if runs.unmatched else []
    runs.is_known_file = True
    runs.find_unbroken()
    missing = set(imported).difference(runs.found.values())
    last = runs.found.get(turns[-1])
    has_nothing_new = has_more or all(turn in runs.found or turn.outcome != "new" for turn in turns)
    is_its_start = last and has_nothing_new and all(one.seq > last.seq for one in missing)
    if runs.found and (not missing or is_its_start):
        return runs.found
    if may_be_joined:
        found = one_by_one(turns, log)
        last_held = max((turn.place for turn in runs.found), default=-1)
        is_held = last_held >= 0 and all(turn in found for turn in turns if turn.place <= last_held)
        if is_held or (first and len(Comparison.of(turns, first).equal) == len(first)):
            return found
    return None


class _Runs:
    """Finds stored runs in a file. A run is the messages that an import stored together, as neighbours in its file."""

    def __init__(self, turns: list[FileTurn], log: Log, taken: set[EarlierMessage]) -> None:
        self.found: Found = {}
        self.is_known_file = False
        """Whether the file is known to have been imported. Until then a run counts only at the file's start."""
        self._turns = turns
        # Each distinct turn is one character, so that `str.find` looks for a run. A turn that is found becomes NUL.
        keys = [(turn.text_hash, turn.occurred_at) for turn in turns]
        self._letters: dict[Hashable, str] = {key: chr(number) for number, key in enumerate(set(keys), 2)}
        self._text = "".join(self._letters[key] for key in keys)
        messages = enumerate(one for one in log.messages if one.is_imported and one not in taken)
        runs = groupby(messages, lambda pair: (pair[1].event_id, pair[1].seq - pair[0]))
        self.unmatched = [[one for _, one in run] for _, run in runs]

    def find_unbroken(self) -> None:
        runs, self.unmatched = self.unmatched, []
        for run in runs:
            word, rest = self._word(run), self._text.rpartition("\0")[2]
            # An older copy of the file ends inside a run, but not inside one that opened another log.
            is_cut = rest and word.startswith(rest) and not (self.found and run[0].event_key == OPENING_KEY_PREFIX)
            at = len(self._text) - len(rest) if is_cut else self._text.find(word)
            if at == 0 or (at > 0 and self.is_known_file):
                self._take(dict(zip(self._turns[at:], run, strict=False)))
            else:
                self.unmatched.append(run)

    def find_edited(self) -> None:
        runs, self.unmatched = self.unmatched, []
        for run in runs:
            if any(letter in self._text for letter in set(self._word(run))):
                comparison = Comparison.of([turn for turn in self._turns if turn not in self.found], run)
                is_distinctive = (
                    comparison.chars("user") >= DISTINCTIVE_CHARS or len(comparison.equal) >= _DISTINCTIVE_TURNS
                )
                if comparison.is_edited_copy and is_distinctive:
                    self._take(dict(comparison.equal))
                    continue
            self.unmatched.append(run)

    def _word(self, run: list[EarlierMessage]) -> str:
        letters = self._letters
        return "".join(
            letters.get((one.text_hash, one.occurred_at)) or letters.get((one.text_hash, None), "\1") for one in run
        )

    def _take(self, found: Found) -> None:
        self.found |= found
        self.is_known_file = True
        self._text = "".join(
            "\0" if turn in found else letter for turn, letter in zip(self._turns, self._text, strict=True)
        )
