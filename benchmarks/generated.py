"""Generated sites, which differ in nothing but their size or their number."""

import json
import random
import shutil
from functools import partial
from pathlib import Path

from bench import Bench
from measuring import LOGOSDB, Result, expect_same, heading, in_turns, measure, row

MENU = 50
SIZES = (1_000, 8_000)
# The corpus of Mehler, Dehmer and Gleim.
SITES, PAGES = 1_000, 13_481


def generate(folder: Path, pages: int, paragraphs: int, random_links: int) -> Path:
    """A tree with ten children to a page, each page with more links at random and some text."""
    rng = random.Random(folder.name)
    names = ["index.html", *(f"{number}.html" for number in range(1, pages))]
    words = ["".join(rng.choices("etaoinshrdlu", k=6)) for _ in range(200)]
    folder.mkdir(parents=True)
    for number, name in enumerate(names):
        targets = names[number * 10 + 1 : number * 10 + 11] + rng.choices(names, k=random_links)
        targets += ["missing.html", f"https://example.org/{number}"]
        links = "".join(f'<li><a href="{target}">{target}</a>' for target in targets)
        text = "".join(f"<p>{' '.join(rng.choices(words, k=40))}</p>" for _ in range(paragraphs))
        (folder / name).write_text(
            f"<!doctype html><title>{name}</title><h1>Item {number}</h1><ul>{links}</ul>{text}"
        )
    return folder


def linearity(bench: Bench) -> None:
    def measured(pages):
        folder = generate(bench.work / f"site{pages}", pages, paragraphs=20, random_links=20)
        results = {"`ingest`": bench.ingest_anew(folder, "--dom", "none")}
        bench.logosdb("learn", "items", "--page", "1.html", "--example", "name=Item 1")
        works = {
            "`export`": lambda: bench.logosdb("export", "-o", "site.gxl"),
            "`audit`": lambda: bench.logosdb("audit", "--format", "json"),
            "`extract`": lambda: bench.logosdb("extract", "items", "-o", "items.jsonl"),
        }
        results |= in_turns(bench.runs, works)
        expect_same("records", (bench.work / "items.jsonl").read_text().count("Item "), pages)
        return results

    few, many = SIZES
    small, large = map(measured, SIZES)
    heading(f"A site of {many:,} pages, embedded; the ratio is of the times for each page")
    for work, result in large.items():
        row(work, result, f"{few:,} pages", small[work], per=many / few)


def beside_earlier_release(bench: Bench) -> None:
    pages = 5_000
    folder = generate(bench.work / f"site{pages}", pages, paragraphs=20, random_links=20)
    programs = {"ours": LOGOSDB, "earlier": [bench.earlier]}

    def run(side: str, *arguments: object) -> Result:
        shutil.copy(bench.work / f"{side}.db", bench.work / "fresh.db")
        return measure([*programs[side], *arguments, "--db", "fresh.db"], bench.work, fine=(0, 3))

    for side, program in programs.items():
        measure([*program, "ingest", folder, "--dom", "none", "--db", f"{side}.db"], bench.work)
    heading(f"A site of {pages:,} pages, embedded; processor times")
    for command in ("export", "audit", "classify", "regions"):
        output = f"{command}.gxl" if command == "export" else f"{command}.json"
        works = {side: partial(run, side, command, "-o", output) for side in programs}
        ours, earlier = (it.on_processor() for it in in_turns(bench.runs, works).values())
        row(f"`{command}`", ours, "the earlier release", earlier)


def many_sites(bench: Bench) -> None:
    names = [f"sites/{number}" for number in range(SITES)]
    for number, name in enumerate(names):
        pages = PAGES * (number + 1) // SITES - PAGES * number // SITES
        generate(bench.work / name, pages, paragraphs=10, random_links=8)

    def measured(chosen):
        ingest = bench.ingest_anew(*chosen, "--dom", "none")
        stats = bench.logosdb("stats", "--format", "json")
        compare = bench.logosdb("compare", "-o", "pairs.csv")
        return {"`ingest`": ingest, "`stats`": stats, "`compare`": compare}

    small, large = measured(names[: SITES // 10]), measured(names)
    stats = json.loads(large["`stats`"].output)
    expect_same("sites and pages", (stats["sites"], stats["pages"]), (SITES, PAGES))
    heading(f"{SITES:,} sites with {PAGES:,} pages in one command, embedded")
    for work, result in large.items():
        row(work, result, f"{SITES // 10} sites", small[work])


def two_large_sites(bench: Bench) -> None:
    folders = [generate(bench.work / name, 10_000, paragraphs=1, random_links=20) for name in "ab"]
    ingest = bench.ingest_anew(*folders, "--dom", "none")
    heading("Two sites of 10,000 pages, embedded")
    row("`compare`", bench.logosdb("compare"), "`ingest`", ingest)
    row("`compare --align`", bench.logosdb("compare", "--align"), "`ingest`", ingest)


def generate_with_menu(folder: Path, pages: int) -> Path:
    """A tree with a menu of its first 50 pages on each, a breadcrumb, and a list of children."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=6)) for _ in range(5_000)]

    def link(number):
        return f'<a href="{number or "index"}.html">Item {number}</a>'

    menu = "".join(f"<li>{link(number)}" for number in range(MENU))
    folder.mkdir(parents=True)
    for number in range(pages):
        children = range(number * 10 + 1, min(number * 10 + 11, pages))
        (folder / f"{number or 'index'}.html").write_text(
            f"<!doctype html><title>Item {number}</title><nav><ul>{menu}</ul></nav><main>"
            f"<p class=breadcrumb>{link(max(number - 1, 0) // 10)}</p><h1>Item {number}</h1>"
            f"<p>{' '.join(rng.choices(words, k=120))}</p>"
            f"<ul>{''.join(f'<li>{link(child)}' for child in children)}</ul></main>"
        )
    return folder
