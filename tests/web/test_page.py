"""The view of a page, and the sandbox around a stored one."""

import socketserver
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from logosdb.dom.tree import Element, Source, Text
from logosdb.dom.xhtml import to_xhtml
from logosdb.web.stored_pages import inert_html

HOSTILE = """<!doctype html><title>Hostile</title><base href="URL/">
<link rel=stylesheet href=a.css><link rel=preconnect href=URL><link rel=prefetch href=b>
<link rel=icon href=c><meta http-equiv=refresh content="0; url=URL/refresh">
<style>@import "URL/d.css"; @font-face { font-family: f; src: url(URL/font) }
h1 { color: rgb(1, 2, 3); font-family: f; background: url(URL/background) }</style>
<script>window.ran = top.ran = true; fetch("URL/script").catch(() => {})</script>
<script src=e.js></script>
<body background=f onload="top.ran = true"><h1 style="cursor: url(URL/cursor), auto">Hello</h1>
<img src=image.png srcset="g 2x" onerror="top.ran = true"><input type=image src=h>
<video src=i poster=j autoplay></video><object data=k></object><embed src=l>
<iframe src=m></iframe><iframe srcdoc="<img src=URL/n>"></iframe><noscript><img src=o></noscript>
<svg onload="top.ran = true"><image href="p"/></svg>
<math><mtext><table><mglyph><style><img src=q></style></table></math>
<p><a href=r ping=s target=_top>Leave</a> <a href="javascript:top.ran = true">Run</a>
<form action=t><button>Send</button></form>"""


@pytest.fixture
def bystander():
    """A second server, which counts connections, with or without a request."""

    class Counter(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.connections += 1

    with socketserver.TCPServer(("127.0.0.1", 0), Counter) as counting:
        counting.connections = 0
        counting.url = f"http://127.0.0.1:{counting.server_address[1]}"
        threading.Thread(target=counting.serve_forever, args=(0.02,)).start()
        yield counting
        counting.shutdown()


def test_a_page_shows_its_place_and_links(server, tab):
    tab.goto(f"{server.url}/page?site=hotels&page=highmoor/heather-inn.html")
    places = ["Coast and Moor Hotels", "Hotels in Highmoor", "Heather Inn, Highmoor"]
    expect(tab.locator(".place li")).to_have_text(places)
    out, into = (tab.locator("section", has_text=f"Links {way} ·") for way in ("out", "in"))
    expect(out.locator("summary")).to_have_text(["up 2", "across 1"])
    expect(into.get_by_role("link")).to_have_text(["Hotels in Highmoor", "Winter offers"])
    tab.get_by_text("Why this parent?").click()
    expect(tab.locator(".panel")).to_contain_text("→ Highmoor → Heather Inn")
    tab.frame_locator("iframe").get_by_text("Highmoor").click()
    expect(tab.locator("h1")).to_have_text("Hotels in Highmoor")


def test_segments_are_marked_with_their_categories(server, tab, tmp_path):
    tab.goto(f"{server.url}/page?site=hotels&page=about.html")
    stored = tab.frame_locator("iframe")
    expect(stored.locator("[data-label]")).to_have_text(["About this guide", "Prices"])
    assert stored.locator("nav [data-marked]").count() == 0
    assert server.query("MATCH (s:Segment) RETURN s").json["rows"] == [], "looking writes nothing"
    tab.get_by_role("button", name="2 Prices").click()
    tab.reload()
    expect(stored.locator("[data-marked=strong]").first).to_have_text("Prices")

    rows = [
        (row["path"], row["level"] == 2) for row in server.cli.json("pages", "--site", "hotels")
    ]
    labels = [f"hotels,{path},{'hotel' if is_hotel else 'guide'}" for path, is_hotel in rows]
    (tmp_path / "labels.csv").write_text("\n".join(["site,path,labels", *labels]))
    server.cli("train", "kinds", "--labels", tmp_path / "labels.csv")
    server.cli("classify", "kinds", "--site", "hotels")
    tab.goto(f"{server.url}/page?site=hotels&page=highmoor/heather-inn.html")
    expect(tab.locator(".segments .chip").first).to_have_text("hotel")
    expect(stored.get_by_text("Heather Inn")).to_have_attribute("data-label", "1 · hotel")


def test_a_stored_page_runs_nothing_and_asks_for_nothing(server, tab, bystander, make_site):
    folder = make_site({"index.html": HOSTILE.replace("URL", bystander.url)}, "hostile")
    server.cli("ingest", folder)
    for view in ("/page", "/teach", "/api/private/stored"):
        tab.goto(f"{server.url}{view}?site=hostile&page=index.html")
        stored = tab if "stored" in view else tab.frame_locator("iframe")
        expect(stored.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        for text in ("Hello", "Leave", "Run", "Send"):
            stored.get_by_text(text).click()
            tab.keyboard.press("Escape")
        tab.wait_for_timeout(300)
        assert [frame.evaluate("window.ran") for frame in tab.frames] == [None] * len(tab.frames)
        assert all(frame.url.startswith(server.url) for frame in tab.frames)
    assert bystander.connections == 0

    # Without the sandbox, the same page does both.
    unguarded = tab.context.new_page()
    (folder / "index.html").write_text(HOSTILE.replace("URL", bystander.url).replace("refresh", ""))
    unguarded.goto((folder / "index.html").as_uri())
    assert unguarded.evaluate("window.ran") and bystander.connections > 0


def test_a_stored_link_leads_to_its_fragment(server, tab, make_site):
    long = "<p>Filler</p>" * 80
    files = {
        "index.html": "<a href='long.html#é'>There</a>",
        "long.html": f"{long}<h2 id='é'>Middle</h2><a href=#end>On</a>{long}<a name=end>End</a>",
    }
    server.cli("ingest", make_site(files, "fragments"))
    tab.goto(f"{server.url}/page?site=fragments")
    stored = tab.frame_locator("iframe")
    stored.get_by_text("There").click()
    expect(stored.get_by_text("Middle")).to_be_in_viewport()
    stored.get_by_text("On", exact=True).click()
    expect(stored.get_by_text("End")).to_be_in_viewport()


@pytest.mark.long
def test_odd_pages_show(server, tab, make_site):
    files = {
        "index.html": "<frameset><frame src=deep.html><frame src='é ?.html'></frameset>",
        "deep.html": "<div>" * 4000 + "The bottom",
        "é ?.html": "<style>p { display: none }</style><p>Hidden \x01 until a script runs",
    }
    server.cli("ingest", make_site(files, "odd"))
    stored = tab.frame_locator("iframe")
    tab.goto(f"{server.url}/page?site=odd")
    stored.locator("[data-frame]").first.click()
    expect(stored.get_by_text("The bottom")).to_be_visible()
    tab.goto(f"{server.url}/page?site=odd&page=%C3%A9+%3F.html")
    expect(stored.locator("p")).to_have_css("display", "none")
    tab.get_by_label("Styles").uncheck()
    expect(stored.get_by_text("until a script runs")).to_be_visible()


_TAGS = "a b p table td svg math style script noscript textarea title xmp select img form x-y"
PIECES = [
    *(
        form.format(tag)
        for tag in _TAGS.split()
        for form in ("<{} src=a href=a onclick=a>", "</{}>")
    ),
    *("one", "two", " ", "<!--", "-->", "&lt;img src=a&gt;", '"', "<link rel=preconnect href=a>"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_comes_out_inert_with_its_texts_numbered(markup):
    tree = Source(markup.encode(), "UTF-8").tree()
    nodes = list(tree.walk())
    for shown in Source(inert_html(to_xhtml(tree)).encode(), "UTF-8").tree().walk():
        if isinstance(shown, Element):
            assert shown.tag not in ("script", "link", "form", "svg", "math")
            assert not {"src", "href", "onclick"} & shown.attributes.keys()
            if shown.tag == "stored-text":
                original = nodes[int(shown.attributes["data-node"])]
                assert isinstance(original, Text) and original.text == shown.text
