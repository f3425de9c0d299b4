"""A barrier records a deletion, and refuses data that was sent or exported before it but arrives after it.

A barrier keeps the selector's words and values only as hashes, under a key that takes the actor's id to derive.
"""

import operator
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from psycopg.types.json import Json

from backstory.base.filters import operators_of
from backstory.db.connection import Connection
from backstory.db.lookups import lookup
from backstory.erasure_rules import phrases
from backstory.erasure_rules.seal import Seal
from backstory.erasure_rules.selector import Selector, Target
from backstory.namespaces.actors import Actor
from backstory.turns import written

_ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}

# The `agent_seal` of a barrier that covers only data which names no agent.
_UNNAMED = ""

_ADD = "INSERT INTO backstory.barriers (owner_hash, session_seal, agent_seal, rule) VALUES (%s, %s, %s, %s)"
_EXTEND = """
INSERT INTO backstory.barriers (owner_hash, erased_at, session_seal, agent_seal, rule) VALUES (%s, %s, %s, %s, '{}')
"""
_ADD_FOR_NAMESPACE = "INSERT INTO backstory.barriers (owner_hash, rule) VALUES (backstory.keyed_hash(%s), '{}')"

_SINCE = """
SELECT erased_at, session_seal, agent_seal, rule FROM backstory.barriers
WHERE owner_hash IN (%(actor)s, backstory.keyed_hash(%(namespace)s)) AND erased_at > %(since)s
  AND (session_seal IS NULL OR session_seal = ANY(%(sessions)s)) AND NOT restores_only
"""

_NOT_STORED = f"""
SELECT named FROM unnest(%(ids)b::uuid[]) AS named
WHERE NOT EXISTS (SELECT FROM {lookup("{table}", "id = named")} AS stored)
"""
_TABLES_BY_SELECTOR = {"ids": "memories", "message_ids": "messages", "event_ids": "events"}


@dataclass(frozen=True)
class Barrier:
    erased_at: datetime
    session_seal: str | None
    agent_seal: str | None
    rule: dict[str, Any]
    """What the deletion selected, in hashed form. Empty for the selector `all`."""
    is_merge: bool = False

    @cached_property
    def period(self) -> Selector | None:
        return Selector.model_validate(self.rule) if self.rule.keys() & {"before", "since"} else None


@dataclass(frozen=True)
class Barriers:
    """Some of one actor's barriers. The `erases` methods say whether their deletions would have erased a thing."""

    seal: Seal
    items: list[Barrier]

    def covering(
        self, written_at: datetime, session_id: str | None, agent_id: str | None, names_agent: bool = False
    ) -> "Barriers":
        """The later barriers that cover this session and agent. `names_agent` is for data with its own agent."""
        if not self.items:
            return self
        sessions = (None, self.seal.name(session_id))
        agents = (None, self.seal.name(agent_id), None if names_agent else _UNNAMED)
        later = (barrier for barrier in self.items if written_at < barrier.erased_at)
        return Barriers(self.seal, [b for b in later if b.session_seal in sessions and b.agent_seal in agents])

    @property
    def erases_all(self) -> bool:
        return any(not barrier.rule for barrier in self.items)

    def erases(self, texts: Iterable[str], occurred_at: datetime | None = None) -> bool:
        if self.erases_all or (occurred_at and any(b.period and b.period.spans(occurred_at) for b in self.items)):
            return True
        return self.erases_words(texts)

    def erases_words(self, texts: Iterable[str]) -> bool:
        return phrases.finds_any(self.seal, [b.rule for b in self.items if "contains" in b.rule], texts)

    def lists(self, selector: str, *ids: UUID | str | None) -> bool:
        """Whether a deletion by this selector, such as `event_ids`, listed one of the ids."""
        return any(self.seal.text(str(each)) in listed for listed in self._rules(selector) for each in ids if each)

    def erases_event(self, metadata: dict[str, Any] | None, event_id: UUID | None = None) -> bool:
        filters = self._rules("filter")
        values = {self.seal.text(key): value for key, value in (metadata or {}).items() if filters}
        return (
            any(all(key in values and self._passes(values[key], *test) for key, *test in tests) for tests in filters)
            or self.lists("event_ids", event_id)
            or self.erases(written.of_value(metadata))
        )

    def erases_entry(self, session_id: str | None, key: str, value: object) -> bool:
        deleted = [{"session": self.seal.name(session_id), "key": sealed} for sealed in (None, self.seal.name(key))]
        is_deleted = any(entries in deleted for entries in self._rules("entries"))
        return is_deleted or self.erases(written.of_value([key, value]))

    def extend_to_session(self, conn: Connection, session_id: str) -> None:
        """Bar all of a session that an agent's barrier refused, since its later turns need not name the agent."""
        for barrier in self.items:
            if not barrier.rule and barrier.agent_seal not in (None, _UNNAMED):
                conn.execute(_EXTEND, [self.seal.actor_hash, barrier.erased_at, self.seal.name(session_id), _UNNAMED])

    def _rules(self, name: str) -> list[Any]:
        return [barrier.rule[name] for barrier in self.items if name in barrier.rule]

    def _passes(self, value: Any, test: str, operand: Any) -> bool:
        if test not in _ORDERINGS:
            return (self.seal.value(value) in operand) != (test == "ne")
        comparable = (str,) if isinstance(operand, str) else (int, float)
        return type(value) in comparable and _ORDERINGS[test](value, operand)


def add_for_deletion(conn: Connection, actor: Actor, target: Target) -> None:
    """Add the barrier for a deletion. Call this before anything is erased."""
    seal, selector = Seal.of_actor(conn, actor), target.selector
    rule: dict[str, Any] = {}
    if selector.contains:
        rule = phrases.rule_for(seal, selector.contains)
    elif selector.is_time_range:
        rule = selector.model_dump(include={"since", "before"}, exclude_unset=True)
    elif selector.filter:
        rule["filter"] = [
            [seal.text(key), test, _sealed_operand(seal, test, operand)]
            for key, value in selector.filter.items()
            for test, operand in operators_of(value).items()
        ]
    elif not selector.all:
        if not (ids := _needing_a_barrier(conn, actor, selector)):
            return
        # The ids are the keys of an object, so that looking one up does not depend on their number.
        rule[selector.kind] = {seal.text(str(each)): True for each in ids}
    conn.execute(_ADD, [seal.actor_hash, seal.name(target.session_id), seal.name(target.agent_id), Json(rule)])


def add_for_sessions(conn: Connection, actor: Actor, session_ids: Iterable[str]) -> None:
    seal = Seal.of_actor(conn, actor)
    conn.cursor().executemany(_ADD, [(seal.actor_hash, seal.name(name), None, Json({})) for name in session_ids])


def add_for_entries(conn: Connection, seal: Seal, session_id: str | None, key: str | None) -> None:
    """Add a barrier for one or all of the profile entries of a session, or of the actor itself."""
    rule = {"entries": {"session": seal.name(session_id), "key": seal.name(key)}}
    conn.execute(_ADD, [seal.actor_hash, seal.name(session_id), None, Json(rule)])


def add_for_namespace(conn: Connection, namespace: str) -> None:
    conn.execute(_ADD_FOR_NAMESPACE, [namespace])


def added_since(
    conn: Connection, seal: Seal, since: datetime, session_ids: Sequence[str | None], namespace: str | None = None
) -> Barriers:
    """The actor's barriers since a time that may cover these sessions, and those of deleted namespaces of that name."""
    sessions = [seal.name(name) for name in session_ids if name]
    values = {"actor": seal.actor_hash, "namespace": namespace, "since": since, "sessions": sessions}
    return Barriers(seal, [Barrier(**row) for row in conn.execute(_SINCE, values)])


def _needing_a_barrier(conn: Connection, actor: Actor, selector: Selector) -> Collection[UUID | str]:
    """The ids that tombstones will not cover: those not stored yet, and names, which an item's other versions share."""
    named = getattr(selector, selector.kind)
    if selector.kind not in _TABLES_BY_SELECTOR:
        return list(named)
    query = _NOT_STORED.format(table=_TABLES_BY_SELECTOR[selector.kind])
    return [row["named"] for row in conn.execute(query, {"actor": actor.key, "ids": named})]


def _sealed_operand(seal: Seal, test: str, operand: Any) -> object:
    """Hash a filter's operand. The bound of an ordering is kept as it is, since a hash cannot be compared."""
    return operand if test in _ORDERINGS else [seal.value(value) for value in (operand if test == "in" else [operand])]
