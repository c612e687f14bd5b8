import pytest

from logosdb.progress import no_progress
from logosdb.sources.folder import read_folder
from logosdb.sources.mirror import MirrorSite
from logosdb.sources.options import SourceOptions
from tests.support import page

PLAIN = {"index.html": page("a.html", "https://python.org/about/"), "a.html": page("index.html")}


def sites_in(folder):
    return read_folder(folder, SourceOptions(), no_progress).sites


def is_mirror(folder):
    return any(isinstance(site, MirrorSite) for site in sites_in(folder))


def copied(path):
    comment = (
        f"<!-- Mirrored from example.org/{path} by HTTrack Website Copier/3.x [XR&CO'2014] -->"
    )
    return f"<html>\n{comment}\n<title>{path}</title></html>"


@pytest.mark.parametrize(
    "name",
    [
        *("v1.2", "1.2.0.3", "v1.2+3", "site.old", "site.old_2", "arts-bbc.co.uk", "notes:2020"),
        *("www", "www.old", "www.example.org.bak", "localhost", "python.org", "999.1.1.1:80"),
    ],
)
def test_a_name_alone_makes_no_mirror(make_site, name):
    assert not is_mirror(make_site(PLAIN, name))
    assert not is_mirror(make_site({f"{name}/{path}": text for path, text in PLAIN.items()}))


def test_a_mirror_within_a_site_leaves_it_a_plain_folder(make_site):
    assert not is_mirror(make_site({**PLAIN, "www.example.org/index.html": page()}))
    assert not is_mirror(make_site({"docs/a.html": page(), "www.example.org/index.html": page()}))


def test_comments_alone_make_no_mirror(make_site):
    assert not is_mirror(make_site({path: copied(path) for path in PLAIN}, "conference"))
    assert not is_mirror(make_site({**PLAIN, "b.html": copied("b.html")}, "example.org"))
    assert is_mirror(make_site({path: copied(path) for path in PLAIN}, "example.org"))


def test_a_folder_in_which_httrack_was_once_run_is_plain(make_site):
    files = {f"mine/{path}": text for path, text in PLAIN.items()}
    top = make_site(
        {**files, "hts-cache/new.zip": b"PK\3\4", "example.org/a.html": copied("a.html")}
    )
    assert not is_mirror(top)
    assert not is_mirror(top / "mine")


@pytest.mark.long
def test_no_public_test_site_is_taken_for_a_mirror(shared):
    groups = [
        shared / "data" / name
        for name in ("conferences/sites", "wrappers/lists", "wrappers/detail")
    ]
    folders = [*groups, *(each for group in groups for each in group.iterdir() if each.is_dir())]
    assert len(folders) > 80
    assert [folder.name for folder in folders if is_mirror(folder)] == []


@pytest.mark.parametrize(
    ("name", "files", "url"),
    [
        ("www.example.org", {}, "https://www.example.org/index.html"),
        ("example.org:8080", {}, "http://example.org:8080/index.html"),
        ("10.0.0.7+8443", {}, "https://10.0.0.7:8443/index.html"),
        ("http/example.org", {}, "http://example.org/index.html"),
        ("example.org", {"b.html": page("http://example.org/a")}, "http://example.org/index.html"),
        ("wiki:81", {"b.html": page("//wiki:81/a.html")}, "http://wiki:81/index.html"),
        (
            "example.org",
            {"b.html": page("https://www.example.org/gone"), "robots.txt": ""},
            "https://example.org/index.html",
        ),
        (
            "example.org",
            {"index.html": '<link href="https://example.org/" rel="canonical">'},
            "https://example.org/",
        ),
    ],
)
def test_a_hosts_folder_has_its_urls(make_site, name, files, url):
    top = make_site({f"{name}/{path}": text for path, text in (PLAIN | files).items()})
    for folder in (top, top / name):
        (site,) = sites_in(folder)
        assert {each.path: each.url for each in site.documents}["index.html"] == url


def test_with_and_without_www_are_one_site(cli, make_site):
    files = {
        "www.example.org/index.html": page("../example.org/a.html", "me@home.html"),
        "www.example.org/me@home.html": page(),
        "example.org/a.html": page("../www.example.org/index.html"),
        "cdn.example.net/a.css": "",
        "wget-log": "",
    }
    (site,) = cli.json("ingest", make_site(files))["sites"]
    assert (site["site"], site["reached"], site["links"]["up"]) == ("example.org", 3, 1)


def test_a_link_that_lacks_its_scheme_stays_broken(cli, make_site):
    folder = make_site({**PLAIN, "index.html": page("www.example.org/a.html")}, "www.example.org")
    assert cli.json("ingest", folder)["sites"][0]["links"]["broken"] == 1
    assert cli.json("ingest", folder, "--partial")["sites"][0]["links"]["unvisited"] == 1


def test_part_of_a_mirror_in_a_folder_whose_name_is_not_utf8(db, make_site):
    top = make_site({"hts-log.txt": "", "example.org/caf\udce9/a.html": copied("caf%E9/a.html")})
    (row,) = db.ingest(top / "example.org/caf\udce9").pages()
    assert row["url"] == "https://example.org/caf%E9/a.html"
