-- A merge that outlasted its call. Its source is hidden and its target closed until the row goes.
-- There are no foreign keys: either actor may be erased meanwhile, and the merge then clears out what is left.
CREATE TABLE backstory.merges (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace_key bigint NOT NULL,
    source_key bigint NOT NULL,
    source_hash bytea NOT NULL,
    into_key bigint NOT NULL UNIQUE,
    progress json NOT NULL
);

-- Left on the source of a merge: its older exports are turned away, and its producers' late messages are not.
ALTER TABLE backstory.barriers ADD COLUMN restores_only boolean NOT NULL DEFAULT false;
