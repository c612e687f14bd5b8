"""Links, titles and trees, compared with Chromium's."""

import pytest

from logosdb.dom.tree import Element, Source
from logosdb.ingest.links import parse_page

URL = "http://127.0.0.1/docs/page.html?x=1"
PAGES = {
    "odd addresses": "<title> A\n b </title><a href>e</a>"
    "<a href='?'><a href='..\\up'><a href='#a b'>"
    "<a href=' a.html #x '><a href='HTTP://EXAMPLE.org:80/%7e/./é'><a href='//ä.example/'>"
    "<a href='http:rel'><a href='a&copy=1&amp;b'><a href='http://0x7f.1/'><a href='a#x#y'>",
    "misnested": "<p><b><a href=1>x<p>y</b>z<table><a href=2><tr><td><a href=3></table></html>"
    "<a href=4><frame src=no>",
    "not markup": "<script><a href=no></script><textarea><a href=no></textarea><!--<a href=no>-->"
    "<template><a href=no></template><noscript><a href=yes></a></noscript>"
    "<svg><title>s</title></svg>",
    "late base": "<a href=a></a><map><area href=b></map><base href='../other/'><base href=no/>",
    "legacy query": "<meta charset=windows-1252><title>é</title><a href='é?é=&#1078;#é'>",
}
READ = """() => ({
    title: document.title,
    links: [...document.querySelectorAll('a[href], area[href]')].map(a => a.href.split('#')[0]),
    tags: [...document.querySelectorAll('*')].map(e => [e.localName, e.children.length]),
})"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_as_in_chromium(browser_page, name):
    body = PAGES[name].encode("cp1252" if name == "legacy query" else "utf-8-sig")
    browser_page.route("**/*", lambda route: route.fulfill(body=body, content_type="text/html"))
    browser_page.goto(URL)
    parsed = parse_page(body, URL)
    nodes = Source(body, parsed.encoding).tree().walk()
    assert browser_page.evaluate(READ) == {
        "title": parsed.title or "",
        "links": [link.url for link in parsed.links],
        "tags": [
            [node.tag, sum(isinstance(child, Element) for child in node.children)]
            for node in nodes
            if isinstance(node, Element)
        ],
    }
