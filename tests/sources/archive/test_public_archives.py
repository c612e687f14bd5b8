"""The public archives, against counts and bodies that warcio gives."""

import gzip
import json
from dataclasses import replace

import pytest
from warcio import ArchiveIterator

from logosdb.errors import SourceError
from logosdb.sources.archive.latest import NO_ORIGINAL
from logosdb.sources.recorded import target_url
from tests.sources.archive.records import read
from tests.support import Cli

ONLY_A_RESOURCE = "webrecorder-resource.warc.gz"
ONLY_A_REVISIT = "pywb-url-agnostic-revisit.warc.gz"
DAMAGED = "webrecorder-truncated.warc"


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "data/warc"


@pytest.fixture(scope="module")
def index(folder):
    files = json.loads((folder / "index.json").read_text())["files"]
    assert len(files) == 24
    return {entry["file"]: entry for entry in files}


def test_each_file_has_the_records_and_pages_that_the_index_counts(folder, index):
    for name in index.keys() - {ONLY_A_REVISIT}:
        found = read([folder / name])
        # The index counts response records alone.
        pages = index[name]["distinct_html_200_urls"] + (name == ONLY_A_RESOURCE)
        assert (found.seen, len(found.pages)) == (index[name]["records"], pages), name
        assert (found.complete, len(found.warnings)) == (name != DAMAGED, name == DAMAGED), name


def test_a_file_with_only_a_revisit_needs_its_original(folder):
    with pytest.raises(SourceError, match=f"{NO_ORIGINAL}: 1"):
        read([folder / ONLY_A_REVISIT])
    found = read([folder / ONLY_A_REVISIT, folder / "pywb-url-agnostic-orig.warc.gz"])
    assert found.pages["http://example.com/"] == found.pages["http://example.iana.org/"]


def test_bodies_are_those_that_warcio_reads(folder, index):
    compared = 0
    for name in index:
        if name.startswith(("heritrix", "pywb-iana", "warcprox", "commoncrawl")):
            pages = read([folder / name]).pages
            with (gzip.open if name.endswith(".gz") else open)(folder / name, "rb") as stream:
                for record in ArchiveIterator(stream, arc2warc=True):
                    url = target_url(record.rec_headers["WARC-Target-URI"])
                    if record.rec_type == "response" and url in pages:
                        assert pages[url] == record.content_stream().read(), (name, url)
                        compared += 1
    assert compared == 307


@pytest.mark.parametrize("name", ["wget-brotli.warc.gz", "webrecorder-brotli.warc", DAMAGED])
def test_compressed_bodies_are_decoded(folder, name):
    assert all(b"</html>" in body for body in read([folder / name]).pages.values())


@pytest.mark.parametrize(
    ("names", "pages"),
    [
        (["heritrix-datagovuk-1.warc.gz", "heritrix-datagovuk-2.warc.gz"], 32),
        (["pywb-iana.warc.gz", "pywb-dupes.warc.gz"], 17),
    ],
)
def test_revisits_resolve_across_files_in_any_order(folder, names, pages):
    one, other = (read([folder / name for name in order]) for order in (names, names[::-1]))
    assert (len(one.pages), one.pages) == (pages, other.pages)
    assert NO_ORIGINAL not in one.skipped


@pytest.mark.long
def test_each_file_is_stored_with_the_pages_that_the_index_counts(folder, index, tmp_path):
    differences = {}
    for name in index.keys() - {ONLY_A_REVISIT}:
        cli = Cli(tmp_path / f"{name}.db")
        (source,) = cli.json("ingest", folder / name, "--dom", "none")["sources"]
        skipped = {each["reason"]: each for each in source["skipped"]}
        assert source["seen"] == source["pages"] + sum(each["count"] for each in skipped.values())
        if source["pages"] != index[name]["distinct_html_200_urls"]:
            differences[name] = source["pages"] - index[name]["distinct_html_200_urls"]
    assert differences == {ONLY_A_RESOURCE: 1}


def test_one_crawl_as_warc_and_as_arc_gives_the_same_documents(folder):
    warc, arc = (read([folder / f"heritrix-blackbook.{form}.gz"]) for form in ("warc", "arc"))
    assert warc.pages == arc.pages
    assert [replace(each, read=None) for each in warc.documents.values()] == [
        replace(each, read=None) for each in arc.documents.values()
    ]
