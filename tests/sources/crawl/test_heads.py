"""Irregular replies give a page where a browser shows one, and only there."""

import itertools
import time

import pytest
from playwright.sync_api import Error

from tests.sources.crawl.server import Reply, page

BODY = b"<title>Here</title><a href=/next>on</a>"
TYPE, LENGTH = b"Content-Type: text/html", b"Content-Length: %d" % len(BODY)
CHUNKED, CHUNKS = b"Transfer-Encoding: chunked", b"%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


def raw(*lines, status=b"HTTP/1.1 200 OK", body=BODY, end=b"\r\n"):
    return end.join([status, TYPE, b"Connection: close", *lines, b"", body])


SHOWN = {
    "space before the colon": raw(b"X-Frame-Options : DENY", LENGTH.replace(b":", b" :")),
    "repeated length": raw(LENGTH, LENGTH),
    "length as a list": raw(LENGTH + b", %d" % len(BODY)),
    "length that is no number": raw(b"Content-Length: many"),
    "negative length": raw(b"Content-Length: -1"),
    "empty length": raw(b"Content-Length:"),
    "length beside chunked": raw(b"Content-Length: 5", CHUNKED, body=CHUNKS),
    "two lengths beside chunked": raw(LENGTH, b"Content-Length: 5", CHUNKED, body=CHUNKS),
    "chunked twice": raw(CHUNKED, CHUNKED, body=CHUNKS),
    "chunked in HTTP/1.0": raw(CHUNKED, status=b"HTTP/1.0 200 OK"),
    "identity": raw(b"Transfer-Encoding: identity", LENGTH),
    "no colon": raw(b"just some words", LENGTH),
    "no name": raw(b": value", LENGTH),
    "odd names": raw(b"X Powered By: a", b"caf\xe9: b", b"X(y): c", LENGTH),
    "control characters": raw(b"X-A: \x01\x7f\x1b", LENGTH),
    "folded line": raw(b"X-A: a", b"\tContent-Length: 1", LENGTH),
    "many headers": raw(*(b"X-%d: a" % number for number in range(2000)), LENGTH),
    "long header": raw(b"X-A: " + b"a" * 100_000, LENGTH),
    "repeated type": raw(TYPE, b"ETag: a", b"ETag: b", LENGTH),
    "line feeds": raw(LENGTH, end=b"\n"),
    "blank line first": b"\r\n" + raw(LENGTH),
    "no reason": raw(LENGTH, status=b"HTTP/1.1 200"),
    "no space before the reason": raw(LENGTH, status=b"HTTP/1.1 200OK"),
    "no status": raw(LENGTH, status=b"HTTP/1.1"),
    "lower case": raw(LENGTH, status=b"http/1.1  200 ok"),
    "another version": raw(LENGTH, status=b"HTTP/2 200"),
    "interim replies": b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nno\r\n\r\n" + raw(),
    "bytes after the body": raw(LENGTH, body=BODY + b"<!-- 0.2 s -->"),
    "bytes after the chunks": raw(CHUNKED, body=CHUNKS + b"<!-- 0.2 s -->"),
    "space after a size": raw(CHUNKED, body=CHUNKS.replace(b"\r\n", b"  \r\n", 1)),
    "chunks with line feeds": raw(CHUNKED, body=CHUNKS.replace(b"\r", b"")),
    "odd trailer": raw(CHUNKED, body=CHUNKS[:-2] + b"X-A: b\r\n\r\n"),
    "odd cookie": raw(b"Set-Cookie: a b=[c]; \xff", b"Set-Cookie: =", LENGTH),
    "upgrade offered": raw(b"Upgrade: h2,h2c", b"Connection: Upgrade", LENGTH),
    "300": raw(b"Location: /ok", LENGTH, status=b"HTTP/1.1 300 Multiple Choices"),
    "302 to nowhere": raw(LENGTH, status=b"HTTP/1.1 302 Found"),
    "301 with an empty location": raw(b"Location:", LENGTH, status=b"HTTP/1.1 301 Moved"),
}
REFUSED = {
    "lengths that differ": raw(LENGTH, b"Content-Length: 5"),
    "a null": raw(b"X-A: a\0b", LENGTH),
    "endless head": raw(*itertools.repeat(b"X-A: " + b"a" * 1000, 600)),
    "redirect to no URL": raw(b"Location: http://[", LENGTH, status=b"HTTP/1.1 302 Found"),
}
REPLIES = {f"/{name.replace(' ', '-')}": data for name, data in (SHOWN | REFUSED).items()}
PAGES = set(list(REPLIES)[: len(SHOWN)])


@pytest.fixture
def server(serve):
    routes = {target: Reply(raw=data) for target, data in REPLIES.items()}
    return serve({"/": page(*REPLIES), "/next": page(), **routes})


def test_the_crawl_reads_them(server, crawl):
    bodies = crawl(server.url).bodies
    del bodies["/"], bodies["/next"]
    assert bodies == dict.fromkeys(PAGES, BODY)


@pytest.mark.long
def test_chromium_reads_the_same(server, browser_page):
    shown = set()
    with browser_page.context.browser.new_context() as context:
        tab = context.new_page()
        for target in REPLIES:
            try:
                tab.goto(server.origin + target)
            except Error:
                tab = context.new_page()  # the other is on its way to an error page
            else:
                shown |= {target} if tab.evaluate("document.body.innerText") == "on" else set()
    assert shown == PAGES


def test_a_reply_that_comes_byte_by_byte(serve, crawl):
    def slowly():
        for byte in b"5;a=b\n" + BODY[:5] + b"\n%x\r\n%s\r\n0\n\n" % (len(BODY) - 5, BODY[5:]):
            time.sleep(0.001)
            yield bytes([byte])

    server = serve({"/": Reply(slowly(), headers={"Transfer-Encoding": "chunked"})})
    assert crawl(server.url).bodies == {"/": BODY}


def test_every_reply_of_a_kept_connection(serve, crawl):
    odd = page(*"abcd", headers={"X-Frame-Options ": "DENY"})
    assert len(crawl(serve(fallback=odd).url, concurrency=1).pages) == 5
