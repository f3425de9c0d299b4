"""An agent's loop: a prompt for each question, and then the reply. Each prompt is checked against the one before."""

from contextlib import contextmanager

from tests.fault_run.audit import check_history, check_past_prompt
from tests.fault_run.ledger import PHRASE, Session, Style, Turn

# A history that has changed its first exchange counts as another conversation.
_OPENING_TURNS = 2


def send_turns(client, actor):
    with _conversation(client, actor, Style.TALK) as conversation:
        conversation.go_on()
    return True


def send_history(client, actor):
    with _conversation(client, actor, Style.HELD) as conversation:
        conversation.go_on()
    return True


def edit_history(client, actor):
    """Changes one turn, and keeps those after it."""
    actor = _holding_a_history(client, actor)
    with _conversation(client, actor, Style.HELD) as conversation:
        copy = conversation.session.copy
        places = [place for place, turn in enumerate(copy) if place >= _OPENING_TURNS and not turn.word.is_erased]
        if places:
            place = client.recent(places)
            conversation.go_on(slice(place, place + 1), [copy[place].role])
    return bool(places)


def regenerate(client, actor):
    """Drops the last exchange."""
    actor = _holding_a_history(client, actor)
    with _conversation(client, actor, Style.HELD) as conversation:
        if is_long := len(conversation.session.copy) > _OPENING_TURNS:
            conversation.go_on(slice(-2, None))
    return is_long


def _holding_a_history(client, actor):
    """Any actor that does, or else this one."""
    holders = [one for one in client.ledger.actors if any(each.copy for each in list(one.sessions.values()))]
    return client.random.choice(holders or [actor])


@contextmanager
def _conversation(client, actor, style):
    # Merges bring others of the style, under new names.
    fitting = [name for name, session in list(actor.sessions.items()) if session.style is style]
    session_id = client.random.choice(fitting or [style.name.lower()])
    team = client.ledger.actors_of(actor.namespace)[0]
    with client.ledger.claim([actor, team], [(actor, session_id)]):
        yield _Conversation(client, actor, team, session_id, actor.sessions.get(session_id) or Session(style))


class _Conversation:
    def __init__(self, client, actor, team, session_id, session):
        """Its prompts include `team`, so that they hold lines which another actor may erase."""
        self.client, self.actor, self.team, self.session_id, self.session = client, actor, team, session_id, session

    def go_on(self, changed=slice(0), roles=()):
        """Two exchanges. The first question's history has new turns with these roles in place of those `changed`."""
        caller, session = self.client.caller, self.session
        self.actor.sessions[self.session_id] = session
        for change in ((changed, roles), ()):
            prompt = self._send("context", "user", *change, **self._settings())
            is_same_epoch = caller.findings.check_growth(session.last_prompt, prompt)
            caller.ledger.count(("prompts", "went on in their epoch" if is_same_epoch else "opened one"))
            self._send("add", "assistant")
            (reply,) = caller.about(self.actor, "get_messages", **self._name, order="desc", limit=1)["messages"]
            session.last_prompt = {name: prompt[name] for name in ("epoch", "messages")}
            if prompt["epoch"]:
                session.prompts[session.turns[-1]] = reply["seq"], prompt["messages"]
        check_history(caller, self.actor, self.session_id)
        if replies := [turn for turn in session.prompts if not turn.word.is_erased]:
            check_past_prompt(caller, self.actor, self.team, self.session_id, self.client.recent(replies))

    @property
    def _name(self):
        return {"session_id": self.session_id}

    def _settings(self):
        """The query brings lines from other sessions."""
        lures = [self.client.random.choice(turns).word for one in (self.actor, self.team) if (turns := one.turns)]
        query = PHRASE.format(" ".join(map(str, lures)))
        return {"max_tokens": 1000, "query": query, "include": [self.team.actor_id]}

    def _send(self, operation, role, changed=slice(0), roles=(), **settings):
        client, actor, session = self.client, self.actor, self.session
        with client.new_turns(actor, self.session_id, session.style, [role]) as (body, (turn,)):
            if session.style is Style.TALK:
                return client.caller.about(actor, operation, [self.team], **body, **settings)
            edits = [Turn(client.ledger.new_word(actor), each, turn.label, seq=0) for each in roles]
            copy, leaving = list(session.copy), session.copy[changed]
            copy[changed] = edits
            # The application does not hear of erasures, so it sends erased turns again and again.
            fields = {"history": [one.as_sent for one in (*copy, turn)], "metadata": body["metadata"]}
            answer = client.caller.about(actor, operation, [self.team], **self._name, **fields, **settings)
            session.erase(leaving)
            session.copy, session.turns = [*copy, turn], [one for one in copy if not one.word.is_erased]
            if leaving:
                # Later messages may have new numbers.
                session.prompts.clear()
            client.ledger.count("turns", len(edits))
            return answer
