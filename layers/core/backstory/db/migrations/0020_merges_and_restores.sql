-- Each merge, so that an export can tell when one has moved data past its cursor.
CREATE TABLE backstory.merge_log (
    namespace_key bigint NOT NULL REFERENCES backstory.namespaces ON DELETE CASCADE,
    source_key bigint NOT NULL,
    into_key bigint NOT NULL,
    merged_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON backstory.merge_log (namespace_key, merged_at);

-- On the barrier of a merge's source: the actor whose erasures have applied to its data since, and a sample of the
-- events that moved.
ALTER TABLE backstory.barriers ADD COLUMN into_hash bytea, ADD COLUMN moved_events uuid[];

-- When a merge brought a row to an actor. The actor's earlier barriers do not apply to that row.
CREATE TABLE backstory.arrivals (
    actor_hash bytea NOT NULL,
    written_at timestamptz NOT NULL,
    name_hash bytea NOT NULL,
    arrived_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (actor_hash, written_at, name_hash)
);

-- Earlier merges left no trace on their targets. But a row that an actor still holds was taken by none of its deletions.
INSERT INTO backstory.arrivals (actor_hash, written_at, name_hash)
SELECT DISTINCT a.actor_hash, held.at,
       sha256(backstory.keyed_hash(n.name, a.actor_id, 'seal') || convert_to(held.name, 'UTF8'))
FROM backstory.actors a
JOIN backstory.namespaces n ON n.key = a.namespace_key AND n.name IS NOT NULL,
LATERAL (SELECT max(erased_at) AS at FROM backstory.barriers WHERE owner_hash = a.actor_hash) AS last_barrier,
LATERAL (SELECT created_at, id::text FROM backstory.events e
         WHERE actor_key = a.key
           AND (NOT erased OR EXISTS (SELECT FROM backstory.messages WHERE actor_key = a.key AND event_id = e.id))
         UNION ALL SELECT started_at, session_id FROM backstory.sessions WHERE actor_key = a.key
         UNION ALL SELECT updated_at, key FROM backstory.profile_entries WHERE actor_key = a.key
         UNION ALL SELECT created_at, '' FROM backstory.compactions WHERE actor_key = a.key
         UNION ALL SELECT created_at, '' FROM backstory.handoffs WHERE actor_key = a.key) AS held (at, name)
WHERE a.actor_id IS NOT NULL AND held.at < last_barrier.at
  AND NOT (a.erasing AND EXISTS (SELECT FROM backstory.deletion_jobs WHERE actor_key = a.key))
  AND EXISTS (SELECT FROM backstory.barriers WHERE restores_only);

-- A write that waited for a deletion's lock began before that deletion, and must not look older than its barrier.
ALTER TABLE backstory.events ALTER created_at SET DEFAULT clock_timestamp();
ALTER TABLE backstory.profile_entries ALTER updated_at SET DEFAULT clock_timestamp();
