"""Which URLs are requested: duplicates, redirects, limits, patterns and traps."""

import itertools
import random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.sources.options import SourceOptions
from tests.sources.crawl.server import Reply, page, redirect


def test_urls_are_requested_exactly_as_written(serve, crawl):
    targets = [
        *("/app.php?/board/7/", "/app.php?print", "/empty?", "/q?b=2&a=1&&c=%2f+%20", "/%7eann"),
        *("/a%2Fb", "/a//b", "/100%", "/p;jsessionid=AB12?utm_source=x", "/q?x=[1]|y", "/%41"),
    ]
    server = serve({"/": page(*targets)}, fallback=page())
    assert crawl(server.url).pages == {"/", *targets}
    assert sorted(server.targets) == sorted(["/", *targets])


def test_urls_of_one_page_are_requested_once_by_the_shortest(serve, crawl):
    links = ["a?utm_source=mail", "a#top", "a", "a?page=2", "n/;jsessionid=1?l=fr", "n/?l=fr"]
    server = serve({"/": page(*links)}, fallback=page("/a?utm_medium=x"))
    crawl(server.url)
    assert sorted(server.targets) == ["/", "/a", "/a?page=2", "/n/?l=fr"]


def test_a_shorter_url_of_a_page_is_fetched_when_it_turns_up(serve, crawl):
    server = serve({"/": page("a?utm_source=x", "b"), "/b": page("a")}, fallback=page())
    assert "/a" in crawl(server.url).pages


def test_new_session_ids_in_every_reply_do_not_make_the_crawl_endless(serve, crawl):
    ids = itertools.count(1000)
    server = serve(fallback=lambda _: page(*(f"/{name}?token={next(ids)}" for name in "abc")))
    crawl(server.url, SourceOptions(ignore_params=["token"]))
    assert len(server.targets) == 4


def test_a_redirect_to_the_same_page_with_a_session_id_is_followed(serve, crawl):
    server = serve({"/": page("a"), "/a": redirect("/a;jsessionid=1"), "/a;jsessionid=1": page()})
    assert crawl(server.url).pages == {"/", "/a;jsessionid=1"}


def test_a_page_that_fails_under_one_host_name_is_tried_under_the_other(serve, crawl, monkeypatch):
    routes = {
        "http://site.test/": page("http://www.site.test/a", "b"),
        "http://site.test/b": page("a"),
        "http://site.test/a": page(),
        "http://www.site.test/a": Reply(raw=b""),
    }
    monkeypatch.setenv("http_proxy", serve(routes).url)
    crawled = crawl("http://site.test/")
    assert crawled.pages == {"/", "/a", "/b"}
    assert crawled.site.complete


def test_redirect_loops_and_endless_chains_do_not_hold_up_the_crawl(serve, crawl):
    routes = {"/": page("a", "x", "r/0", "ok"), "/ok": page(), "/a": redirect("/a")}
    routes |= {"/x": redirect("/y"), "/y": redirect("/x"), "/robots.txt": Reply(status=404)}
    server = serve(routes, lambda request: redirect(f"/r/{int(request.target[3:]) + 1}"))
    crawled = crawl(server.url)
    assert crawled.pages == {"/", "/ok"}
    assert crawled.documents["/a"].location == f"{server.url}a"
    assert crawled.unvisited == {"/r/21": "past 20 redirects"}
    assert len(server.targets) == len(set(server.targets))


def test_the_short_way_through_a_slow_page_gives_the_depth(serve, crawl):
    routes = {"/": page("slow", "1"), "/slow": page("target", delay=0.3), "/1": page("2")}
    routes |= {"/2": page("target"), "/target": page("below"), "/below": page("beyond")}
    crawled = crawl(serve(routes).url, max_depth=3, concurrency=4)
    assert "/below" in crawled.pages
    assert crawled.unvisited == {"/beyond": "past --max-depth"}
    assert not crawled.site.complete
    assert "higher --max-depth" in crawled.warnings


@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), depth=st.integers(0, 4), most=st.integers(1, 20))
def test_limits_take_the_nearest_pages_whatever_the_order_of_replies(
    serve, crawl, seed, depth, most
):
    rng = random.Random(seed)
    graph = nx.gnm_random_graph(16, 34, seed, directed=True)
    routes = {f"/via/{node}": redirect(f"/{node}") for node in graph}
    for node in graph:
        links = [rng.choice(["/", "/via/"]) + str(target) for target in graph[node]]
        routes[f"/{node}"] = page(*links, text=node, delay=rng.random() / 200)
    server = serve(routes)
    near = nx.single_source_shortest_path_length(graph, 0, depth)

    limits = {"max_depth": depth, "max_pages": most, "fresh": True}
    crawled = crawl(f"{server.url}0", concurrency=5, **limits)
    assert len(server.targets) == len(set(server.targets))
    assert sorted(near[int(path[1:])] for path in crawled.pages) == sorted(near.values())[:most]
    assert crawled.pages == crawl(f"{server.url}0", concurrency=1, **limits).pages
    if len(crawled.pages) <= len(nx.descendants(graph, 0)):
        assert not crawled.site.complete


def test_only_distinct_pages_count_towards_the_limit(serve, crawl):
    home = page("index.html", "gone", "x.pdf", "a", "b", "c")
    pdf = Reply(content_type="application/pdf")
    routes = {"/": home, "/index.html": home, "/x.pdf": pdf, "/a": page(), "/b": page()}
    crawled = crawl(serve(routes).url, max_pages=3)
    assert crawled.pages == {"/", "/index.html", "/a", "/b"}
    assert crawled.unvisited == {"/c": "past --max-pages"}
    assert "--max-pages 3, with 1 URL left" in crawled.warnings


def test_a_site_of_exactly_the_limit_is_complete(serve, crawl):
    crawled = crawl(serve({"/": page("a"), "/a": page("/")}).url, max_pages=2, max_depth=1)
    assert (crawled.site.complete, crawled.warnings) == (True, "")


TARGETS = {"/blog/a", "/blog/a?sort=up", "/old/blog/b.html", "/caf%C3%A9", "/x[1]"}


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("/blog/", {"/blog/a", "/blog/a?sort=up", "/old/blog/b.html"}),
        ("^/blog/", {"/blog/a", "/blog/a?sort=up"}),
        ("*/blog/a$", {"/blog/a"}),
        ("?", {"/blog/a?sort=up"}),
        ("*.html", {"/old/blog/b.html"}),
        ("café", {"/caf%C3%A9"}),
        ("[1]", {"/x[1]"}),
        ("http://*/old/", {"/old/blog/b.html"}),
    ],
)
def test_patterns(serve, crawl, pattern, matched):
    server = serve({"/": page(*sorted(TARGETS))}, fallback=page())
    crawled = crawl(server.url, exclude=[pattern])
    assert set(server.targets) == {"/"} | TARGETS - matched
    assert crawled.unvisited == dict.fromkeys(matched, "excluded")
    assert (crawled.site.complete, crawled.warnings) == (True, "")
    assert crawl(server.url, include=[pattern]).pages == {"/"} | matched


def test_exclusion_wins_holds_for_redirects_and_tells_of_an_idle_pattern(serve, crawl):
    server = serve({"/": page("a/1", "a/2"), "/a/1": redirect("/a/private")}, fallback=page())
    crawled = crawl(server.url, include=["/a/"], exclude=["private", r"\d+"])
    assert sorted(server.targets) == ["/", "/a/1", "/a/2"]
    assert r"--exclude '\\d+' matched no URL" in crawled.warnings


@pytest.mark.parametrize(
    ("answer", "most"),
    [
        (lambda request: page("more/"), 3),
        (lambda request: page("a/", "b/", "c/", "d/"), 21),
        (lambda request: page("a/", "b/", text=request.target), 63),
        (lambda request: page(f"{request.target}more/"), 13),
        (lambda request: page(request.target + ("&x=1" if "?" in request.target else "?x=1")), 13),
        (lambda request: page("ab"[request.target.count("/") % 2] + "/"), 6),
    ],
    ids=["one page", "many links", "shows its URL", "absolute links", "query", "taking turns"],
)
def test_a_trap_ends_by_itself_and_is_named(serve, crawl, answer, most):
    server = serve(fallback=answer)
    crawled = crawl(server.url)
    assert len(server.targets) <= most
    assert f"crawler trap at {server.url}" in crawled.warnings
    assert set(crawled.unvisited.values()) == {"in a crawler trap"}
    assert crawled.site.complete


def test_repeats_that_are_real_are_no_trap(serve, crawl):
    routes = {"/": page("img/img/a.html", "t/", "p/0", "0/0/0/0/0/0/a"), "/img/img/a.html": page()}
    routes |= {"/t/" + "t/" * level: page("t/", text=level) for level in range(4)}
    routes |= {f"/p/{number}": page(f"{number + 1}") for number in range(40)}
    routes |= {"/0/0/0/0/0/0/a": page()}
    crawled = crawl(serve(routes).url)
    assert (crawled.pages, crawled.warnings) == (set(routes), "")


def test_a_calendar_ends_at_the_limit_with_a_pattern_that_keeps_it_out(serve, crawl):
    months = itertools.count()
    server = serve({"/": page("cal?m=x")}, lambda _: page(f"cal?m={next(months)}"))
    assert "--exclude '^/cal?'" in crawl(server.url, max_pages=30).warnings
    assert crawl(server.url, exclude=["^/cal?"]).pages == {"/"}
