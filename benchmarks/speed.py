"""Measures search and ingest: beside mem0, over HTTP, for large actors, and in a table of a million memories."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from backstory.db.connection import connection, one
from benchmarks import at_scale, beside_mem0, chart, over_http
from benchmarks.conversations import FITTED_ON, read_locomo
from benchmarks.large_actors import padded
from benchmarks.loading import load
from benchmarks.peer import running_mem0
from benchmarks.timing import round_trips
from benchmarks.workbench import remembered_vectors, search_handler, vacuum, workbench
from tests.support.stack import running_stack

_BYTES_STORED = """
SELECT sum(pg_total_relation_size(oid)) AS bytes FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'backstory'::regnamespace
"""


def compared(measure, ours, other, unit, bar, holds):
    ratio = ours / other
    return measure, f"{ours:,.2f} / {other:,.2f} {unit} = {ratio:.2f}", bar, "yes" if holds(ratio) else "NO"


def at_most(measure, ours, other, limit):
    return compared(measure, np.median(ours), np.median(other), "ms", f"at most {limit}", lambda ratio: ratio <= limit)


def at_least(measure, ours, other, unit, limit):
    return compared(measure, ours, other, unit, f"at least {limit}", lambda ratio: ratio >= limit)


def rows_beside_mem0(admin, loaded, folder, chart_path):
    conversations = [one.conversation for one in loaded]
    with remembered_vectors() as embed, running_mem0(folder, conversations, embed) as mem0:
        embed([turn["content"] for conversation in conversations for turn in conversation.turns.values()])
        rates = beside_mem0.ingest_rates(admin, mem0, conversations, turns_per_add=1000)
        yield at_least("Ingest, a session a call: Backstory / mem0", *rates.values(), "turns/s", 5)
        points = beside_mem0.search_points(admin, mem0, loaded)
        ours, theirs = points.values()
        for percentile in (50, 95):
            times = (np.percentile(point.times, percentile) for point in (theirs, ours))
            yield at_least(f"Search handler p{percentile}: mem0 / Backstory", *times, "ms", 4)
        yield "LoCoMo recall@10: Backstory, mem0", f"{ours.recall:.3f}, {theirs.recall:.3f}", "", ""
        rates = beside_mem0.ingest_rates(admin, mem0, conversations[:2], turns_per_add=2)
        yield at_least("Ingest, two turns a call: Backstory / mem0", *rates.values(), "turns/s", 5)
    if chart_path:
        chart.draw(points, chart_path)
    search = search_handler(admin)
    trips = max(round_trips(lambda q=question: search(loaded[0], q.text)) for question in conversations[0].questions)
    yield "Database round trips a search", str(trips), "at most 2", "yes" if trips <= 2 else "NO"


def rows_over_http(loaded, folder):
    with running_stack(folder / "stack", "--database-url", os.environ["BACKSTORY_DATABASE_URL"]) as stack:
        times = over_http.search_against_floor(stack, loaded)
        yield at_most("Search over HTTP / the floor, with embedding", times["http"], times["floor"], 3)
        waits = over_http.add_to_searchable(stack, [f"Note number {number}" for number in range(100)])
        yield "One add until searchable: p50, p95", "{:.0f}, {:.0f} ms".format(*np.percentile(waits, [50, 95])), "", ""


def rows_for_large_actors(admin, conversations, large):
    small, medium = large // 100, large // 10
    fitted, unseen = conversations[:FITTED_ON], conversations[FITTED_ON:]
    actors = {size: padded(unseen if size > small else unseen[-1:], size, fitted) for size in (small, medium, large)}
    by_size = dict(zip(actors, load(admin, list(actors.values())), strict=True))
    vacuum()
    with remembered_vectors():
        times = at_scale.search_times(admin, by_size)
        yield at_most(f"Search, {medium:,} turns / {small}", times[medium], times[small], 2.5)
        yield at_most(f"Search, {large:,} turns / {small}", times[large], times[small], 10)
        ours, best = at_scale.recall_beside_exhaustive(by_size[large])
        holds = "yes" if ours >= best - 0.01 else "NO"
        yield f"Recall@10 at {large:,} turns: search, exhaustive", f"{ours:.3f}, {best:.3f}", "within 0.01", holds
        times = at_scale.add_times(by_size, ["The same short note about the garden"] * 100)
        yield at_most(f"Add and process a turn, {large:,} turns / {small}", times[large], times[small], 1.1)
    mib = at_scale.search_function_mib(admin, by_size[large])
    yield "Search function's peak memory", f"{mib:.0f} MiB", "under 400", "yes" if mib < 400 else "NO"


def measure(conversations, folder, options):
    with workbench(folder) as admin:
        loaded = load(admin, conversations)
        vacuum()
        turns = sum(len(conversation.turns) for conversation in conversations)
        stored = one(connection().execute(_BYTES_STORED))["bytes"] / turns
        yield "Bytes stored a turn, with indexes", f"{stored:,.0f}", "", ""
        yield from rows_beside_mem0(admin, loaded, folder, options.chart)
        yield from rows_over_http(loaded, folder)
        yield from rows_for_large_actors(admin, conversations, options.large)
        with remembered_vectors():
            times = at_scale.search_in_a_crowd(admin, loaded, options.crowd)
        yield at_most(f"Search, with {options.crowd:,} more memories / without", times["after"], times["before"], 1.3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the path of locomo10.json")
    parser.add_argument("--chart", type=Path, help="where to save the chart of recall against latency, as SVG")
    parser.add_argument("--large", type=int, default=60_000, help="turns of the largest actor")
    parser.add_argument("--crowd", type=int, default=1_000_000, help="memories of other actors")
    arguments = parser.parse_args()
    table = Table("Measure", "Result", "Bar", "Met")
    with tempfile.TemporaryDirectory() as folder:
        for row in measure(read_locomo(arguments.locomo), Path(folder), arguments):
            print(": ".join(row[:2]), file=sys.stderr)
            table.add_row(*row)
    Console().print(table)


if __name__ == "__main__":
    main()
