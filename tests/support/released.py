"""Opens what a release left in tests/guarantees/released with today's code."""

import json
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from backstory.db import connection, migrate
from backstory_local import gateway
from tests.support import leftovers
from tests.support.api import Api, process
from tests.support.erasing import everything, exported

MIGRATIONS = Path(migrate.__file__).with_name("migrations")
RECORD_TYPES = {"session", "event", "message", "fact", "summary", "handoff", "profile_entry"}


class Release:
    def __init__(self, schema):
        self.folder = Path(__file__).parents[1] / "guarantees/released" / schema
        self.notes = json.loads(self.text("notes.json"))
        self.digests = dict(line.split()[::-1] for line in self.text("migrations.sha256").splitlines())

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def lines(self, name):
        return [json.loads(line) for line in self.text(f"{name}.jsonl").splitlines()]

    @contextmanager
    def upgraded(self, admin, postgres, *namespaces, prepare=""):
        """The admin key in each namespace, by name, while the handlers use a freshly upgraded database.

        `prepare` is SQL that runs before the upgrade.
        """
        # What other tests left in the queues belongs to the shared database.
        process()
        name = f"released_{uuid.uuid4().hex}"
        url = make_conninfo(postgres.url, dbname=name)
        with psycopg.connect(postgres.url, autocommit=True) as server, pytest.MonkeyPatch.context() as patch:
            server.execute(f"CREATE DATABASE {name}")
            try:
                self._load(url, prepare)
                migrate.migrate(url)
                patch.setenv("BACKSTORY_DATABASE_URL", url)
                connection.close()
                gateway.forget_authorizations()
                yield {namespace: Api(admin.post, admin.key, namespace) for namespace in namespaces}
                process()
            finally:
                connection.close()
                gateway.forget_authorizations()
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def assert_nothing_erased_is_held(self, apis):
        words, text = self.notes["erased_words"], json.dumps(all_records(apis), ensure_ascii=False)
        assert [word for word in words if word in text] == []
        holders = leftovers.holders(*(word.lower() for word in words if word.isascii()), "brahim")
        assert not holders, holders

    def _load(self, url, prepare):
        *tables, sequences = self.text("database.sql").split("\\.\n\n")
        with psycopg.connect(url) as conn:
            conn.execute(
                """CREATE SCHEMA backstory;
                   CREATE TABLE backstory.migrations (
                       name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
            )
            for name in self.digests:
                conn.execute((MIGRATIONS / name).read_bytes())
            conn.execute("DELETE FROM backstory.installation")
            for table in tables:
                statement, _, rows = table.partition("\n")
                with conn.cursor().copy(statement) as copy:
                    copy.write(rows)
            conn.execute(sequences + prepare)


def cut_to(old, new):
    """`new`, without the fields that `old` does not have. What a caller stored is compared whole."""
    if isinstance(old, dict) and isinstance(new, dict):
        whole = ("message", "metadata", "value")
        return {key: new[key] if key in whole else cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [*map(cut_to, old, new), *new[len(old) :]]
    return new


def in_any_format(records):
    known = [record | {"version": None} for record in records if record["type"] in RECORD_TYPES]
    messages = [record for record in known if record["type"] == "message"]
    documents = {m[field]: m["message"].get("document_id", "") for m in messages for field in ("id", "event_id")}
    # Releases differ in where they put documents.
    return sorted(known, key=lambda record: (record["actor_id"], documents.get(record.get("id"), "")))


def remembered_then(api, actor_id):
    """Without tools' results, which no release remembered."""
    memories = everything(api, "list_memories", "memories", actor_id=actor_id, include_history=True)
    return sorted(memory["content"] for memory in memories if memory["role"] != "tool")


def assert_reads_the_same(api, reads):
    for read in reads:
        asked = (read["operation"], read["request"])
        response = api.send(read["operation"], json.dumps(read["request"]).encode())
        assert response.status == read["status"], (asked, response.body[:300])
        old, new = read["answer"], response.json()
        if old is None:
            continue
        if read["operation"] == "search":
            # Releases rank near-equals differently, so the old first result has to be among the first three.
            new["results"] = [one for one in new["results"][:3] if cut_to(old["results"], [one]) == old["results"]][:1]
        if read["operation"] == "list_memories":
            new["memories"] = [memory for memory in new["memories"] if memory["role"] != "tool"]
        if read["operation"] == "export":
            old, new = in_any_format(old["records"]), in_any_format(new["records"])
        assert cut_to(old, new) == old, asked


def all_records(apis):
    return {name: exported(api) for name, api in apis.items()}
