"""Corrections to the ranker's log odds where memories overlap: near-copies, replies, and old news beside new."""

import numpy as np
from numpy.typing import NDArray

from backstory.index.labels import LIKELY
from backstory.index.traits import Trait
from backstory.search.features import Features
from backstory.search.intent import Intent
from backstory.search.keywords import Floats
from backstory.search.passage_rows import Passages

# From the first closeness on, two passages are on one matter, and from the second they say much the same.
_SAME_MATTER, _NEAR_COPY = 0.5, 0.85
# A person has one of these at a time, so a later statement may replace an earlier one in quite other words.
_ONE_AT_A_TIME = (b"home", b"work")
_LEAD = 0.01


def corrected(passages: Passages, features: Features, intent: Intent, own: Floats) -> tuple[Floats, Floats]:
    """The new log odds, and how many better passages say the same as each."""
    log_odds, alike = own.copy(), features.alike
    # A query that names a time wants what was said then, and not the latest.
    wants_latest = not features.evidence["date"].any()
    if wants_latest:
        _lift_latest_copies(passages, log_odds)
    copies = _better_copies(passages, alike, log_odds)
    log_odds -= 2 * np.log1p(copies)
    if intent.assistant > 0.5:
        _lift_best_reply(passages, alike, log_odds)
    else:
        _lift_documents(passages, alike, log_odds)
    if wants_latest:
        _lift_updates(passages, alike, log_odds)
    _lift_successors(passages, log_odds)
    return log_odds, copies


def best_first(passages: Passages, log_odds: Floats) -> NDArray[np.intp]:
    """Positions of the candidates. Of two equals, the later comes first."""
    return np.lexsort((-passages["address"], -passages["occurred_at"], -log_odds))


def _better_copies(passages: Passages, alike: NDArray[np.float32], log_odds: Floats) -> Floats:
    """How many better passages say the same in the same voice. A question asked every day must not bury its answer."""
    rank, voice = np.argsort(best_first(passages, log_odds)), _voices(passages)
    worse, better = np.divmod(np.flatnonzero(alike > _NEAR_COPY), len(passages))
    counts = (rank[better] < rank[worse]) & (voice[better] == voice[worse])
    weights = counts * (alike[worse, better] - _NEAR_COPY) / (1 - _NEAR_COPY)
    return np.bincount(worse, weights, len(passages)).astype(np.float64)


def _lift_latest_copies(passages: Passages, log_odds: Floats) -> None:
    """Of the times that a speaker said the same words, the latest stands for them all."""
    order = best_first(passages, np.zeros(len(passages)))
    order = order[passages["length"][order] > 0]
    sayings = _voices(passages) ^ passages["text_hash"].astype(np.int64) << 32
    _, latest, saying = np.unique(sayings[order], return_index=True, return_inverse=True)
    np.maximum.at(log_odds, order[latest[saying]], log_odds[order])


def _voices(passages: Passages) -> NDArray[np.int64]:
    sides = passages["traits"] & (Trait.GENERATED | Trait.DOCUMENT)
    return passages["speaker"].astype(np.int64) << 16 | sides  # type: ignore[no-any-return]


def _lift_best_reply(passages: Passages, alike: NDArray[np.float32], log_odds: Floats) -> None:
    """The reply leads the others on its matter. Its opening matches best, but the advice is in the rest of it."""
    (replies,) = np.nonzero(passages["traits"] & Trait.ASSISTANT)
    if len(replies):
        best = replies[log_odds[replies].argmax()]
        log_odds[best] = log_odds[alike[best] >= _SAME_MATTER].max(initial=log_odds[best]) + _LEAD
        rest = passages["memory_id"] == passages["memory_id"][best]
        log_odds[rest] = np.maximum(log_odds[rest], log_odds[best] - 1)


def _lift_documents(passages: Passages, alike: NDArray[np.float32], log_odds: Floats) -> None:
    """Where a document and the assistant speak of the same thing, the document is the authority."""
    documents, replies = (np.flatnonzero(passages["traits"] & trait) for trait in (Trait.DOCUMENT, Trait.ASSISTANT))
    if len(documents) and len(replies):
        best = documents[log_odds[documents].argmax()]
        rivals = replies[alike[best, replies] >= _SAME_MATTER]
        log_odds[best] = (log_odds[rivals] + _LEAD).max(initial=log_odds[best])


def _lift_updates(passages: Passages, alike: NDArray[np.float32], log_odds: Floats) -> None:
    """The last two statements on a matter rank with its best one. The very last may only be a remark."""
    subjects = np.where(passages["lasting"] >= LIKELY, passages["subject"], b"")
    for subject in {*_ONE_AT_A_TIME, subjects[log_odds.argmax()]} - {b""}:
        (stated,) = np.nonzero(subjects == subject)
        if len(stated) > 1:
            best = stated[log_odds[stated].argmax()]
            # "I keep bees" does not replace "I keep hens" for a query that tells the two apart.
            fits_as_well = (alike[best, stated] >= _SAME_MATTER) & (log_odds[stated] > log_odds[best] - 1)
            is_on_matter = fits_as_well | (subject in _ONE_AT_A_TIME)
            own = stated[is_on_matter & (passages["speaker"][stated] == passages["speaker"][best])]
            later = own[passages["occurred_at"][own] > passages["occurred_at"][best]]
            log_odds[later[np.argsort(passages["occurred_at"][later])[-2:]]] = log_odds[best]


def _lift_successors(passages: Passages, log_odds: Floats) -> None:
    is_replaced = (passages["has_ended"] | passages["is_wrong"]) & (passages["successor"] != passages["memory_id"])
    for ended in np.flatnonzero(is_replaced).tolist():
        for successor in np.flatnonzero(passages["memory_id"] == passages["successor"][ended])[-1:].tolist():
            log_odds[successor] = max(log_odds[successor], log_odds[ended] + _LEAD)
