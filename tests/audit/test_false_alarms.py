"""What looks like a fault, and is none."""

import tarfile
from collections import Counter

import pytest

import logosdb
from tests.audit.sites import edited, layout, shop, with_link
from tests.sources.crawl import server

SEARCH = '<form><input type="search"></form><p>Type a word to look for.</p>'


@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("404.html", '<base href="/"><title>Welcome - Tea</title><a id="a" href="#a">Gone</a>'),
        ("de/500/index.html", "<title>Fehler</title>Etwas ging schief."),
        ("search.html", layout("Search", SEARCH)),
        ("tags.html", layout("Tags", "")),
        ("thanks.html", '<meta name="robots" content="noindex">' + layout("Thanks", "It came.")),
        ("old.html", '<meta http-equiv="refresh" content="0; url=tray.html">Moved.'),
        ("older.html", "<title>Moved</title><script>location.replace('tray.html')</script>Wait"),
        ("theme/macros.html", '{% macro head() %}<script src="{{ root }}a.js"></script>'),
    ],
)
def test_a_page_that_is_not_meant_to_be_reached_is_no_finding(make_site, path, html):
    assert logosdb.audit_source(make_site(shop() | {path: html}), render="never") == []


def test_a_page_with_a_few_words_of_its_own_is_an_orphan(make_site):
    files = shop() | {"p/404.html": layout("Mug", "A mug."), "lost.html": "<title>L</title>Lost"}
    assert [(f["check"], f["path"]) for f in logosdb.audit_source(make_site(files))] == [
        *(("orphan", "lost.html"), ("orphan", "p/404.html"), ("dead-end", "lost.html"))
    ]


def test_a_declared_index_and_what_it_leads_to_are_no_orphans(make_site):
    files = edited(shop(), "tray.html", "<title>", '<link rel="index" href="az.html"><title>')
    files |= {"az.html": layout("A to Z", '<a href="a.html">A</a>'), "a.html": layout("A", "Ale")}
    assert logosdb.audit_source(make_site(files)) == []


@pytest.mark.parametrize("href", ["#/cart", "about.html#!a", "/cdn-cgi/l/email-protection#ab12"])
def test_what_a_script_or_a_cdn_answers_is_not_broken(make_site, href):
    findings = logosdb.audit_source(make_site(with_link(shop(), "tray.html", href)))
    assert (findings, findings.unjudged) == ([], [])


def test_what_could_not_be_judged_is_listed_apart_and_fails_nothing(cli):
    routes = {
        "/": server.page("a", "members", text="Home"),
        "/a": server.page("/", text="A"),
        "/members": server.Reply("Log in", status=401),
    }
    web = server.Server(routes)
    try:
        result = cli("audit", web.url, "--delay", 0, "--fail-on", "broken-link,not-captured")
    finally:
        web.stop()
    assert "broken-link" not in result.stdout
    assert f"1 target could not be judged:\n  {web.url}members  HTTP 401" in result.stderr


@pytest.mark.long
def test_clean_builds_have_no_findings_and_a_faulty_one_has_its_five(shared, tmp_path):
    with tarfile.open(shared / "data/generators/sites.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")

    def checks(name):
        return Counter(f["check"] for f in logosdb.audit_source(next(tmp_path.rglob(name))))

    for name in ("mkdocs", "mkdocs-plain", "sphinx", "mdbook"):
        assert checks(name) == {}
    assert checks("shop-v1") == {"missing-resource": 40}
    five = ["broken-link", "missing-fragment", "missing-resource", "orphan", "duplicate-title"]
    assert checks("mkdocs-faulty") == Counter(five)
