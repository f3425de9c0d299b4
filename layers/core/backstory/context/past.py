"""A past prompt, written again from its record and from what the session holds now."""

from dataclasses import replace

from backstory.backend.postgres import PostgresSessions
from backstory.base.errors import NotFoundError
from backstory.base.fields import Notice
from backstory.base.scope import Scope
from backstory.context.models import GetPromptRequest, GetPromptResponse, PromptSettings
from backstory.context.profile_lines import has_entry, reading_profiles
from backstory.context.prompt import Prompt
from backstory.context.shown_lines import shown_lines
from backstory.context.transcript import Transcript
from backstory.db.connection import connection
from backstory.db.trips import run
from backstory.history.models import Session
from backstory.namespaces import actors
from backstory.prompts import store
from backstory.prompts.models import Record
from backstory.sessions.models import MAX_SEQ
from backstory.sessions.tail import Tail
from backstory.turns.readable import readable_prompt

_CHANGED = Notice(code="prompt_changed", message="Part of the prompt has been erased, changed or withheld since")


def get_prompt(scope: Scope, request: GetPromptRequest) -> GetPromptResponse:
    storage = PostgresSessions(scope)
    session = storage.find(request.session_id)
    records, lines = run(store.latest(scope, request.session_id, request.seq - 1, 1)) if session else ([], [])
    if not (session and records and _answers(storage, session, records[0], request.seq)):
        raise NotFoundError("seq: no reply there was given a prompt by context; pass the seq of an assistant's message")
    (record,) = records
    narrowing = record.settings["narrowing"]
    names = actors.ids_of(connection(), narrowing["include"])
    included = scope.including(name for name in names if scope.caller.can_include(name))
    profiles = run(reading_profiles(scope, included, request.session_id, []))
    reachable = {profile.actor.key for profile in profiles}
    lines = [
        line for line in lines if line.actor_key in reachable and (not line.entry_key or has_entry(line, profiles))
    ]

    then = replace(session, last_seq=record.through_seq, cleared_through_seq=record.layout.cut, message_count=MAX_SEQ)
    tail = Tail(storage, then, hidden=record.layout.hidden)
    tail.stubs_through = record.layout.stubs_through
    transcript = Transcript(tail, record.settings["format"])
    shown = transcript.shown(record.layout)
    lines = shown_lines(lines, record, shown)
    prompt = Prompt(transcript, record.layout, shown, lines, sum(written.tokens for written in shown))
    is_same = prompt.digest() == record.digest
    fields = prompt.fields(scope.actor_id, cache_breakpoints=record.settings["cache_breakpoints"], explain=True)
    fields.warnings += [] if is_same else [_CHANGED]
    include = [profile.owner for profile in profiles if profile.owner]
    settings = PromptSettings(**record.settings | narrowing | {"include": include})
    if request.readable:
        fields.system, fields.messages = readable_prompt(fields.system, fields.messages)
    assert record.created_at
    return GetPromptResponse(
        **dict(fields),
        epoch=record.epoch,
        repeated_messages=_repeated_messages(scope, request.session_id, record, prompt),
        settings=settings,
        created_at=record.created_at,
    )


def _repeated_messages(scope: Scope, session_id: str, record: Record, prompt: Prompt) -> int:
    earlier, _ = run(store.latest(scope, session_id, record.through_seq - 1, 1))
    if not earlier or earlier[0].epoch != record.epoch:
        return 0
    shown_before = [written for written in prompt.shown if written.seq <= earlier[0].through_seq]
    return len(replace(prompt, shown=shown_before).written[1])


def _answers(storage: PostgresSessions, session: Session, record: Record, seq: int) -> bool:
    """Whether the message at `seq` is the model's, with no user's turn between the recorded prompt and it."""
    asked = storage.questions(replace(session, cleared_through_seq=record.through_seq), seq, 1)
    found = storage.messages_at(session, [seq])
    return not asked and any(one.reading.role in ("assistant", None) and not one.reading.is_result for one in found)
