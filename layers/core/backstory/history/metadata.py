"""Metadata filters as SQL."""

from psycopg.types.json import Json

from backstory.base.filters import ORDERINGS, MetadataFilter, operators_of


def to_sql(wanted: MetadataFilter) -> tuple[str, dict[str, Json]]:
    """A condition on `backstory.events AS e`, and its named parameters. A missing key makes it null, not false."""
    parameters: dict[str, Json] = {}

    def bind(value: object) -> str:
        name = f"filter_{len(parameters)}"
        parameters[name] = Json(value)
        return f"(SELECT backstory.comparable(%({name})s))"

    conditions = []
    for key, value in wanted.items():
        stored = f"(e.comparable_metadata -> ({bind(key)} #>> '{{}}'))"
        conditions += [_condition(stored, op, operand, bind(operand)) for op, operand in operators_of(value).items()]
    return " AND ".join(conditions) or "true", parameters


def _condition(stored: str, operator: str, operand: object, given: str) -> str:
    if operator == "in":
        return f"{stored} IN (SELECT jsonb_array_elements({given}))"
    if operator not in ORDERINGS:
        return f"{stored} {'=' if operator == 'eq' else '<>'} {given}"
    if isinstance(operand, str):
        # Strings are compared by code point, so that the answer does not depend on the database's locale.
        comparison = f"""({stored} #>> '{{}}') COLLATE "C" {ORDERINGS[operator]} ({given} #>> '{{}}')"""
        return f"jsonb_typeof({stored}) = 'string' AND {comparison}"
    return f"jsonb_typeof({stored}) = 'number' AND {stored} {ORDERINGS[operator]} {given}"
