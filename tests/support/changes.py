"""Reads the feed as a follower would."""

from collections import defaultdict

_NEW_MEMORY = ("turn.searchable", "document.searchable", "fact.learnt")


class Follower:
    def __init__(self, api, **fields):
        self.api, self.fields, self.cursor = api, fields, None

    def read(self):
        """The changes since the last call."""
        changes = []
        while True:
            page = self.api.list_changes(cursor=self.cursor, **self.fields)
            changes, self.cursor = changes + page["changes"], page["next_cursor"]
            if not page["has_more"]:
                return changes

    def news(self, *fields):
        """Each new change's type, with these of its fields."""
        return [(each["type"], *(each[name] for name in fields)) if fields else each["type"] for each in self.read()]


class Copy:
    """The ids of each actor's memories, kept from the changes alone."""

    def __init__(self):
        self._by_hash, self._hashes = defaultdict(set), {}

    def memory_ids(self, actor_id):
        return self._by_hash[self._hashes.get(actor_id)]

    def apply(self, change):
        """Returns the ids that it announces for a second time."""
        kind, ids, held = change["type"], set(change["memory_ids"]), self._by_hash[change["actor_hash"]]
        doubled = ids & held if kind in _NEW_MEMORY else set()
        if change["actor_id"]:
            self._hashes[change["actor_id"]] = change["actor_hash"]
        if kind in _NEW_MEMORY:
            held |= ids
        elif kind == "data.erased":
            # After a merge it names the target, though the ids may still be held under the source.
            for each in self._by_hash.values():
                each -= ids
        elif kind == "actors.merged":
            held |= self._by_hash.pop(change["source_actor_hash"], set())
        elif kind == "actor.erased":
            held.clear()
        return doubled
