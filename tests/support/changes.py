"""Reads the feed as a follower would."""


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
