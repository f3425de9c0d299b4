"""Accounts for every acknowledged turn, through the API where it can."""

from collections import Counter, defaultdict
from itertools import pairwise

from tests.support.erasing import everything

_UNFINISHED = """
SELECT (SELECT count(*) FROM backstory.events WHERE status <> 'READY'),
       (SELECT count(*) FROM backstory.passages WHERE embedding IS NULL)
"""


def compare(expected, found):
    """How many are lost, doubled (or never sent), and out of order."""
    place = {text: index for index, text in enumerate(expected)}
    places = [place[text] for text in found if text in place]
    wanted, got = Counter(expected), Counter(found)
    return (wanted - got).total(), (got - wanted).total(), sum(first > second for first, second in pairwise(places))


def audit(api, conn, ledger, namespace_with_facts):
    totals = Counter()
    by_actor = defaultdict(list)
    for (namespace, actor_id, session_id), turns in ledger.acknowledged.items():
        items = everything(
            api, "get_messages", "messages", namespace=namespace, actor_id=actor_id, session_id=session_id
        )
        counts = compare([turn["content"] for turn in turns], [item["message"]["content"] for item in items])
        totals.update(dict(zip(("turns lost", "turns doubled", "turns out of order"), counts, strict=True)))
        by_actor[namespace, actor_id] += turns
    for (namespace, actor_id), turns in by_actor.items():
        expected = [turn["content"] for turn in turns]
        if namespace == namespace_with_facts:
            expected += [f"Noted: {turn['content']}" for turn in turns if turn["role"] == "user"]
        memories = everything(api, "list_memories", "memories", namespace=namespace, actor_id=actor_id)
        lost, doubled, _ = compare(expected, [memory["content"] for memory in memories])
        totals.update({"memories lost": lost, "memories doubled": doubled})
    totals["events stuck"], totals["vectors missing"] = conn.execute(_UNFINISHED).fetchone()
    return dict(totals)
