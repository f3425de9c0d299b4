"""Compares what the service holds with the ledger, through the API where it can."""

from backstory.index.vectors import LACKS_VECTOR
from tests.fault_run import tables
from tests.fault_run.ledger import FACT, WORD, Style

_SEARCHES_FOR_EACH_ACTOR = 5

_OURS = "namespace_key IN (SELECT key FROM backstory.namespaces WHERE name = ANY(%s))"
# An event that was erased before it was processed is SKIPPED.
_UNFINISHED = {
    "events stuck": f"""
        SELECT id, status, stage, error FROM backstory.events
        WHERE {_OURS} AND status <> 'READY' AND NOT (status = 'SKIPPED' AND erased)""",
    "jobs stuck": f"SELECT task, subject, error FROM backstory.jobs WHERE {_OURS} AND task <> 'unindex'",
    "deletions stuck": "SELECT id, selector FROM backstory.deletions WHERE namespace = ANY(%s) AND finished_at IS NULL",
    "vectors missing": f"""
        SELECT actor_key, address FROM backstory.passages
        JOIN backstory.indexes USING (actor_key, generation) JOIN backstory.actors ON key = actor_key
        WHERE {_OURS} AND state = 'serving' AND {LACKS_VECTOR}""",
    "indexes out of date": """
        SELECT actor_key, generation FROM backstory.indexes i
        JOIN backstory.actors a ON a.key = actor_key JOIN backstory.namespaces n ON n.key = namespace_key
        WHERE n.name = ANY(%s) AND actor_id IS NOT NULL AND i.state <> 'retired'
          AND (i.state, language, model)
              <> ('serving', config ->> 'language', config #>> '{model_spec,embedding}')""",
}


def audit(caller, conn):
    """For when the writing has stopped and the backlog is done."""
    ledger, findings = caller.ledger, caller.findings
    namespaces = list({actor.namespace for actor in ledger.actors})
    for check, query in _UNFINISHED.items():
        findings.add(check, conn.execute(query, [namespaces]))
    _check_tables(ledger, findings, conn)
    for namespace in namespaces:
        ledger.followers[namespace].catch_up(caller, namespace)
    for actor in ledger.actors:
        listed = [session["session_id"] for session in caller.everything(actor, "list_sessions", "sessions")]
        for session_id in {*listed, *actor.sessions}:
            check_history(caller, actor, session_id, has_all_arrived=True)
        check_documents(caller, actor)
        _check_memories(caller, actor)
        _check_searches(caller, actor)


def check_history(caller, actor, session_id, has_all_arrived=False):
    session, found = actor.sessions.get(session_id), caller.history(actor, session_id)
    expected = [turn.text for turn in session.turns] if session else []
    if session and session.style is Style.QUEUED and not has_all_arrived:
        expected = expected[: len(found)]
    caller.findings.compare_history(expected, found)


def check_documents(caller, actor):
    listed = [item["document_id"] for item in caller.everything(actor, "list_documents", "documents")]
    stored = [caller.about(actor, "get_document", document_id=document_id) for document_id in listed]
    found = {(item["document_id"], item["title"], item["text"]) for item in stored}
    expected = {(document_id, document.title, document.text) for document_id, document in actor.documents.items()}
    caller.findings.add("documents wrong", found ^ expected)


def check_past_prompt(caller, actor, team, session_id, reply):
    """It is what the reply was given, or with a warning, a part of that."""
    seq, given = actor.sessions[session_id].prompts[reply]
    past = caller.about(actor, "get_prompt", [team], session_id=session_id, seq=seq)
    is_changed = any(warning["code"] == "prompt_changed" for warning in past["warnings"])
    is_part = set(WORD.findall(str(past["messages"]))) <= set(WORD.findall(str(given)))
    if not (is_part if is_changed else past["messages"] == given):
        caller.findings.add("past prompts wrong", [f"{given} became {past['messages']}"])
    caller.ledger.count(("prompts", "read back, less what had gone" if is_changed else "read back whole"))


def check_export(caller, actor, limit):
    """Gives the records. Claim the actor alone first."""
    records = caller.everything(actor, "export", "records", limit=limit)
    found = texts_in(records)
    queued = {turn for session in actor.sessions.values() if session.style is Style.QUEUED for turn in session.turns}
    on_their_way = {turn.text for turn in queued} - set(found)
    expected = [each.text for each in (*actor.turns, *actor.documents.values()) if each.text not in on_their_way]
    caller.findings.compare("exported turns", expected, found)
    return records


def texts_in(records):
    """Of turns and documents."""
    live = (record["message"] for record in records if record["type"] == "message" and not record["erased"])
    return [message.get("content") or message["text"] for message in live]


def _check_memories(caller, actor):
    expected = [turn.text for turn in actor.remembered] + [document.text for document in actor.documents.values()]
    if actor.has_facts:
        expected += [FACT.format(turn.word) for turn in actor.remembered if turn.role == "user"]
    memories = caller.everything(actor, "list_memories", "memories", include_history=True)
    standing = {memory["id"]: memory["content"] for memory in memories if not memory["retracted_at"]}
    caller.findings.compare("memories", expected, standing.values())
    # A turn that is retracted early is never announced.
    followed = caller.ledger.followers[actor.namespace].memory_ids(actor.actor_id)
    caller.findings.add("changes lost", [f"no news of {standing[each]}" for each in standing.keys() - followed])
    gone = followed - {memory["id"] for memory in memories}
    caller.findings.add("changes lost", [f"no news that {each} has gone" for each in gone])


def _check_searches(caller, actor):
    turns = actor.remembered
    for turn in turns[:: len(turns) // _SEARCHES_FOR_EACH_ACTOR + 1]:
        results = caller.about(actor, "search", query=str(turn.word))["results"]
        if turn.text not in [result["content"] for result in results]:
            caller.findings.add("searches that miss", [turn.word])


def _check_tables(ledger, findings, conn):
    erased = [word for word in ledger.words.values() if word.is_erased]
    keywords = set()
    for table, (spellings, numbers) in tables.contents(conn):
        left = [word for word in erased if str(word) in spellings or word.term in numbers]
        findings.add("erased words in tables", [f"{word} in {table}" for word in left])
        if table == "backstory.posting_blocks":
            keywords = numbers
    # This also fails if the index comes to store its terms in a way that the search for erased ones cannot read.
    live = [turn.word for actor in ledger.actors for turn in actor.remembered]
    findings.add("keywords missing", [word for word in live if word.term not in keywords])
