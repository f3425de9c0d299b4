"""A seal hashes an actor's words and ids, under a key that cannot be derived without the actor's id."""

import hashlib
from dataclasses import dataclass
from typing import Self

from backstory.base import exact_json
from backstory.db.connection import Connection, one
from backstory.namespaces.actors import Actor

_KEYS = """
SELECT backstory.keyed_hash(%(namespace)s, %(actor_id)s) AS actor_hash,
       backstory.keyed_hash(%(namespace)s, %(actor_id)s, 'seal') AS key
"""


@dataclass(frozen=True)
class Seal:
    actor_hash: bytes
    key: bytes

    @classmethod
    def of(cls, conn: Connection, namespace: str, actor_id: str) -> Self:
        return cls(**one(conn.execute(_KEYS, {"namespace": namespace, "actor_id": actor_id})))

    @classmethod
    def of_actor(cls, conn: Connection, actor: Actor) -> Self:
        return cls.of(conn, actor.namespace.name, actor.actor_id)

    def digest(self, data: bytes) -> str:
        return hashlib.blake2b(data, key=self.key, digest_size=16).hexdigest()

    def text(self, text: str) -> str:
        return self.digest(text.encode("utf-8", "surrogatepass"))

    def name(self, name: str | None) -> str | None:
        return None if name is None else self.text(name)

    def value(self, value: object) -> str:
        return self.text(exact_json.dumps(_whole_floats_as_ints(value), sort_keys=True).decode())


def _whole_floats_as_ints(value: object) -> object:
    if isinstance(value, dict):
        return {key: _whole_floats_as_ints(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_floats_as_ints(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
