"""Profile keys that both actors of a merge have. An equal value is kept once, and a different one gets a new key."""

from backstory.kinds.merging import FreeNames, Merge, Renamed, new_session_id

_BOTH = "actor_key IN (%(source)s, %(into)s)"
_DELETE_EXPIRED = f"DELETE FROM backstory.profile_entries WHERE {_BOTH} AND expires_at <= now()"
_KEYS = f"SELECT DISTINCT key FROM backstory.profile_entries WHERE {_BOTH}"

# GROUP BY costs the same whatever the planner believes about the two actors' sizes, and a join does not.
_CLASHES = f"""
SELECT key, min(ctid::text) FILTER (WHERE actor_key = %(source)s) AS place,
       count(DISTINCT (value::text, expires_at)) = 1 AS is_equal
FROM (SELECT ctid, *,
             CASE actor_key WHEN %(source)s THEN {new_session_id("session_id")} ELSE session_id END AS merged_session
      FROM backstory.profile_entries WHERE {_BOTH}) AS entries
GROUP BY merged_session, key HAVING count(*) = 2
ORDER BY merged_session NULLS FIRST, key
"""

_DELETE = "DELETE FROM backstory.profile_entries WHERE ctid = ANY(%(places)s::tid[])"
_RENAME = """
UPDATE backstory.profile_entries p SET key = renamed.key
FROM unnest(%(places)s::tid[], %(keys)s::text[]) AS renamed (place, key) WHERE p.ctid = renamed.place
"""


def settle_clashes(merge: Merge) -> None:
    merge.rows(_DELETE_EXPIRED)
    free = FreeNames({row["key"] for row in merge.rows(_KEYS)})
    clashes = merge.rows(_CLASHES)
    differing = [clash for clash in clashes if not clash["is_equal"]]
    renamed = [Renamed(kind="profile_key", old=clash["key"], new=free.take(clash["key"])) for clash in differing]
    merge.rows(_DELETE, places=[clash["place"] for clash in clashes if clash["is_equal"]])
    merge.rows(_RENAME, places=[clash["place"] for clash in differing], keys=[each.new for each in renamed])
    merge.renamed.extend(renamed)
