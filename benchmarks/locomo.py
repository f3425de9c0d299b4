"""Loads LoCoMo through HTTP, the queue and the processor, and scores `search` on it."""

import argparse
import time

from benchmarks.conversations import FITTED_ON, read_locomo
from benchmarks.loading import load, scratch_stack
from benchmarks.memory import peak_memory
from benchmarks.quality import rank_all, report


def score(loaded):
    fitted = {one.conversation.id for one in loaded[:FITTED_ON]}

    def groups_of(conversation, question):
        return "First five (fitted)" if conversation.id in fitted else "Last five", question.category

    return report("LoCoMo", rank_all(loaded), groups_of)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the path of locomo10.json")
    conversations = read_locomo(parser.parse_args().locomo)
    with scratch_stack() as stack, peak_memory(stack.process.pid) as peak:
        started = time.monotonic()
        loaded = load(stack.api(), conversations)
        seconds = time.monotonic() - started
        score(loaded)
    turns = sum(len(conversation.turns) for conversation in conversations)
    print(
        f"{turns} turns were searchable after {seconds:.1f} s. The whole stack's memory peaked at {peak.mib:.0f} MiB."
    )


if __name__ == "__main__":
    main()
