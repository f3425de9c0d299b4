"""Claude's rule for thinking blocks: each is signed with all that came before it, and refused after anything else.

It takes the requests of the Messages API and of Converse. Cache marks are no part of a prefix. Thinking may be taken
out from the start or from the end, but not from between other blocks.
"""

import hashlib
import json


def thinking(request):
    """The signature of a thinking block that answers this request."""
    *_, (_, signature) = _prefixes(request)
    return signature


def check_thinking(request):
    is_first = True
    for given, expected in _prefixes(request):
        if given is not None:
            assert given.split(".")[0] == expected.split(".")[0], "The block is bound to a different conversation"
            assert is_first or given == expected, "A thinking block between others is missing"
            is_first = False


def _prefixes(request):
    """Each thinking block's signature and the one that it should have, and then the one for a new block."""
    tools = request.get("tools") or request.get("toolConfig", {}).get("tools") or []
    prefix = hashlib.sha256(_plain([list(_blocks(request.get("system") or [])), list(_blocks(tools))]))
    previous = ""
    for message in request["messages"]:
        for block in _blocks(message["content"]):
            if signature := _signature(block):
                yield signature, _signed(prefix, previous)
                previous = signature
            else:
                prefix.update(_plain([message["role"], block]))
    yield None, _signed(prefix, previous)


def _signed(prefix, previous):
    return f"{prefix.hexdigest()[:16]}.{hashlib.sha256(previous.encode()).hexdigest()[:8]}"


def _signature(block):
    return block.get("signature") or block.get("reasoningContent", {}).get("reasoningText", {}).get("signature")


def _blocks(content):
    for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        if "cachePoint" not in block:
            yield {name: value for name, value in block.items() if name != "cache_control" and value is not None}


def _plain(value):
    return json.dumps(value, sort_keys=True).encode()
