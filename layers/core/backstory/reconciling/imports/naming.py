"""Names for a conversation that has no id. Stored sessions and events hold them, so they must never change.

A name is `import-<opening>-<turns>`. Release 0.2.0 hashed 24 turns at most, and 0.1.0 wrote `import-<opening>` alone.
"""

import base64
import hashlib
from contextlib import suppress
from typing import Any

from backstory.base import exact_json
from backstory.base.fields import parse_time

OPENING_NAME_CHARS = len("import-") + 10
_DISTINCTIVE_CHARS, _LONGEST_OPENING = 20, 50


def name_hash(digest: bytes, number: int = 1) -> str:
    """A short hash for a name or a key. `number` tells equal digests apart."""
    return base64.urlsafe_b64encode(hashlib.sha256(digest + b"%d" % number).digest()).decode()[:10]


def in_utc(given: object) -> dict[str, Any]:
    """A turn with its time in UTC. This takes any value, since a refused turn still counts towards a name."""
    turn = dict(given) if isinstance(given, dict) else {}
    with suppress(ValueError):
        turn["occurred_at"] = parse_time(turn.get("occurred_at"))
    return turn


class Names:
    def __init__(self, actor_id: str, records: list[dict[str, Any]]) -> None:
        self._digests: list[tuple[bytes, bytes]] = []
        said: list[object] = []
        chars, opening = 0, exact_json.digest(["session", said])
        so_far = hashlib.sha256(b"[%b,[" % exact_json.dumps(actor_id))
        for place, record in enumerate(records):
            turn = in_utc(record.get("turn"))
            # The opening ends at a user's turn that has a time, or with enough words to tell one "Hello" from another.
            if turn.get("role") == "user" and chars < _DISTINCTIVE_CHARS and place < _LONGEST_OPENING:
                said.append(turn)
                chars += _DISTINCTIVE_CHARS if "occurred_at" in turn else len(str(turn.get("content")))
                opening = exact_json.digest(["session", said])
            so_far.update(b"," * bool(place) + exact_json.dumps(record.get("id") or turn, sort_keys=True))
            closed = so_far.copy()
            closed.update(b"]]")
            self._digests.append((opening, closed.digest()))

    def by_length(self) -> list[str]:
        """The name that the conversation had when it was one turn long, two turns long, and so on."""
        return [f"import-{name_hash(opening)}-{name_hash(turns)}" for opening, turns in self._digests]

    def released(self, number: int) -> list[str]:
        """The names that earlier releases may have given it. They numbered the conversations that started alike."""
        capped = [*self._digests[:24], *((self._digests[-1][0], turns) for _, turns in self._digests[23:24])]
        names = (f"import-{name_hash(opening)}-{name_hash(turns, number)}" for opening, turns in capped)
        return [*names, *(f"import-{name_hash(opening, number)}" for opening in dict(self._digests))]
