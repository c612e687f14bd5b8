import gzip
import itertools

import pytest

from tests.sources.crawl.server import Reply, page, plain, redirect

NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


def urlset(*urls):
    entries = "".join(f"<url><loc>\n {url} </loc></url>" for url in urls)
    return f"{DECLARATION}<!-- made by hand --><urlset {NAMESPACE}>{entries}</urlset>"


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def test_sitemaps_reveal_orphans_on_request(serve, crawl):
    other = serve()
    routes = {"/d/": page("a", "b"), "/d/a": page(), "/d/b": page(), "/d/lost": page("deeper")}
    server = serve({**routes, "/d/deeper": page()})
    url = server.url
    server.routes |= {
        "/robots.txt": plain(f"Sitemap: {url}all.xml\nUser-agent: *\nDisallow: /d/barred"),
        "/all.xml": plain(index(f"{url}all.xml", f"{url}moved.xml", f"{other.url}theirs.xml")),
        "/moved.xml": redirect("/1.xml.gz"),
        "/1.xml.gz": plain(
            gzip.compress(
                urlset(
                    *(f"{url}d/{name}" for name in ("a?utm_id=1", "lost", "gone", "barred")),
                    *(f"{url}shop", other.url),
                ).encode()
            )
        ),
    }
    assert crawl(f"{url}d/").pages == {"/d/", "/d/a", "/d/b"}
    assert "/all.xml" not in server.targets

    crawled = crawl(f"{url}d/", sitemaps=True)
    assert crawled.pages == {"/d/", "/d/a", "/d/b", "/d/lost", "/d/deeper"}
    listed = {target for target, each in crawled.documents.items() if each.in_sitemap}
    assert listed == {"/d/a", "/d/lost", "/d/gone", "/d/barred"}
    assert not {"/shop", "/d/barred"} & set(server.targets)
    assert other.targets == ["/theirs.xml"]
    assert crawled.warnings.endswith("theirs.xml: HTTP 404.")


@pytest.mark.parametrize(
    "write",
    [
        lambda url: urlset(url.replace("&", "&amp;")),
        lambda url: urlset(url),
        lambda url: urlset(f"<![CDATA[{url}]]>"),
        lambda url: "\ufeff\n\n" + urlset(url),
        lambda url: urlset(url).encode("utf-16"),
        lambda url: urlset(url).removesuffix("</urlset>"),
        lambda url: f"{url}\r\n\r\n",
        lambda url: f"<rss><channel><item><link>{url}</link></item></channel></rss>",
        lambda url: f'<feed><entry><link href="{url}"/><link rel="edit" href="/e"/></entry></feed>',
        lambda url: f"<urlset><url><loc>{url}</loc><i:image><i:loc>/i</i:loc></i:image></url>",
    ],
)
def test_a_sitemap_however_it_was_saved(serve, crawl, write):
    server = serve({"/": page(), "/a?b=1&c=2": page()})
    server.routes["/sitemap.xml"] = plain(write(f"{server.url}a?b=1&c=2"))
    crawled = crawl(server.url, sitemaps=True)
    assert (set(crawled.documents), crawled.warnings) == ({"/", "/a?b=1&c=2"}, "")


def test_entities_are_not_expanded(serve, crawl, tmp_path):
    (tmp_path / "private").write_text("private")
    doctype = f'<!DOCTYPE urlset [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    server = serve({"/": page()})
    server.routes["/sitemap.xml"] = plain(f"{doctype}<urlset><url><loc>/a&file;</loc></url>")
    crawl(server.url, sitemaps=True)
    assert server.targets == ["/", "/sitemap.xml", "/a"]


@pytest.mark.parametrize(
    ("reply", "warning", "complete"),
    [
        (Reply(status=404), "Found no sitemap", True),
        (page(), "Found no sitemap", True),
        (Reply(b""), "Found no sitemap", True),
        (Reply(b"\0\1\2"), "Found no sitemap", True),
        (Reply(urlset("http://elsewhere.test/")), "list no URL within the scope", True),
        (Reply(status=503), "sitemap.xml: HTTP 503", False),
    ],
)
def test_a_sitemap_that_gives_nothing_is_reported(serve, crawl, reply, warning, complete):
    crawled = crawl(serve({"/": page(), "/sitemap.xml": reply}).url, sitemaps=True)
    assert warning in crawled.warnings
    assert crawled.site.complete == complete


def test_sitemaps_are_bounded(serve, crawl):
    numbers = itertools.count()
    server = serve({"/": page()}, lambda _: plain(index(f"/{next(numbers)}.xml")))
    crawled = crawl(server.url, sitemaps=True)
    assert "past 1,000 sitemaps" in crawled.warnings
    assert (len(server.targets), crawled.site.complete) == (1_001, False)


def test_a_sitemap_does_not_get_round_the_limits(serve, crawl):
    routes = {"/": page("a"), "/a": page("b"), "/sitemap.xml": plain(urlset("/b", "/c"))}
    server = serve(routes, fallback=page())
    assert crawl(server.url, sitemaps=True, max_depth=1).pages == {"/", "/a"}
    assert crawl(server.url, sitemaps=True, max_pages=3).unvisited == {"/c": "past --max-pages"}
