import shutil

import pytest

from tests.sources.crawl.server import Server, files_in, redirect
from tests.sources.mirror.conftest import HTTRACK, WGET, graph_of, titled
from tests.support import MANUAL_FIGURES, figures

WITH_URLS = [name for name in (*WGET, *HTTRACK) if name != "wget -nH"]


def urls_by_title(cli, hosts):
    pages = cli.json("pages", "--site", "127.0.0.1")
    return {page["title"]: page["url"].removeprefix(hosts.url[:-1]) for page in pages}


def skipped(summary):
    return {each["reason"]: each["count"] for each in summary["sources"][0]["skipped"]}


def host_folder(project):
    (folder,) = project.rglob("127.0.0.1*")
    return folder


@pytest.mark.parametrize("name", WITH_URLS)
def test_a_mirror_has_the_graph_of_its_site_and_every_file_is_counted(
    cli, db, mirror, original, name
):
    summary = cli.json("ingest", mirror(name))
    assert graph_of(db) == original
    (source,) = summary["sources"]
    files = sum(path.is_file() for path in mirror(name).rglob("*"))
    assert source["seen"] == files == source["pages"] + sum(skipped(summary).values())
    assert summary["warnings"] == []


def test_the_site_has_links_of_every_kind_that_a_mirror_could_get_wrong(original):
    assert {link[2] for link in original} >= {
        *("kernel", "up", "down", "across", "inside"),
        *("outside", "broken", "resource", "unvisited", "nonweb"),
    }


@pytest.mark.parametrize(
    "name", ["wget", "wget, two hosts", "wget, protocol folders", "httrack, two hosts"]
)
def test_the_hosts_folder_is_the_same_site_as_the_whole(cli, db, mirror, original, name):
    cli("ingest", mirror(name))
    (site,) = cli.json("ingest", host_folder(mirror(name)))["sites"]
    assert (site["replaced"], graph_of(db)) == (True, original)


@pytest.mark.parametrize("name", HTTRACK)
def test_httrack_tells_every_url(cli, hosts, mirror, name):
    cli("ingest", mirror(name))
    urls = {
        title: url.replace("%c3%a9", "%C3%A9") for title, url in urls_by_title(cli, hosts).items()
    }
    assert (list(urls), len(urls)) == (list(urls.values()), 17)


@pytest.mark.parametrize(
    "name", ["wget", "wget -k -E", "wget for Windows", "wget -k -E for Windows"]
)
def test_wget_tells_host_port_script_and_query(cli, hosts, mirror, name):
    cli("ingest", mirror(name))
    urls = urls_by_title(cli, hosts)
    told = ["/a.php", "/a.php?id=1", "/?p=1", "/list?page=2", "/caf%C3%A9.html", "/a+b~c%25d.html"]
    assert [urls[title] for title in told] == told
    assert urls["/docs/"] == "/docs/index.html"


@pytest.mark.parametrize("name", ["wget, two hosts", "httrack, two hosts"])
def test_each_host_is_a_site_and_a_root_keeps_one(cli, hosts, mirror, name):
    assert "Keep one with --root URL" in cli("ingest", mirror(name), "--site", "x", code=1).stderr
    kept = cli.json("ingest", mirror(name), "--root", hosts.other, "--site", "other")
    assert [site["site"] for site in kept["sites"]] == ["other"]
    (link,) = cli.json("links")
    assert (link["type"], link["target"].removesuffix(".html")) == ("outside", f"{hosts.url}about")
    both = cli.json("ingest", mirror(name), "--forget", "all")
    assert [site["site"] for site in both["sites"]] == ["127.0.0.1", "localhost"]


def test_the_tools_own_files_are_no_pages(cli, mirror):
    assert skipped(cli.json("ingest", mirror("httrack, stubs"))) == {
        "HTTrack's own file": 8,
        "HTTP 404": 1,
        "redirect": 1,
        "another URL of a stored page": 1,
        "not HTML": 1,
    }
    assert "HTTrack" not in str(cli.json("pages"))
    reasons = skipped(cli.json("ingest", mirror("wget -k -K"), "--replace"))
    assert reasons == {"wget's copy from before it changed the links": 17, "not HTML": 2}


@pytest.mark.parametrize("lost", ["the cache", "the project"])
def test_httracks_comments_tell_the_urls_without_its_cache(
    cli, db, hosts, mirror, original, tmp_path, lost
):
    folder = shutil.copytree(mirror("httrack, stubs"), tmp_path / "copy")
    shutil.rmtree(folder / "hts-cache")
    (folder / "hts-log.txt").unlink()
    (host_folder(folder) / "gone.html").unlink()
    if lost == "the project":
        folder = shutil.move(host_folder(folder), tmp_path)
    cli("ingest", folder)
    assert urls_by_title(cli, hosts)["/list?page=2"] == "/list?page=2"
    # Only the cache knew that robots.txt had barred a page.
    assert graph_of(db) == [
        (*link[:2], link[2].replace("unvisited", "broken"), link[3]) for link in original
    ]


def test_an_interrupted_httrack_gives_an_incomplete_site(cli, mirror, tmp_path):
    folder = shutil.copytree(mirror("httrack"), tmp_path / "copy")
    (folder / "hts-in_progress.lock").touch()
    cache = folder / "hts-cache/new.zip"
    cache.write_bytes(cache.read_bytes()[:3000])
    summary = cli.json("ingest", folder)
    assert [(site["pages"] >= 17, site["complete"]) for site in summary["sites"]] == [(True, False)]
    assert "HTTrack has not finished" in summary["warnings"][0]


def test_a_page_that_httrack_fetched_but_has_not_written_is_unvisited(cli, hosts, mirror, tmp_path):
    folder = shutil.copytree(mirror("httrack"), tmp_path / "copy")
    (host_folder(folder) / "about.html").unlink()
    cli("ingest", folder)
    targets = [link["target"] for link in cli.json("links", "--type", "unvisited")]
    assert targets.count(f"{hosts.url}about") == 2


def test_a_folder_within_an_httrack_mirror_is_that_part_of_the_site(cli, hosts, mirror):
    cli("ingest", host_folder(mirror("httrack")) / "docs")
    pages = {page["path"]: page["url"] for page in cli.json("pages")}
    assert (pages["one.html"], len(pages)) == (f"{hosts.url}docs/one.html", 3)
    assert f"{hosts.url}about" in [
        link["target"] for link in cli.json("links", "--type", "outside")
    ]


def test_without_a_hosts_folder_the_base_url_tells_the_rest(cli, db, hosts, mirror, original):
    cli("ingest", mirror("wget -nH"), "--base-url", hosts.url, "--site", "127.0.0.1")
    assert graph_of(db) == [
        (*link[:2], link[2].replace("unvisited", "broken"), link[3]) for link in original
    ]


def test_a_base_url_makes_a_mirror_a_plain_folder(cli, mirror):
    summary = cli.json("ingest", mirror("httrack"), "--base-url", "https://example.org/")
    assert summary["sites"][0]["root"] == "https://example.org/index.html"
    assert "is an HTTrack mirror" in summary["warnings"][0]


@pytest.fixture
def served():
    server = Server({})
    yield server
    server.stop()


def test_a_folders_page_that_wget_saved_twice_is_one(cli, served, copy_site, tmp_path):
    served.routes["/"] = titled("home", "docs/", "docs")
    served.routes["/docs"] = redirect("/docs/")
    served.routes["/docs/"] = titled("docs", "../")
    copy_site("wget", served.url, tmp_path / "copy", "-k", "-E").wait(60)
    assert (host_folder(tmp_path / "copy") / "docs.html").exists()
    (site,) = cli.json("ingest", tmp_path / "copy")["sites"]
    assert (site["pages"], site["reached"], site["links"]["down"]) == (2, 2, 1)


def test_a_page_that_wget_replaced_with_a_folder_is_not_broken(cli, served, copy_site, tmp_path):
    served.routes["/"] = titled("home", "about", "about/team")
    served.routes["/about"] = served.routes["/about/team"] = titled("us")
    copy_site("wget", served.url, tmp_path / "copy").wait(60)
    cli("ingest", tmp_path / "copy")
    assert [link["type"] for link in cli.json("links")] == ["unvisited", "kernel"]


def test_a_mirror_of_one_folder_has_that_scope(cli, hosts, copy_site, tmp_path):
    copy_site("wget", f"{hosts.url}docs/", tmp_path / "copy", "--no-parent").wait(60)
    (site,) = cli.json("ingest", tmp_path / "copy")["sites"]
    assert site["root"] == f"{hosts.url}docs/index.html"
    assert (site["links"]["outside"], site["links"]["broken"]) == (3, 0)


@pytest.mark.long
def test_the_mirrored_postgresql_manual_has_its_folders_figures(
    cli, served, copy_site, manuals, tmp_path
):
    served.fallback = files_in(manuals["postgresql"])
    copy_site("wget", served.url, tmp_path / "copy", "-k", "-E").wait(300)
    (site,) = cli.json("ingest", tmp_path / "copy", "--kernel", "bfs")["sites"]
    assert figures(site) == MANUAL_FIGURES["postgresql"]
