from hypothesis import given
from hypothesis import strategies as st

from backstory.text import passages

any_text = st.text(st.characters(exclude_categories=()) | st.sampled_from(" .\n-图書\0\ud83c"))


@given(st.lists(st.tuples(any_text, st.integers(1, 300)), max_size=4))
def test_passages_lose_no_text_and_stay_short(repeats):
    text = "".join(piece * times for piece, times in repeats)

    pieces = passages.split(text)

    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= passages.MAX_CHARS for piece in pieces)


def test_a_passage_ends_with_a_sentence():
    assert all(piece.endswith("here. ") for piece in passages.split("One sentence stands here. " * 100))
