"""Folders on the embedded engine: a manual beside lychee, and a large one beside that."""

import shutil
import time
from functools import partial
from pathlib import Path

from bench import Bench, links_of
from generated import generate
from measuring import LOGOSDB, Result, expect_same, heading, in_turns, left_out, measure, row

NO_DOM = ("--site", "manual", "--dom", "none")
SMALL_QUERY = "MATCH (p:Page) WHERE p.depth = 1 RETURN p.path, p.title ORDER BY p.path LIMIT 10"


def copy_of_manual(bench: Bench) -> Path:
    return shutil.copytree(bench.manual, bench.work / "manual", ignore_dangling_symlinks=True)


def ingest_edited(bench: Bench, folder: Path, every_page: bool, db: str = "logos.db") -> Result:
    """Each page gets a new date of its build, or one page a new link."""
    pages, now = sorted(folder.rglob("*.html")), time.time()
    added = (
        f"<p>Built at {now}</p>" if every_page else f"<a href='https://example.org/{now}'>New</a>"
    )
    for page in pages if every_page else [pages[len(pages) // 2]]:
        page.write_bytes(page.read_bytes().replace(b"</body>", f"{added}</body>".encode()))
    return bench.ingest(folder, *NO_DOM, db=db)


def beside_lychee(bench: Bench) -> None:
    manual = copy_of_manual(bench)
    source = manual, *NO_DOM
    works = {
        "bfs": lambda: bench.ingest_anew(*source, "--kernel", "bfs"),
        "ingest": lambda: bench.ingest_anew(*source),
        "audit": lambda: measure([*LOGOSDB, "audit", manual], bench.work),
        "stats": lambda: bench.logosdb("stats"),
        "query": lambda: bench.logosdb("query", SMALL_QUERY),
        "one": lambda: ingest_edited(bench, manual, every_page=False),
        "every": lambda: ingest_edited(bench, manual, every_page=True),
    }
    if lychee := shutil.which("lychee"):
        command = [lychee, "--offline", "--include-fragments", "--no-progress", manual]
        works["lychee"] = lambda: measure(command, bench.work, fine=(0, 2))  # 2: broken links
    else:
        left_out("lychee", "put it on the PATH")
    results = in_turns(bench.runs, works)
    ingest = results["ingest"]
    heading(f"A folder with {links_of(ingest):,} links, embedded")
    row("`ingest`", ingest, "lychee" if lychee else "", results.get("lychee"))
    row("`audit FOLDER`", results["audit"], "lychee" if lychee else "", results.get("lychee"))
    row("`ingest`, with one page changed", results["one"], "the first `ingest`", ingest)
    row("`ingest`, with every page changed", results["every"], "the first `ingest`", ingest)
    row("`ingest --kernel bfs`", results["bfs"], "`ingest`", ingest)
    row("`stats`", results["stats"], "`ingest`", ingest)
    row("a small `query`", results["query"], "`ingest`", ingest)


def gxl_beside_folder(bench: Bench) -> None:
    bench.ingest_anew(bench.manual, *NO_DOM)
    bench.logosdb("export", "-o", "manual.gxl")
    works = {
        "gxl": lambda: bench.ingest_anew("manual.gxl"),
        "folder": lambda: bench.ingest_anew(bench.manual, *NO_DOM),
    }
    gxl, folder = in_turns(bench.runs, works).values()
    expect_same("links", links_of(gxl), links_of(folder))
    heading(f"A GXL file with {links_of(gxl):,} links, embedded")
    row("`ingest`", gxl, "`ingest` of its folder", folder)
    row("the same, in processor time", gxl.on_processor(), "", folder.on_processor())


def beside_large_site(bench: Bench) -> None:
    small = generate(bench.work / "small", 50, paragraphs=20, random_links=20)
    large = bench.ingest_anew(bench.large_manual, *NO_DOM, db="both.db")
    for db in ("both.db", "alone.db"):
        bench.ingest(small, db=db)
    heading(f"A site of 50 pages, in one file with one of {links_of(large):,} links")
    for command in (["sites"], ["stats", "--site", "small"]):
        works = {db: partial(bench.logosdb, *command, db=db) for db in ("both.db", "alone.db")}
        both, alone = in_turns(bench.runs, works).values()
        row(f"`{' '.join(command)}`", both, "the same alone", alone)


def at_scale(bench: Bench) -> None:
    def works(folder):
        return {
            "`ingest`": lambda: bench.ingest_anew(folder, *NO_DOM),
            "`stats`": lambda: bench.logosdb("stats"),
            "`export`": lambda: bench.logosdb("export", "-o", "site.gxl"),
            "`audit`": lambda: bench.logosdb("audit", "--format", "json"),
            "`ingest`, again": lambda: bench.ingest(folder, *NO_DOM),
        }

    small, large = (in_turns(1, works(folder)) for folder in (bench.manual, bench.large_manual))
    few, many = links_of(small["`ingest`"]), links_of(large["`ingest`"])
    heading(f"A folder with {many:,} links, embedded; the ratio is of the times for each link")
    for work, result in large.items():
        row(work, result, f"{few:,} links", small[work], per=many / few)
