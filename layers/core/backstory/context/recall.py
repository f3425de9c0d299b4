"""What memory has to offer a request, understood in its conversation."""

from dataclasses import dataclass, field
from uuid import UUID

from backstory.base.fields import MAX_QUERY_CHARS, Notice
from backstory.base.scope import Scope
from backstory.context.last_session import last_session
from backstory.context.models import ContextRequest
from backstory.context.quotes import Quotes
from backstory.context.quoting import LAST_SESSION, MEMORIES, STANDING
from backstory.context.tokens import tokens_of
from backstory.db.connection import connection
from backstory.namespaces import actors
from backstory.profile import standing
from backstory.search.candidates import Wanted
from backstory.search.excerpts import Excerpt
from backstory.search.intent import Intent
from backstory.search.relevant import relevant
from backstory.search.shortlist import shortlist
from backstory.text.clipping import clip_middle
from backstory.turns.shape import Turn

# How many memories to search for, by the tokens that they may take. In steps, so that few statements need preparing.
_DEPTHS = ((600, 10), (3000, 40), (float("inf"), 100))
_EXCERPTS_PER_DEPTH = 2
# Leaving out the turns that a request leans on costs more than adding some that it does not.
_FOLLOWS_UP = 0.3
_SHORT_FOREIGN_CHARS = 25
_EARLIER_TURN_CHARS = 300
# The words of "what did we talk about?" are in many turns that have nothing to do with it.
_SURE_MATCH = 0.9


@dataclass(frozen=True)
class Tiers:
    standing: list[Turn] = field(default_factory=list)
    recalled: list[Turn] = field(default_factory=list)
    standing_ids: list[UUID] = field(default_factory=list)
    memory_ids: list[UUID] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return tokens_of([*self.standing, *self.recalled])


@dataclass(frozen=True)
class Recalled:
    """Each list is in the order of its claim to room."""

    standing: list[Excerpt] = field(default_factory=list)
    last_session: list[Excerpt] = field(default_factory=list)
    found: list[Excerpt] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def tiers(self, standing_room: int, room: int) -> Tiers:
        """`room` is for all of it."""
        picture = Quotes(STANDING, min(standing_room, room))
        standing_ids = picture.fill(self.standing)
        room -= tokens_of(picture.messages)
        last = Quotes(LAST_SESSION, room * 2 // 3 if self.found else room)
        memory_ids = last.fill(self.last_session, shorten_best=True)
        memories = Quotes(MEMORIES, room - tokens_of(last.messages), elsewhere=picture)
        # A fact would only repeat a turn that the picture holds whole.
        whole = {one.memory_id: one for one in self.standing if one.place is None and one.memory_id in standing_ids}
        found = [next((whole[turn] for turn in one.turn_ids if turn in whole), one) for one in self.found]
        memory_ids += memories.fill([one for one in found if one.memory_id not in memory_ids], shorten_best=True)
        # A handoff is quoted like a memory, and has no id.
        memory_ids = [memory_id for memory_id in memory_ids if memory_id.version]
        return Tiers(picture.messages, [*memories.messages, *last.messages], standing_ids, memory_ids)


def recall(scope: Scope, request: ContextRequest, asked: list[str], shown_ids: list[UUID], room: int) -> Recalled:
    """`asked` is the request, and then the user's turns before it."""
    narrowing = request.narrowing
    depth = next(depth for tokens, depth in _DEPTHS if room <= tokens)
    wanted = Wanted(depth, narrowing, without_message_ids=shown_ids)
    found, warnings = shortlist(scope, asked[0], wanted) if asked else (None, [])
    intent = found.intent if found else Intent()
    if found and not warnings and asked[1:] and _leans_on_earlier_turns(asked[0], intent):
        earlier = [clip_middle(text, _EARLIER_TURN_CHARS) for text in reversed(asked[1:])]
        found, warnings = shortlist(scope, " ".join([*earlier, asked[0]])[:MAX_QUERY_CHARS], wanted)
    actor = found.index.actor if found else actors.find(connection(), scope)
    if actor is None:
        return Recalled()
    picture = [statement.excerpt for statement in standing.statements(actor, narrowing, shown_ids)]
    resumes, is_about_user = intent.resume > 0.5, intent.about_me > 0.5
    least_match = _SURE_MATCH if resumes else 0
    matched = relevant(found, narrowing, depth * _EXCERPTS_PER_DEPTH, least_match) if found else []
    return Recalled(
        standing=picture,
        last_session=last_session(actor, narrowing, request.session_id) if resumes else [],
        found=[*picture, *matched] if is_about_user else matched,
        warnings=warnings,
    )


def _leans_on_earlier_turns(text: str, intent: Intent) -> bool:
    return intent.follow_up > _FOLLOWS_UP or (intent.is_foreign and len(text) <= _SHORT_FOREIGN_CHARS)
