"""Takes an `add` of 4 MiB through indexing, export, restore and erasure. It needs Linux."""

import argparse
import json
import os
import random
import time

from backstory.base.parsing import MAX_REQUEST_BYTES
from benchmarks import texts
from benchmarks.loading import scratch_stack, wait_for
from benchmarks.memory import highest_mib
from tests.support.api import user, wait_until
from tests.support.provider import scripted_provider

# The kind of text, and how many turns share the bytes.
CASES = {
    "han": (texts.han, 4),
    "prose": (texts.prose, 4),
    "words": (texts.random_words, 4),
    "base64": (texts.base64_text, 4),
    "marks": (texts.combining_marks, 4),
    "many": (texts.prose, 1000),
}
# It ends each turn, so that `contains` has to read them whole.
PHRASE = "the hidden parcel"
_JSON_AROUND_A_TURN, _JSON_AROUND_THE_TURNS = 64, 1024
COLUMNS = (
    "Text",
    "`add`",
    "Keywords",
    "`READY`",
    "Worker's peak",
    "Longest `export`",
    "Longest `restore`",
    "`session_delete`: answer, done",
    "`contains`: answer, done",
    "Load",
)


def timed_call(api, operation, **body):
    """The answer and its seconds. Escaping the text would take the request over the limit."""
    raw = json.dumps(body | {"namespace": api.namespace}, ensure_ascii=False, separators=(",", ":")).encode()
    started = time.monotonic()
    response = api.send(operation, raw)
    seconds = time.monotonic() - started
    assert response.status in (200, 202), (operation, response.status, response.body[:500])
    return response.json(), seconds


def index(api, turns):
    """Seconds until the answer, until the keywords are indexed, and until the vectors are."""
    started = time.monotonic()
    added, answered = timed_call(api, "add", actor_id="u", session_id="s", turns=turns)
    wait_until(lambda: time.sleep(0.15) or api.event(added)["stage"] != "index", seconds=1800)
    keywords = time.monotonic() - started
    wait_for(api, added, pause=0.2)
    return answered, keywords, time.monotonic() - started


def copy(source, target):
    """The seconds of the longest `export` and of the longest `restore`. It returns once the copy is indexed."""
    exports, restores, cursor = [], [], None
    while cursor or not exports:
        page, seconds = timed_call(source, "export", limit=1000, cursor=cursor)
        exports.append(seconds)
        restores.append(timed_call(target, "restore", records=page["records"])[1])
        cursor = page["next_cursor"]
    for event in target.status()["events"]:
        wait_for(target, event, pause=0.2)
    return max(exports), max(restores)


def erase(api, messages, operation, **request):
    started = time.monotonic()
    answer, answered = timed_call(api, operation, actor_id="u", reason="The user asked", **request)

    def finished():
        (deletion,) = api.list_deletions(id=answer["deletion_id"])["deletions"]
        return deletion if deletion["state"] == "DONE" else time.sleep(0.15)

    deleted = wait_until(finished, seconds=1800)["deleted"]
    assert deleted["messages"] == messages, deleted
    return f"{answered:.1f} s, {time.monotonic() - started:.1f} s"


def measure(stack, embedder, turns, index_only):
    source, target = (stack.api().new_namespace(model_spec={"embedding": embedder}) for _ in range(2))
    yield from (f"{seconds:.1f} s" for seconds in index(source, turns))
    yield f"{highest_mib((stack.data_dir / 'worker.pid').read_text().strip()):.0f} MiB"
    if index_only:
        yield from [""] * 4
        return
    yield from (f"{seconds:.1f} s" for seconds in copy(source, target))
    yield erase(source, len(turns), "session_delete", session_id="s")
    yield erase(target, len(turns), "delete", selector={"contains": PHRASE})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CASES, nargs="+", default=list(CASES))
    parser.add_argument("--bytes", type=int, default=MAX_REQUEST_BYTES, help="the size of the request")
    parser.add_argument("--builtin", action="store_true", help="use the built-in embedder, and stop after indexing")
    options = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|{' --- |' * len(COLUMNS)}")
    for name in options.only:
        make, count = CASES[name]
        chance, size = random.Random(0), (options.bytes - _JSON_AROUND_THE_TURNS) // count - _JSON_AROUND_A_TURN
        turns = [user(f"{make(chance, size)} {PHRASE}") for _ in range(count)]
        # A process's peak never falls, so each case has a stack of its own.
        with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
            model = provider.new_model()
            model.dimensions = 384
            print(f"| {name} |", end="", flush=True)
            for cell in measure(stack, "builtin" if options.builtin else model.name, turns, options.builtin):
                print(f" {cell} |", end="", flush=True)
            print(f" {os.getloadavg()[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
