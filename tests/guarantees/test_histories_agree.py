"""Whatever an application does to its history, the session follows, and no erased word is stored again."""

from uuid import uuid4

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, user
from tests.support.erasing import marker
from tests.support.histories import items


class Application(RuleBasedStateMachine):
    """It holds `turns`, of which the first `trimmed` have left its window. Another writer adds `notes`."""

    def __init__(self, admin, mode):
        super().__init__()
        self.api, self.mode, self.actor = admin.new_namespace(), mode, "u"
        self.turns, self.trimmed, self.branches, self.notes, self.erased = [], 0, [], [], set()
        self.sent, self.cursor, self.ids = [], None, {}

    def new(self, speaker):
        return speaker(marker(), **({"tracking_id": str(uuid4())} if self.mode == "tracked" else {}))

    def send(self, operation="add"):
        """With a cursor where it can, as the clients do."""
        window = self.turns[self.trimmed :]
        pairs = enumerate(zip(self.sent, window, strict=False))
        known = next((place for place, (old, new) in pairs if old != new), min(len(self.sent), len(window)))
        options = {"mode": self.mode}
        if self.mode == "tracked":
            options["removed"] = [
                turn["tracking_id"] for turn in self.sent if turn["tracking_id"] not in str(self.turns)
            ]
        request = {"actor_id": self.actor, "session_id": "s"} | ({"max_tokens": 2000} if operation == "context" else {})
        short = {"history": window[known:], "history_options": options | {"cursor": self.cursor, "known": known}}
        response = self.api.call(operation, **request, **short) if known else None
        if response is None or response.status == 409:
            response = self.api.call(operation, **request, history=window, history_options=options)
        assert response.status in (200, 202), response.body
        assert not any(word in response.body.decode() for word in self.erased)
        self.sent, self.cursor = list(window), response.json()["history_cursor"]

    @initialize()
    def start(self):
        self.talk()
        self.talk()

    @rule()
    def talk(self):
        self.turns.append(self.new(user))
        self.send("context")
        self.turns.append(self.new(assistant))
        self.send()
        process()

    @rule()
    def regenerate(self):
        self.branches.append(list(self.turns))
        self.turns.pop()
        self.send("context")
        self.turns.append(self.new(assistant))
        self.send()

    @rule(data=st.data())
    def edit(self, data):
        place = data.draw(st.integers(self.trimmed + 1, len(self.turns) - 1))
        if self.turns[place]["content"] not in self.erased:
            self.turns[place] = self.turns[place] | {"content": marker()}
            self.branches = []
            self.send()

    @precondition(lambda self: len(self.turns) - self.trimmed > 2)
    @rule(data=st.data())
    def branch(self, data):
        self.branches.append(list(self.turns))
        del self.turns[2 * data.draw(st.integers(self.trimmed // 2 + 1, len(self.turns) // 2 - 1)) :]
        self.talk()

    @precondition(lambda self: self.branches)
    @rule(data=st.data())
    def go_back(self, data):
        chosen = data.draw(st.sampled_from(self.branches))
        if chosen[: self.trimmed + 2] == self.turns[: self.trimmed + 2]:
            self.branches.append(self.turns)
            self.turns = list(chosen)
            self.talk()

    @precondition(lambda self: len(self.turns) - self.trimmed > 4)
    @rule()
    def trim(self):
        self.trimmed += 2
        self.talk()

    @rule()
    def another_writer_adds(self):
        self.notes.append(marker())
        self.api.add(actor_id=self.actor, session_id="s", turns=[user(self.notes[-1])])

    @rule()
    def merge(self):
        source, self.actor = self.actor, marker()
        self.api.merge_actors(source=source, into=self.actor)

    @rule(data=st.data(), by_id=st.booleans())
    def erase(self, data, by_id):
        word = data.draw(st.sampled_from([turn["content"] for turns in (self.turns, *self.branches) for turn in turns]))
        stored = [item["message_id"] for item in items(self.api, self.actor) if item["message"]["content"] == word]
        selector = {"message_ids": stored} if by_id and stored else {"contains": word}
        self.api.delete(actor_id=self.actor, selector=selector, reason="test")
        self.erased.add(word)

    @invariant()
    def the_session_is_the_history_and_the_notes(self):
        stored = {item["message_id"]: item["message"]["content"] for item in items(self.api, self.actor)}
        expected = ["[erased]" if turn["content"] in self.erased else turn["content"] for turn in self.turns]
        assert [text for text in stored.values() if text not in self.notes] == expected
        assert [text for text in stored.values() if text in self.notes] == self.notes
        ids = {text: message_id for message_id, text in stored.items() if text != "[erased]"}
        assert all(self.ids.get(text, message_id) == message_id for text, message_id in ids.items())
        self.ids = ids

    def teardown(self):
        # On a slow machine, an erasure leaves its index entries to the sweeper.
        skip_waits()
        assert not self.erased or leftovers.holders(*self.erased) == set()


@pytest.mark.parametrize("mode", ["whole", "shared", "tracked"])
def test_any_application(admin, mode):
    run_state_machine_as_test(
        lambda: Application(admin, mode), settings=settings(max_examples=5, stateful_step_count=25)
    )
