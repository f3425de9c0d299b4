"""Finds or names the sessions that a file leaves nameless.

A session's id is `import-<opening>-<first turns>`. The opening finds the sessions that a conversation may continue,
and their turns decide whether it does. Version 0.1.0 wrote `import-<opening>` alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, groupby, takewhile

from backstory_client.errors import BadInputError
from backstory_client.importing.conversation import Conversation, Match
from backstory_client.importing.entries import Entry
from backstory_client.importing.erased import turns_sent, was_sent, was_sent_at_once
from backstory_client.importing.fingerprints import TURNS_PER_KEY, digest_of, fingerprint
from backstory_client.importing.ledger import Ledger
from backstory_client.importing.lookalikes import Lookalikes

_TELLING_CHARS = 20
_LONGEST_OPENING = 50


class AlreadyThere:
    """Stands for a turn of a conversation that is stored in a longer form."""


def name_sessions(entries: Iterable[Entry], ledger: Ledger, lookalikes: Lookalikes) -> Iterator[Entry | AlreadyThere]:
    older_copies: list[_Nameless] = []
    for position, group in groupby(entries, lambda entry: entry.conversation):
        first = _opening(group)
        said = [entry.turn_in_utc for entry in first if entry.turn.get("role") == "user"]
        opening = _Opening(said, ledger.count("session", said) if position else 0)
        by_actor: dict[str, list[Entry]] = {}
        for entry in chain(first, group):
            if position and entry.actor_id and not entry.session_id:
                by_actor.setdefault(entry.actor_id, []).append(entry)
            else:
                is_dated = entry.session_id is not None and "occurred_at" in entry.turn
                starts = is_dated and ledger.count("dated turns", entry.actor_id, entry.session_id) == 1
                yield replace(entry, after_gap=False, starts_session=starts)
        for actor_id, own in by_actor.items():
            length = sum(entry.actor_id == actor_id for entry in first)
            nameless = _Nameless(Conversation(actor_id, own, length), opening, ledger, lookalikes)
            if placed := nameless.place():
                yield from placed
            else:
                older_copies.append(nameless)
    # It is no copy after all if the longer conversation has turned up in the same file.
    for nameless in older_copies:
        if placed := nameless.place():
            yield from placed
        else:
            yield from (AlreadyThere() for _ in nameless.conversation.entries)


def _opening(entries: Iterator[Entry]) -> list[Entry]:
    """Up to a user's turn that has a time, or to enough of the user's words to tell one "Hello" from another."""
    opening, chars = [], 0
    for entry in entries:
        opening.append(entry)
        if entry.turn.get("role") == "user":
            chars += _TELLING_CHARS if "occurred_at" in entry.turn else len(str(entry.turn.get("content")))
        if chars >= _TELLING_CHARS or len(opening) == _LONGEST_OPENING:
            break
    return opening


@dataclass(frozen=True)
class _Opening:
    said: list[dict[str, object]]
    number: int
    """Among the file's conversations that open so."""

    def name(self, number: int = 1, turns: int | None = None) -> str:
        return f"import-{fingerprint(digest_of('session', self.said[:turns]), number)}"


class _Nameless:
    def __init__(self, conversation: Conversation, opening: _Opening, ledger: Ledger, lookalikes: Lookalikes) -> None:
        self.conversation, self._opening, self._ledger = conversation, opening, ledger
        self._actor_id, self._lookalikes = conversation.actor_id, lookalikes
        self._old_name = opening.name(opening.number)
        self._start = conversation.digest(TURNS_PER_KEY)
        self._number = ledger.count("start", self._start.hex())
        self._name = self._numbered_name(self._number)

    def place(self) -> list[Entry] | None:
        """The turns with their session, or None for an older copy of a stored conversation."""
        try:
            session_id = self._session()
        except BadInputError:
            # The actor's id is not valid, which is reported for each turn as it is sent.
            session_id = self._name
        if session_id is None:
            return None
        self._ledger.count("taken", self._actor_id, session_id)
        return self._entries_in(session_id)

    def _session(self) -> str | None:
        grown: dict[str, int] = {}
        is_older_copy = False
        for session_id in self._candidates():
            if self._is_taken(session_id):
                continue
            batches = self._ledger.batches(self._actor_id, session_id)
            match self.conversation.compare(session_id, batches, by_opening_alone=self._is_old(session_id)):
                case Match.SAME:
                    return session_id
                case Match.GROWN:
                    grown[session_id] = sum(map(len, batches))
                case Match.OLDER_COPY:
                    is_older_copy = True
        if erased := self._erased_session(grown):
            return erased
        if grown:
            return max(grown, key=grown.__getitem__)
        if is_older_copy:
            return None
        return self._erased_shorter_session() or self._free_name()

    def _candidates(self) -> Iterator[str]:
        """The likeliest come first. A conversation that was very short when it was imported had a shorter opening."""
        yield from filter(self._is_stored, (self._name, self._old_name))
        for turns in range(len(self._opening.said), -1, -1):
            for number in count(1):
                found = self._lookalikes.of(self.conversation, self._opening.name(number, turns))
                if not found and number > 1:
                    break
                yield from found

    def _erased_session(self, grown: dict[str, int]) -> str | None:
        """An erased conversation goes to the session that it had, where the service knows its keys and skips it."""
        if not self._ledger.has_erasures(self._actor_id):
            return None

        def is_open(name: str) -> bool:
            return not self._is_taken(name) and (name in grown or not self._is_stored(name))

        def is_known(name: str) -> bool:
            return self._is_taken(name) or was_sent(self._actor_id, name, self._entries_in(name), self._ledger)

        def reach(name: str) -> int:
            return turns_sent(self._actor_id, name, self.conversation.entries, self._ledger)

        names = list(filter(is_open, takewhile(is_known, map(self._numbered_name, count(1)))))
        if is_open(self._old_name) and is_known(self._old_name):
            names.append(self._old_name)
        # Branches of one conversation share their first turns, so only the later ones tell their sessions apart.
        if len(names) > 1:
            return max(names, key=reach)
        return names[0] if names else None

    def _erased_shorter_session(self) -> str | None:
        """The same for a conversation that has grown since it was first imported, and so had another name."""
        if not self._ledger.has_erasures(self._actor_id):
            return None
        entries = self.conversation.entries
        for length in range(min(len(entries) - 1, TURNS_PER_KEY), 0, -1):
            said = sum(entry.turn.get("role") == "user" for entry in entries[:length])
            names = [f"{self._opening.name(1, said)}-{fingerprint(self.conversation.digest(length), 1)}"]
            # In a session of version 0.1.0, a lone first turn may be that of any conversation that opens so.
            if length > 1:
                names.append(self._opening.name(self._opening.number, said))
            for name in names:
                is_open = not (self._is_taken(name) or self._is_stored(name))
                if is_open and was_sent_at_once(self._actor_id, name, self._entries_in(name, length), self._ledger):
                    return name
        return None

    def _free_name(self) -> str:
        names = map(self._numbered_name, count(self._number))
        return next(name for name in names if not (self._is_taken(name) or self._is_stored(name)))

    def _entries_in(self, session_id: str, length: int | None = None) -> list[Entry]:
        ends_at_gaps = not self._is_old(session_id)
        return [
            replace(entry, session_id=session_id, after_gap=entry.after_gap and ends_at_gaps)
            for entry in self.conversation.entries[:length]
        ]

    def _numbered_name(self, number: int) -> str:
        return f"{self._opening.name()}-{fingerprint(self._start, number)}"

    def _is_old(self, session_id: str) -> bool:
        return len(session_id) == len(self._old_name)

    def _is_taken(self, session_id: str) -> bool:
        return self._ledger.counted("taken", self._actor_id, session_id) > 0

    def _is_stored(self, session_id: str) -> bool:
        return bool(self._ledger.batches(self._actor_id, session_id))
