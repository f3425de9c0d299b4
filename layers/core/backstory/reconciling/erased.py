"""Which of an application's new turns are copies of what was erased."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import product
from uuid import UUID

from backstory.base import exact_json
from backstory.base.errors import UnavailableError
from backstory.db.connection import Connection
from backstory.erasure_rules import barriers
from backstory.history import removed, replays
from backstory.history.outline import Stored
from backstory.history.removed import Hasher, RemovedTurn
from backstory.ingest.models import AddRequest
from backstory.namespaces.actors import Actor
from backstory.reconciling.sent import Sent
from backstory.turns import written
from backstory.turns.fingerprint import TRACKING_ID

# A shorter turn, such as "yes", is said in many conversations. It counts as a copy only by its session or its time.
DISTINCTIVE_CHARS = 24
_ALWAYS = datetime.min.replace(tzinfo=UTC)


class Removed:
    """The erased and undone messages that the sent turns, or the stored placeholders, may have been."""

    def __init__(self, conn: Connection, actor: Actor, request: AddRequest, sent: list[Sent], stored: list[Stored]):
        self._conn, self._actor, self._request = conn, actor, request
        self._hashed = Hasher.of(conn, actor.namespace.key)
        self._session_hash = self._hashed(request.session_id)
        self._texts = {one: self._hashed(one.fingerprint) for one in sent}
        tracking = (self._hashed(one.tracking) for one in sent if one.tracking is not None)
        found = removed.find(conn, actor, self._texts.values(), tracking, (one.id for one in stored if one.erased))
        self.by_id = {one.message_id: one for one in found}
        self._by_text: defaultdict[int, list[RemovedTurn]] = defaultdict(list)
        for one in found:
            self._by_text[one.text_hash].append(one)
        self._erased_ids = {one.tracking_hash for one in found if one.is_erased and self._is_here(one)}

    def text_hash(self, sent: Sent) -> int:
        return self._texts[sent]

    def copies(self, new: list[Sent], fresh: Collection[Sent], placeholders: Collection[UUID]) -> set[Sent]:
        """The new turns that are copies of erased ones. `fresh` turns were said just now, so they may repeat those."""
        old = [one for one in new if one not in fresh]
        if old and removed.is_incomplete(self._conn, self._actor):
            raise UnavailableError("actor_id: a large deletion or merge of this actor's data is under way; try again")
        found = self._keyed_as_erased(old)
        # Each erased message accounts for only one sent turn. A second turn with its words was said separately.
        explained, previous = set(placeholders), None
        for one in new:
            originals = [each for each in self._originals(one) if each.message_id not in explained]
            if one in fresh:
                originals = [
                    each for each in originals if self._is_here(each) and (each.undone_at or previous in found)
                ]
            explained.update(each.message_id for each in originals[:1])
            if originals or (one.tracking is not None and self._hashed(one.tracking) in self._erased_ids):
                found.add(one)
            previous = one
        return found | self._barred([one for one in new if one not in found], fresh)

    def _is_here(self, one: RemovedTurn) -> bool:
        return one.session_hash == self._session_hash

    def _originals(self, sent: Sent) -> list[RemovedTurn]:
        erased = (one for one in self._by_text[self._texts[sent]] if one.is_erased)
        is_distinctive = sent.chars >= DISTINCTIVE_CHARS
        return [one for one in erased if is_distinctive or self._is_here(one) or one.occurred_at == sent.occurred_at]

    def _barred(self, new: list[Sent], fresh: Collection[Sent]) -> set[Sent]:
        """The turns that a deletion would have erased, had they been stored then, as on a branch that was undone."""
        undone = {one: self._last_undone(one) for one in new}
        suspects = [one for one in new if undone[one] or one not in fresh]
        if not suspects:
            return set()
        session_id, agent_id = self._request.session_id, self._request.agent_id
        seals = removed.seals(self._conn, self._actor)
        found = (barriers.added_since(self._conn, seal, _ALWAYS, [session_id]) for seal in seals)
        barred = set()
        for recorded, one in product([recorded for recorded in found if recorded.items], suspects):
            earlier = undone[one]
            written_at = (earlier.undone_at if earlier else one.occurred_at) or _ALWAYS
            covering = recorded.covering(written_at, session_id, agent_id, agent_id is not None)
            texts = written.of_turn(one.turn)
            if earlier:
                is_barred = covering.erases(texts, earlier.occurred_at) or covering.erases_event(self._request.metadata)
            else:
                # A turn that the service never saw has no known session or period, so only `contains` can cover it.
                is_barred = covering.erases_words(texts)
            if is_barred:
                barred.add(one)
        return barred

    def _last_undone(self, sent: Sent) -> RemovedTurn | None:
        undone = [one for one in self._by_text[self._texts[sent]] if one.undone_at and self._is_here(one)]
        return max(undone, key=lambda one: one.undone_at or _ALWAYS, default=None)

    def _keyed_as_erased(self, old: list[Sent]) -> set[Sent]:
        """Turns that release 0.2.0 erased. It kept no hash, but its adapters derived idempotency keys from turns."""

        def key(one: Sent) -> str:
            turn = {name: value for name, value in one.turn.items() if name != TRACKING_ID}
            return hashlib.sha256(
                exact_json.dumps([self._request.session_id, one.turn[TRACKING_ID], [turn]])
            ).hexdigest()

        tracked = {key(one): one for one in old if one.tracking is not None and not self._last_undone(one)}
        return {tracked[key] for key in replays.erased_keys(self._conn, self._actor, list(tracked))}
