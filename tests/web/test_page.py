"""The view of a page, and the sandbox around a stored one."""

import socketserver
import threading
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from logosdb.dom.tree import Element, Source, Text
from logosdb.dom.xhtml import to_xhtml
from logosdb.web.inert_markup import inert_html
from logosdb.web.stylesheets import relocated
from tests.support import page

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
    tab.get_by_role("button", name="1 Prices").click()
    tab.reload()
    expect(stored.locator("[data-marked=strong]").first).to_have_text("Prices")

    rows = [
        (row["path"], row["level"] == 2) for row in server.cli.json("pages", "--site", "hotels")
    ]
    labels = [f"hotels,{path},{'hotel' if is_hotel else 'guide'}" for path, is_hotel in rows]
    (tmp_path / "labels.csv").write_text("\n".join(["site,path,labels", *labels]))
    server.cli("train", "kinds", "--labels", tmp_path / "labels.csv")
    tab.goto(f"{server.url}/page?site=hotels&page=highmoor/heather-inn.html")
    expect(tab.locator(".panel")).to_contain_text(f"logosdb classify --db {server.cli.location}")
    server.cli("classify", "kinds", "--site", "hotels")
    expect(tab.locator(".segments .chip").first).to_have_text("hotel")
    expect(stored.get_by_text("Heather Inn")).to_have_attribute("data-label", "0 · hotel")
    server.cli("query", "--write", "MATCH (p:Page {site: 'hotels', level: 2}) SET p.title = 'Mine'")
    expect(tab.locator("h1")).to_have_text("Mine")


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
        "long.html": f"{long}<h2 id='é'>Middle</h2><a href=#end>On</a>{long}<a name=end>End</a>"
        f"{long}<a href=index.html>Home</a>",
    }
    server.cli("ingest", make_site(files, "fragments"))
    tab.goto(f"{server.url}/page?site=fragments")
    stored = tab.frame_locator("iframe")
    stored.get_by_text("There").click()
    expect(stored.get_by_text("Middle")).to_be_in_viewport()
    stored.get_by_text("On", exact=True).click()
    expect(stored.get_by_text("End")).to_be_in_viewport()
    tab.go_back()
    expect(stored.get_by_text("Middle")).to_be_in_viewport()
    stored.get_by_text("Home").click()
    expect(stored.get_by_text("There")).to_be_visible()
    tab.go_back()
    expect(stored.get_by_text("Home")).to_be_in_viewport()


def test_stored_links_lead_where_the_graph_says(server, tab, make_site):
    hrefs = {"Folder": "docs", "Tracked": "p.html?utm_source=x", "Moved": "old"}
    links = "".join(f"<a href='{href}'>{text}</a> " for text, href in hrefs.items())
    links += "<a href=new.html>Changelog</a> <a href=new.html#z>macOS</a>"
    files = {"_redirects": "/old /new.html", "index.html": links}
    paths = ["docs/index.html", "p.html", "new.html"]
    server.cli("ingest", make_site(files | {path: page(title=path) for path in paths}, "spelled"))
    tab.goto(f"{server.url}/page?site=spelled")
    expect(tab.locator(".links li", has_text="×2")).to_have_text("new.htmlChangelog×2")
    for text, path in zip(hrefs, paths, strict=True):
        tab.frame_locator("iframe").get_by_text(text).click()
        expect(tab.locator("h1")).to_have_text(path)
        tab.go_back()


def test_a_page_has_its_styles_and_images_and_a_view_of_its_text(server, tab, make_site):
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='9'><script/></svg>"
    sections = "".join(f"<h2>Part {n}</h2><p>Words of <b>part</b> {n}.</p>" for n in range(14))
    files = {
        "index.html": "<html data-theme=sea><link rel=stylesheet href=css/a.css?v=2>"
        f"<nav><a href=b.html>Menu</a></nav><main><img src='é.svg' alt=Pic>{sections}</main>",
        "b.html": "<img src=notes.txt>",
        "css/a.css": "@import 'b.css'; a:link { color: rgb(4, 5, 6) }",
        "css/b.css": "[data-theme=sea] h2 { color: rgb(1, 2, 3); background: url(../back.svg) }",
        **{"é.svg": drawing.format(31), "back.svg": drawing.format(5), "unused.svg": drawing},
        "notes.txt": "mine",
    }
    server.cli("ingest", make_site(files, "styled"))
    stored = tab.frame_locator("iframe")
    with tab.expect_response(lambda reply: "back.svg" in reply.url) as background:
        tab.goto(f"{server.url}/page?site=styled")
    assert background.value.ok and "sandbox" in background.value.headers["content-security-policy"]
    expect(stored.locator("h2").first).to_have_css("color", "rgb(1, 2, 3)")
    expect(stored.locator("a")).to_have_css("color", "rgb(4, 5, 6)")
    expect(stored.locator("img")).to_have_js_property("naturalWidth", 31)
    orders = [str(row["order"]) for row in server.cli.json("segments", "--site", "styled")]
    tab.get_by_role("button", name="Show more").click()
    expect(tab.locator(".segments b")).to_have_text(orders[orders.index("0", 1) :])

    tab.get_by_role("button", name="Text", exact=True).click()
    expect(stored.locator("strong")).to_have_count(14)
    expect(stored.locator("img")).to_have_js_property("naturalWidth", 31)
    expect(stored.get_by_text("Menu")).to_have_count(0)
    for name in ("notes.txt", "unused.svg", "b.html", "../test.db", "css/../notes.txt"):
        query = urlencode({"site": "styled", "url": f"http://styled.localhost/{name}"})
        assert server.ask(f"/api/private/file?{query}").status == 404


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


_TAGS = """a b p table td svg math style script noscript textarea title xmp select img input path
image form x-y"""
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
            assert shown.tag not in ("script", "link", "form", "math", "image", "use")
            assert not {"href", "onclick"} & shown.attributes.keys()
            assert shown.attributes.get("src", "data:,") == "data:,"
            if shown.tag == "stored-text":
                original = nodes[int(shown.attributes["data-node"])]
                assert isinstance(original, Text) and original.text == shown.text


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("a{b:url( x.png )}", 'a{b:url("/x.png")}'),
        ("@import 'x' print; a{content:'y'}", '@import "/x" print; a{content:"y"}'),
        ("a{b:image-set('x' 1x,url('y') 2x)}", 'a{b:image-set("/x" 1x,url("/y") 2x)}'),
        ("@media x{a[href]{b:URL(x)}}", '@media x{a[data-href]{b:url("/x")}}'),
        (
            "@namespace url(x);a{b:url(#c) url(data:,)}",
            "@namespace url(x);a{b:url(#c) url(data:,)}",
        ),
        ("(" * 5000, ""),
    ],
    ids=range(6),
)
def test_css_gets_our_addresses(css, expected):
    assert relocated(css, "/{}".format) == expected
