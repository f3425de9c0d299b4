"""Each check of the fault run notices the damage that it is for."""

import json
from itertools import count
from random import Random

import psycopg
import pytest

from backstory_local.gateway import Response
from tests.fault_run.actions import conversing, exporting, reading, writing
from tests.fault_run.actions.client import Client
from tests.fault_run.audit import audit
from tests.fault_run.caller import Caller
from tests.fault_run.findings import CHECKS, Findings
from tests.fault_run.ledger import Actor, Ledger, erase
from tests.support.api import Api, process
from tests.support.leftovers import actor_key

# These tests share a database, so each needs words of its own.
_FIRST_NUMBERS = count(1, 1000)


def _lose_a_turn(page):
    page["records"] = [record for record in page["records"] if record.get("seq") != 1]


def _double_a_turn(page):
    page["records"] += [record for record in page["records"] if record.get("seq") == 1]


def _in_copies(damage):
    return lambda page: page["records"][0]["actor_id"] != "u" and damage(page)


def _reword(prompt):
    prompt["messages"][0]["content"] += f" {len(prompt['messages'])}"


# For each check that is made under the faults: an action, the operation whose answers are damaged, and how.
DAMAGED_ANSWERS = {
    "prompts that did not grow": (conversing.send_history, "context", _reword),
    "past prompts wrong": (conversing.send_turns, "get_prompt", _reword),
    "changes doubled": (reading.follow_feed, "list_changes", lambda page: page["changes"].extend(page["changes"][:1])),
    "exported turns lost": (exporting.export_and_copy, "export", _lose_a_turn),
    "exported turns doubled": (exporting.export_and_copy, "export", _double_a_turn),
    "restored turns lost": (exporting.export_and_copy, "export", _in_copies(_lose_a_turn)),
    "restored turns doubled": (exporting.export_and_copy, "export", _in_copies(_double_a_turn)),
}


@pytest.fixture
def client(api):
    """One actor with a document and a session of eight turns, and a neighbour."""
    caller = Caller(api, Ledger(next(_FIRST_NUMBERS)), Findings())
    caller.ledger.actors += [Actor(api.namespace, "u"), Actor(api.namespace, "neighbour")]
    random = Random(0)
    random.randint = lambda least, most: most
    client = Client(caller, random, send=None, most_turns=8)
    writing.add(client, caller.ledger.actors[0])
    writing.put_document(client, caller.ledger.actors[0])
    process()
    return client


@pytest.mark.parametrize("check", DAMAGED_ANSWERS)
def test_an_action_notices_a_damaged_answer(api, client, check):
    (action, operation, damage), post = DAMAGED_ANSWERS[check], api.post

    def damaged(path, headers, raw):
        answer = post(path, headers, raw)
        if path != f"/v1/{operation}":
            return answer
        damage(body := answer.json())
        return Response(answer.status, answer.headers, json.dumps(body).encode())

    api.post = damaged
    assert action(client, client.ledger.actors[0])
    assert check in client.findings.examples


@pytest.mark.parametrize("action", [reading.search, reading.context])
def test_a_read_notices_a_retraction_that_did_nothing(client, action):
    actor = client.ledger.actors[0]
    client.random.choice = lambda things: "new" if "new" in things else things[0]
    actor.turns[0].word.retracted_at = 0
    action(client, actor)
    assert client.findings.examples == {"retracted words recalled": [f"{actor.turns[0].word} in {action.__name__}"]}


def test_the_audit_notices_each_kind_of_damage(api, client, postgres, sql):
    caller = client.caller
    actor, neighbour = caller.ledger.actors
    key, turns = actor_key(api, "u"), actor.turns
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        audit(caller, conn)
        assert not caller.findings.examples

        def of_message(place):
            return f"actor_key = {key} AND id = '{turns[place].message_id}'"

        writing.add(client, neighbour)
        process()
        sql(f"DELETE FROM backstory.changes WHERE actor_key = {actor_key(api, 'neighbour')}")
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
    assert unnoticed == {
        "wrong answers",
        "dead letters",
        "parts cut short",
        "retracted words recalled",
        *DAMAGED_ANSWERS,
    }
    assert {found.split()[0] for found in caller.findings.of["erased words in tables"]} >= set(map(str, hidden))


def test_a_call_is_repeated_until_it_is_acknowledged_and_only_a_503_may_refuse_it():
    answers = [Response(503, {"retry-after": "1"}, b"{}"), Response(500, {}, b"{}"), Response(200, {}, b'{"a": 1}')]
    caller = Caller(Api(lambda *request: answers.pop(0), "key"), Ledger(), Findings())
    assert caller.call("whoami") == {"a": 1}
    assert caller.findings.examples == {"wrong answers": ["whoami answered 500: b'{}'"]}
