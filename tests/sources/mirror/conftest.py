"""Real mirrors of two local hosts, made once by wget and HTTrack."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

import logosdb
from logosdb.urls import without_index_file
from tests.sources.crawl.server import Reply, Server, plain, redirect
from tests.support import missing

LEAVES = ("/a.php", "/a.php?id=1", "/?p=1", "/my%20page.html", "/caf%C3%A9.html", "/v1.2")
LEAVES += ("/Case.html", "/case.html", "/p.htm", "/a+b~c%25d.html")
WGET = {
    "wget": [],
    "wget -k -K": ["-k", "-K"],
    "wget -E": ["-E"],
    "wget -k -E": ["-k", "-E"],
    "wget for Windows": ["--restrict-file-names=windows"],
    "wget -k -E for Windows": ["-k", "-E", "--restrict-file-names=windows,ascii"],
    "wget, two hosts": ["-k", "-E", "-H", "-D", "127.0.0.1,localhost"],
    "wget, protocol folders": ["-k", "-H", "-D", "127.0.0.1,localhost", "--protocol-directories"],
    "wget -nH": ["-k", "-E", "-nH"],
}
HTTRACK = {
    "httrack": [],
    "httrack, stubs": ["-%N0"],
    "httrack, flat": ["-N1"],
    "httrack, no host folder": ["-N100", "-x", "-%q0"],
    "httrack, absolute links": ["-K"],
    "httrack, two hosts": ["+localhost:*"],
}


def titled(title, *hrefs):
    links = "".join(f'<a href="{href}">link</a>\n' for href in hrefs)
    head = f"<head><title>{title}</title></head>"
    body = f'<!DOCTYPE html><html>{head}<body><h1 id="top">é</h1>{links}</body></html>'
    return Reply(body, content_type="text/html; charset=utf-8")


def site(other):
    pages = {
        "/": [
            *("about", "docs/", "list?page=2", "docs/old.html", "gone.html", "f.pdf", other),
            *("private/x.html", "mailto:ann@example.org", "p.htm#top", *LEAVES),
        ],
        "/about": ["/", "docs/one.html"],
        "/docs/": ["../", "one.html", "index.html"],
        "/docs/one.html": ["./", "#top", "../about", "/list?page=3&amp;q=a/b%20c"],
        "/docs/new.html": ["one.html"],
        "/list?page=2": ["?page=3&amp;q=a/b%20c", "#top"],
        "/list?page=3&q=a/b%20c": ["?page=2", "/"],
        **{leaf: ["/", "#top"] for leaf in LEAVES},
    }
    routes = {url: titled(url, *hrefs) for url, hrefs in pages.items()}
    return routes | {
        "/docs/index.html": routes["/docs/"],
        "/caf%c3%a9.html": routes["/caf%C3%A9.html"],
        "/docs/old.html": redirect("/docs/new.html"),
        "/f.pdf": Reply(b"%PDF-1.4", content_type="application/pdf"),
        "/robots.txt": plain("User-agent: *\nDisallow: /private/\n"),
    }


@pytest.fixture(scope="session")
def hosts():
    main, other = Server({}), Server({})
    other_url = other.url.replace("127.0.0.1", "localhost")
    main.routes.update(site(other_url))
    main.fallback = Reply("<html><h1>Not here</h1></html>", status=404)
    other.routes["/"] = titled("other", f"{main.url}about")
    yield SimpleNamespace(url=main.url, other=other_url, port=main.server_port)
    main.stop()
    other.stop()


@pytest.fixture(scope="session")
def copy_site():
    """Starts wget or httrack in a folder, with no proxy or settings of the user's."""

    def start(program, url, folder, *flags):
        if not shutil.which(program):
            missing(f"{program} is not installed")
        own = ["--no-config", "-m"] if program == "wget" else ["-O", str(folder)]
        folder.mkdir(exist_ok=True)
        return subprocess.Popen(
            [program, *own, "-q", url, *flags],
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )

    return start


@pytest.fixture(scope="session")
def mirror(hosts, copy_site, tmp_path_factory):
    """The folder of a mirror, by its name above. One program's are all made at once."""
    made = {}

    def folder(name):
        program, kinds = ("wget", WGET) if name in WGET else ("httrack", HTTRACK)
        if name not in made:
            folders = {kind: tmp_path_factory.mktemp(program) for kind in kinds}
            running = [copy_site(program, hosts.url, folders[k], *kinds[k]) for k in kinds]
            for process in running:
                process.wait(timeout=120)
            made.update(folders)
        return made[name]

    return folder


def graph_of(db, site="127.0.0.1"):
    """Each link, with its pages named by their titles, which every mirror keeps."""
    stored = db.site(site)
    titles = {page["url"]: page["title"] for page in stored.pages()}
    return sorted(
        (
            titles[link["source"]],
            link["order"],
            link["type"],
            titles.get(link["target"]) or without_index_file(link["target"]),
        )
        for link in stored.links()
    )


@pytest.fixture(scope="session")
def original(hosts, tmp_path_factory):
    """The graph of the site itself, crawled."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        with logosdb.open(tmp_path_factory.mktemp("original") / "logos.db") as db:
            db.ingest(hosts.url, delay=0)
            return graph_of(db)
