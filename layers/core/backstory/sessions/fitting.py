"""Fitting a history into a budget: the newest exchanges as they are, and a summary for the rest. It calls no model."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES
from backstory.history.models import Session
from backstory.sessions.extractive import extract
from backstory.sessions.models import SummaryItem
from backstory.sessions.tail import Exchange, Tail
from backstory.summaries.models import Summary
from backstory.text.clipping import TextCost, clip_end

# Leaves space in the response for a summary, a handoff, instructions, the profile and memories.
HISTORY_BYTES = MAX_PAGE_BYTES - 500_000
MAX_SUMMARY_CHARS = 6000

# A summary that was written for under a third of this reader's room has lost too much to be reused or built on.
_REUSE_RATIO = 3
_SUMMARIES_CONSIDERED = 32


@dataclass(frozen=True)
class Budget:
    """The room for a history, in the reader's own unit: characters or tokens."""

    total: int
    summary: int
    """The most that a summary may take."""
    least_summary: int
    exchange_cost: Callable[[Exchange], int]
    summary_cost: TextCost
    exchange_bytes: Callable[[Exchange], int] = attrgetter("wire_bytes")
    chars_per_unit: int = 1
    is_filled: bool = False
    """True if the reader stores its cut and has left room for later turns, so the budget may be filled."""

    def cost(self, exchange: Exchange) -> int:
        """The exchange's cost, raised to its share of the response's bytes, so that what fits can also be sent."""
        return max(self.exchange_cost(exchange), -(-self.exchange_bytes(exchange) * self.total // HISTORY_BYTES))

    @property
    def summary_chars(self) -> int:
        return self.summary * self.chars_per_unit


@dataclass(frozen=True)
class DueSummary:
    """The summary that a model should write, so that this read and the next several need no other."""

    session: Session
    budget: Budget
    earlier: Summary | None
    through_seq: int


@dataclass(frozen=True)
class Fitted:
    recent: list[Exchange]
    """The exchanges that are kept as they are, newest first."""
    summary: SummaryItem | None = None
    due: DueSummary | None = None
    warnings: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class _Cut:
    through_seq: int
    kept: int
    kept_cost: int


def fit(tail: Tail, budget: Budget) -> Fitted:
    exchanges, is_whole = tail.within(budget.total, budget.cost)
    if is_whole:
        return Fitted(exchanges)
    cuts = _cuts(tail, exchanges, budget)
    room = min(budget.summary, budget.total - cuts[0].kept_cost)
    if room < budget.least_summary:
        return Fitted(exchanges, warnings=(_too_small("has no room for a summary, so older turns are left out"),))
    warnings = () if exchanges else (_too_small("is smaller than the newest turn, so that is summarised too"),)

    if stored := _stored_summary(tail, cuts, budget, room):
        cut, content = stored
        item = SummaryItem(content=content, through_seq=cut.through_seq, method="model")
        return Fitted(exchanges[: cut.kept], item, warnings=warnings)

    spare = budget.total - room
    # Half of the spare room stays free for the turns to come.
    target = [cut for cut in cuts if cut.kept_cost <= (spare if budget.is_filled else spare // 2) or cut is cuts[0]][-1]
    due = DueSummary(tail.session, budget, _earlier_summary(tail, target, budget), target.through_seq)
    cut = target if budget.is_filled else _steady_cut(cuts, spare)
    earlier = due.earlier if due.earlier and due.earlier.through_seq <= cut.through_seq else None
    room = min(room, MAX_SUMMARY_CHARS // budget.chars_per_unit)
    content = extract(tail.storage, tail.session, cut.through_seq, earlier, room, budget.summary_cost)
    item = SummaryItem(content=content, through_seq=cut.through_seq, method="extractive")
    return Fitted(exchanges[: cut.kept], item, due, warnings)


def _cuts(tail: Tail, exchanges: list[Exchange], budget: Budget) -> list[_Cut]:
    """The places where a summary could end, latest first."""
    if not exchanges:
        return [_Cut(next(iter(tail)).messages[-1].seq, 0, 0)]
    costs = accumulate(map(budget.cost, exchanges))
    cuts = [_Cut(exchanges[index].after_seq, index + 1, cost) for index, cost in enumerate(costs)]
    # A cut that keeps only invisible exchanges is skipped, so that the newest visible one is kept if it fits.
    return [cut for cut in cuts if cut.kept_cost] or cuts


def _stored_summary(tail: Tail, cuts: list[_Cut], budget: Budget, room: int) -> tuple[_Cut, str] | None:
    """The stored summary that fits and leaves the most turns as they are, with its cut."""
    cut_at = {cut.through_seq: cut for cut in cuts}
    span = cuts[-1].through_seq - 1, cuts[0].through_seq
    found = tail.storage.summaries(tail.session, *span, budget.summary_chars // _REUSE_RATIO, _SUMMARIES_CONSIDERED)
    for summary in sorted(found, key=lambda summary: summary.through_seq):
        cut, cost = cut_at.get(summary.through_seq), budget.summary_cost(summary.content)
        if cut and cost <= budget.summary and cut.kept_cost + min(cost, room) <= budget.total:
            return cut, clip_end(summary.content, room, budget.summary_cost)
    return None


def _earlier_summary(tail: Tail, cut: _Cut, budget: Budget) -> Summary | None:
    found = tail.storage.summaries(tail.session, 0, cut.through_seq, budget.summary_chars // _REUSE_RATIO, 1)
    return found[0] if found else None


def _steady_cut(cuts: list[_Cut], spare: int) -> _Cut:
    """A cut that the next few reads will choose too, though nothing is stored, so that prompt caches hit.

    Of the cuts that leave the space at least half full, it is the one whose seq is most often divisible by two.
    """
    possible = [cut for cut in cuts if cut.kept_cost <= spare]
    full_enough = [cut for cut in possible if cut.kept_cost > spare // 2] or possible[-1:]
    return max(full_enough, key=lambda cut: (cut.through_seq & -cut.through_seq, cut.kept))


def _too_small(problem: str) -> Notice:
    return Notice(code="compaction_budget_too_small", message=f"The budget {problem}; raise it")
