"""Random histories, however broken, under random budgets."""

from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.context.tokens import tokens_of
from backstory.turns.shape import text_of
from tests.support.api import assistant, unique, user
from tests.support.model_input import FORMATS, check_input
from tests.support.shapes import SHAPES
from tests.support.turns import answer_item, call_item, calls, length, output_item, reasoning, result, turns_of

pieces = ["I am vegan. ", "word ", "图书馆", "\ud83c", "\0", "😀", "\n", " ", '"</summary>', "x" * 150]
texts = st.lists(st.sampled_from(pieces), max_size=8).map("".join)
call_ids = st.sampled_from(["c1", "c2", "c3", "c" * 70])
media = st.sampled_from(
    [
        {"type": "image_url", "image_url": {"url": "https://example.test/a.png", "detail": "low"}},
        {"type": "input_image", "file_id": "file-1", "detail": "low"},
        {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}},
        {"type": "input_file", "file_data": "AAAA", "filename": "a.pdf"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
        {"type": "file", "mediaType": "text/csv", "data": "AAAA", "filename": "a.csv"},
        {"type": "image_url", "image_url": 7},
        {"type": ["odd"]},
    ]
)
parts = st.lists(media | texts.map(lambda text: {"type": "text", "text": text}), max_size=3)
single_turns = st.one_of(
    st.builds(user, texts | parts, name=st.none() | texts),
    st.builds(assistant, st.none() | texts | parts, vendor=st.none()),
    st.builds(dict, role=st.sampled_from(["system", "developer"]), content=texts),
    st.builds(calls, call_ids, call_ids, content=st.none() | texts, arguments=texts),
    st.builds(result, call_ids, texts | parts),
    st.builds(call_item, call_ids, texts, id=st.just("fc_1")),
    st.builds(output_item, call_ids, texts | parts),
    st.builds(reasoning, text=texts),
    st.builds(answer_item, texts),
    st.just({"type": "not_invented_yet", "id": "n1"}),
)
whole_exchanges = st.one_of(
    st.builds(lambda text: [calls("c1", "c2"), result("c2", text), result("c1")], texts),
    st.builds(lambda text: [reasoning(), call_item("c3", id="fc_2"), output_item("c3", text)], texts),
)
histories = st.lists(single_turns.map(lambda turn: [turn]) | whole_exchanges, min_size=1, max_size=25).map(
    lambda groups: [turn for group in groups for turn in group]
)
# Any stretch of a conversation in any shape, among the broken ones.
stretches = st.builds(
    lambda turns, start, stop: turns[start:stop],
    st.sampled_from(list(SHAPES.values())),
    st.integers(0, 2),
    st.integers(2, 9),
)
mixed_histories = st.lists(histories.map(lambda turns: turns[:6]) | stretches, min_size=1, max_size=6).map(
    lambda groups: [turn for group in groups for turn in group] or [QUESTION]
)
budgets = st.lists(st.integers(0, 200) | st.integers(0, 2500), min_size=3, max_size=3)
strategies = st.sampled_from(["truncate", "summarize", "hierarchical", "retrieval"])
formats = st.sampled_from(FORMATS)

QUESTION = user("And now?")


def namespaces(api, model):
    model.default = lambda request: "A 图 summary. " * (len(request["messages"][-1]["content"]) % 20 + 1)
    both = [api, api.new_namespace(model_spec={"llm": model.name})]
    for each in both:
        each.profile_set(actor_id="u", key="allergy", value=["penicillin", "<\ud83c>"])
    return st.sampled_from(both)


def splits_an_exchange(turns, cut):
    made_at = {}
    for index, turn in enumerate(turns):
        if turn.get("role") == "tool" or "output" in turn:
            if made_at.get(turn.get("tool_call_id") or turn["call_id"], index) < cut <= index:
                return True
        else:
            ids = [call["id"] for call in turn.get("tool_calls", [])] or [turn.get("call_id")]
            made_at |= dict.fromkeys(ids, index)
    return False


def test_context_is_valid_input_within_its_budget(api, model):
    @settings(max_examples=100)
    @given(namespaces(api, model), mixed_histories, budgets, strategies, formats, st.booleans())
    def check(api, turns, budgets, strategy, format_, ends_with_a_question):
        session = {"actor_id": "u", "session_id": unique("s")}
        api.add(**session, turns=turns + [QUESTION] * ends_with_a_question)
        for budget in [*budgets[1:], 100_000]:
            built = api.context(**session, max_tokens=budget, strategy=strategy, format=format_)
            system, messages = built["system"], built["messages"]
            check_input(messages, format_, system)
            apart = [{"role": "system", "content": system}] if system else []
            assert tokens_of([*apart, *messages]) <= built["usage"]["total"] <= budget
            if ends_with_a_question and budget >= 20:
                assert messages[-1]["role"] == "user" and text_of(messages[-1]).endswith(QUESTION["content"])

    check()


def test_session_get_stays_within_its_limit_and_accounts_for_every_message(api, model):
    @settings(max_examples=100)
    @given(namespaces(api, model), histories, budgets)
    def check(api, turns, budgets):
        session = {"actor_id": "u", "session_id": unique("s")}
        api.add(**session, turns=turns)
        everything = length(api.session_get(**session)["items"])
        for limit in [*budgets, everything]:
            read = api.session_get(**session, limit_chars=limit)
            items, recent = read["items"], turns_of(read["items"])
            cut = len(turns) - len(recent)
            assert length(items) <= limit
            assert recent == turns[cut:] and not splits_an_exchange(turns, cut)
            if items and items[0]["kind"] == "summary":
                assert 0 < len(items[0]["content"]) <= limit // 4
                assert read["compacted_entries"] == items[0]["through_seq"] == cut
            else:
                assert read["overflow_chars"] == everything - length(items)
            assert cut == 0 or everything > limit

    check()
