"""Recalling the picture, the last session and the matches for a request, as its conversation explains it."""

from dataclasses import dataclass, replace
from uuid import UUID

from backstory.base.fields import MAX_QUERY_CHARS, Notice
from backstory.base.scope import Scope
from backstory.context.last_session import last_session
from backstory.context.memory_lines import Recalled, by_score, with_facts
from backstory.context.models import ContextRequest
from backstory.db.trips import Trips, at_once, both, each
from backstory.ingest.models import is_reference
from backstory.namespaces.actors import Actor, unless_closed
from backstory.profile import standing
from backstory.search.candidates import Wanted
from backstory.search.excerpts import Excerpt
from backstory.search.intent import Intent
from backstory.search.query_vectors import QueryVectors
from backstory.search.relevant import nearest_misses, relevant
from backstory.search.relevant_facts import relevant_facts
from backstory.search.shortlist import find
from backstory.text.clipping import clip_middle
from backstory.turns.shape import memorable_text, role_of

REQUEST_CHARS = MAX_QUERY_CHARS // 2
# However much is relevant, a request recalls no more tokens than this, since each line is billed again at every step.
_OPENING_TOKENS, _ORDINARY_TOKENS, _QUESTION_TOKENS, _OVERVIEW_TOKENS = 800, 550, 2700, 8000
# Leaving out the turns that a request leans on costs more than adding some that it does not.
_FOLLOWS_UP = 0.3
_EARLIER_TURN_CHARS = 300


@dataclass(frozen=True)
class Asking:
    request: ContextRequest
    texts: list[str]
    """The request, and then the user's turns before it."""
    shown_ids: list[UUID]
    room: int
    vectors: QueryVectors


class _Search:
    def __init__(self, asking: Asking) -> None:
        self.vectors, self.intent = asking.vectors, Intent()
        if asking.texts:
            self.intent = self.vectors.intent(asking.texts[0])
        only_greets = self.intent.chat > 0.5 and not asking.request.query
        self._text = "" if only_greets else _in_its_conversation(asking.texts, self.intent)
        self.weak: list[Excerpt] = []
        self._asking = asking
        self._wanted = Wanted(asking.request.narrowing, without_message_ids=asking.shown_ids)

    @property
    def room(self) -> int:
        ordinary, overview = self.intent.wants_help, self.intent.overview
        most = ordinary * (_ORDINARY_TOKENS if self._asking.texts[1:] else _OPENING_TOKENS)
        most += overview * _OVERVIEW_TOKENS + (1 - ordinary - overview) * _QUESTION_TOKENS
        return min(self._asking.room, int(most))

    def own(self, scope: Scope) -> Trips[list[Excerpt]]:
        return self._relevant(scope, self._wanted)

    def shared_by(self, other: Scope) -> Trips[list[Excerpt]]:
        wanted = Wanted(self._wanted.narrowing)
        return [
            replace(one, owner=other.actor_id, lead_in=one.lead_in and replace(one.lead_in, owner=other.actor_id))
            for one in (yield from self._relevant(other, wanted))
        ]

    def _relevant(self, scope: Scope, wanted: Wanted) -> Trips[list[Excerpt]]:
        found = (yield from find(scope, self._text, wanted, self.vectors)) if self._text else None
        if found is None:
            return []
        if found.names_a_speaker:
            self.intent = found.intent
        said, facts = yield from both(
            relevant(found.said, wanted.narrowing, self.room) if found.said else at_once([]),
            relevant_facts(found.facts, wanted.narrowing, self.room) if found.facts else at_once([]),
        )
        if self._asking.request.explain and found.said and wanted is self._wanted:
            self.weak = yield from nearest_misses(found.said, said)
        return with_facts(said, facts)


def begin_reading(request: ContextRequest, vectors: QueryVectors) -> str:
    """Embed the request ahead of the session, if the call itself says what it is. Returns its text, if so."""
    if request.strategy != "retrieval" or request.memory_tokens == 0:
        return ""
    new = request.turns or request.history or []
    asked = (memorable_text(turn) for turn in new[-1:] if not is_reference(turn) and role_of(turn) == "user")
    if text := request.query or clip_middle(next(filter(None, asked), ""), REQUEST_CHARS):
        vectors.begin(text)
    return text


def recall(scope: Scope, actor: Actor | None, included: list[Scope], asking: Asking) -> Trips[Recalled]:
    search = _Search(asking)
    own = _of_actor(scope, actor, search, asking) if actor else at_once(Recalled())
    warnings: list[Notice] = []
    of_others = each(unless_closed(search.shared_by(one), warnings, []) for one in included)
    recalled, shared = yield from both(own, of_others)
    return replace(
        recalled,
        shared=by_score(*shared),
        weak=search.weak,
        warnings=warnings + search.vectors.warnings,
        room=search.room,
        asks_about_the_past=search.intent.wants_help < 0.5,
    )


def _of_actor(scope: Scope, actor: Actor, search: _Search, asking: Asking) -> Trips[Recalled]:
    narrowing, shown_ids = asking.request.narrowing, asking.shown_ids
    lasting = standing.picture(actor, narrowing, shown_ids)
    last = last_session(actor, narrowing, asking.request.session_id) if search.intent.resume > 0.5 else at_once([])
    ((picture, facts), ending), matched = yield from both(both(lasting, last), search.own(scope))
    if search.intent.about_me > 0.5:
        matched = [*(one.excerpt for one in picture), *matched, *(one.excerpt for one in facts)]
    return Recalled(picture, facts, ending, matched, language=actor.namespace.config.language)


def _in_its_conversation(asked: list[str], intent: Intent) -> str:
    """A request that leans on the turns before it is searched for together with them."""
    if not (asked[1:] and intent.follow_up > _FOLLOWS_UP):
        return asked[0] if asked else ""
    earlier = [clip_middle(text, _EARLIER_TURN_CHARS) for text in reversed(asked[1:])]
    return " ".join([*earlier, asked[0]])[:MAX_QUERY_CHARS]
