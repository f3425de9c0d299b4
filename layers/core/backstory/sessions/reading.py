"""Reading sessions and their messages."""

from backstory.base.fields import Identifier, Notice, Time
from backstory.base.paging import BigInt, decode_cursor, take_page
from backstory.history.models import MessageItem
from backstory.sessions.fitting import HISTORY_BYTES, Budget, DueSummary, Fitted, fit
from backstory.sessions.lifecycle import handoff_of
from backstory.sessions.models import (
    GetMessagesRequest,
    ListSessionsRequest,
    MessagePage,
    Seq,
    SessionGetRequest,
    SessionGetResponse,
    SessionPage,
)
from backstory.sessions.storage import NO_SESSION, SessionStorage
from backstory.sessions.summarising import read_summarising
from backstory.sessions.tail import Tail, in_order
from backstory.turns.readable import readable
from backstory.turns.result_pages import result_page

_MIN_SUMMARY_CHARS = 32
_RESPONSE_FULL = Notice(
    code="response_limit", message="Older messages do not fit in one response; page through them with get_messages"
)


def list_sessions(storage: SessionStorage, request: ListSessionsRequest) -> SessionPage:
    before = decode_cursor(request.cursor, tuple[Time, Identifier])
    found = storage.overviews(request.agent_id, request.session_id, before, request.limit + 1)
    if found and request.session_id and (session := storage.find(request.session_id)):
        latest = storage.summaries(session, 0, found[0].compacted_through_seq or 0, 0, 1)
        found[0].compacted_summary = latest[0].content if latest else None
    sessions, cursor = take_page(found, request.limit, lambda session: (session.updated_at, session.session_id))
    return SessionPage(sessions=sessions, next_cursor=cursor)


def get_messages(storage: SessionStorage, request: GetMessagesRequest) -> MessagePage:
    session_id = request.session_id
    return _messages_by_id(storage, request) if session_id is None else _messages_of(storage, session_id, request)


def _in_requested_form(item: MessageItem, request: GetMessagesRequest) -> MessageItem:
    if request.result_offset is not None:
        return item.model_copy(update={"message": result_page(item.message, request.result_offset)})
    return item.model_copy(update={"message": readable(item.message)}) if request.readable else item


def _messages_of(storage: SessionStorage, session_id: str, request: GetMessagesRequest) -> MessagePage:
    last_seen = decode_cursor(request.cursor, Seq)
    session = storage.find(session_id) or NO_SESSION
    newest_first = request.order == "desc"
    after = [session.cleared_through_seq, request.after_seq, None if newest_first else last_seen]
    before = [session.last_seq + 1, request.before_seq, last_seen if newest_first else None]
    span = max(seq for seq in after if seq is not None), min(seq for seq in before if seq is not None) - 1
    found = storage.messages(session, *span, request.limit + 1, newest_first=newest_first)
    shown = (_in_requested_form(message.item, request) for message in found)
    items, cursor = take_page(shown, request.limit, lambda item: item.seq)
    return MessagePage(messages=items, total_count=session.message_count, next_cursor=cursor)


def _messages_by_id(storage: SessionStorage, request: GetMessagesRequest) -> MessagePage:
    last_seen = decode_cursor(request.cursor, BigInt)
    found = storage.existing_ids(request.message_ids or [])
    step = -1 if request.order == "desc" else 1
    numbers = {id_: number for number, id_ in found[::step] if last_seen is None or (number - last_seen) * step > 0}
    shown = (_in_requested_form(item, request) for item in storage.items(list(numbers)[: request.limit + 1]))
    items, cursor = take_page(shown, request.limit, lambda item: numbers[item.message_id])
    return MessagePage(messages=items, total_count=len(found), next_cursor=cursor)


def get_session(storage: SessionStorage, request: SessionGetRequest) -> SessionGetResponse:
    response, warnings = read_summarising(storage, lambda: _read(storage, request), request.fallback_model)
    response.warnings += warnings
    return response


def _read(storage: SessionStorage, request: SessionGetRequest) -> tuple[SessionGetResponse, DueSummary | None]:
    session = storage.find(request.session_id) or NO_SESSION
    fitted = _fit(Tail(storage, session), request.limit_chars)
    recent = in_order(fitted.recent)
    response = SessionGetResponse(
        items=[*([fitted.summary] if fitted.summary else []), *(message.item for message in recent)],
        overflow_chars=0 if fitted.summary else max(0, session.chars - sum(message.chars for message in recent)),
        compacted_entries=session.message_count - len(recent) if fitted.summary else 0,
        handoff=handoff_of(storage, session) if session.closed_at else None,
        warnings=list(fitted.warnings),
    )
    return response, fitted.due


def _fit(tail: Tail, limit: int | None) -> Fitted:
    if limit is not None and tail.session.chars > limit:
        return fit(tail, Budget(limit, limit // 4, _MIN_SUMMARY_CHARS, lambda exchange: exchange.chars, len))
    recent, is_whole = tail.within(HISTORY_BYTES, lambda exchange: exchange.wire_bytes)
    return Fitted(recent, warnings=() if is_whole else (_RESPONSE_FULL,))
