"""What a built page says, and where its links lead."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from tests.sitebuilder.round_trip import broken_links, hierarchy, lost_text, parsed
from tests.support import page

PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
has_broken_links = pytest.mark.filterwarnings("ignore:.*led nowhere in the source")


def old_page(body):
    return f"""<title>The Society</title><table><tr><td id="menu">
        <a href="/index.html">Start</a><br><a href="/news.html">News</a><br>
        <a href="/about/team.html">The team</a><br><a href="/rules.pdf">Rules</a><br>
        <a href="https://partner.example/">Partner</a></td><td>{body}</td></tr></table>
        <div class="footer">Copyright by the Society, all rights reserved</div>"""


SOCIETY = {
    "index.html": old_page('<h2>Hello</h2><p>We meet <a href="news.html#may">in May</a>.</p>'),
    "news.html": old_page(
        """<h2>News of the year</h2><p><a name="may">May</a> brings
        <a href="about/ann.html">Ann</a>; see <a href="index.html#menu">the menu</a>.</p>
        <img src="img/a b.png"><img src="img/gone.png" width="900"><a href="gone.html">Gone</a>
        <table><tr><td>Mon</td><td>Talks</td></tr><tr><td>Tue</td><td></td></tr>
        <tr><td>Wed</td><td>Walks</td></tr></table>"""
    ),
    "about/team.html": old_page("<p>There are three of us.</p>"),
    "about/ann.html": old_page("<h1>Ann</h1><p>Keeps the books.</p>"),
    "draft.html": old_page("<p>Nothing links to this.</p>"),
    "rules.pdf": b"%PDF-1.4",
    "img/a b.png": PNG,
    "private.txt": "linked from nowhere",
}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def embedded(tmp_path):
    with logosdb.open(tmp_path / "embedded.db") as db:
        yield db


def links(file, selector):
    return [(node.text(), node.attributes["href"]) for node in parsed(file).css(selector)]


def test_a_site_is_built_in_one_design_and_loses_nothing(db, make_site, out):
    old = db.ingest(make_site(SOCIETY), base_url="http://site.localhost/")
    with pytest.warns(logosdb.LogosWarning, match=r"^2 URL.* led nowhere .*/gone.html"):
        summary = old.build(out)
    assert summary["written"] == sorted({*SOCIETY, "logosdb.css"} - {"private.txt"})
    assert summary["unreached"] == ["draft.html"]
    assert summary["not_copied"] == []
    assert (out / "img/a b.png").read_bytes() == PNG

    ann = out / "about/ann.html"
    assert parsed(ann).css_first("main").text().strip() == "AnnKeeps the books."
    assert links(ann, ".breadcrumbs a") == [("Home", "../index.html"), ("News", "../news.html")]
    assert links(ann, ".menu li a") == [
        ("News", "../news.html"),
        ("Ann", "ann.html"),
        ("The team", "team.html"),
    ]
    assert links(ann, "footer a") == [
        ("Rules", "../rules.pdf"),
        ("Partner", "https://partner.example/"),
    ]
    news = parsed(out / "news.html")
    assert [len(row.css("td")) for row in news.css("main tr")] == [2, 2, 2]
    assert [node.text() for node in news.css("h1")] == ["News of the year"]
    assert parsed(out / "index.html").css_first("main #menu").text() == ""

    new = db.ingest(out, site="new", base_url="http://site.localhost/", kernel="logical")
    assert (lost_text(old, out), broken_links(old, new)) == ([], [])
    assert hierarchy(new) == hierarchy(old)


@has_broken_links
def test_the_checks_of_a_round_trip_notice_losses(embedded, make_site, out):
    old = embedded.ingest(make_site(SOCIETY), base_url="http://site.localhost/")
    old.build(out)
    text = (out / "news.html").read_text()
    (out / "news.html").write_text(text.replace("Walks", "").replace('id="may"', ""))
    new = embedded.ingest(out, site="new", base_url="http://site.localhost/")
    assert lost_text(old, out) == ["news.html"]
    assert broken_links(old, new) == [("index.html", "news.html#may")]


@has_broken_links
@pytest.mark.filterwarnings("ignore:Links to .* were not kept.* file")
@pytest.mark.parametrize("kernel", ["bfs", "logical"])
@pytest.mark.long
def test_conference_sites_survive_a_round_trip(embedded, shared, tmp_path, kernel):
    # Framesets, a refreshing home page, layout tables, nested folders, Chinese and Bootstrap.
    names = "cluster-2005 scam-2010 ocl-2017 i3d-2003 omnetpp-2011 csbse-2012 iot-2024".split()  # noqa: SIM905
    sites = shared / "data/conferences/sites"
    if os.environ.get("LOGOSDB_TEST_ALL_SITES"):
        names = sorted(folder.name for folder in sites.iterdir())
    embedded.ingest(*(sites / name for name in names), kernel=kernel, dom="none")
    for name in names:
        embedded.build(name, tmp_path / name)
    with logosdb.open(tmp_path / "again.db") as again:
        again.ingest(*(tmp_path / name for name in names), kernel="logical", dom="none")
        for name in names:
            old, new = embedded.site(name), again.site(name)
            assert (lost_text(old, tmp_path / name), broken_links(old, new)) == ([], []), name
            assert hierarchy(new) == hierarchy(old), name


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 7), max_size=4), min_size=8, max_size=8))
def test_any_kernel_is_found_again(tmp_path_factory, targets):
    top = tmp_path_factory.mktemp("graph")
    names = ["index.html", *(f"{'d/' * (number % 3)}p{number}.html" for number in range(1, 8))]
    for name, numbers in zip(names, targets, strict=True):
        (top / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        hrefs = (f"/{names[number]}" for number in numbers)
        (top / "old" / name).write_text(page(*hrefs, body=f"<p>All about {name}</p>"))
    with logosdb.open(top / "test.db") as db:
        old = db.ingest(top / "old", dom="none")
        old.build(top / "new")
        assert hierarchy(db.ingest(top / "new", kernel="logical", dom="none")) == hierarchy(old)


@pytest.mark.parametrize(
    "home",
    [
        '<frameset><frame src="menu.html"><frame src="main.html"></frameset>',
        '<meta http-equiv="refresh" content="0; url=main.html">',
    ],
)
def test_a_home_page_without_content_leads_on(embedded, make_site, out, home):
    files = {"index.html": home, "menu.html": page("main.html"), "main.html": "<p>Welcome to us"}
    embedded.ingest(make_site(files)).build(out)
    refresh = parsed(out / "index.html").css_first("meta[http-equiv=refresh]")
    assert refresh.attributes["content"] == "0; url=main.html"
    assert "main.html" in dict(map(reversed, links(out / "index.html", "a[rel=down]")))


def test_stored_markup_is_sanitised(embedded, make_site, out):
    html = """<title>&lt;/title>&lt;script>alert(1)&lt;/script> {{ 7 * 7 }}</title>
        <meta http-equiv="refresh" content="0; url=javascript:alert(1)">
        <base href="https://other.example/"><style>p { color: red }</style>
        <p onclick="alert(1)" style="position: fixed; text-decoration: line-through">Old date</p>
        <script>alert(1)</script><a href=" JavaScript:alert(1)">one</a>
        <a href="data:text/html,<script>alert(1)</script>">two</a><img src=x onerror=alert(1)>
        <svg onload=alert(1)><a xlink:href="javascript:alert(1)"><text>three</text></a></svg>
        <form action="/pay"><button formaction="javascript:alert(1)">four</button></form>
        <iframe src="https://video.example/1" title="Film"></iframe><object data="javascript:1">
        </object><xmp><script>five</script></xmp><p id='"><script>'>six</p>"""
    with pytest.warns(logosdb.LogosWarning, match="1 URL.* were not kept.* data:text/html"):
        embedded.ingest(make_site({"index.html": html})).build(out)
    tree = parsed(out / "index.html")
    assert not tree.css("script, style, iframe, form, object, svg, base, meta[http-equiv]")
    names = {name for node in tree.css("main *") for name in node.attributes}
    assert names == {"alt", "href", "id", "src", "style", "title"}
    assert links(out / "index.html", "main a[href], footer a") == [
        ("Film", "https://video.example/1")
    ]
    assert tree.css_first("main p").attributes["style"] == "text-decoration:line-through"
    assert tree.css_first("title").text() == "</title><script>alert(1)</script> {{ 7 * 7 }}"
    for text in ("one", "two", "three", "four", "<script>five</script>", "six"):
        assert text in tree.css_first("main").text()


@has_broken_links
def test_only_linked_plain_files_of_the_folder_are_copied(embedded, make_site, out, tmp_path):
    (tmp_path / "outside.txt").write_text("not the site's")
    hrefs = (".env", "link.txt", "..%2Foutside.txt", "run.php", "page.txt", "notes.txt")
    files = {".env": "a", "run.php": "<?php", "page.txt": "<html><script>", "notes.txt": "b"}
    folder = make_site(files | {"index.html": page(*hrefs)})
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    summary = embedded.ingest(folder).build(out)
    assert summary["written"] == ["index.html", "logosdb.css", "notes.txt"]


def test_files_that_are_not_at_hand_stay_on_the_old_site(embedded, make_site, out, tmp_path):
    folder = make_site({"index.html": page("a.pdf#page=2"), "a.pdf": b"%PDF"})
    site = embedded.ingest(folder, base_url="https://example.org/x/")
    folder.rename(tmp_path / "moved")
    assert site.build(out)["not_copied"] == ["https://example.org/x/a.pdf"]
    assert links(out / "index.html", "main a") == [("link", "https://example.org/x/a.pdf#page=2")]
    assert site.build(out, assets=tmp_path / "moved")["written"] == ["a.pdf", "index.html"]
    assert links(out / "index.html", "main a") == [("link", "a.pdf#page=2")]
    assert site.build(out)["unchanged"] == 3  # the copy stays, though its original is gone


@pytest.mark.parametrize(
    ("ingest", "assets", "not_copied"),
    [
        ({}, False, ["run.php"]),
        ({}, True, ["run.php"]),
        ({"partial": True}, False, ["gone.html", "gone.png", "run.php"]),
    ],
)
@has_broken_links
def test_what_the_source_lacked_is_not_called_not_copied(
    embedded, make_site, out, ingest, assets, not_copied
):
    html = page("gone.html", "run.php", body="<img src=gone.png>")
    folder = make_site({"index.html": html, "run.php": b"\0"})
    summary = embedded.ingest(folder, **ingest).build(out, assets=folder if assets else None)
    assert summary["not_copied"] == [f"http://site.localhost/{name}" for name in not_copied]


@pytest.mark.parametrize(
    "image",
    [
        '<img srcset=" a.png 1x, b.png 2x">',
        '<img srcset="a.png, b.png 2x">',
        '<picture><source srcset="a.png"><img></picture>',
        '<img src="a.png" srcset="b.png 2x">',
        '<img src="b.png" data-lazy-src="a.png">',
        '<img src="b.png" data-original="a.png">',
        '<object type="image/png" data="a.png"></object>',
    ],
)
def test_an_image_is_found_wherever_it_is_named(embedded, make_site, out, image):
    files = {"index.html": image, "a.png": PNG, "b.png": PNG}
    assert embedded.ingest(make_site(files)).build(out)["written"][0] == "a.png"
    assert parsed(out / "index.html").css_first("main img").attributes["src"] == "a.png"


@pytest.mark.parametrize(
    ("stored", "built"),
    [
        ("one<font><b><br></b></font>two", "one<br>two"),
        ("one<span><p></p></span>two", "one<div></div>two"),
        ("<ol><li>first<li><li>third</ol>", "<ol><li>first</li><li></li><li>third</li></ol>"),
        ("<pre>if:<b><i>\n</i><i>  </i></b>then</pre>", "<pre>if:\n  then</pre>"),
        ("<mi>stray</mi>", "<span>stray</span>"),
        (
            '<math><maction><mi mathvariant="bold">x</mi></maction><msub><mi></mi><mn>2</mn>',
            '<math><mrow><mi mathvariant="bold">x</mi></mrow><msub><mi></mi><mn>2</mn></msub>',
        ),
    ],
)
def test_empty_and_unknown_elements_keep_their_effect(embedded, make_site, out, stored, built):
    embedded.ingest(make_site({"index.html": stored})).build(out)
    assert built in (out / "index.html").read_text()


@pytest.mark.parametrize("target", ["new.html#fees", "https://example.org/moved", "call.pdf"])
def test_a_page_that_only_refreshes_keeps_its_target(embedded, make_site, out, target):
    files = {"new.html": "<p id=fees>Ten euros", "call.pdf": b"%PDF"}
    files["index.html"] = f'<meta http-equiv="refresh" content="0; url={target}">'
    embedded.ingest(make_site(files)).build(out)
    refresh = parsed(out / "index.html").css_first("meta[http-equiv=refresh]")
    assert refresh.attributes["content"] == f"0; url={target}"


def test_labels_are_no_addresses_and_no_signposts(embedded, make_site, out):
    files = {"a.html": "<h1>Usage<a href=#>¶</a></h1>", "b.html": "<h1>In C#</h1>"}
    files["index.html"] = '<p>See <a href="a.html"><i></i></a> or <a href="b.html">Go back</a>'
    embedded.ingest(make_site(files)).build(out, layout="sections")
    assert links(out / "index.html", ".menu a") == [("Usage", "#usage"), ("In C#", "#in-c")]
    assert links(out / "index.html", "main p a")[0] == ("Usage", "#usage")


def test_cross_references_do_not_name_pages(embedded, make_site, out):
    see = '<p>See <a href="a.html">Chapter 5</a> and <a href="b.html#mem">work_mem</a> on {}.'
    files = {f"{number}.html": see.format(number) for number in range(3)}
    files |= {f"x{number}.html": "" for number in range(30)}
    files |= {"a.html": "<title>Data types</title>", "b.html": "<title>Settings</title><p id=mem>"}
    files["index.html"] = page("a.html", "b.html")
    embedded.ingest(make_site(files)).build(out)
    assert [text for text, _ in links(out / "index.html", "a[rel=down]")] == [
        "Data types",
        "Settings",
    ]


@pytest.mark.parametrize(("head", "rows"), [("<thead><tr><th>Function<tbody>", 3), ("", 0)])
def test_one_column_is_a_table_if_it_has_a_head(embedded, make_site, out, head, rows):
    html = f"<table>{head}<tr><td>lower(text)<tr><td>upper(text)</table>"
    embedded.ingest(make_site({"index.html": html})).build(out)
    assert len(parsed(out / "index.html").css("main tr")) == rows


def test_links_without_text_get_one_and_others_keep_theirs(embedded, make_site, out):
    html = """<p id=n>See <a href="#n">1</a><a href="https://www.example.org/us"><i></i></a>
        <map><area href="#n" alt="North"></map>"""
    embedded.ingest(make_site({"index.html": html})).build(out)
    texts = [text for text, _ in links(out / "index.html", "main a")]
    assert texts == ["1", "example.org/us", "North"]


def test_a_one_page_site_keeps_its_menu(embedded, make_site, out):
    names = ("Dates", "Fees", "Venue")
    menu = "".join(f'<a href="#{name}">{name}</a> ' for name in names)
    text = "".join(f'<h2 id="{name}">{name}</h2><p>All about the {name}.</p>' for name in names)
    embedded.ingest(make_site({"index.html": f"<nav>{menu}</nav><main>{text}</main>"})).build(out)
    assert links(out / "index.html", ".menu a") == [(name, f"#{name}") for name in names]


def test_empty_and_deep_pages_are_built(embedded, make_site, out):
    files = {"index.html": "", "deep.html": "<div>" * 4_900 + "<p id=end>The bottom"}
    embedded.ingest(make_site(files)).build(out)
    assert parsed(out / "index.html").css_first("h1").text() == "site"
    assert parsed(out / "deep.html").css_first("#end").parent.text().strip() == "The bottom"


@has_broken_links
def test_menus_stay_short_in_wide_and_deep_sites(embedded, make_site, out):
    files = {f"w{number}.html": f"<p>Wide {number}" for number in range(100)}
    files["index.html"] = page("d0.html", *files)
    files |= {f"d{number}.html": page(f"d{number + 1}.html") for number in range(30)}
    old = embedded.ingest(make_site(files))
    old.build(out)
    assert len(links(out / "index.html", "a[rel=down]")) == 101
    assert len(links(out / "w70.html", ".menu li a")) == 41
    assert links(out / "w70.html", ".menu [aria-current]") == [("W70", "w70.html")]
    assert len(links(out / "d29.html", ".breadcrumbs a")) == 9
    assert hierarchy(embedded.ingest(out, kernel="logical")) == hierarchy(old)


@has_broken_links
@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.long
def test_a_page_fits_the_window(embedded, make_site, out, browser_page, width):
    row = "<tr>" + "<td>Antidisestablishmentarianism</td>" * 12
    wide = f"<table width=2000>{row * 3}</table><pre>{'x' * 400}</pre><p>{'y' * 400}"
    embedded.ingest(make_site(SOCIETY | {"news.html": old_page(wide)})).build(out)
    browser_page.set_viewport_size({"width": width, "height": 800})
    browser_page.goto((out / "news.html").as_uri())
    assert browser_page.evaluate("document.documentElement.scrollWidth") == width
    menu, main = (browser_page.locator(name).bounding_box() for name in (".menu", "main"))
    assert menu["y"] > main["y"] if width == 360 else menu["x"] < main["x"]
