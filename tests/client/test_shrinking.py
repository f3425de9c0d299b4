import pytest

from backstory_client import wire
from backstory_client.adapters.shrinking import shrunk

DATA = "QUJD" * 300_000
URL = f"data:image/png;base64,{DATA}"
OMITTED = "[attachment omitted]"


def result(*content):
    return {"role": "user", "content": [{"toolResult": {"toolUseId": "c", "content": list(content)}}]}


@pytest.mark.parametrize(
    ("turn", "stored"),
    [
        (
            result({"text": "Look"}, {"image": {"source": {"bytes": b"\xff" * 900_000}}}),
            result({"text": "Look"}, {"text": OMITTED}),
        ),
        (
            {"type": "function_call_output", "output": [{"type": "input_image", "image_url": URL}]},
            {"type": "function_call_output", "output": [{"type": "input_text", "text": OMITTED}]},
        ),
        (
            {"role": "user", "content": [{"type": "image", "data": DATA[:2000]}, {"type": "image", "data": DATA}]},
            {"role": "user", "content": [{"type": "image", "data": DATA[:2000]}, {"type": "text", "text": OMITTED}]},
        ),
    ],
    ids=["converse", "responses", "only the largest"],
)
def test_an_attachment_gives_way_to_a_mark_in_the_turns_own_shape(turn, stored):
    before = wire.encode(turn)
    assert shrunk(turn) == stored and wire.encode(turn) == before


def test_a_screenshot_stays_a_picture():
    turn = {"type": "computer_call_output", "output": {"type": "computer_screenshot", "image_url": URL}}
    url = shrunk(turn)["output"]["image_url"]
    assert url.startswith("data:image/png;base64,iVBOR") and len(url) < 200


@pytest.mark.parametrize("middle", ["word ", "组", "\x00", "QUJD"])
def test_a_text_that_is_too_long_keeps_its_ends(middle):
    stored = shrunk(result({"text": f"Start{middle * 500_000}End"}))
    (block,) = stored["content"][0]["toolResult"]["content"]
    assert block["text"].startswith("Start") and block["text"].endswith("End")
    assert 900_000 < len(wire.encode(stored)) < 2**20
