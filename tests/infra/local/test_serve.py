import json
import os
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx2
import psutil
import psycopg
import pytest

from backstory_local.errors import StartupError
from backstory_local.network import listen, own_url
from backstory_local.postgres import embedded_postgres
from tests.support.api import user, wait_until
from tests.support.stack import clean_environment, running_stack


def output_of(stack):
    return stack.data_dir.with_name(f"{stack.data_dir.name}.out").read_text()


def started(stack):
    wait_until(lambda: "Press Ctrl-C" in output_of(stack))
    # The stack.json that was there at first may be one that a killed stack left.
    stack.settings = json.loads((stack.data_dir / "stack.json").read_text())
    api = stack.api()
    api.namespace = "default"
    return api


def processes_of(stack):
    supervisor = psutil.Process(stack.process.pid)
    return [supervisor, *supervisor.children(recursive=True)]


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def pid_in(path):
    return int(path.read_text().split()[0])


def held_worker(stack):
    """Suspends the worker between two transactions, since inside one it would keep an actor's lock."""
    worker = psutil.Process(pid_in(stack.data_dir / "worker.pid"))
    in_transaction = """SELECT 1 FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid()"""

    def caught_idle():
        worker.suspend()
        # Connecting takes long enough for a statement that was on its way to arrive.
        with psycopg.connect(stack.settings["database_url"]) as conn:
            busy = conn.execute(in_transaction).fetchall()
        if busy:
            worker.resume()
        return not busy

    wait_until(caught_idle)
    return worker


def remembered(api, actor_id):
    return sorted(memory["content"] for memory in api.list_memories(actor_id=actor_id)["memories"])


def refused_start(*arguments):
    command = [sys.executable, "-m", "backstory_local", *map(str, arguments)]
    result = subprocess.run(command, env=clean_environment(), capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return " ".join(result.stderr.split())


def test_the_printed_commands_remember_and_find(stack):
    started(stack)
    add, search = (line for line in output_of(stack).splitlines() if line.startswith("  curl "))

    def paste(command):
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        return json.loads(subprocess.run(command, shell=True, env=environment, capture_output=True, check=True).stdout)

    assert paste(add)["status"] == "ACCEPTED"
    assert "peanuts" in wait_until(lambda: paste(search)["results"])[0]["content"]


def test_everything_listens_on_loopback_and_asks_for_a_secret(stack):
    started(stack)
    addresses = []
    for process in processes_of(stack):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            addresses += [found.laddr for found in process.net_connections() if found.status == psutil.CONN_LISTEN]
    assert {address.ip for address in addresses} == {"127.0.0.1"}

    with httpx2.Client(trust_env=False) as client:
        assert client.post(f"{stack.url}/v1/list_namespaces", json={}).status_code == 401
        sqs = f"http://{urlsplit(stack.settings['sqs_endpoint']).netloc}"
        assert client.post(sqs, headers={"x-amz-target": "AmazonSQS.ListQueues"}, json={}).status_code == 403
        assert client.post(f"{sqs}/moto-api/reset").status_code == 403
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(stack.settings["database_url"], password="not-the-password")
    with psycopg.connect(stack.settings["database_url"]) as conn:
        assert conn.execute("SHOW listen_addresses").fetchone() == ("127.0.0.1",)
        assert conn.execute("SHOW unix_socket_directories").fetchone() == ("",)
        assert conn.execute("SELECT DISTINCT auth_method FROM pg_hba_file_rules").fetchall() == [("scram-sha-256",)]
    for path in (stack.data_dir, *stack.data_dir.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_second_stack_is_told_what_is_in_its_way(stack, tmp_path):
    assert "already running" in refused_start("--port", 0, "--data-dir", stack.data_dir)
    assert "--port" in refused_start("--port", urlsplit(stack.url).port, "--data-dir", tmp_path)
    assert (stack.data_dir / "stack.json").exists()


def test_the_host_is_an_address_and_a_wildcard_is_reached_on_loopback():
    with pytest.raises(StartupError, match="--host"):
        listen(0, "--port", "my server")
    assert [own_url(host, 1) for host in ("0.0.0.0", "::")] == ["http://127.0.0.1:1", "http://[::1]:1"]


def test_a_body_past_the_gateways_limit_is_refused(live):
    refusal = live.send("add", b" " * (11 * 1024 * 1024))
    assert (refusal.status, refusal.json()) == (413, {"message": "Request Entity Too Large"})


def test_data_outlives_crashes_and_restarts(tmp_path):
    folder = tmp_path / "data"
    with running_stack(folder, environment={"AWS_PROFILE": "the-users-own", "PGSSLMODE": "require"}) as stack:
        api = started(stack)
        api.remember("u", "first")
        for pid_file in ("worker.pid", "api.pid", "postgres/postmaster.pid"):
            os.kill(pid_in(folder / pid_file), signal.SIGKILL)
        wait_until(lambda: output_of(stack).count("stopped unexpectedly") == 3)
        api = started(stack)
        wait_until(lambda: api.call("status").status == 200)
        api.remember("u", "second")

        processes = processes_of(stack)
        stack.process.kill()
        wait_until(lambda: all(map(is_gone, processes)), seconds=30)
    assert (folder / "stack.json").exists()

    with running_stack(folder) as restarted:
        api = started(restarted)
        assert remembered(api, "u") == ["first", "second"]

        # With the worker held still, these are in the queue alone when the stack is told to stop.
        worker = held_worker(restarted)
        with closing(restarted.sqs()) as sqs:
            for text in ("third", "fourth"):
                body = json.dumps({"namespace": "default", "actor_id": "u", "turns": [user(text)]})
                queue = restarted.settings["ingest_queue_url"]
                sqs.send_message(QueueUrl=queue, MessageBody=body, MessageGroupId="u", MessageDeduplicationId=text)
        processes = processes_of(restarted)
        restarted.process.send_signal(signal.SIGINT)
        wait_until(lambda: "Storing 2 messages" in output_of(restarted))
        worker.resume()
        assert restarted.process.wait(60) == 0
        wait_until(lambda: all(map(is_gone, processes)), seconds=10)
    assert not (folder / "stack.json").exists()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(restarted.url).port))

    with (
        embedded_postgres(folder / "postgres") as postgres,
        running_stack(tmp_path / "other", "--database-url", postgres.url, "--host", "127.0.0.2") as external,
    ):
        api = started(external)
        assert [urlsplit(url).hostname for url in (external.url, external.settings["sqs_endpoint"])] == [
            "127.0.0.2",
            "127.0.0.1",
        ]
        wait_until(lambda: remembered(api, "u") == ["first", "fourth", "second", "third"])
        assert not (tmp_path / "other" / "postgres").exists()


def test_producers_messages_and_dead_letters_outlive_a_kill(tmp_path):
    folder = tmp_path / "data"

    def send(stack, text, namespace="default"):
        body = json.dumps({"namespace": namespace, "actor_id": "u", "session_id": "s", "turns": [user(text)]})
        with closing(stack.sqs()) as sqs:
            queue = stack.settings["ingest_queue_url"]
            sent = sqs.send_message(QueueUrl=queue, MessageBody=body, MessageGroupId="u", MessageDeduplicationId=text)
        return sent["MessageId"]

    def queued_text():
        text = ""
        for path in (folder / "queues").glob("*.json"):
            with suppress(FileNotFoundError):
                text += path.read_text()
        return text

    with running_stack(folder) as stack:
        api = started(stack)
        refused_id = send(stack, "refused", namespace="nowhere")
        send(stack, "first")
        wait_until(lambda: remembered(api, "u") == ["first"])
        # With the worker held still, these are in the queue alone.
        worker = held_worker(stack)
        ids = [send(stack, text) for text in ("second", "classified", "third")]
        api.delete(actor_id="u", selector={"contains": "classified"}, reason="test")
        processes = processes_of(stack)
        stack.process.kill()
        worker.kill()
        wait_until(lambda: all(map(is_gone, processes)), seconds=30)

    with running_stack(folder) as restarted:
        api = started(restarted)
        for text in ("first", "third", "fourth"):
            send(restarted, text)
        wait_until(lambda: "fourth" in remembered(api, "u"))
        history = [item["message"]["content"] for item in api.get_messages(actor_id="u", session_id="s")["messages"]]
        assert history == ["first", "second", "third", "fourth"]
        assert api.status(actor_id="u", idempotency_key=ids[0])["events"]
        wait_until(lambda: "default" not in queued_text())

    with running_stack(folder) as again, closing(again.sqs()) as sqs:
        dead = again.settings["queue_urls"]["IngestDeadLetterQueue"]
        (letter,) = sqs.receive_message(QueueUrl=dead, MessageAttributeNames=["All"])["Messages"]
        assert letter["MessageAttributes"]["OriginalMessageId"]["StringValue"] == refused_id
        sqs.delete_message(QueueUrl=dead, ReceiptHandle=letter["ReceiptHandle"])
        assert queued_text() == ""


def test_calls_that_wait_hold_up_no_others(stack, live):
    live.remember("u", "first")
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor(6) as pool, psycopg.connect(stack.settings["database_url"]) as conn:
        conn.execute(
            """SELECT FROM backstory.actors WHERE namespace_key = (SELECT key FROM backstory.namespaces WHERE name = %s)
               FOR UPDATE""",
            [live.namespace],
        )
        adds = [pool.submit(live.add, actor_id="u", turns=[user("later")]) for _ in range(6)]
        wait_until(lambda: len(conn.execute(waiting).fetchall()) >= len(adds))
        assert remembered(live, "u") == ["first"]
    assert [added.result()["status"] for added in adds] == ["ACCEPTED"] * 6
