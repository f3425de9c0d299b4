"""What an agent's loop is billed with a provider's cache, against no memory and beside mem0's usual injection."""

import argparse
import json
import tempfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

from rich.console import Console
from rich.table import Table

from benchmarks.conversations import Conversation, Question, Session, read_assistant_chats
from benchmarks.loading import load, scratch_stack, wait_for
from benchmarks.peer import running_mem0
from benchmarks.prompts import in_prompt, vector
from tests.support.api import assistant, user

CACHED, WRITTEN = 0.1, 1.25
CHARS_PER_TOKEN = 4.4
REPLAYED_TURNS = 30
# mem0's README puts this many search results into the system prompt, anew for each turn.
MEM0_RESULTS = 3


@dataclass
class Bill:
    tokens: float = 0
    prompts: int = 0
    rewritten: int = 0

    def charge(self, prompts):
        """A message is cached if it, and all before it, began the previous prompt."""
        before = []
        for messages in prompts:
            pairs = enumerate(zip(before, messages, strict=False))
            shared = next((place for place, (old, new) in pairs if old != new), min(len(before), len(messages)))
            self.tokens += CACHED * size(messages[:shared]) + WRITTEN * size(messages[shared:])
            self.prompts += bool(before)
            self.rewritten += shared < len(before)
            before = messages


def size(messages):
    texts = (
        (one.get("content") or "") + (json.dumps(one["tool_calls"]) if one.get("tool_calls") else "")
        for one in messages
    )
    return sum(map(len, texts)) / CHARS_PER_TOKEN


def bare_prompts(turns):
    return [turns[:place] for place, turn in enumerate(turns) if place and turn["role"] == "assistant"]


def our_prompts(loaded, turns, budget, session_id):
    """`context` with each new turn, and then `add` with the recorded reply."""
    api, chat, stored = loaded.api, {"actor_id": loaded.conversation.id, "session_id": session_id}, 0
    for asked in bare_prompts(turns):
        new = {"turns": asked[stored:]} if asked[stored:] else {}
        yield api.context(**chat, **new, max_tokens=budget)["messages"]
        stored = len(asked) + 1
        wait_for(api, api.add(**chat, turns=[turns[len(asked)]]), pause=0.01)


def mem0_prompts(mem0, talk, turns):
    said = talk.turns
    for asked in bare_prompts(turns):
        question = next(turn["content"] for turn in reversed(asked) if turn["role"] == "user")
        found = mem0.search(talk.id, question.strip(), MEM0_RESULTS)[1]
        own = asked[0]["content"] if asked[0]["role"] == "system" else ""
        memories = "\n".join(f"- {said[label]['content']}" for label in found)
        yield [{"role": "system", "content": f"{own}\nUser Memories:\n{memories}"}, *asked[bool(own) :]]


def without_last_turns(talk):
    """The history, and the turns that are replayed after it."""
    replayed = dict(list(talk.turns.items())[-REPLAYED_TURNS:])
    earlier = (replace(one, turns={k: v for k, v in one.turns.items() if k not in replayed}) for one in talk.sessions)
    turns = [{"role": turn["role"], "content": turn["content"]} for turn in replayed.values()]
    return replace(talk, sessions=[one for one in earlier if one.turns]), turns


def read_tool_runs(path):
    """Returning customers of tau-bench (Yao et al., 2024), each with their earlier runs and their last one."""
    for customer in json.loads(Path(path).read_bytes()):
        *earlier, last = customer["sessions"]
        runs = [{f"{number}:{place}": turn for place, turn in enumerate(run)} for number, run in enumerate(earlier)]
        sessions = [Session(f"run {number}", datetime(2024, 5, 1, tzinfo=UTC), run) for number, run in enumerate(runs)]
        yield Conversation(customer["id"], sessions, []), last


def for_mem0(talk, turns):
    """It stores only what people said, and is given the vector of each query in advance."""
    spoken = [
        replace(one, turns={k: v for k, v in one.turns.items() if v["role"] in ("user", "assistant") and v["content"]})
        for one in talk.sessions
    ]
    asked = [Question(turn["content"], "", frozenset()) for turn in turns if turn["role"] == "user"]
    return replace(talk, sessions=spoken, questions=[*talk.questions, *asked])


def questions_in_turn(talk):
    return [turn for question in talk.questions for turn in (user(question.text), assistant("I see."))]


def evidence_share(whole, prompts):
    """A quoted line is JSON, whose escapes would put letters into it."""
    texts = (
        [one["content"].replace("\\n", " ").replace("\\u003c", "").replace("\\u003e", "") for one in p] for p in prompts
    )
    return [in_prompt(whole, question, held) for question, held in zip(whole.questions, texts, strict=True)]


def measure(admin, mem0, chats, runs):
    table = Table("Loop", "Backstory", "Rewritten", "mem0", "Rewritten", title="The bill, against no memory")
    for name, cases, budgets in (("A chat", chats, (16_000, 100_000)), ("A run with tools", runs, (32_000,))):
        loaded = load(admin, [talk for talk, _ in cases])
        bare, theirs = Bill(), Bill()
        for talk, turns in cases:
            bare.charge(bare_prompts(turns))
            theirs.charge(mem0_prompts(mem0, talk, turns))
        for budget in budgets:
            ours = Bill()
            for one, (_, turns) in zip(loaded, cases, strict=True):
                one.api.session_delete(actor_id=one.conversation.id, session_id="replay", reason="Replayed again")
                ours.charge(our_prompts(one, turns, budget, "replay"))
            cells = (
                (f"{bill.tokens / bare.tokens:.2f}", f"{bill.rewritten} of {bill.prompts}") for bill in (ours, theirs)
            )
            table.add_row(f"{name}, at {budget:,} tokens", *(cell for pair in cells for cell in pair))
        if cases is chats:
            asking = loaded
    Console(width=110).print(table)
    return asking


def measure_questions(loaded, wholes, mem0):
    table = Table(
        "System", "Evidence in the prompt", "Billed tokens a turn", title="Questions in one session, at 16,000"
    )
    for name in ("Backstory", "mem0"):
        bill, shares = Bill(), []
        for one, whole in zip(loaded, wholes, strict=True):
            turns = questions_in_turn(whole)
            is_ours = name == "Backstory"
            prompts = list(
                our_prompts(one, turns, 16_000, "questions") if is_ours else mem0_prompts(mem0, whole, turns)
            )
            bill.charge(prompts)
            shares += evidence_share(whole, prompts)
        table.add_row(name, f"{mean(shares):.3f}", f"{bill.tokens / len(shares):,.0f}")
    Console(width=110).print(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assistant_chats", help="the path of assistant-chats.json")
    parser.add_argument("tool_runs", help="the path of tool-runs.json")
    parser.add_argument("--users", type=int, help="how many of the chats to take, from the last")
    arguments = parser.parse_args()
    wholes = read_assistant_chats(arguments.assistant_chats)[-(arguments.users or 0) :]
    chats, runs = list(map(without_last_turns, wholes)), list(read_tool_runs(arguments.tool_runs))
    known = [for_mem0(whole, turns) for whole, (_, turns) in zip(wholes, chats, strict=True)]
    known += [for_mem0(*run) for run in runs]
    with (
        scratch_stack() as stack,
        tempfile.TemporaryDirectory() as folder,
        running_mem0(Path(folder), known, lambda texts: map(vector, texts)) as mem0,
    ):
        for talk, turns in (*chats, *runs):
            for session in for_mem0(talk, turns).sessions:
                mem0.add(talk.id, session.turns)
        loaded = measure(stack.api(), mem0, chats, runs)
        for whole in wholes:
            mem0.add(whole.id, dict(list(whole.turns.items())[-REPLAYED_TURNS:]))
        measure_questions(loaded, wholes, mem0)


if __name__ == "__main__":
    main()
