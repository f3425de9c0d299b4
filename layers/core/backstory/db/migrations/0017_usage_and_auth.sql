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

-- A day on which the namespace used up `limits.tokens_per_day`. While that is today, it calls no hosted model.
ALTER TABLE backstory.namespaces ADD COLUMN limit_reached_on date;
CREATE INDEX ON backstory.namespaces (limit_reached_on) WHERE limit_reached_on IS NOT NULL;

-- So that the namespace of a JWT can be found without parsing every namespace's configuration.
ALTER TABLE backstory.namespaces ADD COLUMN auth jsonb GENERATED ALWAYS AS (backstory.comparable(config) -> 'auth') STORED;
ALTER TABLE backstory.namespaces ALTER auth SET STATISTICS 0;
