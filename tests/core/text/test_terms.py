import pytest

from backstory.text import terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ticket INC-20417.", ["ticket", "inc", "20417", "inc20417"]),
        ("dairy-free", ["dairy", "free"]),
        ("ann@mail.test", ["ann", "mail", "test", "annmailtest"]),
        ("Ｆｕｌｌ Straße", ["full", "strasse"]),
        ("去图书馆ok", ["去图", "图书", "书馆", "去", "图", "书", "馆", "ok"]),
        ("tea\0pot \ud83c", ["tea", "pot"]),
    ],
)
def test_words(text, expected):
    assert terms.words(text) == expected


@pytest.mark.parametrize(("one", "other", "same"), [("allergies", "allergic", True), ("party", "part", False)])
def test_english_stems(one, other, same):
    assert (terms.terms([one], "english") == terms.terms([other], "english")) == same
