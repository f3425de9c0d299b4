"""Relative dates go by the speaker's clock."""

import json
from datetime import UTC, datetime, timedelta, timezone

from backstory_client.tools import MemoryTools
from tests.support.api import user
from tests.support.client import in_process

QUESTION = "What did I have for lunch yesterday?"


def test_yesterday_is_the_speakers_own(api):
    # A zone whose date differs from that in UTC, and is hours from changing.
    now = datetime.now(UTC)
    now = now.astimezone(timezone(timedelta(hours=-14 if now.hour < 12 else 14)))
    today = now.replace(hour=0, minute=0) + timedelta(minutes=1)
    meals = {"noodles": today - timedelta(days=2), "falafel": today - timedelta(days=1), "pizza": today}
    for meal, day in meals.items():
        api.remember("u", user(f"I had {meal} for lunch.", occurred_at=day.isoformat()))
    assert "falafel" in api.search(actor_id="u", query=QUESTION)["results"][0]["content"]

    shown = MemoryTools(in_process(api), actor_id="u").call("memory_search", {"query": "lunch"}).text
    assert {one["content"].split()[2]: one["date"] for one in json.loads(shown)["memories"]} == {
        meal: day.date().isoformat() for meal, day in meals.items()
    }


def test_a_turn_asks_from_its_own_time(api):
    for day, meal in ((8, "noodles"), (9, "falafel"), (10, "pizza")):
        api.remember("u", user(f"I had {meal} for lunch.", occurred_at=f"2026-03-{day:02}T13:00:00-08:00"))
    asked = user(QUESTION, occurred_at="2026-03-10T23:05:00-08:00")
    prompt = api.context(actor_id="u", session_id="s", turns=[asked], max_tokens=2000, explain=True)
    assert "falafel" in max(prompt["reasons"], key=lambda reason: reason["score"] or 0)["text"]
