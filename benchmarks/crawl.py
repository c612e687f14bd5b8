"""Crawl one local site with logosdb, wget and Scrapy, and compare time and memory.

    python benchmarks/crawl.py [--folder SITE] [--latency 0 0.02] [--scrapy PATH]

The site is a folder of HTML with an index.html, or else a generated one. Every tool runs in a
process of its own, with no delay between requests, and the server counts the pages that it took.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measuring import LOGOSDB, measure

CRAWL_ALONE = """
import pathlib, sys
from logosdb.ingest.crawl import read_crawl
from logosdb.ingest.options import CrawlOptions, SourceOptions
from logosdb.progress import no_progress
crawl = CrawlOptions(delay=0, concurrency=int(sys.argv[2]))
with read_crawl(sys.argv[1], SourceOptions(), crawl, pathlib.Path("state"), no_progress):
    pass
"""

# Like the others, it keeps every page on disk.
SPIDER = """
import hashlib, pathlib, re
import scrapy
from scrapy.linkextractors import LinkExtractor

class Site(scrapy.Spider):
    name = "site"
    start_urls = [{url!r}]
    links = LinkExtractor(allow="^" + re.escape({url!r}.removesuffix("index.html")))
    custom_settings = dict(
        CONCURRENT_REQUESTS_PER_DOMAIN={concurrency}, DOWNLOAD_DELAY=0, ROBOTSTXT_OBEY=True,
        TELNETCONSOLE_ENABLED=False, REMOTE_CONTROL_ENABLED=False, LOG_LEVEL="ERROR",
    )

    def parse(self, response):
        if isinstance(response, scrapy.http.HtmlResponse):
            pathlib.Path(hashlib.sha1(response.url.encode()).hexdigest()).write_bytes(response.body)
            yield from response.follow_all(self.links.extract_links(response))
"""


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    latency = 0.0

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.pages: set[str] = set()

    def handle_error(self, *arguments: object) -> None:
        """Crawlers hang up on what is no page."""


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        time.sleep(self.server.latency)
        if self.path.endswith(".html") and Path(self.translate_path(self.path)).is_file():
            self.server.pages.add(self.path)
        super().do_GET()

    def log_message(self, *arguments: object) -> None:
        pass


def generate(folder: Path, pages: int) -> Path:
    """A tree with ten children to a page, each page with 20 more links and 15 kB of text."""
    rng = random.Random(0)
    names = ["index.html", *(f"{number}.html" for number in range(1, pages))]
    words = ["".join(rng.choices("etaoinshrdlu", k=6)) for _ in range(2000)]
    folder.mkdir()
    for number, name in enumerate(names):
        targets = names[number * 10 + 1 : number * 10 + 11] + rng.choices(names, k=20)
        links = "".join(f'<li><a href="{target}">{target}</a>' for target in targets)
        text = "".join(f"<p>{' '.join(rng.choices(words, k=40))}</p>" for _ in range(50))
        (folder / name).write_text(f"<!doctype html><title>{name}</title><ul>{links}</ul>{text}")
    return folder


def commands(url: str, concurrency: int, scrapy: str | None, work: Path) -> dict[str, list[str]]:
    flags = ["--delay", "0", "--concurrency", str(concurrency), "--db", "logos.db"]
    tools = {
        "logosdb, the crawl alone": [sys.executable, "-c", CRAWL_ALONE, url, str(concurrency)],
        "logosdb ingest --dom none": [*LOGOSDB, "ingest", url, "--dom", "none", *flags],
    }
    if wget := shutil.which("wget"):
        tools["wget (one connection)"] = [wget, "-q", "-r", "-l", "inf", "--follow-tags=a", url]
    if scrapy:
        (work / "spider.py").write_text(SPIDER.format(url=url, concurrency=concurrency))
        tools["Scrapy"] = [scrapy, "runspider", str(work / "spider.py")]
    return tools


def measure_afresh(command: list[str], work: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        return measure(command, Path(folder), fine=(0, 8))  # wget ends with 8 after a broken link


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path, help="a site to serve, in place of a generated one")
    parser.add_argument("--pages", type=int, default=2000, help="of the generated site")
    parser.add_argument("--latency", type=float, nargs="+", default=[0, 0.02], help="seconds")
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    parser.add_argument("--scrapy", default=shutil.which("scrapy"), help="the path of its program")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        server = Server(options.folder or generate(work / "site", options.pages))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        scrapy = options.scrapy and str(Path(options.scrapy).absolute())
        tools = commands(f"{server.url}index.html", options.concurrency, scrapy, work)
        if not scrapy:
            print("Scrapy is left out: install it, or name it with --scrapy.", file=sys.stderr)
        print("| reply time | tool | pages | seconds | peak MiB |\n|" + " --- |" * 5)
        for server.latency in options.latency:
            for tool, command in tools.items():
                server.pages.clear()
                runs = [measure_afresh(command, work) for _ in range(options.runs)]
                seconds, memory = map(statistics.median, zip(*runs, strict=True))
                row = f"{tool} | {len(server.pages):,} | {seconds:.1f} | {memory:.0f}"
                print(f"| {server.latency * 1000:g} ms | {row} |", flush=True)
        server.shutdown()


if __name__ == "__main__":
    main()
