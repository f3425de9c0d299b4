"""Random lives of several actors, checked against a model that is a few lists. Set LIVES for more of them."""

import os
from dataclasses import replace
from functools import partial

import pytest

from tests.lifecycle import transfers
from tests.lifecycle.life import Life
from tests.lifecycle.model import ACTORS, SELECTORS, SESSIONS
from tests.lifecycle.service import texts_in
from tests.support import leftovers
from tests.support.api import skip_waits
from tests.support.erasing import exported, history, remembered
from tests.support.facts import facts_of

# Each life takes all of these, in an order of its own.
STEPS = [
    *[Life.add] * 3,
    *[Life.say_it_again] * 2,
    Life.put_document,
    Life.change_the_profile,
    Life.merge,
    Life.replay_a_call_and_reuse_its_key,
    Life.deliver_twice,
    Life.compact,
    Life.pop,
    Life.clear,
    Life.erase_one_message,
    Life.delete_a_fact,
    Life.grow_old,
    transfers.restore_an_old_export,
    transfers.delete_the_namespace_and_restore_it,
    transfers.delete_then_merge_and_make_a_round_trip,
    transfers.restore_into_another_namespace,
    transfers.export_between_writes,
]
# So many lives share out the selectors.
LIVES = 3


@pytest.mark.parametrize("seed", range(int(os.environ.get("LIVES", LIVES))))
def test_nothing_is_shared_lost_or_doubled_and_nothing_erased_returns(namespace_with_facts, seed):
    life = Life(namespace_with_facts, seed)
    steps = [*STEPS, *(partial(Life.delete, kind=kind) for kind in SELECTORS[seed % LIVES :: LIVES])]
    life.random.shuffle(steps)
    for step in (Life.say_one_thing_in_two_sessions, transfers.export_between_writes, *steps):
        print(step)
        step(life)
        check_export(life)
        check_actor(life, life.actor_id)

    skip_waits()
    life.settled = True
    for actor_id in ACTORS:
        check_actor(life, actor_id)
        live = life.model.live(actor_id)
        assert remembered(life.api, actor_id, kinds=["turn", "document"]) == sorted(m.text for m in live)
        assert life.model.words_in(exported(life.api, actor_id=actor_id)) == {m.word for m in live}
    assert leftovers.holders(*life.model.gone) == set()
    life.api.delete_namespace(name=life.api.namespace, reason="test")


def check_export(life):
    """Each actor has its own turns once, and nothing else."""
    records = exported(life.api)
    life.exports.append((records, [replace(m) for m in life.model.live()]))
    for actor_id in ACTORS:
        own, live = [record for record in records if record["actor_id"] == actor_id], life.model.live(actor_id)
        assert texts_in(own) == sorted(m.text for m in live)
        assert life.model.words_in(own) == {m.word for m in live}


def check_actor(life, actor_id):
    model = life.model
    for session_id in {*SESSIONS, *(m.session_id for m in model.of(actor_id))} - {None}:
        expected = ["[erased]" if m.erased else m.text for m in model.history(actor_id, session_id)]
        assert history(life.api, session_id, actor_id) == expected
    if not life.settled:
        return
    facts, stated = facts_of(life.api, actor_id), model.facts(actor_id)
    assert {found["content"] for found in facts} == stated.keys()
    assert len(facts) == len(stated) or life.has_merged
    for wording, sources in stated.items():
        alike = [found for found in facts if found["content"] == wording]
        assert {cited for found in alike for cited in found["source_message_ids"]} == {m.id for m in sources}
        origins = [(m.session_id, m.agent_id, m.metadata) for m in sources]
        assert all((found["session_id"], found["agent_id"], found["metadata"]) in origins for found in alike)
