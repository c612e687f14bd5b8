"""Learn and run wrappers with logosdb and with autoscraper, and compare their times.

    python benchmarks/run.py wrappers --wrapper-sites FOLDER...

A folder is a site with `pages/` and `examples.jsonl`, or a folder of such sites. Both tools start
from HTML in memory, so parsing is in the times, and the database is not. logosdb's learning also
reads up to 30 unlabelled pages, and its extraction counts what its report and `--check` need.
Each time is the least of three runs, in processor seconds, and
includes collecting the run's garbage.
"""

import gc
import json
import statistics
import time

from autoscraper import AutoScraper

from logosdb.dom.encodings import decode, encoding_of
from logosdb.dom.tree import Source
from logosdb.wrappers.examples import examples_from
from logosdb.wrappers.extraction import extract_rows, new_tally
from logosdb.wrappers.induction import induce
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import likely_peers

RUNS = 3
TIMED_PAGES = 10


def least_times(*works):
    """They take turns, so that a busy moment does not fall on one alone."""
    times = [[] for _ in works]
    gc.collect()
    gc.freeze()
    for _ in range(RUNS):
        for work, own in zip(works, times, strict=True):
            start = time.process_time()
            work()
            gc.collect()
            own.append(time.process_time() - start)
    return [min(own) for own in times]


def with_logosdb(sources, rows, timed):
    def page(path, content):
        return Page(f"http://site.localhost/{path}", content)

    def learn():
        own = {path: page(path, sources[path].tree()) for path in {row["page"] for row in rows}}
        others = likely_peers(list(sources), list(own))
        unlabelled = (page(path, sources[path]) for path in others)
        return induce("timed", "site", examples_from(rows), own, unlabelled)

    definition = learn()

    def extract():
        pages = ((path, page(path, sources[path])) for path in timed)
        return list(extract_rows(definition, "site", pages, new_tally(definition)))

    return learn, extract


def with_autoscraper(sources, rows, timed):
    html = {path: decode(source.body, source.encoding) for path, source in sources.items()}
    wanted = {}
    for row in rows:
        for field, cell in row.items():
            if field != "page" and cell:
                values = wanted.setdefault(row["page"], {}).setdefault(field, [])
                values += cell if isinstance(cell, list) else [cell]

    def learn():
        scraper = AutoScraper()
        for path, fields in wanted.items():
            scraper.build(html=html[path], wanted_dict=fields, update=True)
        return scraper

    scraper = learn()

    def extract():
        return [scraper.get_result_similar(html=html[p], group_by_alias=True) for p in timed]

    return learn, extract


def tasks(folders):
    """Each as its name, the folder of its pages, and its examples file."""
    files = sorted(file for folder in folders for file in folder.rglob("examples.jsonl"))
    return [(file.parent.name, file.parent / "pages", file) for file in files]


def beside_autoscraper(bench):
    print("\n## Wrappers\n")
    print(f"{'ms: logosdb, autoscraper':<34}{'learning':>16}{'':8}{'a page':>16}")
    results = []
    for name, folder, file in tasks(bench.wrapper_sites):
        bodies = {
            p.relative_to(folder).as_posix(): p.read_bytes() for p in sorted(folder.rglob("*.htm*"))
        }
        sources = {path: Source(body, encoding_of(body)) for path, body in bodies.items()}
        rows = [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]
        timed = list(sources)[:TIMED_PAGES]
        tools = with_logosdb(sources, rows, timed), with_autoscraper(sources, rows, timed)
        learning, extraction = (least_times(*works) for works in zip(*tools, strict=True))
        ours, theirs = zip(learning, [each / len(timed) for each in extraction], strict=True)
        results.append((ours, theirs))
        cells = (
            f"{1e3 * a:8.1f}{1e3 * b:8.1f}{b / a:7.1f}x" for a, b in zip(ours, theirs, strict=True)
        )
        print(f"{name:<34}{''.join(cells)}", flush=True)
    for place, task in enumerate(("learning", "extraction")):
        ratios = [theirs[place] / ours[place] for ours, theirs in results]
        total = sum(t[place] for _, t in results) / sum(o[place] for o, _ in results)
        print(
            f"{task}: {total:.1f} times as fast in sum; by site, median"
            f" {statistics.median(ratios):.1f} and least {min(ratios):.1f}"
        )
