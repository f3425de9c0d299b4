"""Measures speed: of an agent's turn beside the last release, beside mem0, for large actors and in large tables."""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from backstory.db.connection import connection, one
from benchmarks import at_scale, beside_mem0, beside_release, chart, over_http
from benchmarks.conversations import FITTED_ON, add_data_arguments, read_data
from benchmarks.large_actors import joined, padded
from benchmarks.loading import load
from benchmarks.peer import running_mem0
from benchmarks.timing import round_trips
from benchmarks.workbench import bare_handler, remembered_vectors, vacuum, workbench
from tests.support.api import user

# Copies of a text then have a cosine of about 0.9, as rewordings do.
JITTER = 0.3
_BYTES_STORED = """
SELECT sum(pg_total_relation_size(oid)) AS bytes FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'backstory'::regnamespace
"""


def ratio(measure, first, second, unit="ms"):
    """Of numbers, or of the medians of lists."""
    first, second = np.median(first), np.median(second)
    return measure, f"{first:,.1f} / {second:,.1f} {unit} = {first / second:.2f}"


def _longest_session(chat):
    return max(chat.sessions, key=lambda session: len(session.turns)).id


def agent_turns(admin, chats, locomo, folder, options):
    with beside_release.both_stacks(folder, options.release) as stacks:
        loaded, cpu = beside_release.load_timed(stacks, chats[0], ("user", "assistant"))
        yield ratio("CPU to index a kB of a chat: now / release", cpu["now"], cpu["earlier"])
        _, cpu = beside_release.load_timed(stacks, chats[0], ("assistant",))
        yield ratio("CPU to index a kB of its answers: now / release", cpu["now"], cpu["earlier"])
        exchanges = beside_release.exchanges_of(chats[1])
        times = partial(beside_release.turn_times, stacks, loaded)
        # Connections are opened and statements prepared.
        times(exchanges[:30], lambda number: "first")
        short = times(exchanges[30:110], lambda number: f"short {number // 4}")
        yield ratio("A turn in a new session: release / now", short["earlier"], short["now"])
        # The release recalls at most ten memories, which take about this much.
        others = beside_release.exchanges_of(chats[2])
        small = times(others[30:110], lambda number: f"small {number // 4}", memory_tokens=600)
        yield ratio("The same with memory_tokens=600", small["earlier"], small["now"])
        long = times(exchanges[110:190], lambda number: _longest_session(chats[0]))
        yield ratio("A turn in a long session: release / now", long["earlier"], long["now"])

        runs = [over_http.calls_a_second(stacks["now"], loaded["now"], count, 5) for count in (32, 8) * 4][2:]
        rates, failures = zip(*runs, strict=True)
        yield ratio("Calls with 32 clients / with 8", rates[::2], rates[1::2], "a second")
        yield "Those that failed", str(sum(failures))
        waits = over_http.add_to_searchable(stacks["now"], [f"Note number {number}" for number in range(100)])
        yield "One add until searchable: p50, p95", "{:.0f}, {:.0f} ms".format(*np.percentile(waits, [50, 95]))


def beside_peer(admin, chats, locomo, folder, options):
    with remembered_vectors() as embed:
        loaded = load(admin, locomo)
        vacuum()
        stored = one(connection().execute(_BYTES_STORED))["bytes"] / sum(len(talk.turns) for talk in locomo)
        yield "Bytes stored for a turn of LoCoMo, with indexes", f"{stored:,.0f}"
        with running_mem0(folder, [*locomo, *chats[:2]], embed) as mem0:
            rates = partial(beside_mem0.ingest_rates, admin, mem0)
            yield ratio("Add, LoCoMo, a session a call: Backstory / mem0", *rates(locomo, 1000).values(), "turns/s")
            points = beside_mem0.search_points(admin, mem0, loaded)
            yield from _search_rows("LoCoMo", points)
            loaded_chats = load(admin, chats[:2])
            yield ratio("Add, chats, two turns a call: Backstory / mem0", *rates(chats[:2], 2).values(), "turns/s")
            yield from _search_rows("chats", beside_mem0.search_points(admin, mem0, loaded_chats, rounds=5))
            yield ratio("Add, LoCoMo, two turns a call: Backstory / mem0", *rates(locomo[:3], 2).values(), "turns/s")
        if options.chart:
            chart.draw(points, options.chart)
        if options.crowd:
            times = at_scale.search_in_a_crowd(admin, loaded, options.crowd)
            yield ratio(f"Search, with {options.crowd:,} memories of others / without", times["after"], times["before"])


def _search_rows(name, points):
    ours, theirs = points.values()
    for share in (50, 95):
        yield ratio(f"Search p{share}, {name}: mem0 / Backstory", *np.percentile([theirs.times, ours.times], share, 1))
    yield f"Recall@10, {name}: Backstory, mem0", f"{ours.recall:.3f}, {theirs.recall:.3f}"


def large_prompts(admin, chats, locomo, folder, options):
    with remembered_vectors(jitter=JITTER):
        own, *shared = load(admin, chats[:3], into=admin.new_namespace())
        tenfold, hundredfold = load(admin, [joined(chats, 1), joined(chats, 10)])
    vacuum()
    others = [one.conversation.id for one in shared]
    times = at_scale.context_times(
        admin, {"alone": (own, None), "shared": (own, others), "10": (tenfold, None), "100": (hundredfold, None)}
    )
    yield ratio("context, two included actors / none", times["shared"], times["alone"])
    yield ratio("context, ten chats / one", times["10"], times["alone"])
    yield ratio("context, a hundred chats / one", times["100"], times["alone"])
    context = partial(bare_handler(admin, "context"), own, session_id=_longest_session(chats[0]), max_tokens=4000)
    turns = [partial(context, turns=[user(question.text)], include=others) for question in chats[0].questions]
    trips = [list(map(round_trips, turns)) for _ in range(3)][-1]
    yield "Round trips of context with turns: median, most", f"{np.median(trips):.0f}, {max(trips)}"


def large_searches(admin, chats, locomo, folder, options):
    small, medium, large = options.large // 100, options.large // 10, options.large
    fitted, unseen = locomo[:FITTED_ON], locomo[FITTED_ON:]
    actors = {size: padded(unseen if size > small else unseen[-1:], size, fitted) for size in (small, medium, large)}
    with remembered_vectors(jitter=JITTER):
        by_size = dict(zip(actors, load(admin, list(actors.values())), strict=True))
    vacuum()
    with remembered_vectors():
        times = at_scale.search_times(admin, by_size)
        yield ratio(f"Search, {medium:,} turns / {small}", times[medium], times[small])
        yield ratio(f"Search, {large:,} turns / {small}", times[large], times[small])
        times = at_scale.filtered_times(admin, by_size[large], (1, 10, 25, 50, 100))
        for percent in filter(None, times):
            yield ratio(f"Search, {large:,} turns: a filter that {percent}% pass / none", times[percent], times[None])
        found = at_scale.recall_beside_exact_scan(by_size[large])
        yield f"Recall@10 at {large:,} turns: search, with an exact scan", "{:.3f}, {:.3f}".format(*found)
        times = at_scale.add_times(by_size, ["The same short note about the garden"] * 100)
        yield ratio(f"Add and process a turn, {large:,} turns / {small}", times[large], times[small])
    yield "The search function's peak memory", f"{at_scale.search_function_mib(admin, by_size[large]):.0f} MiB"


PARTS = {"turns": agent_turns, "mem0": beside_peer, "prompts": large_prompts, "searches": large_searches}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--release", default="aaba248", help="the commit to compare with")
    parser.add_argument("--chart", type=Path, help="where to save the chart of recall against latency, as SVG")
    parser.add_argument("--large", type=int, default=60_000, help="turns of the largest actor")
    parser.add_argument("--crowd", type=int, default=200_000, help="memories of other actors")
    arguments = parser.parse_args()
    data, table = read_data(arguments), Table("Measure", "Result")
    with tempfile.TemporaryDirectory() as folder, workbench(Path(folder)) as admin:
        for part in arguments.only:
            for row in PARTS[part](admin, *data.values(), Path(folder), arguments):
                print(": ".join(row), file=sys.stderr)
                table.add_row(*row)
    Console().print(table)


if __name__ == "__main__":
    main()
