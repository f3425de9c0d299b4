"""A kind of data in one file: hashtags, spelt backwards so that only this kind holds their text."""

import re
from typing import Literal

import pytest
from psycopg.types.json import Json

from backstory import registry
from backstory.base.fields import Id
from backstory.db.lookups import by_ids, has_id
from backstory.db.tables import Table
from backstory.history.stages import Stage
from backstory.kinds.erasing import Selection
from backstory.kinds.exporting import Section
from backstory.kinds.kind import Kind
from backstory.kinds.records import Record
from backstory.turns.shape import text_of
from backstory_local import runtime
from tests.support import leftovers
from tests.support.erasing import copy, erase, exported, marker, remembered

TABLE = """
CREATE TABLE backstory.tags (actor_key bigint, id uuid, tag json, PRIMARY KEY (actor_key, id),
                             FOREIGN KEY (actor_key, id) REFERENCES backstory.messages)
"""
INSERT = "INSERT INTO backstory.tags VALUES (%(actor)s, %(id)s, %(tag)s) ON CONFLICT DO NOTHING"
NEXT = "SELECT * FROM backstory.tags WHERE actor_key = %(actor)s AND id::text > %(after)s ORDER BY id::text LIMIT 2"


class TagRecord(Record):
    type: Literal["tag"]
    id: Id
    tag: str


def derive(batch):
    with batch.writing() as (conn, actor):
        for message in conn.execute(
            f"SELECT * FROM {by_ids('messages', 'event_id')} AS m", batch.parameters
        ).fetchall():
            for tag in re.findall(r"#(\w+)", text_of(message["body"])):
                conn.execute(INSERT, {"actor": actor.key, "id": message["id"], "tag": Json(tag[::-1])})
        batch.finish(conn, actor)


def export(exporter, after):
    while rows := exporter.rows(NEXT, after=after or ""):
        for row in rows:
            yield (after := str(row["id"])), exporter.record(TagRecord, row)


def restore(restorer, records):
    sources = restorer.find("messages", (record.id for _, record in records), "id, erased")
    welcome = {source["id"] for source in sources.values() if not source["erased"]}
    return restorer.insert(INSERT, ({"id": r.id, "tag": Json(r.tag)} for _, r in records if r.id in welcome))


class TagKind(Kind):
    name = "tags"
    tables = (Table("tags"),)
    stages = (Stage("tag", derive, 100, 100_000),)
    sections = (Section("tags", str, export, {TagRecord: restore}),)

    def find_text(self, scan, after):
        rows = scan.rows(NEXT, after=after or "")
        found = Selection(messages={row["id"] for row in rows if scan.finds(row["tag"])})
        return found, str(rows[-1]["id"]) if rows else None

    def erase(self, erasure):
        erasure.rows(f"DELETE FROM backstory.tags WHERE {has_id('tags')}", erasure.selection.all_messages)


@pytest.fixture(autouse=True)
def _registered(sql, monkeypatch):
    sql(TABLE)
    registry.KINDS.append(TagKind())
    # As after a deployment, the functions start afresh.
    monkeypatch.setattr(runtime, "_handlers", {})
    yield
    registry.KINDS.pop()
    sql("DROP TABLE backstory.tags")


def tags(api):
    return sorted(record["tag"] for record in exported(api) if record["type"] == "tag")


def test_it_is_derived_exported_and_restored(admin, api):
    added = api.remember("u", "#one", "#two", "#three", "none")
    assert (api.event(added)["status"], tags(api)) == ("READY", ["eerht", "eno", "owt"])
    target = admin.new_namespace()
    records = [record | {"tag": "as exported"} if record["type"] == "tag" else record for record in exported(api)]
    assert target.restore(records=records) == {"restored": 8, "skipped": 0}
    assert tags(target) == ["as exported"] * 3
    assert copy(api, target, limit=1) == (0, 8)


@pytest.mark.parametrize("how", ["its text", "its message", "session", "pop", "actor"])
def test_it_is_erased_and_stays_away(api, how):
    word = marker()
    api.remember("v", "#kept")
    added = api.remember("u", f"#{word[::-1]}", session_id="s")
    assert leftovers.holders(word) == {"tags"}
    before = exported(api)
    {
        "its text": lambda: erase(api, {"contains": word}),
        "its message": lambda: erase(api, {"message_ids": added["message_ids"]}),
        "session": lambda: api.session_delete(actor_id="u", session_id="s"),
        "pop": lambda: api.session_pop(actor_id="u", session_id="s"),
        "actor": lambda: erase(api, {"all": True}),
    }[how]()
    api.restore(records=before)
    assert (leftovers.holders(word), remembered(api), tags(api)) == (set(), [], ["tpek"])


def test_it_is_merged(api):
    api.remember("visitor", "#one")
    api.remember("u", "#two")
    api.merge_actors(source="visitor", into="u")
    assert [record["actor_id"] for record in exported(api) if record["type"] == "tag"] == ["u", "u"]
