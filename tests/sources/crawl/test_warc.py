"""A crawl written as a WARC."""

import gzip
import subprocess
import sys
from dataclasses import replace

import pytest
from warcio.archiveiterator import ArchiveIterator

from logosdb.progress import no_progress
from logosdb.sources.archive import read_archives
from logosdb.sources.options import SourceOptions
from tests.sources.crawl.conftest import Crawled
from tests.sources.crawl.sites import varied_site


def records_of(path):
    with path.open("rb") as stream:
        return [
            (record.rec_type, record.rec_headers, record.content_stream().read())
            for record in ArchiveIterator(stream)
        ]


@pytest.mark.parametrize("name", ["a.warc", "ünï.warc.gz"])
def test_a_resumed_crawl_gives_a_whole_file_that_warcio_accepts(serve, crawl, tmp_path, name):
    server, path = serve(varied_site()), tmp_path / name
    crawl(f"{server.url}start", max_pages=2)
    crawled = crawl(f"{server.url}start", warc=path)

    check = [sys.executable, "-c", "from warcio.cli import main; main()", "check", "-v", path]
    output = subprocess.check_output(check, text=True)
    assert output.count("digest pass") == len(records_of(path))
    assert path.read_bytes().startswith(b"\x1f\x8b" if name.endswith(".gz") else b"WARC/1.1")
    responses = {
        head["WARC-Target-URI"].removeprefix(server.origin): (head["WARC-Truncated"], body)
        for kind, head, body in records_of(path)
        if kind == "response"
    }
    assert {url: responses[url] for url in crawled.pages} == {
        url: (None, body) for url, body in crawled.bodies.items()
    }
    assert responses["/d/film.mp4"] == ("unspecified", b"")


@pytest.mark.parametrize("max_pages", [3, 100])
def test_the_file_reads_back_as_the_same_site(serve, crawl, tmp_path, max_pages):
    server, path = serve(varied_site()), tmp_path / "a.warc.gz"
    options = SourceOptions(site="My site", scope=f"{server.url}d/")
    live = crawl(f"{server.url}old/", options, warc=path, sitemaps=True, max_pages=max_pages)
    with read_archives([path], SourceOptions(), no_progress) as reading:
        archived = Crawled(reading)

    def facts(crawled):
        site = crawled.site
        return site.name, site.scope.prefix, site.start_url, site.complete

    def documents(crawled):
        return {url: replace(each, read=None) for url, each in crawled.documents.items()}

    assert facts(archived) == facts(live)
    assert documents(archived) == documents(live)
    assert archived.bodies == live.bodies
    assert live.site.complete == (max_pages == 100)
    assert f"{server.url}old/" in archived.site.redirects_elsewhere


def test_an_interrupted_write_leaves_the_old_file(serve, crawl, tmp_path):
    def interrupt(stage, done, total):
        if "WARC" in stage and done == 2:
            raise KeyboardInterrupt

    server, path = serve(varied_site()), tmp_path / "a.warc.gz"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        crawl(f"{server.url}d/", warc=path, progress=interrupt)
    assert [each.read_bytes() for each in tmp_path.glob("*warc*")] == [b"old"]
    assert "0 fetched now" in crawl(f"{server.url}d/", warc=path).warnings
    assert gzip.decompress(path.read_bytes()).startswith(b"WARC/1.1")
