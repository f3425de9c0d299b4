import json
from random import Random

import psycopg
import pytest

from backstory_local.gateway import Response
from tests.fault_run.actions import WEIGHTS, Actions
from tests.fault_run.audit import audit
from tests.fault_run.caller import Caller
from tests.fault_run.findings import CHECKS, Findings
from tests.fault_run.ledger import Actor, Ledger, erase
from tests.fault_run.run import run
from tests.support.api import Api, process
from tests.support.leftovers import actor_key


def test_every_guarantee_survives_one_fault_of_each_kind(tmp_path):
    report = run(tmp_path, turns=100, faults=10, hurry=True)
    assert not report["examples"], json.dumps(report["examples"])
    assert (len(report["faults"]), len(report["rebuilds"]), report["actions"].keys()) == (10, 4, WEIGHTS.keys())
    assert any(state.startswith("PENDING") for state in report["deletions"]), report


@pytest.fixture
def caller(api):
    """One actor with a document and a session of eight turns, and a neighbour."""
    caller = Caller(api, Ledger(), Findings())
    caller.ledger.actors += [Actor(api.namespace, "u"), Actor(api.namespace, "neighbour")]
    random = Random(0)
    random.randint = lambda least, most: most
    actions = Actions(caller, random, send=None, most_turns=8)
    actions.add(caller.ledger.actors[0])
    actions.put_document(caller.ledger.actors[0])
    process()
    return caller


def test_the_audit_notices_each_kind_of_damage(api, caller, postgres, sql):
    actor, neighbour = caller.ledger.actors
    key, turns = actor_key(api, "u"), actor.turns
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        audit(caller, conn)
        assert not caller.findings.examples

        def of_message(place):
            return f"actor_key = {key} AND id = '{turns[place].message_id}'"

        sql(f"UPDATE backstory.messages SET erased = true WHERE {of_message(0)}")
        sql(f"UPDATE backstory.messages SET seq = -1 WHERE {of_message(1)}")
        sql(f"UPDATE backstory.messages SET seq = 2 WHERE {of_message(3)}")
        sql(f"UPDATE backstory.messages SET body = (SELECT body FROM backstory.messages WHERE {of_message(4)}) "
            f"WHERE {of_message(5)}")  # fmt: skip
        sql(f"UPDATE backstory.memories SET content = '\"Other words\"' WHERE actor_key = {key}")
        sql(f"DELETE FROM backstory.posting_blocks WHERE actor_key = {key} AND term = {turns[2].word.term}")
        sql(f"UPDATE backstory.passages SET embedding = NULL, signs = NULL WHERE actor_key = {key}")
        sql(f"UPDATE backstory.events SET status = 'FAILED' WHERE actor_key = {key}")
        sql(f"INSERT INTO backstory.deletions (namespace, selector, deleted) VALUES ('{api.namespace}', 'all', '{{}}')")
        api.update_namespace(name=api.namespace, config={"language": "german"})
        turns[6].word.owner = neighbour
        erase([turns[7].word])

        hidden = [caller.ledger.new_word(actor) for _ in range(5)]
        erase(hidden)
        conn.execute("CREATE TEMPORARY TABLE new (plain text, nested json, raw bytea, term integer, terms integer[])")
        values = [str(hidden[0]).upper(), f'{{"a": ["{hidden[1]}"]}}', b"\0" + str(hidden[2]).encode()]
        conn.execute("INSERT INTO new VALUES (%s, %s, %s, %s, %s)", [*values, hidden[3].term, [1, hidden[4].term]])
        audit(caller, conn)

    unnoticed = set(CHECKS) - set(caller.findings.examples)
    assert unnoticed == {"wrong answers", "dead letters"}
    assert {found.split()[0] for found in caller.findings.of["erased words in tables"]} >= set(map(str, hidden))


def test_a_call_is_repeated_until_it_is_acknowledged_and_only_a_503_may_refuse_it():
    answers = [Response(503, {"retry-after": "1"}, b"{}"), Response(500, {}, b"{}"), Response(200, {}, b'{"a": 1}')]
    caller = Caller(Api(lambda *request: answers.pop(0), "key"), Ledger(), Findings())
    assert caller.call("whoami") == {"a": 1}
    assert caller.findings.examples == {"wrong answers": ["whoami answered 500: b'{}'"]}
