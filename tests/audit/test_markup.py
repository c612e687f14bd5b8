"""Loaded files, and what search engines read."""

import shutil

import pytest

import logosdb
from logosdb.store.store import Store
from tests.audit.sites import PRODUCTS, edited, layout, shop
from tests.sources.crawl import server

BASE, PUBLISHED = "http://site.localhost/", "https://tea.example/"


def headed(files, path, markup):
    return edited(files, path, "<title>", f"{markup}<title>")


def published(files):
    link = '<link rel="canonical" href="{}{}"><title>'
    return {p: text.replace("<title>", link.format(PUBLISHED, p)) for p, text in files.items()}


def sitemap(*paths):
    entries = "".join(f"\n<url><loc>{PUBLISHED}{path}</loc></url>" for path in paths)
    return f"<urlset>{entries}</urlset>"


def brief(findings):
    return [
        (f["check"], f["path"], f["target"] and f["target"].removeprefix(BASE), f["count"])
        for f in findings
    ]


def faulty():
    files = published(shop())
    files = edited(files, "tray.html", f"{PUBLISHED}tray.html", f"{PUBLISHED}trays.html")
    files = edited(files, "whisk.html", "Whisk - Tea", "")
    files = headed(files, "caddy.html", '<script type="application/ld+json">\n{\n"a" 1}</script>')
    files = headed(files, "kettle.html", '<link rel="alternate" hreflang="de" href="teapot.html">')
    return edited(files, "about.html", "</h1>", '</h1><img alt="" src="http://cdn.example/a.png">')


FAULTS = [
    ("mixed-content", "about.html", "http://cdn.example/a.png", 1),
    ("broken-canonical", "tray.html", f"{PUBLISHED}trays.html", 1),
    ("invalid-json-ld", "caddy.html", None, 1),
    ("missing-title", "whisk.html", None, 1),
    ("hreflang-no-return", "kettle.html", "teapot.html", 1),
]


def test_a_page_has_its_facts(db, make_site):
    head = '<html lang="de"><meta name="Description" content=" Alles \n Tee ">'
    head += '<meta name="robots" content="NoIndex"><link rel="canonical" href="/">'
    db.ingest(
        make_site({"index.html": f"{head}<p>Ein <b>Tee</b>, bitte<script>a = 1</script>"}),
        render="never",
    )
    facts = "p.description, p.canonical, p.robots, p.language, p.word_count"
    assert db.query(f"MATCH (p:Page) RETURN [{facts}] AS facts") == [
        {"facts": ["Alles Tee", BASE, "noindex", "de", 3]}
    ]


def test_faults_of_markup_and_their_baseline(db, make_site):
    site = db.ingest(make_site(faulty()))
    findings = site.audit()
    assert brief(findings) == FAULTS
    assert [f["severity"] for f in findings] == ["error"] * 3 + ["warning"] * 2
    assert findings[2]["line"] == 3
    assert site.audit(baseline=findings) == []
    site = db.ingest(make_site(edited(faulty(), "teapot.html", "Teapot - Tea", "")))
    assert brief(site.audit(baseline=findings)) == [("missing-title", "teapot.html", None, 1)]


def test_pages_that_were_stored_without_their_markup_are_parsed(db, make_site, tmp_path):
    db.ingest(make_site(faulty())).export(tmp_path / "site.gxl", dom=True)
    site = db.ingest(tmp_path / "site.gxl", replace=True)
    assert brief(site.audit(checks=[check for check, *_ in FAULTS[1:]])) == FAULTS[1:]


def test_what_pages_load_is_checked_where_it_was_not_stored(tmp_path, make_site):
    files = edited(shop(), "tray.html", "</h1>", '</h1><img src="a.png"><img src="b.png">')
    store = Store(tmp_path / "logos.db")
    with logosdb.open(tmp_path / "logos.db") as db:
        site = db.ingest(folder := make_site(files | {"a.png": b""}))
        with store.writing():
            store.run("MATCH (s:LogosSource) SET s.markup = null")
            store.run("MATCH ()-[:LOADS]->(u:LogosUrl) DETACH DELETE u")
        assert brief(site.audit()) == [("missing-resource", "tray.html", "b.png", 1)]
        shutil.rmtree(folder)
        assert (site.audit(), len(site.audit().unjudged)) == ([], 2)


def test_a_missing_file_of_the_template_is_one_finding(db, make_site):
    head = '<link rel="stylesheet" href="/a.css"><script src="app.js"></script><title>'

    def site(products):
        files = shop(products) | {f"{n}/index.html": layout(n, "Its own.") for n in "ab"}
        files = edited(files, "tray.html", "</h1>", '</h1>\n<img srcset="a.png 1x, b.png 2x">')
        files = {path: text.replace("<title>", head) for path, text in files.items()}
        others = {"a.css": "p {}\nh1 {background: url(leaf.png)}", "a.png": b"", "leaf1.png": b""}
        return db.ingest(make_site(files | others))

    findings = site(PRODUCTS).audit(checks="missing-resource")
    assert [(f["target"], f["count"], f["file"].split("/")[-1], f["line"]) for f in findings] == [
        ("app.js", 10, "index.html", 1),
        (f"{BASE}leaf.png", 10, "a.css", 2),
        (f"{BASE}b.png", 1, "tray.html", 2),
    ]
    assert site(PRODUCTS | {"mug": 7}).audit(checks="resource", baseline=findings) == []


def test_a_sitemap_is_held_against_the_folder(db, make_site):
    files = headed(shop(), "tray.html", '<meta name="robots" content="noindex, follow">')
    files["sitemap.xml"] = sitemap("gone.html", *sorted(set(files) - {"whisk.html"}))
    findings = db.ingest(make_site(files)).audit(notes="not-in-sitemap")
    assert brief(findings) == [
        ("noindex-in-sitemap", "tray.html", None, 1),
        ("sitemap-mismatch", "index.html", "gone.html", 1),
        ("not-in-sitemap", "whisk.html", None, 1),
    ]
    assert (findings[1]["file"].split("/")[-1], findings[1]["line"]) == ("sitemap.xml", 2)


def test_a_crawl_asks_for_canonical_urls_and_sitemaps():
    def named(path, canonical):
        return server.Reply(f'<link rel="canonical" href="{canonical}">' + layout(path, path))

    routes = {
        "/": server.page("a", "b", text="Home"),
        "/a": named("a", "/gone"),
        "/b": named("b", "/moved"),
        "/moved": server.redirect("/"),
    }
    web = server.Server(routes)
    routes["/sitemap.xml"] = server.plain(f"{web.url}\n{web.url}moved")
    try:
        checks = "broken-canonical,redirected-canonical,sitemap-mismatch"
        findings = logosdb.audit_source(web.url, delay=0, checks=checks)
    finally:
        web.stop()
    assert [(f["check"], f["target"].removeprefix(web.url), f["file"]) for f in findings] == [
        ("broken-canonical", "gone", None),
        ("redirected-canonical", "moved", None),
        ("sitemap-mismatch", "moved", None),
    ]


@pytest.mark.parametrize(
    ("code", "details"),
    [
        ('[{"@context": "https://schema.org"}]', []),
        ('//<![CDATA[\n{"@context": "https://schema.org"}\n//]]>', []),
        ('{"@type": "Product"}', ["no @context"]),
        ('{"@context": NaN}', ["no JSON: NaN is no value"]),
        ("[" * 5_000, ["nested too deeply"]),
    ],
    ids=range(5),
)
def test_a_templates_json_ld_is_one_finding(make_site, code, details):
    files = shop(footer=f'<script type="application/ld+json">{code}</script>')
    assert [f["detail"] for f in logosdb.audit_source(make_site(files))] == details


def test_notes_are_kept_apart_unless_asked_for(db, make_site):
    story = " ".join(f"Leaf {n} was picked in week {n * 7}." for n in range(30))
    described = '<meta name="description" content="Tea">'
    files = headed(headed(shop(), "tray.html", described), "whisk.html", described)
    files = edited(files, "caddy.html", "</h1>", f'</h1><h1>{story}</h1><img src="a.png">')
    files = edited(files, "kettle.html", "<h1>Kettle</h1>", f"<p>{story}</p>") | {"a.png": b""}
    site = db.ingest(make_site(files))
    assert site.audit() == []
    assert site.audit().notes == site.audit(notes=True)
    assert brief(site.audit().notes) == [
        ("near-duplicate", "caddy.html", "kettle.html", 2),
        ("missing-description", "index.html", None, 6),
        ("duplicate-description", "tray.html", "whisk.html", 2),
        ("missing-h1", "kettle.html", None, 1),
        ("multiple-h1", "caddy.html", None, 1),
        ("missing-alt", "caddy.html", "a.png", 1),
    ]
