ALTER TABLE backstory.memories
    ADD COLUMN category text,
    -- 'year' or 'month' for a fact whose day is not known.
    ADD COLUMN date_precision text,
    -- When a plan stops being current, though nothing has taken its place.
    ADD COLUMN lapses_at timestamptz;

-- The clauses of the message that state the fact, as a list. Null once the message is erased.
ALTER TABLE backstory.memory_sources ADD COLUMN quote json;

-- How many of the model's items were refused, by reason.
ALTER TABLE backstory.events ADD COLUMN dropped_reasons json;
