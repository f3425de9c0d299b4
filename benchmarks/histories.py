"""What a turn through `wrap` costs beside the model's call, when the application holds few turns or many."""

import random
import statistics
import time

from backstory_client import Client
from backstory_client.adapters.settings import Settings
from backstory_client.client import run
from backstory_client.wrapping.conversation import Conversation
from benchmarks.loading import scratch_stack
from tests.support.api import assistant, user

SIZES, ROUNDS = (10, 10_000), 15
WORDS = "garden rain beans train Leeds ticket recipe onion guitar lesson invoice printer holiday".split()  # noqa: SIM905


def main():
    words = random.Random(0)

    def exchange():
        return [speak(" ".join(words.choices(WORDS, k=12)), remember=False) for speak in (user, assistant)]

    def turn(conversation, messages):
        question, reply = exchange()
        messages.append(question)
        started = time.perf_counter()
        call = run(client, conversation.begin({"messages": messages}, "chat"))
        run(client, call.record([reply]))
        messages.append(reply)
        return time.perf_counter() - started

    with scratch_stack() as stack, Client(stack.url, stack.admin_key, "default") as client:
        chats = {}
        for size in SIZES:
            # Both prompts fill this budget and no turn is a memory, so that only the history's length differs.
            conversation = Conversation(
                client, {"actor_id": str(size), "session_id": "s"}, Settings(max_tokens=400), None
            )
            chats[size] = conversation, [one for _ in range(size // 2) for one in exchange()]
            print(f"{size} turns, first call: {turn(*chats[size]):.2f} s", flush=True)
            for event in client.iter_events(actor_id=str(size)):
                client.wait(event.event_id, timeout=1800)
        rounds = [[turn(*chats[size]) for size in SIZES] for _ in range(ROUNDS)]
        few, many = map(statistics.median, zip(*rounds, strict=True))
        print(f"Later turns, median: {few * 1000:.0f} ms and {many * 1000:.0f} ms, a ratio of {many / few:.2f}")


if __name__ == "__main__":
    main()
