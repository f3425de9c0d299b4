-- Recognises a repeat of a call of `add`. It outlives an erasure, and tells nothing to whoever does not know the
-- actor's id, the idempotency key and the whole call. `digests` are those of the call's messages, in order.
CREATE FUNCTION backstory.replay_seal(
    actor_id text, idempotency_key text, session_id text, agent_id text, metadata json, digests bytea
) RETURNS bytea LANGUAGE sql STABLE
RETURN backstory.keyed_hash(actor_id, idempotency_key, coalesce(session_id, ''), coalesce(agent_id, ''),
                            coalesce(backstory.comparable(metadata)::text, ''), encode(digests, 'hex'));

ALTER TABLE backstory.events ADD COLUMN replay_seal bytea;

UPDATE backstory.events e
SET replay_seal = backstory.replay_seal(
    a.actor_id, e.idempotency_key, e.session_id, e.agent_id, e.metadata,
    (SELECT string_agg(digest, '' ORDER BY number) FROM backstory.messages WHERE actor_key = a.key AND event_id = e.id))
FROM backstory.actors a
WHERE a.key = e.actor_key AND e.idempotency_key IS NOT NULL;

ALTER TABLE backstory.sessions ADD COLUMN cleared_at timestamptz;

-- A placeholder could be larger than any turn, and then no response could hold it.
WITH shrunk AS (
    UPDATE backstory.messages m
    SET body = '{"role":"assistant","content":"[erased]"}', size_bytes = 41, chars = 8
    FROM (SELECT ctid, chars FROM backstory.messages WHERE erased AND size_bytes > 1048576) AS large
    WHERE m.ctid = large.ctid
    RETURNING session_key, seq, large.chars - m.chars AS lost_chars
)
UPDATE backstory.sessions s
SET chars = chars - coalesce((SELECT sum(lost_chars) FROM shrunk WHERE session_key = s.key AND seq > s.cleared_through_seq), 0)
WHERE key IN (SELECT session_key FROM shrunk);
