"""Which captures are whole pages."""

import gzip

import pytest

from tests.sources.archive.records import HTML, html, page, record, response

BODY = html("Whole", *(f"/{number}" for number in range(20)))
LENGTH, CHUNKED = f"Content-Length: {len(BODY)}", "Transfer-Encoding: chunked"
CHUNK = b"64\r\n" + BODY[:100] + b"\r\n"


def part(start, end=None, total=None, tag="a", **fields):
    span = f"Content-Range: bytes {start}-{len(BODY) - 1}/{total or len(BODY)}"
    length = f"Content-Length: {len(BODY) - start}"
    return response("/", BODY[start:end], HTML, span, length, f"ETag: {tag}", status=206, **fields)


@pytest.mark.parametrize(
    "cut",
    [
        response("/", BODY[:100], HTML, LENGTH, day=2),
        response("/", CHUNK, HTML, CHUNKED, day=2),
        response("/", CHUNK + b"1f", HTML, CHUNKED, day=2),
        part(0, 100, day=2),
    ],
)
def test_a_cut_capture_gives_way_to_a_whole_one(load, cut):
    both, alone = load([response("/", BODY), cut]), load([cut])
    assert (both.pages, both.complete) == ({"/": BODY}, True)
    assert (alone.pages, alone.complete) == ({"/": BODY[:100]}, False)
    assert "only in part" in alone.warnings[0]


def test_a_length_from_before_decoding_says_nothing(load):
    length = f"Content-Length: {len(gzip.compress(b'<p>a'))}"
    assert load([response("/", b"<p>a", HTML, length, "Content-Encoding: gzip")]).complete


def test_a_download_that_was_taken_up_again(load):
    first = response("/", BODY[:100], HTML, LENGTH, "ETag: a")
    joined = load([first, part(100, 200), part(200)])
    assert (joined.pages, joined.complete, joined.warnings) == ({"/": BODY}, True, [])
    for misfit in (part(101), part(100, tag="b"), part(100, total=9999)):
        apart = load([first, misfit])
        assert (apart.pages, apart.complete) == ({"/": BODY[:100]}, False)


@pytest.mark.parametrize("kind", ["xhr", "Fetch", "image"])
def test_what_a_page_loaded_is_no_page(load, kind):
    records = [
        response("/", BODY, WARC_Resource_Type="document"),
        page("/", day=2, WARC_Resource_Type=kind),
        page("/fragment", WARC_Resource_Type=kind),
    ]
    assert load(records).pages == {"/": BODY}


def test_what_was_loaded_and_later_visited_is_a_page(load):
    loaded = response("/", BODY, WARC_Resource_Type="fetch", WARC_Record_ID="<a>")
    visited = record("revisit", "/", WARC_Refers_To="<a>", WARC_Resource_Type="document")
    assert load([loaded, visited]).pages == {"/": BODY}


def test_a_3xx_that_leads_nowhere_shows_its_body(load):
    records = [
        response("/", BODY, HTML, "Location: /a", status=300),
        response("/a", BODY, status=302),
        response("/empty", b"", status=302),
        response("/moved", BODY, HTML, "Location: /a", status=302),
    ]
    assert load(records).pages == {"/": BODY, "/a": BODY}


def test_each_x_robots_tag_stands_alone(load):
    tags = "X-Robots-Tag: otherbot: none", "X-Robots-Tag: nofollow"
    document = load([response("/", BODY, HTML, *tags)]).documents["/"]
    assert [value for _, value in document.headers] == ["otherbot: none", "nofollow"]
