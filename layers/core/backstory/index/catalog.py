"""Which indexes an actor has, and what made each. Whoever changes one holds the actor's lock."""

from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime

from backstory.db.connection import Connection, Row, one
from backstory.namespaces.actors import Actor
from backstory.providers.registry import BUILTIN

# Raise it with any change to how passages are cut, or to what is stored of them. Older indexes are then rebuilt.
# Vectors and verdicts on statements are copied where the text is the same; see `vectors.reuse`.
VERSION = 3
# Older indexes hold the verdicts of another built-in model, and its vectors unless theirs are a hosted model's.
BUILTIN_SINCE = 3

ALWAYS = datetime(1, 1, 2, tzinfo=UTC)


@dataclass(frozen=True)
class Index:
    actor_key: int
    generation: int
    state: str
    version: int
    language: str
    model: str
    dimensions: int | None
    unrelated_similarity: float
    embed_since: datetime | None
    next_number: int
    next_offset: int
    embeds_results: bool
    """False for a hosted model that was chosen before tools' results were remembered, until `tools` is set."""

    @property
    def parameters(self) -> Row:
        return {"actor": self.actor_key, "generation": self.generation}

    def suits(self, actor: Actor) -> bool:
        config = actor.namespace.config
        return self.version >= VERSION and (self.language, self.model) == (config.language, config.model_spec.embedding)


_COLUMNS = ", ".join(field.name for field in fields(Index) if field.name != "embeds_results")
_THIS = "actor_key = %(actor)s AND generation = %(generation)s"

_LIVE = f"SELECT {_COLUMNS} FROM backstory.indexes WHERE actor_key = %s AND state <> 'retired'"
_CREATE = f"""
INSERT INTO backstory.indexes (actor_key, generation, state, version, language, model, embed_since)
SELECT %(actor)s, coalesce(max(generation), 0) + 1, %(state)s, {VERSION}, %(language)s, %(model)s, %(embed_since)s
FROM backstory.indexes WHERE actor_key = %(actor)s
RETURNING {_COLUMNS}
"""
_RETIRE = f"UPDATE backstory.indexes SET state = 'retired', retired_at = now() WHERE {_THIS}"
_SERVE = f"UPDATE backstory.indexes SET state = 'serving', embed_since = NULL WHERE {_THIS}"
_DESCRIBE_VECTORS = f"""
UPDATE backstory.indexes SET dimensions = %(size)s, unrelated_similarity = %(unrelated)s
WHERE {_THIS} AND dimensions IS NULL
"""
_DIMENSIONS = f"SELECT dimensions FROM backstory.indexes WHERE {_THIS}"


def has_usable_vectors(model: str, version: int) -> bool:
    return model != BUILTIN or version >= BUILTIN_SINCE


def live(conn: Connection, actor: Actor) -> tuple[Index, Index | None]:
    """The index that serves, which the first call creates, and the one that is being built."""
    found = {row["state"]: _index(row, actor) for row in conn.execute(_LIVE, [actor.key])}
    return found.get("serving") or _create(conn, actor, "serving", None), found.get("building")


def serving(conn: Connection, actor: Actor) -> Index:
    return live(conn, actor)[0]


def start_building(conn: Connection, actor: Actor, embed_since: datetime | None = None) -> Index:
    """Start a new index with the namespace's settings, in place of any that is being built."""
    _, unfinished = live(conn, actor)
    if unfinished:
        retire(conn, unfinished)
    times = filter(None, [embed_since, unfinished.embed_since if unfinished else None])
    return _create(conn, actor, "building", min(times, default=None))


def switch(conn: Connection, old: Index, new: Index) -> None:
    retire(conn, old)
    conn.execute(_SERVE, new.parameters)


def retire(conn: Connection, index: Index) -> None:
    conn.execute(_RETIRE, index.parameters)


def describe_vectors(conn: Connection, index: Index, size: int, unrelated_similarity: float) -> Index:
    """Record what the index's first vectors are like. Returns the index with the size of whichever were first."""
    conn.execute(_DESCRIBE_VECTORS, index.parameters | {"size": size, "unrelated": unrelated_similarity})
    return replace(index, **conn.execute(_DIMENSIONS, index.parameters).fetchone() or {"dimensions": size})


def _create(conn: Connection, actor: Actor, state: str, embed_since: datetime | None) -> Index:
    config = actor.namespace.config
    made_by = {"language": config.language, "model": config.model_spec.embedding, "embed_since": embed_since}
    return _index(one(conn.execute(_CREATE, made_by | {"actor": actor.key, "state": state})), actor)


def _index(row: Row, actor: Actor) -> Index:
    return Index(**row, embeds_results=row["model"] == BUILTIN or actor.namespace.config.tools is not None)
