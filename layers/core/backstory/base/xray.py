"""Adds an invocation's timings to the X-Ray trace that Lambda has begun.

This speaks to Lambda's daemon directly. The tracing SDKs record statements and error messages, which can hold text.
"""

import json
import secrets
import socket

from backstory.base import settings
from backstory.base.observability import log_failure
from backstory.base.timing import Timings

_PREAMBLE = '{"format":"json","version":1}\n'


def send(timings: Timings) -> None:
    if not (trace := settings.sampled_trace()) or not (daemon := settings.xray_daemon()):
        return
    document = _subsegment("backstory", timings.started_at, timings.elapsed()) | {
        "type": "subsegment",
        "trace_id": trace["Root"],
        "parent_id": trace["Parent"],
        "annotations": {f"{service}_ms": round(seconds * 1000, 1) for service, seconds in timings.totals.items()},
        "subsegments": [_subsegment(*wait) for wait in timings.waits],
    }
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            sender.sendto((_PREAMBLE + json.dumps(document, separators=(",", ":"))).encode(), daemon)
    except OSError as error:
        log_failure("Trace not sent", error)


def _subsegment(name: str, started_at: float, seconds: float) -> dict[str, object]:
    return {"name": name, "id": secrets.token_hex(8), "start_time": started_at, "end_time": started_at + seconds}
