"""What a page's script can and cannot reach. Every address here is of a socket of the test's."""

import select
import socket
from contextlib import suppress
from ipaddress import ip_address
from itertools import pairwise

import psutil
import pytest

from logosdb.errors import LogosWarning
from logosdb.sources.crawl.addresses import is_public
from tests.sources.browser.apps import links, paths, script, shell, text, unrendered
from tests.sources.crawl.server import Reply, plain, redirect

pytestmark = pytest.mark.filterwarnings("ignore:The site .* is incomplete")


@pytest.fixture
def neighbour():
    """A TCP and a UDP port on loopback, and a function that tells whether either was called."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        ports = tcp.getsockname()[1], udp.getsockname()[1]
        yield *ports, lambda: bool(select.select([tcp, udp], [], [], 0)[0])


def calling(tcp, udp):
    return shell(f"""
        for (const host of ["127.0.0.1:{tcp}", "localhost:{tcp}",
                "inner.example:{tcp}", "fickle.example:{tcp}"]) {{
            const url = `http://${{host}}/`;
            for (const attempt of [
                () => fetch(url, {{mode: "no-cors"}}),
                () => fetch("/bounce"),
                () => import(url),
                () => new WebSocket(`ws://${{host}}/`),
                () => new EventSource(url),
                () => navigator.sendBeacon(url),
                () => open(url),
                () => new Worker(URL.createObjectURL(new Blob([
                    `fetch("${{url}}"); new WebSocket("ws://${{host}}/")`]))),
                () => document.body.insertAdjacentHTML("beforeend", `<img src=${{url}}>
                    <iframe src=${{url}}></iframe><link rel=prefetch href=${{url}}>
                    <link rel=preconnect href=${{url}}>`),
                () => {{
                    const peer = new RTCPeerConnection(
                        {{iceServers: [{{urls: "stun:127.0.0.1:{udp}"}}]}});
                    peer.createDataChannel("x");
                    return peer.setLocalDescription();
                }},
            ]) (async () => attempt())().catch(() => {{}});
        }}
        setTimeout(() => app.innerHTML = "<h1>{"Done. " * 20}</h1>", 500);
    """)


@pytest.mark.parametrize("source", ["crawl", "folder", "folder, always"])
def test_no_other_local_port_is_reached(db, serve, make_site, neighbour, names, source):
    names |= {"inner.example": ["127.0.0.1"], "fickle.example": [None, "127.0.0.1"]}
    tcp, udp, was_called = neighbour
    html = calling(tcp, udp)
    if source == "crawl":
        server = serve({"/": Reply(html), "/bounce": redirect(f"http://127.0.0.1:{tcp}/")})
        site = db.ingest(server.url, delay=0)
        assert "/bounce" in server.targets
    else:
        render = "auto" if source == "folder" else "always"
        site = db.ingest(make_site({"index.html": html}), render=render)
    assert "Done." in text(site, *paths(site))
    assert not was_called()


@pytest.mark.parametrize(
    "address",
    [
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "fd00::1",
    ],
)
def test_private_addresses(address):
    assert not is_public(ip_address(address))
    assert is_public(ip_address("93.184.216.34"))


def test_a_folder_gives_only_its_public_files(db, make_site, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("SECRET")
    urls = [".env", "db.php", "link.txt", "..%2Foutside.txt", outside.as_uri(), "open.txt"]
    read = (
        f"for (const url of {urls}) fetch(url).then((it) => it.text()).then((it) => app.append(it))"
    )
    files = {".env": "SECRET", "db.php": "<html><?php 'SECRET' ?>", "open.txt": "public " * 20}
    folder = make_site({"index.html": shell(read), **files})
    (folder / "link.txt").symlink_to(outside)
    assert set(text(db.ingest(folder), "index.html").split()) == {"App", "public"}


def test_a_folder_under_auto_asks_no_other_host(db, serve, make_site, monkeypatch):
    proxy = serve({"http://cdn.example/app.js": script("app.append('From afar')")})
    monkeypatch.setenv("http_proxy", proxy.origin)
    html = "<div id=app></div><script src=http://cdn.example/app.js></script>"
    folder = make_site({"index.html": html})
    with pytest.warns(LogosWarning, match="--render always fetches it"):
        assert "index.html" in unrendered(db.ingest(folder))
    assert proxy.requests == []
    assert text(db.ingest(folder, render="always"), "index.html") == "From afar"


def test_the_login_goes_to_the_site_alone(db, serve, monkeypatch):
    proxy = serve({"http://cdn.example/app.js": script("app.append(`[${document.cookie}]`)")})
    monkeypatch.setenv("http_proxy", proxy.origin)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    html = "<div id=app></div><script src=/app.js></script>"
    server = serve({"/": Reply(html), "/app.js": redirect("http://cdn.example/app.js")})
    login = {"cookies": {"id": "cookie-secret"}, "headers": {"X-Key": "header-secret"}}
    assert text(db.ingest(server.url, delay=0, **login), "/") == "[]"
    assert all(str(request.headers).count("-secret") == 2 for request in server.requests)
    assert proxy.targets == ["http://cdn.example/app.js"]
    assert not any("secret" in str(request.headers) for request in proxy.requests)


def test_scripts_are_as_polite_as_the_crawl(db, serve):
    asking = f"""
        for (const url of ["/a", "/b", "/c", "/barred", "/skip", "/logout"])
            fetch(url).catch(() => {{}});
        fetch("/d", {{method: "DELETE"}}).catch(() => {{}});
        app.innerHTML = "<form action=/form></form><h1>{"Shown. " * 20}</h1>";
        document.forms[0].submit();
        document.forms[0].requestSubmit();"""
    robots = plain("User-agent: *\nDisallow: /barred")
    server = serve({"/": Reply(shell(asking)), "/robots.txt": robots}, plain("x", delay=0.05))
    db.ingest(server.url, delay=0.2, concurrency=1, exclude="/skip", cookies={"id": "12345678"})
    assert (sorted(server.targets), server.most_active) == (["/", "/a", "/b", "/c"], 1)
    gaps = [after.time - before.time for before, after in pairwise(server.requests)]
    assert sum(gaps[-2:]) > 0.2


@pytest.mark.long
def test_a_page_that_hangs_or_fails_costs_only_itself(db, serve):
    pages = {
        "/": links("hangs", "throws", "starved", "fine"),
        "/hangs": shell("for (;;);"),
        "/throws": shell("throw new Error('no luck')"),
        "/starved": shell("app.innerHTML = '<h1>Items</h1>'; fetch('/down')"),
        "/fine": shell("alert('hello'); app.append('Fine')"),
    }
    server = serve({path: Reply(html) for path, html in pages.items()} | {"/down": Reply("", 500)})
    with pytest.warns(LogosWarning, match="3 page.* could not be rendered"):
        site = db.ingest(server.url, delay=0, timeout=12)
    assert unrendered(site) == {
        "hangs": "its script hung",
        "throws": "no luck",
        "starved": f"{server.url}down: HTTP 500",
    }
    assert (text(site, "fine"), site.summary["sites"][0]["complete"]) == ("App Fine", False)


@pytest.mark.long
def test_a_page_that_crashes_the_browser_costs_only_itself(db, serve):
    others = {child.pid for child in psutil.Process().children(recursive=True)}

    def end_our_browser(request):
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if child.pid not in others and "--remote-debugging-pipe" in child.cmdline():
                    child.kill()
        return plain("")

    pages = {
        "/": Reply(links("crashes", "fine")),
        "/crashes": Reply(shell("fetch(`/end?${Math.random()}`)")),
        "/fine": Reply(shell("app.innerHTML = '<a href=later>Fine</a>'")),
        "/later": Reply(shell("app.append('Later')")),
        "/robots.txt": plain(""),
    }
    with pytest.warns(LogosWarning, match="could not be rendered"):
        site = db.ingest(serve(pages, end_our_browser).url, delay=0)
    assert unrendered(site) == {"crashes": "it crashed the browser"}
    assert text(site, "later") == "App Later"
