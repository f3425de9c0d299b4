"""What `contains` takes for text."""

import base64
import gc
import json
import random
import re
import sys
from types import ModuleType

import pytest

from backstory.text import folding
from backstory.turns import written
from tests.support.api import assistant, user
from tests.support.erasing import erase, exported, marker
from tests.support.facts import restate

NOISE = base64.b64encode(random.Random(0).randbytes(120_000)).decode()
SHORT = "AAAABobA"

MEDIA = {
    "chat audio": lambda data: user([{"type": "input_audio", "input_audio": {"data": data, "format": "wav"}}]),
    "spoken reply": lambda data: assistant(None, audio={"id": "a", "data": data, "transcript": "hello"}),
    "generated image": lambda data: {"type": "image_generation_call", "id": "i", "result": data},
    "chat file": lambda data: user([{"type": "file", "file": {"file_data": data, "filename": "a.pdf"}}]),
    "responses file": lambda data: user([{"type": "input_file", "file_data": data}]),
    "data url": lambda data: user([{"type": "input_image", "image_url": f"data:image/png;base64,{data}"}]),
    "anthropic image": lambda data: user([{"type": "image", "source": {"type": "base64", "data": data}}]),
    "anthropic thinking": lambda data: assistant([{"type": "thinking", "thinking": "hm", "signature": data}]),
    "bedrock image": lambda data: user([{"image": {"format": "png", "source": {"bytes": data}}}]),
    "ai sdk image": lambda data: user([{"type": "image", "image": data}]),
}


def tool(content):
    return {"role": "tool", "tool_call_id": "c1", "content": content}


@pytest.mark.parametrize("data", [NOISE, SHORT], ids=["long", "short"])
def test_media_is_not_text_in_any_format(api, data):
    assert "bob" in data.lower()
    api.add(actor_id="u", turns=[make(data) for make in MEDIA.values()])
    for phrase in ("Bob", data[:30], "image", "audio"):
        assert erase(api, {"contains": phrase}) == {}


def test_base64_in_an_unknown_place_matches_no_short_phrase_but_a_pasted_key_is_found(api):
    wrapped = "\n".join(NOISE[start : start + 76] for start in range(0, 76 * 2000, 76))
    turns = [tool(json.dumps({"png": NOISE})), tool(json.dumps({"png": wrapped})), user("hi", blob=wrapped)]
    api.add(actor_id="u", turns=[*turns, tool(f"{NOISE} sent by Bob")])
    assert erase(api, {"contains": "Bob"}) == {"messages": 1}
    assert erase(api, {"contains": NOISE[:40]}) == {"messages": 3}


@pytest.mark.parametrize(
    "turn",
    [
        tool('{"id": "123-45-6789"}'),
        tool([{"id": "123-45-6789"}]),
        tool([{"type": "patient", "call_id": "123-45-6789"}]),
        tool([{"type": "text", "text": "", "id": "123-45-6789"}]),
        {"type": "function_call_output", "call_id": "c", "output": {"id": "123-45-6789"}},
        {"type": "function_call_output", "call_id": "c", "output": [{"data": "123-45-6789"}]},
        {"type": "function_call", "call_id": "c", "arguments": {"tool_call_id": "123-45-6789"}},
        assistant([{"type": "tool_use", "id": "c", "name": "f", "input": {"id": "123-45-6789"}}]),
        assistant(None, audio={"id": "a", "data": "AAAA", "transcript": "123-45-6789"}),
        user("hi", status="123-45-6789"),
        user("hi", source={"data": "123-45-6789"}),
        user("hi", file={"file_id": "123-45-6789"}),
    ],
    ids=json.dumps,
)
def test_only_the_formats_own_ids_are_exempt(api, turn):
    api.add(actor_id="u", turns=[turn, {"role": "tool", "tool_call_id": "123-45-6789", "content": "ok"}])
    assert erase(api, {"contains": "123-45-6789"}) == {"messages": 1}


@pytest.mark.parametrize(
    ("said", "phrase"), [("İbrahim", "ibrahim"), ("YILDIZ", "Yıldız"), ("ibrahim", "İBRAHİM"), ("ΟΔΟΣ", "οδος")]
)
def test_case_is_ignored_in_every_language_by_the_deletion_its_reason_and_its_barrier(admin, api, said, phrase):
    api.add(actor_id="u", turns=[user(f"Ask {said}.")])
    records, elsewhere = exported(api), admin.new_namespace()
    assert erase(api, {"contains": phrase}, reason=f"About {said}") == {"messages": 1}
    assert api.list_deletions()["deletions"][0]["reason"] == "About [erased]"
    erase(elsewhere, {"contains": phrase})
    elsewhere.restore(records=records)
    assert [record for record in exported(elsewhere) if record["type"] == "message"] == []


def test_a_long_run_of_marks_is_normalised_in_short_pieces(api, monkeypatch):
    lengths = []
    normalize = folding.unicodedata.normalize

    class Measuring:
        def normalize(self, form, text):
            lengths.append(len(text))
            return normalize(form, text)

    monkeypatch.setattr(folding, "unicodedata", Measuring())
    api.add(actor_id="u", turns=[tool("a" + "\u0301\u0316" * 50_000 + " Bob")])
    assert erase(api, {"contains": "bob"}) == {"messages": 1}
    assert max(lengths) < 100


def text(said, kind="text"):
    return {"type": kind, "text": said}


def output(value):
    return {"type": "function_call_output", "call_id": "c", "output": value}


def nested(depth, payload):
    """JSON within a string, with escapes that do not double at each level."""
    for _ in range(depth):
        payload = '"' + payload.replace("\\", "\\u005c").replace('"', "\\u0022") + '"'
    return payload


HALVES = [text("12 Élm "), text("Street")]
TEXT_FILE = base64.b64encode("We are at 12 Élm Street.".encode()).decode()
HIDDEN = [
    assistant(HALVES),
    assistant([text("12 É"), text("lm S"), text("treet")]),
    assistant([text("12 Élm ", "output_text"), text("Street", "output_text")], type="message"),
    assistant([{"text": "12 Élm "}, {"citationsContent": {"content": [{"text": "Street"}]}}]),
    {"role": "assistant", "parts": [HALVES[0], text("Hm.", "reasoning"), HALVES[1]]},
    {"type": "reasoning", "summary": [text("12 Élm ", "summary_text"), text("Street", "summary_text")]},
    user([{"type": "tool_result", "tool_use_id": "c", "content": HALVES}]),
    tool(json.dumps({"content": HALVES}, ensure_ascii=False)),
    output({"type": "document", "data": "12 Élm Street"}),
    output({"type": "file", "file_id": "12 Élm Street"}),
    output([{"type": "image", "data": "12 Élm Street", "mimeType": "image/png"}]),
    tool([{"type": "document", "data": "12 Élm Street"}]),
    tool(f"Found {json.dumps({'at': '12 Élm Street'})} and more"),
    tool(nested(200, json.dumps("12 Élm Street"))),
    user([{"document": {"format": "txt", "name": "a", "source": {"bytes": TEXT_FILE}}}]),
    user([{"type": "input_file", "file_data": f"data:text/plain;charset=utf-8;base64,{TEXT_FILE}"}]),
]


def test_text_is_found_across_blocks_and_in_whatever_a_tool_or_a_text_file_holds(admin, api):
    kept = [assistant([text("12 Élm Road"), text("Street food")]), tool([{"type": "document", "data": "Oak"}])]
    api.add(actor_id="u", turns=[*HIDDEN, *kept])
    records, elsewhere = exported(api), admin.new_namespace()
    for each in (api, elsewhere):
        erase(each, {"contains": "élm street"})
        each.restore(records=records)
        assert [record["message"] for record in exported(each) if record["type"] == "message"] == kept
    assert erase(api, {"contains": "Oak"}) == {"messages": 1}
    assert erase(api, {"contains": "Road\nStreet"})["messages"] == 1


def test_nested_json_is_read_a_few_times_however_deep_it_is():
    deep = nested(200, json.dumps("x" * 100_000))
    assert sum(map(len, written.of_value(deep))) < 10 * len(deep)


def test_no_cache_holds_erased_text(admin, model):
    def is_in_memory(word):
        pending = [module for name, module in sys.modules.items() if name.startswith(("backstory.", "regex"))]
        pending, seen = [vars(module) for module in (re, *pending)], set()
        while pending:
            if id(each := pending.pop()) in seen or isinstance(each, ModuleType):
                continue
            seen.add(id(each))
            if isinstance(each, str | bytes) and word in repr(each):
                return True
            # A function leads to all of its module, and so to every library.
            if not (isinstance(each, dict) and str(each.get("__name__")).split(".")[0] in libraries):
                pending += [*gc.get_referents(each), *(each if isinstance(each, dict) else ())]
        return False

    libraries = {name.split(".")[0] for name in sys.modules} - {"backstory", "re", "regex"}
    model.default = restate
    api, word = admin.new_namespace(model_spec={"llm": model.name}), marker()
    api.remember("u", f"Write to {word}@example.com. My password is {word}1.", f"{word} is my name.", session_id="s")
    assert word in str(api.context(actor_id="u", session_id="s", query=word, max_tokens=1000)["messages"])
    assert api.delete(actor_id="u", selector={"contains": word}, reason=f"About {word}")["state"] == "DONE"
    assert not is_in_memory(word)
    re.compile(word)
    assert is_in_memory(word)
