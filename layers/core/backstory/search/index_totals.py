"""A search's first round trip: the namespace, the actor's index, and the postings of the query's words."""

from dataclasses import dataclass, fields

from backstory.base.scope import Scope
from backstory.db.batches import array_text
from backstory.db.trips import Trips, ask
from backstory.index import postings
from backstory.memories.reading import IS_RESULT
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.text import terms

_MAX_SPEAKERS = 16

_READ = f"""
SELECT n.*, {actors.COLUMNS}, i.generation, i.version, i.language, i.model, i.dimensions, i.unrelated_similarity,
       i.passages - i.fact_passages AS passages, i.fact_passages, i.length AS total_length, named.*, found.*,
       EXISTS (SELECT FROM backstory.unindexing_backlog WHERE actor_key = a.key) AS has_orphans,
       %(is_included)s AND EXISTS (SELECT FROM backstory.memories m WHERE actor_key = a.key AND {IS_RESULT})
           AS hides_results,
       (SELECT utc_offset FROM (SELECT utc_offset FROM backstory.memories WHERE actor_key = a.key
                                ORDER BY occurred_at DESC, number DESC LIMIT 50) AS latest
        WHERE utc_offset IS NOT NULL LIMIT 1) AS utc_offset
FROM {actors.BY_NAME}
LEFT JOIN backstory.indexes i ON i.actor_key = a.key AND i.state = 'serving',
LATERAL (
    SELECT json_object_agg(speaker, name) AS speaker_names
    FROM (SELECT speaker, name FROM backstory.speakers
          WHERE actor_key = a.key AND name_words && %(words)s::integer[]
          ORDER BY name_words <@ %(words)s::integer[] DESC, passages DESC, speaker LIMIT {_MAX_SPEAKERS}) AS likeliest
) AS named,
LATERAL (
    SELECT array_agg(term) AS terms, array_agg(entries) AS postings
    FROM unnest((SELECT %(terms)s::integer[])) AS wanted (term),
         LATERAL (SELECT string_agg(entries, '') AS entries FROM {postings.BLOCKS} AS block
                  WHERE actor_key = a.key AND term = wanted.term AND generation = i.generation) AS packed
    WHERE entries IS NOT NULL
) AS found
"""

# Only a guess, which spares stemming the query in every language. Each read checks it.
_last_seen_language: dict[str, str] = {}
_MAX_NAMESPACES_SEEN = 10_000


@dataclass(frozen=True)
class IndexTotals:
    actor: Actor
    generation: int
    version: int
    language: str
    model: str
    dimensions: int | None
    unrelated_similarity: float
    passages: int
    total_length: int
    """Both leave facts out, so that facts change nothing about how turns are ranked."""
    fact_passages: int
    has_orphans: bool
    """True while a large deletion has yet to clear its memories out of the index."""
    hides_results: bool
    """True if it has tools' results, and is read through `include`."""
    utc_offset: int | None
    """Of the latest turn that gave one."""
    speaker_names: dict[int, str]
    """Only of speakers who share a word with the query."""
    postings: dict[int, bytes]

    @property
    def parameters(self) -> dict[str, int]:
        return {"actor": self.actor.key, "generation": self.generation}


def read(scope: Scope, words: list[str]) -> Trips[IndexTotals | None]:
    """None if the actor has nothing to search."""
    return _read(scope, words, _last_seen_language.get(scope.namespace))


def _read(scope: Scope, words: list[str], language: str | None) -> Trips[IndexTotals | None]:
    stems = terms.terms(words, language) if language else terms.terms_in_any_language(words)
    values = actors.names_of(scope) | {
        "is_included": scope.is_included,
        "words": array_text(map(terms.number, words)),
        "terms": array_text({*stems, *terms.in_own_language(words, language or "english").values()}),
    }
    rows = yield from ask(_READ, values)
    actor = actors.of_scope(scope, rows)
    (row,) = rows
    if (row["passages"] or 0) + (row["fact_passages"] or 0) <= 0:
        return None
    if len(_last_seen_language) >= _MAX_NAMESPACES_SEEN:
        _last_seen_language.clear()
    _last_seen_language[scope.namespace] = row["language"]
    if language not in (None, row["language"]):
        return (yield from _read(scope, words, row["language"]))
    row["actor"] = actor
    row["speaker_names"] = {int(speaker): name for speaker, name in (row["speaker_names"] or {}).items()}
    row["postings"] = dict(zip(row["terms"] or (), row["postings"] or (), strict=True))
    return IndexTotals(**{field.name: row[field.name] for field in fields(IndexTotals)})
