"""Recognises imported turns that were erased by a release which kept no hashes of turns.

Those releases' importer built each idempotency key from the hashes of the call's turns, and an erased event keeps its
key's hash. So the file's turns give those keys again, if they have not changed. Without this, importing the same file
after an upgrade would bring the erased turns back.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import count

from backstory.base import exact_json
from backstory.db.connection import Connection, Row
from backstory.namespaces.actors import Actor
from backstory.reconciling.imports.logs import KEY_PREFIX
from backstory.reconciling.imports.naming import Names, in_utc, name_hash
from backstory.reconciling.imports.records import FileTurn

TURNS_PER_KEY = 24
# Conversations that opened alike were numbered, and only some of them may have been erased.
_NUMBERS_TRIED = 8

_UPGRADED_AT = """
SELECT applied_at FROM backstory.migrations
WHERE name = '0022_histories' AND EXISTS (
    SELECT FROM backstory.actors a WHERE namespace_key = %(namespace)s AND actor_hash = %(actor_hash)s AND EXISTS (
        SELECT FROM backstory.events
        WHERE actor_key = a.key AND erased AND idempotency_hash IS NOT NULL AND created_at < applied_at))
"""
_ERASED = """
SELECT given, created_at FROM unnest(%(keys)s::text[]) AS given, LATERAL (
    SELECT created_at FROM backstory.events
    WHERE namespace_key = %(namespace)s AND idempotency_hash = backstory.keyed_hash(%(actor_id)s, given) AND erased
    OFFSET 0) AS found
"""


class ReleasedImports:
    def __init__(self, conn: Connection, actor: Actor) -> None:
        self._conn, self._actor_id = conn, actor.actor_id
        self._owner: Row = {
            "namespace": actor.namespace.key,
            "actor_id": actor.actor_id,
            "actor_hash": actor.actor_hash,
        }
        found = conn.execute(_UPGRADED_AT, self._owner).fetchone()
        self.upgraded_at: datetime | None = found["applied_at"] if found else None
        """When the upgrade was applied. None if the actor has no erased event from before it."""

    def sessions_erased(self, turns: list[FileTurn], names: Names) -> Iterator[str]:
        """For a conversation with no id, the possible names under which its first call was erased."""
        for number in count(1):
            keys = {
                key: name for name in names.released(number) for key, _ in self._calls(turns[:TURNS_PER_KEY], name, 1)
            }
            found = {keys[key] for key in self._erased(list(keys))}
            yield from found
            if not found and number >= _NUMBERS_TRIED:
                return

    def mark_erased(self, turns: list[FileTurn], session_id: str | None) -> None:
        calls = dict(self._calls(turns, session_id, len(turns)))
        if any(turn.record.place_in_file is not None for turn in turns):
            # Release 0.1.0 did not sort these turns by time.
            unsorted = sorted(turns, key=lambda turn: turn.record.place_in_file or 0)
            calls |= self._calls(unsorted, session_id, len(turns))
        for key, imported_at in self._erased(list(calls)).items():
            # A dated session's first turn was sent alone. If it was erased and no turn is left, they all were.
            is_first = calls[key] == turns[:1] and session_id
            is_all_gone = is_first and not any(turn.outcome == "present" for turn in turns)
            older = (
                [turn for turn in turns if turn.occurred_at and turn.occurred_at < imported_at] if is_all_gone else []
            )
            for turn in (*calls[key], *older):
                turn.outcome = "erased" if turn.outcome == "new" else turn.outcome

    def _calls(
        self, turns: list[FileTurn], session_id: str | None, starts: int
    ) -> Iterator[tuple[str, list[FileTurn]]]:
        """The key and turns of each call that may have begun with one of the first `starts` turns."""
        hashes = [
            name_hash(
                exact_json.digest([self._actor_id, session_id, one.record.id or in_utc(one.record.turn)]),
                one.record.repeat,
            )
            for one in turns
        ]
        for start in range(starts):
            if starts == 1 or turns[start].outcome != "present":
                for end in range(start + 1, min(start + TURNS_PER_KEY, len(turns)) + 1):
                    yield KEY_PREFIX + "".join(hashes[start:end]), turns[start:end]

    def _erased(self, keys: list[str]) -> dict[str, datetime]:
        return {row["given"]: row["created_at"] for row in self._conn.execute(_ERASED, self._owner | {"keys": keys})}
