"""One of the run's clients, and the claims that its actions share."""

from contextlib import contextmanager

from tests.fault_run.audit import check_history
from tests.fault_run.ledger import Session, Turn


class Client:
    def __init__(self, caller, random, send, most_turns):
        """`send` puts a message in the ingest queue."""
        self.caller, self.ledger, self.findings = caller, caller.ledger, caller.findings
        self.random, self.send, self.most_turns = random, send, most_turns

    @contextmanager
    def new_turns(self, actor, session_id, style, roles):
        """Gives a call's fields and its turns, which enter the ledger after the block. Claim the session first."""
        session, label = actor.sessions.get(session_id) or Session(style), self.ledger.new_word(actor)
        numbered = enumerate(roles, session.last_seq + 1)
        turns = [Turn(self.ledger.new_word(actor), role, label, seq) for seq, role in numbered]
        labels = {"idempotency_key": str(label), "metadata": {"label": str(label)}}
        yield {"session_id": session_id, "turns": [turn.as_sent for turn in turns], **labels}, turns
        session.turns, session.last_seq = session.turns + turns, turns[-1].seq
        actor.sessions[session_id] = session
        self.ledger.count("turns", len(turns))

    @contextmanager
    def session(self, actor, but_not=()):
        """One with turns and none of these styles, or None. It is checked first, since an erasure would hide faults."""
        fitting = [name for name, session in list(actor.sessions.items()) if session.style not in but_not]
        session_id = self.random.choice(fitting or ["chat0"])
        with self.ledger.claim([actor], [(actor, session_id)]):
            check_history(self.caller, actor, session_id)
            session = actor.sessions.get(session_id)
            yield session_id, session if session and session.turns else None

    @contextmanager
    def document(self, actor):
        """The id of one, or None."""
        with self.ledger.claim([actor], [(actor, "documents")]):
            yield self.random.choice([*actor.documents] or [None])

    def recent(self, things):
        """Half the time one of the newest, which may still be in the queue or with a worker."""
        return self.random.choice(things[-self.most_turns :] if self.random.random() < 0.5 else things)

    def memories_of_a_call(self, actor, session, **narrowing):
        of_call = {"label": str(self.recent(session.turns).label)}
        return self.caller.everything(actor, "list_memories", "memories", filter=of_call, **narrowing)

    def visitor_beside(self, actor):
        return next(one for one in self.ledger.actors_of(actor.namespace) if one.is_visitor)
