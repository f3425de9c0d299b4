"""OpenAI's two APIs, Anthropic's Messages API and Bedrock's Converse API on loopback, streamed or not.

Each refuses input that its vendor would, and Claude's thinking is bound to its prefix. The model calls
`profile_set` when a question ends with `SAVE`, and otherwise says "Reply N".
"""

import json
import struct
import threading
import traceback
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from tests.support import claude
from tests.support.model_input import check_input

SAVE = "Please save that."
ENTRY = {"key": "pet", "value": "cat"}
_ARGUMENTS = json.dumps(ENTRY)
_FORMATS = {"completions": "chat", "responses": "responses", "messages": "anthropic"}


def messages_of(request):
    messages = request.get("messages") or request["input"]
    return [{"role": "user", "content": messages}] if isinstance(messages, str) else messages


def _without(value, *names):
    """Nulls go too, which the APIs take for absent fields."""
    if isinstance(value, dict):
        return {name: _without(one, *names) for name, one in value.items() if one is not None and name not in names}
    return [_without(one, *names) for one in value] if isinstance(value, list) else value


def _check(request, format_):
    messages = _without(messages_of(request))
    if format_ == "chat":
        check_input([{"content": None} | one for one in _without(messages, "annotations")], format_)
    elif format_ == "responses":
        if not request.get("previous_response_id"):
            check_input(messages, format_)
    else:
        check_input(messages, format_, request.get("system", []))
        claude.check_thinking(request)


def assert_prompts_grow(requests):
    """Each begins with the one before, block for block."""

    def blocks(request):
        found = [request.get("system"), request.get("instructions")]
        for message in messages_of(request):
            content = message.get("content") or []
            parts = [{"text": content}] if isinstance(content, str) else content
            found += [(message.get("role"), _without(part, "type", "annotations", "logprobs")) for part in parts]
            found += [message[name] for name in ("call_id", "tool_call_id", "output") if name in message]
        return found

    for before, after in pairwise(map(blocks, requests)):
        assert after[: len(before)] == before


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat(request, text, call_id):
    function = {"name": "profile_set", "arguments": _ARGUMENTS}
    call = {"id": call_id, "type": "function", "function": function}
    message = {"role": "assistant", "content": text, "refusal": None} | ({} if text else {"tool_calls": [call]})
    head, end = {"id": call_id, "created": 1, "model": "m"}, {"finish_reason": "stop" if text else "tool_calls"}
    deltas = [{"role": "assistant", "content": half} for half in _halves(text)] if text else []
    if not text:
        deltas = [{"role": "assistant", "tool_calls": [call | {"index": 0, "function": function | {"arguments": ""}}]}]
        deltas += [{"tool_calls": [{"index": 0, "function": {"arguments": half}}]} for half in _halves(_ARGUMENTS)]
    choices = [*({"delta": delta, "finish_reason": None} for delta in deltas), {"delta": {}} | end]
    events = [head | {"object": "chat.completion.chunk", "choices": [{"index": 0} | one]} for one in choices]
    return head | {"object": "chat.completion", "choices": [{"index": 0, "message": message} | end]}, events


def _responses(request, text, call_id):
    part = {"type": "output_text", "text": text, "annotations": []}
    item = {"type": "message", "role": "assistant", "content": [part]}
    if not text:
        item = {"type": "function_call", "call_id": call_id, "name": "profile_set", "arguments": _ARGUMENTS}
    item |= {"id": f"item_{call_id}", "status": "completed"}
    thought = {"type": "reasoning", "id": f"rs_{call_id}", "summary": [], "encrypted_content": "c2VhbGVk"}
    answer = {"id": f"resp_{call_id}", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    events = [{"type": "response.created", "response": answer | {"status": "in_progress", "output": []}}]
    at = {"output_index": 1, "item_id": item["id"], "content_index": 0}
    for index, one in enumerate((thought, item)):
        empty = one | {name: type(one[name])() for name in ("content", "arguments") if name in one}
        events.append({"type": "response.output_item.added", "output_index": index, "item": empty})
        if one is item and text:
            events.append({"type": "response.content_part.added", "part": part | {"text": ""}} | at)
            events += [
                {"type": "response.output_text.delta", "delta": half, "logprobs": []} | at for half in _halves(text)
            ]
        elif one is item:
            events.append({"type": "response.function_call_arguments.delta", "delta": _ARGUMENTS} | at)
        events.append({"type": "response.output_item.done", "output_index": index, "item": one})
    answer["output"] = [thought, item]
    events.append({"type": "response.completed", "response": answer})
    return answer, [event | {"sequence_number": number} for number, event in enumerate(events)]


def _anthropic(request, text, call_id):
    thought = {"type": "thinking", "thinking": "Hm", "signature": claude.thinking(request)}
    thinking = [
        {"type": "thinking_delta", "thinking": "Hm"},
        {"type": "signature_delta", "signature": thought["signature"]},
    ]
    call = {"type": "tool_use", "id": call_id, "name": "profile_set", "input": ENTRY}
    block, start = call, call | {"input": {}}
    deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(_ARGUMENTS)]
    if text:
        block, start = {"type": "text", "text": text}, {"type": "text", "text": ""}
        deltas = [{"type": "text_delta", "text": half} for half in _halves(text)]
    usage, end = {"input_tokens": 1, "output_tokens": 1}, {"stop_reason": "end_turn" if text else "tool_use"}
    answer = {"type": "message", "id": f"msg_{call_id}", "role": "assistant", "model": "m", "usage": usage}
    events = [{"type": "message_start", "message": answer | {"content": []}}]
    for index, (first, more) in enumerate([(thought | {"thinking": "", "signature": ""}, thinking), (start, deltas)]):
        events.append({"type": "content_block_start", "index": index, "content_block": first})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in more]
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": end, "usage": usage}, {"type": "message_stop"}]
    return answer | end | {"content": [thought, block]}, events


def _bedrock(request, text, call_id):
    thought = {"text": "Hm", "signature": claude.thinking(request)}
    call = {"toolUseId": call_id, "name": "profile_set"}
    content = [
        {"reasoningContent": {"reasoningText": thought}},
        {"text": text} if text else {"toolUse": call | {"input": ENTRY}},
    ]
    end = {"stopReason": "end_turn" if text else "tool_use"}
    totals = {"usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}, "metrics": {"latencyMs": 1}}

    def event(kind, index, **fields):
        return {f"contentBlock{kind}": {"contentBlockIndex": index, **fields}}

    events = [{"messageStart": {"role": "assistant"}}]
    events += [
        *(event("Delta", 0, delta={"reasoningContent": dict([one])}) for one in thought.items()),
        event("Stop", 0),
    ]
    events += [] if text else [event("Start", 1, start={"toolUse": call})]
    for half in _halves(text or _ARGUMENTS):
        events.append(event("Delta", 1, delta={"text": half} if text else {"toolUse": {"input": half}}))
    events += [event("Stop", 1), {"messageStop": end}, {"metadata": totals}]
    return {"output": {"message": {"role": "assistant", "content": content}}} | end | totals, events


_REPLIES = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "bedrock": _bedrock}


def _aws_frame(event):
    ((kind, payload),) = event.items()
    fields = {b":event-type": kind.encode(), b":message-type": b"event"}
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(text)) + text for name, text in fields.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return frame + struct.pack(">I", zlib.crc32(frame))


def _server_sent(event):
    return ((f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n").encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["content-length"]))), self.server
        server.requests.append(request)
        operation = self.path.partition("?")[0].rpartition("/")[2]
        format_ = _FORMATS.get(operation, "bedrock")
        try:
            _check(request, format_)
        except (AssertionError, ValueError):
            reason = f"{traceback.format_exc()}\n{request}"
            return self._send(400, "application/json", json.dumps({"message": reason}).encode())
        last, number = messages_of(request)[-1], len(server.requests)
        saves = SAVE in str(last.get("content"))[-len(SAVE) - 25 :] and last.get("role") == "user"
        answer, events = _REPLIES[format_](request, None if saves else f"Reply {number}", f"call_{number}")
        events = events[: len(events) // 2] if server.breaks_off else events
        if operation == "converse-stream":
            self._send(200, "application/vnd.amazon.eventstream", b"".join(map(_aws_frame, events)))
        elif request.get("stream"):
            self._send(200, "text/event-stream", b"".join(map(_server_sent, events)))
        else:
            self._send(200, "application/json", json.dumps(answer).encode())

    def _send(self, status, content_type, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format, *args):
        pass


@contextmanager
def vendor_apis():
    """`environment` points the SDKs at it. With `breaks_off`, a stream ends halfway."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        url, server.requests, server.breaks_off = f"http://127.0.0.1:{server.server_port}", [], False
        server.environment = {
            "OPENAI_BASE_URL": url,
            "OPENAI_API_KEY": "test",
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "test",
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
