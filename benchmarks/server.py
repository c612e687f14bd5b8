"""Ingests into a Neo4j of the benchmark's own, beside plain UNWIND batches."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import Bench, links_of
from folders import NO_DOM, SMALL_QUERY, copy_of_manual, ingest_edited
from generated import generate_with_menu
from measuring import Result, expect_same, heading, in_turns, measure, row

SERVER = [sys.executable, Path(__file__).resolve().parent.parent / "scripts/neo4j_server.py"]
UNWIND = [sys.executable, Path(__file__).resolve().with_name("unwind.py")]
AS_JSON = ("--format", "json")


@contextmanager
def neo4j(home: Path) -> Iterator[str]:
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(), NEO4J_DATABASE="")
    url = subprocess.check_output([*SERVER, "start", "--port", "0", "--home", home], text=True)
    try:
        yield url.strip()
    finally:
        subprocess.run([*SERVER, "stop", "--home", home], check=True, stdout=subprocess.DEVNULL)


def beside_unwind(bench: Bench) -> None:
    manual = copy_of_manual(bench)
    bench.ingest_anew(manual, *NO_DOM)
    measure([*UNWIND, "prepare", "logos.db"], bench.work)
    with neo4j(bench.work / "neo4j") as url:
        counts = {}

        def peer(step: str) -> Result:
            return measure([*UNWIND, step, url], bench.work)

        def unwind() -> Result:
            peer("empty")
            result = peer("send")
            counts["theirs"] = peer("count").output
            return result._replace(seconds=float(result.output))

        def ingest() -> Result:
            peer("empty")
            result = bench.ingest(manual, *NO_DOM, db=url)
            expect_same("counts of nodes and relationships", peer("count").output, counts["theirs"])
            return result

        results = in_turns(bench.runs, {"unwind": unwind, "ingest": ingest})
        results |= in_turns(
            bench.runs,
            {
                "stats": lambda: bench.logosdb("stats", db=url),
                "query": lambda: bench.logosdb("query", SMALL_QUERY, db=url),
                "one": lambda: ingest_edited(bench, manual, every_page=False, db=url),
                "every": lambda: ingest_edited(bench, manual, every_page=True, db=url),
            },
        )
    first = results["ingest"]
    heading(f"A folder with {links_of(first):,} links, into Neo4j")
    row("`ingest`", first, "plain `UNWIND` batches", results["unwind"])
    row("`ingest`, with one page changed", results["one"], "the first `ingest`", first)
    row("`ingest`, with every page changed", results["every"], "the first `ingest`", first)
    row("`stats`", results["stats"], "`ingest`", first)
    row("a small `query`", results["query"], "`ingest`", first)


def at_scale(bench: Bench) -> None:
    with neo4j(bench.work / "neo4j") as url:
        # The first warms the server up.
        _, small, large = (
            bench.ingest(folder, "--site", f"s{number}", "--dom", "none", db=url)
            for number, folder in enumerate((bench.manual, bench.manual, bench.large_manual))
        )
    few, many = links_of(small), links_of(large)
    heading(f"A folder with {many:,} links, into Neo4j; the ratio is of the times for each link")
    row("`ingest`", large, f"{few:,} links", small, per=many / few)


def hundred_thousand_pages(bench: Bench) -> None:
    def works(name: str, pages: int) -> Iterator[tuple[str, Result]]:
        commands = {
            "`ingest`": ("ingest", generate_with_menu(bench.work / name, pages), *AS_JSON),
            "`audit`": ("audit", *AS_JSON),
            "the first `search`": ("search", "Item 432"),
            "a later `search`": ("search", "Item 234"),
            "`derive --kernel bfs`": ("derive", "--kernel", "bfs"),
        }
        for work, command in commands.items():
            yield work, bench.logosdb(*command, "--site", name, db=url)

    os.environ["XDG_STATE_HOME"] = str(bench.work)  # for the index of `search`
    with neo4j(bench.work / "neo4j") as url:
        dict(works("warm", 1_000))
        small = dict(works("small", bench.pages // 10))
        few = links_of(small["`ingest`"])
        heading(
            f"{bench.pages:,} pages with a menu, on Neo4j; the ratio is of the times for each link"
        )
        for work, result in works("large", bench.pages):
            row(work, result, f"a tenth of them, with {few:,} links", small[work], per=10)
