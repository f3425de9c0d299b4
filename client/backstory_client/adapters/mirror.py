"""Keeps a session equal to the messages that a framework holds.

A stored turn carries its message's id as `tracking_id`, which pairs the two. Of the stored turns that have no pair,
those after the last pair are an abandoned branch, and are undone. Earlier ones were trimmed or summarised, and stay,
unless the application removed them. Turns with no tracking id are erased or another writer's, and always stay.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any

from backstory_client import wire
from backstory_client.adapters.slimming import Turn, slimmed
from backstory_client.base import Flows
from backstory_client.errors import ConflictError
from backstory_client.exchange import Flow
from backstory_client.generated.models import MessageItem

TRACKING_ID = "tracking_id"
_SESSIONS_KEPT = 256


@dataclass(frozen=True)
class Held:
    """One of the framework's messages."""

    id: str
    turn: Turn | None = None
    """As the model sees it. None leaves whatever is stored for it."""

    @cached_property
    def storable(self) -> Turn:
        return slimmed(self.turn or {}) | {TRACKING_ID: self.id}

    @cached_property
    def digest(self) -> bytes:
        return _digest(self.storable)


@dataclass(frozen=True)
class Removal:
    """The ids that the framework held when its last run ended, and those of them that went before this one began."""

    held: Sequence[str] = ()
    removed: Sequence[str] = ()

    @property
    def kept(self) -> list[str]:
        removed = set(self.removed)
        return [name for name in self.held if name not in removed]


def with_trimmed(held: list[Held], start: Removal) -> list[Held]:
    """What this run has trimmed is still part of its branch."""
    present = {one.id for one in held}
    return [*(Held(name) for name in start.kept if name not in present), *held]


@dataclass(frozen=True)
class _Stored:
    id: str
    is_tracked: bool
    message_id: str
    seq: int
    role: object
    digest: bytes

    @classmethod
    def of(cls, item: MessageItem) -> "_Stored":
        turn = item.message
        return cls(
            tracking_id_of(item), TRACKING_ID in turn, item.message_id, item.seq or 0, turn.get("role"), _digest(turn)
        )


def tracking_id_of(item: MessageItem) -> str:
    return str(item.message.get(TRACKING_ID, item.message_id))


def _digest(turn: Turn) -> bytes:
    content = {name: value for name, value in turn.items() if name != TRACKING_ID}
    return hashlib.sha256(wire.encode(content, sort_keys=True)).digest()


class Outlines:
    """The ids and hashes of recent sessions, so that a call reads only what is new. It holds no text."""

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

    def before_call(self, held: Sequence[Held], start: Removal, is_whole: bool) -> Flow[None]:
        """`is_whole` is false if the framework keeps no history of its own, and so cannot have branched."""
        stored, gone = (yield from self._outline()), set(start.removed)
        if not start.kept and not _replies(held) and any(one.id in gone for one in stored):
            # To empty the list is to start a new conversation, and not to take the last one back.
            yield from self.api.session_clear(**self.scope)
            stored = []
        if last := _last_pair(held, stored):
            new, later = held[last[0] + 1 :], stored[last[1] + 1 :]
            gone.update(one.id for one in later if one.is_tracked and is_whole)
            may_return = stored[last[1]].is_tracked and all(one.is_tracked for one in later)
        else:
            new, failed = _unseen(held, [one for one in stored if one.id not in gone]), _failed_attempt(held, stored)
            gone.update(failed)
            may_return = bool(failed)
        yield from self._rewrite(held, stored, gone)
        yield from self._add(new, may_return)

    def after_run(self, held: Sequence[Held]) -> Flow[bool]:
        """False if the reply's question is not stored. Both wait for the next call, which may mask them."""
        stored = yield from self._outline()
        if (last := _last_pair(held, stored)) is None:
            return False
        yield from self._rewrite(held, stored, set())
        new = held[last[0] + 1 :]
        if is_complete := all(one.turn for one in new):
            yield from self._add(new, may_return=False)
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

    def _outline(self) -> Flow[list[_Stored]]:
        key = tuple(self.scope.values())
        known = self.outlines.take(key)
        items, total = yield from self._read(known[-1].seq - 1 if known else 0)
        outline = known[:-1] + list(map(_Stored.of, items))
        # Whoever changes a session's past also undoes its last message.
        if known and (len(outline) != total or not items or items[0].message_id != known[-1].message_id):
            outline = list(map(_Stored.of, (yield from self.read())))
        self.outlines.keep(key, outline)
        return outline

    def _rewrite(self, held: Sequence[Held], stored: list[_Stored], gone: Collection[str]) -> Flow[None]:
        """Rewinds to the first turn that has changed, and puts back what stands after it, with its dates."""
        shown = {one.id: one for one in held if one.turn}
        changed = {
            one.id for one in stored if one.is_tracked and one.id in shown and shown[one.id].digest != one.digest
        }
        first = next((one for one in stored if one.id in changed or one.id in gone), None)
        if first is None:
            return
        # They are read afresh. One that has been erased since has lost its tracking id, and so stays erased.
        later = yield from self.read(first.seq - 1)
        turns = [
            (shown[tracking_id_of(item)].storable if tracking_id_of(item) in changed else item.message)
            | {"occurred_at": item.occurred_at}
            for item in later
            if tracking_id_of(item) not in gone
        ]
        yield from self.api.session_rewind(to_seq=first.seq - 1, **self.scope)
        for batch in wire.batches(turns):
            yield from self.api.add(turns=batch, agent_id=self.agent_id, **self.scope)

    def _add(self, new: Sequence[Held], may_return: bool) -> Flow[None]:
        """A message's key outlives it, which keeps an erased one from coming back with the framework's copy.

        It `may_return` where the session goes on from a live turn. Then it was only undone, with its branch.
        """
        for one in new:
            if one.turn is None:
                continue
            request: dict[str, Any] = {"turns": [one.storable], "agent_id": self.agent_id, **self.scope}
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


def _replies(held: Sequence[Held]) -> list[int]:
    return [place for place, one in enumerate(held) if one.turn and one.turn.get("role") == "assistant"]


def _unseen(held: Sequence[Held], stored: list[_Stored]) -> Sequence[Held]:
    """Messages that share no id with a session continue it. Any replies among them are the session's, sent again."""
    replies = _replies(held)
    return held[replies[-1] + 1 :] if stored and replies else held


def _failed_attempt(held: Sequence[Held], stored: list[_Stored]) -> list[str]:
    """The end of a session that got no answer, if the same question is asked again."""
    asked = [place for place, one in enumerate(stored) if one.role == "user"]
    if not (held and asked) or stored[-1].role == "assistant" or stored[asked[-1]].digest != held[-1].digest:
        return []
    return [one.id for one in stored[asked[-1] :] if one.is_tracked]
