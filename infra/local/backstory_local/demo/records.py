"""Turns the story into the records that `restore` takes. Ids follow from names, so a second load adds nothing."""

import hashlib
import struct
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from backstory_local.demo.shapes import turns_of

Entry = dict[str, Any]

MODEL = "invented/for-the-demo"
_BETWEEN_TURNS = timedelta(seconds=40)


def session_records(actor_id: str, session_id: str, session: Entry, now: datetime) -> list[Entry]:
    start = (now - timedelta(days=session["days_ago"])).replace(hour=session["hour"], minute=5, microsecond=0)
    return _owned(actor_id, _session(session_id, session, start))


def profile_records(actor_id: str, profile: Entry, saved_at: datetime) -> list[Entry]:
    entry = {"type": "profile_entry", "updated_at": saved_at}
    return _owned(actor_id, (entry | {"key": key, "value": value} for key, value in profile.items()))


def fact_records(actor_id: str, facts: dict[str, Entry], of_sessions: list[Entry], now: datetime) -> list[Entry]:
    """They are stored `now`, since no recorded prompt had them."""
    messages = {record["id"]: record for record in of_sessions if record["type"] == "message"}
    return _owned(actor_id, (fact | {"created_at": now} for fact in _facts(facts, messages)))


def _owned(actor_id: str, records: Iterable[Entry]) -> list[Entry]:
    return [{"version": 1, "actor_id": actor_id} | record for record in records]


def id_of(name: str) -> str:
    return str(uuid5(NAMESPACE_OID, name))


def _session(session_id: str, session: Entry, start: datetime) -> Iterator[Entry]:
    scope = {"session_id": session_id, "agent_id": session["agent"]}
    format_ = session.get("format", "chat")
    turns = [turn for number, line in enumerate(session["lines"]) for turn in turns_of(line, f"call_{number}", format_)]
    end = start + len(turns) * _BETWEEN_TURNS
    closed_at = end if "handoff" in session else None
    yield {"type": "session", **scope, "started_at": start, "updated_at": end, "closed_at": closed_at}

    messages: list[Entry] = []
    for seq, turn in enumerate(turns, 1):
        said_at = start + (seq - 1) * _BETWEEN_TURNS
        # One event for each of the user's turns, with the agent's answer.
        if seq == 1 or turn.get("role") == "user":
            event_id = id_of(f"{session_id} event {seq}")
            metadata = {"topic": session["topic"]}
            yield {"type": "event", "id": event_id, **scope, "metadata": metadata, "created_at": said_at}
        place = {"id": id_of(f"{session_id} {seq}"), "event_id": event_id, "session_id": session_id, "seq": seq}
        messages.append({"type": "message", **place, "message": turn, "occurred_at": said_at, "created_at": said_at})
        yield messages[-1]

    if summary := session.get("summary"):
        written = {"id": id_of(f"{session_id} summary"), "content": summary["text"], "model": MODEL}
        yield {"type": "summary", **_made_from(messages[: summary["through"]]), **written, "budget_chars": 6000}
    if handoff := session.get("handoff"):
        last_turns = [
            {"message_id": message["id"], "erased": False}
            | {field: message[field] for field in ("seq", "occurred_at", "message")}
            for message in messages[-2:]
        ]
        yield {"type": "handoff", **_made_from(messages), **handoff, "last_turns": last_turns}


def _made_from(messages: list[Entry]) -> Entry:
    sources = b"".join(struct.pack(">i16s?", message["seq"], UUID(message["id"]).bytes, False) for message in messages)
    return {
        "session_id": messages[0]["session_id"],
        "after_seq": 0,
        "through_seq": len(messages),
        "message_count": len(messages),
        "source_digest": hashlib.sha256(sources).hexdigest(),
        "created_at": messages[-1]["created_at"],
    }


def _facts(facts: dict[str, Entry], messages: dict[str, Entry]) -> Iterator[Entry]:
    sources = {name: messages[id_of(fact["source"])] for name, fact in facts.items()}
    for name, fact in facts.items():
        source, successor = sources[name], fact.get("superseded_by")
        record = {"type": "fact", "id": id_of(name), "event_id": source["event_id"], "content": fact["text"]}
        record |= dict.fromkeys(("occurred_at", "valid_from"), source["occurred_at"])
        record |= {"category": fact["category"], "role": fact.get("role")}
        if days := fact.get("lapses_after_days"):
            record["lapses_at"] = source["occurred_at"] + timedelta(days=days)
        if successor:
            record |= {"superseded_by": id_of(successor), "valid_to": sources[successor]["occurred_at"]}
        if days := fact.get("retracted_after_days"):
            record |= dict.fromkeys(("retracted_at", "valid_to"), source["occurred_at"] + timedelta(days=days))
        yield record | {"source_message_ids": [source["id"]]}
