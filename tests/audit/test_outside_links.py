"""`audit --outside`, against servers on loopback."""

import socket
import threading
from itertools import pairwise

import pytest

import logosdb
from logosdb.sources.outside import ask_outside
from logosdb.store.graph.outside_answers import read_answers, replace_answers
from logosdb.store.store import Store
from tests.sources.crawl.server import Reply, Server, in_turn, page, redirect

CHECK = "broken-outside-link"
PRIVATE = "http://localhost/"


@pytest.fixture
def serve():
    servers = []

    def start(routes):
        servers.append(Server(routes))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def linking(*urls, more=""):
    links = "".join(f'<a href="{url}">There</a>' for url in urls)
    return {"index.html": f"<title>Home</title><h1>Home</h1>{links}{more}"}


def asked(server):
    return [(request.method, request.target) for request in server.requests]


def verdicts(*urls, timeout=5):
    return {it.url: it.verdict for it in ask_outside(urls, PRIVATE, lambda *_: None, timeout)}


def test_links_and_loads_are_asked_once_and_only_on_request(cli, make_site, serve):
    other = serve({"/ok": page(), "/closed": Reply(status=403)})
    urls = [other.url + name for name in ("ok", "ok#part", "gone", "gone", "closed")]
    folder = make_site(linking(*urls, more=f'<img alt="" src="{other.url}a.png">'))
    cli("ingest", folder, "--base-url", PRIVATE)
    assert "4 outside URLs left unchecked" in cli("audit", "--fail-on", "all").stderr
    assert "Not checked: broken links to other sites" in cli("audit", "--format", "html").stdout
    assert asked(other) == []

    rows = cli.json("audit", "--outside")
    assert [(row["check"], row["target"], row["count"]) for row in rows] == [
        (CHECK, f"{other.url}gone", 2),
        (CHECK, f"{other.url}a.png", 1),
    ]
    failed = [
        (method, f"/{name}") for name in ("a.png", "closed", "gone") for method in ("HEAD", "GET")
    ]
    assert asked(other) == [*failed, ("HEAD", "/ok")]
    told = cli("audit", "--outside", "--fail-on", "error", code=3).stderr
    assert f"could not be judged:\n  {other.url}closed  HTTP 403" in told
    assert "Not checked" not in cli("audit", "--outside", "--format", "html").stdout
    assert "unchecked" not in told and len(asked(other)) == 7


def test_answers_outlast_an_ingest_and_a_copy_but_not_a_drop(db, make_site, serve, tmp_path):
    other = serve({})
    folder = make_site(linking(other.url))
    known = db.ingest(folder, base_url=PRIVATE).audit(outside=True)
    assert [row["check"] for row in known] == [CHECK]
    assert db.ingest(folder).audit(outside=True, baseline=known) == []
    db.copy(tmp_path / "copy.db")
    with logosdb.open(tmp_path / "copy.db") as copy:
        assert copy.audit(outside=True) == known
    assert len(other.requests) == 2
    db.drop("site")
    db.ingest(folder, base_url=PRIVATE).audit(outside=True)
    assert len(other.requests) == 4


def test_an_answer_of_yesterday_is_not_used(make_site, serve, tmp_path):
    other = serve({})
    with logosdb.open(tmp_path / "a.db") as db:
        assert db.ingest(make_site(linking(other.url)), base_url=PRIVATE).audit(outside=True)
    store = Store(tmp_path / "a.db")
    with store.writing():
        (answer,) = read_answers(store.run, "site")
        replace_answers(store.run, "site", [answer._replace(checked_at="2020-01-01T00:00:00Z")])
    store.engine.close()
    other.routes["/"] = page()
    with logosdb.open(tmp_path / "a.db") as db:
        assert db.audit(outside=True) == []


def test_fragments_on_request(make_site, serve):
    pdf = Reply(b"%PDF-1.4", content_type="application/pdf")
    other = serve({"/": Reply('<h1 id="é">A</h1><p id="user-content-b">'), "/a.pdf": pdf})
    names = ("#%C3%A9", "#b", "#top", "#/route", "#lost", "a.pdf#page=2")
    folder = make_site(linking(*(other.url + name for name in names)))
    rows = logosdb.audit_source(folder, base_url=PRIVATE, outside_fragments=True)
    assert [(row["check"], row["target"]) for row in rows] == [(CHECK, f"{other.url}#lost")]
    assert asked(other) == [("GET", "/"), ("GET", "/a.pdf")]


def test_a_folder_is_on_no_private_address(make_site, serve):
    other = serve({})
    urls = [other.url, f"http://localhost:{other.server_port}/"]
    findings = logosdb.audit_source(make_site(linking(*urls)), outside=True)
    assert findings == [] and other.requests == []
    assert [row["target"] for row in findings.unjudged] == urls
    assert all("private address" in row["detail"] for row in findings.unjudged)


def test_a_public_host_cannot_redirect_to_a_private_one(make_site, serve, monkeypatch):
    """The proxy stands in for the public host. No name is looked up."""
    inner = serve({})
    proxy = serve({"http://public.example/": redirect(inner.url)})
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    look_up = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    findings = logosdb.audit_source(make_site(linking("http://public.example/")), outside=True)
    assert proxy.requests and inner.requests == [] and findings == []
    assert "private address" in findings.unjudged[0]["detail"]


@pytest.mark.parametrize(
    ("code", "check"), [(socket.EAI_NONAME, CHECK), (socket.EAI_AGAIN, "not-judged")]
)
def test_an_unknown_host_is_broken_unless_we_are_offline(make_site, monkeypatch, code, check):
    def no_address(*_, **__):
        raise socket.gaierror(code, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", no_address)
    monkeypatch.setenv("no_proxy", "*")
    hosts = ("gone.example", "a..b.example", "_x!.example", "bücher.example", "u:p@b.example:0")
    folder = make_site(linking(*(f"https://{host}/%zz?" for host in hosts)))
    findings = logosdb.audit_source(folder, outside=True)
    assert [row["check"] for row in findings + findings.unjudged] == [check] * len(hosts)


def test_the_login_stays_with_the_site(serve):
    site = serve({"/docs/": page("/elsewhere", text="Docs"), "/elsewhere": page()})
    login = {"headers": {"Authorization": "Bearer secret-secret"}, "cookies": {"id": "secret-too"}}
    with pytest.warns(logosdb.LogosWarning, match="outside the scope"):
        logosdb.audit_source(f"{site.url}docs/", delay=0, sitemaps=False, outside=True, **login)
    (request,) = (each for each in site.requests if each.target == "/elsewhere")
    assert "secret" not in str(request.headers) and "secret" in str(site.requests[0].headers)


def test_each_kind_of_answer(serve):
    expected = {200: "works", 404: "broken", 410: "broken", 500: "broken"}
    expected |= dict.fromkeys([401, 403, 429, 503, 999], "unknown")
    replies = [(Reply(status=status), verdict) for status, verdict in expected.items()]
    replies += [
        (lambda request: Reply(status=404 if request.method == "HEAD" else 200), "works"),
        (in_turn(Reply(status=429, headers={"Retry-After": "0"}), page()), "works"),
        (redirect(serve({"/": page()}).url), "works"),
        (redirect("/gone"), "broken"),
        (redirect("/"), "broken"),
        (redirect("/login"), "unknown"),
    ]
    wanted = {serve({"/": reply}).url: verdict for reply, verdict in replies}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        wanted[f"http://127.0.0.1:{closed.getsockname()[1]}/"] = "broken"
        assert verdicts(*wanted) == wanted


@pytest.mark.parametrize("reply", [Reply(status=429), Reply(delay=30)])
def test_a_host_that_is_slow_or_annoyed_is_left_alone(serve, reply):
    other = serve({})
    other.fallback = reply
    found = verdicts(*(f"{other.url}{n}" for n in range(20)), timeout=0.3)
    assert list(found.values()) == ["unknown"] * 20
    assert len(other.requests) <= 4


def test_hosts_are_asked_in_parallel_and_each_in_turn(serve):
    both = threading.Barrier(2, timeout=10)
    hosts = [serve({}), serve({})]
    for host in hosts:
        host.fallback = lambda _: (both.wait(), page())[1]
    found = verdicts(*(f"{host.url}{n}" for host in hosts for n in range(3)), timeout=15)
    assert list(found.values()) == ["works"] * 6
    for host in hosts:
        assert all(b.time - a.time > 0.2 for a, b in pairwise(host.requests))


def test_a_new_page_at_its_published_address_is_not_asked_for(make_site, serve):
    live = serve({})
    files = {
        name: f'<link rel=canonical href="{live.url}{name}"><a href="{live.url}new.html">New</a>'
        for name in ("index.html", "new.html")
    }
    findings = logosdb.audit_source(make_site(files), checks=CHECK, base_url=PRIVATE, outside=True)
    assert findings == findings.unjudged == live.requests == []
