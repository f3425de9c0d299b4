"""Replies for a scripted model that extracts facts."""

import json


def shown(request):
    """The `known` facts, `earlier` messages and `new` messages of an extraction request."""
    return json.loads(request["messages"][-1]["content"])


def fact(text, *, source=None, quote=None, category="other", date=None, supersedes=()):
    """It quotes all of the last new turn of a user unless told otherwise. `supersedes` takes words of facts, or ids."""

    def item(request):
        cited = source or _user_turns(request)[-1]["id"]
        said = next((turn["text"] for turn in shown(request)["new"] if turn["id"] == cited), "")
        ends = [_label(request, words) for words in supersedes]
        return {"from": cited, "quote": quote or said, "text": text, "category": category, "date": date, "ends": ends}

    return item


def confirms(words, **fields):
    return lambda request: fact(_label(request, words), **fields)(request)


def says(*items):
    return lambda request: {"facts": [item(request) for item in items]}


def restate(request):
    """One fact for each new turn of a user. Asked for anything but facts, it repeats the prompt's last message."""
    if "response_format" not in request:
        return request["messages"][-1]["content"][:200]
    return says(*(fact(f"Noted: {turn['text'][:200]}", source=turn["id"]) for turn in _user_turns(request)))(request)


def facts_of(api, actor_id="u", **fields):
    return api.list_memories(actor_id=actor_id, kinds=["fact"], limit=1000, **fields)["memories"]


def current(api):
    return sorted(memory["content"] for memory in facts_of(api))


def history(api):
    """Every fact, by its content."""
    return {memory["content"]: memory for memory in facts_of(api, include_history=True)}


def outdated_turns(api):
    turns = api.list_memories(actor_id="u", kinds=["turn"])["memories"]
    return sorted(turn["content"] for turn in turns if turn["outdated"])


def _user_turns(request):
    return [turn for turn in shown(request)["new"] if turn["role"] == "user"]


def _label(request, words):
    return next((label for label, text in shown(request)["known"].items() if words in text), words)
