"""Profile keys that both actors of a merge have: an equal value is kept once, and another under a new key."""

from backstory.kinds.merging import INTO, SOURCE, Merge, Renamed, free_name, new_session_id

_BOTH = "actor_key IN (%(source)s, %(into)s)"
_DELETE_EXPIRED = f"DELETE FROM backstory.profile_entries WHERE {_BOTH} AND expires_at <= now()"
_KEYS = f"SELECT DISTINCT key FROM backstory.profile_entries WHERE {_BOTH}"

_CLASHES = f"""
SELECT own.session_id, own.key,
       own.value::text = kept.value::text AND own.expires_at IS NOT DISTINCT FROM kept.expires_at AS is_equal
FROM (SELECT * FROM backstory.profile_entries WHERE actor_key = {SOURCE}) AS own
JOIN (SELECT * FROM backstory.profile_entries WHERE actor_key = {INTO}) AS kept
  ON (kept.key, coalesce(kept.session_id, '')) = (own.key, coalesce({new_session_id("own.session_id")}, ''))
ORDER BY own.session_id NULLS FIRST, own.key
"""

_THIS = "actor_key = %(source)s AND session_id IS NOT DISTINCT FROM %(session_id)s AND key = %(key)s"
_DELETE = f"DELETE FROM backstory.profile_entries WHERE {_THIS}"
_RENAME = f"UPDATE backstory.profile_entries SET key = %(new)s WHERE {_THIS}"


def settle_clashes(merge: Merge) -> None:
    merge.rows(_DELETE_EXPIRED)
    taken = {row["key"] for row in merge.rows(_KEYS)}
    for clash in merge.rows(_CLASHES):
        if clash["is_equal"]:
            merge.rows(_DELETE, **clash)
        else:
            merge.renamed.append(Renamed(kind="profile_key", old=clash["key"], new=free_name(clash["key"], taken)))
            merge.rows(_RENAME, **clash, new=merge.renamed[-1].new)
