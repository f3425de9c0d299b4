-- One prompt that `context` gave: how it showed the session's messages through through_seq.
CREATE TABLE backstory.prompts (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor_key bigint NOT NULL,
    session_key bigint NOT NULL REFERENCES backstory.sessions ON DELETE CASCADE,
    through_seq integer NOT NULL,
    epoch integer NOT NULL,
    -- Its lines are its own and those of the session's prompts from this one on.
    lines_from_seq integer NOT NULL,
    settings json NOT NULL,
    layout json NOT NULL,
    recent_tokens integer NOT NULL,
    -- Of its blocks, to check that the next prompt begins with them. Null once anything in it has been withdrawn.
    digest bytea,
    block_count integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (session_key, through_seq)
);
CREATE INDEX ON backstory.prompts (actor_key);
ALTER TABLE backstory.prompts ALTER digest SET STATISTICS 0;

-- A line that a prompt quoted. It belongs to the actor whose text it is, which may be an included one.
CREATE TABLE backstory.prompt_lines (
    prompt_key bigint NOT NULL REFERENCES backstory.prompts ON DELETE CASCADE,
    position integer NOT NULL,
    actor_key bigint NOT NULL,
    -- Its source is a memory, a profile entry, or a session's messages through source_seq.
    memory_id uuid,
    entry_key text COLLATE "C",
    session_key bigint,
    source_seq integer,
    is_inserted boolean NOT NULL,
    body json NOT NULL,
    PRIMARY KEY (prompt_key, position)
);
CREATE INDEX ON backstory.prompt_lines (actor_key, memory_id);
ALTER TABLE backstory.prompt_lines ALTER entry_key SET STATISTICS 0;

-- Goes up whenever quoted text is withdrawn, so that a prompt which was built before that is not recorded.
ALTER TABLE backstory.actors ADD COLUMN withdrawals bigint NOT NULL DEFAULT 0;
