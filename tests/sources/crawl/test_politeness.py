"""robots.txt, the pace of requests, and backing off."""

from email.utils import formatdate
from itertools import pairwise

import pytest

from logosdb import LogosError
from logosdb.errors import SourceError
from logosdb.sources.documents import Kind
from logosdb.sources.options import CrawlOptions
from tests.sources.crawl.server import Reply, in_turn, page, plain, redirect


def robots(*lines):
    return plain("\n".join(["User-agent: *", *lines]))


def test_the_longest_match_wins_and_wildcards_span_the_query(serve, crawl):
    rules = robots("Disallow: /", "Allow: /open/", "Disallow: /*sort=", "Disallow: /open/*.zip$")
    links = ["a", "a?page=2&sort=up", "a.zip", "a.zip.html", "hop"]
    routes = {"/robots.txt": rules, "/open/": page(*links), "/open/hop": redirect("b?sort=x")}
    server = serve(routes, fallback=page())
    crawled = crawl(f"{server.url}open/")
    assert sorted(server.targets) == ["/open/", "/open/a", "/open/a.zip.html", "/open/hop"]
    assert set(crawled.unvisited.values()) == {"barred by robots.txt"}
    assert len(crawled.unvisited) == 3
    assert crawled.site.complete


@pytest.mark.parametrize(
    "rules",
    [
        plain("User-agent: *\nDisallow: /\n\nUser-agent: LogosDB\nDisallow: /a"),
        plain("\ufeffUser-agent: *\rDisallow: /a\r"),
        plain("User-agent: *\nDisallow: /a".encode("utf-16")),
        plain(b"# caf\xe9\nUser-agent: *\nDisallow: /a"),
        Reply("User-agent: *\nDisallow: /a"),
        redirect("/rules.txt"),
        robots("Disallow: /a", "#" * 600_000),
    ],
)
def test_robots_txt_however_it_was_saved(serve, crawl, rules):
    routes = {"/robots.txt": rules, "/rules.txt": robots("Disallow: /a"), "/": page("a", "b")}
    assert crawl(serve(routes, fallback=page()).url).pages == {"/", "/b"}


@pytest.mark.parametrize("status", [429, 500, 503])
def test_nothing_is_fetched_while_robots_txt_fails(serve, crawl, status):
    server = serve({"/robots.txt": Reply(status=status), "/": page()})
    with pytest.raises(SourceError, match=f"robots.txt cannot be read: HTTP {status}"):
        crawl(server.url)
    assert server.targets == []


@pytest.mark.parametrize(
    "reply", [*(Reply(status=status) for status in (401, 403, 404)), redirect("/robots.txt")]
)
def test_without_robots_txt_everything_is_allowed(serve, crawl, reply):
    assert crawl(serve({"/robots.txt": reply, "/": page()}).url).pages == {"/"}


def test_a_barred_start_url(serve, crawl):
    server = serve({"/robots.txt": robots("Disallow: /"), "/": page()})
    with pytest.raises(SourceError, match=r"robots\.txt bars"):
        crawl(server.url)
    assert server.targets == []


@pytest.mark.parametrize(
    ("lines", "barred", "allowed"),
    [
        (["Allow: /*?p=", "Disallow: /admin/"], "/admin/?p=1", "/a?p=1"),
        (["Disallow: /*?a&b", "Allow: /shop/x"], "/?a&b", "/shop/x?a&b"),
        (["Allow: /a?b$", "Disallow: /a*b**"], "/a?b", "/a"),
        (["Disallow: /café", "Disallow: /%7ea"], "/caf%c3%a9", "/cafe"),
        (["Disallow: /%7ea%2fb"], "/~a%2Fb", "/~a/b"),
        (["Disallow: /a%2A%24 # literal"], "/a*$b", "/ab"),
        (["Disallow:", "Disallow /a$"], "/a", "/ab"),
        (["Disallow: /b", "User-agent: logosdb/0.1.0", "Disallow: /a"], "/a", "/b"),
        (["Disallow: /a", "User-agent: logosdb-news", "Disallow: /b"], "/a", "/b"),
        (["Disallow: /user-agent:x"], "/user-agent:x", "/user-agent:another"),
    ],
)
def test_rules_by_the_rfc(serve, crawl, lines, barred, allowed):
    server = serve({"/robots.txt": robots(*lines)}, fallback=page(barred, allowed))
    assert crawl(server.url).pages == {"/", allowed}


@pytest.mark.parametrize(("delay", "rule"), [(0.1, "Crawl-delay: 0.01"), (0, "Crawl-delay: 0.1")])
def test_the_longer_delay_holds_over_all_connections(serve, crawl, delay, rule):
    server = serve({"/robots.txt": robots(rule), "/": page(*"abcdef")}, fallback=page())
    crawl(server.url, delay=delay, concurrency=6)
    assert server.requests[-1].time - server.requests[0].time > 0.55


def test_a_crawl_delay_past_the_limit_is_refused(serve, crawl):
    server = serve({"/robots.txt": robots("Crawl-delay: 86400"), "/": page()})
    with pytest.raises(SourceError, match="86,400 s between requests"):
        crawl(server.url)


def test_few_connections_and_an_honest_name(serve, crawl):
    server = serve({"/": page(*"abcdefgh")}, fallback=page(delay=0.05))
    crawl(server.url)
    assert server.most_active == CrawlOptions().concurrency
    assert all(each.headers["User-Agent"].startswith("logosdb/") for each in server.requests)


@pytest.mark.parametrize(
    "busy",
    [
        Reply(status=429, headers={"Retry-After": "1"}),
        # The server's clock is decades slow.
        Reply(
            raw=f"HTTP/1.1 503 Busy\r\nDate: {formatdate(0)}\r\nRetry-After: {formatdate(1)}\r\n"
            "Connection: close\r\n\r\n".encode()
        ),
    ],
)
def test_retry_after_is_waited_for(serve, crawl, busy):
    server = serve({"/": page("a"), "/a": in_turn(busy, page())})
    crawled = crawl(server.url)
    assert server.requests[-1].time - server.requests[-2].time >= 1
    assert (crawled.pages, crawled.site.complete) == ({"/", "/a"}, True)


def test_the_wait_holds_for_the_other_urls_too(serve, crawl):
    busy = Reply(status=429, headers={"Retry-After": "1"})
    server = serve({"/": page(*"abcde"), "/a": in_turn(busy, page())}, fallback=page())
    crawl(server.url, delay=0.1, concurrency=3)
    assert max(b.time - a.time for a, b in pairwise(server.requests)) > 0.7


@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        (Reply(status=429), 4),
        (Reply(status=503, headers={"Retry-After": "soon"}), 4),
        (Reply(status=503, headers={"Retry-After": "86400"}), 1),
        (Reply(status=500), 3),
    ],
)
def test_retries_have_a_limit_and_a_busy_site_is_incomplete(serve, crawl, reply, requests):
    server = serve({"/": page("a", "b"), "/a": reply, "/b": page()})
    crawled = crawl(server.url)
    assert server.targets.count("/a") == requests
    document = crawled.documents["/a"]
    assert (document.kind, document.status) == (Kind.MISSING, reply.status)
    assert (crawled.pages, crawled.site.complete) == ({"/", "/b"}, reply.status == 500)
    assert f"{server.url}a: HTTP {reply.status}" in crawled.warnings


def test_a_site_that_sends_us_away_for_a_day_is_left_alone(serve, crawl):
    server = serve({"/": page(*"abcdefgh")}, Reply(status=429, headers={"Retry-After": "86400"}))
    server.routes["/robots.txt"] = Reply(status=404)
    crawled = crawl(server.url, concurrency=1)
    assert server.targets == ["/", "/a", "/b"]
    assert "asks to wait 86,400 s" in crawled.warnings


@pytest.mark.parametrize(
    "refusal", [Reply(status=403), Reply(status=503), Reply(raw=b""), redirect("/login")]
)
@pytest.mark.parametrize("served", [10, 60])
def test_a_site_that_starts_to_block_us(serve, crawl, refusal, served):
    def answer(request):
        return page(*range(60), text=request.target) if len(server.targets) <= served else refusal

    server = serve({"/robots.txt": Reply(status=404)}, answer)
    crawled = crawl(server.url)
    assert not crawled.site.complete
    assert len(set(server.targets)) < served + 8

    server.requests.clear()
    served = 1000
    resumed = crawl(server.url)
    assert (len(resumed.pages), resumed.site.complete) == (61, True)
    assert not crawled.pages & set(server.targets)


@pytest.mark.parametrize(("private", "public", "complete"), [(4, 10, 1), (20, 10, 0), (2, 0, 0)])
def test_private_pages_do_not_stop_the_crawl(serve, crawl, private, public, complete):
    routes = {f"/private{number}": Reply(status=403) for number in range(private)}
    routes |= {f"/{number}": page() for number in range(public)}
    crawled = crawl(serve({"/": page(*routes), **routes}).url)
    assert (len(crawled.pages), crawled.unvisited) == (public + 1, {})
    assert crawled.site.complete == complete
    assert (f"refused {private} URLs" in crawled.warnings) != complete


def test_a_retry_wait_that_is_no_number_is_refused(serve, crawl, monkeypatch):
    monkeypatch.setenv("LOGOSDB_RETRY_WAIT", "soon")
    with pytest.raises(LogosError, match="LOGOSDB_RETRY_WAIT is 'soon'"):
        crawl(serve({"/": page()}).url)
