-- What `history` needs to recognise a stored message. An older row has no fingerprint until it is first compared.
ALTER TABLE backstory.messages
    ADD COLUMN fingerprint bigint,
    -- Hashes of the application's id for the message, and of its id for the message before.
    ADD COLUMN tracking bigint,
    ADD COLUMN follows bigint,
    -- True once the message has been in an application's history, which may then take it back.
    ADD COLUMN is_held boolean NOT NULL DEFAULT false,
    ALTER fingerprint SET STATISTICS 0, ALTER tracking SET STATISTICS 0, ALTER follows SET STATISTICS 0;

-- Goes up when a message leaves the history or moves, which makes earlier history cursors stale.
ALTER TABLE backstory.sessions ADD COLUMN rewrites integer NOT NULL DEFAULT 0;

-- Keyed hashes of erased and undone messages, so that an application's copy is not stored again.
CREATE TABLE backstory.removed_turns (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    actor_hash bytea NOT NULL,
    message_id uuid NOT NULL,
    text_hash bigint NOT NULL,
    session_hash bigint NOT NULL,
    tracking_hash bigint,
    seq integer,
    occurred_at timestamptz NOT NULL,
    is_erased boolean NOT NULL,
    undone_at timestamptz,
    removed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (namespace_key, actor_hash, message_id)
);
CREATE INDEX ON backstory.removed_turns (namespace_key, actor_hash, text_hash);
CREATE INDEX ON backstory.removed_turns (namespace_key, tracking_hash) WHERE tracking_hash IS NOT NULL;
ALTER TABLE backstory.removed_turns
    ALTER text_hash SET STATISTICS 0, ALTER session_hash SET STATISTICS 0, ALTER tracking_hash SET STATISTICS 0;

-- After a merge, an application may go on under either id, so each of the two knows what the other has removed.
CREATE TABLE backstory.merged_actors (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    source_hash bytea NOT NULL,
    into_hash bytea NOT NULL,
    -- The keys of their barriers.
    source_seal bytea NOT NULL,
    into_seal bytea NOT NULL,
    PRIMARY KEY (namespace_key, source_hash, into_hash)
);
CREATE INDEX ON backstory.merged_actors (namespace_key, into_hash);
ALTER TABLE backstory.merged_actors ALTER source_seal SET STATISTICS 0, ALTER into_seal SET STATISTICS 0;

-- A large tool result as a prompt shows it once it is old, so that the whole need not be read. Older rows have none.
ALTER TABLE backstory.messages ADD COLUMN stub json;

-- An import looks for a file's turns among all that the actor holds or has lost.
CREATE INDEX messages_alike ON backstory.messages (actor_key, fingerprint);
CREATE INDEX messages_erased ON backstory.messages (session_key) WHERE erased;
CREATE INDEX events_erased ON backstory.events (actor_key, created_at) WHERE erased;
CREATE INDEX sessions_by_name ON backstory.sessions (actor_key, session_id COLLATE "C");
CREATE INDEX ON backstory.removed_turns (namespace_key, actor_hash, session_hash, seq);
CREATE INDEX ON backstory.removed_turns (namespace_key, actor_hash, occurred_at);
