"""The evaluations that users run against their own model, here against a scripted one."""

from datetime import UTC, datetime

from benchmarks import facts as evaluation
from benchmarks import locomo_answers
from benchmarks.conversations import Conversation, Question, Session
from benchmarks.loading import load
from tests.support.api import user
from tests.support.facts import fact, says, shown


def test_the_evaluation_tells_a_right_model_from_a_wrong_one(stack, model):
    cases = [case for case in evaluation.CASES if case["name"] == "yesterday"]
    for date, passes in (("2021-03-09", 1), ("2021-03-10", 0)):
        model.default = says(fact("The user adopted a tortoise.", date=date))
        assert evaluation.evaluate(stack.api(), model.name, cases) == passes


def test_answer_accuracy_counts_only_answers_judged_right(stack, provider, model, monkeypatch):
    def play_every_part(request):
        given = shown(request)
        if "new" in given:
            return says(fact("The user keeps bees."))(request)
        if "memories" in given:
            return " ".join(memory["text"] for memory in given["memories"])
        return "Right." if given["reference"] in given["answer"] else "wrong"

    model.default = play_every_part
    monkeypatch.setenv("BACKSTORY_PROVIDERS", provider.environment["BACKSTORY_PROVIDERS"])
    session = Session("s", datetime(2024, 1, 1, tzinfo=UTC), {"t": user("I keep bees")})
    questions = [Question("What do I keep?", kind, frozenset("t"), kind) for kind in ("keeps bees", "goats")]
    loaded = load(stack.api(), [Conversation("c", [session], questions)], model_spec={"llm": model.name})
    assert locomo_answers.score(loaded, model.name, model.name) == {"All": 0.5, "goats": 0, "keeps bees": 1}
