"""A crawl asks for what its pages load, and its archive knows the same."""

import gzip
from collections import Counter

import pytest
from warcio import ArchiveIterator

from tests.ingest.test_loads import LOADED, SITE, loaded
from tests.sources.crawl.server import Reply, files_in, page, plain, redirect


def image(body=b"12345", **keywords):
    return Reply(body, content_type="image/png", **keywords)


def states(db):
    rows = db.query("MATCH (:Page)-[l:LOADS]->(u:Url) RETURN l.href, u.state, u.size")
    return {href: (state, size) for href, state, size in map(dict.values, rows)}


def bodies(warc):
    with warc.open("rb") as file:
        return {
            record.rec_headers["WARC-Target-URI"]: record.content_stream().read()
            for record in ArchiveIterator(file)
            if record.rec_type == "response"
        }


def test_a_crawl_asks_once_for_each_file_after_the_pages(db, serve, make_site):
    server = serve(fallback=files_in(make_site(SITE)))
    db.ingest(server.url, delay=0, sitemaps=False)
    assert loaded(db) == LOADED
    assert set(Counter(server.targets).values()) == {1}
    assert server.targets[:2] == ["/", "/a.png"]


def test_its_archive_holds_the_files_and_gives_the_same(db, serve, make_site, tmp_path):
    server, warc = serve(fallback=files_in(make_site(SITE))), tmp_path / "site.warc.gz"
    db.ingest(server.url, delay=0, warc=warc)
    assert loaded(db) == LOADED
    assert bodies(warc)[f"{server.url}css/f.woff2"] == b"font"
    assert bodies(warc)[f"{server.url}a.png"] == b"12345"
    db.ingest(warc, replace=True)
    assert loaded(db) == LOADED


@pytest.mark.parametrize("from_archive", [False, True])
def test_files_out_of_scope_moved_compressed_barred_and_failing(db, serve, tmp_path, from_archive):
    names = ["/static/a", "moved", "packed", "large", "/barred", "down", "fallback", "/static/gone"]
    server = serve(
        {
            "/robots.txt": plain("User-agent: *\nDisallow: /barred"),
            "/docs/": Reply("".join(f'<img src="{name}">' for name in names)),
            "/static/a": image(),
            "/docs/moved": redirect("/static/b"),
            "/static/b": image(b"123"),
            "/docs/packed": image(gzip.compress(b"x" * 99), headers={"Content-Encoding": "gzip"}),
            "/docs/large": image(b"x" * 200_000),
            "/docs/down": Reply(status=500),
            "/docs/fallback": page(text="Any URL gives this"),
        }
    )
    warc = tmp_path / "site.warc" if from_archive else None
    db.ingest(f"{server.url}docs/", delay=0, warc=warc)
    if warc:
        db.ingest(warc, replace=True)
    found = states(db)
    assert found.pop("/barred")[0] in ("unvisited", "outside")
    assert found.pop("fallback")[0] == "resource"
    assert found == {
        "/static/a": ("resource", 5),
        "moved": ("resource", 3),
        "packed": ("resource", 99),
        "large": ("resource", 200_000),
        "down": ("broken", None),
        "/static/gone": ("broken", None),
    }
    assert "/barred" not in server.targets
    assert db.query("MATCH (s:Site), (p:Page) RETURN s.complete AS whole, count(p) AS pages") == [
        {"whole": True, "pages": 1}
    ]


def test_a_resumed_crawl_checks_the_files_of_earlier_pages_once(db, serve):
    first = Reply('<img src="a.png"><a href="b">b</a>')
    server = serve({"/": first, "/b": Reply('<img src="b.png">'), "/a.png": image()})
    with pytest.warns(UserWarning, match="--max-pages 1"):
        db.ingest(server.url, delay=0, max_pages=1, sitemaps=False)
    with pytest.warns(UserWarning, match="Resumed"):
        db.ingest(server.url, delay=0, max_pages=5, sitemaps=False)
    assert states(db) == {"a.png": ("resource", 5), "b.png": ("broken", None)}
    assert server.targets == ["/", "/a.png", "/b", "/b.png"]


def test_other_hosts_are_asked_only_for_an_archive_and_never_with_the_login(
    crawl, serve, tmp_path, monkeypatch
):
    inner, proxy = serve({"/a.png": image()}), serve({"http://cdn.test/a.png": image()})
    inner_url = f"http://localhost:{inner.server_port}/a.png"
    server = serve({"/": Reply(f'<img src="http://cdn.test/a.png"><img src="{inner_url}">')})
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    crawl(server.url)
    assert proxy.requests == []
    crawl(server.url, warc=tmp_path / "site.warc", cookies={"session": "secret"})
    assert bodies(tmp_path / "site.warc")["http://cdn.test/a.png"] == b"12345"
    assert not any("secret" in str(request.headers) for request in proxy.requests)
    assert inner.requests == []
