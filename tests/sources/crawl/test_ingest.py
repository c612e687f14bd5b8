"""Crawls from the command line into a database."""

import signal
import sys
import time

import pytest

import logosdb
from logosdb.sources.crawl import survey
from tests.sources.crawl.server import Reply, files_in, in_turn, page
from tests.sources.crawl.sites import varied_site
from tests.support import ROOT

URLS = "MATCH (u:Url) RETURN u.url AS url, u.http_status AS status, u.fetched_at AS at ORDER BY url"


@pytest.mark.long
def test_the_postgresql_manual_has_its_folders_figures(serve, db, manuals, tmp_path):
    server = serve(fallback=files_in(manuals["postgresql"]))
    site = db.ingest(server.url, delay=0, concurrency=4, dom="none")
    with logosdb.open(tmp_path / "folder.db") as other:
        folder = other.ingest(manuals["postgresql"], base_url=server.url, dom="none")
        assert site.stats() == folder.stats()
    assert len(server.targets) == len(set(server.targets))


def test_link_types_and_the_same_graph_from_the_warc(serve, cli, tmp_path):
    server, warc = serve(varied_site()), tmp_path / "a.warc.gz"
    flags = "--site", "mine", "--delay", 0, "--sitemaps", "--warc", warc
    cli("ingest", f"{server.url}old/", *flags, "--kernel", "bfs")

    def graph():
        (site,) = cli.json("sites")
        del site["source"], site["ingested_at"]
        return site, cli.json("pages"), cli.json("links"), cli.json("query", URLS)

    _, pages, links, _ = crawled = graph()
    assert {link["href"]: link["type"] for link in links if link["source"].endswith("/d/")} == {
        **dict.fromkeys(["zipped", "latin", "hop", "empty", "a?utm_source=mail"], "kernel"),
        **dict.fromkeys(["loop", "gone"], "broken"),
        **dict.fromkeys(["away", "/outside"], "outside"),
        **dict.fromkeys(["film.mp4", "logo.html"], "resource"),
        **{"index.html": "inside", "barred": "unvisited"},
    }
    depths = {"/": 0, "orphan": None, **dict.fromkeys(["a", "empty", "end", "latin", "zipped"], 1)}
    assert {each["path"]: each["depth"] for each in pages} == depths

    cli("drop", "mine")
    cli("ingest", warc, "--kernel", "bfs")
    assert graph() == crawled


@pytest.mark.parametrize("broken", ["/robots.txt", "/", "/a"])
def test_a_failing_site_does_not_replace_a_good_copy(serve, cli, broken):
    server = serve({"/": page("a"), "/a": page("b"), "/b": page()})
    cli("ingest", server.url, "--delay", 0)
    server.routes[broken] = Reply(status=503)
    assert "HTTP 503" in cli("ingest", server.url, "--delay", 0, code=1).stderr
    assert cli.json("stats")["pages"] == 3


def test_nor_does_a_maintenance_notice_that_answers_200(serve, cli):
    server = serve({"/": page("a"), "/a": page("b"), "/b": page()})
    cli("ingest", server.url, "--delay", 0)
    server.routes["/"] = page()
    assert "could not be read" in cli("ingest", server.url, "--delay", 0, code=1).stderr
    assert cli.json("stats")["pages"] == 3
    server.routes["/"] = page("a")
    assert "Resumed" not in cli("ingest", server.url, "--delay", 0).stderr
    server.routes["/"] = page()
    cli("ingest", server.url, "--delay", 0, "--replace")
    assert cli.json("stats")["pages"] == 1


@pytest.mark.parametrize(("faults", "complete"), [(1, True), (2, False)])
def test_a_few_server_errors_are_broken_links_in_a_complete_site(serve, cli, faults, complete):
    failing = {f"/{number}": Reply(status=500) for number in range(faults)}
    server = serve({"/": page("a", *failing), "/a": page(), **failing})
    assert "The server failed on" in cli("ingest", server.url, "--delay", 0).stderr
    assert cli.json("sites")[0]["complete"] is complete
    assert cli.json("stats")["links"]["broken"] == faults


def test_a_limited_crawl_is_incomplete_until_it_goes_on(serve, cli):
    server = serve({"/": page("a"), "/a": page("b"), "/b": page()})
    assert "higher --max-pages" in cli("ingest", server.url, "--delay", 0, "--max-pages", 2).stderr
    assert "incomplete" in cli("stats").stderr
    assert "Resumed" in cli("ingest", server.url, "--delay", 0).stderr
    assert cli("stats").stderr == ""
    assert server.targets == ["/", "/a", "/b"]


def test_a_login_is_neither_stored_nor_printed(serve, cli):
    server = serve({"/": page("a", "gone"), "/a": page()})
    url = server.url.replace("//", "//ann:secret@")
    flags = "--delay", 0, "--header", "X-Key: secret", "--cookie", "id=secret=="
    printed = cli("ingest", url, *flags).output
    assert server.requests[-1].headers["Cookie"] == "id=secret=="
    assert server.requests[-1].headers["X-Key"] == "secret"
    assert "secret" not in printed + str(cli.json("query", "MATCH (n) RETURN n"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_says_how_to_resume(serve, cli):
    server = serve({"/": page("a"), "/a": in_turn(page(delay=600), page())})
    # A test run in the background would hand down an ignored SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = cli.process("ingest", server.url)
    signal.signal(signal.SIGINT, before)
    while "/a" not in server.targets:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    errors = process.communicate(timeout=20)[1]
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert "Run the same command to resume it" in errors
    cli("ingest", server.url)
    assert server.targets == ["/", "/a", "/a"]


def test_the_docs_query_for_redirect_chains(serve, cli):
    moved = {
        "/old": Reply(status=301, headers={"Location": "/older"}),
        "/older": Reply(status=302, headers={"Location": "/new"}),
    }
    server = serve({"/": page("old"), "/new": page(), **moved})
    cli("ingest", server.url, "--delay", 0)
    query = (ROOT / "docs/crawling.md").read_text("utf-8").split("```cypher")[1].split("```")[0]
    assert cli.json("query", query) == [
        {"page": "/", "named": f"{server.url}old", "reached": f"{server.url}new"}
        | {"statuses": [301, 302, 200]}
    ]


@pytest.mark.parametrize("block", [Reply(status=406), Reply(status=451), page()])
def test_a_block_of_any_kind_does_not_replace_a_good_copy(serve, cli, block):
    leaves = {f"/{number}": page(f"#{number}") for number in range(12)}
    server = serve({"/": page(*leaves), **leaves})
    cli("ingest", server.url, "--delay", 0)
    before = cli.json("links")
    server.routes |= dict.fromkeys(list(leaves)[5 if block.status > 200 else 0 :], block)
    assert "--replace" in cli("ingest", server.url, "--delay", 0, code=1).stderr
    assert cli.json("links") == before


def test_additions_follow_a_page_whose_session_id_changes(serve, db):
    server = serve({f"/a;jsessionid={session}": page() for session in "AB"})
    for session in "AB":
        server.routes["/"] = page(f"a;jsessionid={session}")
        db.ingest(server.url, delay=0)
        db.query("MATCH (p:Page {depth: 1}) SET p.visits = coalesce(p.visits, 0) + 1", write=True)
    assert db.query("MATCH (p:Page {depth: 1}) RETURN p.visits AS n") == [{"n": 2}]


def test_robots_groups_and_index_files_are_read_by_the_rfc(serve, crawl):
    rules = "User-agent: logos\nAllow: /\n\nUser-agent: *\nDisallow: /d/\nAllow: /d/index.html\n"
    server = serve({"/": page("d/", "d/index.html", "d/a"), "/d/index.html": page()})
    server.routes["/robots.txt"] = Reply(body=rules.encode())
    crawl(server.url)
    assert server.targets == ["/", "/d/index.html"]


@pytest.mark.long
def test_pages_are_parsed_once_and_alike_in_workers(serve, monkeypatch, tmp_path):
    def crawl(name):
        with logosdb.open(tmp_path / name) as db:
            site = db.ingest(f"{server.url}d/", delay=0, dom="none")
            return site.pages(), list(site.links())

    def counted(*arguments, parse_page=survey.parse_page, **options):
        parsed_here.append(1)
        return parse_page(*arguments, **options)

    # Workers take over when the pages have proved slow to parse.
    routes = varied_site()
    for number in range(12):
        links = (f"{number + 1}.html", *(f"a#{number}.{n}" for n in range(5_000)))
        routes[f"/d/{number}.html"] = page(*links, text=f"Page {number}")
    routes["/d/end"] = Reply("<h1 id=part>End</h1><a href=0.html>More</a>")
    server, parsed_here = serve(routes), []
    monkeypatch.setattr("logosdb.ingest.pipeline.read_facts", None)
    monkeypatch.setattr(survey, "parse_page", counted)
    monkeypatch.setenv("LOGOSDB_WORKERS", "1")
    alone, count = crawl("alone.db"), len(parsed_here)
    monkeypatch.setenv("LOGOSDB_WORKERS", "2")
    assert len(alone[0]) > 15
    assert crawl("workers.db") == alone
    assert len(parsed_here) - count < count
