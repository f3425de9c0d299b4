"""Whatever happens between two calls, no prompt holds an erased word, or a thinking block after a changed prefix.

`Loop` checks each prompt against Claude's rule, its budget, and the prompt before it in the same epoch.
"""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from tests.support import leftovers
from tests.support.api import process
from tests.support.erasing import marker
from tests.support.loop import Loop, S, text_in

PETS = st.sampled_from(["tortoise", "parrot", "goat"])
SIZES = st.sampled_from([1, 10, 60, 900])


class Agent(RuleBasedStateMachine):
    def __init__(self, admin, format_, seen):
        super().__init__()
        self.api, self.format, self.seen = admin.new_namespace(), format_, seen
        self.words, self.erased, self.is_waiting = [], [], False

    def word(self):
        self.words.append(marker())
        return self.words[-1]

    def prompted(self):
        self.is_waiting = True
        prompt = self.loop.prompt
        assert not any(word in str(prompt) for word in self.erased)
        self.seen.update(
            name for name in ("<summary>", "<memories>", "[result", '"signature"') if name in text_in(prompt)
        )

    @initialize(budget=st.sampled_from([700, 2000]), adds_first=st.booleans())
    def start(self, budget, adds_first):
        self.loop = Loop(self.api, format=self.format, max_tokens=budget, adds_first=adds_first, include=["team"])
        for actor, pet in (("u", "tortoise"), ("u", "goat"), ("team", "parrot")):
            self.learn(actor, pet)

    @rule(actor=st.sampled_from(["u", "team"]), pet=PETS)
    def learn(self, actor, pet):
        self.api.remember(actor, f"I am allergic to the {pet}. The vet called the {pet} {self.word()}.")

    @rule(pet=PETS, size=SIZES, is_answered=st.booleans())
    def ask(self, pet, size, is_answered):
        self.loop.say(f"{self.word()}: what did the vet call the {pet}?" + " I forget." * size, reply=None)
        self.prompted()
        if is_answered:
            self.answer()

    @precondition(lambda self: self.is_waiting)
    @rule()
    def answer(self):
        self.loop.reply(f"It was {self.word()}.")
        self.is_waiting = False

    @precondition(lambda self: self.is_waiting)
    @rule(sizes=st.lists(SIZES, min_size=1, max_size=5), saves=st.booleans())
    def use_tools(self, sizes, saves):
        for size in sizes:
            self.loop.use_tool(
                "look", f"{self.word()} " + "and so on " * size, meanwhile=self.save if saves else process
            )
            self.prompted()

    @rule()
    def save(self):
        self.api.profile_set(actor_id="u", key=f"key {len(self.words) % 2}", value=self.word())

    @rule(data=st.data())
    def erase(self, data):
        self.erased.append(data.draw(st.sampled_from(self.words)))
        for actor in ("u", "team"):
            self.api.delete(actor_id=actor, selector={"contains": self.erased[-1]}, reason="test")

    @rule(count=st.integers(1, 3))
    def rewind(self, count):
        for _ in range(count):
            self.api.session_pop(**S)
        last = self.api.get_messages(**S, order="desc", limit=1)["messages"]
        self.is_waiting = False
        if last and last[0]["message"]["role"] == "user":
            self.loop.send()
            self.prompted()

    @rule(budget=st.sampled_from([700, 2000]))
    def change_the_budget(self, budget):
        self.loop.settings["max_tokens"] = budget

    def teardown(self):
        assert not self.erased or leftovers.holders(*self.erased) == set()


@pytest.mark.parametrize("format_", ["anthropic", "bedrock"])
def test_any_loop(admin, format_):
    seen = set()
    run_state_machine_as_test(
        lambda: Agent(admin, format_, seen), settings=settings(max_examples=6, stateful_step_count=30)
    )
    assert len(seen) == 4
