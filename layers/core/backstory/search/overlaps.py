"""Who gets a place when memories overlap: passages of one turn, copies, a fact and its turn, old news and new."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import permutations
from uuid import UUID

import numpy as np

from backstory.index.lasting import names_home
from backstory.index.traits import Trait
from backstory.search.candidates import Candidates
from backstory.search.features import Passages
from backstory.search.keywords import Floats

# A fact answers as well as its turn unless the turn is this much nearer, or has this much more of the query's words.
_MEANING_MARGIN = 0.3
_KEYWORD_RATIO = 1.4
# Below this meaning, a turn has nothing to add for the query at hand.
_NEAR = 0.6
_OUTDATED_PENALTY = 1.0
# For each better copy of the same text. A user who says a thing again may be telling of another time.
_RESTATEMENT_PENALTY, _COPY_PENALTY = 2.0, 8.0


@dataclass(frozen=True)
class Standing:
    """Each candidate's total, and how well it matches the query."""

    totals: Floats
    matches: Floats

    def lift(self, heir: int, other: int) -> None:
        """What stands in for a passage, or has taken its place, does at least as well as that passage."""
        self.totals[heir] = max(self.totals[heir], self.totals[other])
        self.matches[heir] = max(self.matches[heir], self.matches[other])


def order(candidates: Candidates, features: dict[str, Floats], standing: Standing) -> list[int]:
    """Positions of the candidates that keep a place, best first. Changes `standing` to agree with that order."""
    passages, totals = candidates.passages, standing.totals
    _demote_copies(passages, totals)
    _lift_updates(candidates, standing)
    by_total = _by_total(passages, totals)
    memory_ids = passages["memory_id"].tolist()
    best_passage = {memory_ids[position]: position for position in reversed(by_total)}
    kept = [position for position in by_total if best_passage[memory_ids[position]] == position]
    is_fact = (passages["traits"] & Trait.FACT).astype(bool).tolist()
    outdated = passages["outdated"].tolist()
    if not any(is_fact) and not any(outdated):
        return kept

    rows = candidates.rows
    facts_citing: defaultdict[UUID, list[int]] = defaultdict(list)
    for fact in filter(is_fact.__getitem__, kept):
        for message_id in rows[fact]["source_message_ids"]:
            facts_citing[message_id].append(fact)
    dropped: set[int] = set()
    needed = set()
    for turn in (position for position in kept if not is_fact[position]):
        facts = [fact for message_id in rows[turn]["source_message_ids"] for fact in facts_citing[message_id]]
        if same := [fact for fact in facts if _says_as_much(candidates, features, fact, turn)]:
            heir = min(same, key=kept.index)
            standing.lift(heir, turn)
            needed.add(heir)
            dropped.add(turn)
        elif outdated[turn]:
            for fact_id in rows[turn]["replaced_by"] or ():
                if (successor := best_passage.get(fact_id.bytes)) is not None:
                    standing.lift(successor, turn)
                    needed.add(successor)
            totals[turn] -= _OUTDATED_PENALTY
        else:
            # The turn says more than its facts, which would only repeat parts of it.
            dropped.update(facts)
    dropped -= needed
    return sorted((position for position in kept if position not in dropped), key=lambda position: -totals[position])


def _lift_updates(candidates: Candidates, standing: Standing) -> None:
    """People live in one place at a time, and "I moved to Leeds" shares no word with "where do I live"."""
    passages = candidates.passages
    homes = [n for n, row in enumerate(candidates.rows) if names_home(row["subject"], row["lasting"], row["traits"])]
    for earlier, later in permutations(homes, 2):
        if passages["speaker"][earlier] == passages["speaker"][later] and (
            passages["occurred_at"][earlier] < passages["occurred_at"][later]
        ):
            standing.lift(later, earlier)


def _by_total(passages: Passages, totals: Floats) -> list[int]:
    return np.lexsort((-passages["address"], -passages["occurred_at"], -totals)).tolist()  # type: ignore[no-any-return]


def _demote_copies(passages: Passages, totals: Floats) -> None:
    """A question that is asked every day must not bury its answer."""
    # A fact may have the very words of its turn, which is settled apart. Texts without a term all have one hash.
    texts = list(zip(*(passages[name].tolist() for name in ("text_hash", "speaker", "traits")), strict=True))
    if len(set(texts)) == len(texts):
        return
    tells = (passages["question_share"] < 0.5) & (passages["traits"] & Trait.ASSISTANT == 0)
    penalty = np.where(tells, _RESTATEMENT_PENALTY, _COPY_PENALTY) * (passages["length"] > 0)
    better_copies: Counter[tuple[int, ...]] = Counter()
    for position in _by_total(passages, totals):
        totals[position] -= penalty[position] * min(better_copies[texts[position]], 3)
        better_copies[texts[position]] += 1


def _says_as_much(candidates: Candidates, features: dict[str, Floats], fact: int, turn: int) -> bool:
    meaning, keywords, passages = features["meaning"], features["keywords"], candidates.passages
    if keywords[fact] and _KEYWORD_RATIO * keywords[fact] >= keywords[turn]:
        return True
    # An outdated turn also said something that none of its current facts does.
    if passages["outdated"][turn]:
        return bool(not keywords[turn] and meaning[fact] > meaning[turn])
    if not keywords[turn] and (meaning[turn] < _NEAR or passages["length"][turn] <= passages["length"][fact]):
        return True
    # Without vectors every meaning is 0, and keywords have to decide.
    return bool(meaning[fact] > max(meaning[turn] - _MEANING_MARGIN, 0))
