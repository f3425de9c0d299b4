"""mem0's memories, as its `get_all` returns them. mem0 keeps no conversation, so each memory becomes a turn."""

from datetime import UTC, datetime
from typing import Any

from backstory_client.importing.entries import BadRecordError, Entry, LeftOut, dated, identifier, metadata_of, time_of


def read_memory(position: str, memory: dict[str, Any]) -> Entry | LeftOut:
    text = memory["memory"]
    if not (isinstance(text, str) and text.strip()):
        raise BadRecordError("memory must be text")
    expiry = time_of(memory, "expiration_date")
    if expiry and expiry.date() < datetime.now(UTC).date():
        return LeftOut("expired memories")
    turn = {"role": "assistant" if memory.get("role") == "assistant" else "user", "content": text}
    # mem0's `actor_id` is the speaker. The memory's owner, whom Backstory calls the actor, is mem0's `user_id`.
    if speaker := identifier(memory, "actor_id"):
        turn["name"] = speaker
    labels = {name: memory[name] for name in ("categories", "app_id") if memory.get(name)}
    memory_id = identifier(memory, "id")
    return Entry(
        position,
        dated(turn, time_of(memory, "created_at", "createdAt", "updated_at", "updatedAt")),
        actor_id=identifier(memory, "user_id", "userId"),
        session_id=identifier(memory, "run_id", "runId", "session_id"),
        agent_id=identifier(memory, "agent_id", "agentId"),
        metadata={"imported_from": "mem0"} | labels | metadata_of(memory),
        source_id=memory_id and f"{memory_id} {text}",
        is_unordered=True,
    )
