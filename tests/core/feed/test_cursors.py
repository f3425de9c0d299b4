"""A reader that follows the cursor misses nothing and sees nothing twice, or is told that it has."""

import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event

import httpx2
import psycopg
from psycopg.rows import dict_row

from backstory.changes import feeds, recording
from backstory_client import Client
from tests.fault_run import backlog
from tests.support import leftovers
from tests.support.api import sweep, user, wait_until
from tests.support.changes import Follower
from tests.support.stack import running_stack


def set_keys(api, *keys, actor_id="u"):
    for key in keys:
        api.profile_set(actor_id=actor_id, key=key, value=1)


def keys_of(changes):
    return "".join(change["key"] for change in changes)


def test_a_change_that_commits_late_is_not_missed_and_holds_up_no_other(api, postgres):
    set_keys(api, "a", actor_id="slow")
    feed = Follower(api)
    feed.read()
    with psycopg.connect(postgres.url, row_factory=dict_row) as slow:
        recording.record(slow, leftovers.actor_key(api, "slow"), "session.ended")
        set_keys(api, "b")
        assert feed.news("actor_id") == [("profile.set", "u")]
    assert feed.news("actor_id") == [("session.ended", "slow")]


def test_pages_filters_and_starting_points(api, monkeypatch):
    monkeypatch.setattr(feeds, "_NUMBER", feeds._NUMBER.replace(f"LIMIT {feeds._BATCH}", "LIMIT 2"))
    monkeypatch.setattr(feeds, "_BATCH", 2)
    for actor_id, key in zip("uvvvvu", "abcdef", strict=True):
        set_keys(api, key, actor_id=actor_id)
    assert keys_of(Follower(api, actor_id="u", limit=1).read()) == "af"
    changes = Follower(api, limit=4).read()
    assert keys_of(changes) == "abcdef"
    assert keys_of(api.list_changes(cursor=changes[3]["cursor"])["changes"]) == "ef"
    set_keys(api, *"ghijk")
    late = Follower(api, from_now=True)
    assert late.read() == []
    set_keys(api, "l")
    assert keys_of(late.read()) == "l"


def test_a_cursor_that_has_lost_changes_is_refused_and_an_idle_one_is_not(api, sql):
    def grow_old():
        sql(
            "UPDATE backstory.changes SET at = at - interval '8 days' WHERE actor_key = %s",
            leftovers.actor_key(api, "u"),
        )
        sweep()

    behind, idle = Follower(api), Follower(api)
    behind.read()
    set_keys(api, "a")
    idle.read()
    grow_old()
    set_keys(api, "b")
    assert keys_of(idle.read()) == keys_of(Follower(api).read()) == "b"
    assert api.call("list_changes", cursor=behind.cursor).json()["error"]["code"] == "cursor_expired"
    # No reader has seen this one when it expires.
    set_keys(api, "c")
    grow_old()
    assert "7 days" in api.refused(409, "list_changes", cursor=idle.cursor)
    assert "another namespace" in api.new_namespace().refused(409, "list_changes", cursor=behind.cursor)
    assert api.refused(400, "list_changes", cursor="nonsense").startswith("cursor:")


def test_the_feed_equals_what_happened_under_concurrent_writers_and_kills(tmp_path):
    folder, stop, followed = tmp_path / "data", Event(), []
    actors = [f"u{number}" for number in range(4)]

    def write(actor_id):
        writer = type(api)(stack.api().post, api.key, api.namespace)
        for number in count():
            with suppress(httpx2.TransportError):
                writer.call("add", actor_id=actor_id, turns=[user(f"Parcel {number} of {actor_id}.")])
                writer.call("profile_set", actor_id=actor_id, key=f"k{number % 3}", value=number)
                if number % 4 == 3:
                    writer.call("delete", actor_id=actor_id, selector={"contains": f"l {number - 3} "}, reason="x")
            if stop.wait(0.05):
                return

    def follow():
        with Client(stack.url, api.key, api.namespace) as client:
            for change in client.follow_changes(limit=7):
                if change.actor_id == "last":
                    return
                followed.append(change)

    with running_stack(folder) as stack, ThreadPoolExecutor(5) as pool:
        api = stack.api().new_namespace()
        following, writing = pool.submit(follow), [pool.submit(write, actor_id) for actor_id in actors]
        try:
            for pid_file in ("worker.pid", "api.pid", "postgres/postmaster.pid", None):
                goal = len(followed) + 25
                wait_until(lambda goal=goal: len(followed) >= goal)
                if pid_file:
                    os.kill(int((folder / pid_file).read_text().split()[0]), signal.SIGKILL)
        finally:
            stop.set()
            [writer.result() for writer in writing]
            with psycopg.connect(stack.settings["database_url"], autocommit=True) as conn:
                # The killed worker's leases would last for half a minute.
                (now,) = conn.execute("SELECT now()").fetchone()
                wait_until(lambda: backlog.skip_waits(conn, now) or not backlog.events_waiting(conn), pause=0.3)
            set_keys(api, "k", actor_id="last")
        following.result(60)

        assert [change.number for change in followed] == list(range(1, len(followed) + 1))
        for actor_id in actors:
            held, versions = set(), Counter()
            for change in (change for change in followed if change.actor_id == actor_id):
                if change.type == "turn.searchable":
                    assert held.isdisjoint(change.memory_ids)
                    held.update(change.memory_ids)
                elif change.type == "data.erased":
                    held.difference_update(change.memory_ids)
                elif change.type == "profile.set":
                    versions[change.key] += 1
            memories = api.list_memories(actor_id=actor_id, limit=1000)["memories"]
            assert set(map(str, held)) == {memory["id"] for memory in memories}
            assert versions == {each["key"]: each["version"] for each in api.profile_get(actor_id=actor_id)["entries"]}
