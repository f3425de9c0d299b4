-- Which passage of its turn introduces this one, counted from 0: "is this a scam?" for a line of a pasted letter.
ALTER TABLE backstory.passages ADD COLUMN frame integer;

-- The salience of each of a message's opening sentences. Set with its passages' verdicts.
ALTER TABLE backstory.messages ADD COLUMN sentence_salience smallint[];
