"""SQL fragments whose cost does not depend on the planner's statistics. Each takes the parameter `actor`.

One actor can be a thousand times the size of the next, or have grown since the last ANALYZE. The planner then expects
few rows, and reads all of the actor's to join a handful. tests/core/db/test_lookups.py shows it.
"""

# A subquery hides the actor's key from the planner, which then expects an average actor and keeps one plan for all.
ACTOR = "(SELECT %(actor)s::bigint)"


def lookup(table: str, condition: str, columns: str = "*") -> str:
    """A FROM item that looks up the actor's rows once for each outer row. OFFSET 0 keeps it from becoming a join."""
    return f"LATERAL (SELECT {columns} FROM backstory.{table} WHERE actor_key = {ACTOR} AND {condition} OFFSET 0)"


def passages_of(memory_id: str, condition: str = "generation = %(generation)s") -> str:
    """A FROM item for a memory's passages. `condition` is applied after the lookup.

    The planner takes a rebuilt index's generation for empty, and would otherwise read all of it for each memory.
    """
    return f"LATERAL (SELECT * FROM {lookup('passages', f'memory_id = {memory_id}')} AS of_memory WHERE {condition})"


def by_ids(table: str, column: str = "id", columns: str = "*") -> str:
    """A FROM item for the actor's rows whose `column` is in the parameter `ids`."""
    # The subquery hides the number of ids, or Postgres would plan a call with few of them afresh each time.
    return f"unnest((SELECT %(ids)b::uuid[])) AS wanted (wanted_id), {lookup(table, f'{column} = wanted_id', columns)}"


def has_id(table: str, column: str = "id") -> str:
    """`by_ids` as the condition of an UPDATE or DELETE. The caller holds the actor's lock, so no row moves."""
    return f"ctid = ANY(ARRAY(SELECT ctid FROM {by_ids(table, column, 'ctid')} AS found))"


def has_any(table: str, condition: str = "true") -> str:
    """Whether the actor has any such row. Postgres asks once, and if not, skips the lookups beside this condition."""
    return f"EXISTS (SELECT FROM backstory.{table} WHERE actor_key = {ACTOR} AND {condition})"


def among(value: str, query: str) -> str:
    """`value IN (query)`. IS TRUE makes Postgres run the query once, into a hash table."""
    return f"({value} IN ({query})) IS TRUE"
