"""Operations whose work grows with the data, through the SDK, at a usual size and at ten times that."""

import json
from itertools import cycle, islice

from backstory_client.importing import import_file
from benchmarks.timing import timed
from benchmarks.workbench import remembered_vectors
from tests.support.api import process
from tests.support.client import in_process

_TURNS, _TURNS_PER_SESSION, _DOCUMENT_CHARS = 400, 20, 20_000
_RECORDS_PER_CALL = 1000


def measure(admin, inputs):
    with remembered_vectors():
        # The first run loads the handlers, and embeds the texts.
        _, usual, tenfold = (_times(admin, inputs, scale) for scale in (1, 1, 10))
    for name in usual:
        yield f"{name}: {usual[name]:,.0f} ms, and {tenfold[name]:,.0f} ms at ten times the size"


def _times(admin, inputs, scale):
    """What the calls take, without the processing that they leave to the background."""
    client, copy = in_process(admin.new_namespace()), in_process(admin.new_namespace())
    said, path = list(inputs.locomo.turns.values()), inputs.folder / "turns.jsonl"
    with path.open("w") as file:
        for number, turn in enumerate(islice(cycle(said[:_TURNS]), _TURNS * scale)):
            place = {"session_id": f"s{number // _TURNS_PER_SESSION}", "timestamp": 1_700_000_000 + number}
            print(json.dumps(turn | place | {"role": "assistant" if number % 2 else "user"}), file=file)
    times, records = {}, []

    def run(name, function, *arguments, **fields):
        times[name] = timed(function)(*arguments, **fields)
        process()

    def restore():
        for start in range(0, len(records), _RECORDS_PER_CALL):
            copy.restore(records=records[start : start + _RECORDS_PER_CALL])

    run("import", import_file, client, path, actor_id="u")
    run("export", lambda: records.extend(client.iter_records(actor_id="u", limit=_RECORDS_PER_CALL)))
    run("restore", restore)
    run("The feed", lambda: list(client.iter_changes(limit=1000)))
    chat = {"actor_id": "u", "session_id": "long"}
    client.add(**chat, turns=list(islice(cycle(said), _TURNS * scale // 4)), remember=False)
    client.context(**chat, turns=said[:1], max_tokens=4000 * scale)
    client.add(**chat, turns=[{"role": "assistant", "content": "Hello."}])
    run("get_prompt", client.get_prompt, **chat, seq=_TURNS * scale // 4 + 2)
    text = "\n\n".join(turn["content"] for turn in said)[:_DOCUMENT_CHARS] * scale
    run("put_document", client.put_document, actor_id="into", document_id="notes", text=text)
    run("merge_actors", client.merge_actors, source="u", into="into")
    return times
