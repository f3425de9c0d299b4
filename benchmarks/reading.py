"""How well the built-in model reads casual chats: what enters the standing picture, and what reaches a prompt.

The histories in histories/ were written from another brief than the training data, and nothing is fitted on them.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

from rich.console import Console
from rich.table import Table

from backstory.context.tokens import tokens_of
from benchmarks.conversations import letters, read_history
from benchmarks.loading import load, scratch_stack

HISTORIES = Path(__file__).with_name("histories")
MEASURES = ("Lasting, in the picture", "Traps, in the picture", "Needed, in the prompt")


def score(loaded, records, show_misses):
    """The share of each of `MEASURES`. A prompt may take a quarter of the history's tokens."""
    api, actor_id = loaded.api, loaded.conversation.id
    picture = letters(" ".join(one["content"] for one in api.get_standing(actor_id=actor_id)["statements"]))
    found = [{text: letters(key) in picture for _, text, key in records[kind]} for kind in ("lasting", "trap")]
    budget, key_of = tokens_of(loaded.conversation.turns.values()) // 4, {row[0]: row[2] for row in records["lasting"]}
    found.append({})
    for label, request in records["request"]:
        prompt = api.context(actor_id=actor_id, session_id="a new one", query=request, max_tokens=budget)
        held = " ".join(message["content"] for message in prompt["messages"]).replace("\\n", " ")
        found[-1][f"{request} ({key_of[label]})"] = letters(key_of[label]) in letters(held)
    for measure, outcomes, wanted in zip(MEASURES, found, (True, False, True), strict=True):
        for text in (text for text, outcome in outcomes.items() if show_misses and outcome != wanted):
            print(f"{actor_id}, {measure}: {text!r}")
    return [mean(outcomes.values()) for outcomes in found]


def report(admin, show_misses=False):
    histories, groups = [read_history(path) for path in sorted(HISTORIES.glob("*.tsv"))], defaultdict(list)
    for loaded, (records, _) in zip(load(admin, [talk for _, talk in histories]), histories, strict=True):
        language, scores = loaded.conversation.id[:2], score(loaded, records, show_misses)
        for group in ["English"] if language == "en" else ["The others", language]:
            groups[group].append(scores)
    table = Table("Language", "Histories", *MEASURES)
    for group, rows in sorted(groups.items()):
        table.add_row(group, str(len(rows)), *(f"{mean(column):.3f}" for column in zip(*rows, strict=True)))
    Console(width=110).print(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="print each message that went wrong")
    show_misses = parser.parse_args().misses
    with scratch_stack() as stack:
        report(stack.api(), show_misses)


if __name__ == "__main__":
    main()
