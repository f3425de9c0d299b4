-- How a deletion was narrowed, without any id or text. Null where it is not of one actor, and in earlier entries.
ALTER TABLE backstory.deletions ADD COLUMN scope json;
