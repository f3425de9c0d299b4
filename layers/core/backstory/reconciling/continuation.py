"""The usual histories: new turns after a cursor that stands for the whole session, or a question after a reply.

Nothing needs aligning then, so the turns are stored as plain ones are, in one round trip that checks all of this.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar
from uuid import uuid4

from backstory.base.scope import Scope
from backstory.db.connection import Row
from backstory.db.trips import Trips, ask, at_once, both, run
from backstory.history import removed, sessions
from backstory.history.appending import NewEvent
from backstory.history.models import MAX_TURNS_IN_EVENT
from backstory.ingest import accept
from backstory.ingest.models import AddRequest, AddResponse
from backstory.namespaces import actors
from backstory.reconciling.places import Places, Reconciled
from backstory.reconciling.sent import last_question, new_message, sent_turns

Read = TypeVar("Read")

_LAST_OF_CURSOR = """
SELECT event_id FROM backstory.sessions s, LATERAL (
    SELECT event_id FROM backstory.messages
    WHERE session_key = s.key AND seq = s.last_seq AND NOT erased
      AND tracking IS NOT DISTINCT FROM %(last_tracking)s::bigint OFFSET 0) AS last
WHERE s.key = %(session)s::bigint AND s.actor_key = a.key AND s.session_id = %(session_id)s
  AND s.rewrites = %(rewrites)s::integer AND s.last_seq = %(last_seq)s::integer
"""
_CONTINUES = f"EXISTS ({_LAST_OF_CURSOR}) AND NOT {removed.ANY_ALIKE}"
_IS_UP_TO_DATE = f"""
WITH touched AS ({actors.touching(f"EXISTS ({_LAST_OF_CURSOR})")})
SELECT event_id FROM (SELECT actor_key AS key FROM touched) AS a, LATERAL ({_LAST_OF_CURSOR}) AS last
"""
# A question under the id of the last one is that question again. An earlier release's message has no id stored yet.
_FOLLOWS_A_REPLY = f"""
EXISTS (SELECT FROM backstory.sessions s,
            LATERAL (SELECT role FROM backstory.messages WHERE session_key = s.key AND seq = s.last_seq OFFSET 0) last,
            LATERAL (SELECT fingerprint, tracking FROM backstory.messages
                     WHERE session_key = s.key AND role = 'user' ORDER BY seq DESC LIMIT 1) AS asked
        WHERE s.actor_key = a.key AND s.session_id = %(session_id)s AND last.role = 'assistant'
          AND asked.fingerprint IS NOT NULL AND (asked.tracking = ANY(%(tracking)s::bigint[])) IS NOT TRUE)
AND NOT {removed.ANY_ALIKE}
"""


@contextmanager
def continuing(
    scope: Scope, request: AddRequest, read: Callable[[], Trips[Read]], *, for_a_prompt: bool = False
) -> Iterator[tuple[Reconciled, Read] | None]:
    """Stores the turns, and reads in the same trip. It gives None, and stores nothing, for any other history."""
    options, count = request.history_options, len(request.history or ())
    opens_exchange = not options.cursor and options.mode == "latest" and count == 1
    if not (options.cursor or opens_exchange) or options.clear or count > MAX_TURNS_IN_EVENT:
        yield None
        return
    places = Places.of_cursor(options.cursor) if options.cursor else Places()
    sent = sent_turns(request, places.last_tracking)
    # Only a question or a reply was surely said just now. An older turn has to pass the barriers of deletions.
    is_question = for_a_prompt and not options.more and last_question(sent) == sent
    has_question = any(one.role == "user" for one in sent)
    is_fresh = is_question if has_question else not opens_exchange
    if not is_fresh or options.known not in (None, len(places)) or any(one.fingerprint is None for one in sent):
        yield None
        return
    last_seq = places.last_seq
    expected: Row = {"session": places.session_key, "rewrites": places.rewrites, "last_seq": last_seq}
    expected |= {"last_tracking": places.last_tracking, "session_id": request.session_id}
    if not sent:
        rows, found = run(both(ask(_IS_UP_TO_DATE, actors.names_of(scope) | expected), read()))
        unchanged: Row = {"status": "SKIPPED", "replayed": True, "message_ids": [], "history_cursor": options.cursor}
        yield (Reconciled(AddResponse(**rows[0], **unchanged), places), found) if rows else None
        return
    now, agent_id = datetime.now(UTC), options.agent_id or request.agent_id
    messages = [new_message(one, None, now) for one in sent]
    event = NewEvent(uuid4(), request.session_id, agent_id, request.metadata, request.idempotency_key, messages)
    condition = _FOLLOWS_A_REPLY if opens_exchange else _CONTINUES
    # The session is read under the lock that stores the question, so it ends with that question.
    finding = sessions.finding(scope, request.session_id or "") if opens_exchange else at_once(None)
    with accept.appending_if(scope, event, lambda: both(finding, read()), condition, expected) as (is_stored, answers):
        if not is_stored:
            yield None
            return
        session, found = answers
        if session:
            places, last_seq = Places(session.key, session.rewrites), session.last_seq - 1
        for seq, one in enumerate(sent, last_seq + 1):
            places.add(seq, one.role, one.tracking)
        added = AddResponse(
            event_id=event.id,
            status="ACCEPTED",
            replayed=False,
            message_ids=[message.id for message in messages],
            history_cursor=places.cursor(),
            warnings=accept.unknown_content("history", [one.turn for one in sent]),
        )
        yield Reconciled(added, places), found
