import json
from datetime import date, datetime, timedelta, timezone
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstory.base import exact_json
from backstory.base.fields import MAX_NESTING, Notice

TEXTS = st.text(st.one_of(st.characters(), st.sampled_from(["\0", "\ud83d", "\u2028", '"', "\\"])))
NUMBERS = st.integers(-(2**80), 2**80) | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner)
)


@given(VALUES)
def test_both_writers_and_the_reader_agree_with_the_standard_library(value):
    expected = repr(json.loads(json.dumps(value)))
    for written in (exact_json.dumps(value), exact_json.dumps_quickly(value)):
        assert repr(exact_json.loads(written)) == repr(exact_json.loads(written.decode())) == expected


@pytest.mark.parametrize(
    "value",
    [
        datetime(2024, 5, 1, 9, 30, 0, 120, timezone(timedelta(hours=2))),
        date(2024, 5, 1),
        uuid4(),
        Notice(code="a", message="é"),
        json.loads("[" * 5 * MAX_NESTING + "]" * 5 * MAX_NESTING),
    ],
    ids=["time", "date", "id", "model", "deep"],
)
def test_both_writers_spell_these_alike(value):
    assert exact_json.dumps_quickly(value) == exact_json.dumps(value)
