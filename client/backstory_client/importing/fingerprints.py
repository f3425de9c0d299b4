"""Fingerprints, and the idempotency keys made of them. Stored events hold these, so the format must never change."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable

from backstory_client import wire

KEY_PREFIX = "import:"
_CHARS = 10
TURNS_PER_KEY = (256 - len(KEY_PREFIX)) // _CHARS
OPENING_NAME_CHARS = len("import-") + _CHARS


def digest_of(*identity: object) -> bytes:
    return hashlib.sha256(wire.encode(identity, sort_keys=True)).digest()


def fingerprint(digest: bytes, number: int) -> str:
    """`number` tells equal things apart, and starts at 1."""
    return base64.urlsafe_b64encode(hashlib.sha256(digest + b"%d" % number).digest()).decode()[:_CHARS]


def fingerprints_under(actor_id: str, session_id: str, encoded_turns: Iterable[bytes]) -> list[str]:
    """What the turns' fingerprints would be in this session. They come encoded, since many sessions may be tried."""
    start = wire.encode([actor_id, session_id]).removesuffix(b"]")
    seen: Counter[bytes] = Counter()
    found = []
    for turn in encoded_turns:
        digest = hashlib.sha256(b"%b,%b]" % (start, turn)).digest()
        seen[digest] += 1
        found.append(fingerprint(digest, seen[digest]))
    return found


def key_for(fingerprints: Iterable[str]) -> str:
    return KEY_PREFIX + "".join(fingerprints)


def fingerprints_in(key: str) -> list[str]:
    return [key[start : start + _CHARS] for start in range(len(KEY_PREFIX), len(key), _CHARS)]
