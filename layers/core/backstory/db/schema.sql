-- The whole schema, for reading. Databases are made by migrations/, and tests/core/db/test_schema.py checks that the
-- two agree. docs/architecture.md says which package owns each table.
--
-- Columns named `key` are internal. Columns named `id` are what callers see, and survive export and restore.
-- Users' free text is kept in `json` columns, since `text` and `jsonb` refuse NUL and lone surrogates.
-- Settings that steer the planner and ANALYZE are together at the end.

CREATE EXTENSION IF NOT EXISTS vector;
CREATE SCHEMA backstory;

------------------------------------------------------------------------------------------------------------------------
-- The installation

CREATE TABLE backstory.migrations (
    name text PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);

-- One row, with the random key of `keyed_hash`.
CREATE TABLE backstory.installation (hash_key bytea NOT NULL);

-- Lets an identifier be recognised again after it has been erased. Null if any part is null.
CREATE FUNCTION backstory.keyed_hash(VARIADIC parts text[]) RETURNS bytea LANGUAGE sql STABLE
RETURN (
    SELECT sha256(hash_key || sha256(hash_key || convert_to(to_json(parts)::text, 'UTF8')))
    FROM backstory.installation
    WHERE array_position(parts, NULL) IS NULL
);

-- JSON as jsonb, which can be compared. NUL and lone surrogates, which jsonb refuses, are spelt out after U+FFFF.
CREATE FUNCTION backstory.comparable(value json) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT
RETURN regexp_replace(replace(value::text, '\\', '\u005c'), '\\u(0000|d[89a-f]..)', '\\uffff\1', 'g')::jsonb;

-- Recognises a repeat of a call of `add`. It outlives an erasure, and tells nothing to whoever does not know the
-- actor's id, the idempotency key and the whole call. `digests` are those of the call's messages, in order.
CREATE FUNCTION backstory.replay_seal(
    actor_id text, idempotency_key text, session_id text, agent_id text, metadata json, digests bytea
) RETURNS bytea LANGUAGE sql STABLE
RETURN backstory.keyed_hash(actor_id, idempotency_key, coalesce(session_id, ''), coalesce(agent_id, ''),
                            coalesce(backstory.comparable(metadata)::text, ''), encode(digests, 'hex'));

------------------------------------------------------------------------------------------------------------------------
-- Namespaces, keys and actors

CREATE TABLE backstory.namespaces (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    -- Null once the namespace is deleted, which hides everything in it at once.
    name text COLLATE "C" UNIQUE,
    config json NOT NULL,
    -- Lets the namespace of a JWT be found without parsing every namespace's configuration.
    auth jsonb GENERATED ALWAYS AS (backstory.comparable(config) -> 'auth') STORED,
    state text NOT NULL DEFAULT 'ACTIVE' CHECK (state IN ('ACTIVE', 'INACTIVE')),
    -- A day on which the namespace used up `limits.tokens_per_day`. While that is today, it calls no hosted model.
    limit_reached_on date,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    -- Nothing reads these two. Every call to release 0.2.0 runs a prepared `SELECT *` of this table, which would
    -- fail during an upgrade if the columns changed, so they can go only in the release after 0.3.0.
    embedding_dimensions integer,
    unrelated_similarity real NOT NULL DEFAULT 0
);
CREATE INDEX ON backstory.namespaces (limit_reached_on) WHERE limit_reached_on IS NOT NULL;

CREATE TABLE backstory.api_keys (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    secret_hash bytea NOT NULL UNIQUE,
    role text NOT NULL CHECK (role IN ('read', 'write')),
    -- Set if the key is bound to one actor.
    actor_id text,
    -- The other actors that a bound key may name in `include`.
    may_include text[] NOT NULL DEFAULT '{}',
    may_search_actors boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE INDEX ON backstory.api_keys (namespace_key, created_at, id);

-- All of an actor's data is reached through this row, and every write to that data locks it first.
CREATE TABLE backstory.actors (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces,
    -- Null once the actor is erased, which hides its data at once. If the actor returns, it gets a new row.
    actor_id text COLLATE "C",
    -- keyed_hash(namespace, actor_id), by which the tables that outlive an actor name it.
    actor_hash bytea NOT NULL,
    last_activity_at timestamptz NOT NULL DEFAULT now(),
    -- True during a deletion or merge that spans several transactions. Nothing else may touch the actor meanwhile.
    erasing boolean NOT NULL DEFAULT false,
    -- Goes up whenever quoted text is withdrawn, so that a prompt which was built before that is not recorded.
    withdrawals bigint NOT NULL DEFAULT 0,
    UNIQUE (namespace_key, actor_id)
) WITH (fillfactor = 70);
CREATE INDEX ON backstory.actors (namespace_key, actor_hash);

-- Calls to hosted models, by UTC day. It names no actor and holds no text, so erasing an actor leaves it as it is.
CREATE TABLE backstory.usage (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    day date NOT NULL,
    model text COLLATE "C" NOT NULL,
    purpose text COLLATE "C" NOT NULL,
    calls bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (namespace_key, day, model, purpose)
) WITH (fillfactor = 70);

------------------------------------------------------------------------------------------------------------------------
-- Background work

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
    -- How many slices have failed in a row, and the reason for the last.
    failures integer NOT NULL DEFAULT 0,
    error text,
    PRIMARY KEY (task, subject)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);
CREATE INDEX jobs_in_turn ON backstory.jobs (namespace_key, task, due_at);
CREATE INDEX jobs_calling ON backstory.jobs (lease_expires_at) WHERE model IS NOT NULL AND lease_token IS NOT NULL;

-- A model whose last calls for a namespace failed. The next call that is answered deletes the row.
CREATE TABLE backstory.breakers (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    model text NOT NULL,
    failures integer NOT NULL,
    timed_out boolean NOT NULL,
    -- Null while the failures are too few to stop calls.
    open_until timestamptz,
    PRIMARY KEY (namespace_key, model)
);

-- A call of `reprocess`, or a change to a namespace, that has yet to reach every actor.
CREATE TABLE backstory.reprocessings (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    stages json NOT NULL,
    since timestamptz,
    -- The range of keys of the actors that are left.
    next_actor bigint NOT NULL,
    last_actor bigint NOT NULL
);

------------------------------------------------------------------------------------------------------------------------
-- History

-- One call of `add`, and its progress through the processor.
CREATE TABLE backstory.events (
    actor_key bigint NOT NULL REFERENCES backstory.actors,
    id uuid NOT NULL,
    namespace_key bigint NOT NULL,
    -- Taken under the actor's lock, so it gives each actor's order of arrival.
    number bigint GENERATED ALWAYS AS IDENTITY,
    session_id text,
    agent_id text,
    metadata json,
    comparable_metadata jsonb GENERATED ALWAYS AS (backstory.comparable(metadata)) STORED,
    size_bytes integer NOT NULL DEFAULT 0,
    erased boolean NOT NULL DEFAULT false,

    -- A repeat is found by the key's hash, and compared by `replay_seal`. Only those two outlive an erasure.
    idempotency_key text,
    idempotency_hash bytea,
    replay_seal bytea,
    -- How release 0.1.0 compared a repeat. Null in later events, and once any of the event's text is erased.
    body_digest bytea,

    status text NOT NULL DEFAULT 'ACCEPTED'
        CHECK (status IN ('ACCEPTED', 'PROCESSING', 'READY', 'SKIPPED', 'FAILED')),
    -- The stage that is next, or that failed. Null when there is nothing left to do. Kinds name their stages.
    stage text DEFAULT 'index',
    attempts integer NOT NULL DEFAULT 0,
    -- The failures in this stage that waiting may cure, and those that it probably will not.
    outages integer NOT NULL DEFAULT 0,
    strikes integer NOT NULL DEFAULT 0,
    queued_at timestamptz NOT NULL DEFAULT now(),
    error text,
    -- The highest `number` among the event's memories that the feed has called searchable.
    announced_through bigint NOT NULL DEFAULT 0,

    -- False for an event whose facts came with it, as in a restore.
    wants_facts boolean NOT NULL DEFAULT true,
    -- Where extraction goes on: a message's number, and a character of its text.
    extract_number bigint NOT NULL DEFAULT 0,
    extract_offset integer NOT NULL DEFAULT 0,
    -- How much text one call is given, once the model has failed to get through a full part.
    extract_part_bytes integer,
    input_tokens bigint NOT NULL DEFAULT 0,
    output_tokens bigint NOT NULL DEFAULT 0,
    -- How many of the model's items were refused, in all and by reason.
    dropped_facts integer NOT NULL DEFAULT 0,
    dropped_reasons json,

    -- Not now(): a write that waited for a deletion's lock must not look older than that deletion's barrier.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (actor_key, id)
);
CREATE UNIQUE INDEX ON backstory.events (namespace_key, idempotency_hash) WHERE idempotency_hash IS NOT NULL;
CREATE INDEX ON backstory.events (id);
CREATE INDEX ON backstory.events (namespace_key, number);
CREATE INDEX ON backstory.events (actor_key, number);
CREATE INDEX events_pending ON backstory.events (actor_key, stage, number) WHERE status IN ('ACCEPTED', 'PROCESSING');
CREATE INDEX events_failed ON backstory.events (namespace_key, number) WHERE status = 'FAILED';
CREATE INDEX events_retained ON backstory.events (namespace_key, created_at) WHERE NOT erased;
CREATE INDEX events_erased ON backstory.events (actor_key, created_at) WHERE erased;

CREATE TABLE backstory.sessions (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor_key bigint NOT NULL REFERENCES backstory.actors,
    session_id text NOT NULL,
    agent_id text,
    -- The highest sequence number ever given out.
    last_seq integer NOT NULL DEFAULT 0,
    -- The history is the messages after this one.
    cleared_through_seq integer NOT NULL DEFAULT 0,
    cleared_at timestamptz,
    -- Totals over that history, kept so that no read has to count it.
    message_count integer NOT NULL DEFAULT 0,
    chars bigint NOT NULL DEFAULT 0,
    -- Goes up with every change but an append. A summary is stored only at the revision that it was read at.
    revision integer NOT NULL DEFAULT 0,
    -- Goes up when a message leaves the history or moves, which makes earlier history cursors stale.
    rewrites integer NOT NULL DEFAULT 0,
    started_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    closed_at timestamptz,
    UNIQUE (actor_key, session_id)
) WITH (fillfactor = 70);
CREATE INDEX ON backstory.sessions (actor_key, closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX sessions_by_name ON backstory.sessions (actor_key, session_id COLLATE "C");

-- One turn, exactly as sent: the source of everything else.
CREATE TABLE backstory.messages (
    actor_key bigint NOT NULL,
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    -- The actor's order of arrival.
    number bigint GENERATED ALWAYS AS IDENTITY,
    session_key bigint REFERENCES backstory.sessions,
    seq integer,
    role text,
    body json NOT NULL,
    -- A large tool result as a prompt shows it once it is old, so that the whole need not be read.
    stub json,
    size_bytes integer NOT NULL,
    -- What `limit_chars` counts: text and tool-call arguments.
    chars integer NOT NULL DEFAULT 0,
    -- False for a message that is history only: no memory or fact is made from it.
    remember boolean NOT NULL DEFAULT true,
    -- True if `body` is only a placeholder.
    erased boolean NOT NULL DEFAULT false,

    -- How much a user says about themselves here, from 0 to 3, in all and in each opening sentence.
    -- Extractive summaries choose their sentences by it.
    salience smallint NOT NULL DEFAULT 0,
    sentence_salience smallint[],

    -- A hash of the exact body.
    digest bytea,
    -- An equal message that was cleared from this session. The two share one memory.
    repeat_of uuid,
    -- A looser hash, by which a `history` or an import recognises the message. Older rows get it when first compared.
    fingerprint bigint,
    -- Hashes of the application's id for the message, and of its id for the message before.
    tracking bigint,
    follows bigint,
    -- True once the message has been in an application's history, which may then take it back.
    is_held boolean NOT NULL DEFAULT false,

    occurred_at timestamptz NOT NULL,
    -- Minutes east of UTC where the turn was said, if its sender gave them. Dates are shown and searched in that zone.
    utc_offset smallint,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (actor_key, id),
    FOREIGN KEY (actor_key, event_id) REFERENCES backstory.events,
    UNIQUE (session_key, seq)
);
CREATE INDEX ON backstory.messages (actor_key, event_id, number);
CREATE INDEX messages_salient ON backstory.messages (session_key, salience, seq) WHERE salience > 0;
CREATE INDEX messages_equal ON backstory.messages (session_key, digest) WHERE session_key IS NOT NULL;
CREATE INDEX messages_alike ON backstory.messages (actor_key, fingerprint);
CREATE INDEX messages_repeating ON backstory.messages (repeat_of) WHERE repeat_of IS NOT NULL;
CREATE INDEX messages_unremembered ON backstory.messages (session_key) WHERE NOT remember;
CREATE INDEX messages_erased ON backstory.messages (session_key) WHERE erased;
CREATE INDEX messages_erased_questions ON backstory.messages (session_key, seq) WHERE erased AND role = 'user';

-- The idempotency keys of session_pop. They outlive their session, so a late replay removes nothing from a new one.
CREATE TABLE backstory.pops (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    key_hash bytea NOT NULL,
    -- The answer, for a caller who lost it. Both are cleared after a few minutes, and by any erasure of the actor's.
    actor_key bigint,
    item json,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (namespace_key, key_hash)
);
CREATE INDEX ON backstory.pops (actor_key) WHERE actor_key IS NOT NULL;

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
CREATE INDEX ON backstory.removed_turns (namespace_key, actor_hash, session_hash, seq);
CREATE INDEX ON backstory.removed_turns (namespace_key, actor_hash, occurred_at);

-- After a merge, an application may go on under either id, so each of the two knows what the other has removed.
CREATE TABLE backstory.merged_actors (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    source_hash bytea NOT NULL,
    into_hash bytea NOT NULL,
    -- The keys that each actor's barriers are hashed with.
    source_seal bytea NOT NULL,
    into_seal bytea NOT NULL,
    PRIMARY KEY (namespace_key, source_hash, into_hash)
);
CREATE INDEX ON backstory.merged_actors (namespace_key, into_hash);

------------------------------------------------------------------------------------------------------------------------
-- Memories

-- A turn, a tool's result or a document in searchable form, or a fact distilled from turns.
-- Its metadata is its event's.
CREATE TABLE backstory.memories (
    actor_key bigint NOT NULL,
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    -- The order in which indexes take memories up.
    number bigint GENERATED ALWAYS AS IDENTITY,
    kind text NOT NULL,
    content json NOT NULL,
    session_id text,
    agent_id text,
    role text,
    -- A turn's speaker, a tool's name or a document's title.
    name json,
    -- For a tool's result, which is a turn of the role `tool`: the message whose call's arguments it quotes.
    call_message_id uuid,
    document_id text COLLATE "C",
    occurred_at timestamptz NOT NULL,
    utc_offset smallint,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- When `update_memory` declared this wording wrong. Such a row was never true, so no `as_of` returns it.
    retracted_at timestamptz,
    -- True for a turn with a statement whose fact has ended.
    outdated boolean NOT NULL DEFAULT false,

    -- The rest is for facts only. A fact is current until valid_to or, if it is a plan, until lapses_at.
    valid_from timestamptz,
    valid_to timestamptz,
    lapses_at timestamptz,
    superseded_by uuid,
    -- Set on the earlier wording of a corrected fact. The fact itself keeps its id.
    version_of uuid,
    category text,
    -- 'year' or 'month' for a fact whose day is not known.
    date_precision text,
    -- The source messages that only repeated the fact.
    confirmed_by uuid[] NOT NULL DEFAULT '{}',
    -- Messages that the fact does not cite, but took a name or a number from. Erasing one of them erases the fact.
    context_ids uuid[] NOT NULL DEFAULT '{}',

    PRIMARY KEY (actor_key, id),
    FOREIGN KEY (actor_key, event_id) REFERENCES backstory.events
);
CREATE INDEX ON backstory.memories (event_id, actor_key);
CREATE INDEX memories_by_time ON backstory.memories (actor_key, occurred_at, number);
CREATE INDEX memories_in_order ON backstory.memories (actor_key, number) INCLUDE (id, event_id);
CREATE INDEX memories_facts ON backstory.memories (actor_key) WHERE kind = 'fact';
CREATE INDEX memories_facts_in_order ON backstory.memories (actor_key, number) WHERE kind = 'fact';
CREATE INDEX ON backstory.memories (actor_key, superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX ON backstory.memories (actor_key, retracted_at) WHERE retracted_at IS NOT NULL;
CREATE INDEX memories_by_call ON backstory.memories (actor_key, call_message_id) WHERE call_message_id IS NOT NULL;
CREATE INDEX memories_results ON backstory.memories (actor_key, number) WHERE kind = 'turn' AND role = 'tool';
CREATE UNIQUE INDEX memories_documents ON backstory.memories (actor_key, document_id) WHERE document_id IS NOT NULL;

-- Which messages a memory came from: its citations, and the path that erasure follows.
CREATE TABLE backstory.memory_sources (
    actor_key bigint NOT NULL,
    memory_id uuid NOT NULL,
    message_id uuid NOT NULL,
    -- For a fact, a list of the message's clauses that state it. Null once the message is erased.
    quote json,
    PRIMARY KEY (actor_key, memory_id, message_id),
    FOREIGN KEY (actor_key, memory_id) REFERENCES backstory.memories ON DELETE CASCADE,
    FOREIGN KEY (actor_key, message_id) REFERENCES backstory.messages
);
CREATE INDEX ON backstory.memory_sources (message_id, actor_key);

-- Actors whose stored tool results have yet to be brought in line with their namespace's `tools`.
CREATE TABLE backstory.result_reviews (
    actor_key bigint PRIMARY KEY REFERENCES backstory.actors,
    -- The number of the last event that is done.
    after_event bigint NOT NULL DEFAULT 0
);

-- What people have changed about a turn or a fact. A turn's row may be here before its memory is.
CREATE TABLE backstory.corrections (
    actor_key bigint NOT NULL,
    memory_id uuid NOT NULL,
    -- Null for a fact.
    message_id uuid,
    version integer NOT NULL,
    -- The turn's text as it stands now, which its memory copies. Empty if all of it is retracted, null if unchanged.
    content json,
    retracted_at timestamptz,
    -- True for a reply to an erased turn, which no prompt quotes.
    answers_erased boolean NOT NULL,
    -- Statements that were put in the standing picture or taken out of it. Null for none.
    marks json,
    -- Retracted statements, by which later echoes are recognised. Null for none.
    claims json,
    PRIMARY KEY (actor_key, memory_id)
);
CREATE INDEX ON backstory.corrections (actor_key, message_id);
CREATE INDEX corrections_marked ON backstory.corrections (actor_key) WHERE marks IS NOT NULL;
CREATE INDEX corrections_claiming ON backstory.corrections (actor_key) WHERE claims IS NOT NULL;

------------------------------------------------------------------------------------------------------------------------
-- The search index
--
-- All of it is derived from memories. Passages, postings and speakers have no foreign keys, which would cost a check
-- for every row: the package `index` keeps the tables in step.

-- An actor has one index that serves, and one more while it is rebuilt.
CREATE TABLE backstory.indexes (
    actor_key bigint NOT NULL REFERENCES backstory.actors ON DELETE CASCADE,
    generation smallint NOT NULL,
    state text NOT NULL CHECK (state IN ('serving', 'building', 'retired')),
    retired_at timestamptz,
    -- What made the index: the version of the code, the stemmer's language and the embedding model.
    version integer NOT NULL,
    language text NOT NULL,
    model text NOT NULL,
    -- Both are fixed by the first vectors. The second is the cosine that the model gives to unrelated texts.
    dimensions integer,
    unrelated_similarity real NOT NULL DEFAULT 0,
    -- During a rebuild, passages that occurred from this time on get new vectors, even from the same model.
    embed_since timestamptz,
    -- Where indexing goes on: a memory's number, and a character of its content.
    next_number bigint NOT NULL DEFAULT 0,
    next_offset integer NOT NULL DEFAULT 0,
    -- How many batches of passages have been written.
    batches integer NOT NULL DEFAULT 0,
    -- Running totals, for BM25.
    passages integer NOT NULL DEFAULT 0,
    fact_passages integer NOT NULL DEFAULT 0,
    length bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (actor_key, generation)
) WITH (fillfactor = 70);
CREATE INDEX ON backstory.indexes (version);
CREATE INDEX ON backstory.indexes (retired_at) WHERE retired_at IS NOT NULL;

-- A piece of a memory that is embedded and ranked by itself.
-- Frequent vacuums keep its pages all-visible, so that a first pass reads only an index.
CREATE TABLE backstory.passages (
    actor_key bigint NOT NULL,
    generation smallint NOT NULL DEFAULT 0,
    -- A hash of the session, then the place in it, so that neighbours in a conversation have adjacent addresses.
    address bigint NOT NULL,
    memory_id uuid NOT NULL,
    -- The passage's text: these characters of the memory's content, or else a copy. With neither, it is all of that.
    span int4range,
    excerpt json,
    -- Passages that are written together are a batch. Erasure finds a passage's posting blocks by this number.
    batch integer,
    occurred_at timestamptz NOT NULL,
    speaker integer NOT NULL,
    -- The bits of `Trait` in index/traits.py.
    traits smallint NOT NULL,
    terms integer[] NOT NULL,
    length smallint NOT NULL,
    question_share real NOT NULL,
    -- Both are null until the passage is embedded. `signs` has a bit for each dimension, for a quick first pass.
    embedding halfvec,
    signs bit varying,
    -- The chance that a user's statement tells something lasting about them, and on what subject.
    lasting real,
    subject text,
    -- Which passage of its turn introduces this one, counted from 0: "is this a scam?" for a line of a pasted letter.
    frame integer,
    -- A hash of the speaker and the text, by which the standing picture tells repeats without reading them.
    wording integer,
    PRIMARY KEY (actor_key, generation, address)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);
-- A vector kept out of line would cost a second lookup in every comparison.
ALTER TABLE backstory.passages ALTER COLUMN embedding SET STORAGE MAIN;
CREATE INDEX ON backstory.passages (memory_id, actor_key);
-- A search looks for the nearest passages within each of these groups. index/traits.py names them and the bits.
CREATE FUNCTION backstory.passage_group(traits smallint) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE WHEN traits & 1 > 0 THEN 3 WHEN traits & (2 | 1024) > 0 THEN 2 WHEN traits & 64 > 0 THEN 1 ELSE 0 END;
CREATE INDEX passages_signs ON backstory.passages (actor_key, generation, backstory.passage_group(traits))
    INCLUDE (address, occurred_at, speaker, traits, signs) WHERE signs IS NOT NULL;
-- 4096 is the trait of a passage that is to get no vector.
CREATE INDEX passages_unembedded ON backstory.passages (actor_key, generation, address)
    WHERE embedding IS NULL AND traits & 4096 = 0;
CREATE INDEX passages_lasting ON backstory.passages (actor_key, generation, subject, occurred_at, address)
    WHERE subject IS NOT NULL;
CREATE INDEX passages_wordings ON backstory.passages
    (actor_key, generation, subject, wording, occurred_at DESC, address DESC) INCLUDE (lasting) WHERE subject IS NOT NULL;

-- The keyword index: a term's postings, many to a row.
CREATE TABLE backstory.posting_blocks (
    actor_key bigint NOT NULL,
    term integer NOT NULL,
    generation smallint NOT NULL,
    -- A block holds the term's entries from this batch of passages up to the next block's.
    first_batch integer NOT NULL,
    -- For each passage, its address and the rest of what scoring needs, packed as index/layout.py says.
    entries bytea NOT NULL,
    PRIMARY KEY (actor_key, term, generation, first_batch)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

-- The keyword index of earlier releases, with a row for each entry. It serves until the actor's index is rebuilt.
CREATE TABLE backstory.postings (
    actor_key bigint NOT NULL,
    term integer NOT NULL,
    generation smallint NOT NULL DEFAULT 0,
    entry bytea NOT NULL,
    PRIMARY KEY (actor_key, term, generation, entry)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);

-- The names in an actor's turns, shared by its indexes. Speaker 0 stands for all those without a name.
CREATE TABLE backstory.speakers (
    actor_key bigint NOT NULL,
    speaker integer NOT NULL,
    name json,
    name_words integer[] NOT NULL,
    -- The speaker's passages in all of the actor's indexes. The row goes with the last of them.
    passages integer NOT NULL,
    PRIMARY KEY (actor_key, speaker)
) WITH (fillfactor = 70);

-- Erased memories whose entries in the search index have yet to be cleared.
CREATE TABLE backstory.unindexing_backlog (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor_key bigint NOT NULL,
    memory_ids uuid[] NOT NULL
);
CREATE INDEX ON backstory.unindexing_backlog (actor_key);

------------------------------------------------------------------------------------------------------------------------
-- Summaries, the profile and prompts
--
-- A summary or a handoff is made from its session's messages with after_seq < seq <= through_seq. That range is the
-- path that erasure follows.

-- A model's summary of the start of a session's history.
CREATE TABLE backstory.compactions (
    actor_key bigint NOT NULL,
    id uuid NOT NULL,
    session_key bigint NOT NULL REFERENCES backstory.sessions ON DELETE CASCADE,
    after_seq integer NOT NULL,
    through_seq integer NOT NULL,
    message_count integer NOT NULL,
    -- The length that the summary's reader had room for. A reader with far more room has a fuller one written.
    budget_chars integer NOT NULL,
    content json NOT NULL,
    model text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (actor_key, id)
);
CREATE INDEX ON backstory.compactions (session_key, through_seq);

-- A handoff is written once, as its session closes. A closed session without one has had it erased.
CREATE TABLE backstory.handoffs (
    session_key bigint PRIMARY KEY REFERENCES backstory.sessions ON DELETE CASCADE,
    actor_key bigint NOT NULL,
    after_seq integer NOT NULL,
    through_seq integer NOT NULL,
    body json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON backstory.handoffs (actor_key);

CREATE TABLE backstory.profile_entries (
    actor_key bigint NOT NULL REFERENCES backstory.actors ON DELETE CASCADE,
    -- Null for the actor's own entries. The session need not exist.
    session_id text,
    key text COLLATE "C" NOT NULL,
    -- Names the entry in the feed of changes, which must not hold its key.
    entry_id uuid NOT NULL DEFAULT gen_random_uuid(),
    value json NOT NULL,
    version bigint NOT NULL DEFAULT 1,
    expires_at timestamptz,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE NULLS NOT DISTINCT (actor_key, session_id, key)
);
CREATE INDEX ON backstory.profile_entries (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX ON backstory.profile_entries (entry_id);

-- One prompt that `context` gave: how it showed the session's messages through through_seq.
CREATE TABLE backstory.prompts (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor_key bigint NOT NULL,
    session_key bigint NOT NULL REFERENCES backstory.sessions ON DELETE CASCADE,
    through_seq integer NOT NULL,
    epoch integer NOT NULL,
    -- The prompt also shows the lines of the session's earlier prompts, from this through_seq on.
    lines_from_seq integer NOT NULL,
    settings json NOT NULL,
    layout json NOT NULL,
    recent_tokens integer NOT NULL,
    -- A hash of the prompt's blocks, to check that the next prompt begins with them. Null once a line is withdrawn.
    digest bytea,
    block_count integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (session_key, through_seq)
);
CREATE INDEX ON backstory.prompts (actor_key);

-- A line that a prompt quoted. It belongs to the actor whose text it is, which may be an included one.
CREATE TABLE backstory.prompt_lines (
    prompt_key bigint NOT NULL REFERENCES backstory.prompts ON DELETE CASCADE,
    position integer NOT NULL,
    actor_key bigint NOT NULL,
    -- The line's source is a memory, a profile entry, or a session's messages through source_seq.
    memory_id uuid,
    entry_key text COLLATE "C",
    session_key bigint,
    source_seq integer,
    is_inserted boolean NOT NULL,
    body json NOT NULL,
    PRIMARY KEY (prompt_key, position)
);
CREATE INDEX ON backstory.prompt_lines (actor_key, memory_id);

------------------------------------------------------------------------------------------------------------------------
-- Erasure
--
-- These tables outlive namespaces. They name an actor only by its `actor_hash`.

-- The audit log.
CREATE TABLE backstory.deletions (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    namespace text COLLATE "C" NOT NULL,
    actor_hash bytea,
    -- The API key that asked. Null for retention.
    key_id text,
    reason json,
    -- The kind of selector, and how the deletion was narrowed, without any id or text.
    selector text NOT NULL,
    scope json,
    -- How much was erased.
    deleted json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX ON backstory.deletions (namespace, key);
CREATE INDEX ON backstory.deletions (actor_hash, key);
CREATE UNIQUE INDEX deletions_retention_day ON backstory.deletions (namespace, ((created_at AT TIME ZONE 'UTC')::date))
    WHERE selector = 'retention';

-- How far an unfinished deletion has come. The row goes when the deletion ends, and its selector with it.
CREATE TABLE backstory.deletion_jobs (
    deletion_key bigint PRIMARY KEY REFERENCES backstory.deletions,
    actor_key bigint,
    job json NOT NULL,
    touched_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON backstory.deletion_jobs (actor_key);

-- What a deletion selected, so that older data which arrives after it can be refused.
CREATE TABLE backstory.barriers (
    -- An actor's hash, or keyed_hash(namespace) for a deleted namespace.
    owner_hash bytea NOT NULL,
    erased_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Hashes of the session and the agent that the deletion was narrowed to.
    session_seal text,
    agent_seal text,
    -- The selector, with its words and values hashed. Empty for `all`.
    rule json NOT NULL,
    -- True on the source of a merge: its older exports are refused, and its producers' late messages are not.
    restores_only boolean NOT NULL DEFAULT false,
    -- For such a barrier, the merge's target and a sample of the events that moved.
    into_hash bytea,
    moved_events uuid[]
);
CREATE INDEX ON backstory.barriers (owner_hash, erased_at);

-- Ids of erased events, messages and facts, which `restore` must not bring back.
CREATE TABLE backstory.tombstones (
    actor_hash bytea NOT NULL,
    id uuid NOT NULL,
    -- True for a message that went only because it would reveal an erased fact. Its other facts may stay.
    spares_facts boolean NOT NULL DEFAULT false,
    PRIMARY KEY (actor_hash, id)
);

-- When a merge brought a row to an actor. The actor's earlier barriers do not apply to that row.
CREATE TABLE backstory.arrivals (
    actor_hash bytea NOT NULL,
    written_at timestamptz NOT NULL,
    name_hash bytea NOT NULL,
    arrived_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (actor_hash, written_at, name_hash)
);

------------------------------------------------------------------------------------------------------------------------
-- Merges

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

-- Every merge, so that an export can tell when one has moved data past its cursor.
CREATE TABLE backstory.merge_log (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    source_key bigint NOT NULL,
    into_key bigint NOT NULL,
    merged_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON backstory.merge_log (namespace_key, merged_at);

------------------------------------------------------------------------------------------------------------------------
-- The feed of changes

-- A change holds ids. The names of its actor, session, document and profile entry are looked up as it is read,
-- so erasing any of them takes its name out of the feed.
CREATE TABLE backstory.changes (
    key bigint GENERATED ALWAYS AS IDENTITY,
    namespace_key bigint NOT NULL,
    -- The change's place in the namespace's feed, given after it has committed.
    number bigint,
    type text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Null if the change tells of an erased actor or namespace.
    actor_key bigint,
    -- The actor that was erased, or merged into `actor_key`. Only a merged one keeps its id.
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
CREATE UNIQUE INDEX changes_in_order ON backstory.changes (namespace_key, number) WHERE number IS NOT NULL;
CREATE INDEX changes_unnumbered ON backstory.changes (namespace_key, key) WHERE number IS NULL;
CREATE INDEX ON backstory.changes (actor_key, number);
CREATE INDEX ON backstory.changes (gone_hash) WHERE gone_hash IS NOT NULL;
CREATE INDEX ON backstory.changes (at);

-- How far each namespace's changes are numbered, dropped and published.
-- There is no foreign key, so that the deletion of a namespace can still be published.
CREATE TABLE backstory.feeds (
    namespace_key bigint PRIMARY KEY,
    last_number bigint NOT NULL DEFAULT 0,
    expired_through bigint NOT NULL DEFAULT 0,
    published_through bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);

------------------------------------------------------------------------------------------------------------------------
-- Views for audits in SQL
--
-- Like the API, they show nothing that is being erased. They are security barriers, so that a reader's own functions
-- cannot see the rows that they leave out. Migration 0009 grants the role agent_memory_reader all but `sessions`.

CREATE SCHEMA agent_memory;

CREATE VIEW backstory.visible_actors AS
SELECT a.key, n.name AS namespace, a.actor_id
FROM backstory.actors a
JOIN backstory.namespaces n ON n.key = a.namespace_key
WHERE n.name IS NOT NULL AND a.actor_id IS NOT NULL AND NOT a.erasing;

CREATE VIEW agent_memory.namespaces WITH (security_barrier) AS
SELECT id, name, config, state, created_at, updated_at FROM backstory.namespaces WHERE name IS NOT NULL;

CREATE VIEW agent_memory.events WITH (security_barrier) AS
SELECT a.namespace, a.actor_id, e.id, e.session_id, e.agent_id, e.idempotency_key, e.metadata, e.status, e.attempts,
       e.error, e.input_tokens, e.output_tokens, e.erased, e.created_at, e.updated_at
FROM backstory.events e
JOIN backstory.visible_actors a ON a.key = e.actor_key;

CREATE VIEW agent_memory.messages WITH (security_barrier) AS
SELECT a.namespace, a.actor_id, m.id, m.event_id, s.session_id, m.seq, m.role, m.body AS message, m.erased,
       coalesce(m.seq <= s.cleared_through_seq, false) AS cleared, m.occurred_at, m.created_at
FROM backstory.messages m
JOIN backstory.visible_actors a ON a.key = m.actor_key
LEFT JOIN backstory.sessions s ON s.key = m.session_key;

CREATE VIEW agent_memory.sessions WITH (security_barrier) AS
SELECT a.namespace, a.actor_id, s.session_id, s.agent_id, s.message_count, h.body AS handoff,
       s.started_at, s.updated_at, s.closed_at
FROM backstory.sessions s
JOIN backstory.visible_actors a ON a.key = s.actor_key
LEFT JOIN backstory.handoffs h ON h.session_key = s.key;

CREATE VIEW agent_memory.session_compactions WITH (security_barrier) AS
SELECT a.namespace, a.actor_id, c.id, s.session_id, c.after_seq, c.through_seq, c.message_count, c.content, c.model,
       c.created_at
FROM backstory.compactions c
JOIN backstory.visible_actors a ON a.key = c.actor_key
JOIN backstory.sessions s ON s.key = c.session_key;

------------------------------------------------------------------------------------------------------------------------
-- Statistics

-- ANALYZE would copy samples of these into pg_statistic, where no deletion reaches. It samples no `json` column.
ALTER TABLE backstory.namespaces ALTER auth SET STATISTICS 0;
ALTER TABLE backstory.api_keys ALTER actor_id SET STATISTICS 0, ALTER may_include SET STATISTICS 0;
ALTER TABLE backstory.actors ALTER actor_id SET STATISTICS 0;
ALTER TABLE backstory.events
    ALTER session_id SET STATISTICS 0, ALTER agent_id SET STATISTICS 0, ALTER idempotency_key SET STATISTICS 0,
    ALTER comparable_metadata SET STATISTICS 0, ALTER body_digest SET STATISTICS 0, ALTER error SET STATISTICS 0;
ALTER TABLE backstory.sessions ALTER session_id SET STATISTICS 0, ALTER agent_id SET STATISTICS 0;
ALTER TABLE backstory.messages
    ALTER digest SET STATISTICS 0, ALTER fingerprint SET STATISTICS 0, ALTER tracking SET STATISTICS 0,
    ALTER follows SET STATISTICS 0;
ALTER TABLE backstory.removed_turns
    ALTER text_hash SET STATISTICS 0, ALTER session_hash SET STATISTICS 0, ALTER tracking_hash SET STATISTICS 0;
ALTER TABLE backstory.merged_actors ALTER source_seal SET STATISTICS 0, ALTER into_seal SET STATISTICS 0;
ALTER TABLE backstory.memories
    ALTER session_id SET STATISTICS 0, ALTER agent_id SET STATISTICS 0, ALTER document_id SET STATISTICS 0;
ALTER TABLE backstory.passages
    ALTER embedding SET STATISTICS 0, ALTER signs SET STATISTICS 0, ALTER terms SET STATISTICS 0,
    ALTER subject SET STATISTICS 0;
ALTER TABLE backstory.posting_blocks ALTER entries SET STATISTICS 0;
ALTER TABLE backstory.speakers ALTER name_words SET STATISTICS 0;
ALTER TABLE backstory.profile_entries ALTER session_id SET STATISTICS 0, ALTER key SET STATISTICS 0;
ALTER TABLE backstory.prompts ALTER digest SET STATISTICS 0;
ALTER TABLE backstory.prompt_lines ALTER entry_key SET STATISTICS 0;
ALTER TABLE backstory.changes ALTER gone_actor_id SET STATISTICS 0;

-- While every actor is small, the planner takes `actor_key` for unique. It then finds a row by reading all of its
-- actor's rows, however many there are by now. This tells it to expect a thousand rows of each actor.
ALTER TABLE backstory.events ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.sessions ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.messages ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.memories ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.memory_sources ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.passages ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.posting_blocks ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.postings ALTER actor_key SET (n_distinct = -0.001);
