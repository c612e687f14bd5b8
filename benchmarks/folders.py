"""Folders on the embedded engine: a manual beside lychee, and a large one beside that."""

import shutil

from bench import Bench, links_of
from measuring import LOGOSDB, heading, in_turns, left_out, measure, row

NO_DOM = ("--site", "manual", "--dom", "none")
SMALL_QUERY = "MATCH (p:Page) WHERE p.depth = 1 RETURN p.path, p.title ORDER BY p.path LIMIT 10"


def beside_lychee(bench: Bench) -> None:
    source = bench.manual, *NO_DOM
    works = {
        "bfs": lambda: bench.ingest_anew(*source, "--kernel", "bfs"),
        "ingest": lambda: bench.ingest_anew(*source),
        "audit": lambda: measure([*LOGOSDB, "audit", bench.manual], bench.work),
        "stats": lambda: bench.logosdb("stats"),
        "query": lambda: bench.logosdb("query", SMALL_QUERY),
        "replace": lambda: bench.ingest(*source),
    }
    if lychee := shutil.which("lychee"):
        command = [lychee, "--offline", "--include-fragments", "--no-progress", bench.manual]
        works["lychee"] = lambda: measure(command, bench.work, fine=(0, 2))  # 2: broken links
    else:
        left_out("lychee", "put it on the PATH")
    results = in_turns(bench.runs, works)
    ingest = results["ingest"]
    heading(f"A folder with {links_of(ingest):,} links, embedded")
    row("`ingest`", ingest, "lychee" if lychee else "", results.get("lychee"))
    row("`audit FOLDER`", results["audit"], "lychee" if lychee else "", results.get("lychee"))
    row("`ingest`, replacing the site", results["replace"], "the first `ingest`", ingest)
    row("`ingest --kernel bfs`", results["bfs"], "`ingest`", ingest)
    row("`stats`", results["stats"], "`ingest`", ingest)
    row("a small `query`", results["query"], "`ingest`", ingest)


def at_scale(bench: Bench) -> None:
    def works(folder):
        return {
            "`ingest`": lambda: bench.ingest_anew(folder, *NO_DOM),
            "`stats`": lambda: bench.logosdb("stats"),
            "`export`": lambda: bench.logosdb("export", "-o", "site.gxl"),
            "`audit`": lambda: bench.logosdb("audit", "--format", "json"),
            "`ingest`, replacing the site": lambda: bench.ingest(folder, *NO_DOM),
        }

    small, large = (in_turns(1, works(folder)) for folder in (bench.manual, bench.large_manual))
    few, many = links_of(small["`ingest`"]), links_of(large["`ingest`"])
    heading(f"A folder with {many:,} links, embedded; the ratio is of the times for each link")
    for work, result in large.items():
        row(work, result, f"{few:,} links", small[work], per=many / few)
