import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from logosdb.errors import SourceError
from logosdb.progress import no_progress
from logosdb.sources.crawl import read_crawl
from logosdb.sources.options import CrawlOptions, SourceOptions
from tests.sources.crawl.server import Reply, in_turn, page

PAGES = {"/", *(f"/{number}" for number in range(10))}

CRAWL = """
import pathlib, signal, sys
from logosdb.sources.crawl import read_crawl
from logosdb.sources.options import CrawlOptions, SourceOptions
signal.signal(signal.SIGINT, signal.default_int_handler)
crawl, state = CrawlOptions(delay=0, concurrency=1), pathlib.Path(sys.argv[2])
with read_crawl(sys.argv[1], SourceOptions(), crawl, state, lambda *report: None):
    pass
"""


@pytest.fixture
def server(serve):
    return serve({"/": page(*range(10)), **{f"/{number}": page() for number in range(10)}})


@pytest.fixture
def stuck_process(server, state):
    """A crawl that has finished the root and five pages, and waits for the sixth."""
    server.routes["/5"] = in_turn(page(delay=600), page())
    command = [sys.executable, "-c", CRAWL, server.url, state]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while "/5" not in server.targets:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        server.requests.clear()
        yield process
        process.kill()


def alter(state, statement):
    (path,) = state.iterdir()
    with closing(sqlite3.connect(path)) as journal, journal:
        journal.execute(statement)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_crawl_fetches_no_finished_page_again(stuck_process, server, crawl, name):
    stuck_process.send_signal(getattr(signal, name))
    errors = stuck_process.communicate(timeout=20)[1]
    if name == "SIGINT":
        assert errors.endswith("has 6 pages so far. Run the same command to resume it.\n")
    crawled = crawl(server.url)
    assert sorted(server.targets) == ["/5", "/6", "/7", "/8", "/9"]
    assert (crawled.pages, crawled.site.complete) == (PAGES, True)
    assert "6 pages from then, and 5 fetched now" in crawled.warnings


@pytest.mark.parametrize("fresh", [False, True])
def test_a_second_process_on_the_same_crawl_is_refused(stuck_process, server, crawl, state, fresh):
    with pytest.raises(SourceError, match="Another process is crawling"):
        crawl(server.url, fresh=fresh)
    assert server.requests == []
    assert list(state.glob("*.sqlite"))


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_what_a_progress_callback_raises_reaches_the_caller(server, crawl, error):
    def interrupt(stage, done, total):
        if done == 4:
            raise error

    with pytest.raises(error):
        crawl(server.url, progress=interrupt)
    assert "Resumed" in crawl(server.url).warnings


def test_a_higher_limit_goes_on_and_says_how_old_the_crawl_is(server, crawl, state):
    first = crawl(server.url, max_pages=4)
    alter(state, "UPDATE crawl SET began_at = began_at - 260000, stored_at = stored_at - 260000")
    second = crawl(server.url)
    assert sorted(server.targets) == sorted(PAGES)
    assert "began 3 days ago" in second.warnings
    assert second.documents["/0"].fetched_at == first.documents["/0"].fetched_at
    assert list(state.iterdir()) == []


def test_the_same_limit_reuses_a_stored_crawl_for_an_hour_and_then_refreshes(server, crawl, state):
    crawl(server.url, max_pages=4)
    assert "0 fetched now. --fresh" in crawl(server.url, max_pages=4).warnings
    assert len(server.targets) == 4
    alter(state, "UPDATE crawl SET stored_at = stored_at - 3601")
    assert "Resumed" not in crawl(server.url, max_pages=4).warnings
    assert len(server.targets) == 8


@pytest.mark.parametrize("reply", [page(), Reply(status=404), Reply(status=500)])
def test_a_finished_crawl_begins_anew(server, crawl, reply):
    server.routes["/3"] = reply
    crawl(server.url)
    server.routes["/0"] = page(text="news")
    assert b"news" in crawl(server.url).bodies["/0"]


def test_fresh_forgets(server, crawl):
    crawl(server.url, max_pages=4)
    server.requests.clear()
    assert crawl(server.url, fresh=True).warnings == ""
    assert sorted(server.targets) == sorted(PAGES)


def test_only_what_failed_is_tried_again(server, crawl):
    server.routes["/3"] = Reply(status=503)
    assert not crawl(server.url).site.complete
    server.routes["/3"] = page()
    server.requests.clear()
    assert crawl(server.url).site.complete
    assert server.targets == ["/3"]


def test_a_crawl_outlives_a_failure_to_store_it_and_an_outage(server, crawl, state):
    arguments = server.url, SourceOptions(), CrawlOptions(delay=0), state, no_progress
    with pytest.raises(OSError, match="disk full"), read_crawl(*arguments):
        raise OSError("disk full")
    server.routes["/robots.txt"] = Reply(status=503)
    with pytest.raises(SourceError):
        crawl(server.url)
    del server.routes["/robots.txt"]
    with read_crawl(*arguments) as reading:
        assert sorted(server.targets) == sorted(PAGES)
    reading.finish()
    assert list(state.iterdir()) == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda state: alter(state, "PRAGMA user_version = 2"), "newer logosdb"),
        (lambda state: alter(state, "UPDATE visits SET visit = '{'"), "is damaged"),
        (lambda state: next(state.iterdir()).write_bytes(b"rubbish" * 999), "is damaged"),
    ],
)
def test_a_journal_that_cannot_be_read(server, crawl, state, spoil, message):
    crawl(server.url, max_pages=4)
    spoil(state)
    with pytest.raises(SourceError, match=f"{message}.*--fresh"):
        crawl(server.url)
    assert crawl(server.url, fresh=True).pages == PAGES


def test_a_state_folder_that_cannot_be_made(server, crawl, tmp_path):
    (tmp_path / "not").write_text("a file")
    with pytest.raises(SourceError, match="Cannot keep the crawl's journal"):
        crawl(server.url)
