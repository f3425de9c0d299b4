"""The standing picture: what a user has said that lasts. It is read from the index, so it goes with its sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from uuid import UUID

from backstory.base.scope import Scope
from backstory.db.connection import Row, connection
from backstory.db.lookups import ACTOR, lookup
from backstory.db.trips import Trips, ask, at_once, both, run
from backstory.index import passage_text
from backstory.index.labels import LIKELY
from backstory.memories import reading
from backstory.memories.models import Narrowing, turn_memory_id
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile import marks
from backstory.profile.models import StandingRequest, StandingResponse, StandingStatement
from backstory.search import excerpts, lead_ins
from backstory.search.excerpts import Excerpt
from backstory.text.distinctive import repeats

# What does most harm when it is forgotten comes first.
_RANKS = {"health": 0, "diet": 0, "instruction": 1, "home": 1, "identity": 2, "preference": 2, "work": 2, "people": 2}
_PINNED = "pinned"
_SURE = 0.93
# A longer statement takes the room of several, and most of it is about something else.
_RUN_ON_CHARS = 200
_OF_EACH_SUBJECT = 50

# Each wording gets a place before any gets a second, so that repeats cannot crowd out what was said once.
_STATEMENTS = f"""
SELECT i.version, said.*
FROM backstory.indexes i, unnest(ARRAY{list(_RANKS)}) AS topic, LATERAL (
    SELECT p.generation, p.address, p.traits, p.subject, p.lasting, {excerpts.COLUMNS}, {passage_text.COLUMNS}
    FROM (SELECT address AS ranked FROM backstory.passages
          WHERE actor_key = {ACTOR} AND generation = i.generation AND subject = topic AND lasting >= {LIKELY}
          ORDER BY row_number() OVER (PARTITION BY wording ORDER BY occurred_at DESC, address DESC),
                   lasting < {_SURE}, occurred_at DESC, address DESC
          OFFSET 0) AS stated,
         {lookup("passages", "generation = i.generation AND address = ranked")} AS p,
         {lookup("memories", "id = p.memory_id")} AS m
    WHERE m.id <> ALL(%(shown)b::uuid[]) AND {{conditions}}
    LIMIT {_OF_EACH_SUBJECT}) AS said
WHERE i.actor_key = {ACTOR} AND i.state = 'serving'
ORDER BY said.occurred_at DESC, said.number DESC, said.address DESC
"""

_FACTS = f"""
SELECT {excerpts.COLUMNS}, m.content, m.category
FROM (SELECT *, row_number() OVER (PARTITION BY category ORDER BY occurred_at DESC, number DESC) AS place
      FROM backstory.memories m
      WHERE actor_key = {ACTOR} AND kind = 'fact' AND role IS NULL AND category = ANY(%(lasting)s)
        AND {reading.CURRENT} AND {{conditions}}) AS m
WHERE place <= {_OF_EACH_SUBJECT}
ORDER BY m.occurred_at DESC, m.number DESC
"""


@dataclass(frozen=True)
class Statement:
    excerpt: Excerpt
    subject: str
    session_id: str | None

    @property
    def is_minor(self) -> bool:
        """A likely allergy comes before a sure taste in music."""
        return self.subject != _PINNED and _RANKS[self.subject] > 1


def get_standing(scope: Scope, request: StandingRequest) -> StandingResponse:
    actor = actors.find(connection(), scope)
    if actor is None:
        return StandingResponse(statements=[])
    narrowing = Narrowing.model_validate({"agent_id": request.agent_id})
    said, known = run(picture(actor, narrowing))
    news = [fact for fact in known if not _repeats(fact.excerpt, said, actor)]
    found = sorted([*said, *news], key=attrgetter("is_minor"))
    versions = reading.versions(connection(), actor, {one.excerpt.memory_id for one in found})
    # A memory has no version if it was erased just now.
    shown = [_shown(one, version) for one in found if (version := versions.get(one.excerpt.memory_id))]
    return StandingResponse(statements=shown)


def picture(
    actor: Actor, narrowing: Narrowing, without_message_ids: Sequence[UUID] = ()
) -> Trips[tuple[list[Statement], list[Statement]]]:
    """Its statements and its facts, as far as the namespace and people's corrections allow."""
    made_from = actor.namespace.config.standing
    if made_from == "off":
        return [], []
    own_words = statements(actor, narrowing, without_message_ids) if made_from == "statements" else at_once([])
    found, marked = yield from both(
        both(own_words, facts(actor, narrowing, without_message_ids)), marks.read(actor, narrowing)
    )
    said, known = (
        [replace(one, excerpt=left) for one in some if (left := marked.without_marked(one.excerpt))] for some in found
    )
    pinned = marked.pinned(set(map(turn_memory_id, without_message_ids)))
    return [*(Statement(excerpt, _PINNED, session_id) for excerpt, session_id in pinned), *said], known


def statements(actor: Actor, narrowing: Narrowing, without_message_ids: Sequence[UUID] = ()) -> Trips[list[Statement]]:
    """In the user's own words, most important first."""
    conditions, values = reading.conditions(narrowing, for_a_few=True)
    values |= {"actor": actor.key, "shown": list(map(turn_memory_id, without_message_ids))}
    rows = yield from ask(_STATEMENTS.format(conditions=" AND ".join(conditions) or "true"), values)
    chosen = list(_without_repeats([(Excerpt.of_passage(row, "lasting"), row) for row in rows]))
    if not chosen:
        return []
    chosen.sort(key=lambda pair: (_is_doubtful(*pair), _RANKS[pair[1]["subject"]]))
    index = {"actor": actor.key, "generation": chosen[0][1]["generation"], "version": chosen[0][1]["version"]}
    before = yield from lead_ins.read(index, narrowing, [(row["address"], row["traits"]) for _, row in chosen])
    found = [Statement(before.added_to(one, row), row["subject"], row["session_id"]) for one, row in chosen]
    return sorted(found, key=attrgetter("is_minor"))


def facts(actor: Actor, narrowing: Narrowing, without_message_ids: Sequence[UUID] = ()) -> Trips[list[Statement]]:
    """The current facts of lasting categories, most important first."""
    conditions, values = reading.conditions(narrowing)
    values |= {"actor": actor.key, "lasting": list(_RANKS)}
    rows = yield from ask(_FACTS.format(conditions=" AND ".join(conditions) or "true"), values)
    shown = set(without_message_ids)
    return [
        Statement(Excerpt.of(row, row["content"], None, "lasting"), row["category"], row["session_id"])
        for row in sorted(rows, key=lambda row: _RANKS[row["category"]])
        if not shown.issuperset(row["source_message_ids"])
    ]


def _is_doubtful(excerpt: Excerpt, row: Row) -> bool:
    return bool(row["lasting"] < _SURE or len(excerpt.text) > _RUN_ON_CHARS)


def _repeats(fact: Excerpt, said: list[Statement], actor: Actor) -> bool:
    sources = " ".join(one.excerpt.text for one in said if one.excerpt.memory_id in fact.turn_ids)
    return bool(sources) and repeats(fact.text, sources, actor.namespace.config.language)


def _without_repeats(newest_first: list[tuple[Excerpt, Row]]) -> Iterator[tuple[Excerpt, Row]]:
    """No guess removes a statement. A change of home or of mind shows by the dates."""
    sayings = set()
    for excerpt, row in newest_first:
        if excerpt.text and excerpt.saying not in sayings:
            sayings.add(excerpt.saying)
            yield excerpt, row


def _shown(statement: Statement, version: int) -> StandingStatement:
    excerpt = statement.excerpt
    return StandingStatement(
        memory_id=excerpt.memory_id,
        version=version,
        subject=statement.subject,
        kind=excerpt.kind,
        content=excerpt.text,
        ended_on=min((ended.on for ended in excerpt.ended), default=None),
        name=excerpt.name,
        session_id=statement.session_id,
        occurred_at=excerpt.said[0],
    )
