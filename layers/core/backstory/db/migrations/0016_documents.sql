-- A document is one message, and one memory whose `name` is its title.
ALTER TABLE backstory.memories ADD COLUMN document_id text COLLATE "C", DROP CONSTRAINT memories_kind_check;
ALTER TABLE backstory.memories ALTER document_id SET STATISTICS 0;
CREATE UNIQUE INDEX memories_documents ON backstory.memories (actor_key, document_id) WHERE document_id IS NOT NULL;
