"""A follower of one namespace's feed."""

from tests.support.changes import Copy


class Follower(Copy):
    def __init__(self):
        super().__init__()
        self._cursor, self._number = None, 0

    def catch_up(self, caller, namespace):
        """Returns how many changes it read."""
        read, has_more = 0, True
        while has_more:
            page = caller.call("list_changes", namespace=namespace, cursor=self._cursor, limit=500)
            for change in page["changes"]:
                if change["number"] <= self._number:
                    caller.findings.add("changes doubled", [f"number {change['number']} after {self._number}"])
                self._number = change["number"]
                caller.findings.add("changes doubled", [f"{change['type']} of {each}" for each in self.apply(change)])
            read, self._cursor, has_more = read + len(page["changes"]), page["next_cursor"], page["has_more"]
        caller.ledger.count("changes followed", read)
        return read
