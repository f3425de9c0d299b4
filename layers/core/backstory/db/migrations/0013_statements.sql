-- The chance that a user's statement tells something lasting about them, and on what subject. Set with its vector.
ALTER TABLE backstory.passages ADD COLUMN lasting real, ADD COLUMN subject text;
ALTER TABLE backstory.passages ALTER subject SET STATISTICS 0;
CREATE INDEX passages_lasting ON backstory.passages (actor_key, generation, subject, occurred_at, address)
    WHERE subject IS NOT NULL;

-- Minutes east of UTC where a turn was said, if its sender gave them. Dates are shown and searched in that zone.
ALTER TABLE backstory.messages ADD COLUMN utc_offset smallint;
ALTER TABLE backstory.memories ADD COLUMN utc_offset smallint;
