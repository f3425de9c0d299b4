"""Who gets a place when memories overlap: passages of one turn, copies, old news and new."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from backstory.index.traits import Trait
from backstory.search.candidates import Candidates
from backstory.search.features import Passages
from backstory.search.keywords import Floats

# A fact is this far ahead of the ones whose place it took.
_HEIRS_LEAD = 0.1
# For each better copy of the same text. A user who says a thing again may be telling of another time.
_RESTATEMENT_PENALTY, _COPY_PENALTY = 2.0, 8.0


@dataclass(frozen=True)
class Standing:
    """Each candidate's total, and how well it matches the query."""

    totals: Floats
    matches: Floats

    def lift(self, heir: int, other: int, lead: float = 0) -> None:
        """What has taken a passage's place does at least as well as that passage."""
        self.totals[heir] = max(self.totals[heir], self.totals[other] + lead)
        self.matches[heir] = max(self.matches[heir], self.matches[other])


def order(candidates: Candidates, standing: Standing) -> list[int]:
    """Positions of the candidates that keep a place, best first. Changes `standing` to agree with that order."""
    passages = candidates.passages
    _demote_copies(passages, standing.totals)
    _lift_updates(candidates, standing)
    _lift_heirs(candidates, standing)
    by_total = _by_total(passages, standing.totals)
    memory_ids = candidates.memory_ids
    best_passage = {memory_ids[position]: position for position in reversed(by_total)}
    in_document = (passages["traits"] & Trait.DOCUMENT).tolist()
    return [
        position for position in by_total if best_passage[memory_ids[position]] == position or in_document[position]
    ]


def _lift_heirs(candidates: Candidates, standing: Standing) -> None:
    passages = candidates.passages
    for position in np.flatnonzero(passages["has_ended"] | passages["is_wrong"]).tolist():
        for heir in np.flatnonzero(passages["memory_id"] == passages["heir"][position])[-1:].tolist():
            standing.lift(heir, position, _HEIRS_LEAD)


def _lift_updates(candidates: Candidates, standing: Standing) -> None:
    """People live in one place at a time, and "I moved to Leeds" shares no word with "where do I live"."""
    passages = candidates.passages
    for earlier, later in permutations(np.flatnonzero(passages["names_home"]).tolist(), 2):
        if passages["speaker"][earlier] == passages["speaker"][later] and (
            passages["occurred_at"][earlier] < passages["occurred_at"][later]
        ):
            standing.lift(later, earlier)


def _by_total(passages: Passages, totals: Floats) -> list[int]:
    return np.lexsort((-passages["address"], -passages["occurred_at"], -totals)).tolist()  # type: ignore[no-any-return]


def _demote_copies(passages: Passages, totals: Floats) -> None:
    """A question that is asked every day must not bury its answer."""
    # Texts without a term all have one hash.
    texts = list(zip(*(passages[name].tolist() for name in ("text_hash", "speaker", "traits")), strict=True))
    if len(set(texts)) == len(texts):
        return
    tells = (passages["question_share"] < 0.5) & (passages["traits"] & Trait.ASSISTANT == 0)
    penalty = np.where(tells, _RESTATEMENT_PENALTY, _COPY_PENALTY) * (passages["length"] > 0)
    seen: dict[tuple[int, ...], int] = {}
    for position in _by_total(passages, totals):
        if better_copies := seen.get(texts[position], 0):
            totals[position] -= penalty[position] * min(better_copies, 3)
        seen[texts[position]] = better_copies + 1
