"""Logins, TLS and proxies."""

import json
import os
import subprocess
import sys
from base64 import b64encode

import pytest

from logosdb.errors import SourceError
from tests.sources.crawl.server import Reply, page, redirect

LOGIN = {"headers": {"X-Key": "header-secret"}, "cookies": {"id": "cookie-secret"}}


def basic(credentials):
    return f"Basic {b64encode(credentials.encode()).decode()}"


def test_the_login_is_sent_and_kept_nowhere(serve, crawl, state, tmp_path):
    def echo(request):
        headers = {name: request.headers[name] for name in ("X-Key", "Authorization")}
        headers |= {"Set-Cookie": request.headers["Cookie"], "X-Debug": request.headers["Cookie"]}
        return page("hop", "a", "b", "c", headers=headers)

    server = serve(fallback=echo)
    url = server.url.replace("//", "//ann:url%2Fsecret@")
    server.routes["/hop"] = redirect(f"{url}a")
    crawled = crawl(url, max_pages=3, warc=tmp_path / "a.warc", **LOGIN)

    sent = {
        (r.headers["X-Key"], r.headers["Cookie"], r.headers["Authorization"])
        for r in server.requests
    }
    assert sent == {("header-secret", "id=cookie-secret", basic("ann:url/secret"))}
    (journal,) = state.iterdir()
    kept = journal.read_bytes() + (tmp_path / "a.warc").read_bytes() + repr(crawled).encode()
    assert b"secret" not in kept
    assert basic("ann:url/secret")[6:].encode() not in kept
    assert sys.platform == "win32" or journal.stat().st_mode & 0o077 == 0


def test_a_wrong_login_is_not_printed(serve, crawl):
    server = serve(fallback=Reply(status=401))
    with pytest.raises(SourceError, match="login is still valid") as caught:
        crawl(server.url.replace("//", "//ann:secret@"))
    assert "secret" not in str(caught.value)


def test_a_cookie_that_the_site_renews_is_renewed(serve, crawl):
    server = serve({"/": page("a", headers={"Set-Cookie": "id=new; Path=/"})})
    crawl(server.url, headers={"cookie": "id=old; theme=dark"})
    assert server.requests[-1].headers["Cookie"] == "id=new; theme=dark"


def test_a_crawl_with_a_login_does_not_log_out(serve, crawl):
    links = ["logout", "wp-login.php?action=logout&n=1", "users/sign_out", "how-to-logout.html"]
    server = serve({"/": page(*links)}, fallback=page())
    assert crawl(server.url, **LOGIN).pages == {"/", "/how-to-logout.html"}
    assert len(crawl(server.url).pages) == 5


def test_a_crawl_without_a_login_is_not_resumed_with_one(serve, crawl):
    server = serve(fallback=lambda request: page("a", text=request.headers["Cookie"]))
    crawl(server.url, max_pages=1)
    assert b"id=" in crawl(server.url, **LOGIN).bodies["/"]


CRAWL = """
import json, pathlib, sys
from logosdb.sources.crawl import read_crawl
from logosdb.sources.options import CrawlOptions, SourceOptions
url, scope, login, state = json.loads(sys.argv[1])
options, crawl = SourceOptions(scope=scope), CrawlOptions(delay=0, **login)
with read_crawl(url, options, crawl, pathlib.Path(state), lambda *report: None) as reading:
    print(reading.sites[0].scope.prefix)
"""


@pytest.fixture
def trusting_crawl(certificate, state):
    """Crawl with a login, in a process of its own: certificates are read once, at the start."""

    def run(url, scope=None):
        command = [sys.executable, "-c", CRAWL, json.dumps([url, scope, LOGIN, str(state)])]
        environment = os.environ | {"SSL_CERT_FILE": str(certificate)}
        return subprocess.check_output(command, env=environment, text=True, timeout=60).strip()

    return run


def has_login(request):
    return "secret" in str(request.headers)


def test_the_scope_and_the_login_follow_a_redirect_to_https(serve, certificate, trusting_crawl):
    secure = serve({"/": page("a"), "/a": page()}, certificate=certificate)
    server = serve(fallback=lambda request: redirect(secure.origin + request.target, 301))
    assert trusting_crawl(server.url) == secure.url
    assert secure.targets == ["/", "/a"]
    assert has_login(secure.requests[-1])


def test_the_login_does_not_go_down_to_http(serve, certificate, trusting_crawl, monkeypatch):
    secure = serve(certificate=certificate)
    # One port cannot speak both protocols, so the site's http side is played by a proxy.
    proxy = serve(fallback=page())
    monkeypatch.setenv("http_proxy", proxy.url)
    insecure = secure.url.replace("https", "http")
    secure.routes |= {
        "/": page("hop", f"{insecure}b", headers={"Set-Cookie": "session=site-secret"}),
        "/hop": redirect(f"{insecure}a"),
    }
    trusting_crawl(secure.url)
    assert sorted(proxy.targets) == [f"{insecure}a", f"{insecure}b"]
    assert all(map(has_login, secure.requests))
    assert not any(map(has_login, proxy.requests))


def test_the_login_does_not_follow_the_scope_to_another_host(serve, trusting_crawl):
    other = serve({"/": page()})
    trusting_crawl(serve({"/": redirect(other.url)}).url, scope=other.url)
    assert other.targets == ["/"]
    assert not any(map(has_login, other.requests))


def test_an_unknown_certificate_is_refused_with_the_reason(serve, crawl, certificate):
    server = serve({"/": page()}, certificate=certificate)
    with pytest.raises(SourceError, match=r"self.signed certificate; SSL_CERT_FILE"):
        crawl(server.url)
    assert server.requests == []


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_a_proxy_with_a_login(serve, crawl, monkeypatch, variable):
    server, proxy = serve(), serve(fallback=page())
    monkeypatch.setenv(variable, f"ann:secret@127.0.0.1:{proxy.server_port}")
    crawl(server.url)
    assert (proxy.targets, server.requests) == ([server.url], [])
    assert proxy.requests[-1].headers["Proxy-Authorization"] == basic("ann:secret")


@pytest.mark.parametrize("no_proxy", ["127.0.0.1", "a.test, 127.0.0.0/8", "*", "127.0.0.1:{}"])
def test_no_proxy(serve, crawl, monkeypatch, no_proxy):
    server, proxy = serve({"/": page()}), serve()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", no_proxy.format(server.server_port))
    assert crawl(server.url).pages == {"/"}
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("http", "HTTP 501, through the proxy 127"), ("socks5", "https_proxy does not name an HTTP")],
)
def test_a_proxy_that_fails_is_named_without_its_password(
    serve, crawl, monkeypatch, scheme, message
):
    monkeypatch.setenv("https_proxy", f"{scheme}://ann:secret@127.0.0.1:{serve().server_port}")
    with pytest.raises(SourceError, match=message) as caught:
        crawl(serve().url.replace("http", "https"))
    assert "secret" not in str(caught.value)
