import os

import pytest

import logosdb
from logosdb import LogosError, LogosWarning
from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.operations.ingest import AUTO_DOM_NODES
from tests.support import page


def skipped(site):
    (source,) = site.summary["sources"]
    assert source["seen"] == source["pages"] + sum(entry["count"] for entry in source["skipped"])
    return {entry["reason"]: entry["examples"] for entry in source["skipped"]}


def test_every_file_is_accounted_for(db, make_site, tmp_path):
    folder = make_site({"index.html": page("alias.html"), "d/a.html": "", "style.css": ""})
    (tmp_path / "secret.html").write_text("<title>secret</title>")
    (folder / "alias.html").symlink_to("index.html")
    (folder / "e").symlink_to("d")
    (folder / "out.html").symlink_to(tmp_path / "secret.html")
    (folder / "d/up").symlink_to("..")
    (folder / "gone.html").symlink_to("nothing.html")
    (folder / "self.html").symlink_to("self.html")
    os.mkfifo(folder / "pipe.html")
    site = db.ingest(folder)
    paths = [row["path"] for row in site.pages()]
    assert paths == ["alias.html", "d/a.html", "e/a.html", "index.html"]
    assert {reason: sorted(names) for reason, names in skipped(site).items()} == {
        "not HTML": ["style.css"],
        "not a regular file": ["pipe.html"],
        "symbolic link in a circle": ["d/up", "e/up"],
        "symbolic link that leaves the folder": ["out.html"],
        "symbolic link to nothing": ["gone.html", "self.html"],
    }


def test_pages_past_a_limit_are_reported_and_stop_nothing(db, make_site):
    folder = make_site({"index.html": page("deep.html", "huge.html"), "deep.html": "<b>" * 9000})
    with (folder / "huge.html").open("wb") as huge:
        huge.write(b"<html>")
        huge.truncate(MAX_PAGE_BYTES + 1)
    with pytest.warns(LogosWarning, match=r"(deep|huge)\.html was left out"):
        site = db.ingest(folder)
    assert skipped(site) == {
        "larger than 64 MiB": ["huge.html"],
        "nested deeper than 5,000 elements": ["deep.html"],
    }
    assert site.stats()["links"]["resource"] == 2


def test_a_page_that_cannot_be_read_is_reported_and_stops_nothing(location, make_site):
    folder = make_site({"a.html": page("b.html", "c.html"), "b.html": "", "c.html": ""})

    def remove_once_listed(stage, done, total):
        if stage == "Reading pages":
            (folder / "b.html").unlink(missing_ok=True)

    with logosdb.open(location, progress=remove_once_listed) as db:
        with pytest.warns(LogosWarning, match=r"b\.html was left out: unreadable"):
            site = db.ingest(folder)
        assert [row["path"] for row in site.pages()] == ["a.html", "c.html"]


def test_odd_file_names(db, make_site):
    names = ["100%.html", "a#b.html", "é ü.html", "back\\slash.html", "tab\t.html"]
    hrefs = ["100%25.html", "a%23b.html", "é ü.html", "back%5Cslash.html", "tab%09.html"]
    folder = make_site({"index.html": page(*hrefs, "caf%E9.html")} | dict.fromkeys(names, ""))
    (folder / os.fsdecode(b"caf\xe9.html")).write_text("")
    site = db.ingest(folder)
    assert [row["path"] for row in site.tree()] == ["index.html", *names, "caf%E9.html"]


def test_a_partial_folder_lacks_files_without_breaking_links(db, make_site):
    site = db.ingest(make_site({"index.html": page("gone.html")}), partial=True)
    assert [link["type"] for link in site.links()] == ["unvisited"]


def test_a_scope_keeps_part_of_a_folder(db, make_site):
    folder = make_site({"index.html": "", "en/index.html": page("../", "a.html"), "en/a.html": ""})
    site = db.ingest(folder, base_url="https://example.org/", scope="https://example.org/en/")
    assert [link["type"] for link in site.links()] == ["outside", "kernel"]
    assert skipped(site) == {"out of scope": ["index.html"]}


@pytest.mark.parametrize(
    "root", ["b.html", "./b.html", "/b.html", "http://site.localhost/b.html#x"]
)
def test_the_root_by_path_or_url(db, make_site, root):
    site = db.ingest(make_site({"index.html": "", "b.html": ""}), root=root)
    assert [row["path"] for row in site.tree()] == ["b.html"]


def test_dom_subgraphs_are_stored_for_small_runs_only(db, make_site):
    assert db.ingest(make_site({"index.html": "<p>x"})).summary["sites"][0]["dom"]
    site = db.ingest(make_site({"index.html": "<br>" * (AUTO_DOM_NODES + 1)}))
    assert not site.summary["sites"][0]["dom"]
    assert db.query("MATCH (p:Page) RETURN p.has_dom AS dom") == [{"dom": False}]


def test_several_folders_are_several_sites_that_meet_by_key(db, make_site):
    one = make_site({"index.html": page("https://www.two.localhost/index.html?gclid=1")}, "one")
    db.ingest(one, make_site({"index.html": ""}, "two"))
    assert [row["site"] for row in db.sites()] == ["one", "two"]
    assert db.query(
        "MATCH (u:Url) MATCH (p:Page) WHERE p.key = u.key RETURN u.site AS source, p.site AS target"
    ) == [{"source": "one", "target": "two"}]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_url": "example.org"}, "--base-url must be a URL"),
        ({"root": "nope.html"}, "--root names no page"),
        ({"site": " "}, "name has 1 to 255"),
        ({"max_pages": 3}, "--max-pages is for crawls"),
        ({"kernel": "dfs"}, "no kernel 'dfs'"),
    ],
)
def test_wrong_options_are_refused(db, make_site, options, message):
    with pytest.raises(LogosError, match=message):
        db.ingest(make_site({"index.html": ""}), **options)


def test_one_name_twice_in_a_run_is_an_error(db, make_site):
    folders = [make_site({"index.html": ""}, name) for name in ("a/html", "b/html")]
    with pytest.raises(LogosError, match="would both be the site 'html'"):
        db.ingest(*folders)
