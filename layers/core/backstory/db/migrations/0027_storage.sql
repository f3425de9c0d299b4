-- A term's postings, many to a row. `postings` has a row for each, and only older indexes still use it.
CREATE TABLE backstory.posting_blocks (
    actor_key bigint NOT NULL,
    term integer NOT NULL,
    -- A block holds the term's entries from this batch of passages up to the next block's.
    first_batch integer NOT NULL,
    generation smallint NOT NULL,
    -- Packed as index/layout.py says.
    entries bytea NOT NULL,
    PRIMARY KEY (actor_key, term, generation, first_batch)
) WITH (autovacuum_vacuum_scale_factor = 0.02);
ALTER TABLE backstory.posting_blocks ALTER actor_key SET (n_distinct = -0.001), ALTER entries SET STATISTICS 0;

-- Passages that are written together are a batch. Erasure finds a passage's blocks by its batch's number.
ALTER TABLE backstory.indexes ADD COLUMN batches integer NOT NULL DEFAULT 0;
ALTER TABLE backstory.passages ADD COLUMN batch integer;

-- The characters of its memory's content that a passage holds, counted from 0. It has no `excerpt` then.
ALTER TABLE backstory.passages ADD COLUMN span int4range;

-- 4096 is the trait of a passage that is to get no vector.
DROP INDEX backstory.passages_unembedded;
CREATE INDEX passages_unembedded ON backstory.passages (actor_key, generation, address)
    WHERE embedding IS NULL AND traits & 4096 = 0;
