"""Who may ask the server, and how it starts."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import Response

import logosdb
from logosdb.web.guards import MAX_BODY_BYTES, Guards
from tests.support import ROOT, Cli
from tests.web.server import TOKEN, serving

LESSON = {"site": "hotels", "name": "w", "examples": [{"page": "about.html", "h": "Prices"}]}


@pytest.fixture(scope="module")
def hotels(tmp_path_factory):
    location = tmp_path_factory.mktemp("guarded") / "test.db"
    logosdb.open(location).ingest(ROOT / "examples/hotels")
    return location


@pytest.fixture(scope="module")
def plain(hotels):
    with serving(hotels) as server:
        yield server


@pytest.mark.parametrize("path", ["/", "/api/sites", "/static/js/main.js"])
def test_other_host_headers_are_refused(plain, path):
    for host in ("localhost", "LOCALHOST:9000", "127.0.0.1:80", "[::1]:8000"):
        assert plain.ask(path, Host=host).status == 200
    for host in ("a.example", "localhost.example", "127.0.0.1.example", "a@localhost", ""):
        assert plain.ask(path, Host=host).status in (400, 403)


def test_other_sites_can_neither_write_nor_read(plain):
    for headers in (
        {"Origin": "http://a.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert plain.ask("/api/private/wrappers", LESSON, **headers).status == 403
        assert plain.ask("/api/sites", **headers).status == 403
    assert plain.ask("/api/private/wrappers", LESSON, Content_Type="text/plain").status == 415
    assert plain.cli.json("wrappers") == []
    assert plain.ask("/map", Sec_Fetch_Site="cross-site").status == 200
    assert plain.ask("/api/private/wrappers", LESSON, Origin=plain.url).status == 200
    assert len(plain.cli.json("wrappers")) == 1


def test_a_bad_request_gets_one_message(plain):
    too_long = str(MAX_BODY_BYTES + 1)
    for reply, status, words in (
        (plain.ask("/api/query", "{"), 400, "wrong"),
        (plain.ask("/api/query", "[" * 100_000), 400, ""),
        (plain.ask("/api/query", "", Content_Length=too_long), 413, "at most"),
        (plain.query("RETURN 1", write=True), 400, "write"),
        (plain.query("RETURN '\ud800' +"), 400, ""),
        (plain.ask("/api/stats"), 400, "site"),
        (plain.ask("/api/stats?site=hotel"), 404, "Did you mean 'hotels'"),
        (plain.ask("/api/nothing"), 404, "Not Found"),
        (plain.ask("/static/../app.py"), 404, "Not Found"),
        (plain.ask("/static/%00"), 404, "Not Found"),
    ):
        assert (reply.status, words in reply.json["error"]) == (status, True), reply


def test_a_token_is_asked_for_once(hotels, tab):
    with serving(hotels, "--token", TOKEN) as server:
        assert server.ask("/api/sites").status == 401
        assert server.ask("/api/sites", Authorization=f"Bearer {TOKEN}x").status == 401
        assert server.ask("/api/sites", Authorization=f"Bearer {TOKEN}").json[0]["pages"] == 11
        assert server.ask(f"//a.example/?token={TOKEN}").headers["Location"] == "/a.example/"

        assert tab.goto(f"{server.url}/page?site=hotels&page=about.html").status == 401
        tab.get_by_label("Token").fill("wrong")
        tab.keyboard.press("Enter")
        tab.get_by_text("That is not the token").wait_for()
        tab.get_by_label("Token").fill(TOKEN)
        tab.keyboard.press("Enter")
        tab.frame_locator("iframe").get_by_text("Prices", exact=True).wait_for()
        assert tab.url == f"{server.url}/page?site=hotels&page=about.html"
        assert tab.evaluate("document.cookie") == ""


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "a.example"])
def test_another_address_needs_a_token(hotels, monkeypatch, host):
    def refuse(*_, **__):
        raise OSError(0, "not in a test")

    monkeypatch.setattr(socket, "create_server", refuse)
    assert "needs a token" in Cli(hotels)("serve", "--host", host, code=1).stderr
    assert "ASCII" in Cli(hotels)("serve", "--host", host, "--token", " ", code=1).stderr
    monkeypatch.setenv("LOGOSDB_TOKEN", TOKEN)
    assert "not in a test" in Cli(hotels)("serve", "--host", host, code=1).stderr


@pytest.mark.parametrize(("given", "status"), [(TOKEN, 200), ("wrong", 401)])
def test_on_another_address_the_token_decides(given, status):
    headers = [(b"host", b"a.example:8000"), (b"authorization", f"Bearer {given}".encode())]
    scope = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "headers": headers}
    sent = []

    async def send(message):
        sent.append(message)

    guarded = Guards(Response(), token=TOKEN, any_host=True)
    with ThreadPoolExecutor() as threads:  # Playwright has this thread's event loop
        threads.submit(asyncio.run, guarded(scope, None, send)).result()
    assert sent[0]["status"] == status


def test_a_taken_port_and_a_bad_database_are_told(plain, tmp_path):
    port = plain.url.rpartition(":")[2]
    assert "Choose another with --port" in plain.cli("serve", "--port", port, code=1).stderr
    (tmp_path / "notes.db").write_text("no database")
    with Cli(tmp_path / "notes.db").process("serve", "--port", 0) as process:
        printed, told = process.communicate()
    assert (process.returncode, printed) == (1, "")
    assert told.startswith("Error: ") and "not a logosdb database" in told
