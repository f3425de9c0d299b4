-- False for a message that is history only: no memory or fact is made from it.
ALTER TABLE backstory.messages ADD COLUMN remember boolean NOT NULL DEFAULT true;
CREATE INDEX messages_unremembered ON backstory.messages (session_key) WHERE NOT remember;
CREATE INDEX messages_erased_questions ON backstory.messages (session_key, seq) WHERE erased AND role = 'user';

-- What people have changed about a turn or a fact. A turn's row may be here before its memory is.
CREATE TABLE backstory.corrections (
    actor_key bigint NOT NULL,
    memory_id uuid NOT NULL,
    -- Null for a fact.
    message_id uuid,
    version integer NOT NULL,
    -- The turn's text as it stands now, which its memory copies. Empty if all of it is retracted, null if none is changed.
    content json,
    retracted_at timestamptz,
    answers_erased boolean NOT NULL,
    -- Statements that were put in the standing picture or taken out of it. Null for none.
    marks json,
    -- Retracted statements, by which later echoes are known. Null for none.
    claims json,
    PRIMARY KEY (actor_key, memory_id)
);
CREATE INDEX ON backstory.corrections (actor_key, message_id);
CREATE INDEX corrections_marked ON backstory.corrections (actor_key) WHERE marks IS NOT NULL;
CREATE INDEX corrections_claiming ON backstory.corrections (actor_key) WHERE claims IS NOT NULL;
