-- False for a message that is history only: no memory or fact is made from it.
ALTER TABLE backstory.messages ADD COLUMN remember boolean NOT NULL DEFAULT true;
CREATE INDEX messages_unremembered ON backstory.messages (session_key) WHERE NOT remember;
