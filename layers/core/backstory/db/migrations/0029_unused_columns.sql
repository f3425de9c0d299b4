-- Since migration 0010, `jobs` holds the leases and `indexes` the totals. Release 0.2.0 uses none of these either.
ALTER TABLE backstory.actors DROP COLUMN nudged_at;
ALTER TABLE backstory.events
    DROP COLUMN due_at, DROP COLUMN swept_at, DROP COLUMN lease_token, DROP COLUMN lease_expires_at;
ALTER TABLE backstory.speakers DROP COLUMN fact_passages, DROP COLUMN length;

-- Earlier releases did not count documents. Only a deletion by `document_ids` shows that its messages were documents.
UPDATE backstory.deletions SET deleted = (deleted::jsonb || jsonb_build_object('documents', deleted -> 'messages'))::json
WHERE selector = 'document_ids' AND deleted -> 'messages' IS NOT NULL;
