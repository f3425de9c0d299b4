-- A tool's result is a turn of the role `tool`, whose `name` is the tool's. It quotes the arguments of this message.
ALTER TABLE backstory.memories ADD COLUMN call_message_id uuid;
CREATE INDEX memories_by_call ON backstory.memories (actor_key, call_message_id) WHERE call_message_id IS NOT NULL;
CREATE INDEX memories_results ON backstory.memories (actor_key, number) WHERE kind = 'turn' AND role = 'tool';

-- Actors whose stored results have yet to be brought in line with their namespace's `tools`.
CREATE TABLE backstory.result_reviews (
    actor_key bigint PRIMARY KEY REFERENCES backstory.actors,
    -- The number of the last event that is done.
    after_event bigint NOT NULL DEFAULT 0
);
INSERT INTO backstory.result_reviews (actor_key) SELECT key FROM backstory.actors WHERE actor_id IS NOT NULL;
