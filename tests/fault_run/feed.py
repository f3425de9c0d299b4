"""A follower of one namespace's feed, which keeps the ids of each actor's memories from the changes alone."""

from collections import defaultdict

_NEW_MEMORY = ("turn.searchable", "document.searchable", "fact.learnt")


class Follower:
    def __init__(self):
        self._cursor, self._number = None, 0
        self._by_hash, self._hashes = defaultdict(set), {}

    def memory_ids(self, actor_id):
        return self._by_hash[self._hashes.get(actor_id)]

    def catch_up(self, caller, namespace):
        """Returns how many changes it read."""
        read, has_more = 0, True
        while has_more:
            page = caller.call("list_changes", namespace=namespace, cursor=self._cursor, limit=500)
            for change in page["changes"]:
                self._apply(change, caller.findings)
            read, self._cursor, has_more = read + len(page["changes"]), page["next_cursor"], page["has_more"]
        caller.ledger.count("changes followed", read)
        return read

    def _apply(self, change, findings):
        kind, ids, held = change["type"], set(change["memory_ids"]), self._by_hash[change["actor_hash"]]
        if change["number"] <= self._number:
            findings.add("changes doubled", [f"number {change['number']} after {self._number}"])
        self._number = change["number"]
        if change["actor_id"]:
            self._hashes[change["actor_id"]] = change["actor_hash"]
        if kind in _NEW_MEMORY:
            findings.add("changes doubled", [f"{kind} of {each}" for each in ids & held])
            held |= ids
        elif kind == "data.erased":
            # After a merge it names the target, though the ids may still be held under the source.
            for each in self._by_hash.values():
                each -= ids
        elif kind == "actors.merged":
            held |= self._by_hash.pop(change["source_actor_hash"], set())
        elif kind == "actor.erased":
            held.clear()
