"""What has to change for a session to agree with an application's history. docs/histories.md gives the rules."""

from dataclasses import dataclass, field

from backstory.history.outline import Stored
from backstory.ingest.models import HistoryOptions
from backstory.reconciling.alignment import Gap, all_sent, all_stored, continues_last_exchange
from backstory.reconciling.sent import Sent
from backstory.turns.fingerprint import short_hash


@dataclass(eq=False)
class Entry:
    """A message of the session as it will be. With no `stored` it is new, and with no `sent` it only stays."""

    sent: Sent | None
    stored: Stored | None
    replaces: Stored | None = None
    """The undone message whose place and date this one takes."""


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)
    undone: list[Stored] = field(default_factory=list)
    clears: bool = False
    """Whether the session starts again from the entries."""


@dataclass(frozen=True)
class Start:
    """What the cursor says about the turns before those that were sent."""

    last: Stored | None
    has_turns: bool
    has_exchange: bool


def plan(gaps: list[Gap], start: Start, options: HistoryOptions, agent_id: str | None) -> Plan:
    if options.clear:
        return _restarted(gaps)
    # The next part of a history may hold the stored turns that follow this one.
    is_partway = options.more and (start.last is not None or len(gaps) > 1)
    if options.mode == "tracked":
        return _applied(gaps, _taken_back(gaps, start, options), is_partway)
    own = _own(gaps, start, agent_id, adopts=options.mode == "whole")
    if options.mode == "latest" and start.last is None:
        if all(one.role != "user" for one in all_sent(gaps)):
            return _applied(gaps, set())
        if not continues_last_exchange(gaps):
            return Plan(_new(all_sent(gaps)))
    undone: set[Stored] = set()
    has_turns, has_question, has_exchange = start.has_turns, start.has_turns, start.has_exchange
    previous_role = start.last.role if start.last else None
    for gap in gaps:
        missing = [one for one in gap.stored if one in own]
        if gap.pair and not has_turns:
            missing = _without_trimmed(gap, missing)
        elif not gap.pair and is_partway:
            missing = []
        questions = sum(one.role == "user" and not one.erased for one in missing)
        role = gap.pair[1].role if gap.pair else None
        # A turn between a question and its reply, which both stay, was a passing note of the application's.
        is_note = (previous_role, role) == ("user", "assistant") and questions == len(missing) and not gap.sent
        if questions and options.mode != "latest" and not is_note:
            # A greeting or a pinned first turn does not show that the two are one conversation.
            is_edit = has_exchange or bool(gap.pair and gap.sent)
            is_first_question = options.mode == "whole" and questions == 1 and not gap.pair
            if options.mode == "cautious" or not (is_edit or is_first_question):
                return _restarted(gaps)
        undone.update(missing)
        previous_role = role
        has_turns |= role != "system"
        has_exchange |= has_question and role == "assistant"
        has_question |= role == "user"
    return _applied(gaps, undone, is_partway)


def _new(sent: list[Sent]) -> list[Entry]:
    return [Entry(one, None) for one in sent if one.fingerprint is not None]


def _own(gaps: list[Gap], start: Start, agent_id: str | None, *, adopts: bool) -> set[Stored]:
    """The messages that have been in this history, and the replies to those. Any other is another writer's."""
    paired, stored = {gap.pair[1] for gap in gaps if gap.pair}, all_stored(gaps)
    adopts = adopts and start.last is None and not any(one.is_held for one in stored)
    own, previous = set(), start.last
    for one in stored:
        is_reply = one.role not in ("user", "system") and previous and not one.role == previous.role == "assistant"
        is_own = one.is_held or ((adopts or is_reply) and one.agent_id in (None, agent_id))
        previous = one if is_own or one in paired else None
        own.update([one] if is_own else [])
    return own


def _without_trimmed(gap: Gap, missing: list[Stored]) -> list[Stored]:
    """The turns to undo before the first pair. Trimmed ones stay, and fewer turns in their place are a summary."""
    said = [one for one in gap.sent if one.role != "system"]
    if len(said) >= sum(one.role != "system" for one in missing):
        return missing
    gap.sent = [one for one in gap.sent if one.role == "system"]
    return [one for one in missing if one.role == "system"] if gap.sent else []


def _taken_back(gaps: list[Gap], start: Start, options: HistoryOptions) -> set[Stored]:
    """The messages to undo: those named as removed or moved, and with `forks`, those on a branch that was left."""
    named = {short_hash(name) for name in options.removed} | {one.tracking for gap in gaps for one in gap.sent}
    undone = {one for gap in gaps for one in gap.stored if one.tracking is not None and one.tracking in named}
    if options.forks and not options.more:
        ancestors = {gap.pair[0].tracking for gap in gaps if gap.pair} | {start.last and start.last.tracking}
        for one in gaps[-1].stored:
            if one.follows is not None and one.follows in ancestors:
                ancestors.add(one.tracking)
                undone.add(one)
    return undone


def _applied(gaps: list[Gap], undone: set[Stored], is_partway: bool = False) -> Plan:
    made = Plan()
    for gap in gaps:
        staying = [Entry(None, one) for one in gap.stored if one not in undone]
        leaving = [one for one in gap.stored if one in undone]
        new = _new(gap.sent)
        made.undone += leaving
        if gap.pair is None:
            made.entries += new + staying if is_partway else staying + new
            continue
        for entry, old in zip(new, leaving, strict=False):
            entry.replaces = old
        in_place = sorted([*staying, *new[: len(leaving)]], key=_seq)
        made.entries += [*in_place, *new[len(leaving) :]]
        sent, stored = gap.pair
        if stored.erased or sent.fingerprint in (None, stored.fingerprint):
            made.entries.append(Entry(sent, stored))
        else:
            made.entries.append(Entry(sent, None, replaces=stored))
            made.undone.append(stored)
    return made


def _seq(entry: Entry) -> int:
    placed = entry.stored or entry.replaces
    return placed.seq if placed else 0


def _restarted(gaps: list[Gap]) -> Plan:
    made = _applied([Gap(gap.sent, [], gap.pair) for gap in gaps], set())
    made.clears = True
    return made
