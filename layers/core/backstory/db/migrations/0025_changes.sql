-- A change holds ids. The names of its actor, session, document and profile entry are looked up as it is read,
-- so erasing any of them takes its name out of the feed.
CREATE TABLE backstory.changes (
    key bigint GENERATED ALWAYS AS IDENTITY,
    namespace_key bigint NOT NULL,
    -- Its place in the namespace's feed, given after it has committed.
    number bigint,
    type text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Null in the notice of an erased actor or namespace.
    actor_key bigint,
    -- The actor that was erased, or merged into `actor_key`. Only the latter has an id.
    gone_hash bytea,
    gone_actor_id text,
    -- The actor that it happened to, if a merge has since moved it to `actor_key`.
    first_hash bytea,
    deletion_id uuid,
    event_id uuid,
    session_key bigint,
    entry_id uuid,
    memory_ids uuid[],
    message_ids uuid[]
) WITH (autovacuum_vacuum_scale_factor = 0.02);
ALTER TABLE backstory.changes ALTER gone_actor_id SET STATISTICS 0;
CREATE UNIQUE INDEX changes_in_order ON backstory.changes (namespace_key, number) WHERE number IS NOT NULL;
CREATE INDEX changes_unnumbered ON backstory.changes (namespace_key, key) WHERE number IS NULL;
CREATE INDEX ON backstory.changes (actor_key, number);
CREATE INDEX ON backstory.changes (gone_hash) WHERE gone_hash IS NOT NULL;
CREATE INDEX ON backstory.changes (at);

-- It has no foreign key, so that the deletion of a namespace can still be published.
CREATE TABLE backstory.feeds (
    namespace_key bigint PRIMARY KEY,
    last_number bigint NOT NULL DEFAULT 0,
    expired_through bigint NOT NULL DEFAULT 0,
    published_through bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);

-- The highest `number` among the event's memories that the feed has called searchable.
ALTER TABLE backstory.events ADD COLUMN announced_through bigint NOT NULL DEFAULT 0;

ALTER TABLE backstory.profile_entries ADD COLUMN entry_id uuid NOT NULL DEFAULT gen_random_uuid();
CREATE INDEX ON backstory.profile_entries (entry_id);

ALTER TABLE backstory.api_keys ADD COLUMN may_search_actors boolean NOT NULL DEFAULT false;
