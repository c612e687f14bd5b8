from tests.support import page

FILES = {
    "index.html": '<a href="deep.html">Shortcut</a><a href="part.html">Part</a>',
    "part.html": page("deep.html", "gone.html", "logo.png", "https://other.example/x", "#top"),
    "deep.html": "<link rel=up href=part.html><title>Deep \x1b[31m</title>" + page("part.html"),
    "lost.html": page("lost2.html"),
    "lost2.html": "",
    "logo.png": b"\x89PNG",
}
BASE = "http://site.localhost/"


def test_a_page_has_a_click_path_a_parent_and_links(db, cli, make_site):
    site = db.ingest(make_site(FILES), kernel="logical")
    found = site.explain("deep.html")
    assert [(c["path"], c["text"]) for c in found["click_path"]] == [
        ("index.html", None),
        ("deep.html", "Shortcut"),
    ]
    assert found["ancestors"] == [f"{BASE}index.html", f"{BASE}part.html"]
    assert found["evidence"][0]["evidence"] == "declared-up"
    assert found["links_out"] == list(site.links(source="deep.html"))
    assert found["links_in"] == [row for row in site.links() if row["target"] == found["url"]]
    assert cli.json("explain", f"{BASE}deep.html") == found
    printed = cli("explain", "deep.html").stdout
    assert "index.html › part.html › deep.html" in printed
    assert "\x1b" not in printed


def test_pages_without_a_parent_say_why(db, make_site):
    site = db.ingest(make_site(FILES), kernel="bfs")
    assert site.explain("deep.html")["evidence"][0]["evidence"] == "nearest"
    assert [site.explain(name)["reason"] for name in ("index.html", "lost.html", "lost2.html")] == [
        "It is the root.",
        "No page links to it.",
        "Only pages that the root does not reach link to it.",
    ]


def test_a_mistyped_name_is_answered_with_the_nearest_page(db, cli, make_site):
    files = {"index.html": "<a href=about.html>About</a>", "about.html": ""}
    site = db.ingest(make_site(files), base_url="https://a.example/a/long/way/down/")
    for name in ["abuot.html", "https://a.example/a/long/way/down/abuot.html"]:
        assert site.explain(name)["reason"].endswith("Did you mean 'about.html'?")
    assert "Did you mean 'about.html'?" in cli("explain", "about").stdout
    assert "Did you mean" not in site.explain("xyz")["reason"]


def test_a_url_that_is_no_page_says_why(db, cli, make_site):
    site = db.ingest(make_site(FILES))
    asked = ["gone.html#x", "logo.png", "http://other.example/x", "https://b.example/", "new.html"]
    found = list(map(site.explain, asked))
    assert [row["state"] for row in found] == [
        "broken",
        "resource",
        "outside",
        "outside",
        "unknown",
    ]
    assert [len(row["links_in"]) for row in found] == [1, 1, 1, 0, 0]
    assert "known to be missing (no such file)" in cli("explain", "gone.html").stdout
