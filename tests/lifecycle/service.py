"""What lives need of the service: a chat model's replies, expiry, and reading and restoring records."""

import re

from backstory.db.connection import connection
from tests.lifecycle.model import FOODS, allergy
from tests.support.api import sweep
from tests.support.facts import confirms, fact, says, shown


def summarise_or_extract(request):
    """Each turn gives a fact of its own, but for one about a food, which states that allergy or says it again."""
    if "response_format" not in request:
        return " ".join(re.findall(r"\b[a-z]{10}ing\b", request["messages"][-1]["content"])[:4]) or "Nothing."
    items = []
    for turn in shown(request)["new"]:
        food = next((food for food in FOODS if food in turn["text"]), None)
        if food and any(food in known for known in shown(request)["known"].values()):
            items.append(confirms(food, source=turn["id"]))
        else:
            items.append(fact(allergy(food) if food else f"Noted: {turn['text']}", source=turn["id"]))
    return says(*items)(request)


def expire(event_id):
    """Its date is put back afterwards, or what is left of it would seem older than deletions that came before it."""
    move = "UPDATE backstory.events SET created_at = created_at + make_interval(days => %s) WHERE id = %s"
    connection().execute(move, [-365, event_id])
    sweep()
    connection().execute(move, [365, event_id])


def texts_in(records):
    """Of turns and documents, with repeats."""
    live = (record["message"] for record in records if record["type"] == "message" and not record["erased"])
    return sorted(message.get("content") or message["text"] for message in live)


def restore_in_pages(api, records, size):
    answers = [api.restore(records=records[start : start + size]) for start in range(0, len(records), size)]
    return sum(answer["restored"] for answer in answers)
