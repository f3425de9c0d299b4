"""Replays a capable model's replies, and counts the true facts that the checks drop and the tokens that are sent.

A language model wrote the conversations in fact_replies/ and its replies to them, having read only the prompt.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from backstory.context.tokens import estimate
from benchmarks.loading import scratch_stack
from tests.support.api import assistant, user
from tests.support.facts import confirms, fact, says
from tests.support.provider import scripted_provider

REPLIES = Path(__file__).with_name("fact_replies")


def reply_to(exchange):
    return says(
        *(
            confirms(item["text"], quote=item["quote"])
            if item["repeats"]
            else fact(
                item["text"],
                quote=item["quote"],
                category=item["category"],
                date=item["date"],
                supersedes=item["ends"],
            )
            for item in exchange["facts"]
        )
    )


def replay(admin, model, path):
    facts, claims, reasons = 0, 0, Counter()
    for line in path.read_text(encoding="utf-8").splitlines():
        talk = json.loads(line)
        api = admin.new_namespace(model_spec={"llm": model.name}, extraction={"instructions": talk["instructions"]})
        for exchange in talk["exchanges"]:
            model.default = reply_to(exchange)
            turns = user(exchange["user"]), assistant(exchange["assistant"])
            event = api.event(api.remember("u", *turns, session_id="s", occurred_at=exchange["date"]))
            facts += len(exchange["facts"])
            claims += sum(len(item["ends"]) for item in exchange["facts"])
            reasons.update(event["dropped_reasons"])
            if event["dropped_reasons"]:
                print(event["dropped_reasons"], json.dumps(exchange, ensure_ascii=False))
    refused = reasons.pop("supersession", 0)
    print(f"{path.stem}: {reasons.total()} of {facts} facts dropped; {refused} of {claims} supersessions refused.")


def prompt_tokens(model):
    return sum(estimate(message["content"]) for request in model.requests for message in request["messages"])


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
        for path in sorted(REPLIES.glob("*.jsonl")):
            replay(stack.api(), provider.new_model(), path)


if __name__ == "__main__":
    main()
