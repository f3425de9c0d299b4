from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstory.search import dates
from backstory.search.query import understand, words_of
from backstory.text import terms

THURSDAY = datetime(2024, 3, 14, 15, tzinfo=UTC)
any_text = st.text(st.characters(exclude_categories=()) | st.sampled_from(" .\n-图書\0\ud83c"))


def asked(text, **speakers):
    return understand(text, "english", dict(enumerate(speakers.values(), 1)), THURSDAY)


@given(any_text, st.sampled_from(["english", "russian", "turkish", "chinese"]))
def test_the_first_round_trip_asks_for_every_term_that_a_query_turns_out_to_have(text, language):
    assert set(understand(text, language, {}, THURSDAY).terms) <= terms.terms_in_any_language(words_of(text))


@pytest.mark.parametrize(
    ("query", "start", "stop"),
    [
        ("yesterday", "2024-03-13", "2024-03-14"),
        ("last week", "2024-03-04", "2024-03-11"),
        ("last weekend", "2024-03-09", "2024-03-11"),
        ("last Thursday", "2024-03-07", "2024-03-08"),
        ("last month", "2024-02-01", "2024-03-01"),
        ("this year", "2024-01-01", "2024-03-15"),
        ("two weeks ago", "2024-02-24", "2024-03-05"),
        ("on 8th of May, 2023", "2023-05-08", "2023-05-09"),
        ("October 13, 2023", "2023-10-13", "2023-10-14"),
        ("December 2023", "2023-12-01", "2024-01-01"),
        ("in February", "2024-02-01", "2024-03-01"),
        ("2023-02", "2023-02-01", "2023-03-01"),
        ("in 2020", "2020-01-01", "2021-01-01"),
    ],
)
def test_a_query_names_a_period(query, start, stop):
    periods, _ = dates.find(f"What happened {query}?", THURSDAY, "english")

    assert [moment.date().isoformat() for moment in periods[0]] == [start, stop]


@pytest.mark.parametrize("query", ["May I ask?", "What did April say?", "INC-2023", "on 31 February", "2023-13"])
def test_a_query_names_no_period(query):
    assert dates.find(query, THURSDAY, "english") == ([], query)


def test_a_named_speaker_becomes_the_first_person():
    query = asked("What did Ana's son give Bo?", first="Bo", second="Ana Ruiz")

    assert query.speakers == [2, 1]
    assert query.text_to_embed == "What did my son give I?"
    assert query.terms == terms.terms(["son", "give"], "english")


@pytest.mark.parametrize("text", ["How will the weather be?", "Is Willow there?"])
def test_an_ordinary_word_names_no_speaker(text):
    assert asked(text, first="Will", second="weather_agent").speakers == []


def test_a_query_of_only_a_name_looks_for_the_name():
    assert asked("Who is Bo?", only="Bo").terms == terms.terms(["bo"], "english")


def test_a_whole_name_does_not_also_name_others_who_share_a_word_of_it():
    assert asked("What is Anna Smith allergic to?", first="Anna Jones", second="Anna Smith").speakers == [2]
