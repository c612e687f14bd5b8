"""A page that could not be read is not a page that is gone."""

import json
import sqlite3
import stat
from contextlib import closing
from itertools import count
from uuid import UUID

import pytest

import logosdb
from logosdb.errors import SourceError
from tests.sources.archive import records
from tests.sources.crawl.server import Reply, page, plain, redirect

pytestmark = pytest.mark.filterwarnings("ignore")

STALE = "MATCH (p:Page) WHERE p.stale_reason IS NOT NULL RETURN p.path AS path"
NAMES = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "yew"]
IDS = (UUID(int=number * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128) for number in count(1))


def tree(name, menu="Home Trees", text="grows in {0}wood, and its {0}leaf is green"):
    return Reply(f"<title>{name}</title><a href=/>{menu}</a><p>The {name} {text.format(name)}")


BAD = {
    "notice": Reply("<title>Wartung</title><p>Wir sind gleich wieder da."),
    "notice with an id": lambda request: Reply(
        f"<title>Oops</title><p>Something broke on {request.target} here. Request {next(IDS)}"
    ),
    "notice in the template": lambda request: Reply(
        f"<title>{request.target[1:]}</title><a href=/>Home Trees</a><p>Wir sind gleich wieder da."
    ),
    "empty": Reply(),
    "text": plain("down"),
    "redirect": redirect("/maintenance"),
    "redirect away": redirect("https://status.invalid/"),
    **{str(status): Reply(status=status) for status in (403, 500, 503, 522)},
}


@pytest.fixture
def server(serve):
    pause = Reply("<title>Pause</title><p>Bis gleich.")
    return serve({"/": page(*NAMES), "/maintenance": pause} | {f"/{n}": tree(n) for n in NAMES})


@pytest.fixture
def db(tmp_path):
    with logosdb.open(tmp_path / "trees.db") as opened:
        yield opened


def titles(db):
    return {row["path"]: row["title"] for row in db.site().pages()}


def stale(db):
    return sorted(row["path"] for row in db.query(STALE))


@pytest.mark.parametrize("bad", BAD)
def test_a_few_pages_keep_their_copies_and_many_refuse_the_crawl(server, db, bad):
    db.ingest(server.url, delay=0)
    before, good = titles(db), dict(server.routes)
    server.routes |= {f"/{name}": BAD[bad] for name in NAMES[:7]}
    with pytest.raises(SourceError, match=r"could not be read.*--replace"):
        db.ingest(server.url, fresh=True)
    assert (titles(db), stale(db)) == (before, [])

    server.routes = good | {f"/{name}": BAD[bad] for name in NAMES[:2]}
    summary = db.ingest(server.url, fresh=True).summary
    assert (titles(db), stale(db)) == (before, NAMES[:2])
    assert (summary["sites"][0]["stale"], summary["sites"][0]["complete"]) == (2, False)
    (source,) = summary["sources"]
    assert source["seen"] == source["pages"] + sum(each["count"] for each in source["skipped"])

    server.routes = good
    assert db.ingest(server.url).summary["sites"][0]["complete"]
    assert (titles(db), stale(db)) == (before, [])


def test_one_notice_is_told_by_what_it_says(server, db):
    db.ingest(server.url, delay=0)
    server.routes["/oak"] = Reply("<title>Sorry</title>We are down for maintenance.")
    db.ingest(server.url)
    assert stale(db) == ["oak"]
    db.ingest(server.url, replace=True)
    assert (stale(db), titles(db)["oak"]) == ([], "Sorry")


@pytest.mark.parametrize(
    "change",
    [
        lambda name: {f"/{name}": tree(name, menu="Start Forest Shop About us")},
        lambda name: {f"/{name}": tree(name, text="was felled")},
        lambda name: {f"/{name}": page(text=f"Chapter {NAMES.index(name)}")},
        lambda name: {f"/{name}": redirect(f"/new/{name}", 301), f"/new/{name}": tree(name)},
        lambda name: {f"/{name}": redirect(f"/new/{name}", 302), f"/new/{name}": tree(name)},
    ],
)
def test_real_change_to_every_page_goes_through(server, db, change):
    db.ingest(server.url, delay=0)
    for name in NAMES:
        server.routes |= change(name)
    (site,) = db.ingest(server.url).summary["sites"]
    assert (site["pages"], site["complete"], stale(db)) == (11, True, [])


def test_pages_that_are_gone_or_merged_or_excluded_go(server, db):
    db.ingest(server.url, delay=0)
    server.routes |= {"/ash": Reply(status=404), "/elm": Reply(status=410)}
    server.routes |= dict.fromkeys(["/fir", "/yew"], redirect("/", 301))
    db.ingest(server.url)
    assert len(titles(db)) == 7
    db.ingest(server.url, include=["oak"])
    assert (set(titles(db)), stale(db)) == ({"/", "oak"}, [])


def test_pages_behind_one_that_failed_stay_through_copy_and_gxl(server, cli, location, tmp_path):
    server.routes |= {"/oak": page("acorn", text="oak"), "/acorn": tree("acorn")}
    cli("ingest", server.url, "--delay", 0)
    links = cli.json("links")
    server.routes["/oak"] = Reply(status=500)
    assert "2 page(s) of '127.0.0.1' could not be read" in cli("ingest", server.url).stderr
    assert cli.json("links") == links
    cli("export", "--dom", "-o", tmp_path / "a.gxl")
    cli("copy", location, tmp_path / "copy.db")
    with logosdb.open(tmp_path / "gxl.db") as loaded, logosdb.open(tmp_path / "copy.db") as copy:
        loaded.ingest(tmp_path / "a.gxl")
        assert stale(loaded) == stale(copy) == ["acorn", "oak"]
        assert copy.ingest(server.url).summary["sites"][0]["reused"] == {"delay": 0}


@pytest.mark.parametrize("bad", ["notice with an id", "redirect", "500"])
def test_the_same_through_an_archive(server, db, crawl, tmp_path, bad):
    warc = tmp_path / "a.warc"
    crawl(server.url, warc=warc)
    db.ingest(warc)
    before, good = titles(db), dict(server.routes)
    server.routes |= {f"/{name}": BAD[bad] for name in NAMES[:7]}
    crawl(server.url, warc=warc, fresh=True)
    with pytest.raises(SourceError, match="--replace"):
        db.ingest(warc)
    server.routes = good | {f"/{name}": BAD[bad] for name in NAMES[:2]}
    crawl(server.url, warc=warc, fresh=True)
    db.ingest(warc)
    assert (titles(db), stale(db)) == (before, NAMES[:2])


def test_a_bad_day_leaves_a_good_warc(server, db, tmp_path):
    warc = tmp_path / "a.warc"
    db.ingest(server.url, delay=0, warc=warc)
    written, good = warc.read_bytes(), dict(server.routes)
    server.routes |= {f"/{name}": BAD["notice"] for name in NAMES}
    with pytest.raises(SourceError):
        db.ingest(server.url, warc=warc)
    assert warc.read_bytes() == written
    server.routes = good | {"/oak": BAD["500"]}
    db.ingest(server.url, warc=warc)
    with logosdb.open(tmp_path / "other.db") as other:
        other.ingest(warc)
        assert titles(other) == titles(db)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE crawl SET began_at = began_at - 30 * 86400",
        "UPDATE visits SET visit = json_set(visit, '$.fetched_at',"
        " strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-2 days'))",
    ],
)
def test_the_journal_expires(server, crawl, state, statement):
    crawl(server.url, max_pages=4)
    with closing(sqlite3.connect(next(state.iterdir()))) as journal, journal:
        journal.execute(statement)
    server.routes["/ash"] = page(text="news")
    assert b"news" in crawl(server.url).bodies["/ash"]


def test_a_journal_of_the_last_release_is_resumed(server, crawl, state):
    crawl(server.url, max_pages=4)
    with closing(sqlite3.connect(next(state.iterdir()))) as journal, journal:
        journal.execute("UPDATE visits SET visit = json_remove(visit, '$.with_token')")
    assert "4 pages from then" in crawl(server.url).warnings


SECRET = "s3cr3t-0123456789"


@pytest.mark.parametrize("limit", [None, 1])
def test_a_token_goes_to_the_site_and_nowhere_else(serve, db, tmp_path, limit):
    token = f"token={SECRET}"
    home = page(f"a?{token}&amp;x=1", "hop", "plain", f"/?lang=en&{token}", text=SECRET)
    server = serve(
        {f"/?lang=en&{token}": home, f"/a?{token}&x=1": page(), f"/a?x=1&{token}": page()}
        | {"/hop": redirect(f"/b?{token}"), f"/b?{token}": page(), "/plain": page()}
    )
    url, warc = f"{server.url}?lang=en&{token}", tmp_path / "a.warc"
    if limit:
        db.ingest(url, delay=0, max_pages=limit)
    site = db.ingest(url, delay=0, warc=warc, root=url)
    assert set(titles(db)) == {"?lang=en", "a?x=1", "b", "plain"}
    everything = str(db.query("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, r"))
    assert SECRET not in everything + json.dumps(site.summary) + warc.read_text()
    assert {stat.S_IMODE(file.stat().st_mode) for file in (warc, tmp_path / "trees.db")} == {0o600}
    with pytest.raises(SourceError) as refused:
        db.ingest(f"{server.url}gone?{token}", site="other")
    assert SECRET not in str(refused.value)


def test_a_token_may_be_traded_for_a_cookie(serve, crawl):
    trade = redirect("/", **{"Set-Cookie": "in=1"})
    server = serve({f"/?api_key={SECRET}": trade, "/": page("a"), "/a": page()})
    assert crawl(f"{server.url}?api_key={SECRET}").pages == {"/", "/a"}
    assert server.requests[-1].headers["Cookie"] == "in=1"


def test_a_crawl_remembers_its_options_but_no_login(server, db, tmp_path):
    db.ingest(server.url, site="x", delay=0, exclude=["oak"], cookies={"id": SECRET})
    assert stat.S_IMODE((tmp_path / "trees.db").stat().st_mode) == 0o600
    (site,) = db.ingest(server.url).summary["sites"]
    assert (site["pages"], site["reused"]) == (10, {"site": "x", "delay": 0, "exclude": ["oak"]})
    assert "Cookie" not in server.requests[-1].headers
    assert db.ingest(server.url, forget=["exclude"]).summary["sites"][0]["pages"] == 11


def test_a_page_that_an_archive_lacks_and_still_links_to_stays(db, tmp_path):
    home, warc = "https://example.org/", tmp_path / "a.warc"
    pages = [records.page(home, *NAMES), *(records.page(home + name) for name in NAMES)]
    for count_kept in (11, 10):
        warc.write_bytes(records.plain(pages[:count_kept]))
        db.ingest(warc)
    assert stale(db) == ["yew"]
