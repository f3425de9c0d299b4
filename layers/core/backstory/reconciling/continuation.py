"""The usual history: a cursor that stands for the whole session, and new turns after it.

Nothing needs aligning then, so the turns are stored as plain ones are, in one round trip that checks all of this.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar
from uuid import uuid4

from backstory.base.scope import Scope
from backstory.db.trips import Trips
from backstory.history import removed
from backstory.history.appending import NewEvent
from backstory.history.models import MAX_TURNS_IN_EVENT
from backstory.ingest import accept
from backstory.ingest.models import AddRequest, AddResponse
from backstory.reconciling.places import Places, Reconciled
from backstory.reconciling.sent import last_question, new_message, sent_turns

Read = TypeVar("Read")

_CONTINUES = f"""
EXISTS (SELECT FROM backstory.sessions s, LATERAL (
            SELECT FROM backstory.messages
            WHERE session_key = s.key AND seq = s.last_seq AND NOT erased
              AND tracking IS NOT DISTINCT FROM %(last_tracking)s::bigint OFFSET 0) AS last
        WHERE s.key = %(session)s::bigint AND s.actor_key = a.key AND s.session_id = %(session_id)s
          AND s.rewrites = %(rewrites)s::integer AND s.last_seq = %(last_seq)s::integer)
AND NOT {removed.ANY_ALIKE}
"""


@contextmanager
def continuing(
    scope: Scope, request: AddRequest, read: Callable[[], Trips[Read]], *, for_a_prompt: bool = False
) -> Iterator[tuple[Reconciled, Read] | None]:
    """Stores the turns, and reads in the same trip. It gives None, and stores nothing, for any other history."""
    options = request.history_options
    if not options.cursor or options.clear or not 0 < len(request.history or ()) <= MAX_TURNS_IN_EVENT:
        yield None
        return
    places = Places.of_cursor(options.cursor)
    sent = sent_turns(request, places.last_tracking)
    # Only a question or a reply was surely said just now. An older turn has to pass the barriers of deletions.
    is_question = for_a_prompt and not options.more and last_question(sent) == sent
    is_fresh = is_question or all(one.role != "user" for one in sent)
    if not is_fresh or options.known not in (None, len(places)) or any(one.fingerprint is None for one in sent):
        yield None
        return
    now, last_seq = datetime.now(UTC), places.last_seq
    messages = [new_message(one, None, now) for one in sent]
    agent_id = options.agent_id or request.agent_id
    event = NewEvent(uuid4(), request.session_id, agent_id, request.metadata, None, messages)
    expected = {"session": places.session_key, "rewrites": places.rewrites, "last_seq": last_seq}
    values = expected | {"last_tracking": places.last_tracking}
    with accept.appending_if(scope, event, read, _CONTINUES, values) as (is_stored, found):
        if not is_stored:
            yield None
            return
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
