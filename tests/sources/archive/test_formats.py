import gzip
import io
import zipfile

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio import WARCWriter
from warcio.statusandheaders import StatusAndHeaders

from logosdb.errors import SourceError
from logosdb.sources.archive import is_archive
from tests.sources.archive.records import (
    ARC_HEADER,
    HTML,
    SITE,
    arc_record,
    gzipped,
    gzipped_whole,
    html,
    http,
    page,
    plain,
    read,
    record,
    response,
    wacz,
    write,
    zipped,
)

A, B = html("/a"), html("/b")
RECORDS = [page("/a"), page("/b")]
ARC = [ARC_HEADER, *(arc_record(SITE + url, http(200, HTML) + html(url)) for url in ("/a", "/b"))]
CHUNKED = "Transfer-Encoding: chunked"


def chunks(body, size):
    pieces = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


FORMS = {
    "plain": plain(RECORDS),
    "gzip": gzipped(RECORDS),
    "one gzip member": gzipped_whole(RECORDS),
    "gzip, padded": gzipped(RECORDS) + bytes(700),
    "no last line breaks": plain(RECORDS).rstrip(),
    "byte order mark and blank lines": b"\xef\xbb\xbf\r\n" + b"\r\n".join(RECORDS),
    **{v: page("/a", version=v) + page("/b", version=v) for v in ("0.17", "0.18", "1.1")},
    "arc": plain(ARC),
    "arc.gz": gzipped(ARC),
    "wacz": wacz(RECORDS),
    "deflated wacz": wacz(RECORDS, method=zipfile.ZIP_DEFLATED),
    "wacz of waczs": zipped({"1.wacz": wacz(RECORDS[:1]), "2.wacz": wacz(RECORDS[1:])}),
    "zip of archives": zipped({"x/a": RECORDS[0], "b": RECORDS[1], "__MACOSX/._a.warc": b"\0\5"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read_whatever_its_suffix(tmp_path, form):
    path = tmp_path / "crawl.html"
    path.write_bytes(FORMS[form])
    assert is_archive(path)
    found = read([path])
    assert (found.pages, found.warnings, found.complete) == ({"/a": A, "/b": B}, [], True)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        A,
        b"WARC/1.0 is a format\n",
        gzip.compress(A),
        b"\x1f\x8b\x08 broken",
        zipped({"archive/2020.html": A}),
        b"PK\x03\x04 broken",
    ],
)
def test_other_files_are_no_archives_whatever_their_suffix(tmp_path, content):
    paths = write(tmp_path, content)
    assert not is_archive(paths[0])
    with pytest.raises(SourceError, match=r"0\.warc is no WARC, ARC or WACZ"):
        read(paths)


def test_a_folder_or_a_missing_file_is_no_archive(tmp_path):
    assert not is_archive(tmp_path)
    assert not is_archive(tmp_path / "gone.warc")
    with pytest.raises(SourceError, match=r"Cannot read .*gone\.warc: No such file"):
        read([tmp_path / "gone.warc"])


@pytest.mark.parametrize(
    ("written", "url"),
    [
        (f"<{SITE}/a>", "/a"),
        (SITE, "/"),
        ("HTTPS://EXAMPLE.org:443/my page#top", "/my%20page"),
        ("https://me:secret@example.org/@a", "/@a"),
        ("/café", "/caf%C3%A9"),
        ("/caf\udce9", "/caf%E9"),
        ("/" + "x" * 20_000, "/" + "x" * 20_000),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_target_uri_becomes_its_url(load, written, url):
    assert load(gzipped([response(written, A)])).pages == {url: A}


@pytest.mark.parametrize(
    ("stored", "headers"),
    [
        (A, [CHUNKED]),
        (chunks(A, 7), [CHUNKED]),
        (chunks(A, 7).replace(b"7\r\n", b"7 ;x=y\n"), [CHUNKED]),
        (chunks(A, 7).removesuffix(b"\r\n\r\n"), [CHUNKED]),
        (brotli.compress(A), ["Content-Encoding: br"]),
        (A, ["Content-Encoding: gzip", CHUNKED, "Content-Length: 3"]),
        (chunks(gzip.compress(A), 5), ["content-encoding: GZIP", CHUNKED]),
        (chunks(gzip.compress(A), 5), ["Transfer-Encoding: gzip, chunked"]),
        (brotli.compress(gzip.compress(A)), ["Content-Encoding: gzip", "Content-Encoding: br"]),
        (A, ["X-Crawler-Content-Encoding: gzip"]),
    ],
    ids=range(10),
)
def test_the_whole_body_is_decoded(load, stored, headers):
    found = load([response("/a", stored, HTML, *headers)])
    assert (found.pages, found.warnings) == ({"/a": A}, [])


def test_a_body_that_only_begins_like_a_chunk_is_kept(load):
    body = b"2\r\n" + A
    assert load([response("/a", body, HTML, CHUNKED)]).pages == {"/a": body}


@pytest.mark.parametrize(
    "block",
    [
        http(100) + http(200, HTML) + A,
        b"HTTP/2 200\nContent-Type:\n text/html\n\n" + A,
        http(200) + A,
        http(206, HTML, f"Content-Range: bytes 0-{len(A) - 1}/{len(A)}") + A,
        A,
    ],
    ids=["100 Continue", "HTTP/2, folded", "no type", "a whole range", "HTTP/0.9"],
)
def test_unusual_replies_are_pages(load, block):
    assert load([record("response", "/a", block, Content_Type="application/http")]).pages == {
        "/a": A
    }


def test_resource_records_alone_are_read(load):
    found = load(
        [
            record("resource", "/a", A, Content_Type="text/html; charset=utf-8"),
            record("resource", "/a.css", b"p {}", Content_Type="text/css"),
            record("resource", "urn:pageinfo:a", A, Content_Type="text/html"),
        ]
    )
    assert found.pages == {"/a": A}
    assert found.documents["/a"].content_type == "text/html; charset=utf-8"
    assert (found.documents["/a.css"].kind, found.skipped) == ("resource", {"not a web URL": 1})


def test_arc_lines_of_version_2_and_with_spaces(load):
    block = http(200, HTML) + A
    found = load(
        [
            ARC_HEADER,
            arc_record(f"{SITE}/my page", block, "text/html; charset=utf-8"),
            arc_record(f"{SITE}/two", block, middle="200 - - 99 a.arc "),
            arc_record(f"{SITE}/old", A),
        ]
    )
    assert found.pages == dict.fromkeys(["/my%20page", "/two", "/old"], A)
    assert found.documents["/two"].fetched_at == "2008-04-30T20:48:25Z"


@pytest.mark.parametrize("pack", [plain, gzipped, gzipped_whole])
def test_an_archived_archive_stays_one_record(load, pack):
    found = load(
        pack([response("/x.warc", page("/inner"), "Content-Type: application/warc"), page("/a")])
    )
    assert (list(found.pages), found.seen) == (["/a"], 2)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.binary(max_size=60), st.sampled_from([1, 3000])), min_size=1, max_size=5),
    st.none() | st.integers(40, 100_000),
)
def test_what_warcio_writes_is_read_back_however_it_is_cut_into_members(
    tmp_path_factory, tails, size
):
    bodies = {f"/{number}": A + tail * times for number, (tail, times) in enumerate(tails)}
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=False)
    head = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    for url, body in bodies.items():
        writer.write_record(
            writer.create_warc_record(SITE + url, "response", io.BytesIO(body), http_headers=head)
        )
    data = stream.getvalue()
    if size:
        data = gzipped(data[start : start + size] for start in range(0, len(data), size))
    found = read(write(tmp_path_factory.mktemp("warc"), data))
    assert (found.pages, found.warnings) == (bodies, [])
