"""How often the prompt holds what is needed, before and after a chat model has read the same chats."""

import argparse
import math
import time
from collections import Counter
from statistics import mean

from benchmarks.conversations import read_assistant_chats
from benchmarks.facts import provider_settings
from benchmarks.loading import is_busy, load, scratch_stack
from benchmarks.prompts import ours
from tests.support.api import wait_until
from tests.support.facts import facts_of


def score(label, loaded):
    scores = [ours(one, question) for one in loaded for question in one.conversation.questions]
    held, found = map(mean, zip(*scores, strict=True))
    print(f"{label}: {held:.3f} in the prompt, and recall@10 {found:.3f}, for {len(scores)} questions", flush=True)


def read_facts(one, model_name, minutes):
    api = one.api
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model_name}})
    api.reprocess(stages=["extract"])
    wait_until(lambda: is_busy(api))
    deadline = time.monotonic() + 60 * minutes
    while is_busy(api) and time.monotonic() < deadline:
        time.sleep(5)
    report(one)


def report(one):
    api = one.api
    events = api.status(limit=1000)["events"]
    dropped = sum((Counter(event["dropped_reasons"]) for event in events), Counter())
    statuses = Counter(event["status"] for event in events)
    facts = facts_of(api, one.conversation.id, include_history=True)
    print(f"{len(facts)} facts kept, and {dict(dropped)} dropped. Events: {dict(statuses)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assistant_chats", help="the path of assistant-chats.json")
    parser.add_argument("model", help="<provider>/<model>, as in a namespace's model_spec")
    parser.add_argument("--users", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=math.inf, help="how long the model may read each user")
    arguments = parser.parse_args()
    with scratch_stack(provider_settings(arguments.model)) as stack:
        loaded = load(stack.api(), read_assistant_chats(arguments.assistant_chats)[: arguments.users])
        score("Without a chat model", loaded)
        for one in loaded:
            read_facts(one, arguments.model, arguments.minutes)
        score("With it", loaded)


if __name__ == "__main__":
    main()
