"""Reading a prompt as its model would."""

import json
import re


def text_of(prompt):
    return "\n".join(message["content"] or "" for message in prompt["messages"])


def lines_in(prompt, tag):
    blocks = re.findall(f"\n<{tag}>\n(.*?)\n</{tag}>", text_of(prompt), re.DOTALL)
    return [line for block in blocks for line in block.splitlines()]


def quoted_in(prompt, *tags):
    return [json.loads(line[line.index(': "') + 2 :]) for tag in tags for line in lines_in(prompt, tag)]


def ask(api, query, **fields):
    """The prompt for a question that opens a new session."""
    return api.context(**{"actor_id": "u", "session_id": "new", "query": query, "max_tokens": 2000} | fields)


def recalled(api, query, **fields):
    return quoted_in(ask(api, query, **fields), "standing", "memories")
