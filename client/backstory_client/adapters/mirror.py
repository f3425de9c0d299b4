"""Keeps a session equal to the messages that a framework holds.

A stored turn carries its message's id as `tracking_id`, which pairs the two. One that has no pair may have been
trimmed, or be another conversation's, so it stays. It is undone only if the application took it back, or if it went on
from one of the framework's messages, which now has another sequel.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

from backstory_client import wire
from backstory_client.adapters.holding import FOLLOWS, TRACKING_ID, Held, Removal, digest_of, is_question
from backstory_client.adapters.slimming import Turn
from backstory_client.base import Flows
from backstory_client.errors import ConflictError
from backstory_client.exchange import Flow
from backstory_client.generated.models import MessageItem

_SESSIONS_KEPT = 256
_REWRITE_ATTEMPTS = 3
_REASON = "The application changed or removed the message"


@dataclass(frozen=True)
class _Stored:
    id: str
    is_tracked: bool
    message_id: str
    seq: int
    role: object
    digest: bytes
    follows: str | None

    @classmethod
    def of(cls, item: MessageItem) -> "_Stored":
        turn = item.message
        name, seq = tracking_id_of(item), item.seq or 0
        return cls(
            name, TRACKING_ID in turn, item.message_id, seq, turn.get("role"), digest_of(turn), turn.get(FOLLOWS)
        )


def tracking_id_of(item: MessageItem) -> str:
    return str(item.message.get(TRACKING_ID, item.message_id))


class _Change:
    """How the stored turns differ from the framework's."""

    def __init__(self, held: Sequence[Held], gone: Collection[str]) -> None:
        self._gone = gone
        self._shown = {one.id: one for one in held if one.turn}
        self._has_copy = {one.id for one in held if not one.is_trimmed}

    def is_stale(self, one: _Stored) -> bool:
        shown = self._shown.get(one.id) if one.is_tracked else None
        return one.id in self._gone or (shown is not None and shown.digest != one.digest)

    def first_to_rewind(self, later: list[_Stored]) -> int:
        """Its place, or `len(later)` for none. A rewind never passes a turn of which the framework has no copy."""
        first = len(later)
        for place, one in reversed(list(enumerate(later))):
            if self.is_stale(one):
                first = place
            elif not (one.is_tracked and one.id in self._has_copy):
                break
        return first

    def turns(self, items: list[MessageItem], later: list[_Stored], start: int) -> list[Turn]:
        """The new wordings, and the turns that a rewind from `start` would take. All keep their dates."""
        # A rewrite that was cut short has stored the new wording already.
        current = {one.id for one in later if not self.is_stale(one)}
        turns = []
        for place, (item, one) in enumerate(zip(items, later, strict=True)):
            dated = {"occurred_at": item.occurred_at}
            if not self.is_stale(one):
                turns += [item.message | dated] if place >= start else []
            elif one.id not in self._gone and one.id not in current:
                turns.append(_following(one.follows, self._shown[one.id].storable) | dated)
        return turns


class Outlines:
    """The ids and hashes of recent sessions, so that a call reads only what is new."""

    def __init__(self) -> None:
        self._sessions: OrderedDict[object, list[_Stored]] = OrderedDict()
        self._lock = Lock()

    def take(self, key: object) -> list[_Stored]:
        with self._lock:
            return self._sessions.pop(key, [])

    def keep(self, key: object, outline: list[_Stored]) -> None:
        with self._lock:
            self._sessions[key] = outline
            if len(self._sessions) > _SESSIONS_KEPT:
                self._sessions.popitem(last=False)


@dataclass(frozen=True)
class Mirror:
    api: Flows
    scope: dict[str, Any]
    """The actor and the session."""
    agent_id: str | None
    outlines: Outlines
    can_fork: bool = False
    """Whether the framework may go back to an earlier state, which knows nothing of the messages that followed it."""

    def before_call(self, held: Sequence[Held], start: Removal) -> Flow[None]:
        stored, gone = (yield from self._outline()), set(start.removed)
        if not start.kept and not _replies(held) and any(one.id in gone for one in stored):
            # To empty the list is to start a new conversation, and not to take the last one back.
            yield from self.api.session_clear(**self.scope)
            stored = []
        if last := _last_pair(held, stored):
            first_new, later = last[0] + 1, stored[last[1] + 1 :]
            first_new += _repeated(held[first_new:], stored) if held[last[0]].is_trimmed else 0
            gone.update(_abandoned(held, later) if self.can_fork else ())
            may_return = stored[last[1]].is_tracked and all(one.is_tracked for one in later)
        else:
            first_new, failed = _first_unseen(held, stored), _failed_attempt(held, stored)
            gone.update(failed)
            may_return = bool(failed)
        yield from self._rewrite(held, stored, gone)
        yield from self._add(held, first_new, may_return)

    def after_run(self, held: Sequence[Held]) -> Flow[bool]:
        """False if the reply's question is not stored. Both wait for the next call, which may mask them."""
        stored = yield from self._outline()
        if (last := _last_pair(held, stored)) is None:
            return False
        yield from self._rewrite(held, stored, set())
        if is_complete := all(one.turn for one in held[last[0] + 1 :]):
            yield from self._add(held, last[0] + 1, may_return=False)
        return is_complete

    def read(self, after_seq: int = 0) -> Flow[list[MessageItem]]:
        items, _ = yield from self._read(after_seq)
        return items

    def _read(self, after_seq: int) -> Flow[tuple[list[MessageItem], int]]:
        items: list[MessageItem] = []
        cursor = None
        while True:
            page = yield from self.api.get_messages(after_seq=after_seq, limit=1000, cursor=cursor, **self.scope)
            items += page.messages
            if (cursor := page.next_cursor) is None:
                return items, page.total_count

    @property
    def _key(self) -> object:
        return tuple(self.scope.values())

    def _outline(self) -> Flow[list[_Stored]]:
        known = self.outlines.take(self._key)
        items, total = yield from self._read(known[-1].seq - 1 if known else 0)
        outline = known[:-1] + list(map(_Stored.of, items))
        # A rewind also undoes the last message. An erasure goes unseen here, so `_rewrite` reads afresh.
        if known and (len(outline) != total or not items or items[0].message_id != known[-1].message_id):
            outline = list(map(_Stored.of, (yield from self.read())))
        self.outlines.keep(self._key, outline)
        return outline

    def _rewrite(self, held: Sequence[Held], stored: list[_Stored], gone: Collection[str]) -> Flow[None]:
        change = _Change(held, gone)
        if (first := next(filter(change.is_stale, stored), None)) is None:
            return
        self.outlines.take(self._key)
        for attempt in range(1, _REWRITE_ATTEMPTS + 1):
            try:
                return (yield from self._apply(change, (yield from self.read(first.seq - 1))))
            except ConflictError as error:
                if attempt == _REWRITE_ATTEMPTS or not error.message.startswith("last_message_id"):
                    raise

    def _apply(self, change: _Change, items: list[MessageItem]) -> Flow[None]:
        """Rewinds to the first turn that is gone or has changed, and in the same call puts back what stands after it.

        Those that no rewind can reach are erased where they stand. That comes last, so that a failure loses nothing.
        """
        later = list(map(_Stored.of, items))
        start = change.first_to_rewind(later)
        batches = list(wire.batches(change.turns(items, later, start)))
        if start < len(later) and len(batches) <= 1:
            yield from self.api.session_rewind(
                to_seq=later[start].seq - 1,
                last_message_id=later[-1].message_id,
                turns=batches[0] if batches else None,
                agent_id=self.agent_id,
                **self.scope,
            )
        else:
            start = len(later)
            for turns in wire.batches(change.turns(items, later, start)):
                yield from self.api.add(turns=turns, agent_id=self.agent_id, **self.scope)
        for ids in wire.batches(one.message_id for one in later[:start] if change.is_stale(one)):
            yield from self.api.delete(selector={"message_ids": ids}, reason=_REASON, **self.scope)

    def _add(self, held: Sequence[Held], first_new: int, may_return: bool) -> Flow[None]:
        """A message's key outlives it, which keeps an erased one from coming back with the framework's copy.

        It `may_return` where the session goes on from a live turn. Then it was only undone, with its branch.
        """
        for place, one in enumerate(held[first_new:], first_new):
            if one.turn is None:
                continue
            turn = _following(held[place - 1].id if place and self.can_fork else None, one.storable)
            request: dict[str, Any] = {"turns": [turn], "agent_id": self.agent_id, **self.scope}
            key = hashlib.sha256(wire.encode([self.scope["session_id"], one.id, [one.turn]])).hexdigest()
            try:
                added = yield from self.api.add(idempotency_key=key, **request)
            except ConflictError as error:
                if not error.message.startswith("idempotency_key"):
                    raise
                continue
            if may_return and added.replayed and added.status == "SKIPPED":
                yield from self.api.add(**request)


def _last_pair(held: Sequence[Held], stored: list[_Stored]) -> tuple[int, int] | None:
    places = {one.id: place for place, one in enumerate(stored)}
    pairs = [(place, places[one.id]) for place, one in enumerate(held) if one.id in places]
    return (pairs[-1][0], max(place for _, place in pairs)) if pairs else None


def _following(previous: str | None, turn: Turn) -> Turn:
    return turn | {FOLLOWS: previous} if previous else turn


def _abandoned(held: Sequence[Held], later: list[_Stored]) -> set[str]:
    """Those that descend from one of the framework's messages."""
    own = {one.id for one in held}
    line = set(own)
    for one in later:
        if one.follows in line:
            line.add(one.id)
    return line - own


def _replies(held: Sequence[Held]) -> list[int]:
    return [place for place, one in enumerate(held) if one.turn and one.turn.get("role") == "assistant"]


def _first_unseen(held: Sequence[Held], stored: list[_Stored]) -> int:
    """Messages that share no id with a session continue it. Any replies among them are the session's, sent again."""
    replies = _replies(held)
    if not (stored and replies):
        return 0
    asked = max((place for place, one in enumerate(held) if one.turn and is_question(one.turn)), default=len(held))
    # A question that was erased while it was being answered has lost its id, but its replies are new.
    return (min(asked, replies[-1]) if stored[-1].role == "user" else replies[-1]) + 1


def _repeated(new: Sequence[Held], stored: list[_Stored]) -> int:
    """How many of the first messages are the end of the session, rebuilt under new ids."""
    digests, known = [one.digest for one in new], [one.digest for one in stored]
    return max((end + 1 for end in _replies(new) if digests[: end + 1] == known[-end - 1 :]), default=0)


def _failed_attempt(held: Sequence[Held], stored: list[_Stored]) -> list[str]:
    """The end of a session that got no answer, if the same question is asked again."""
    asked = [place for place, one in enumerate(stored) if one.role == "user"]
    if not (held and asked) or stored[-1].role == "assistant" or stored[asked[-1]].digest != held[-1].digest:
        return []
    return [one.id for one in stored[asked[-1] :] if one.is_tracked]
