import json
import signal
import subprocess
import sys

from backstory_client import AsyncClient


def test_the_iterator_stops_at_the_end_and_the_follower_waits(client, loop):
    for key in "abc":
        client.profile_set(actor_id="u", key=key, value=1)
    first, *rest = client.iter_changes(limit=2)
    assert [change.key for change in rest] == ["b", "c"]

    async def follow():
        async with AsyncClient() as other:
            changes = other.follow_changes(cursor=first.cursor)
            keys = [(await anext(changes)).key for _ in rest]
            await other.profile_set(actor_id="u", key="d", value=1)
            return [*keys, (await anext(changes)).key]

    assert loop.run(follow()) == ["b", "c", "d"]


def test_the_command_prints_each_change_as_it_comes(client, cli):
    client.profile_set(actor_id="u", key="drink", value="tea")
    assert "profile.set  u  drink" in cli("changes").stdout
    command = [sys.executable, "-m", "backstory_client.cli", "changes", "--follow", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["key"] == "drink"
            client.session_end(actor_id="u", session_id="s")
            assert json.loads(process.stdout.readline())["type"] == "session.ended"
        finally:
            process.send_signal(signal.SIGTERM)
