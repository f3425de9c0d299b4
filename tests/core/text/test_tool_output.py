import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.text import tool_output

ORDER = {
    "order_id": "A-17",
    "total": 20.10,
    "note": None,
    "address": {"city": "Zürich", "zip": "8001"},
    "items": [{"sku": f"S-{n}", "label": "Blue mug with a handle", "gift": False} for n in range(12)],
}


def written(output, arguments="{}", room=12_000):
    return tool_output.written(arguments, [output if isinstance(output, str) else json.dumps(output)], room)


def test_each_value_keeps_its_key_and_its_records_id():
    passages = [text for text, _ in tool_output.cut(written([ORDER], '{"customer": 7}'))]
    assert passages[0].startswith("(customer: 7)\norder_id: A-17, total: 20.1, address: {city: Zürich, zip: 8001}\n")
    assert passages[-1].startswith("(customer: 7)\n") and max(map(len, passages)) < 300
    assert passages[-1].endswith("\n[order_id: A-17 > items] sku: S-11, label: Blue mug with a handle, gift: false")


@pytest.mark.parametrize("spell", [str, lambda value: json.dumps(value, indent=2)])
def test_other_spellings_give_the_same_lines(spell):
    assert written(spell(ORDER)) == written(ORDER)
    assert "[body > order_id: A-17 > items] sku: S-11" in written({"body": spell(ORDER)})


def test_long_arguments_leave_room_for_short_ones():
    heading = written("ok", json.dumps({"content": "word\n" * 500, "rows": [ORDER], "path": "a.py"})).split("\n")[0]
    assert heading.endswith("…, path: a.py)") and len(heading) < 120


@pytest.mark.parametrize(
    "template",
    [
        "created sk-ant-api03-{}",
        "ghp_{}",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.{}",
        "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n{}\n-----END RSA PRIVATE KEY-----",
        "postgres://app:{}@db/main",
        "Authorization: Bearer {}",
        "AWS_SECRET_ACCESS_KEY={}",
        'client_secret = "two {}"',
        "https://files.example/a?X-Amz-Signature={}&b=1",
    ],
)
def test_secrets_are_left_out_wherever_they_stand(template):
    text = template.format("Zx81kQw93LmN0pRt55VbYc")
    for output in (text, {"out": text}, {"out": "word " * 155 + text}, {text: 1}, f"cut off: {json.dumps(text)}"):
        assert "Zx81kQ" not in (lines := written(output, json.dumps({"command": "a" * 45 + " " + text}))), lines
        assert "[redacted]" in lines


def test_ids_and_counts_are_no_secrets():
    record = {"tracking": "4000123412341234567", "tokens": 12, "task": "risk-assessment-2024-final", "secret": False}
    assert "redacted" not in written(record)
    assert written({"card": "4111 1111 1111 1111", "accessToken": "abc"}) == "card: [redacted], accessToken: [redacted]"


@pytest.mark.parametrize("output", ["[" * 5000, "[" * 500 + "]" * 500, "x" * 50_000, list(range(20_000)), "[1 2]"])
def test_odd_output_stays_within_its_room(output):
    assert 0 < len(written(output, room=2000)) <= 2000


_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=15,
)


@settings(max_examples=40)
@given(_JSON, _JSON)
def test_cutting_can_go_on_after_any_passage(output, arguments):
    text = written(output, json.dumps(arguments))
    passages = list(tool_output.cut(text))
    assert bool(passages) == bool(text)
    for place, (_, stop) in enumerate(passages):
        assert list(tool_output.cut(text, stop)) == passages[place + 1 :]
