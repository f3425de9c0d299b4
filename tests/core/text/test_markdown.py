import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstory.text import markdown

POLICY = """---
title: Policy
---
Policy
======

## Sofas ##

### Returns

Within 30 days.

```sh
# no heading

make refund
```

## Mattresses
### Returns
Within 100 nights.
## Empty
"""


def cut(text):
    return [passage.strip() for passage, _ in markdown.cut(text)]


@pytest.mark.parametrize("saved", [POLICY, "\ufeff" + POLICY.replace("\n", "\r\n"), POLICY.replace("\n", "\r")])
def test_each_passage_has_its_headings(saved):
    assert [passage.replace("\n\n", "\n") for passage in cut(saved)] == [
        "---\ntitle: Policy\n---",
        "# Policy\n## Sofas\n### Returns\nWithin 30 days.\n```sh\n# no heading\nmake refund\n```",
        "# Policy\n## Mattresses\n### Returns\nWithin 100 nights.",
        "# Policy\n## Empty",
    ]


def test_each_part_of_a_table_has_its_header():
    rows = [f"| Town {n}    | {n} days |" for n in range(40)]
    passages = cut("\n".join(["# Delivery", "| Place     | Time |", "|---|:-:|", *rows]))
    assert len(passages) > 1 and all(one.startswith("# Delivery\n| Place | Time |\n| Town") for one in passages)
    assert [line for one in passages for line in one.split("\n")[2:]] == [" ".join(row.split()) for row in rows]


@pytest.mark.parametrize("form", ["![a cat]({})", '<img alt="a cat" src="{}">', "![a cat][1]\n\n[1]: <{}>"])
@pytest.mark.parametrize("joiner", ["", "\n"])
def test_a_picture_is_not_text(form, joiner):
    picture = "data:image/png;base64," + joiner.join(["iVBO+/w0" * 9] * 50 + ["iVBO=="])
    (passage,) = cut(f"Before.\n\n{form.format(picture)}\nAfter.")
    assert "iVBO" not in passage and all(words in passage for words in ("Before.", "a cat", "After."))


_LINES = ["# a", "## b", "c", "===", "---", "", "```", "| d | e |", "|-|-|", "    f", "g " * 500, "> h", "\0", "\x0b"]


@given(st.lists(st.sampled_from(_LINES), max_size=25).map("\n".join))
def test_no_word_is_lost_and_cutting_can_go_on_after_any_passage(text):
    passages = list(markdown.cut(text))
    assert set(filter(str.isalpha, text)) == {sign for passage, _ in passages for sign in passage if sign.isalpha()}
    for place, (_, stop) in enumerate(passages):
        assert list(markdown.cut(text, stop)) == passages[place + 1 :]
