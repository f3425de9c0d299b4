"""A session whose likely parts came in one round trip. Whatever else is asked for is read then."""

from collections import defaultdict

from backstory.base.scope import Scope
from backstory.db.trips import Trips, both
from backstory.history import ends, sessions
from backstory.history.ends import Ends
from backstory.history.models import Message, Session
from backstory.sessions.storage import NO_SESSION, SessionParts
from backstory.sessions.tail import Tail
from backstory.summaries import store as summaries
from backstory.summaries.models import Summary

# Few messages cost fewer tokens, and few tokens take more bytes.
_TOKENS_PER_MESSAGE, _BYTES_PER_TOKEN = 8, 5
_FEWEST_MESSAGES, _MOST_MESSAGES = 32, 2048


def read_tail(storage: SessionParts, scope: Scope, session_id: str, tokens: int) -> Trips[Tail]:
    """For a reader with this many tokens. Send it together with something that finds the actor."""
    limit = min(_FEWEST_MESSAGES + tokens // _TOKENS_PER_MESSAGE, _MOST_MESSAGES)
    reading = both(summaries.latest(scope, session_id), ends.read(scope, session_id, limit, tokens * _BYTES_PER_TOKEN))
    session, (latest, found) = yield from both(sessions.finding(scope, session_id), reading)
    # Each statement sees another moment, so the first and the last have to agree.
    if session is None or found.state != (session.key, session.last_seq, session.revision):
        return Tail(storage, session or NO_SESSION)
    return Tail(_ReadAhead(storage, session, found, latest), session, found.newest[::-1])


class _ReadAhead:
    def __init__(self, storage: SessionParts, session: Session, found: Ends, latest: list[Summary]) -> None:
        self._storage, self._found, self._latest = storage, found, latest
        self._is_whole = len(found.opening) + len(found.newest) >= session.message_count

    def messages(
        self, session: Session, after: int, through: int, limit: int, *, newest_first: bool = False
    ) -> list[Message]:
        opening, newest = self._found.opening, self._found.newest
        known = [*opening, *newest] if self._is_whole else newest if newest_first else opening
        known = [message for message in known if after < message.seq <= through]
        if self._is_whole or len(known) >= limit:
            return (known[::-1] if newest_first else known)[:limit]
        return self._storage.messages(session, after, through, limit, newest_first=newest_first)

    def salient_messages(self, session: Session, after: int, through: int, each: int) -> list[Message]:
        found = self._found
        spans_the_older = after == session.cleared_through_seq and through >= found.newest[0].seq - 1
        if self._is_whole:
            known = [*found.opening, *found.newest]
        elif found.opening and spans_the_older and each <= ends.SALIENT_FROM_EACH_END and not self._latest:
            known = [*found.salient, *found.newest]
        else:
            return self._storage.salient_messages(session, after, through, each)
        levels = defaultdict(list)
        for message in known:
            if message.salience and after < message.seq <= through:
                levels[message.salience].append(message)
        return [message for level in levels.values() for message in level[:each] + level[each:][-each:]]

    def summaries(self, session: Session, after: int, through: int, min_budget: int, limit: int) -> list[Summary]:
        latest = self._latest
        known = [one for one in latest if after < one.through_seq <= through and one.budget_chars >= min_budget]
        if len(latest) < summaries.LATEST or latest[-1].through_seq <= after or len(known) >= limit:
            return known[:limit]
        return self._storage.summaries(session, after, through, min_budget, limit)
