"""Narrows down the stored sessions that open as a conversation does.

A fingerprint is made with its session's id, so comparing a conversation with one session takes a pass over its turns.
Where many sessions open alike, each is read once instead, and is then found by its rarest turn.
"""

from collections import defaultdict
from typing import Any

from backstory_client.client import Client
from backstory_client.importing.conversation import Conversation
from backstory_client.importing.fingerprints import OPENING_NAME_CHARS, digest_of
from backstory_client.importing.ledger import Ledger

_FEW = 20


class Lookalikes:
    def __init__(self, client: Client, ledger: Ledger) -> None:
        self._client, self._ledger = client, ledger
        self._groups: dict[tuple[str, str], _Group] = {}

    def of(self, conversation: Conversation, opening_name: str) -> list[str]:
        """At least the sessions that the conversation holds all of, and those that hold all of it."""
        key = (conversation.actor_id, opening_name)
        if key not in self._groups:
            session_ids = self._ledger.session_ids(*key)
            if len(session_ids) <= _FEW:
                return session_ids
            self._groups[key] = _Group()
            for session_id in session_ids:
                self.read(conversation.actor_id, session_id)
        return self._groups[key].candidates([_mark(entry.turn) for entry in conversation.entries])

    def read(self, actor_id: str, session_id: str) -> None:
        """Also for a session that is new, or has grown, since its group was read."""
        if (group := self._groups.get((actor_id, session_id[:OPENING_NAME_CHARS]))) is None:
            return
        items = list(self._client.iter_messages(actor_id=actor_id, session_id=session_id, limit=1000))
        imported = sum(map(len, self._ledger.batches(actor_id, session_id)))
        is_as_imported = len(items) == imported and not any(item.erased for item in items)
        # A session that is named by its opening alone may hold several conversations.
        if is_as_imported and len(session_id) > OPENING_NAME_CHARS:
            group.add(session_id, [_mark(item.message) for item in items])
        else:
            group.unknown.add(session_id)


class _Group:
    def __init__(self) -> None:
        self.unknown: set[str] = set()
        self._holding: defaultdict[bytes, set[str]] = defaultdict(set)
        self._by_rarest: defaultdict[bytes, set[str]] = defaultdict(set)

    def add(self, session_id: str, marks: list[bytes]) -> None:
        self._by_rarest[self._rarest(marks)].add(session_id)
        for mark in marks:
            self._holding[mark].add(session_id)

    def candidates(self, marks: list[bytes]) -> list[str]:
        longer = self._holding[self._rarest(marks)]
        return sorted(self.unknown.union(longer, *(self._by_rarest.get(mark, ()) for mark in marks)))

    def _rarest(self, marks: list[bytes]) -> bytes:
        return min(reversed(marks), key=lambda mark: len(self._holding.get(mark, ())))


def _mark(turn: dict[str, Any]) -> bytes:
    return digest_of({name: value for name, value in turn.items() if name != "occurred_at"})[:8]
