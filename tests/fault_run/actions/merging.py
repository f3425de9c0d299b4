"""Merging a namespace's visitor into another of its actors."""

import time
from itertools import count

from tests.fault_run.backlog import STUCK_AFTER_SECONDS
from tests.fault_run.ledger import Style


def merge(client, actor):
    source = client.visitor_beside(actor)
    if source is actor:
        return False
    with client.ledger.claim(alone=[source, actor]):
        if not source.sessions:
            return False
        body = {"namespace": actor.namespace, "source": source.actor_id, "into": actor.actor_id}
        client.ledger.count(("merges", state := client.caller.call("merge_actors", **body)["state"]))
        # The other half go on at once, so that every client's calls meet the merge.
        if state == "PENDING" and client.random.random() < 0.5:
            _watch(client.caller, actor, body)
        _record(client.caller, source, actor)
    return True


def _watch(caller, into, body):
    """Repeats the call until the merge has ended. Until then, `into` may not answer."""
    give_up_at = time.monotonic() + STUCK_AFTER_SECONDS
    while True:
        probe = caller.once("list_sessions", **into.scope)
        answer = caller.call("merge_actors", **body)
        if answer["state"] == "DONE":
            return
        # A repeat may begin a second merge, of queued messages that came late. That one renames nothing.
        if probe and probe.status == 200 and answer["renamed"]:
            caller.findings.add("wrong answers", [f"{into.actor_id} answered during its merge"])
        assert time.monotonic() < give_up_at, f"the merge into {into.scope} never ends"
        time.sleep(0.3)


def _record(caller, source, into):
    """It holds for a PENDING merge too: the source is empty at once, and `into` answers only when it has all."""
    moved = list(source.documents.values())
    for document_id, document in source.documents.items():
        into.documents[_free_name(document_id, into.documents)] = document
    source.documents = {}
    for session_id, session in list(source.sessions.items()):
        # A message that was still queued stays with the source. Either way, it has to be in exactly one place.
        if session.style is Style.QUEUED and not caller.history(into, session_id, [source]):
            continue
        into.sessions[_free_name(session_id, into.sessions)] = source.sessions.pop(session_id)
        moved.append(session)
    for held in moved:
        for word in held.words:
            word.owner = into
    # A message that was erased whole is in neither place.
    source.sessions = {name: session for name, session in source.sessions.items() if session.turns}


def _free_name(name, taken):
    """What a merge calls a session or a document."""
    names = (f"{name}~{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)
