"""Links, titles and trees, compared with Chromium's."""

import pytest

from logosdb.dom.links import parse_page
from logosdb.dom.tree import Element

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


def read_by_both(browser_page, body, content_type):
    browser_page.route("**/*", lambda route: route.fulfill(body=body, content_type=content_type))
    browser_page.goto(URL)
    return browser_page.evaluate(READ), parse_page(body, URL, content_type)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_as_in_chromium(browser_page, name):
    body = PAGES[name].encode("cp1252" if name == "legacy query" else "utf-8-sig")
    seen, parsed = read_by_both(browser_page, body, "text/html")
    nodes = parsed.source.tree().walk()
    assert seen == {
        "title": parsed.title or "",
        "links": [link.url for link in parsed.links],
        "tags": [
            [node.tag, sum(isinstance(child, Element) for child in node.children)]
            for node in nodes
            if isinstance(node, Element)
        ],
    }


LEGACY_TITLES = [
    ("euc-jp", "ada1 a1c1 a4a2 f9a1 a4a2 a9a1 a4a2"),
    ("iso-2022-jp", "1b2442 2d21 2422 1b2849 31 1b2842"),
    ("big5", "a3e1 a4a4 81a1 a4a4"),
    ("gbk", "80 d6d0"),
    ("euc-kr", "c9a1 b0a1"),
    ("shift_jis", "8740 85a1 82a0"),
    ("koi8-u", "ae be a4"),
    ("windows-1252", "81 80 9d"),
]


@pytest.mark.parametrize(("encoding", "title"), LEGACY_TITLES)
def test_rare_and_bad_characters_read_as_in_chromium(browser_page, encoding, title):
    head = f"<meta charset={encoding}><title>".encode()
    body = head + bytes.fromhex(title) + b"</title><a href='mailto:?subject=&uuml;'>"
    seen, parsed = read_by_both(browser_page, body, "text/html")
    assert (parsed.title, [link.url for link in parsed.links]) == (seen["title"], seen["links"])


@pytest.mark.parametrize("title", ["<title/>", "<title><![CDATA[a <b> & c]]></title>"])
def test_xhtml_reads_as_in_chromium(browser_page, title):
    body = (
        f'<html xmlns="http://www.w3.org/1999/xhtml"><head>{title}<script src="a/b.js"/>'
        '<style>/* <i/> */</style></head><body><a id="x"/><br/><textarea/><a href="a/">a</a>'
        '<!-- <![CDATA[ --><a href="b" title="/>">b</a></body></html>'
    )
    seen, parsed = read_by_both(browser_page, body.encode(), "application/xhtml+xml")
    assert (parsed.title or "", [link.url for link in parsed.links]) == (
        seen["title"],
        seen["links"],
    )
    assert len(parsed.links) == 2


@pytest.mark.long
def test_a_links_text_is_what_a_reader_sees():
    html = (
        "<a href=a><svg><style>.x{fill:red}</style></svg><img alt=Home></a>"
        "<a href=b><div>Title</div><div>Sub</div>Line<br>T<b>w</b>o<script>x()</script></a>"
        "<svg><base href=no/ /><a xlink:href=c><text>Drawn</text></a></svg>"
    )
    links = parse_page(html.encode(), URL).links
    assert [link.text for link in links] == ["Home", "Title Sub Line Two", "Drawn"]
    assert links[2].url == "http://127.0.0.1/docs/c"
