"""Searching a large manual, beside the same in the example site."""

import sys
from pathlib import Path

from bench import Bench
from measuring import cells, heading, in_turns, measure, row

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/hotels"
QUERIES = ["hash map", "string", "read a file", "java.util.List", "thread interrup*", '"time zone"']
IN_AN_OPEN_DATABASE = """
import statistics, sys, time, logosdb
db = logosdb.open("large.db")
def seconds(query):
    began = time.perf_counter()
    db.search(query)
    return time.perf_counter() - began
times = [statistics.median(map(seconds, [query] * 5)) for query in sys.argv[1:]]
print(f"{1000 * statistics.median(times):.0f} ms, and {1000 * max(times):.0f} ms for the slowest")
"""


def at_scale(bench: Bench) -> None:
    ingest = bench.ingest(bench.large_manual, db="large.db")
    bench.ingest(EXAMPLE, db="small.db")
    works = {
        "large": lambda: bench.logosdb("search", QUERIES[0], db="large.db"),
        "small": lambda: bench.logosdb("search", "hotel price", db="small.db"),
    }
    first, _ = (work() for work in works.values())
    results = in_turns(bench.runs, works)
    heading("Searching the large manual")
    row("the first `search`, which builds the index", first, "`ingest`", ingest)
    row("a later `search`", results["large"], "one of the example site", results["small"])
    inside = measure([sys.executable, "-c", IN_AN_OPEN_DATABASE, *QUERIES], bench.work)
    cells("in an open `Database`", inside.output.strip(), "", "", "")
