"""What comes of each kind of reply."""

import gzip
import itertools
import re
import subprocess
import sys
import time
import zlib

import brotli
import pytest
import zstandard

from logosdb.sources.documents import Kind
from tests.sources.crawl.server import Reply, in_turn, page, redirect

HTML = b"<!doctype html><title>Hello</title><a href=next>next</a>"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(9000)
MEBIBYTE = b" " * 2**20


@pytest.fixture
def one(serve, crawl):
    """Crawl a site whose root links to `/a`, which gives this reply, and to a good page."""

    def run(reply, **settings):
        run.server = serve({"/": page("a", "ok"), "/a": reply, "/ok": page(), "/next": page()})
        crawled = crawl(run.server.url, **settings)
        assert "/ok" in crawled.pages
        return crawled

    return run


def encoded(body, coding):
    return Reply(body, headers={"Content-Encoding": coding})


def test_statuses_types_and_times_are_kept(one):
    document = one(Reply(HTML, content_type="text/html; charset=latin1")).documents["/a"]
    assert (document.status, document.content_type) == (200, "text/html; charset=latin1")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", document.fetched_at)


@pytest.mark.parametrize(
    "reply",
    [
        encoded(gzip.compress(HTML), "gzip"),
        encoded(zlib.compress(HTML), "deflate"),
        encoded(brotli.compress(HTML), "br"),
        encoded(zstandard.compress(HTML), "zstd"),
        encoded(HTML, "gzip"),
        Reply(HTML, content_type=None),
        Reply(HTML, content_type="application/xhtml+xml"),
        Reply([HTML[:9], HTML[9:]]),
        Reply(HTML, headers={"Content-Security-Policy": "x" * 30_000, "X-Name": "café"}),
        Reply(raw=b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + HTML),
        Reply(
            raw=b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
            + b"%x\r\n%b\r\n0\r\n\r\n" % (len(HTML), HTML)
        ),
        in_turn(Reply(raw=b""), Reply(status=502), Reply(HTML)),
    ],
)
def test_a_page_however_it_is_sent(one, reply):
    crawled = one(reply)
    assert crawled.bodies["/a"] == HTML
    assert "/next" in crawled.pages
    assert (crawled.site.complete, crawled.warnings) == (True, "")


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(HTML, content_type="text/plain"), Kind.RESOURCE),
        (Reply(PNG), Kind.RESOURCE),
        (Reply(PNG[:99], content_type=None), Kind.RESOURCE),
        (Reply(status=204), Kind.RESOURCE),
        (Reply(HTML, status=404), Kind.MISSING),
        (Reply(HTML, status=410), Kind.MISSING),
        (Reply(status=302), Kind.MISSING),
        (redirect("http://bad]"), Kind.MISSING),
    ],
)
def test_what_is_no_page_gives_no_links(one, reply, kind):
    crawled = one(reply)
    assert crawled.documents["/a"].kind is kind
    assert "/next" not in crawled.documents
    assert crawled.site.complete


@pytest.mark.parametrize(("raw", "target"), [("é".encode(), "/%C3%A9%20x"), (b"\xe9", "/%E9%20x")])
def test_a_location_keeps_its_bytes(one, raw, target):
    one(Reply(raw=b"HTTP/1.1 301 Moved\r\nConnection: close\r\nLocation: /%b x\r\n\r\n" % raw))
    assert target in one.server.targets


@pytest.mark.parametrize("content_type", ["video/mp4", None, "text/html"])
def test_two_gigabytes_of_video_are_not_downloaded(one, content_type):
    body = itertools.repeat(bytes(2**20), 2048)
    crawled = one(Reply(body, content_type=content_type, headers={"Content-Length": 2**31}))
    assert crawled.documents["/a"].kind is Kind.RESOURCE
    assert one.server.bytes_streamed < 2**25


def trickle():
    while True:
        time.sleep(0.02)
        yield b"<p>more"


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(trickle()), "timed out"),
        (page(delay=600), "timed out"),
        (Reply(raw=b""), "reply cut off"),
        (Reply([HTML], headers={"Content-Length": 999}), "reply cut off"),
        (Reply(raw=b"this is no HTTP\r\n\r\n"), "reply is not valid HTTP"),
    ],
)
def test_a_reply_that_never_comes_whole(one, reply, reason):
    crawled = one(reply, timeout=1)
    assert crawled.unvisited == {"/a": reason}
    assert not crawled.site.complete
    assert f"{one.server.url}a: {reason}" in crawled.warnings


def test_a_page_that_never_ends_is_given_up_at_the_size_limit(one):
    assert one(Reply(itertools.repeat(MEBIBYTE))).unvisited == {"/a": "larger than 64 MiB"}


def test_a_damaged_body_gives_what_it_can_and_a_warning(one):
    crawled = one(encoded(gzip.compress(HTML)[:-8], "gzip"))
    assert crawled.bodies["/a"] == HTML
    assert not crawled.site.complete
    assert "compressed body is cut off" in crawled.warnings


def test_a_page_nested_too_deep_is_left_for_the_pipeline_to_report(one):
    assert "/a" in one(Reply("<div>" * 20_000)).pages


def gzip_bomb():
    # After a full flush, the same input compresses to the same block again.
    packer = zlib.compressobj(9, wbits=31)
    first = packer.compress(MEBIBYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + (packer.compress(MEBIBYTE) + packer.flush(zlib.Z_FULL_FLUSH)) * 2047


def zstd_bomb():
    packer = zstandard.ZstdCompressor().compressobj()
    return b"".join(packer.compress(MEBIBYTE) for _ in range(2048)) + packer.flush()


def brotli_bomb():
    packer = brotli.Compressor(quality=2)
    return b"".join(packer.process(MEBIBYTE) for _ in range(1024)) + packer.finish()


CAPPED_CRAWL = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from logosdb.sources.crawl import read_crawl
from logosdb.sources.options import CrawlOptions, SourceOptions
from logosdb.progress import no_progress
crawl = CrawlOptions(delay=0, concurrency=1, sitemaps=True)
with read_crawl(sys.argv[1], SourceOptions(), crawl, pathlib.Path(sys.argv[2]), no_progress) as it:
    for document in it.sites[0].documents:
        print(document.url.rpartition("/")[2], document.kind, document.reason)
    print(*it.warnings)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
@pytest.mark.long
def test_decompression_bombs_are_refused_under_a_cap_on_memory_and_time(serve, state):
    bombs = {
        "gzip": encoded(bomb := gzip_bomb(), "gzip"),
        "stacked": encoded(gzip.compress(bomb), "gzip, gzip"),
        "zstd": encoded(zstd_bomb(), "zstd"),
        "br": encoded(brotli_bomb(), "br"),
    }
    routes = {f"/{name}": reply for name, reply in bombs.items()}
    routes["/sitemap.xml"] = Reply(bomb, content_type="application/gzip")
    server = serve({"/": page(*bombs, "ok"), "/ok": page(), **routes})
    command = [sys.executable, "-c", CAPPED_CRAWL, server.url, state]
    output = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True).stdout
    for name in bombs:
        assert f"{name} unvisited larger than 64 MiB" in output
    assert "sitemap.xml: larger than 64 MiB" in output
    assert "ok page" in output


def test_a_300_is_no_redirect_as_in_a_browser(one):
    crawled = one(redirect("/next", status=300))
    assert crawled.documents["/a"].reason == "HTTP 300"
    assert "/next" not in crawled.pages
