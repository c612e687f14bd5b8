"""Crawling a stored site again, and the headers that are kept with its pages."""

import json
from dataclasses import replace
from hashlib import sha256

import pytest

from tests.sources.crawl.server import Reply, page, redirect
from tests.sources.crawl.sites import varied_site

MAY, JUNE = "Fri, 01 May 2020 00:00:00 GMT", "Mon, 01 Jun 2020 00:00:00 GMT"
LINKS = """
MATCH (p:Page)-[l:LINKS_TO]->(t) RETURN p.path AS page, l.tag AS tag,
t.url AS target, coalesce(l.nofollow, false) AS nofollow ORDER BY page, l.order
"""
PAGES = """
MATCH (p:Page) RETURN p.url AS url, p.title AS title, p.http_status AS status,
p.content_type AS type, p.stale_reason AS stale, p.rendered AS rendered ORDER BY url
"""


class Site:
    """Answers a request that has the right ETag with a bare 304."""

    def __init__(self, serve, routes):
        self.routes, self.sent = routes, []
        self.url = serve(fallback=self.answer).url

    def answer(self, request):
        reply = self.routes.get(request.target, Reply(status=404))
        if reply.status != 200 or not (reply.content_type or "").startswith("text/html"):
            return reply
        tag = f'"{sha256(repr(reply).encode()).hexdigest()}"'
        if request.headers["If-None-Match"] == tag:
            return Reply(status=304, content_type="text/plain")
        self.sent.append(request.target)
        return replace(reply, headers={**reply.headers, "ETag": tag})


@pytest.fixture
def again(cli):
    def run(site, *flags):
        site.sent.clear()
        cli("ingest", site.url, "--delay", 0, *flags)
        return sorted(site.sent)

    return run


def graph(cli):
    return cli.json("pages"), cli.json("links"), cli.json("query", LINKS), cli.json("query", PAGES)


def test_an_unchanged_site_sends_no_page_and_gives_the_same_graph(serve, cli, again, tmp_path):
    site, warc = Site(serve, varied_site()), tmp_path / "a.warc"
    site.url += "old/"
    del site.routes["/d/logo.html"]
    site.routes["/d/end"].headers |= {"Refresh": "5; url=later", "X-Robots-Tag": "nofollow"}
    site.routes["/d/later"] = page(text="Later")
    everything = again(site, "--site", "mine", "--sitemaps")
    first = graph(cli)
    for _ in range(2):
        assert again(site, "--warc", warc) == []
        assert graph(cli) == first
    assert again(site, "--fresh") == everything
    cli("drop", "mine")
    cli("ingest", warc)
    assert graph(cli) == first


def test_changes_are_seen_and_a_stale_page_recovers(serve, cli, again):
    routes = {"/": page(*"abcde"), **{f"/{name}": page(text=name) for name in "abcdef"}}
    routes["/c"].headers["Refresh"] = "0; /f"
    site = Site(serve, dict(routes))
    again(site)
    first = graph(cli)
    site.routes |= {"/a": page(text="new"), "/b": redirect("/d", 301), "/c": Reply(status=500)}
    assert again(site) == ["/a"]
    titles = {row["title"]: row["stale"] for row in cli.json("query", PAGES)}
    assert titles == {**dict.fromkeys([None, "new", "d", "e"]), "c": "HTTP 500", "f": "not reached"}
    assert "/f" in [link["href"] for link in cli.json("links")]
    site.routes = routes
    assert again(site) == ["/a", "/b"]
    assert graph(cli) == first


def test_another_kind_of_request_gets_its_own_pages(serve, again):
    site = Site(serve, {"/": page()})
    for flags in ([], ["--header", "Accept-Language: de"], ["--header", "Accept-Language: fr"]):
        assert (again(site, *flags), again(site, *flags)) == (["/"], [])


@pytest.mark.parametrize(
    ("headers", "date_of_304", "title"),
    [
        ({"Last-Modified": JUNE}, JUNE, "old"),
        ({"Last-Modified": JUNE}, MAY, "new"),
        ({"Last-Modified": JUNE, "Date": JUNE}, JUNE, "new"),
        ({"Last-Modified": JUNE, "Cache-Control": "no-store"}, JUNE, "new"),
    ],
)
def test_when_a_date_is_believed(serve, db, headers, date_of_304, title):
    def changed(request):
        if request.headers["If-Modified-Since"] == JUNE:
            return Reply(status=304, headers={"Last-Modified": date_of_304})
        return page(text="new")

    server = serve({"/": page(text="old", headers=headers)})
    db.ingest(server.url, delay=0)
    server.routes["/"] = changed
    db.ingest(server.url, delay=0)
    assert [row["title"] for row in db.query(PAGES)] == [title]


@pytest.mark.long
def test_a_shell_that_has_not_changed_is_rendered_anew(serve, cli, again):
    def script(text):
        html = f"<title>{text}</title><main><h1>{text}</h1><p>{'Some words. ' * 40}</main>"
        return Reply(f"app.innerHTML = {json.dumps(html)}", content_type="text/javascript")

    shell = Reply("<div id=app></div><script src=/app.js></script>", headers={"Refresh": "9; /a"})
    site = Site(serve, {"/": shell, "/app.js": script("old"), "/a": page(text="A")})
    assert again(site) == ["/", "/a"]
    site.routes["/app.js"] = script("new")
    assert again(site) == []
    assert [row["title"] for row in cli.json("query", PAGES)] == ["new", "A"]


def test_headers_give_links_and_nofollow(serve, cli, tmp_path):
    body = "<title>Home</title><base href=/other/><a href=/a>a</a>"
    headers = {"Refresh": "0;URL='b#top'", "X-Robots-Tag": "noindex, NoFollow"}
    for_another = page("/", headers={"X-Robots-Tag": "otherbot: nofollow", "Refresh": "30"})
    server = serve({"/": Reply(body, headers=headers), "/a": for_another, "/b": page()})
    cli("ingest", server.url, "--delay", 0, "--kernel", "logical", "--dom", "all")
    links = cli.json("query", LINKS)
    assert [tuple(link.values()) for link in links] == [
        ("/", "a", f"{server.url}a", True),
        ("/", "meta", f"{server.url}b", True),
        ("a", "a", server.url, False),
    ]
    cli("export", "--dom", "-o", gxl := tmp_path / "site.gxl")
    cli("ingest", gxl, "--replace")
    assert cli.json("query", LINKS) == links
