"""Which of a file's turns were erased or undone after an earlier import. docs/import.md gives the rules."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from backstory.erasure_rules.barriers import Barriers
from backstory.reconciling.erased import DISTINCTIVE_CHARS
from backstory.reconciling.imports.comparison import Comparison, Pair
from backstory.reconciling.imports.logs import Log
from backstory.reconciling.imports.records import FileTurn
from backstory.turns import written

ALWAYS = datetime.min.replace(tzinfo=UTC)


def varying_turns(turns: list[FileTurn], other_logs: list[Log]) -> set[FileTurn]:
    """The turns in whose place several erased conversations, otherwise like this one, each had their own words.

    Those conversations follow one script, so a turn that differs there shows a new conversation and not an edit.
    """
    erased_logs = [log for log in other_logs if any(one.is_erased for one in log.messages)]
    if len(erased_logs) < 2:
        return set()
    earlier_texts = defaultdict(set)
    for log in erased_logs:
        comparison = Comparison.of(turns, log.messages)
        for turn, one in comparison.replaced if comparison.is_edited_copy else ():
            earlier_texts[turn].add(one.text_hash)
    return {turn for turn, texts in earlier_texts.items() if len(texts - {None}) > 1}


def mark_removed(turns: list[FileTurn], log: Log, varying: set[FileTurn], *, is_own: bool) -> bool:
    """Mark the turns that this log has lost. True if it has lost any, and is the file's conversation.

    A placeholder that an edited turn stands for is given that turn's hash, so that the two are equal from then on.
    """
    if not any(one.is_erased or (is_own and one.is_gone) for one in log.messages):
        return False
    comparison = Comparison.of(turns, log.messages)
    is_same = is_own or _is_same_conversation(comparison, len(turns), log)
    edits = comparison.replaced if is_same and comparison.is_edited_copy else []
    if not is_own:
        edits = [
            (turn, one) for turn, one in edits if turn not in varying and not _follows_a_greeting(turn, comparison)
        ]
    for turn, one in list(_copies(turns, log, comparison.equal if is_same else [], edits, is_same)):
        is_said_since = turn.exact_time and one.removed_at and turn.exact_time > max(one.removed_at, one.occurred_at)
        if one.is_erased and not is_said_since:
            turn.outcome, one.text_hash = "erased", turn.text_hash
        elif is_own and one.is_gone and one.text_hash == turn.text_hash and not is_said_since:
            turn.outcome = "present" if turn.outcome == "new" else turn.outcome
    return is_same


def _follows_a_greeting(turn: FileTurn, comparison: Comparison) -> bool:
    """Whether this is an undated user's turn, and the two conversations share only a stock opening before it."""
    is_after_all_equal = all(equal.place < turn.place for equal, _ in comparison.equal)
    is_stock_opening = is_after_all_equal and comparison.chars("user") < DISTINCTIVE_CHARS
    return turn.role == "user" and turn.exact_time is None and is_stock_opening


def _copies(turns: list[FileTurn], log: Log, paired: list[Pair], edits: list[Pair], is_same: bool) -> Iterator[Pair]:
    """Pairs of a turn and the message that it copies: by its place, its words, its id or time, or as an edit."""
    yield from paired
    taken: set[object] = {either for pair in paired for either in pair}
    gone = [one for one in log.messages if one.is_gone and one not in taken]
    by_text, by_id, by_time = defaultdict(list), defaultdict(list), defaultdict(list)
    for turn in reversed(turns):
        by_text[turn.text_hash].append(turn)
        by_id[turn.id_hash].append(turn)
        by_time[turn.exact_time].append(turn)
    for one in gone:
        equal = by_text[one.text_hash] if one.text_hash is not None else []
        while equal and equal[-1] in taken:
            equal.pop()
        # A short turn, such as "yes", is said in many conversations. So is a system prompt.
        if equal and (is_same or _is_distinctive(equal[-1])):
            taken.add(one)
            yield equal.pop(), one
            continue
        at_its_time = by_time[one.occurred_at]
        if is_same or (len(at_its_time) == 1 and (one.occurred_at.second or one.occurred_at.microsecond)):
            with_its_id = by_id[one.id_hash] if one.id_hash is not None else []
            for turn in with_its_id or by_time.pop(one.occurred_at):
                if turn not in taken:
                    taken.add(one)
                    yield turn, one
    for turn, one in edits:
        is_alike = one.role in (None, turn.role) and turn.occurred_at in (None, one.occurred_at)
        if is_alike and one not in taken:
            yield turn, one


def _is_same_conversation(comparison: Comparison, turn_count: int, log: Log) -> bool:
    """Whether another session's log is this conversation. That takes half the turns, and more than a chance match."""
    equal = [(turn, one) for turn, one in comparison.equal if turn.role != "system"]
    if any(turn.exact_time == one.occurred_at for turn, one in equal):
        return True
    known = sum(one.text_hash is not None for one in log.messages)
    opens_alike = any(turn.place == 0 and one.seq == 1 for turn, one in equal)
    is_distinctive = opens_alike or len(equal) > 2 or comparison.chars("user", "assistant", "tool") >= DISTINCTIVE_CHARS
    return is_distinctive and 2 * len(comparison.equal) >= min(turn_count, known)


def _is_distinctive(turn: FileTurn) -> bool:
    return turn.chars >= DISTINCTIVE_CHARS and turn.role != "system"


def mark_barred(
    turns: list[FileTurn], recorded: Barriers, session_id: str | None, upgraded_at: datetime | None
) -> None:
    """Mark as erased the turns that a later deletion by `contains` would have taken.

    Where an earlier release kept no hashes, the deletion of a session covers all of its dated turns from before it.
    """
    for turn in turns if recorded.items else ():
        agent_id = turn.record.agent_id
        covering = recorded.covering(turn.occurred_at or ALWAYS, session_id, agent_id, agent_id is not None)
        of_session = (barrier.erased_at for barrier in covering.items if barrier.session_seal and not barrier.rule)
        is_unhashed = upgraded_at and turn.occurred_at and any(erased_at < upgraded_at for erased_at in of_session)
        if turn.outcome == "new" and (is_unhashed or covering.erases_words(written.of_turn(turn.turn))):
            turn.outcome = "erased"
