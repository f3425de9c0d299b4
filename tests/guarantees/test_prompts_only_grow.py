"""Whatever happens between two calls, no prompt holds an erased word, or a thinking block after a changed prefix.

`Loop` checks each prompt against Claude's rule, its budget, and the prompt before it in the same epoch.
"""

import os
import random

import pytest

from tests.support import leftovers
from tests.support.api import process, skip_waits
from tests.support.erasing import marker
from tests.support.loop import Loop, S, text_in

PETS, SIZES, BUDGETS = ["tortoise", "parrot", "goat"], [1, 1, 10, 60, 900], [700, 2000]
STEPS, WALKS = 40, int(os.environ.get("WALKS", 2))


class Agent:
    def __init__(self, api, format_, seed):
        self.api, self.random, self.words, self.erased = api, random.Random(f"{format_} {seed}"), [], []
        self.loop = Loop(api, format=format_, max_tokens=BUDGETS[seed % 2], adds_first=seed % 3 == 1, include=["team"])
        self.is_waiting = False
        for actor, pet in (("u", "tortoise"), ("u", "goat"), ("team", "parrot")):
            self.learn(actor, pet)

    def step(self):
        weights = {self.ask: 4, self.erase: 2, self.learn: 1, self.save: 1, self.rewind: 1, self.change_budget: 0.3}
        if self.is_waiting:
            weights |= {self.ask: 1, self.answer: 2, self.use_tools: 5}
        self.random.choices(list(weights), list(weights.values()))[0]()

    def word(self):
        self.words.append(marker())
        return self.words[-1]

    def prompted(self):
        self.is_waiting = True
        assert not any(word in str(self.loop.prompt) for word in self.erased)

    def learn(self, actor=None, pet=None):
        actor, pet = actor or self.random.choice(["u", "team"]), pet or self.random.choice(PETS)
        self.api.remember(actor, f"I am allergic to the {pet}. The vet called the {pet} {self.word()}.")

    def ask(self):
        pet, size = self.random.choice(PETS), self.random.choice(SIZES)
        self.loop.say(f"{self.word()}: what did the vet call the {pet}?" + " I forget." * size, reply=None)
        self.prompted()

    def answer(self):
        self.loop.reply(f"It was {self.word()}.")
        self.is_waiting = False

    def use_tools(self):
        for size in self.random.choices(SIZES, k=self.random.randint(1, 4)):
            meanwhile = self.random.choice([self.save, self.erase, process, process])
            self.loop.use_tool("look", f"{self.word()} " + "and so on " * size, meanwhile=meanwhile)
            self.prompted()

    def save(self):
        self.api.profile_set(actor_id="u", key=f"key {len(self.words) % 2}", value=self.word())

    def erase(self):
        """Mostly a word that the last prompt shows."""
        shown = [word for word in self.words if self.loop.prompts and word in text_in(self.loop.prompt)]
        self.erased.append(self.random.choice(shown * 5 + self.words))
        for actor in ("u", "team"):
            self.api.delete(actor_id=actor, selector={"contains": self.erased[-1]}, reason="test")

    def rewind(self):
        if not self.loop.prompts:
            return
        for _ in range(self.random.randint(1, 3)):
            self.api.session_pop(**S)
        last = self.api.get_messages(**S, order="desc", limit=1)["messages"]
        self.is_waiting = False
        if last and last[0]["message"]["role"] == "user":
            self.loop.send()
            self.prompted()

    def change_budget(self):
        self.loop.settings["max_tokens"] = self.random.choice(BUDGETS)


@pytest.mark.parametrize("format_", ["anthropic", "bedrock"])
def test_any_loop(admin, format_):
    shown = ""
    for seed in range(WALKS):
        agent = Agent(admin.new_namespace(), format_, seed)
        for _ in range(STEPS):
            agent.step()
        # On a slow machine, an erasure leaves its index entries to the sweeper.
        skip_waits()
        assert agent.erased and leftovers.holders(*agent.erased) == set()
        shown += "".join(map(text_in, agent.loop.prompts))
    assert all(part in shown for part in ("<summary>", "<memories>", "[result", '"signature"'))
