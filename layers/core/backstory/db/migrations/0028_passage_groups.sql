-- A search looks for the nearest passages within each of these groups. index/traits.py names them and the bits.
CREATE FUNCTION backstory.passage_group(traits smallint) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE WHEN traits & 1 > 0 THEN 3 WHEN traits & (2 | 1024) > 0 THEN 2 WHEN traits & 64 > 0 THEN 1 ELSE 0 END;

DROP INDEX backstory.passages_signs;
CREATE INDEX passages_signs ON backstory.passages (actor_key, generation, backstory.passage_group(traits))
    INCLUDE (address, occurred_at, speaker, traits, signs) WHERE signs IS NOT NULL;
