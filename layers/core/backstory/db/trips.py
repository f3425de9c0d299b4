"""Work that can share round trips to the database, each of which costs far more on AWS than on loopback.

A function that returns `Trips` is a generator. It gets rows with `yield from ask(...)`, and does no I/O of its own.
`both` and `each` advance several in step, so that their statements travel together, and `run` sends them.
"""

from collections.abc import Callable, Generator, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeAlias, TypeVar

import psycopg

from backstory.db.connection import Connection, Row, connection

Result = TypeVar("Result")
Other = TypeVar("Other")
MakeCursor = Callable[[Connection], psycopg.Cursor[Any]]


class SqlStatement(NamedTuple):
    sql: str
    values: Mapping[str, Any]
    cursor: MakeCursor


Trips: TypeAlias = Generator[list[SqlStatement], list[list[Any]], Result]


def binary(conn: Connection) -> psycopg.Cursor[Row]:
    return conn.cursor(binary=True)


def ask(sql: str, values: Mapping[str, Any], cursor: MakeCursor = binary) -> Trips[list[Any]]:
    (rows,) = yield [SqlStatement(sql, values, cursor)]
    return rows


def at_once(result: Result) -> Trips[Result]:
    """`Trips` that give a result without a query, to stand in for work that is not needed."""
    yield from ()
    return result


def each(all_work: Iterable[Trips[Result]]) -> Trips[list[Result]]:
    """Advance all the work in step. A trip's statements run in order, and commit together if no transaction is open."""
    unfinished = dict(enumerate(all_work))
    answers: dict[int, Any] = dict.fromkeys(unfinished)
    results: dict[int, Result] = {}
    while True:
        asked = {}
        for place, work in list(unfinished.items()):
            try:
                asked[place] = work.send(answers[place])
            except StopIteration as finished:
                results[place] = finished.value
                del unfinished[place]
        if not unfinished:
            return [results[place] for place in sorted(results)]
        rows = iter((yield [statement for statements in asked.values() for statement in statements]))
        answers = {place: list(islice(rows, len(statements))) for place, statements in asked.items()}


def both(first: Trips[Result], second: Trips[Other]) -> Trips[tuple[Result, Other]]:
    work: list[Trips[Any]] = [first, second]
    one, other = yield from each(work)
    return one, other


def run(work: Trips[Result]) -> Result:
    answers: Any = None
    while True:
        try:
            statements = work.send(answers)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        answers = _send(connection(), statements)


def _send(conn: Connection, statements: list[SqlStatement]) -> list[list[Any]]:
    if len(statements) == 1:
        ((sql, values, cursor),) = statements
        return [cursor(conn).execute(sql, values).fetchall()]
    # These statements come again at every turn, and take longer to plan than to run. Here, preparing costs no trip.
    with conn.pipeline():
        cursors = [cursor(conn).execute(sql, values, prepare=True) for sql, values, cursor in statements]
    return [cursor.fetchall() for cursor in cursors]
