"""Aligns an application's turns with the stored ones, as pairs of equal turns with gaps between them."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from backstory.history.outline import Stored
from backstory.reconciling.erased import Removed
from backstory.reconciling.matching import common
from backstory.reconciling.sent import Sent, last_question


@dataclass
class Gap:
    """The turns that only one side has, and the equal pair that follows them. The last gap has no pair."""

    sent: list[Sent] = field(default_factory=list)
    stored: list[Stored] = field(default_factory=list)
    pair: tuple[Sent, Stored] | None = None


def align(sent: list[Sent], stored: list[Stored], removed: Removed) -> list[Gap]:
    """Pair each sent turn with a stored one: by its id if the session has that, and otherwise by its content."""
    ids = {one.tracking for one in sent} & {one.tracking for one in stored} - {None}
    unanswered = _unanswered(stored)
    offered = [_keys(one, ids, one in unanswered, removed) for one in stored]
    known = {key for keys in offered for key in keys}
    asked = set(last_question(sent))

    def key(one: Sent) -> Hashable:
        if one.tracking in ids or one.fingerprint is None:
            return "id", one.tracking
        # A question under a new id is said anew, unless it repeats one that got no answer.
        if one in asked and one.tracking is not None:
            return "unanswered", one.fingerprint
        options: list[Hashable] = [("says", one.fingerprint), ("said", removed.text_hash(one))]
        options.append(("erased question",) if one in asked else ("erased", one.role))
        return next((option for option in options if option in known), None)

    gaps, done = [], (0, 0)
    for here, there in common(list(map(key, sent)), offered):
        gaps.append(Gap(sent[done[0] : here], stored[done[1] : there], (sent[here], stored[there])))
        done = here + 1, there + 1
    return [*gaps, Gap(sent[done[0] :], stored[done[1] :])]


def all_sent(gaps: list[Gap]) -> list[Sent]:
    return [one for gap in gaps for one in (*gap.sent, *(gap.pair[:1] if gap.pair else ()))]


def all_stored(gaps: list[Gap]) -> list[Stored]:
    return [one for gap in gaps for one in (*gap.stored, *(gap.pair[1:] if gap.pair else ()))]


def continues_last_exchange(gaps: list[Gap]) -> bool:
    """Whether the sent turns, which hold a question, continue or retry the session's last exchange."""
    sent, stored, pairs = all_sent(gaps), all_stored(gaps), dict(gap.pair for gap in gaps if gap.pair)
    question = next(one for one in reversed(sent) if one.role == "user")
    if question not in pairs or any(one.role == "user" for one in stored[stored.index(pairs[question]) + 1 :]):
        return False
    # Once a question has been answered, the same words are a new turn.
    has_same_id = question.tracking is not None and question.tracking == pairs[question].tracking
    return has_same_id or question is not sent[-1] or pairs[question] in _unanswered(stored)


def _unanswered(stored: list[Stored]) -> set[Stored]:
    """The messages of the last exchange, unless it ends with a reply."""
    if not stored or stored[-1].role == "assistant":
        return set()
    start = max((place for place, one in enumerate(stored) if one.role == "user"), default=0)
    while start and stored[start - 1].role in ("user", "system"):
        start -= 1
    return set(stored[start:])


def _keys(one: Stored, ids: set[int | None], is_unanswered: bool, removed: Removed) -> list[Hashable]:
    if one.tracking in ids:
        return [("id", one.tracking)]
    keys: list[Hashable] = [("says", one.fingerprint), *([("unanswered", one.fingerprint)] if is_unanswered else [])]
    if not one.erased:
        return keys
    if original := removed.by_id.get(one.id):
        return [*keys, ("said", original.text_hash)]
    # A placeholder with no hash, from an earlier release or a restore, matches any turn of its role in its place.
    keys += [("erased", role) for role in ([one.role] if one.role else ["assistant", "tool"])]
    return [*keys, *([("erased question",)] if is_unanswered and one.role == "user" else [])]
