"""A site that JavaScript builds, beside one Playwright tab that waits for `networkidle`.

The tab is given the pages' URLs and only takes their DOM. logosdb finds them, and stores the site.
"""

import json
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from bench import Bench
from measuring import expect_same, heading, in_turns, measure, row

ONE_TAB = """
import sys
from playwright.sync_api import sync_playwright
program, *urls = sys.argv[1:]
with sync_playwright() as playwright:
    tab = playwright.chromium.launch(executable_path=program or None).new_page()
    contents = set()
    for url in urls:
        tab.goto("about:blank")  # or a change of route loads nothing, and is not waited for
        tab.goto(url, wait_until="networkidle")
        contents.add(tab.content())
print(len(contents))
"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def beside_one_tab(bench: Bench) -> None:
    files = partial(Files, directory=str(bench.rendered_site))
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        crawl = partial(bench.ingest_anew, f"http://127.0.0.1:{server.server_port}/", "--delay", 0)
        crawl()
        urls = [it["url"] for it in json.loads(bench.logosdb("pages", "--format", "json").output)]
        command = [sys.executable, "-c", ONE_TAB, shutil.which("chromium") or "", *urls]
        works = {
            "folder": partial(bench.ingest_anew, bench.rendered_site),
            "crawl": crawl,
            "tab": partial(measure, command, bench.work),
        }
        folder, crawled, tab = in_turns(bench.runs, works).values()
        server.shutdown()
    heading(f"Rendering {len(urls):,} pages")
    for work, ours in (("`ingest` of the folder", folder), ("`ingest URL --delay 0`", crawled)):
        expect_same(
            "numbers of pages", json.loads(ours.output)["sites"][0]["pages"], int(tab.output)
        )
        row(work, ours, "one tab", tab)
