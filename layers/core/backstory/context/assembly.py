"""Building a prompt.

Tokens go first to the newest turn, then the profile, then the session's instructions, then the rest. The prompt is
written in another order, from what changes least to what changes most, so that providers' prompt caches hit.
"""

from dataclasses import dataclass
from functools import partial

from backstory.base.fields import Notice
from backstory.base.scope import Access, Scope
from backstory.context.history import History, Written
from backstory.context.models import ContextMemory, ContextReason, ContextRequest, ContextResponse, ContextUsage
from backstory.context.offer import Offer, Tiers
from backstory.context.quoting import SUMMARY, line_tokens, quote
from backstory.context.recall import REQUEST_CHARS, Asking, begin_reading, recall
from backstory.context.tiers import profile_tier
from backstory.context.tokens import tokens_of
from backstory.db.trips import Trips, both, each, run
from backstory.ingest.accept import accepting
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile.models import ProfilePage
from backstory.profile.store import entries_for_prompt
from backstory.search.query_vectors import QueryVectors
from backstory.sessions.fitting import Budget, DueSummary, Fitted, fit
from backstory.sessions.postgres import PostgresSessions
from backstory.sessions.read_ahead import read_tail
from backstory.sessions.summarising import read_summarising
from backstory.sessions.tail import Exchange, Tail, in_order
from backstory.turns import writing
from backstory.turns.parts import Text, Turn
from backstory.turns.shape import text_of
from backstory.turns.steps import Step

_STANDING_TOKENS = 800
_TURNS_OF_A_REQUEST = 3
_LEAST_SUMMARY_TOKENS = SUMMARY.frame_tokens + 12
_USEFUL_SUMMARY_TOKENS = SUMMARY.frame_tokens + 50
_CHARS_PER_TOKEN = 3

_NO_ENTRIES = ProfilePage(entries=[], next_cursor=None)
_NEWEST_SHORTENED = Notice(code="turn_truncated", message="The newest turn exceeds the budget, so it was shortened")
_NEWEST_LEFT_OUT = Notice(code="budget_too_small", message="Even shortened, the newest turn exceeds the budget")
_INSTRUCTIONS_LEFT_OUT = Notice(code="instructions_omitted", message="No room for the session's opening system turns")


@dataclass(frozen=True)
class _Start:
    """What the first round trip brings."""

    actor: Actor | None
    tail: Tail
    profiles: list[ProfilePage]
    """The actor's own, and then those of the included actors."""
    warnings: list[Notice]


def build_context(scope: Scope, request: ContextRequest) -> ContextResponse:
    # Before any turn is stored, since it may refuse the call.
    included = scope.including(request.include or ())
    storage, vectors = PostgresSessions(scope), QueryVectors()
    begin_reading(request, vectors)
    read_start = partial(_read_start, scope, included, storage, request)
    read_already: list[_Start] = []

    def build() -> tuple[ContextResponse, DueSummary | None]:
        start = read_already.pop() if read_already else run(read_start())
        return _Prompt(start, included, scope, request, vectors).build()

    if request.turns is None:
        response, warnings = read_summarising(storage, build)
    else:
        scope.caller.require(Access.WRITE, "context with turns")
        with accepting(scope, request.addition, read_start) as (added, start):
            read_already.append(start)
            response, warnings = read_summarising(storage, build)
        response.event_id = added.event_id
        warnings += added.warnings
    response.warnings += warnings
    return response


def _read_start(
    scope: Scope, included: list[Scope], storage: PostgresSessions, request: ContextRequest
) -> Trips[_Start]:
    warnings: list[Notice] = []
    profiles = [entries_for_prompt(scope, request.session_id)]
    profiles += [actors.unless_closed(_shared_profile(other), warnings, _NO_ENTRIES) for other in included]
    has_profile = request.strategy in ("hierarchical", "retrieval")
    tail = read_tail(storage, scope, request.session_id, request.max_tokens)
    actor, found = yield from both(actors.finding(scope), both(tail, each(profiles if has_profile else [])))
    storage.actor = actor
    return _Start(actor, *found, warnings)


def _shared_profile(other: Scope) -> Trips[ProfilePage]:
    _, profile = yield from both(actors.finding(other), entries_for_prompt(other, None))
    return profile


class _Prompt:
    def __init__(
        self, start: _Start, included: list[Scope], scope: Scope, request: ContextRequest, vectors: QueryVectors
    ) -> None:
        self.start, self.scope, self.included, self.request, self.vectors = start, scope, included, request, vectors
        self.history = History(start.tail, request.format)
        opening = self.history.write(writing.longest_opening(request.format))
        self.budget = max(0, request.max_tokens - request.reserve_tokens - opening.tokens)
        self.memory_limit = self.budget if request.memory_tokens is None else min(request.memory_tokens, self.budget)
        self.warnings = start.warnings

    def build(self) -> tuple[ContextResponse, DueSummary | None]:
        self._make_newest_fit()
        room = self.budget
        profile = self._profile(room - self.history.newest_cost)
        usage = {"profile": tokens_of(profile)}
        room -= usage["profile"]
        instructions = self._instructions(room - self.history.newest_cost)
        room -= instructions.tokens

        fitted, recalled = self._recall(room) if self.request.strategy == "retrieval" else (self._fit(room), Offer())
        summary = SUMMARY.messages([quote(fitted.summary.content)] if fitted.summary else [])
        usage["summary"] = tokens_of(summary)
        room -= usage["summary"] + sum(map(self.history.tokens, fitted.recent))
        memories = self._memories(recalled, room)
        if _NEWEST_SHORTENED in self.warnings:
            self.history.shorten_newest(self.history.newest_cost + room - memories.tokens, beside=fitted.recent)

        recent = [self.history.written(exchange) for exchange in reversed(fitted.recent)]
        steps = [step for written in recent for step in written.steps]
        opening = self.history.write(writing.opening(steps, self.request.format))
        memory = ContextMemory(
            system=_text([*profile, *memories.standing, *summary]), recalled=_text(memories.recalled)
        )
        steps = [*instructions.steps, Step("system", [Text(memory.system)]), *opening.steps, *steps]
        system, messages = writing.prompt(steps, memory.recalled, self.request.format)
        usage |= {
            "instructions": instructions.tokens,
            "memories": memories.tokens,
            "recent": sum(written.tokens for written in (opening, *recent)),
        }
        self.warnings += [warning for warning in recalled.warnings if warning not in self.warnings]
        response = ContextResponse(
            system=system,
            messages=messages,
            memory=memory,
            usage=ContextUsage(**usage, total=sum(usage.values())),
            memory_ids=[excerpt.memory_id for excerpt in memories.in_recalled],
            standing_ids=[excerpt.memory_id for excerpt in memories.in_standing],
            reasons=_reasons(self.scope, memories) if self.request.explain else None,
            warnings=[*self.warnings, *fitted.warnings, *_omissions([instructions, *recent])],
        )
        return response, fitted.due

    def _make_newest_fit(self) -> None:
        if self.history.newest_fits(self.budget):
            return
        # It has to be cut anyway, so it leaves a share for the profile and for the question that led to it.
        shortened = any(map(self.history.shorten_newest, (self.budget * 2 // 3, self.budget)))
        self.warnings.append(_NEWEST_SHORTENED if shortened else _NEWEST_LEFT_OUT)

    def _profile(self, room: int) -> list[Turn]:
        if not self.start.profiles:
            return []
        own, *of_others = self.start.profiles
        messages, warnings = profile_tier(own, room)
        self.warnings += warnings
        # Included actors' entries leave half of the room to the conversation and its memories.
        room = (room - tokens_of(messages)) // 2
        for other, profile in zip(self.included, of_others, strict=True):
            shared, warnings = profile_tier(profile, room, other.actor_id)
            self.warnings += warnings
            messages, room = messages + shared, room - tokens_of(shared)
        return messages

    def _instructions(self, room: int) -> Written:
        written = self.history.pin_instructions(room)
        if written is None:
            self.warnings.append(_INSTRUCTIONS_LEFT_OUT)
        return written or Written()

    def _recall(self, room: int) -> tuple[Fitted, Offer]:
        """A session stays whole while it leaves memories a little. Once it is cut, they get up to a third."""
        spare = max(0, min(self.memory_limit, room - self.history.newest_cost - _USEFUL_SUMMARY_TOKENS))
        whole, fits = self.history.tail.within(room, self._budget(room).cost)
        if fits:
            left = room - sum(map(self.history.tokens, whole))
            recalled, least = self._search(whole, left), min(self.budget // 6, spare)
            if left >= least or left >= self._memories(recalled, least).tokens:
                return Fitted(whole), recalled
        # The share is held back even when it goes unused, or the cut would move with every question.
        fitted = self._fit(room - min(self.budget // 3, spare))
        return fitted, self._search(fitted.recent, room - sum(map(self.history.tokens, fitted.recent)))

    def _search(self, shown: list[Exchange], room: int) -> Offer:
        if not self.memory_limit:
            return Offer()
        query = self.request.query
        asked = [query] if query else self.history.last_user_texts(_TURNS_OF_A_REQUEST, REQUEST_CHARS)
        shown_ids = [message.item.message_id for message in in_order(shown)]
        asking = Asking(self.request, asked, shown_ids, min(room, self.memory_limit), self.vectors)
        return run(recall(self.scope, self.start.actor, self.included, asking))

    def _memories(self, recalled: Offer, room: int) -> Tiers:
        # The standing picture's room depends on the budget alone, so that it reads the same from call to call.
        return recalled.tiers(
            min(self.budget // 5, self.memory_limit // 2, _STANDING_TOKENS), min(room, self.memory_limit)
        )

    def _fit(self, room: int) -> Fitted:
        if _NEWEST_LEFT_OUT in self.warnings:
            return Fitted([])
        if self.request.strategy == "truncate":
            return Fitted(self.history.tail.within(room, self._budget(room).cost)[0])
        return fit(self.history.tail, self._budget(room))

    def _budget(self, room: int) -> Budget:
        return Budget(
            total=room,
            summary=max(self.budget // 4, _USEFUL_SUMMARY_TOKENS),
            least_summary=_LEAST_SUMMARY_TOKENS,
            exchange_cost=self.history.tokens,
            summary_cost=lambda text: SUMMARY.frame_tokens + line_tokens(quote(text)),
            exchange_bytes=self.history.wire_bytes,
            chars_per_unit=_CHARS_PER_TOKEN,
        )


def _reasons(scope: Scope, memories: Tiers) -> list[ContextReason]:
    blocks = {one.memory_id: "last_session" for one in memories.in_recalled if one.reason == "last_session"}
    blocks |= {one.memory_id: "standing" for one in memories.in_standing}
    return [
        ContextReason(
            memory_id=one.memory_id,
            actor_id=one.owner or scope.actor_id,
            block=blocks.get(one.memory_id, "memories"),
            reason=one.reason,
            score=one.score,
        )
        for one in {one.memory_id: one for one in (*memories.in_standing, *memories.in_recalled)}.values()
    ]


def _text(blocks: list[Turn]) -> str:
    return "\n\n".join(map(text_of, blocks))


def _omissions(shown: list[Written]) -> list[Notice]:
    omitted = sorted({what for written in shown for what in written.omitted})
    return [Notice(code="content_omitted", message=f"Left out of the prompt: {'; '.join(omitted)}")] if omitted else []
