-- Work that is waiting or running. `subject` is the key of what it is about: for most tasks, an actor.
CREATE TABLE backstory.jobs (
    task text COLLATE "C" NOT NULL,
    subject bigint NOT NULL,
    namespace_key bigint NOT NULL,
    -- The hosted model that the job waits for. Null if it needs none.
    model text,
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    lease_token uuid,
    lease_expires_at timestamptz,
    -- Slices that have failed in a row, and the reason for the last.
    failures integer NOT NULL DEFAULT 0,
    error text,
    PRIMARY KEY (task, subject)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);
CREATE INDEX jobs_in_turn ON backstory.jobs (namespace_key, task, due_at);
CREATE INDEX jobs_calling ON backstory.jobs (lease_expires_at) WHERE model IS NOT NULL AND lease_token IS NOT NULL;

-- A model whose last calls for a namespace failed. The row goes with the next call that succeeds.
CREATE TABLE backstory.breakers (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    model text NOT NULL,
    failures integer NOT NULL,
    timed_out boolean NOT NULL,
    -- Null while the failures are too few to stop calls.
    open_until timestamptz,
    PRIMARY KEY (namespace_key, model)
);

-- Stages are named by the registered kinds.
ALTER TABLE backstory.events DROP CONSTRAINT events_stage_check;

-- An actor has one index that serves, and one more while it is rebuilt.
CREATE TABLE backstory.indexes (
    actor_key bigint NOT NULL REFERENCES backstory.actors ON DELETE CASCADE,
    generation smallint NOT NULL,
    state text NOT NULL CHECK (state IN ('serving', 'building', 'retired')),
    retired_at timestamptz,
    -- What made it: the version of the code, the stemmer's language and the embedding model.
    version integer NOT NULL,
    language text NOT NULL,
    model text NOT NULL,
    -- Both are fixed by its first vectors. The second is the cosine that the model gives to unrelated texts.
    dimensions integer,
    unrelated_similarity real NOT NULL DEFAULT 0,
    -- While it is built, passages that occurred from this time on get new vectors, even from the same model.
    embed_since timestamptz,
    -- Where indexing goes on: a memory's number, and a character of its content.
    next_number bigint NOT NULL DEFAULT 0,
    next_offset integer NOT NULL DEFAULT 0,
    passages integer NOT NULL DEFAULT 0,
    fact_passages integer NOT NULL DEFAULT 0,
    length bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (actor_key, generation)
) WITH (fillfactor = 70);
CREATE INDEX ON backstory.indexes (version);
CREATE INDEX ON backstory.indexes (retired_at) WHERE retired_at IS NOT NULL;

CREATE INDEX memories_in_order ON backstory.memories (actor_key, number) INCLUDE (id, event_id);

INSERT INTO backstory.indexes (actor_key, generation, state, version, language, model, dimensions,
                               unrelated_similarity, next_number, passages, fact_passages, length)
SELECT a.key, 0, 'serving', 0, backstory.comparable(n.config) ->> 'language',
       backstory.comparable(n.config) #>> '{model_spec,embedding}', n.embedding_dimensions, n.unrelated_similarity,
       (SELECT coalesce(max(number), 0) + 1 FROM backstory.memories WHERE actor_key = a.key),
       totals.passages, totals.fact_passages, totals.length
FROM (SELECT actor_key, sum(passages) AS passages, sum(fact_passages) AS fact_passages, sum(length) AS length
      FROM backstory.speakers GROUP BY actor_key) AS totals
JOIN backstory.actors a ON a.key = totals.actor_key AND a.actor_id IS NOT NULL
JOIN backstory.namespaces n ON n.key = a.namespace_key AND n.name IS NOT NULL;

-- Speakers are shared by an actor's indexes, and count their passages in all of them.
ALTER TABLE backstory.speakers ALTER fact_passages SET DEFAULT 0, ALTER length SET DEFAULT 0;

ALTER TABLE backstory.passages ADD COLUMN generation smallint NOT NULL DEFAULT 0,
    DROP CONSTRAINT passages_pkey, ADD PRIMARY KEY (actor_key, generation, address);
DROP INDEX backstory.passages_signs;
CREATE INDEX passages_signs ON backstory.passages (actor_key, generation)
    INCLUDE (address, occurred_at, memory_id, speaker, traits, signs) WHERE signs IS NOT NULL;
CREATE INDEX passages_unembedded ON backstory.passages (actor_key, generation, address) WHERE embedding IS NULL;

ALTER TABLE backstory.postings ADD COLUMN generation smallint NOT NULL DEFAULT 0,
    DROP CONSTRAINT postings_pkey, ADD PRIMARY KEY (actor_key, term, generation, entry);

-- A call of `reprocess`, or a change to a namespace, that has yet to reach every actor.
CREATE TABLE backstory.reprocessings (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    stages json NOT NULL,
    since timestamptz,
    -- The keys of the actors that are left.
    next_actor bigint NOT NULL,
    last_actor bigint NOT NULL
);
