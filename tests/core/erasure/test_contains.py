"""What `contains` takes for text."""

import base64
import json
import random

import pytest

from backstory.text import folding
from tests.support.api import assistant, user
from tests.support.erasing import erase, exported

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
