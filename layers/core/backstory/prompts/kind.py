"""Recorded prompts as a kind of data. They are not exported, so a restored session opens a new epoch."""

from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR
from backstory.db.tables import Table
from backstory.kinds.erasing import SESSION_IN_SCOPE, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.merging import Merge
from backstory.namespaces.actors import Actor
from backstory.prompts import withdrawal

_ROWS = 200

# Lines of memories are erased with them. Other lines may hold text that is nowhere else, such as an old entry's value.
_NEXT = f"""
SELECT ARRAY[l.prompt_key, l.position] AS place, l.body
FROM backstory.prompt_lines l JOIN backstory.prompts p ON p.key = l.prompt_key
     JOIN backstory.sessions s ON s.key = p.session_key
WHERE l.actor_key = {ACTOR} AND l.memory_id IS NULL AND ARRAY[l.prompt_key, l.position] > %(after)s::bigint[]
  AND {SESSION_IN_SCOPE}
ORDER BY place
LIMIT {_ROWS}
"""
_SELECTED = "(prompt_key, position) IN (SELECT * FROM unnest(%(prompts)s::bigint[], %(positions)s::integer[]))"

# What was recalled for a message tells what the message was about.
_RECALLED_FOR = """
ctid = ANY(ARRAY(
    SELECT line.ctid
    FROM (SELECT session, seqs::integer[] FROM unnest(%(sessions)s::bigint[], %(seqs)b::text[]) AS sent (session, seqs)
          OFFSET 0) AS leaving,
         LATERAL (SELECT key FROM backstory.prompts WHERE session_key = session AND through_seq >= seqs[1]
                  OFFSET 0) AS p,
         LATERAL (SELECT ctid, body FROM backstory.prompt_lines WHERE prompt_key = p.key OFFSET 0) AS line
    WHERE (backstory.comparable(line.body) ->> 'anchor')::integer = ANY(seqs)))
"""

_IN_OTHERS_PROMPTS = f"""
actor_key = {ACTOR} AND (entry_key = ANY(%(renamed)s::text[])
                         OR (SELECT actor_key FROM backstory.prompts WHERE key = prompt_key) <> l.actor_key)
"""


class PromptKind(Kind):
    name = "prompts"
    tables = (Table("prompt_lines", 5000), Table("prompts", 500))

    def find_text(self, scan: Scan, after: list[int] | None) -> tuple[Selection, list[int] | None]:
        rows = scan.rows(_NEXT, after=after or [])
        matching = [tuple(row["place"]) for row in rows if scan.finds([row["body"]["label"], row["body"]["value"]])]
        return Selection.of(self.name, matching), rows[-1]["place"] if len(rows) == _ROWS else None

    def erase(self, erasure: Erasure) -> None:
        """Withdraw the lines tied to erased messages. Memories, entries and summaries withdraw their own lines."""
        conn, actor_key, selection = erasure.conn, erasure.actor.key, erasure.selection
        if places := selection.items[self.name]:
            prompts, positions = map(list, zip(*places, strict=True))
            withdrawal.where(conn, actor_key, _SELECTED, prompts=prompts, positions=positions)
        first_seqs = {key: seqs[0] for key, seqs in erasure.seqs.items()} | dict.fromkeys(selection.session_keys, 0)
        withdrawal.of_sessions(conn, actor_key, first_seqs, is_shown=True)
        if erasure.seqs:
            seqs = list(map(array_text, erasure.seqs.values()))
            withdrawal.where(conn, actor_key, _RECALLED_FOR, sessions=array_text(erasure.seqs), seqs=seqs)

    def messages_moved(self, conn: Connection, actor: Actor, session_key: int, first_seq: int) -> None:
        withdrawal.of_sessions(conn, actor.key, {session_key: first_seq}, is_shown=True)

    def settle_clashes(self, merge: Merge) -> None:
        """Withdraw the source's lines from other actors' prompts, and those of its profile keys that are renamed."""
        renamed = [each.old for each in merge.renamed if each.kind == "profile_key"]
        withdrawal.where(merge.conn, merge.source.key, _IN_OTHERS_PROMPTS, renamed=renamed)
