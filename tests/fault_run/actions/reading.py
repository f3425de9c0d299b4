"""Reads, which ask for the words that are the likeliest to leak."""

import time
from contextlib import contextmanager

from tests.fault_run.audit import check_documents
from tests.fault_run.ledger import PHRASE


def search(client, actor):
    with _asking(client, actor) as (others, body):
        asked_at = time.monotonic()
        results = client.caller.about(actor, "search", others, **body)["results"]
        for result in results:
            named = [one for one in (actor, *others) if one.actor_id == result["actor_id"]]
            client.findings.check_answer("search", result["content"], client.ledger.words, named, 0)
            client.findings.check_recalled("search", result["content"], client.ledger.words, asked_at)
    return bool(results)


def context(client, actor):
    with _asking(client, actor) as (others, body):
        session_id = client.random.choice([*actor.sessions, "new"])
        # A record would take the place of the prompt that another client is about to answer.
        body |= {"session_id": session_id, "preview": session_id.startswith(("talk", "held"))}
        asked_at = time.monotonic()
        prompt = client.caller.about(actor, "context", others, max_tokens=1000, explain=True, **body)
        for reason in prompt["reasons"]:
            # A handoff keeps the words, as the history does.
            if reason["block"] != "last_session":
                client.findings.check_recalled("context", reason["text"], client.ledger.words, asked_at)
    return True


def read_history(client, actor):
    with client.session(actor) as (_, session):
        return bool(session)


def read_documents(client, actor):
    with client.document(actor) as document_id:
        check_documents(client.caller, actor)
    return bool(document_id)


def follow_feed(client, actor):
    with client.ledger.claim(alone=[(actor.namespace, "feed")]):
        return client.ledger.followers[actor.namespace].catch_up(client.caller, actor.namespace) > 0


@contextmanager
def _asking(client, actor):
    """For a namesake's word, a neighbour's, and the actor's own that were last erased or retracted."""
    ledger, random = client.ledger, client.random
    neighbours = [one for one in ledger.actors_of(actor.namespace) if one is not actor]
    namesakes = [one for one in ledger.actors if one.actor_id == actor.actor_id]
    others = random.sample(neighbours, random.choice([0, 0, 1, 2]))
    lures = [random.choice(one.turns or [None]) for one in (*namesakes, random.choice(neighbours))]
    own = [word for word in list(ledger.words.values())[-2000:] if word.owner is actor]
    erased, retracted = [word for word in own if word.is_erased], [word for word in own if word.is_retracted]
    words = [turn.word for turn in lures if turn] + erased[-3:] + retracted[-2:]
    with ledger.claim([actor, *others]):
        include = [other.actor_id for other in others] or None
        yield others, {"query": PHRASE.format(" ".join(map(str, words))), "include": include}
