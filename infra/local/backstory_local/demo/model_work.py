"""Invented traces of a chat model: its usage, dropped facts and its prompts' dates. No operation takes them."""

from typing import Any

import psycopg
from psycopg.types.json import Json

from backstory_local.demo.records import MODEL, id_of

_USAGE = """
INSERT INTO backstory.usage (namespace_key, day, model, purpose, calls, input_tokens, output_tokens)
SELECT key, (now() AT TIME ZONE 'UTC')::date - %s, %s, %s, %s, %s, %s FROM backstory.namespaces WHERE name = %s
ON CONFLICT DO NOTHING
"""
_DROPPED = """
UPDATE backstory.events SET dropped_facts = 1, dropped_reasons = %s
WHERE id = %s AND namespace_key = (SELECT key FROM backstory.namespaces WHERE name = %s)
"""
_DATE_PROMPTS = """
UPDATE backstory.prompts p
SET created_at = (SELECT created_at FROM backstory.messages WHERE session_key = p.session_key AND seq = p.through_seq)
WHERE actor_key IN (SELECT a.key FROM backstory.actors a JOIN backstory.namespaces n ON n.key = a.namespace_key
                    WHERE n.name = %s)
"""


def write_model_work(database_url: str, namespace: str, story: dict[str, Any]) -> None:
    with psycopg.connect(database_url) as conn:
        for purpose, use in story["usage"].items():
            # It ends yesterday, so that none of it counts against a daily limit.
            for days_ago, calls in enumerate(reversed(use["calls_by_day"]), 1):
                tokens = [calls * use["input_tokens"], calls * use["output_tokens"]]
                conn.execute(_USAGE, [days_ago, MODEL, purpose, calls, *tokens, namespace])
        for event, reason in story["dropped"].items():
            conn.execute(_DROPPED, [Json({reason: 1}), id_of(event), namespace])
        conn.execute(_DATE_PROMPTS, [namespace])
