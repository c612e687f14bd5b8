"""The start URL, its redirects, and the scope that comes of them."""

import asyncio

import pytest

from logosdb.errors import LogosError, SourceError
from logosdb.sources.crawl import site_name, source_of
from logosdb.sources.documents import Kind
from logosdb.sources.options import SourceOptions
from tests.sources.crawl.server import Reply, in_turn, page, redirect


@pytest.mark.parametrize(
    ("url", "name", "source"),
    [
        ("https://WWW.Example.org", "example.org", "https://www.example.org/"),
        ("http://ann:secret@my_host:81/a b#top", "my_host", "http://my_host:81/a%20b"),
        ("http://[::1]:81/@me", "[::1]", "http://[::1]:81/@me"),
    ],
)
def test_names(url, name, source):
    assert (site_name(url, SourceOptions()), source_of(url)) == (name, source)
    assert site_name(url, SourceOptions(site="mine")) == "mine"


@pytest.mark.parametrize("url", ["http://ann:se/cret@x/", "http://a:se//cret@x", "ftp://a:cret@x/"])
def test_a_bad_url_is_refused_without_showing_its_password(url):
    with pytest.raises(SourceError, match="not valid") as caught:
        source_of(url)
    assert "cret" not in str(caught.value)


def test_the_scope_follows_a_redirect_to_www(serve, crawl, monkeypatch):
    proxy = serve(
        {
            "http://site.test/docs/": redirect("http://www.site.test/docs/", 301),
            "http://www.site.test/docs/": page("a", "/shop"),
            "http://www.site.test/docs/a": page(),
        }
    )
    monkeypatch.setenv("http_proxy", proxy.url)
    crawled = crawl("http://site.test/docs/")
    assert crawled.site.scope.prefix == crawled.site.start_url == "http://www.site.test/docs/"
    assert (crawled.site.name, crawled.site.source) == ("site.test", "http://site.test/docs/")
    assert crawled.pages == {"/docs/", "/docs/a"}
    assert "http://www.site.test/robots.txt" in [each.target for each in proxy.requests]


@pytest.mark.parametrize(
    ("start", "root", "scope"),
    [
        ("/", "/en/home.html", "/"),
        ("/docs", "/docs/", "/docs/"),
        ("/docs", "/docs/v2/intro", "/docs/"),
        ("/docs/old.html", "/docs/new/a.html", "/docs/"),
        ("/latest/", "/v3/index.html", "/v3/"),
    ],
)
def test_the_scope_after_a_redirect_on_the_same_host(serve, crawl, start, root, scope):
    server = serve({start: redirect(root), root: page()})
    crawled = crawl(server.origin + start)
    assert crawled.site.scope.prefix == server.origin + scope
    assert crawled.site.start_url == server.origin + root
    assert ("so the scope is" in crawled.warnings) == (start == "/latest/")
    assert (server.origin + start in crawled.site.redirects_elsewhere) != start.startswith(scope)
    skipped = sum(crawled.reading.skipped.counts.values())
    assert crawled.reading.seen == len(crawled.site.documents) + skipped == 2


def test_a_redirect_to_another_site_says_what_to_run(serve, crawl, state):
    other = serve({"/": page()})
    server = serve(fallback=lambda request: redirect(other.origin + request.target))
    with pytest.raises(SourceError, match=f"another site.*logosdb ingest {other.url}$"):
        crawl(server.url)
    assert other.targets == []
    assert list(state.iterdir()) == []


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(status=404), "HTTP 404. Check the URL"),
        (Reply(status=403), "HTTP 403. The site may block crawlers"),
        (Reply(status=503), "HTTP 503. Try again later"),
        (Reply(b"%PDF-", content_type="application/pdf"), "no HTML page.*application/pdf"),
        (redirect("/"), "in a loop"),
        (redirect("/", **{"Set-Cookie": "a=1"}), "in a loop"),
        (redirect("/login?next=/"), "a login page. Give a valid login"),
        (redirect("mailto:ann@site.test"), "no web page"),
        (Reply(raw=b"220 mail server ready\r\n"), "not valid HTTP"),
    ],
)
def test_a_start_url_that_gives_no_page(serve, crawl, reply, message):
    with pytest.raises(SourceError, match=message):
        crawl(serve({"/": reply}).url)


def test_a_site_that_is_down(serve, crawl):
    server = serve()
    server.stop()
    with pytest.raises(SourceError, match=r"Cannot reach .*connection refused"):
        crawl(server.url)


def test_a_site_that_checks_for_cookies(serve, crawl):
    def guarded(name, reply):
        def answer(request):
            has_it = f"{name}=1" in request.headers.get("Cookie", "")
            return reply if has_it else redirect(f"/set-{name}")

        return answer

    server = serve(
        {
            "/": guarded("first", page("a")),
            "/set-first": redirect("/", **{"Set-Cookie": "first=1"}),
            "/a": guarded("second", page("b")),
            "/set-second": redirect("/a", **{"Set-Cookie": "second=1"}),
            "/b": in_turn(redirect("/b", **{"Set-Cookie": "third=1"}), page()),
        }
    )
    assert crawl(server.url).pages == {"/", "/a", "/b"}


def test_nothing_outside_the_scope_is_requested(serve, crawl):
    other = serve()
    links = ["/shop/a", other.url, "moved", "gone", "mailto:a@site.test", "http://bad]", "in"]
    server = serve(
        {
            "/docs/": page(*links),
            "/docs/moved": redirect("/shop/b#top"),
            "/docs/gone": redirect(other.url),
            "/docs/in": page(),
        }
    )
    crawled = crawl(f"{server.url}docs/")
    assert sorted(server.targets) == ["/docs/", "/docs/gone", "/docs/in", "/docs/moved"]
    assert other.requests == []
    moved = crawled.documents["/docs/moved"]
    assert (moved.kind, moved.location) == (Kind.REDIRECT, f"{server.url}shop/b#top")
    assert crawled.site.complete
    assert crawled.warnings == ""


def test_a_wider_scope_is_suggested_and_works(serve, crawl):
    server = serve({"/a/b/c/": page("/a/1", "/a/2", "/a/b/3", "/4", "in")}, fallback=page())
    start = f"{server.url}a/b/c/"
    assert crawl(start).warnings.endswith(f"--scope {server.url}a/")
    crawled = crawl(start, SourceOptions(scope=f"{server.url}a/"))
    assert crawled.pages == {"/a/b/c/", "/a/1", "/a/2", "/a/b/3", "/a/b/c/in"}
    assert crawled.warnings == ""


def test_a_given_scope_holds_for_the_start_too(serve, crawl):
    server = serve({"/docs/": redirect("/shop/"), "/": page()})
    options = SourceOptions(scope=f"{server.url}docs/")
    with pytest.raises(SourceError, match="outside --scope"):
        crawl(f"{server.url}docs/", options)
    assert server.targets == ["/docs/"]
    with pytest.raises(SourceError, match="outside --scope"):
        crawl(server.url, options)


def test_inside_a_running_event_loop(serve, crawl):
    server = serve({"/": page("a"), "/a": page()})

    async def notebook_cell():
        return crawl(server.url)

    assert asyncio.run(notebook_cell()).pages == {"/", "/a"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_pages": 0}, "--max-pages"),
        ({"max_pages": "5"}, "--max-pages"),
        ({"max_depth": -1}, "--max-depth"),
        ({"delay": -1}, "--delay"),
        ({"delay": float("nan")}, "--delay"),
        ({"timeout": 0}, "--timeout"),
        ({"concurrency": 0}, "--concurrency"),
        ({"concurrency": 65}, "at most 64"),
        ({"include": "/blog/"}, "list of patterns"),
        ({"exclude": [""]}, "--exclude"),
        ({"headers": {"Bearer secret": ""}}, "name is not valid"),
        ({"headers": {"X-Key": "secret\r\nHost: x"}}, "one line"),
        ({"headers": {"If-None-Match": "secret"}}, "Leave it out"),
        ({"headers": ["X-Key: secret"]}, "mapping"),
        ({"cookies": {"id=secret": ""}}, "NAME=VALUE"),
        ({"cookies": {"id": "secret\n"}}, "one line"),
        ({"warc": "no/such/folder/a.warc"}, "its folder is missing"),
        ({"warc": "."}, "it is a folder"),
    ],
)
def test_bad_options_are_refused_before_any_request(serve, crawl, settings, message):
    server = serve()
    with pytest.raises(LogosError, match=message) as caught:
        crawl(server.url, **settings)
    assert "secret" not in str(caught.value)
    assert server.requests == []
