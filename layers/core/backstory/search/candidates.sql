-- The statements that gather a search's candidates. Both give the fields of `PASSAGE` in passage_rows.py, and no text.
-- {passes} and {filters} are the request's filters on the memory m, and are `true` without any.
-- The actor's key is in a subquery, and lookups end in OFFSET 0, for the reasons that db/lookups.py gives.

-- name: said
-- Passages of turns, tools' results and documents. Each way of finding them gives their `ctid`, which is the quickest
-- way back to a row.
WITH indexed AS NOT MATERIALIZED (
    SELECT ctid, * FROM backstory.passages WHERE actor_key = (SELECT %(actor)s::bigint) AND generation = %(generation)s
),
with_keywords AS (
    SELECT ctid, place, traits & %(generated)s::smallint > 0 AS is_generated
    FROM unnest((SELECT %(by_keyword)s::bigint[])) WITH ORDINALITY AS wanted (wanted_address, place), LATERAL (
        SELECT ctid, memory_id, traits FROM indexed WHERE address = wanted_address OFFSET 0) AS p
    WHERE {passes}
    LIMIT 3 * %(count)s
),
-- What the assistant and tools wrote has places of its own, so that it cannot crowd out what people said.
by_keyword AS (
    (SELECT ctid FROM with_keywords WHERE NOT is_generated ORDER BY place LIMIT %(count)s)
    UNION ALL
    (SELECT ctid FROM with_keywords WHERE is_generated ORDER BY place LIMIT %(generated_count)s)
),
-- Each quota takes the nearest passages of one sort. Sign bits narrow them down before vectors are compared.
by_meaning AS MATERIALIZED (
    SELECT nearest.*
    FROM json_to_recordset(%(quotas)s::json) AS quota (
        count integer, first_pass integer, first_group integer, last_group integer, opens_turn boolean,
        speaker integer, periods tstzmultirange, by_need boolean
    ), LATERAL (
        SELECT vector, binary_quantize(vector)::varbit AS signs
        FROM (SELECT CASE WHEN by_need THEN %(need)b::halfvec ELSE %(vector)b::halfvec END) AS chosen (vector) OFFSET 0
    ) AS target, LATERAL (
        SELECT ctid, address, memory_id, occurred_at, subject, by_need, embedding <#> target.vector AS distance
        FROM (SELECT address AS near_address FROM indexed p
              WHERE p.signs IS NOT NULL AND backstory.passage_group(traits) BETWEEN first_group AND last_group
                AND (NOT opens_turn OR address = address >> %(bits)s << %(bits)s)
                AND (quota.speaker IS NULL OR p.speaker = quota.speaker) AND (periods IS NULL OR occurred_at <@ periods)
              ORDER BY p.signs <~> target.signs, address LIMIT first_pass) AS near, LATERAL (
            SELECT * FROM indexed WHERE address = near_address OFFSET 0) AS p
        WHERE {passes}
        ORDER BY distance, address LIMIT count
    ) AS nearest
),
-- A narrow filter, a long turn or many copies of one text can leave too few memories. All vectors are then compared.
by_full_scan AS (
    SELECT ctid
    FROM (SELECT p.ctid, memory_id, embedding <#> %(vector)b::halfvec AS distance
          FROM backstory.memories m, LATERAL (
              SELECT ctid, * FROM backstory.passages WHERE actor_key = (SELECT %(actor)s::bigint) AND memory_id = m.id
              OFFSET 0) AS p
          WHERE m.actor_key = (SELECT %(actor)s::bigint) AND m.kind <> 'fact' AND {filters}
            AND generation = %(generation)s AND embedding IS NOT NULL
            AND (SELECT least(count(DISTINCT memory_id), count(DISTINCT distance)) FROM by_meaning WHERE NOT by_need)
                < %(least_variety)s) AS allowed
    ORDER BY row_number() OVER (PARTITION BY memory_id ORDER BY distance) > 3
             OR row_number() OVER (PARTITION BY distance) > 3, distance
    LIMIT %(count)s
),
best AS (SELECT * FROM by_meaning WHERE NOT by_need ORDER BY distance LIMIT %(followed)s),
-- The rest of each best match's turn, its reply, and the latest statements on its subject may share no word with it.
related AS (
    SELECT p.ctid FROM best, LATERAL (
        (SELECT ctid, memory_id FROM indexed
         WHERE address >= best.address >> %(bits)s << %(bits)s AND address < (best.address >> %(bits)s) + 2 << %(bits)s
         ORDER BY address LIMIT %(followed)s * 2)
        UNION ALL
        (SELECT ctid, memory_id FROM indexed WHERE subject = best.subject AND occurred_at > best.occurred_at
         ORDER BY occurred_at DESC LIMIT %(followed)s)) AS p
    WHERE {passes}
)
SELECT address, speaker, traits, length, question_share,
       coalesce(-(embedding <#> %(vector)b::halfvec), 'NaN') AS similarity,
       coalesce(-(embedding <#> %(need)b::halfvec), 'NaN') AS need,
       date_part('epoch', occurred_at) AS occurred_at, memory_id, hash_array(terms) AS text_hash,
       coalesce(lasting, 0) AS lasting, coalesce(subject, '')::char(11) AS subject,
       signs IS NOT NULL AS has_vector, substr(bit_send(coalesce(signs, '')::bit(384)), 5) AS signs,
       false AS is_wrong, false AS has_ended, memory_id AS successor
FROM backstory.passages
WHERE ctid = ANY(ARRAY(SELECT ctid FROM by_keyword UNION ALL SELECT ctid FROM by_meaning
                       UNION ALL SELECT ctid FROM by_full_scan UNION ALL SELECT ctid FROM related))
  AND memory_id NOT IN (SELECT unnest((SELECT %(shown_turns)b::uuid[])));

-- name: facts
-- Passages of facts, and of the facts that stand in the place of those which have ended.
WITH RECURSIVE indexed AS NOT MATERIALIZED (
    SELECT * FROM backstory.passages WHERE actor_key = (SELECT %(actor)s::bigint) AND generation = %(generation)s
),
matched AS (
    (SELECT memory_id
     FROM unnest((SELECT %(by_keyword)s::bigint[])) AS wanted (wanted_address), LATERAL (
         SELECT memory_id FROM indexed WHERE address = wanted_address OFFSET 0) AS p
     WHERE {passes} LIMIT %(count)s)
    UNION
    (SELECT memory_id
     FROM (SELECT memory_id FROM indexed WHERE signs IS NOT NULL
             AND backstory.passage_group(traits) = %(facts)s AND %(vector)b::halfvec IS NOT NULL
           ORDER BY signs <~> (SELECT binary_quantize(%(vector)b::halfvec)) OFFSET 0) AS p
     WHERE {passes} LIMIT 2 * %(count)s)
),
-- Without as_of, a fact that ends at a later date has been replaced all the same.
lineage (id, successor) AS (
    SELECT memory_id, memory_id FROM matched
    UNION
    SELECT lineage.id, f.superseded_by FROM lineage, LATERAL (
        SELECT * FROM backstory.memories WHERE actor_key = (SELECT %(actor)s::bigint) AND id = lineage.successor
        OFFSET 0) AS f
    WHERE f.superseded_by IS NOT NULL
      AND (%(as_of)s::timestamptz IS NULL OR f.valid_to <= %(as_of)s OR f.retracted_at IS NOT NULL)
),
latest AS (
    SELECT lineage.* FROM lineage, LATERAL (
        SELECT * FROM backstory.memories WHERE actor_key = (SELECT %(actor)s::bigint) AND id = lineage.successor
        OFFSET 0) AS f
    WHERE f.superseded_by IS NULL OR (f.valid_to > %(as_of)s AND f.retracted_at IS NULL)
)
SELECT address, speaker, traits, length, question_share,
       coalesce(-(embedding <#> %(vector)b::halfvec), 'NaN') AS similarity,
       coalesce(-(embedding <#> %(need)b::halfvec), 'NaN') AS need,
       date_part('epoch', p.occurred_at) AS occurred_at, memory_id, hash_array(terms) AS text_hash,
       0::real AS lasting, ''::char(11) AS subject,
       signs IS NOT NULL AS has_vector, substr(bit_send(coalesce(signs, '')::bit(384)), 5) AS signs,
       m.retracted_at IS NOT NULL AS is_wrong,
       coalesce(least(m.valid_to, m.lapses_at) <= coalesce(%(as_of)s, m.valid_to, now()), false) AS has_ended,
       coalesce((SELECT successor FROM latest WHERE id = m.id AND successor <> id LIMIT 1), m.id) AS successor
FROM (SELECT memory_id FROM matched UNION SELECT successor FROM latest) AS chosen (chosen_id), LATERAL (
    SELECT * FROM backstory.passages WHERE actor_key = (SELECT %(actor)s::bigint) AND memory_id = chosen_id
    OFFSET 0) AS p, LATERAL (
    SELECT * FROM backstory.memories WHERE actor_key = (SELECT %(actor)s::bigint) AND id = chosen_id OFFSET 0) AS m
WHERE generation = %(generation)s AND {passes} AND EXISTS (
    SELECT FROM (SELECT message_id FROM backstory.memory_sources
                 WHERE actor_key = (SELECT %(actor)s::bigint) AND memory_id = chosen_id OFFSET 0) AS source
    WHERE message_id <> ALL(%(shown_messages)b::uuid[])
    UNION ALL SELECT WHERE cardinality(%(shown_messages)b::uuid[]) = 0);
