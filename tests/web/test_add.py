"""Adding a site from the page, refreshing it, and comparing what was added."""

import http.server
import shutil
import socket
import threading
from urllib.parse import quote

import pytest
import uvicorn
from playwright.sync_api import expect

from logosdb.web.app import create_app
from logosdb.web.workers import Limits, Workers
from tests.support import ROOT, page, write_files
from tests.web.server import TOKEN, Server


@pytest.fixture
def slow_site():
    """Its second page answers only once `is_open` is set."""
    files = {
        "/": ("text/html", page("b", body="<img src=a.svg>")),
        "/b": ("text/html", page("/")),
        "/a.svg": (
            "image/svg+xml",
            "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>",
        ),
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            if self.path == "/b" and not self.server.is_open.is_set():
                self.server.is_waiting.set()
                self.server.is_open.wait()
                return
            media_type, body = files.get(self.path, ("text/plain", ""))
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.asked, site.is_open, site.is_waiting = [], threading.Event(), threading.Event()
        site.url = f"http://127.0.0.1:{site.server_port}/"
        threading.Thread(target=site.serve_forever, args=(0.02,)).start()
        yield site
        site.is_open.set()
        site.shutdown()


def test_a_crawl_is_stopped_and_goes_on_and_has_its_images(server, tab, slow_site):
    tab.goto(server.url)
    tab.get_by_role("link", name="Add a site").click()
    tab.get_by_label("URL, folder or archive").fill(slow_site.url)
    tab.get_by_label("Name", exact=True).fill("crawled")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("progressbar")).to_be_visible()
    assert slow_site.is_waiting.wait(60)
    assert "Another site" in server.ask("/api/private/ingest", {"source": "."}).json["error"]
    tab.goto(server.url)
    tab.get_by_role("link", name="Loading").click()
    tab.get_by_role("button", name="Stop").click()
    expect(tab.locator("main")).to_contain_text("Stopped loading")
    assert "crawled" not in server.ask("/api/sites").text

    slow_site.is_open.set()
    tab.get_by_label("URL, folder or archive").fill(slow_site.url)
    tab.get_by_label("Name", exact=True).fill("crawled")
    tab.keyboard.press("Enter")
    expect(tab.locator("main")).to_contain_text("2 pages, of which the root reaches 2")
    asked = list(slow_site.asked)
    tab.get_by_role("link", name="Open the map").click()
    tab.locator("canvas").wait_for()
    tab.keyboard.press("3")
    expect(tab.frame_locator("iframe").locator("img")).to_have_js_property("naturalWidth", 7)
    assert slow_site.asked == asked and asked.count("/") == 1
    server.cli("drop", "crawled")


def test_a_corpus_is_added_clustered_refreshed_and_compared(server, tab):
    for name in ("inns", "lodges"):
        shutil.copytree(ROOT / "examples/hotels", server.folder / "corpus" / name)
    tab.goto(f"{server.url}/add")
    tab.get_by_role("button", name="corpus/").click()
    tab.get_by_label("Each folder or archive in it").check()
    tab.get_by_role("button", name="Add", exact=True).click()
    expect(tab.locator("main h2")).to_have_text(["Added inns", "Added lodges"])

    tab.get_by_role("link", name="Compare").click()
    tab.get_by_role("button", name="All sites").click()
    hotels = tab.locator(".cluster", has_text="3 sites")
    expect(hotels.locator("li > a:first-child")).to_have_text(["hotels", "inns", "lodges"])
    with tab.expect_download() as download:
        tab.get_by_text("Distances as CSV").click()
    printed = server.cli("compare", "--format", "csv").stdout
    assert download.value.path().read_text("utf-8") == printed
    hotels.get_by_text("0.00 to inns").click()
    expect(tab.locator("tbody tr").first.get_by_role("link")).to_have_text(["index.html"] * 2)

    inns = server.folder / "corpus/inns"
    (inns / "winter-offers.html").rename(inns / "offers.html")
    (inns / "about.html").write_text((inns / "about.html").read_text().replace("Prices", "Rates"))
    tab.goto(f"{server.url}/site?site=inns")
    tab.get_by_role("link", name="Refresh").click()
    tab.get_by_label("Keep this version too").check()
    tab.get_by_role("button", name="Refresh").click()
    tab.get_by_role("link", name="See what changed").click()
    expect(tab.locator("tbody td:first-child")).to_have_text(["renamed", "changed"])
    with tab.expect_download() as download:
        tab.get_by_role("button", name="netlify").click()
    assert download.value.path().read_text() == "/winter-offers.html /offers.html 301\n"

    taken = server.ask("/api/private/refresh", {"site": "inns", "beside": "lodges"})
    assert "Give the new version another name" in taken.json["error"]
    tab.goto(f"{server.url}/add?refresh=inns")
    tab.get_by_role("button", name="Refresh").click()
    expect(tab.locator("main h2")).to_have_text("Refreshed inns")
    assert "offers.html" in [row["path"] for row in server.cli.json("pages", "--site", "inns")]


def test_nothing_is_read_outside_the_start_folder_or_for_another_origin(server, tmp_path):
    outside = write_files(tmp_path / "outside", {"index.html": page()})
    inside = write_files(
        server.folder / "guarded", {".hidden/a.html": page(), "own/a.html": page()}
    )
    (inside / "link").symlink_to(outside)
    (inside / "circle").symlink_to("circle")
    (inside / "veiled").symlink_to(".hidden")
    before = server.ask("/api/private/ingest").json
    names = [str(outside), outside.as_uri(), "..", "~", "", "\0", "guarded/../..", "guarded/link"]
    for name in (*names, "guarded/circle", "guarded/.hidden", "guarded/veiled", "guarded/link/.."):
        reply = server.ask("/api/private/ingest", {"source": name})
        assert (reply.status, "reads none that is elsewhere" in reply.text) == (400, True), name
        assert server.ask(f"/api/private/folder?path={quote(name)}").status == 400
    assert server.ask("/api/private/folder?path=guarded").json["folders"] == ["own"]
    assert "elsewhere" in server.ask("/api/private/refresh", {"site": "hotels"}).json["error"]
    own = {"source": "guarded/own"}
    assert server.ask("/api/private/ingest", own | {"warc": "a.warc"}).status == 400
    assert server.ask("/api/private/ingest", own, Origin="http://127.0.0.1:1").status == 403
    assert server.ask("/api/private/ingest", own, Authorization="").status == 401
    assert server.ask("/api/private/ingest").json == before


def test_a_server_that_others_can_reach_loads_no_site(tmp_path):
    app = create_app(Workers(str(tmp_path / "test.db")), Limits(), token=TOKEN, any_host=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
        (thread := threading.Thread(target=running.run, args=([listener],))).start()
        server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", None, TOKEN, None)
        try:
            asked = {"ingest": {"source": "."}, "refresh": {"site": "a"}, "folder": None}
            statuses = [server.ask(f"/api/private/{it}", asked[it]).status for it in asked]
        finally:
            running.should_exit = True
            thread.join()
    assert statuses == [403, 403, 403]
