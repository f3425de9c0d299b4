"""The standing picture: what a user has said that lasts. It is read from the index, so it goes with its sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from backstory.base.scope import Scope
from backstory.db.connection import Row, connection
from backstory.db.lookups import ACTOR, lookup
from backstory.index import lasting
from backstory.memories import reading
from backstory.memories.models import Narrowing, turn_memory_id
from backstory.memories.outdated import facts_behind
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile.models import StandingRequest, StandingResponse, StandingStatement
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt
from backstory.search.lead_ins import with_lead_ins

# What does most harm when it is forgotten comes first.
_RANKS = {"health": 0, "diet": 0, "instruction": 1, "home": 1, "identity": 2, "preference": 2}
_SURE = 0.85
_OF_EACH_SUBJECT = 50
_IS_LIKELY = f"generation = i.generation AND subject IS NOT NULL AND lasting >= {lasting.LIKELY}"
# Most of what the classifier gets wrong is a question.
_IS_LIKELY += f" AND (question_share < 0.5 OR lasting >= {lasting.BY_WORDS})"

# One sentence of an outdated turn may be what changed, and another an allergy. Shared words tell which.
_IS_OUTDATED = f"""
m.outdated AND (p.excerpt IS NULL OR EXISTS (
    SELECT FROM {facts_behind("m.id")}, {lookup("passages", "generation = p.generation AND memory_id = f.id")} AS ended
    WHERE f.valid_to IS NOT NULL AND ended.terms && p.terms))
"""

_STATEMENTS = f"""
SELECT said.*, coalesce(p.excerpt, m.content) AS text, p.excerpt IS NULL AS is_whole
FROM (SELECT i.version, p.generation, p.address, p.subject, p.lasting, p.traits, {excerpts.COLUMNS},
             row_number() OVER (PARTITION BY p.subject
                                ORDER BY p.lasting >= {_SURE} DESC, m.occurred_at DESC, m.number DESC) AS place
      FROM backstory.indexes i,
           {lookup("passages", _IS_LIKELY)} AS p,
           {lookup("memories", "id = p.memory_id")} AS m
      WHERE i.actor_key = {ACTOR} AND i.state = 'serving' AND NOT ({_IS_OUTDATED})
        AND m.id <> ALL(%(shown)b::uuid[]) AND {{conditions}}) AS said,
     {lookup("passages", "generation = said.generation AND address = said.address")} AS p,
     {lookup("memories", "id = said.id")} AS m
WHERE place <= {_OF_EACH_SUBJECT}
ORDER BY said.occurred_at DESC, said.number DESC, said.address DESC
"""


@dataclass(frozen=True)
class Statement:
    excerpt: Excerpt
    subject: str
    session_id: str | None


def get_standing(scope: Scope, request: StandingRequest) -> StandingResponse:
    actor = actors.find(connection(), scope)
    found = statements(actor, Narrowing.model_validate({"agent_id": request.agent_id})) if actor else []
    return StandingResponse(statements=list(map(_shown, found)))


def statements(actor: Actor, narrowing: Narrowing, without_message_ids: Sequence[UUID] = ()) -> list[Statement]:
    """Most important first."""
    conditions, values = reading.conditions(narrowing)
    values |= {"actor": actor.key, "shown": list(map(turn_memory_id, without_message_ids))}
    rows = connection().execute(_STATEMENTS.format(conditions=" AND ".join(conditions) or "true"), values)
    ranked = sorted(_still_holding(rows.fetchall()), key=lambda row: (row["lasting"] < _SURE, _RANKS[row["subject"]]))
    if not ranked:
        return []
    ranked.sort(key=_is_minor)
    index = {"actor": actor.key, "generation": ranked[0]["generation"], "version": ranked[0]["version"]}
    chosen = [(Excerpt.of_passage(row), row) for row in ranked]
    led = with_lead_ins(index, narrowing, chosen, lambda excerpt: excerpt.points_back)
    return [Statement(excerpt, row["subject"], row["session_id"]) for excerpt, row in zip(led, ranked, strict=True)]


def _is_minor(row: Row) -> bool:
    """A likely allergy comes before a sure taste in music."""
    return _RANKS[row["subject"]] > 1


def _still_holding(newest_first: list[Row]) -> Iterator[Row]:
    """Without what was said again later, and without former homes. Other changes of mind show by their dates."""
    sayings = set()
    homes: dict[str | None, UUID] = {}
    for row in newest_first:
        saying = Excerpt.of_passage(row).saying
        is_home = lasting.names_home(row["subject"], row["lasting"], row["traits"])
        # "We moved to Leeds. We used to live in York." is one piece of news.
        has_moved = is_home and homes.setdefault(row["name"], row["id"]) != row["id"]
        if not has_moved and saying not in sayings:
            sayings.add(saying)
            yield row


def _shown(statement: Statement) -> StandingStatement:
    excerpt = statement.excerpt
    return StandingStatement(
        memory_id=excerpt.memory_id,
        subject=statement.subject,
        content=excerpt.text,
        name=excerpt.name,
        session_id=statement.session_id,
        occurred_at=excerpt.said[0],
    )
