import json
import socket

import pytest

from backstory_local import gateway

TRACE = "1-6955b900-0123456789abcdef01234567"


def shares(response):
    pairs = (part.split(";dur=") for part in response.headers["server-timing"].split(", "))
    return {name: float(milliseconds) for name, milliseconds in pairs}


def test_server_timing_has_a_share_for_each_thing_waited_for(deployed, account, provider, model):
    account.put_secret("ProvidersSecret", json.dumps(provider.environment))
    api = deployed.new_namespace(model_spec={"llm": model.name})
    model.default = {"facts": []}
    api.remember("u", *(f"Turn {number} is about tea." for number in range(30)), session_id="s")
    model.default = "A summary."
    searched = shares(api.call("search", actor_id="u", query="tea"))
    assert set(searched) == {"db", "embed", "total"}
    assert 0 < searched["db"] + searched["embed"] <= searched["total"]
    assert set(shares(api.call("session_get", actor_id="u", session_id="s", limit_chars=400))) == {
        "db",
        "model",
        "total",
    }
    assert set(shares(api.call("search"))) == {"total"}
    assert set(shares(gateway.call_api("GET", "/health"))) == {"db", "total"}


@pytest.mark.parametrize(("tracing", "sampled"), [("true", 1), ("true", 0), ("false", 1)])
def test_a_sampled_trace_gets_timings_and_no_text(deployment, deployed, account, monkeypatch, tracing, sampled):
    deployed.remember("u", "I keep bees")
    monkeypatch.setitem(account.parameters, "Tracing", tracing)
    assert account.allows("search", "xray:PutTraceSegments", "*") == (tracing == "true")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as daemon:
        daemon.bind(("127.0.0.1", 0))
        deployment.from_lambda = {
            "AWS_XRAY_DAEMON_ADDRESS": f"127.0.0.1:{daemon.getsockname()[1]}",
            "_X_AMZN_TRACE_ID": f"Root={TRACE};Parent=53995c3f42cd8ad8;Sampled={sampled};Lineage=1:a:0",
        }
        deployed.search(actor_id="u", query="bees")
        daemon.sendto(b"end", daemon.getsockname())
        datagrams = list(iter(lambda: daemon.recv(65536), b"end"))
    if (tracing, sampled) != ("true", 1):
        assert datagrams == []
        return
    preamble, document = map(json.loads, datagrams[-1].splitlines())
    assert preamble == {"format": "json", "version": 1}
    assert (document["trace_id"], document["parent_id"]) == (TRACE, "53995c3f42cd8ad8")
    assert {part["name"] for part in document["subsegments"]} == {"db", "embed"}
    assert all(set(part) == {"name", "id", "start_time", "end_time"} for part in document["subsegments"])
    assert b"bees" not in datagrams[-1] and deployed.namespace.encode() not in datagrams[-1]
