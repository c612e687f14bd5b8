"""Pages and links that have tripped other tools."""

import pytest

from logosdb import LogosError
from tests.support import page

BASE = "https://example.org/"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture
def ingest(db, make_site):
    return lambda files, base=BASE, **options: db.ingest(make_site(files), base_url=base, **options)


def links(site, source="index.html"):
    return [(link["type"], link["target"].removeprefix(BASE)) for link in site.links(source=source)]


def test_a_late_base_counts_and_only_the_first(ingest):
    head = f"<!--{'x' * 5000}--><base target=_top><base href='sub/'><base href='other/'>"
    site = ingest({"index.html": head + page("a.html"), "sub/a.html": "", "a.html": ""})
    assert links(site) == [("kernel", "sub/a.html")]


def test_fragments_name_ids_and_named_anchors(db, ingest):
    body = '<h2 id="fees"></h2><a name="part.two"></a><p id="é"></p><p id="unused">'
    site = ingest({"index.html": page("#fees", "#part.two", "#é", "#gone", "", "#fees", body=body)})
    assert links(site) == [("inside", "index.html")] * 6
    fragments = [link["fragment"] for link in site.links()]
    assert fragments == ["fees", "part.two", "é", "gone", None, "fees"]
    assert db.query(
        "MATCH (a:Anchor)-[:POINTS_TO]->(t:Anchor {role: 'target'})"
        " RETURN t.fragment AS name, count(a) AS links ORDER BY name"
    ) == [{"name": "fees", "links": 2}, {"name": "part.two", "links": 1}, {"name": "é", "links": 1}]
    assert db.query("MATCH (:Page)-[:HAS_ANCHOR]->(a) RETURN count(a) AS n") == [{"n": 9}]


def test_a_folder_published_below_the_top(ingest):
    files = {"index.html": page("/team/wiki/a.html", "/team/other.html"), "a.html": ""}
    site = ingest(files, BASE + "team/wiki")
    assert links(site) == [("kernel", "team/wiki/a.html"), ("outside", "team/other.html")]


def test_spaces_around_and_in_an_href(ingest):
    hrefs = (" my page.html\n", "\n\tmy%20page.html ", "my \npage.html")
    site = ingest({"index.html": page(*hrefs), "my page.html": ""})
    assert [target for _, target in links(site)] == ["my%20page.html"] * 3
    assert site.pages()[1]["path"] == "my page.html"


def test_an_href_that_cannot_be_parsed_is_broken_and_keeps_its_text(ingest):
    files = {
        "index.html": page("a.html", "http://example.org]", "b.html"),
        "a.html": "",
        "b.html": "",
    }
    site = ingest(files)
    assert [kind for kind, _ in links(site)] == ["kernel", "broken", "kernel"]
    (broken,) = site.links(types="broken")
    assert (broken["href"], broken["text"]) == ("http://example.org]", "link")


def test_a_host_with_an_underscore(ingest):
    site = ingest({"index.html": page("http://my_host.example.net/")}, "https://a_b.example.org/")
    assert links(site) == [("outside", "http://my_host.example.net/")]


def test_scheme_www_and_queries_make_no_other_file(ingest):
    hrefs = ("http://www.example.org/a.html", "a.html?utm_source=mail", "a", "A.html")
    site = ingest({"index.html": page(*hrefs), "a.html": ""})
    assert links(site) == [("kernel", "a.html"), *[("down", "a.html")] * 2, ("broken", "A.html")]


@pytest.mark.parametrize(
    "content", ["0; url=a.html", "5;URL='a.html'", " 0 , Url = a.html ", "0.5 a.html"]
)
def test_a_refresh_is_a_link(ingest, content):
    head = f'<meta content="{content}" http-equiv="Refresh"><meta http-equiv=refresh content=30>'
    assert links(ingest({"index.html": head, "a.html": ""})) == [("kernel", "a.html")]


def test_frames_are_children_of_their_frameset(ingest):
    frameset = "<frameset><frame src=menu.html><frame src=main.html></frameset>"
    main = "<iframe src=ad.html></iframe><map><area href=menu.html alt=Menu></map>"
    site = ingest({"index.html": frameset, "menu.html": "", "main.html": main, "ad.html": ""})
    tree = [(row["path"], row["level"]) for row in site.tree()]
    assert tree == [("index.html", 0), ("menu.html", 1), ("main.html", 1), ("ad.html", 2)]
    assert site.stats()["frames"] == 3
    assert [link["text"] for link in site.links(types="across")] == ["Menu"]


def test_links_after_the_end_and_below_300_open_tags(ingest):
    html = "<html><body>" + "<font>" * 300 + "<a href=a.html>a</a></html><a href=b.html>b</a>"
    site = ingest({"index.html": html, "a.html": "", "b.html": ""})
    assert links(site) == [("kernel", "a.html"), ("kernel", "b.html")]


def test_titles_in_any_encoding(ingest):
    html = "<title>Café à la crème</title>"
    site = ingest(
        {f"{codec}.html": html.encode(codec) for codec in ("utf-8-sig", "utf-16", "cp1252")}
    )
    assert [row["title"] for row in site.pages()] == ["Café à la crème"] * 3


def test_names_that_wget_gives_to_queries(ingest):
    hrefs = ("list%3Fpage=2.html", "list?page=2", "view.php?id=1", "view.php?id=9")
    files = {"list?page=2.html": "", "view.php?id=1": "<p>one", "view.php": "<p>any"}
    site = ingest({"index.html": page(*hrefs), **files})
    targets = ["list%3Fpage=2.html"] * 2 + ["view.php%3Fid=1", "view.php"]
    assert [target for _, target in links(site)] == targets


def test_what_is_a_page(ingest):
    files = {
        "INDEX.HTM": page("logo.html", "empty.html", "code.php", "notes.txt"),
        "logo.html": PNG,
        "empty.html": "",
        "code.php": "<?php echo 1;",
        "saved.php": "\n<!-- saved --><!DOCTYPE html>",
        "bare": "<html>",
        "LICENSE": "Permission is granted",
        "notes.txt": "<html>",
    }
    site = ingest(files)
    assert [row["path"] for row in site.pages()] == ["INDEX.HTM", "bare", "empty.html", "saved.php"]
    assert site.tree()[0]["path"] == "INDEX.HTM"
    kinds = [kind for kind, _ in links(site, "INDEX.HTM")]
    assert kinds == ["resource", "kernel", "resource", "resource"]


def test_a_folder_url_names_its_index_file_before_a_namesake(ingest):
    files = {"d/index.html": "", "d/index.htm": "", "d.html": "", "e/index.htm": ""}
    site = ingest({"index.html": page("d", "d/", "e/", "/"), **files})
    targets = ["d/index.html", "d/index.html", "e/index.htm", "index.html"]
    assert [target for _, target in links(site)] == targets


def test_with_no_index_the_root_reaches_most_and_is_named(cli, make_site):
    folder = make_site({"a.html": page("b.html"), "b.html": "", "start.html": page("a.html")})
    assert "start.html (chosen as it reaches the most pages" in cli("ingest", folder).stdout


def test_a_folder_with_no_html_stores_nothing(db, ingest):
    with pytest.raises(LogosError, match=r"no HTML page.*1 not HTML.*nothing was stored"):
        ingest({"logo.png": PNG})
    with pytest.raises(LogosError, match=r"There is no (logosdb )?database"):
        db.sites()


def test_a_url_of_20000_characters(ingest):
    long = "https://example.net/" + "x" * 20_000
    assert links(ingest({"index.html": page(long, long + "#y")})) == [("outside", long)] * 2


def test_links_are_those_that_a_browser_shows(db, make_site):
    body = (
        '<x-menu><template shadowrootmode="open"><template><a href="inert.html">x</a></template>'
        '<a href="a.html">In the shadow</a></template></x-menu>'
        '<template><a href="inert.html">x</a></template><iframe src=" "></iframe>'
        '<iframe srcdoc="<p>inline" src="unused.html"></iframe><iframe src="a.html"></iframe>'
    )
    site = db.ingest(make_site({"index.html": body, "a.html": ""}))
    assert [(link["tag"], link["href"]) for link in site.links()] == [
        ("a", "a.html"),
        ("iframe", "a.html"),
    ]
    assert "In the shadow" in site.xhtml("index.html")


def test_nofollow_is_stored_from_the_link_and_from_the_page(db, make_site, tmp_path):
    files = {
        "index.html": '<a href="a.html" rel="noopener NoFollow">a</a><a href="b.html">b</a>',
        "a.html": '<meta name="Robots" content="noindex, nofollow"><a href="b.html">b</a>',
        "b.html": '<meta name="robots" content="max-image-preview:none"><a href="a.html">a</a>',
    }
    query = "MATCH (p:Page)-[l:LINKS_TO]->() RETURN l.nofollow AS it ORDER BY p.path, l.order"
    db.ingest(make_site(files)).export(tmp_path / "site.gxl", dom=True)
    assert [row["it"] for row in db.query(query)] == [True, False, True, False]
    db.ingest(tmp_path / "site.gxl", replace=True)
    assert [row["it"] for row in db.query(query)] == [True, False, True, False]
