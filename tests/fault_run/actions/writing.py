"""Adding turns and documents, and retracting what was said."""

import json
import time
from contextlib import contextmanager
from itertools import count, cycle, islice

from tests.fault_run.ledger import WORD, Document, Style, erase

_CHATS, _QUEUED_CHATS = 6, 2


def add(client, actor):
    with _adding(client, actor, f"chat{client.random.randrange(_CHATS)}") as (body, turns):
        added = client.caller.about(actor, "add", **body)
        for turn, message_id in zip(turns, added["message_ids"], strict=True):
            turn.event_id, turn.message_id = added["event_id"], message_id
    return True


def add_by_context(client, actor):
    with _adding(client, actor, f"chat{client.random.randrange(_CHATS)}") as (body, _):
        client.caller.about(actor, "context", max_tokens=1000, **body)
    return True


def produce(client, actor):
    # Each of a visitor's messages has its own session, which a merge then moves whole or not at all.
    number = client.ledger.new_number() if actor.is_visitor else client.random.randrange(_QUEUED_CHATS)
    with _adding(client, actor, f"queued{number}", Style.QUEUED) as (body, turns):
        # Some are sent twice, as by a producer that lost the answer. The rest go by their SQS message id.
        key, copies = body["idempotency_key"], 1 + (client.random.random() < 0.2)
        if copies == 1:
            del body["idempotency_key"]
        for copy in range(copies):
            message = json.dumps(actor.scope | body)
            client.send(MessageBody=message, MessageGroupId=actor.actor_id, MessageDeduplicationId=f"{key}-{copy}")
    client.ledger.count("turns through SQS", len(turns))
    return True


def put_document(client, actor):
    with client.document(actor):
        ids = (f"document{number}" for number in count())
        _put(client, actor, next(document_id for document_id in ids if document_id not in actor.documents))
    return True


def replace_document(client, actor):
    with client.document(actor) as document_id:
        if document_id:
            old = actor.documents[document_id]
            _put(client, actor, document_id)
            erase(old.words)
    return bool(document_id)


def end_session(client, actor):
    """Its handoff is one more copy of the text."""
    with client.session(actor, but_not=[Style.QUEUED]) as (session_id, session):
        return bool(session and client.caller.about(actor, "session_end", session_id=session_id))


def retract(client, actor):
    """The turn stays in its history. Its memory and its fact go, also if a model is reading it just now."""
    with client.session(actor) as (_, session):
        memories = client.memories_of_a_call(actor, session, kinds=["turn"]) if session else []
        if memories:
            memory = client.random.choice(memories)
            client.caller.about(actor, "update_memory", id=memory["id"], retract=True)
            (spelling,) = WORD.findall(memory["content"])
            client.ledger.words[spelling].retracted_at = time.monotonic()
    return bool(memories)


@contextmanager
def _adding(client, actor, session_id, style=Style.PLAIN):
    roles = islice(cycle(["user", "assistant"]), client.random.randint(1, client.most_turns))
    with client.ledger.claim([actor], [(actor, session_id)]), client.new_turns(actor, session_id, style, roles) as new:
        yield new


def _put(client, actor, document_id):
    document = Document([client.ledger.new_word(actor) for _ in range(4)])
    client.caller.about(actor, "put_document", document_id=document_id, title=document.title, text=document.text)
    actor.documents[document_id] = document
