"""Indexing merged memories. They keep their vectors where both actors' indexes have the same model."""

from typing import Any

from backstory.index import catalog, rebuilding, vectors, writing
from backstory.kinds.merging import Merge, MergeStep


def steps() -> dict[str, MergeStep]:
    return {"index": _index}


def _index(merge: Merge, after: Any) -> Any:
    conn = merge.conn
    memory_ids, is_caught_up = writing.catch_up(conn, catalog.serving(conn, merge.into))
    vectors.reuse(conn, catalog.serving(conn, merge.source), catalog.serving(conn, merge.into), memory_ids)
    if not is_caught_up:
        return True
    rebuilding.request(conn, merge.into)
    return None
