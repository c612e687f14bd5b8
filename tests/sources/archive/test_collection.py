import hashlib
import itertools

import pytest

from logosdb.errors import SourceError
from logosdb.sources.archive.latest import NO_ORIGINAL, SUPERSEDED
from tests.sources.archive.records import (
    ARC_HEADER,
    HTML,
    SITE,
    arc_record,
    digest,
    html,
    http,
    page,
    read,
    record,
    redirect,
    request,
    response,
    wacz,
    warc_fields,
    write,
)

OLD, NEW = html("old"), html("new")
ORIGINAL = response("/a", OLD, WARC_Payload_Digest=digest(OLD), WARC_Record_ID="<urn:a>")
NAMINGS = {
    "digest": {"WARC_Payload_Digest": digest(OLD)},
    "digest in hex": {"WARC_Payload_Digest": "SHA-1:" + hashlib.sha1(OLD).hexdigest()},
    "record": {"WARC_Refers_To": "<urn:a>"},
    "date": {
        "WARC_Refers_To_Target_URI": f"<{SITE}/a>",
        "WARC_Refers_To_Date": "2020-01-01T00:00:00.000Z",
    },
}


def revisit(url, block=None, day=5, **fields):
    return record("revisit", url, http(200, HTML) if block is None else block, day=day, **fields)


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize(
    "block", [http(200, HTML, "Content-Encoding: br"), b""], ids=["head", "bare"]
)
def test_a_revisit_has_the_body_of_its_original_in_another_file(load, naming, block):
    files = [[ORIGINAL, response("/a", NEW, day=2)], [revisit("/b", block, **NAMINGS[naming])]]
    for order in (files, files[::-1]):
        found = load(*order)
        assert found.pages == {"/a": NEW, "/b": OLD}
        assert found.documents["/b"].fetched_at == "2020-01-05T00:00:00Z"


def test_a_revisit_whose_original_is_nowhere_is_skipped(load):
    found = load([ORIGINAL, revisit("/a", WARC_Payload_Digest=digest(NEW)), revisit("/b")])
    assert (found.pages, found.skipped) == ({"/a": OLD}, {NO_ORIGINAL: 2})


def test_a_revisit_finds_an_original_that_has_no_digest(load):
    arc = [ARC_HEADER, arc_record(f"{SITE}/a", http(200, HTML) + OLD)]
    assert load(arc, [revisit("/b", **NAMINGS["digest"])]).pages["/b"] == OLD


def test_a_revisit_of_a_revisit(load):
    first = revisit("/b", WARC_Record_ID="<urn:b>", **NAMINGS["record"])
    assert (
        load([revisit("/c", day=6, WARC_Refers_To="<urn:b>"), first, ORIGINAL]).pages["/c"] == OLD
    )


def test_a_revisit_keeps_its_own_status(load):
    found = load(
        [
            response("/a", OLD, status=404),
            revisit("/b", **NAMINGS["digest"]),
            revisit("/c", http(404, HTML), **NAMINGS["digest"]),
            revisit("/d", http(302, "Location: b#x"), WARC_Payload_Digest=digest(b"")),
            revisit("/e.png", http(200, "Content-Type: image/png")),
        ]
    )
    kinds = [document.kind for document in found.documents.values()]
    assert kinds == ["missing", "page", "missing", "redirect", "resource"]
    assert (found.pages, found.documents["/d"].location) == ({"/b": OLD}, f"{SITE}/b#x")


def test_not_modified_confirms_the_capture_before_it(load):
    empty = response("/empty", b"", WARC_Payload_Digest=digest(b""))
    found = load([revisit("/a", http(304), WARC_Payload_Digest=digest(b"")), ORIGINAL, empty])
    document = found.documents["/a"]
    assert (found.pages["/a"], document.status) == (OLD, 200)
    assert document.fetched_at == "2020-01-05T00:00:00Z"


def test_the_latest_capture_is_used_in_any_order_of_files(tmp_path):
    paths = write(
        tmp_path,
        [response("/a", NEW, WARC_Date="2020-01-01T00:00:00.5Z"), response("/tie", OLD)],
        [response("/a", OLD), response("/tie", NEW), response("/gone", status=410, day=2)],
        [response("/a", OLD, WARC_Date="soon"), response("/gone", OLD)],
    )
    results = [read(order) for order in itertools.permutations([*paths, paths[0]])]
    for found in results:
        assert (found.pages, found.skipped) == ({"/a": NEW, "/tie": NEW}, {SUPERSEDED: 4})
    assert len({found.sites["example.org"].source for found in results}) == 1


def test_a_page_that_moved_to_https_has_its_latest_body(load):
    found = load([response("/a", NEW, day=2), response("http://example.org/a", OLD)])
    assert set(found.pages.values()) == {NEW}


def test_many_files_have_a_short_source_of_their_own(tmp_path):
    paths = write(tmp_path, *[[ORIGINAL]] * 40)
    first, second = (
        read(some).sites["example.org"].source for some in (paths[:-1], paths[:-2] + paths[-1:])
    )
    assert first != second
    assert first.count(".warc") == 3


LATER = {"day": 9, "WARC_Record_ID": "<urn:r>"}
NO_REPLACEMENTS = {
    "304": [response("/a", status=304, **LATER)],
    "range": [response("/a", b"<p>", HTML, "Content-Range: bytes 0-2/99", status=206, **LATER)],
    "redirect to itself": [redirect("/a", "/a", **LATER)],
    "empty record": [record("response", "/a", Content_Type="application/http", **LATER)],
    "no body archived": [response("/a", WARC_Truncated="length", **LATER)],
    "HEAD before": [request("/a", "HEAD"), response("/a", **LATER)],
    "OPTIONS after": [response("/a", **LATER), request("/a", "OPTIONS")],
    "POST that names it": [
        response("/a", NEW, **LATER),
        request("/x"),
        request("/a", "POST", WARC_Concurrent_To="<urn:r>"),
    ],
    "POST that it names": [
        request("/a", "POST", WARC_Record_ID="<urn:q>"),
        request("/x"),
        response("/a", NEW, WARC_Concurrent_To="<urn:q>", **LATER),
    ],
    "POST that it names, later": [
        response("/a", NEW, WARC_Concurrent_To="<urn:q>", **LATER),
        request("/x"),
        request("/a", "POST", WARC_Record_ID="<urn:q>"),
    ],
}


@pytest.mark.parametrize("later", NO_REPLACEMENTS)
def test_a_later_reply_that_is_not_the_page_leaves_it(load, later):
    assert load([request("/a"), ORIGINAL, *NO_REPLACEMENTS[later]]).pages == {"/a": OLD}


def test_a_post_does_not_claim_the_reply_before_it(load):
    post = request("/a", "POST", WARC_Record_ID="<urn:q>")
    reply = response("/a", NEW, WARC_Concurrent_To="<urn:q>", **LATER)
    assert load([ORIGINAL, post, reply]).pages == {"/a": OLD}


HOSTS = [
    page("http://www.one.example/"),
    page("https://one.example/docs/a"),
    page("https://www.one.example/docs/b"),
    page("https://www.one.example/c"),
    page("http://two.example/"),
    page("http://two.example:8080/"),
    page("http://three.example:8080/"),
    redirect("http://short.example/", "https://one.example/docs/a"),
    response("http://cdn.example/a.css", b"p {}", "Content-Type: text/css"),
]


def test_each_host_with_a_page_is_a_site(load):
    found = load(HOSTS)
    assert {name: site.scope.prefix for name, site in found.sites.items()} == {
        "one.example": "https://www.one.example/",
        "two.example": "http://two.example/",
        "two.example:8080": "http://two.example:8080/",
        "three.example": "http://three.example:8080/",
    }
    assert found.skipped == {"on a host with no page": 2}
    redirects = [site.redirects_elsewhere for site in found.sites.values()]
    assert list(redirects[0]) == ["http://short.example/"]
    assert all(each is redirects[0] for each in redirects)


@pytest.mark.parametrize(
    ("options", "pages"),
    [
        ({"root": "https://one.example/c"}, 4),
        ({"root": "http://short.example"}, 4),
        ({"scope": "http://one.example/docs/"}, 2),
    ],
)
def test_a_root_or_a_scope_keeps_one_site(load, options, pages):
    found = load(HOSTS, site="mine", **options)
    assert (list(found.sites), len(found.pages)) == (["mine"], pages)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"site": "mine"}, "--site names one site, and the source holds 4"),
        ({"root": "docs/a"}, "Keep one with --root URL"),
        ({"root": "http://cdn.example/"}, "no page at http://cdn.example/"),
        ({"scope": "http://one.example/none/"}, "no page under http://one.example/none/"),
    ],
)
def test_a_choice_that_fits_no_one_site_lists_them(load, options, words):
    with pytest.raises(SourceError, match=words) as caught:
        load(HOSTS, **options)
    assert "4 pages under https://www.one.example/" in str(caught.value)


def test_no_page_at_all_says_what_was_found(load):
    with pytest.raises(SourceError, match=r"2 records \(HTTP 403: 1; conversion record: 1\)"):
        load([response("/", status=403), record("conversion", "/", b"text")])


@pytest.mark.parametrize(
    ("listed", "start"),
    [
        ([{"url": f"{SITE}/a"}, {"url": f"{SITE}/old", "seed": True}], f"{SITE}/b"),
        ([{"url": f"{SITE}/gone"}, {"url": 5}, [], {"url": f"{SITE}/a#top"}], f"{SITE}/a"),
        ([{"url": f"{SITE}/a"}, {"url": SITE}], f"{SITE}/"),
        ([], None),
    ],
)
def test_a_wacz_tells_where_the_crawl_began(load, listed, start):
    records = [page("/"), page("/a"), page("/b"), redirect("/old", "/b")]
    assert load(wacz(records, listed)).sites["example.org"].start_url == start


OUR_CRAWL = [
    warc_fields(
        "warcinfo",
        None,
        logosdb_site="manual",
        logosdb_scope=f"{SITE}/docs/",
        logosdb_start_url=f"{SITE}/docs/start",
        logosdb_complete="false",
    ),
    page("/robots.txt"),
    page("/docs/start"),
    warc_fields("metadata", "/docs/start", logosdb_in_sitemap="true"),
    warc_fields("metadata", "/docs/far", logosdb_unvisited="too deep", logosdb_in_sitemap="true"),
    response("/docs/film", b"", "Content-Type: video/mp4", WARC_Truncated="length"),
]


def test_our_own_crawl_keeps_what_it_knew(load):
    found = load(OUR_CRAWL)
    site = found.sites["manual"]
    assert (site.scope.prefix, site.start_url) == (f"{SITE}/docs/", f"{SITE}/docs/start")
    assert (site.complete, found.warnings) == (False, [])
    assert [(each.kind, each.reason, each.in_sitemap) for each in site.documents] == [
        ("unvisited", "too deep", True),
        ("resource", None, False),
        ("page", None, True),
    ]


def test_our_own_crawl_does_not_narrow_another_of_its_host(load):
    found = load(OUR_CRAWL, [page("/blog/")])
    assert found.sites["example.org"].scope.prefix == f"{SITE}/"
    assert {"/blog/", "/docs/start"} <= set(found.pages)
