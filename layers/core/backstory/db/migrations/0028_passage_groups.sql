-- A search looks for the nearest passages within each of these groups. index/traits.py names them and the bits.
CREATE FUNCTION backstory.passage_group(traits smallint) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE WHEN traits & 1 > 0 THEN 3 WHEN traits & (2 | 1024) > 0 THEN 2 WHEN traits & 64 > 0 THEN 1 ELSE 0 END;

DROP INDEX backstory.passages_signs;
CREATE INDEX passages_signs ON backstory.passages (actor_key, generation, backstory.passage_group(traits))
    INCLUDE (address, occurred_at, speaker, traits, signs) WHERE signs IS NOT NULL;

-- A hash of the speaker and the text, by which the standing picture tells repeats without reading them.
ALTER TABLE backstory.passages ADD COLUMN wording integer;
UPDATE backstory.passages SET wording = hash_array(terms) # speaker WHERE subject IS NOT NULL;
CREATE INDEX passages_wordings ON backstory.passages
    (actor_key, generation, subject, wording, occurred_at DESC, address DESC) INCLUDE (lasting) WHERE subject IS NOT NULL;
