"""What people have changed about turns and facts. Whoever writes holds the actor's lock."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from psycopg.types.json import Json
from pydantic import Field

from backstory.base.fields import Request, Time, text_within
from backstory.changes import recording
from backstory.db.batches import execute_for_each
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, has_any, has_id, lookup
from backstory.index import rebuilding, writing
from backstory.kinds.erasing import Erasure
from backstory.kinds.records import Count
from backstory.memories import outdated
from backstory.memories.models import part_of, turn_memory_id
from backstory.namespaces.actors import Actor
from backstory.prompts import withdrawal
from backstory.summaries import store as summaries
from backstory.text import claims

# With these limits, the largest message and its correction still fit one call of `restore`.
MAX_TURN_CHARS, MAX_QUOTE_CHARS, MAX_MARKS, MAX_CLAIMS = 50_000, 1000, 20, 20


class Mark(Request):
    quote: Annotated[str, text_within(MAX_QUOTE_CHARS)] | None = Field(description="Null for the whole memory.")
    standing: bool = Field(description="True if it was put in the standing picture, false if it was taken out.")


class Retraction(Request):
    said: Annotated[str, text_within(claims.MAX_CHARS)]
    kept: Annotated[str, text_within(MAX_QUOTE_CHARS)] = Field(description="Its words that still stand.")
    at: Time


class Correction(Request):
    version: Count = 1
    content: Annotated[str, text_within(MAX_TURN_CHARS)] | None = Field(
        default=None, description="A turn's text as it stands now, if that has changed."
    )
    retracted_at: Time | None = Field(default=None, description="Set while nothing of a turn is left.")
    answers_erased: bool = Field(default=False, description="True for a reply to an erased turn.")
    marks: list[Mark] = Field(default=[], max_length=MAX_MARKS)
    claims: list[Retraction] = Field(
        default=[], max_length=MAX_CLAIMS, description="Retracted statements, by which later echoes are known."
    )

    @property
    def texts(self) -> list[str]:
        quotes = [*(mark.quote for mark in self.marks), *(claim.said for claim in self.claims)]
        return list(filter(None, [self.content, *quotes]))


Exported = Annotated[
    Correction | None,
    Field(
        description="What has been changed about its memory. Left out for nothing.", exclude_if=lambda value: not value
    ),
]


@dataclass(frozen=True)
class Owner:
    """The memory that a correction belongs to."""

    memory_id: UUID
    message_id: UUID | None = None
    """For a turn, its message, with which the correction is exported and erased."""

    @classmethod
    def of_turn(cls, message_id: UUID, part: int = 0) -> "Owner":
        return cls(turn_memory_id(message_id, part), message_id)


def as_json(condition: str) -> str:
    """SQL for a `Correction`, or null. `condition` names a `memory_id`."""
    columns = """version, content, retracted_at, answers_erased,
                 coalesce(marks, '[]') AS marks, coalesce(claims, '[]') AS claims"""
    return f"(SELECT row_to_json(c) FROM {lookup('corrections', condition, columns)} AS c)"


# A SQL column of the message `m`, which `by_part` reads.
OF_MESSAGE = f"""
(SELECT json_object_agg(own.memory_id, {as_json("memory_id = own.memory_id")})
 FROM {lookup("corrections", "message_id = m.id")} AS own) AS corrections
"""
# Two SQL columns of the memory `m`.
ANSWERS_ERASED = f"""
coalesce(m.role <> 'user', false)
AND EXISTS (SELECT FROM {lookup("corrections", "memory_id = m.id AND answers_erased")} AS c) AS answers_erased
"""
VERSION = f"coalesce((SELECT version FROM {lookup('corrections', 'memory_id = m.id')} AS c), 1) AS version"

_LOAD = f"SELECT wanted_id, {as_json('memory_id = wanted_id')} AS correction FROM unnest(%(ids)b::uuid[]) AS wanted_id"
_OWNERS = f"""
SELECT m.id, ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id AND m.kind = 'turn'")} AS s)
       AS sources
FROM {by_ids("memories")} AS m
"""
_RESULTS_IN = f"""
SELECT m.id, s.message_id
FROM {by_ids("memory_sources", "message_id")} AS s, {lookup("memories", "id = s.memory_id")} AS m
WHERE m.kind = 'turn' AND m.role = 'tool' AND {has_any("memories", "kind = 'turn' AND role = 'tool'")}
"""
_OF_MESSAGES = f"SELECT m.id, {OF_MESSAGE} FROM unnest(%(ids)b::uuid[]) AS m (id)"
# A message has no memory until it is indexed, but it may already have a correction, which an edit carried over.
_CHANGED_TEXTS = f"""
SELECT said.id, coalesce(c.content, m.content) AS content, c.content IS NOT NULL AS is_reworded, c.answers_erased,
       {outdated.ENDED_FACTS}
FROM {by_ids("messages")} AS said,
     LATERAL (SELECT memory_id FROM {lookup("memory_sources", "message_id = said.id")} AS s
              UNION
              SELECT memory_id FROM {lookup("corrections", "message_id IN (said.id, said.repeat_of)")} AS c) AS own
     LEFT JOIN {lookup("corrections", "memory_id = own.memory_id")} AS c ON true
     LEFT JOIN {lookup("memories", "id = own.memory_id")} AS m ON true
WHERE m.kind IS DISTINCT FROM 'fact' AND (c.content IS NOT NULL OR c.answers_erased OR m.outdated)
"""
_AFTER = f"""
SELECT m.id, m.digest, {OF_MESSAGE}
FROM {lookup("sessions", "session_id = %(session_id)s")} AS s
JOIN backstory.messages m ON m.session_key = s.key AND m.seq > %(seq)s
"""
_DIGESTS = f"SELECT id, digest FROM {by_ids('messages')} AS m"
_PUT = """
INSERT INTO backstory.corrections
    (actor_key, memory_id, message_id, version, content, retracted_at, answers_erased, marks, claims)
VALUES (%(actor)s, %(memory_id)s, %(message_id)s, %(version)s, %(content)s, %(retracted_at)s, %(answers_erased)s,
        %(marks)s, %(claims)s)
ON CONFLICT (actor_key, memory_id) DO UPDATE
SET (version, content, retracted_at, answers_erased, marks, claims) = (
    excluded.version, excluded.content, excluded.retracted_at, excluded.answers_erased, excluded.marks, excluded.claims)
"""
_COPY_TO_TURNS = f"""
UPDATE backstory.memories m SET content = c.content, retracted_at = c.retracted_at
FROM {by_ids("corrections", "memory_id")} AS c,
     {lookup("memories", "id = c.memory_id AND kind = 'turn' AND c.content::text <> content::text", "ctid")} AS found
WHERE m.ctid = found.ctid
RETURNING m.id
"""
_NEXT_VERSION = f"UPDATE backstory.corrections SET version = version + 1 WHERE {has_id('corrections', 'memory_id')}"
_DELETE = "DELETE FROM backstory.corrections WHERE {} RETURNING content"


def owners(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> list[Owner]:
    return [
        Owner(row["id"], next((source for source in row["sources"] if part_of(source, row["id"]) is not None), None))
        for row in conn.execute(_OWNERS, {"actor": actor.key, "ids": list(memory_ids)})
    ]


def load(conn: Connection, actor: Actor, of: Collection[Owner]) -> dict[Owner, Correction]:
    """Each owner's correction. A memory that nobody has changed gets a blank one."""
    by_id = {owner.memory_id: owner for owner in of}
    rows = conn.execute(_LOAD, {"actor": actor.key, "ids": list(by_id)}).fetchall() if by_id else []
    return {by_id[row["wanted_id"]]: read(row["correction"]) or Correction() for row in rows}


def read(stored: Row | None) -> Correction | None:
    return Correction.model_validate(stored, strict=False) if stored else None


def by_part(message: Row) -> dict[int, Correction]:
    """A message's corrections by part, from a row with its `id` and `OF_MESSAGE`."""
    stored = (message["corrections"] or {}).items()
    parts = ((part_of(message["id"], UUID(memory_id)), read(fields)) for memory_id, fields in stored)
    return {part: correction for part, correction in parts if part is not None and correction}


def of_messages(conn: Connection, actor: Actor, message_ids: Collection[UUID]) -> dict[UUID, dict[int, Correction]]:
    rows = conn.execute(_OF_MESSAGES, {"actor": actor.key, "ids": list(message_ids)}).fetchall() if message_ids else []
    return {row["id"]: by_part(row) for row in rows}


def corrected_texts(conn: Connection, actor_key: int, message_ids: Collection[UUID]) -> dict[UUID, str]:
    """The text that a prompt may quote of each message, where that is no longer what was sent."""
    texts: dict[UUID, str] = {}
    for row in conn.execute(_CHANGED_TEXTS, {"actor": actor_key, "ids": list(message_ids)}):
        text = "" if row["answers_erased"] or row["ended_facts"] == [] else row["content"]
        text = outdated.without_wrong(text, outdated.endings(text, row["ended_facts"], is_whole=True))
        if row["is_reworded"] or text != row["content"]:
            texts[row["id"]] = f"{texts.get(row['id'], '')}\n{text}".strip()
    return texts


def put_parts(conn: Connection, actor: Actor, of_message: Mapping[UUID, Mapping[int, Correction]]) -> None:
    put(conn, actor, {Owner.of_turn(each, part): one for each in of_message for part, one in of_message[each].items()})


def results_in(conn: Connection, actor: Actor, message_ids: Collection[UUID]) -> list[Owner]:
    """The memories of these messages' results."""
    rows = conn.execute(_RESULTS_IN, {"actor": actor.key, "ids": list(message_ids)}).fetchall() if message_ids else []
    return [Owner(row["id"], row["message_id"]) for row in rows]


def save(conn: Connection, actor: Actor, changed: Mapping[Owner, Correction]) -> None:
    """Store changes. A turn's new text is found by keyword at once, and gets its vectors in the background."""
    if not changed:
        return
    memory_ids = [owner.memory_id for owner in changed]
    put(conn, actor, changed)
    if rewritten := copy_to_turns(conn, actor, memory_ids):
        writing.rewrite(conn, actor, rewritten)
        rebuilding.request(conn, actor)
        recording.record_memories(conn, actor.key, "turn.corrected", rewritten)
    withheld = (owner.memory_id for owner, correction in changed.items() if correction.answers_erased)
    summaries.invalidate(conn, actor.key, {*rewritten, *withheld})
    mark_changed(conn, actor, memory_ids)


def withhold_replies(conn: Connection, actor: Actor, roles: Mapping[UUID, str | None]) -> None:
    """Keep replies to erased turns, and their tools' results, out of prompts. They often say the same again."""
    spoken = [Owner.of_turn(message_id) for message_id, role in roles.items() if role == "assistant"]
    held = load(conn, actor, [*spoken, *results_in(conn, actor, roles)])
    news = {owner: correction for owner, correction in held.items() if not correction.answers_erased}
    save(conn, actor, {owner: one.model_copy(update={"answers_erased": True}) for owner, one in news.items()})


def mark_changed(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> None:
    """Every change to what a prompt may quote of a memory passes through here, in the transaction that makes it."""
    conn.execute(_NEXT_VERSION, {"actor": actor.key, "ids": list(memory_ids)})
    withdrawal.of_memories(conn, actor.key, memory_ids)


def put(conn: Connection, actor: Actor, corrections: Mapping[Owner, Correction]) -> None:
    """Write only the corrections' rows, without reindexing, as for messages that have no memory yet."""
    rows = []
    for owner, correction in corrections.items():
        fields = correction.model_dump()
        as_stored = {name: Json(fields[name]) if fields[name] else None for name in ("marks", "claims")}
        content = None if correction.content is None else Json(correction.content)
        rows.append(fields | as_stored | vars(owner) | {"actor": actor.key, "content": content})
    if rows:
        execute_for_each(conn, _PUT, rows)


def after(conn: Connection, actor: Actor, session_id: str, seq: int) -> dict[bytes, dict[int, Correction]]:
    """The corrections of a session's messages after a seq, by the messages' digests."""
    rows = conn.execute(_AFTER, {"actor": actor.key, "session_id": session_id, "seq": seq})
    return {row["digest"]: by_part(row) for row in rows if row["corrections"]}


def carry_over(
    conn: Connection, actor: Actor, undone: Mapping[bytes, dict[int, Correction]], new_ids: Collection[UUID]
) -> None:
    """Give undone messages' corrections to the new messages that equal them, since an edit says nothing anew."""
    new = conn.execute(_DIGESTS, {"actor": actor.key, "ids": list(new_ids)}).fetchall() if undone else []
    put_parts(conn, actor, {row["id"]: undone[row["digest"]] for row in new if row["digest"] in undone})


def erase(erasure: Erasure, ids: Collection[UUID], column: Literal["memory_id", "message_id"] = "memory_id") -> None:
    gone = erasure.rows(_DELETE.format(has_id("corrections", column)), ids)
    erasure.values += filter(None, (row["content"] for row in gone))


def copy_to_turns(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> list[UUID]:
    """Copy corrected text into these turns' memories. Returns the ids of those that changed."""
    rows = conn.execute(_COPY_TO_TURNS, {"actor": actor.key, "ids": list(memory_ids)}).fetchall() if memory_ids else []
    return [row["id"] for row in rows]
