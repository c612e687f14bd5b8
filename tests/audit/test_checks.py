"""What each check finds, and what it leaves alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from tests.audit.sites import layout, shop, with_link
from tests.sources.crawl import server
from tests.support import is_pinned, page

BASE = "http://site.localhost/"


@pytest.fixture
def audit(db, make_site):
    """The findings as (check, path, target, count)."""

    def run(files, checks=(), **options):
        return brief(
            db.ingest(make_site(files), replace=True, **options).audit(checks=checks), BASE
        )

    return run


def brief(findings, base):
    return [
        (f["check"], f["path"], f["target"] and f["target"].removeprefix(base), f["count"])
        for f in findings
    ]


def test_a_sound_site_and_an_empty_page_have_no_findings(audit):
    assert audit(shop()) == []
    assert audit({"index.html": ""}) == []


def test_a_templates_broken_link_is_one_finding(db, make_site):
    files = with_link(shop(menu=("Home", "About", "Jobs")), "tray.html", "http://example.org]")
    folder = make_site(files)
    jobs, unparsable = db.ingest(folder).audit()
    assert jobs == {
        "site": "site",
        "check": "broken-link",
        "page": f"{BASE}index.html",
        "target": f"{BASE}jobs.html",
        "count": 8,
        "detail": "no such file; link text “Jobs”",
        "path": "index.html",
        "pages": [BASE + path for path in ["index.html", *sorted(set(files) - {"index.html"})]],
        "severity": "error",
        "file": (folder / "index.html").as_posix(),
        "line": 1,
        "suggestion": None,
    }
    assert (unparsable["path"], unparsable["target"]) == ("tray.html", "http://example.org]")


def test_a_relative_href_is_one_fault_in_a_template_and_several_in_content(audit):
    footer = '<a href="#main">Skip to content</a> <a href="legal.html">Legal notice</a>'
    files = shop(footer=footer) | {"legal.html": layout("Legal", "Ours.", footer=footer)}
    for talk in "ab":
        content = f'<p>Talk {talk} has <a href="slides.pdf">slides</a> of kind {talk}.</p>'
        files = with_link(files, "about.html", f"{talk}/")
        files[f"{talk}/index.html"] = layout(f"Talk {talk}", content, footer=footer)
    assert audit(files) == [
        ("broken-link", "a/index.html", "legal.html", 2),
        ("broken-link", "a/index.html", "a/slides.pdf", 1),
        ("broken-link", "b/index.html", "b/slides.pdf", 1),
        ("missing-fragment", "index.html", "#main", 11),
    ]


def test_fragments_are_judged_as_by_a_browser(audit):
    fine = ["", "top", "TOP", "t%6Fp", "caf%C3%A9", "café", "a%20b", "50%25", "old"]
    fine += [":~:text=x", "old:~:text=x"]
    missing = ["Old", "field", "gone:~:text=x", "inert"]
    names = '<p id="café"><p id="a b"><p id="50%25"><a name="old"></a><input name="field">'
    hrefs = [f"a.html#{name}" for name in fine + missing]
    files = {
        "index.html": page(*hrefs, "a.pdf#page=2", "https://example.org/#x", "none.html#x"),
        "a.html": page(body=names + '<template><p id="inert"></template>'),
        "a.pdf": b"%PDF-1.4",
    }
    assert [target for _, _, target, _ in audit(files, "missing-fragment")] == [
        *("a.html#Old", "a.html#field", "a.html#gone", "a.html#inert")
    ]


def test_what_a_partial_folder_lacks_is_not_broken(audit):
    files = with_link(shop(), "tray.html", "terms.html#law")
    assert audit(files, partial=True) == []
    assert audit(files, "not-captured", partial=True) == [
        ("not-captured", "tray.html", "terms.html", 1)
    ]


def test_orphans_dead_ends_and_deep_pages(db, make_site):
    files = {f"{n}.html": page(f"{n + 1}.html", title=n) for n in range(1, 5)}
    files |= {"index.html": page("1.html"), "5.html": page("#", "https://example.org/")}
    site = db.ingest(make_site(files | {"x.html": page("y.html"), "y.html": page("index.html")}))
    assert [
        (f["check"], f["path"], f["detail"]) for f in site.audit(checks="orphan,dead-end,deep")
    ] == [
        ("orphan", "x.html", "nothing links to it"),
        ("orphan", "y.html", "only orphans link to it"),
        ("dead-end", "5.html", "no link to another page"),
        ("deep-page", "4.html", "4 clicks from the root"),
        ("deep-page", "5.html", "5 clicks from the root"),
    ]
    assert [f["path"] for f in site.audit(checks="deep", max_depth=4)] == ["5.html"]


def test_pages_beside_a_menu_frame_are_no_dead_ends(audit):
    files = {
        "index.html": '<title>Us</title><frameset><frame src="menu.html"><frame src="a.html">',
        "menu.html": page("a.html", "b.html", title="Us"),
        "a.html": page(body="First"),
        "b.html": page(body="Second"),
    }
    assert audit(files) == []


def test_duplicates_are_told_by_own_content(audit):
    text = "<p>Warm the pot, add one spoon for each cup, and pour water just off the boil.</p>" * 2
    extra = {
        "brew.html": layout("Brewing", text),
        "print.html": layout("Brewing", text, footer="Tea Things, 4 Mill Lane", name="Print"),
        "photo1.html": layout("Photo", f'{text}<img src="1.jpg">'),
        "photo2.html": layout("Photo", f'{text}<img src="2.jpg">'),
        "soon1.html": page(title="Dates", body="To be announced"),
        "soon2.html": page(title="Venue", body="To be announced"),
    }
    assert audit(shop() | extra, "duplicates") == [
        ("duplicate-page", "brew.html", "print.html", 2),
        ("duplicate-title", "photo1.html", "photo2.html", 2),
    ]


def test_redirects_and_failures_of_a_crawl(db):
    refresh = '<meta http-equiv="refresh" content="0; url=/once">'
    routes = {
        "/": server.page("once", "twice", "loop", "moved", "stub", "private", text="Home"),
        "/robots.txt": server.plain("User-agent: *\nDisallow: /private"),
        "/once": server.redirect("/end"),
        "/twice": server.redirect("/once"),
        "/loop": server.redirect("/loop2"),
        "/loop2": server.redirect("/loop"),
        "/moved": server.redirect("/gone"),
        "/stub": server.Reply(refresh),
        "/end": server.page("/", text="End"),
    }
    web = server.Server(routes)
    try:
        findings = db.ingest(web.url, delay=0).audit(notes="not-captured")
    finally:
        web.stop()
    assert brief(findings, web.url) == [
        ("broken-link", "/", "gone", 1),
        ("broken-link", "/", "loop", 1),
        ("redirect-chain", "/", "stub", 1),
        ("redirect-chain", "/", "twice", 1),
        ("not-captured", "/", "private", 1),
    ]
    assert findings[0]["detail"].startswith(f"HTTP 404, redirected from {web.url}moved")
    assert findings[3]["detail"].startswith(f"2 redirects to {web.url}end")


def test_a_site_without_content_says_what_was_skipped(db, make_site, tmp_path):
    db.ingest(make_site(with_link(shop(), "tray.html", "about.html#x"))).export(tmp_path / "s.gxl")
    site = db.ingest(tmp_path / "s.gxl", replace=True)
    with pytest.warns(logosdb.LogosWarning, match="duplicate-page was not checked"):
        assert brief(site.audit(), BASE) == [("missing-fragment", "tray.html", "about.html#x", 1)]
    with pytest.warns(logosdb.LogosWarning, match="pages are not listed"):
        assert site.diff(site) == []


_HREFS = st.sampled_from([f"{n}.html{end}" for n in range(5) for end in ("", "#here", "#no")])


@settings(max_examples=15)
@given(st.lists(st.lists(_HREFS, max_size=5), min_size=1, max_size=4))
def test_each_faulty_link_is_counted_once(tmp_path_factory, links):
    folder = tmp_path_factory.mktemp("random")
    for number, hrefs in enumerate(links):
        (folder / f"{number}.html").write_text(page(*hrefs, body='<p id="here">'))
    hrefs = [href for each in links for href in each]
    exist = [href for href in hrefs if int(href[0]) < len(links)]
    with logosdb.open(tmp_path_factory.mktemp("db") / "logos.db") as db:
        site = db.ingest(folder)
        findings = site.audit()
        assert site.audit(baseline=findings) == []
    assert sum(f["count"] for f in findings if f["check"] == "broken-link") == len(hrefs) - len(
        exist
    )
    assert sum(f["count"] for f in findings if f["check"] == "missing-fragment") == sum(
        href.endswith("#no") for href in exist
    )


@pytest.mark.long
def test_the_faults_of_pythons_manual(manuals, tmp_path):
    if not is_pinned(manuals["python"]):
        pytest.skip("another version of the manual has other faults")
    with logosdb.open(tmp_path / "logos.db") as db:
        findings = db.ingest(manuals["python"], base_url=BASE).audit(checks="broken,fragment")
    assert [row[2:] for row in brief(findings, BASE)] == [
        ("whatsnew/changelog.html", 1451),
        ("glossary.html#index-19", 2),
        ("glossary.html#index-20", 2),
    ]
