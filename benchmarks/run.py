"""Run logosdb beside its peers, and print times, peak memory and ratios.

    pip install ".[benchmarks]" && scripts/fetch_manuals.sh .cache/manuals java
    python benchmarks/run.py [PART...]

docs/figures.md#speed has the method and the results.
"""

import argparse
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from bench import Bench
from measuring import LOGOSDB, left_out, measure

MANUALS = Path(__file__).resolve().parent.parent / ".cache/manuals/usr/share/doc"
# By name, the module and the function.
PARTS = {
    "folder": ("folders", "beside_lychee"),
    "gxl": ("folders", "gxl_beside_folder"),
    "crawl": ("crawl", "beside_scrapy"),
    "neo4j": ("server", "beside_unwind"),
    "large": ("folders", "at_scale"),
    "large-neighbour": ("folders", "beside_large_site"),
    "large-neo4j": ("server", "at_scale"),
    "menu-neo4j": ("server", "hundred_thousand_pages"),
    "large-search": ("search", "at_scale"),
    "linear": ("generated", "linearity"),
    "analyses": ("generated", "beside_earlier_release"),
    "sites": ("generated", "many_sites"),
    "compare": ("generated", "two_large_sites"),
    "archive": ("archive", "beside_warcio"),
    "render": ("render", "beside_one_tab"),
    "wrappers": ("wrappers", "beside_autoscraper"),
}


def folder(name: str) -> Path:
    return Path(name).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all")
    add("--runs", type=int, default=3, help="the median is shown; the large parts run once")
    add("--manual", type=folder, default=MANUALS / "python3.11/html", help="any folder of HTML")
    add("--large-manual", type=folder, default=MANUALS / "openjdk-17-jre-headless/api")
    add("--scrapy", type=folder, default=shutil.which("scrapy"), help="the path of its program")
    add("--earlier", type=folder, help="the program `logosdb` of an earlier release")
    add("--latency", type=float, default=0, help="seconds for each reply in the crawl")
    add("--pages", type=int, default=100_000, help="of the part menu-neo4j")
    add("--wrapper-sites", type=folder, nargs="+", default=[], help="see benchmarks/wrappers.py")
    add("--rendered-site", type=folder, help="a folder with one shell, such as a docsify site")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    return options


def lack(part: str, bench: Bench) -> str | None:
    if part.startswith("large") and not bench.large_manual.is_dir():
        return "run `scripts/fetch_manuals.sh .cache/manuals java`, or give --large-manual"
    needs_manual = part in ("folder", "gxl", "crawl", "neo4j", "large", "large-neo4j")
    if needs_manual and not bench.manual.is_dir():
        return "run scripts/fetch_manuals.sh, or give --manual"
    if part.endswith("neo4j") and not (shutil.which("java") and shutil.which("mvn")):
        return "install Java 17 and Maven"
    if part == "analyses" and not bench.earlier:
        return "give --earlier"
    if part == "render" and not bench.rendered_site:
        return "give --rendered-site"
    if part == "wrappers" and not bench.wrapper_sites:
        return "give --wrapper-sites"
    return None


def main() -> None:
    options = vars(parse_arguments())
    parts = options.pop("parts") or PARTS
    with tempfile.TemporaryDirectory() as name:
        if os.environ.pop("PYTHONDONTWRITEBYTECODE", None) or sys.dont_write_bytecode:
            # An installed package is compiled, so no run should pay for that.
            os.environ.setdefault("PYTHONPYCACHEPREFIX", f"{name}/bytecode")
        measure(
            [
                *LOGOSDB,
                "ingest",
                Path(__file__).resolve().parent.parent / "examples/hotels",
                "--db",
                "warm.db",
            ],
            Path(name),
        )
        for part in parts:
            with tempfile.TemporaryDirectory(dir=name) as work:
                bench = Bench(Path(work), **options)
                if remedy := lack(part, bench):
                    left_out(f"The part {part}", remedy)
                    continue
                module, function = PARTS[part]
                getattr(import_module(module), function)(bench)


if __name__ == "__main__":
    main()
