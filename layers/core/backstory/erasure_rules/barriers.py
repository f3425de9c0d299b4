"""Turns away what was sent or exported before an erasure, arrives after it, and would have been taken by it.

A barrier keeps the selector's words and values only as hashes, under a key that takes the actor's id to derive.
"""

import hashlib
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

from psycopg.types.json import Json

from backstory.base import exact_json
from backstory.base.filters import tests_of
from backstory.db.connection import Connection, one
from backstory.erasure_rules.selector import Selector, Target
from backstory.namespaces.actors import Actor
from backstory.text.folding import fold, fold_case
from backstory.turns import written

_ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
# Few enough values to say nothing of a text, and enough to spare hashing nearly every window of another.
_CHECKSUMS = 251

# In place of an agent's seal: whatever names no agent.
_UNNAMED = ""

_KEY = "SELECT backstory.keyed_hash(%s, %s, 'seal') AS key"
_RAISE = "INSERT INTO backstory.barriers (owner_hash, session_seal, agent_seal, rule) VALUES (%s, %s, %s, %s)"
_EXTEND = """
INSERT INTO backstory.barriers (owner_hash, erased_at, session_seal, agent_seal, rule) VALUES (%s, %s, %s, %s, '{}')
"""
_RAISE_FOR_NAMESPACE = "INSERT INTO backstory.barriers (owner_hash, rule) VALUES (backstory.keyed_hash(%s), '{}')"

_RAISE_AGAINST_RESTORES = "INSERT INTO backstory.barriers (owner_hash, rule, restores_only) VALUES (%s, '{}', true)"

_SINCE = """
SELECT erased_at, session_seal, agent_seal, rule FROM backstory.barriers
WHERE owner_hash IN (%(actor)s, backstory.keyed_hash(%(namespace)s)) AND erased_at > %(since)s
  AND (session_seal IS NULL OR session_seal = ANY(%(sessions)s)) AND (%(restoring)s OR NOT restores_only)
"""


@dataclass(frozen=True)
class Seal:
    """The hashes of one actor."""

    actor_hash: bytes
    key: bytes

    @classmethod
    def of_actor(cls, conn: Connection, actor: Actor) -> "Seal":
        return cls(actor.actor_hash, one(conn.execute(_KEY, [actor.namespace.name, actor.actor_id]))["key"])

    def text(self, text: str) -> str:
        return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), key=self.key, digest_size=16).hexdigest()

    def name(self, name: str | None) -> str | None:
        return None if name is None else self.text(name)

    def value(self, value: object) -> str:
        return self.text(exact_json.dumps(_whole_floats_as_ints(value), sort_keys=True).decode())


@dataclass(frozen=True)
class Barrier:
    seal: Seal
    erased_at: datetime
    session_seal: str | None
    agent_seal: str | None
    rule: dict[str, Any]

    def covers(self, written_at: datetime, session_id: str | None, agent_id: str | None, names_agent: bool) -> bool:
        """`agent_id` is the session's, unless the data names one itself."""
        agent_fits = (
            not names_agent if self.agent_seal == _UNNAMED else self.agent_seal in (None, self.seal.name(agent_id))
        )
        return written_at < self.erased_at and self.session_seal in (None, self.seal.name(session_id)) and agent_fits

    def takes(self, texts: Iterable[str] = (), occurred_at: datetime | None = None) -> bool:
        if "contains" in self.rule:
            return any(self._found_in(text, **self.rule["contains"]) for text in texts)
        if "before" in self.rule or "since" in self.rule:
            return occurred_at is not None and Selector.model_validate(self.rule).spans(occurred_at)
        return not self.rule

    def takes_event(self, metadata: dict[str, Any] | None) -> bool:
        if "filter" not in self.rule:
            return self.takes(written.of_value(metadata))
        values = {self.seal.text(key): value for key, value in (metadata or {}).items()}
        return all(key in values and self._passes(values[key], *test) for key, *test in self.rule["filter"])

    def takes_entry(self, session_id: str | None, key: str, value: object) -> bool:
        if entries := self.rule.get("entries"):
            return entries["session"] == self.seal.name(session_id) and entries["key"] in (None, self.seal.name(key))
        return self.takes(written.of_value([key, value]))

    def _passes(self, value: Any, test: str, operand: Any) -> bool:
        if test not in _ORDERINGS:
            return (self.seal.value(value) in operand) != (test == "ne")
        comparable = (str,) if isinstance(operand, str) else (int, float)
        return type(value) in comparable and _ORDERINGS[test](value, operand)

    def _found_in(self, text: str, length: int, checksum: int, seal: str, folds_i: bool = False) -> bool:
        # The phrase is gone, so a text has to be folded the way that it was.
        text = (fold if folds_i else fold_case)(written.without_chance_matches(text, length))
        sums = list(accumulate(map(ord, text), initial=0))
        starts = (at for at in range(len(sums) - length) if (sums[at + length] - sums[at]) % _CHECKSUMS == checksum)
        return any(self.seal.text(text[at : at + length]) == seal for at in starts)


def raise_for(conn: Connection, actor: Actor, target: Target) -> None:
    seal, selector = Seal.of_actor(conn, actor), target.selector
    rule: dict[str, Any] = {}
    if selector.contains:
        needle = fold(selector.contains)
        checksum = sum(map(ord, needle)) % _CHECKSUMS
        rule["contains"] = {"length": len(needle), "checksum": checksum, "seal": seal.text(needle), "folds_i": True}
    elif selector.is_time_range:
        rule = selector.model_dump(exclude_unset=True)
    elif selector.filter:
        rule["filter"] = [
            [seal.text(key), test, _sealed_operand(seal, test, operand)]
            for key, value in selector.filter.items()
            for test, operand in tests_of(value).items()
        ]
    elif not selector.all:
        # Ids name only what is already stored, and tombstones keep that out.
        return
    conn.execute(_RAISE, [seal.actor_hash, seal.name(target.session_id), seal.name(target.agent_id), Json(rule)])


def raise_for_sessions(conn: Connection, actor: Actor, session_ids: Iterable[str]) -> None:
    seal = Seal.of_actor(conn, actor)
    conn.cursor().executemany(_RAISE, [(seal.actor_hash, seal.name(name), None, Json({})) for name in session_ids])


def extend_to_session(conn: Connection, barrier: Barrier, session_id: str) -> None:
    """For a session of an erased agent that is turned away. Its later turns need not name the agent."""
    if barrier.agent_seal not in (None, _UNNAMED):
        conn.execute(_EXTEND, [barrier.seal.actor_hash, barrier.erased_at, barrier.seal.name(session_id), _UNNAMED])


def raise_for_entries(conn: Connection, actor: Actor, session_id: str | None, key: str | None) -> None:
    """For one or all of the profile entries of a session, or of the actor itself."""
    seal = Seal.of_actor(conn, actor)
    rule = {"entries": {"session": seal.name(session_id), "key": seal.name(key)}}
    conn.execute(_RAISE, [seal.actor_hash, seal.name(session_id), None, Json(rule)])


def raise_for_namespace(conn: Connection, namespace: str) -> None:
    conn.execute(_RAISE_FOR_NAMESPACE, [namespace])


def raise_against_restores(conn: Connection, actor: Actor) -> None:
    """For the source of a merge. Its old exports would otherwise bring back what is erased from the other actor."""
    conn.execute(_RAISE_AGAINST_RESTORES, [actor.actor_hash])


def raised_since(
    conn: Connection,
    actor: Actor,
    since: datetime,
    session_ids: Sequence[str | None],
    namespace: str | None = None,
    *,
    restoring: bool = False,
) -> list[Barrier]:
    """The actor's barriers that may concern these sessions, and those of deleted namespaces with the given name."""
    seal = Seal.of_actor(conn, actor)
    sessions = [seal.name(name) for name in session_ids if name]
    values = {"actor": seal.actor_hash, "namespace": namespace, "since": since, "sessions": sessions}
    return [Barrier(seal, **row) for row in conn.execute(_SINCE, values | {"restoring": restoring})]


def _sealed_operand(seal: Seal, test: str, operand: Any) -> object:
    """A bound cannot be compared once hashed, so it is kept."""
    return operand if test in _ORDERINGS else [seal.value(value) for value in (operand if test == "in" else [operand])]


def _whole_floats_as_ints(value: object) -> object:
    if isinstance(value, dict):
        return {key: _whole_floats_as_ints(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_floats_as_ints(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
