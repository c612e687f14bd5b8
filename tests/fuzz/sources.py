"""Archives, replies, mirrors and sitemaps."""

import gzip
import os
import re
import struct
import zipfile
import zlib
from contextlib import suppress

import brotli
import zstandard

import logosdb
from logosdb.progress import no_progress
from logosdb.sources.content_codings import BodyDecoder
from logosdb.sources.crawl.sitemaps import Listing, _take_entries
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Kind
from logosdb.sources.folder import read_folder
from logosdb.sources.options import SourceOptions
from logosdb.urls import Scope
from tests.fuzz.target import Target, words
from tests.sources.archive import records as b

PAGE = b.html("Home", "a.html", "/b?x=1#top", "https://example.net/")
URL_WORDS = "http://|https://|//|www.|:8080|:0|[::1]|%2F|%00|%ff|\xff|../|?|#|@|\\|xn--|\xc3\xa9| "


def sometimes_ingest(data, source, folder, one_in):
    """What a reader lets through must also be storable. That is too slow to try each time."""
    if zlib.crc32(data) % one_in == 0:
        with logosdb.open(folder / "fuzz.db") as db:
            summary = db.ingest(source, dom="none").summary
            assert db.stats()["pages"] == sum(site["pages"] for site in summary["sites"])


PACKINGS = (
    b.plain,
    b.gzipped,
    b.gzipped_whole,
    b.wacz,
    lambda records: b.wacz(records, method=zipfile.ZIP_DEFLATED),
)


def read_archive(data, folder):
    """The first byte chooses a packing, so that damage also gets inside the checksums."""
    pack = PACKINGS[sum(data[:1]) % len(PACKINGS)]
    (file,) = b.write(folder, pack(re.split(rb"(?<=\n)(?=WARC/1)", data[1:])))
    b.read([file])
    sometimes_ingest(data, file, folder, 64)


def archives():
    same = {"WARC_Payload_Digest": b.digest(PAGE)}
    records = [
        b.warc_fields("warcinfo", None, logosdb_scope=f"{b.SITE}/", logosdb_site="s"),
        b.request("/", WARC_Concurrent_To="<urn:1>"),
        b.response("/", PAGE, WARC_Record_ID="<urn:1>", **same),
        b.record("revisit", "/a.html", b.http(304), WARC_Refers_To="<urn:1>", **same),
        b.redirect("/b?x=1", "/"),
        b.warc_fields("metadata", "/c", logosdb_unvisited="too deep"),
        b.record("resource", "/d", PAGE, Content_Type="text/html", WARC_Truncated="length"),
    ]
    arc = [b.ARC_HEADER, b.arc_record(f"{b.SITE}/", b.http(200, b.HTML) + PAGE)]
    seeded = b.wacz(records[2:3], [{"url": f"{b.SITE}/", "seed": True}])
    files = [pack(each) for pack in PACKINGS for each in (records, arc)]
    files += [seeded, b.zipped({"inner.wacz": seeded})]
    return [b"\0" + file for file in files] + [bytes([n]) + files[0] for n in range(1, 5)]


def read_reply(data, folder):
    """Whatever one reply holds, the next record is still read."""
    records = [b.record("response", "/a", data), b.page("/")]
    (file,) = b.write(folder, records)
    pages = b.read([file]).pages
    assert pages["/"] == b.html("/")
    sometimes_ingest(data, file, folder, 64)


def replies():
    chunks = b"5;x=y\r\n" + PAGE[:5] + b"\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE) - 5, PAGE[5:])
    return [
        b.http(200, f"{b.HTML};", ' charset="koi8-r"', "Transfer-Encoding: chunked") + chunks,
        b.http(100) + b.http(200, b.HTML, "Content-Encoding: gzip") + gzip.compress(PAGE, mtime=0),
        b.http(206, b.HTML, "Content-Range: bytes 0-9/10") + PAGE,
        b.http(302, "Location: http://u:p@example.org/é#x"),
        b.http(404, "Content-Type: application/xhtml+xml") + PAGE,
        PAGE,
    ]


CODINGS = {
    "gzip": lambda body: gzip.compress(body, mtime=0),
    "deflate": zlib.compress,
    "x-deflate": lambda body: zlib.compress(body, wbits=-15),
    "br": lambda body: brotli.compress(body, quality=2),
    "zstd": zstandard.compress,
    "gzip, br": lambda body: brotli.compress(gzip.compress(body, mtime=0), quality=2),
}
LIMIT = 500_000


def decoded(coding, body, step):
    decoder = BodyDecoder(coding, LIMIT)
    pieces = [decoder.feed(body[start : start + step]) for start in range(0, len(body), step)]
    return b"".join([*pieces, decoder.finish()]), decoder


def read_coding(data, _):
    coding = list(CODINGS)[sum(data[:1]) % len(CODINGS)]
    body, step = data[2:], 1 + sum(data[1:2]) + len(data) // 20
    whole, decoder = decoded(coding, body, len(data) + 1)
    assert len(whole) <= LIMIT
    if not (decoder.damage or decoder.too_large):
        pieces, other = decoded(coding, body, step)
        assert other.damage or pieces == whole
    again, decoder = decoded(coding, CODINGS[coding](PAGE + body), step)
    assert (again, decoder.damage) == (PAGE + body, None)


def coded_bodies():
    return [
        bytes([number, 9]) + pack(PAGE * times) * members
        for number, pack in enumerate(CODINGS.values())
        for times, members in ((1, 1), (40, 2))
    ]


def read_mirror(data, folder):
    """Each `==name` line begins a file, and each `==@url` line an entry of HTTrack's cache."""
    top = folder / "mirror"
    top.mkdir()
    for part in data.split(b"\n==")[:50]:
        name, _, content = part.partition(b"\n")
        if name.startswith(b"@"):
            url, head = name[1:][:9999], content[:9999]
            content = struct.pack("<4s14xI4xHH", b"PK\3\4", 0, len(url), len(head)) + url + head
            name = b"hts-cache/new.zip"
        steps = [os.fsdecode(step) for step in name.split(b"/") if step.strip(b".")]
        with suppress(OSError, ValueError):  # no name that a file can have
            file = top.joinpath(*steps[:20])
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as stream:
                stream.write(content)
    for given in [top, *sorted(each for each in top.iterdir() if each.is_dir())[:1]]:
        reading = read_folder(given, SourceOptions(), no_progress)
        documents = [document for site in reading.sites for document in site.documents]
        assert reading.seen == len(documents) + sum(reading.skipped.counts.values())
    sometimes_ingest(data, top, folder, 4)


WGET = b"""www.example.org/index.html
<link rel=canonical href="https://www.example.org/"><a href="a.php%3Fx=1.html">a</a>
<a href="../example.org:8080/docs/index.html">b</a><a href="http://www.example.org/gone">c</a>
==www.example.org/a.php?x=1.html
<base href=""><a href="index.html#top">home</a>
==www.example.org/index.html.orig
<a href="/a.php?x=1">a</a>
==www.example.org/robots.txt
User-agent: *
Disallow: /gone
==example.org:8080/docs/index.html
<a href="/docs/b@x=1">b</a>
==wget-log
"""
HTTRACK = b"""hts-log.txt
==@https://example.org/
X-StatusCode: 200
Content-Type: text/html
X-Charset: utf-8
X-Save: example.org/index.html
==@example.org/old?x=1
X-StatusCode: 301
Location: /
==@example.org/gone
X-StatusCode: 404
==index.html
<!-- Mirror and index made by HTTrack Website Copier/3 --><a href="example.org/index.html">s</a>
==example.org/index.html
<html><!-- Mirrored from example.org/ by HTTrack Website Copier/3 --><a href="moved.html">a</a>
<a href="gone.html">b</a><a href="../external.html?link=http://example.net/">c</a>
==example.org/b.html
<html><!-- Mirrored from example.org/b.php?x=1 by HTTrack Website Copier/3 --><a href="/">a</a>
==example.org/moved.html
<!-- Created by HTTrack Website Copier/3 --><META CONTENT="0; URL=b.html"><TITLE>Page has moved
"""


def read_sitemap(data, _):
    listing, scope = Listing(), Scope(f"{b.SITE}/")
    visit = Visit(f"{b.SITE}/sitemap.xml", Kind.RESOURCE)
    _take_entries(visit, data, scope, listing)
    assert listing.read or visit.reason
    assert all(url in scope and "#" not in url for url in listing.urls)


def sitemaps():
    urlset = (
        '<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        "<url><loc>/a?b&c</loc></url><url><loc><![CDATA[/d&e]]></loc></url></urlset>"
    )
    return [
        urlset.encode(),
        urlset.encode("utf-16"),
        b'<!DOCTYPE x [<!ENTITY e "/s">]><sitemapindex><sitemap><loc>&e;</loc></sitemap>',
        b'<feed><!--x--><entry><link rel="alternate" href="/a"/></entry></feed>',
        b"<rss><channel><item><link>https://example.org/a#b</link></item></channel></rss>",
        b"\xef\xbb\xbfhttps://example.org/a\r\nhttp://u:p@example.org/b\n",
    ]


HTTP_WORDS = (
    "\r\n|\r\n\r\n|HTTP/1.1 200 |Content-Type: |Location: |Content-Encoding: |chunked|br|charset="
    "|99999999999999999999|ffffffffffffffff|-1|\xc2\xb2|"
)
WARC_WORDS = "WARC/1.0\r\n|Content-Length: |revisit|WARC-Date: |PK\3\4|PK\1\2|\x1f\x8b\x08|"
MIRROR_WORDS = "\n==|\n==@|/|.html|.1|.orig|+80|_80|index|http/|web/|<a href=|X-Save: |"
XML_WORDS = "<|>|</|&|<![CDATA[|]]>|<!--|<?x?>|<url>|<loc>|x:| encoding='utf-16'|&#0;|"

TARGETS = {
    "archives": Target(read_archive, archives, words(WARC_WORDS + HTTP_WORDS + URL_WORDS)),
    "headers": Target(read_reply, replies, words(HTTP_WORDS + URL_WORDS)),
    "codings": Target(read_coding, coded_bodies, words("\x1f\x8b\x08|\x28\xb5\x2f\xfd|\0|<html>")),
    "wget": Target(read_mirror, lambda: [WGET], words(MIRROR_WORDS + URL_WORDS)),
    "httrack": Target(
        read_mirror,
        lambda: [HTTRACK, b"backblue.gif" + HTTRACK[HTTRACK.index(b"\n==index") :]],
        words(MIRROR_WORDS + URL_WORDS),
    ),
    "sitemaps": Target(read_sitemap, sitemaps, words(XML_WORDS + URL_WORDS)),
}
