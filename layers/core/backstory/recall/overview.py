"""A search's first round trip: the namespace, the actor's totals, and the postings of the query's words."""

from collections.abc import Iterable
from dataclasses import dataclass

from backstory.access.scope import Scope
from backstory.db.connection import Connection
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.namespaces.models import Namespace
from backstory.namespaces.store import unknown_namespace
from backstory.recall import terms

_READ = """
SELECT n.*, a.key AS actor_key, a.erasing, totals.*, named.*, found.*,
       EXISTS (SELECT FROM backstory.unindexing_backlog WHERE actor_key = a.key) AS has_orphans
FROM backstory.namespaces n
LEFT JOIN backstory.actors a ON a.namespace_key = n.key AND a.actor_id = %(actor_id)s,
LATERAL (
    SELECT sum(passages) AS passages, sum(fact_passages) > 0 AS has_facts, sum(length)::bigint AS total_length
    FROM backstory.speakers WHERE actor_key = a.key
) AS totals,
LATERAL (
    SELECT json_object_agg(speaker, name) AS speaker_names
    FROM (SELECT speaker, name FROM backstory.speakers
          WHERE actor_key = a.key AND name_words && %(words)s::integer[]
          ORDER BY name_words <@ %(words)s::integer[] DESC, passages DESC, speaker LIMIT 16) AS likeliest
) AS named,
LATERAL (
    SELECT array_agg(term) AS terms, array_agg(entries) AS postings
    FROM unnest((SELECT %(terms)s::integer[])) AS wanted (term),
         LATERAL (SELECT string_agg(entry, '') AS entries FROM backstory.postings
                  WHERE actor_key = a.key AND term = wanted.term) AS packed
    WHERE entries IS NOT NULL
) AS found
WHERE n.name = %(namespace)s
"""

# Only a guess, which spares stemming the query in every language. Each read checks it.
_last_seen_language: dict[str, str] = {}
_MAX_NAMESPACES_SEEN = 10_000


@dataclass(frozen=True)
class Overview:
    actor: Actor
    unrelated_similarity: float
    passages: int
    has_facts: bool
    # True while a large deletion has yet to clear its memories out of the index.
    has_orphans: bool
    total_length: int
    # Only of speakers who share a word with the query.
    speaker_names: dict[int, str]
    postings: dict[int, bytes]


def read(conn: Connection, scope: Scope, words: list[str]) -> Overview | None:
    """None if the actor has nothing to search."""
    language = _last_seen_language.get(scope.namespace)
    values = {
        "namespace": scope.namespace,
        "actor_id": scope.actor_id,
        "words": array_text(map(terms.number, words)),
        "terms": array_text(set(terms.terms(words, language)) if language else terms.terms_in_any_language(words)),
    }
    row = conn.execute(_READ, values, binary=True).fetchone()
    if row is None:
        raise unknown_namespace(scope.namespace)
    scope.caller.require_own(row["key"])
    actor = actors.from_row(row, Namespace(**row))
    if len(_last_seen_language) >= _MAX_NAMESPACES_SEEN:
        _last_seen_language.clear()
    _last_seen_language[scope.namespace] = actor.namespace.config.language
    if language not in (None, actor.namespace.config.language):
        return read(conn, scope, words)
    if not row["passages"]:
        return None
    return Overview(
        actor=actor,
        unrelated_similarity=row["unrelated_similarity"],
        passages=row["passages"],
        has_facts=row["has_facts"],
        has_orphans=row["has_orphans"],
        total_length=row["total_length"],
        speaker_names={int(speaker): name for speaker, name in (row["speaker_names"] or {}).items()},
        postings=dict(zip(row["terms"] or (), row["postings"] or (), strict=True)),
    )


def array_text(items: Iterable[object]) -> str:
    """An array parameter as text, which is several times quicker to send than a list."""
    return f"{{{','.join(map(str, items))}}}"
