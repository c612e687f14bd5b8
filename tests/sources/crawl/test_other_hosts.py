"""A robots.txt or a sitemap that is kept on another host."""

import socket

import pytest

from tests.sources.crawl.server import page, plain, redirect

LOGIN = {"cookies": {"session": "secret-value"}, "headers": {"X-Key": "secret-value"}}
SITE, CDN = "http://site.test", "http://cdn.test"


def test_robots_txt_is_followed_without_the_login(serve, crawl):
    other = serve({"/rules": plain("User-agent: *\nDisallow: /a")})
    moved = redirect(f"{other.url}rules", **{"Set-Cookie": "given=secret"})
    server = serve({"/robots.txt": moved}, fallback=page("a", "b"))
    assert crawl(f"{server.url}?token=secret-value", **LOGIN).pages == {"/", "/b"}
    (request,) = other.requests
    assert "secret" not in f"{request.target} {request.headers}"


def test_a_sitemap_is_read_without_the_login(serve, crawl):
    server, other = serve(fallback=page()), serve()
    server.routes["/robots.txt"] = plain(f"Sitemap: {other.url}map")
    other.routes["/map"] = plain(f"{server.url}orphan\n{other.url}theirs")
    crawled = crawl(server.url, sitemaps=True, **LOGIN)
    assert (crawled.pages, crawled.site.complete) == ({"/", "/orphan"}, True)
    assert other.targets == ["/map"]
    assert not any("secret" in str(request.headers) for request in other.requests)

    other.routes["/robots.txt"] = plain("User-agent: *\nDisallow: /")
    crawled = crawl(server.url, sitemaps=True)
    assert (crawled.pages, crawled.site.complete) == ({"/"}, False)


@pytest.fixture
def public(serve, monkeypatch):
    """A proxy that plays every `.test` host. Their names are looked up nowhere."""
    proxy, look_up = serve({f"{SITE}/": page()}), socket.getaddrinfo

    def known(host, *rest, **named):
        if host.endswith(".test") and host != "inner.test":
            raise socket.gaierror
        return look_up("127.0.0.1", *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", known)
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost,inner.test")
    return proxy


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "inner.test"])
def test_a_public_site_cannot_name_a_private_address(serve, crawl, public, host):
    private = serve()
    url = f"http://{host}:{private.server_port}/x"
    public.routes[f"{SITE}/robots.txt"] = redirect(url)
    assert f"{url}, which is a private address" in crawl(SITE).warnings

    public.routes[f"{SITE}/robots.txt"] = redirect(f"{CDN}/rules")
    public.routes[f"{CDN}/rules"] = plain(f"Sitemap: {url}\nSitemap: {CDN}/map")
    public.routes[f"{CDN}/map"] = redirect(url)
    crawled = crawl(SITE, sitemaps=True)
    assert crawled.warnings.count("a private address") == 2
    assert not crawled.site.complete
    assert private.requests == []


def test_nor_can_a_public_host_that_a_private_site_named(serve, crawl, public):
    private = serve()
    public.routes[f"{CDN}/rules"] = redirect(private.url)
    server = serve({"/robots.txt": redirect(f"{CDN}/rules"), "/": page()})
    assert "a private address" in crawl(server.url).warnings
    assert private.requests == []
