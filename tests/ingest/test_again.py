"""Ingesting a folder or a GXL file again."""

import os

import pytest

from logosdb.errors import SourceError
from tests.support import page

pytestmark = pytest.mark.filterwarnings("ignore")

BASE = "https://example.org/docs/"
LEAVES = [f"{number}.html" for number in range(8)]


@pytest.fixture
def folder(make_site):
    files = {name: page("index.html", title=name) for name in [*LEAVES, "sub/é.html"]}
    return make_site(files | {"index.html": page(*files, "sub/"), "sub/index.html": page("é.html")})


def sites(db):
    return [{k: v for k, v in row.items() if k != "ingested_at"} for row in db.sites()]


def test_options_are_reused_overridden_and_forgotten(cli, folder):
    flags = "--base-url", BASE, "--root", "1.html", "--kernel", "logical", "--dom", "none"
    cli("ingest", folder, "--site", "x", "--partial", *flags)
    before = cli.json("links")
    printed = cli("ingest", folder).stdout
    assert all(text in printed for text in ("Reused", f"--base-url {BASE}", "not stored"))
    assert cli.json("links") == before
    cli("ingest", folder, "--base-url", "https://example.com/")
    (site,) = cli.json("sites")
    assert (site["site"], site["root"]) == ("x", "https://example.com/1.html")
    cli("ingest", folder, "--forget", "base-url", "--forget", "root", "--forget", "kernel")
    assert cli.json("sites")[0]["root"] == "http://x.localhost/index.html"
    assert "--kernel" not in cli("ingest", folder).stdout
    assert "one of site" in cli("ingest", folder, "--forget", "colour", code=1).stderr


def test_a_scope_moves_with_the_base_url(db, folder):
    db.ingest(folder, base_url=BASE, scope=f"{BASE}sub/")
    db.ingest(folder, base_url="https://example.com/")
    assert db.sites()[0]["scope"] == "https://example.com/sub/"


def test_what_derive_chose_stays_until_the_root_is_gone(db, folder):
    db.ingest(folder).derive(root="2.html", kernel="logical")
    before = sites(db)
    for _ in range(2):
        db.ingest(folder)
        assert sites(db) == before
    (folder / "2.html").unlink()
    summary = db.ingest(folder).summary
    assert summary["sites"][0]["root"].endswith("/index.html")
    assert "2.html, is gone" in summary["warnings"][0]


@pytest.mark.parametrize("options", [{}, {"root": "sub/é.html"}, {"scope": f"{BASE}sub/"}])
def test_a_site_without_a_record_keeps_what_its_node_tells(db, folder, options):
    db.ingest(folder, site="x", base_url=BASE, kernel="logical", **options)
    before = sites(db)
    db.query("MATCH (s:Site) REMOVE s.ingest_record", write=True)
    for _ in range(2):
        db.ingest(folder)
        assert sites(db) == before


def test_two_sites_of_one_folder_each_have_their_own(db, folder):
    db.ingest(folder, base_url=BASE)
    db.ingest(folder, site="other")
    before = sites(db)
    db.ingest(folder)
    db.ingest(folder, site="other")
    assert sites(db) == before


def test_gxl_remembers_too(cli, folder, tmp_path):
    cli("ingest", folder)
    cli("export", "-o", tmp_path / "a.gxl")
    cli("drop", "site")
    cli("ingest", tmp_path / "a.gxl", "--site", "x", "--root", "1.html")
    cli("ingest", tmp_path / "a.gxl")
    (site,) = cli.json("sites")
    assert (site["site"], site["root"]) == ("x", "http://site.localhost/1.html")


def test_a_folder_that_shrank_is_refused(db, folder):
    db.ingest(folder)
    for name in LEAVES:
        (folder / name).unlink()
    with pytest.raises(SourceError, match=r"has 3 page\(s\) where 'site' had 11"):
        db.ingest(folder)
    assert db.ingest(folder, replace=True).stats()["pages"] == 3


def test_an_unreadable_folder_keeps_its_pages(db, folder, monkeypatch):
    def scandir(path):
        if str(path) == str(folder / "sub"):  # a mode would not stop the superuser
            raise PermissionError(13, "Permission denied")
        return real(path)

    before, real = list(db.ingest(folder).links()), os.scandir
    monkeypatch.setattr(os, "scandir", scandir)
    site = db.ingest(folder)
    assert list(site.links()) == before
    assert (site.summary["sites"][0]["stale"], db.sites()[0]["complete"]) == (2, False)


@pytest.mark.long
def test_a_page_that_is_now_past_a_limit_keeps_its_copy(db, folder):
    db.ingest(folder)
    (folder / "1.html").write_text("<div>" * 200_000)
    (site,) = db.ingest(folder).summary["sites"]
    assert (site["pages"], site["stale"]) == (11, 1)


@pytest.mark.parametrize("top", ["", "example.org/"])
def test_hidden_files_and_server_code_are_no_content(db, make_site, top):
    code = "<!doctype html><?php $password = 'x' ?>"
    files = {".draft.html": page(), ".git/a.html": page(), "config.php": code, "a.html": code}
    files |= {".well-known/a.html": page(), "list.php?p=2": "<!doctype html>", "robots.txt": ""}
    files["index.html"] = page(".draft.html", "http://example.org/list.php?p=2")
    site = db.ingest(make_site({top + name: text for name, text in files.items()}))
    assert {row["path"] for row in site.pages()} == {
        ".well-known/a.html",
        "index.html",
        "list.php?p=2",
    }
    skipped = {each["reason"]: each["count"] for each in site.summary["sources"][0]["skipped"]}
    assert skipped == {"hidden": 2, "server-side code": 2, "not HTML": 1}


@pytest.mark.parametrize("base_url", [None, "https://example.com/copy/"])
def test_a_mirror_without_a_record_is_read_as_before(db, make_site, base_url):
    files = {"index.html": page("http://example.org/a.html"), "a.html": page(), "robots.txt": ""}
    folder = make_site({f"example.org/{name}": text for name, text in files.items()})
    db.ingest(folder, base_url=base_url)
    before = sites(db)
    assert before[0]["scope"] == (base_url or "http://example.org/")
    db.query("MATCH (s:Site) REMOVE s.ingest_record", write=True)
    for _ in range(2):
        db.ingest(folder)
        assert sites(db) == before
