"""How often the prompt holds what the model needs, beside mem0 and plain cosine under the same budget."""

import argparse
import json
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from rich.console import Console
from rich.table import Table

from backstory.context.blocks import MEMORIES, line_tokens, quote
from backstory.providers.embedding import BUILTIN, embed
from benchmarks.conversations import add_data_arguments, letters, read_data
from benchmarks.loading import load, progress_bar, scratch_stack
from benchmarks.peer import running_mem0, spoken
from benchmarks.quality import recall

BUDGET = 2000
# More turns than fit the budget.
DEPTH = 100
PEERS = ("Plain cosine", "mem0")
BROAD = ("summary", "order")
NEVER_SAID = Path(__file__).with_name("never_said.txt")


@cache
def vector(text):
    return embed(BUILTIN, [text], 0, None)[0]


def prompt_of(loaded, text, budget=BUDGET):
    return loaded.api.context(actor_id=loaded.conversation.id, query=text, max_tokens=budget)


def in_prompt(conversation, question, texts):
    held = letters(" ".join(texts))
    return mean(wanted in held for _, wanted in conversation.quotes_for(question))


def quoted_texts(prompt):
    """Each line's text as the model reads it, without the escapes that would put letters into it."""
    blocks = [block for text in prompt["memory"].values() for block in text.split("\n\n")]
    lines = [line for block in blocks for line in block.splitlines()[2:-1]]
    return [json.loads(line[line.index(': "') + 2 :]) for line in lines]


def filled(costs, labels):
    """The turns that a prompt of whole dated turns holds: the best first, and then any that still fit."""
    room = BUDGET - MEMORIES.frame_tokens
    for label in labels:
        if costs[label] <= room:
            room -= costs[label]
            yield label


def ours(loaded, question):
    held = in_prompt(loaded.conversation, question, quoted_texts(prompt_of(loaded, question.text)))
    return held, recall(question, loaded.labels(loaded.search(question.text)))


def others(conversation, mem0):
    """For each question, plain cosine's two scores and mem0's."""
    turns = conversation.turns
    labels, vectors = list(turns), np.array([vector(spoken(turn)) for turn in turns.values()])
    costs = {label: line_tokens(f"2024-01-01 {turn['role']}: {quote(spoken(turn))}") for label, turn in turns.items()}
    for session in conversation.sessions:
        mem0.add(conversation.id, session.turns)
    for question in conversation.questions:
        nearest = [labels[position] for position in np.argsort(-vectors @ vector(question.text.strip()))[:DEPTH]]
        yield [
            (
                in_prompt(conversation, question, [turns[label]["content"] for label in filled(costs, found)]),
                recall(question, found),
            )
            for found in (nearest, mem0.search(conversation.id, question.text, DEPTH)[1])
        ]


def report(name, loaded, budgets, mem0=None):
    groups = defaultdict(list)
    with progress_bar() as progress:
        for one in progress.track(loaded, description=name):
            talk = one.conversation
            peers = others(talk, mem0) if mem0 else [[]] * len(talk.questions)
            for question, theirs in zip(talk.questions, peers, strict=True):
                prompts = [prompt_of(one, question.text, budget) for budget in budgets]
                scores = [(in_prompt(talk, question, quoted_texts(p)), p["usage"]["memories"]) for p in prompts]
                scores += [(recall(question, one.labels(one.search(question.text))), 0), *theirs]
                kind = "Summary and order" if question.category in BROAD else "Specific"
                for group in (kind, *([] if talk.is_fitted else [f"{kind}, held out"]), f"- {question.category}"):
                    groups[group].append(scores)
    columns = [*(f"At {budget} (tokens)" for budget in budgets), "Recall@10", *(PEERS if mem0 else ())]
    forms = [*["{:.3f} ({:.0f})"] * len(budgets), "{:.3f}", *["{:.3f} / {:.3f}"] * len(PEERS)]
    table = Table("Questions", "Count", *columns, title=f"{name}: evidence in the prompt")
    for group, rows in sorted(groups.items(), reverse=True):
        table.add_row(group, str(len(rows)), *map(str.format, forms, *np.mean(rows, axis=0).T))
    Console(width=140).print(table)


def report_noise(loaded):
    questions = NEVER_SAID.read_text(encoding="utf-8").splitlines()
    prompts = [prompt_of(loaded[position % len(loaded)], text) for position, text in enumerate(questions)]
    quiet = sum(not prompt["memory_ids"] for prompt in prompts)
    print(f"Nothing is recalled for {quiet} of {len(prompts)} questions about things that were never said.")


def score(loaded, data, budgets, with_peers):
    of_set = {name: [one for one in loaded if one.conversation in talks] for name, talks in data.items()}
    for name, own in of_set.items():
        with ExitStack() as stack:
            mem0 = None
            if with_peers and name in ("Assistant chats", "LoCoMo"):
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                mem0 = stack.enter_context(running_mem0(folder, data[name], lambda texts: map(vector, texts)))
            report(name, own, budgets, mem0)
    report_noise(of_set["Assistant chats"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser, more=True)
    parser.add_argument("--budgets", type=int, nargs="+", default=[1000, BUDGET, 8000])
    parser.add_argument("--peers", action="store_true", help=f"also score plain cosine and mem0, at {BUDGET} tokens")
    arguments = parser.parse_args()
    data = read_data(arguments)
    with scratch_stack() as stack:
        loaded = load(stack.api(), [talk for talks in data.values() for talk in talks])
        score(loaded, data, arguments.budgets, arguments.peers)


if __name__ == "__main__":
    main()
