"""One call of `context`: storing its turns, reading the session, building the prompt and recording it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from uuid import UUID

from backstory.backend.postgres import PostgresSessions
from backstory.base.fields import Notice, parse_zoned_time
from backstory.base.scope import Access, Scope
from backstory.context.changes import changes_for
from backstory.context.epoch import Builder, Past
from backstory.context.filling import Built
from backstory.context.memory_lines import Recalled
from backstory.context.models import ContextMemory, ContextRequest, ContextResponse
from backstory.context.profile_lines import Profile, reading_profiles
from backstory.context.prompt import text_of_head
from backstory.context.recall import Asking, begin_reading, recall
from backstory.context.transcript import Transcript
from backstory.db.trips import Trips, both, each, run
from backstory.history import sessions, window
from backstory.history.models import Session
from backstory.history.window import Window
from backstory.ingest.accept import accepting
from backstory.ingest.models import AddRequest, AddResponse
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.prompts import store
from backstory.prompts.models import Line, Record
from backstory.reconciling.continuation import continuing
from backstory.reconciling.places import Places, Reconciled
from backstory.search.query_vectors import QueryVectors
from backstory.sessions.fitting import DueSummary
from backstory.sessions.models import MAX_SEQ
from backstory.sessions.storage import NO_SESSION
from backstory.sessions.summarising import read_summarising
from backstory.sessions.tail import Tail
from backstory.turns.fingerprint import short_hash
from backstory.turns.readable import readable_prompt

_ATTEMPTS = 3
# Several records are read, since the newest may be unanswered, and the one before it undone.
_RECORDS_READ = 3
_LAYOUT_SETTINGS = ("max_tokens", "reserve_tokens", "loop_tokens", "format", "cache_breakpoints")
_RECALL_SETTINGS = ("strategy", "agent_id", "kinds", "memory_tokens")

Reconcile = Callable[[Scope, AddRequest], Reconciled]


@dataclass(frozen=True)
class _Start:
    """What the first round trip brings."""

    actor: Actor | None
    session: Session
    window: Window | None
    records: list[Record]
    lines: list[Line]
    profiles: list[Profile]
    warnings: list[Notice]


def build_context(scope: Scope, request: ContextRequest, reconcile: Reconcile) -> ContextResponse:
    """`reconcile` is for a history that has to be aligned with its session."""
    call = _Call(scope, request)
    if request.turns is None and request.history is None:
        return call.answer()
    scope.caller.require(Access.WRITE, "context with turns or a history")
    if request.history is not None:
        with continuing(scope, request.addition, call.read, for_a_prompt=True) as continued:
            reconciled, call.prefetched = continued or (reconcile(scope, request.addition), None)
            call.places = reconciled.places
            return _with_event(call.answer(), reconciled.added)
    with accepting(scope, request.addition, call.read) as (added, call.prefetched):
        return _with_event(call.answer(), added)


def _with_event(response: ContextResponse, added: AddResponse) -> ContextResponse:
    response.event_id, response.history_cursor = added.event_id, added.history_cursor
    response.warnings += added.warnings
    return response


class _Call:
    def __init__(self, scope: Scope, request: ContextRequest) -> None:
        # `including` may refuse the call, so it comes before any turn is stored.
        self.included = scope.including(request.include or ())
        self.scope, self.request, self.storage = scope, request, PostgresSessions(scope)
        said_at = (request.turns or request.history or [{}])[-1].get("occurred_at")
        self.vectors = QueryVectors(parse_zoned_time(said_at) if said_at else None)
        self.places: Places | None = None
        self.prefetched: _Start | None = None
        self._recalled: dict[object, Recalled] = {}
        self._likely_query = begin_reading(request, self.vectors)

    def answer(self) -> ContextResponse:
        """Build and record the prompt, again if another writer came between. An unrecorded prompt is still valid."""
        for _ in range(_ATTEMPTS):
            (start, built), warnings = read_summarising(self.storage, self._build)
            record = self._record_of(start, built)
            if not self._should_record(start, built) or run(self._recording(start, built, record)):
                break
        else:
            # The next prompt cannot go on from this one.
            record = replace(record, epoch=0)
        prompt, request = built.prompt, self.request
        fields = prompt.fields(
            self.scope.actor_id, cache_breakpoints=request.cache_breakpoints, explain=request.explain
        )
        head = [line for line in prompt.inserted if line.block in ("standing", "summary")]
        recalled = text_of_head(line for line in prompt.relevant if line.block != "standing")
        memory = ContextMemory(system=text_of_head([*built.profile, *head]), recalled=recalled)
        response = ContextResponse(**dict(fields), memory=memory, epoch=record.epoch)
        response.warnings[:0] = {one.message: one for one in (*start.warnings, *built.warnings, *warnings)}.values()
        if request.readable:
            response.system, response.messages = readable_prompt(response.system, response.messages)
        if self.places and request.changes:
            response.system, response.messages, response.changes = None, [], changes_for(prompt, self.places)
        return response

    def read(self) -> Trips[_Start]:
        warnings = list[Notice]()
        searched = [self.scope, *self.included] if self._likely_query else []
        keywords = (self.vectors.prefetch_index(one, self._likely_query) for one in searched)
        reading = both(self._read_session(), each(actors.unless_closed(one, [], None) for one in keywords))
        # Actors are read before their text, so that a later erasure shows in their counts of withdrawals.
        (actor, profiles), (found, _) = yield from both(self._read_actors(warnings), reading)
        self.storage.actor = actor
        return _Start(actor, *found, profiles, warnings)

    def _read_actors(self, warnings: list[Notice]) -> Trips[tuple[Actor | None, list[Profile]]]:
        if self.request.strategy not in ("hierarchical", "retrieval"):
            return (yield from actors.finding(self.scope)), []
        profiles = yield from reading_profiles(self.scope, self.included, self.request.session_id, warnings)
        return next((profile.actor for profile in profiles if profile.owner is None), None), profiles

    def _read_session(self) -> Trips[tuple[Session, Window | None, list[Record], list[Line]]]:
        scope, session_id = self.scope, self.request.session_id
        if session_id is None:
            return NO_SESSION, None, [], []
        tokens = max(self.request.max_tokens, self.request.loop_tokens or 0)
        reading = both(store.latest(scope, session_id, MAX_SEQ, _RECORDS_READ), window.read(scope, session_id, tokens))
        session, ((records, lines), found) = yield from both(sessions.finding(scope, session_id), reading)
        if session is None:
            return NO_SESSION, None, [], []
        # Each statement has its own snapshot, so the window is used only if it agrees with the session.
        return (
            session,
            found if found.state == (session.key, session.last_seq, session.revision) else None,
            records,
            lines,
        )

    def _build(self) -> tuple[tuple[_Start, Built], DueSummary | None]:
        start, self.prefetched = self.prefetched or run(self.read()), None
        self._recalled.clear()
        tail = self._tail(start, start.window)
        last = tail.last()
        past = self._past(start, last.seq if last else 0)
        stubs_through = past.last.layout.stubs_through if past.last and past.has_same_settings else 0
        found = start.window if start.window and start.window.stubs_through <= stubs_through else None
        tail = tail if found is start.window else self._tail(start, None)
        tail.stubs_through = stubs_through
        transcript = Transcript(tail, self.request.format, found)
        builder = Builder(self.request, transcript, start.profiles, past, partial(self._recall, start))
        built = builder.build(start.actor.key if start.actor else 0)
        return (start, built), built.due

    def _tail(self, start: _Start, found: Window | None) -> Tail:
        options, hidden = self.request.history_options, []
        if self.places and options.mode != "latest":
            hidden = self.places.others(start.session.last_seq, options.mode == "tracked" and not options.shows_trimmed)
        read = (found.newest[::-1], found.after_seq) if found else ((), None)
        return Tail(self.storage, start.session, *read, hidden=hidden)

    def _past(self, start: _Start, through_seq: int) -> Past:
        """The record to go on from. One of these same messages has no reply yet, so this call replaces it."""
        answered = (one for one in start.records if start.session.cleared_through_seq < one.through_seq < through_seq)
        if (last := next(answered, None)) is None:
            return Past(is_first=all(one.through_seq == through_seq for one in start.records))
        settings = self._settings(start)
        lines = [line for line in start.lines if line.through_seq <= last.through_seq]
        if last.settings["narrowing"] != settings["narrowing"]:
            return Past(is_first=False)
        has_ended = last.digest is None or start.records[0].digest is None
        return Past(last, lines, last.settings == settings, has_ended, is_first=False)

    def _settings(self, start: _Start) -> dict[str, Any]:
        """The settings to record. No erasure looks there, so they hold no actor's id, query, filter or other text."""
        request = self.request
        narrowing = {name: getattr(request, name) for name in _RECALL_SETTINGS} | {
            "include": [profile.actor.key for profile in start.profiles if profile.owner],
            "is_filtered": bool(request.filter),
            "hash": short_hash([request.filter, start.actor and start.actor.namespace.config]),
        }
        return {name: getattr(request, name) for name in _LAYOUT_SETTINGS} | {"narrowing": narrowing}

    def _recall(self, start: _Start, texts: list[str], shown_ids: list[UUID], room: int) -> Recalled:
        key = (*texts, *shown_ids)
        if key not in self._recalled:
            actor_keys = {profile.owner: profile.actor.key for profile in start.profiles}
            included = [other for other in self.included if other.actor_id in actor_keys]
            recalled = run(
                recall(self.scope, start.actor, included, Asking(self.request, texts, shown_ids, room, self.vectors))
            )
            self._recalled[key] = replace(recalled, actor_keys=actor_keys)
        return self._recalled[key]

    def _record_of(self, start: _Start, built: Built) -> Record:
        prompt, settings = built.prompt, self._settings(start)
        through_seq, digest = built.through_seq, prompt.digest()
        newest = start.records[0] if start.records else None
        if not built.opens_epoch:
            epoch = next(one.epoch for one in start.records if one.through_seq < through_seq)
        elif newest and (newest.through_seq, newest.digest, newest.settings) == (through_seq, digest, settings):
            epoch = newest.epoch
        else:
            epoch = max((one.epoch for one in start.records), default=0) + 1 if through_seq else 0
        # With `changes`, the model gets the newest result whole and the next prompt clips it, so the epoch ends.
        ends = self.request.changes and any(one.form.clip and one.has_results for one in prompt.shown[-1:])
        parts = prompt.layout, prompt.recent_tokens, None if ends else digest, len(prompt.blocks)
        return Record(through_seq, epoch, settings, *parts)

    def _should_record(self, start: _Start, built: Built) -> bool:
        """Not for a preview, or if recalled lines have no turn to be joined to."""
        has_unanchored_lines = any(
            line.rank is not None and line.is_inserted and not line.anchor for line in built.new_lines
        )
        return built.through_seq > 0 and not (self.request.preview or has_unanchored_lines)

    def _recording(self, start: _Start, built: Built, record: Record) -> Trips[bool]:
        assert start.actor
        included = [profile.actor for profile in start.profiles if profile.owner]
        replaces = any(one.through_seq >= record.through_seq for one in start.records)
        return store.record(start.actor, included, start.session, record, built.new_lines, replaces)
