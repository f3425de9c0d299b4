"""Corrections as a kind of data. Each is erased with its memory, and exported in its message's or fact's record."""

from uuid import UUID

from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.db.tables import Table
from backstory.history import replies
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.memories import corrections

_ROWS = 100

_WITH_TEXT = f"""
SELECT DISTINCT message_id FROM backstory.corrections
WHERE actor_key = {ACTOR} AND message_id > %(after)s AND coalesce(content, marks, claims) IS NOT NULL
ORDER BY message_id LIMIT {_ROWS}
"""
_STAYING_REPEATS = f"""
SELECT m.id, again.id AS repeat_id
FROM {by_ids("corrections", "message_id")} AS c, {lookup("messages", "id = c.message_id")} AS m,
     {lookup("messages", "repeat_of = coalesce(m.repeat_of, m.id)")} AS again
"""


class CorrectionKind(Kind):
    name = "corrections"
    tables = (Table("corrections", 200, text="content"),)

    def find_text(self, scan: Scan, after: str | None) -> tuple[Selection, UUID | None]:
        """Select turns whose corrected wording holds the phrase, as their original wording would be."""
        ids = [row["message_id"] for row in scan.rows(_WITH_TEXT, after=after or UUID(int=0))]
        held, finds = corrections.of_messages(scan.conn, scan.actor, ids), scan.target.selector.finds
        matching = [each for each in ids if any(finds(correction.texts) for correction in held[each].values())]
        return Selection(messages=scan.with_repeats(matching)), ids[-1] if len(ids) == _ROWS else None

    def erase(self, erasure: Erasure) -> None:
        """Update the memories that stay, so that they do not reveal what is erased."""
        conn, actor, leaving = erasure.conn, erasure.actor, erasure.selection.all_messages
        # A repeat that shared an erased turn's memory will now get its own, so it inherits the correction.
        repeats = [row for row in erasure.rows(_STAYING_REPEATS, leaving) if row["repeat_id"] not in leaving]
        held = corrections.of_messages(conn, actor, [row["id"] for row in repeats])
        corrections.put_parts(conn, actor, {row["repeat_id"]: held[row["id"]] for row in repeats})
        corrections.erase(erasure, leaving, "message_id")
        if not erasure.is_pop:
            answers = replies.to(conn, actor, _last_questions(erasure.messages))
            corrections.withhold_replies(conn, actor, {each: answers[each] for each in answers.keys() - leaving})


def _last_questions(leaving: list[Row]) -> list[UUID]:
    """Of each unbroken run of a session's messages, only the user's last one can have a reply that stays."""
    last: dict[object, UUID] = {}
    for place, message in enumerate(leaving):
        if message["role"] == "user":
            run = (message["session_key"], message["seq"] - place) if message["seq"] else message["id"]
            last[run] = message["id"]
    return list(last.values())
