"""Every way of erasing. None waits for a PENDING deletion, whose data has to be out of reach already."""

from tests.fault_run.audit import check_history
from tests.fault_run.ledger import WORD, Style, erase


def rewind(client, actor):
    with client.session(actor, but_not=[Style.QUEUED, Style.HELD]) as (session_id, session):
        if session:
            leaving = session.turns[-client.random.randint(1, client.most_turns) :]
            client.caller.about(actor, "session_rewind", session_id=session_id, to_seq=leaving[0].seq - 1)
            session.erase(leaving)
    return bool(session)


def delete_actor(client, actor):
    # Mostly visitors, so that the others grow large.
    actor = actor if client.random.random() < 0.1 else client.visitor_beside(actor)
    with client.ledger.claim(alone=[actor]):
        had_turns = bool(actor.turns)
        for session_id in actor.sessions:
            check_history(client.caller, actor, session_id)
        _delete(client, actor, {"all": True})
        erase(word for held in (*actor.sessions.values(), *actor.documents.values()) for word in held.words)
        actor.sessions, actor.documents = {}, {}
    return had_turns


def delete_session(client, actor):
    with client.session(actor) as (session_id, session):
        if session:
            _count(client, client.caller.about(actor, "session_delete", session_id=session_id))
            erase(actor.sessions.pop(session_id).words)
    return bool(session)


def delete_time_range(client, actor):
    """It cuts through calls and across sessions."""
    with client.ledger.claim(alone=[actor]):
        turns = sorted(actor.turns, key=lambda turn: turn.word.number)
        if len(turns) < 2:
            return False
        start = client.recent(range(len(turns) - 1))
        *leaving, first_to_stay = turns[start : start + 2 + client.random.randrange(2 * client.most_turns)]
        _delete(client, actor, {"since": leaving[0].occurred_at, "before": first_to_stay.occurred_at})
        for session in actor.sessions.values():
            session.erase(leaving)
    return True


def delete_text(client, actor):
    return _delete_around(client, actor, lambda turn, _: ({"contains": str(turn.word).upper()}, [turn]))


def delete_by_filter(client, actor):
    return _delete_around(client, actor, lambda turn, call: ({"filter": {"label": str(turn.label)}}, call))


def delete_messages(client, actor):
    def every_other(_, call):
        return {"message_ids": [turn.message_id for turn in call[::2]]}, call[::2]

    return _delete_around(client, actor, every_other, needs_ids=True)


def delete_event(client, actor):
    return _delete_around(client, actor, lambda turn, call: ({"event_ids": [turn.event_id]}, call), needs_ids=True)


def delete_memories(client, actor):
    """Some of one call's turns and facts. A fact takes its turn with it, and a turn its fact."""
    if client.random.random() < 0.5:
        actor = next(one for one in client.ledger.actors if one.has_facts and one.actor_id == actor.actor_id)
    with client.session(actor) as (_, session):
        memories = client.memories_of_a_call(actor, session) if session else []
        if not memories:
            return False
        chosen = client.random.sample(memories, len(memories) // 3 + 1)
        _delete(client, actor, {"ids": [memory["id"] for memory in chosen]})
        words = {word for memory in chosen for word in WORD.findall(memory["content"])}
        session.erase(turn for turn in session.turns if str(turn.word) in words)
    for memory in chosen:
        client.ledger.count(("memories deleted by id", memory["kind"]))
    return True


def delete_document(client, actor):
    """Half the time by its memory's id."""
    with client.document(actor) as document_id:
        if document_id:
            memories = client.caller.everything(actor, "list_memories", "memories", kinds=["document"])
            ids = [memory["id"] for memory in memories if memory["document_id"] == document_id]
            if ids and client.random.random() < 0.5:
                _delete(client, actor, {"ids": ids})
                client.ledger.count(("memories deleted by id", "document"))
            else:
                _delete(client, actor, {"document_ids": [document_id]})
            erase(actor.documents.pop(document_id).words)
    return bool(document_id)


def _delete(client, actor, selector):
    _count(client, client.caller.about(actor, "delete", selector=selector, reason="The fault run"))


def _count(client, answer):
    is_closed = any(warning["code"] == "counts_incomplete" for warning in answer["warnings"])
    client.ledger.count(("deletions", "PENDING, with the actor closed" if is_closed else answer["state"]))


def _delete_around(client, actor, select, needs_ids=False):
    """`select` gets a turn and those of its call, and gives a selector and the turns that it takes."""
    with client.session(actor, but_not=set(Style) - {Style.PLAIN} if needs_ids else ()) as (_, session):
        turns = [turn for turn in session.turns if turn.event_id or not needs_ids] if session else []
        if turns:
            chosen = client.recent(turns)
            selector, leaving = select(chosen, [turn for turn in turns if turn.label is chosen.label])
            _delete(client, actor, selector)
            session.erase(leaving)
    return bool(turns)
