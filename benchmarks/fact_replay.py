"""Replays a capable model's replies, and counts the true facts that the checks drop and the tokens that are sent.

A language model wrote the conversations in fact_replies/ and its replies to them, having read only the prompt.
"""

import argparse
import json
from collections import Counter
from itertools import count
from pathlib import Path

from backstory.context.tokens import estimate
from benchmarks.conversations import read_assistant_chats
from benchmarks.loading import is_busy, scratch_stack
from tests.support.api import assistant, user, wait_until
from tests.support.facts import confirms, fact, says, shown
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


def replay(admin, model, talks):
    facts, claims, reasons = 0, 0, Counter()
    for talk in talks:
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
    print(f"{reasons.total()} of {facts} facts dropped; {refused} of {claims} supersessions refused")
    print(f"Prompt tokens a turn, read one by one: {_prompt_tokens(model) / len(model.requests):.0f}")


def backlog(admin, model, talks):
    """One actor's exchanges, each its own `add`, all waiting when the model is set. Returns tokens a user's turn."""
    exchanges = {exchange["user"]: exchange for talk in talks for exchange in talk["exchanges"]}

    def reply(request):
        said = [turn for turn in shown(request)["new"] if turn["text"] in exchanges]
        found = [(turn["id"], item) for turn in said for item in exchanges[turn["text"]]["facts"]]
        return says(*(fact(item["text"], source=source, quote=item["quote"]) for source, item in found))(request)

    api, model.default = admin.new_namespace(), reply
    for talk in talks:
        for exchange in talk["exchanges"]:
            turns = [user(exchange["user"]), assistant(exchange["assistant"])]
            api.add(actor_id="u", session_id=talk["name"], turns=turns)
    return _tokens_a_turn(api, model)


def backlog_of_chat(admin, model, chat):
    """The same for a chat with long turns. The model notes the start of every fourth turn, so known facts pile up."""
    numbers = count()

    def reply(request):
        said = [turn for turn in shown(request)["new"] if turn["role"] == "user" and next(numbers) % 4 == 0]
        return says(*(fact(f"The user said: {turn['text'][:80]}.", source=turn["id"]) for turn in said))(request)

    api, model.default = admin.new_namespace(), reply
    for session in chat.sessions:
        turns = list(session.turns.values())
        for start in range(0, len(turns), 2):
            api.add(actor_id="u", session_id=session.id, turns=turns[start : start + 2])
    return _tokens_a_turn(api, model)


def _tokens_a_turn(api, model):
    wait_until(lambda: not is_busy(api), seconds=600)
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})
    exchanges = api.reprocess(stages=["extract"])["events"]
    wait_until(lambda: model.requests and not is_busy(api), seconds=600)
    return _prompt_tokens(model) / exchanges


def _prompt_tokens(model):
    texts = [message["content"] for request in model.requests for message in request["messages"]]
    return sum(map(estimate, [*texts, *(json.dumps(request["response_format"]) for request in model.requests)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assistant_chats", nargs="?", help="the path of assistant-chats.json")
    chats = parser.parse_args().assistant_chats
    with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
        for path in sorted(REPLIES.glob("*.jsonl")):
            talks = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
            print(f"{path.stem}:")
            replay(stack.api(), provider.new_model(), talks)
            print(f"Prompt tokens a turn, as a backlog: {backlog(stack.api(), provider.new_model(), talks):.0f}")
        if chats:
            tokens = backlog_of_chat(stack.api(), provider.new_model(), read_assistant_chats(chats)[0])
            print(f"Prompt tokens a turn, for the first assistant chat as a backlog: {tokens:.0f}")


if __name__ == "__main__":
    main()
