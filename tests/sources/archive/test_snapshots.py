"""A site is stored as it was at one time."""

from datetime import date

import pytest

from logosdb import LogosError
from logosdb.progress import no_progress
from logosdb.sources.archive import read_archives
from logosdb.sources.options import SourceOptions
from tests.sources.archive.records import (
    HTML,
    SITE,
    digest,
    html,
    http,
    page,
    record,
    redirect,
    response,
    write,
)


def on(day, time="12:00:00"):
    return {"WARC_Date": f"{day}T{time}Z"}


def crawl(day, *paths):
    return [page("/", *paths, title=day, **on(day)), *(page(it, **on(day)) for it in paths)]


OLD, NEW = crawl("2019-05-01", "/a", "/b", "/c"), crawl("2024-03-01", "/a", "/d")


def series(tmp_path, *files, **options):
    with read_archives(write(tmp_path, *files), SourceOptions(**options), no_progress) as reading:
        found = {s.name: [it.url.removeprefix(SITE) for it in s.documents] for s in reading.sites}
        assert reading.seen == sum(map(len, found.values())) + sum(reading.skipped.counts.values())
        return found


def test_captures_far_apart_are_not_mixed_unasked(load):
    found = load(OLD, NEW)
    assert list(found.pages) == ["/", "/a", "/d"]
    (warning,) = found.warnings
    assert "on 2024-03-01. Captures of 2019-05-01 were left out, with 2 page(s)" in warning
    assert list(load(OLD, NEW, within=3650).pages) == ["/", "/a", "/b", "/c", "/d"]


@pytest.mark.parametrize("at", ["2019", "2019-05", "2019-05-01", "2019-05-01T12:00Z", "2024-02"])
def test_a_site_as_it_was(load, at):
    found = load(OLD, NEW, at=at)
    assert list(found.pages) == ["/", "/a", "/b", "/c"] and b"2019" in found.pages["/"]
    assert list(found.sites) == [f"example.org@{at}"]
    assert ["its last capture" in each for each in found.warnings] == [True] * (at > "2020")


@pytest.mark.parametrize(
    ("at", "message"),
    [("2018", "first is of 2019-05-01"), ("May", "takes a date"), ("2019-13", "takes a date")],
)
def test_a_time_that_gives_no_site(load, at, message):
    with pytest.raises(LogosError, match=message):
        load(OLD, NEW, at=at)


def test_a_page_that_the_next_crawl_neither_has_nor_links_to_is_gone(load):
    may = crawl("2024-05-01", "/a", "/b", "/c", "/gone", "/missed")
    june = [
        page("/", "/a", "/b", "/c", "/old", **on("2024-06-01")),
        *crawl("2024-06-01", "/a", "/b", "/c")[1:],
    ]
    moved = redirect("/old", "/missed", **on("2024-05-01"))
    assert list(load([*may, moved], june).pages) == ["/", "/a", "/b", "/c", "/missed"]


def test_a_stray_late_capture_does_not_stand_for_the_site_but_a_site_that_shrank_does(load):
    stray, shrunk = crawl("2024-03-01", "/a", "/b", "/c")[:1], crawl("2024-03-01")
    found = load(OLD, stray)
    assert len(found.pages) == 4 and b"2019" in found.pages["/"]
    assert "Captures of 2024-03-01 were left out. --at" in found.warnings[0]
    assert list(load(OLD, stray, at="2024").pages) == list(load(OLD, shrunk).pages) == ["/"]


def test_a_patch_adds_to_its_crawl(load):
    found = load(NEW, [page("/late", **on("2024-04-10")), page("/a", **on("2024-04-10"))])
    assert list(found.pages) == ["/", "/a", "/d", "/late"] and not found.warnings


def test_a_revisit_takes_its_body_from_years_before(load):
    fields = {"WARC_Payload_Digest": digest(html("/b")), **on("2024-03-01")}
    assert load(OLD, [*NEW, record("revisit", "/b", http(200, HTML), **fields)]).pages[
        "/b"
    ] == html("/b")


def test_each_host_has_its_own_time_and_a_dead_site_its_last(load):
    late = [
        page("https://other.example/", **on("2024-03-01")),
        response("/", status=404, **on("2024-03-01")),
    ]
    assert list(load(OLD, late).pages) == ["/", "/a", "/b", "/c", "https://other.example/"]
    assert "on 2019-05-01. Captures of 2024-03-01 were left out" in load(OLD, late).warnings[0]


def test_a_series_keeps_a_crawl_whole_and_skips_periods_without_the_site(tmp_path):
    eve = [
        page("/", "/a", **on("2021-12-31", "23:59:00")),
        page("/a", **on("2022-01-01", "00:01:00")),
    ]
    other = [
        page("https://other.example/", **on("2023-01-01")),
        response("/x", status=404, **on("2020-01-01")),
    ]
    assert series(tmp_path, OLD, NEW, eve, other, every="year", scope=f"{SITE}/") == {
        "example.org@2019": ["/", "/a", "/b", "/c"],
        "example.org@2021": ["/", "/a"],
        "example.org@2024": ["/", "/a", "/d"],
    }
    monthly = series(tmp_path, OLD, NEW, every="month", at="2023", site="ours")
    assert list(monthly) == ["ours@2019-05"]


def test_commands_walk_a_series(cli, db, tmp_path):
    paths = write(tmp_path, OLD, crawl("2021-01-09", "/a", "/b"), NEW)
    cli("ingest", *paths, "--every", "year")
    assert all(it["replaced"] for it in cli.json("ingest", *paths, "--every", "year")["sites"])
    assert [site.name[-4:] for site in db.series("example.org")] == ["2019", "2021", "2024"]
    changes = [
        (it["site"][-4:], it["change"], it["path"]) for it in cli.json("diff", "example.org")
    ]
    assert [it for it in changes if it[1] in ("added", "removed")] == [
        ("2021", "removed", "c"),
        ("2024", "added", "d"),
        ("2024", "removed", "b"),
    ]
    distances = {
        (it["a"][-4:], it["b"][-4:]): it["distance"] for it in cli.json("compare", "example.org")
    }
    assert distances["2019", "2021"] > distances["2021", "2024"] == 0
    _, _, *lines = cli("stats", "--site", "example.org").stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["4", "3", "3"]
    assert (
        "The series 'example.org' has 3"
        in cli("explain", "a", "--site", "example.org", code=1).stderr
    )


def test_a_series_and_one_of_its_times_replace_each_other(db, tmp_path):
    paths = write(tmp_path, OLD, NEW)
    db.ingest(*paths, at=2019)
    db.ingest(*paths, every="year")
    assert db.ingest(*paths, at=2024).summary["sites"][0]["replaced"]
    assert [it.name for it in db.series("example.org")] == ["example.org@2019", "example.org@2024"]
    with pytest.raises(LogosError, match="Use --replace"):
        db.ingest(*paths, at=2024, site="example.org@2019")


def test_one_time_never_replaces_another_unasked(db, tmp_path, make_site):
    paths = write(tmp_path, OLD, NEW)
    assert db.ingest(*paths, at=date(2019, 6, 1), site="then").name == "then"
    assert db.ingest(*paths, at=2024).name == "example.org@2024"
    with pytest.raises(LogosError, match=r"at 2019-06-01\. Use --replace"):
        db.ingest(*paths, at=2024, site="then")
    with pytest.raises(LogosError, match="--at is for WARC"):
        db.ingest(make_site({"index.html": ""}), at=2024)
