"""Whatever a model replies, `context` and `search` still give what they give with no model."""

import random

import pytest

from backstory.facts.reply import CATEGORIES
from benchmarks.conversations import read_chats
from tests.support.facts import facts_of, shown
from tests.support.prompts import ask, quoted_in

BLOCKS = ("standing", "memories", "last_session")
ANY_TIME = ["Suggest a dinner for tonight", "What do you know about me?", "Where did we leave off?"]


def adversary(chance, questions):
    """It omits facts, writes junk that matches the questions, and claims that each fact ends all the others."""

    def reply(request):
        given, facts = shown(request), []
        for turn in (turn for turn in given["new"] if turn["role"] == "user" and chance.random() < 0.8):
            words = turn["text"].split()
            start = chance.randrange(len(words))
            quote = " ".join(words[start : start + chance.choice([2, 5, 99])])
            others = [chance.choice(questions).rstrip("?"), *chance.sample([*given["known"].values(), "it"], 1)]
            for text in (f"The user said {quote}.", *(f"No longer {other[:80]}, as {quote}." for other in others)):
                date = chance.choice([None, "1999", "2026-01-01", "9000"])
                ends = [*given["known"], *(f"n{n}" for n in range(1, len(facts) + 1))]
                labels = {
                    "category": chance.choice(CATEGORIES),
                    "date": date,
                    "ends": chance.sample(ends, min(len(ends), 4)),
                }
                facts.append({"from": turn["id"], "quote": quote, "text": text} | labels)
        return {"facts": facts}

    return reply


@pytest.mark.parametrize(("seed", "name"), [(0, "home"), (1, "travel")])
def test_no_reply_takes_a_statement_out_of_a_prompt_or_changes_how_turns_rank(admin, model, seed, name):
    (chat,) = (chat for chat in read_chats() if chat.id == name)
    chance = random.Random(seed)
    questions = [question.text for question in chance.sample(chat.questions, 10)] + ANY_TIME
    model.default = adversary(chance, questions)
    plain, modelled = admin.new_namespace(), admin.new_namespace(model_spec={"llm": model.name})
    for session in chat.sessions:
        for api in (plain, modelled):
            when = session.occurred_at.isoformat()
            api.remember("u", *session.turns.values(), session_id=session.id, occurred_at=when)
    assert sum(bool(found["superseded_by"]) for found in facts_of(modelled, include_history=True)) > 10

    for question in questions:
        without, with_model = (quoted_in(ask(api, question, max_tokens=30_000), *BLOCKS) for api in (plain, modelled))
        pieces = [piece for text in without for piece in text.split(" … ")]
        assert pieces and not [piece for piece in pieces if piece not in " ".join(with_model)]

        expected, turns = (
            api.search(actor_id="u", query=question, kinds=["turn"])["results"] for api in (plain, modelled)
        )
        assert {turn["content"]: turn["score"] for turn in turns} == pytest.approx(
            {turn["content"]: turn["score"] for turn in expected}
        )
        mixed = modelled.search(actor_id="u", query=question, limit=15)["results"]
        assert {turn["content"] for turn in expected[:7]} <= {found["content"] for found in mixed}
