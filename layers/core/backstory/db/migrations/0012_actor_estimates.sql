-- While every actor is small, the planner takes `actor_key` for unique. It then finds a row by reading all of its
-- actor's rows, however many there are by now. This tells it to expect a thousand rows of each actor.
ALTER TABLE backstory.events ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.sessions ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.messages ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.memories ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.memory_sources ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.passages ALTER actor_key SET (n_distinct = -0.001);
ALTER TABLE backstory.postings ALTER actor_key SET (n_distinct = -0.001);

ANALYZE backstory.events, backstory.sessions, backstory.messages, backstory.memories, backstory.memory_sources,
        backstory.passages, backstory.postings;
