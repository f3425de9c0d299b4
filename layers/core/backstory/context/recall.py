"""What memory has to offer a request, understood in its conversation."""

from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

from backstory.base.fields import MAX_QUERY_CHARS
from backstory.base.scope import Scope
from backstory.context.last_session import last_session
from backstory.context.models import ContextRequest
from backstory.context.offer import Offer, by_score, with_facts
from backstory.db.connection import connection
from backstory.namespaces import actors
from backstory.profile import standing
from backstory.search.candidates import Wanted
from backstory.search.excerpts import Excerpt
from backstory.search.intent import Intent
from backstory.search.query import understand
from backstory.search.query_vectors import QueryVectors
from backstory.search.relevant import relevant
from backstory.search.relevant_facts import relevant_facts
from backstory.search.shortlist import Found, find
from backstory.text.clipping import clip_middle

# How many memories to search for, by the tokens that they may take. In steps, so that few statements need preparing.
_DEPTHS = ((600, 10), (3000, 40), (float("inf"), 100))
_EXCERPTS_PER_DEPTH = 2
_SHARED_DEPTH = 10
# Leaving out the turns that a request leans on costs more than adding some that it does not.
_FOLLOWS_UP = 0.3
_SHORT_FOREIGN_CHARS = 25
_EARLIER_TURN_CHARS = 300
# The words of "what did we talk about?" are in many turns that have nothing to do with it.
_SURE_MATCH = 0.9


def recall(
    scope: Scope, included: list[Scope], request: ContextRequest, asked: list[str], shown_ids: list[UUID], room: int
) -> Offer:
    """`asked` is the request, and then the user's turns before it."""
    narrowing, vectors = request.narrowing, QueryVectors()
    depth = next(depth for tokens, depth in _DEPTHS if room <= tokens)
    wanted = Wanted(depth, narrowing, without_message_ids=shown_ids)
    intent = vectors.intent(understand(asked[0], "english", {}, datetime.now(UTC)).text_to_embed) if asked else Intent()
    text = _in_its_conversation(asked, intent)
    least_match = _SURE_MATCH if intent.resume > 0.5 else 0
    found = find(scope, text, wanted, vectors) if text else None
    shared = [
        _shared_by(other, find(other, text, Wanted(min(depth, _SHARED_DEPTH), narrowing), vectors), wanted, least_match)
        for other in included
        if text
    ]
    offer = Offer(shared=by_score(*shared), warnings=vectors.warnings)
    actor = found.index.actor if found else actors.find(connection(), scope)
    if actor is None:
        return offer
    picture = standing.statements(actor, narrowing, shown_ids)
    facts = [] if found and not found.index.fact_passages else standing.facts(actor, narrowing, shown_ids)
    matched = _relevant(found, wanted, least_match)
    if intent.about_me > 0.5:
        matched = [*(one.excerpt for one in picture), *matched, *(one.excerpt for one in facts)]
    return replace(
        offer,
        standing=picture,
        standing_facts=facts,
        last_session=last_session(actor, narrowing, request.session_id) if intent.resume > 0.5 else [],
        found=matched,
        language=actor.namespace.config.language,
    )


def _relevant(found: Found | None, wanted: Wanted, least_match: float) -> list[Excerpt]:
    said, facts = (found.said, found.facts) if found else (None, None)
    return with_facts(
        relevant(said, wanted.narrowing, wanted.limit * _EXCERPTS_PER_DEPTH, least_match) if said else [],
        relevant_facts(facts, wanted.narrowing, wanted.limit // 2, least_match) if facts else [],
    )


def _shared_by(other: Scope, found: Found | None, wanted: Wanted, least_match: float) -> list[Excerpt]:
    owner = other.actor_id
    return [
        replace(one, owner=owner, lead_in=one.lead_in and replace(one.lead_in, owner=owner))
        for one in _relevant(found, wanted, least_match)
    ]


def _in_its_conversation(asked: list[str], intent: Intent) -> str:
    """A request that leans on the turns before it is searched for together with them."""
    if not (asked[1:] and _leans_on_earlier_turns(asked[0], intent)):
        return asked[0] if asked else ""
    earlier = [clip_middle(text, _EARLIER_TURN_CHARS) for text in reversed(asked[1:])]
    return " ".join([*earlier, asked[0]])[:MAX_QUERY_CHARS]


def _leans_on_earlier_turns(text: str, intent: Intent) -> bool:
    return intent.follow_up > _FOLLOWS_UP or (intent.is_foreign and len(text) <= _SHORT_FOREIGN_CHARS)
