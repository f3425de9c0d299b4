"""How often the prompt holds what the model needs, beside mem0 and plain cosine under the same budget."""

import argparse
import json
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from rich.console import Console
from rich.table import Table

from backstory.context.quoting import MEMORIES, line_tokens, quote
from backstory.providers.embedding import BUILTIN, embed
from benchmarks.conversations import add_data_arguments, letters, read_data
from benchmarks.loading import load, progress_bar, scratch_stack
from benchmarks.peer import running_mem0, spoken
from benchmarks.quality import recall

BUDGET = 2000
# More turns than fit the budget.
DEPTH = 100
SYSTEMS = ("Backstory", "Plain cosine", "mem0")
NEVER_SAID = Path(__file__).with_name("never_said.txt")


@cache
def vector(text):
    return embed(BUILTIN, [text], 0, None)[0]


def prompt_of(loaded, text):
    return loaded.api.context(actor_id=loaded.conversation.id, session_id="a new one", query=text, max_tokens=BUDGET)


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


def report(name, loaded, mem0):
    groups = defaultdict(list)
    with progress_bar() as progress:
        for one in progress.track(loaded, description=name):
            talk = one.conversation
            for question, theirs in zip(talk.questions, others(talk, mem0), strict=True):
                scores = [ours(one, question), *theirs]
                for group in (
                    "All",
                    "Fitted users" if talk.is_fitted else "Held-out users",
                    f"Kind: {question.category}",
                ):
                    groups[group].append(scores)
    table = Table("Questions", "Count", *SYSTEMS, title=f"{name}: in the prompt at {BUDGET} tokens / recall@10")
    for group, rows in sorted(groups.items()):
        table.add_row(group, str(len(rows)), *(f"{held:.3f} / {found:.3f}" for held, found in np.mean(rows, axis=0)))
    Console(width=100).print(table)


def report_noise(loaded):
    questions = NEVER_SAID.read_text(encoding="utf-8").splitlines()
    prompts = [prompt_of(loaded[position % len(loaded)], text) for position, text in enumerate(questions)]
    quiet = sum(not prompt["memory_ids"] for prompt in prompts)
    print(f"Nothing is recalled for {quiet} of {len(prompts)} questions about things that were never said.")


def score(loaded, data):
    conversations = [one.conversation for one in loaded]
    with (
        tempfile.TemporaryDirectory() as folder,
        running_mem0(Path(folder), conversations, lambda texts: map(vector, texts)) as mem0,
    ):
        for name, talks in data.items():
            report(name, [one for one in loaded if one.conversation in talks], mem0)
    report_noise([one for one in loaded if one.conversation in data["Assistant chats"]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    data = read_data(parser.parse_args())
    with scratch_stack() as stack:
        score(load(stack.api(), [talk for talks in data.values() for talk in talks]), data)


if __name__ == "__main__":
    main()
