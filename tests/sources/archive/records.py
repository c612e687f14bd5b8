"""Archives written byte by byte, so that tests can get any part of them wrong."""

import base64
import gzip
import hashlib
import io
import json
import zipfile
from types import SimpleNamespace

from logosdb.progress import no_progress
from logosdb.sources.archive import read_archives
from logosdb.sources.documents import Kind
from logosdb.sources.options import SourceOptions

SITE = "https://example.org"
HTML = "Content-Type: text/html"


def html(title, *links):
    anchors = "".join(f'<a href="{link}">{link}</a>' for link in links)
    return f"<!doctype html><title>{title}</title>{anchors}".encode()


def digest(body):
    return "sha1:" + base64.b32encode(hashlib.sha1(body).digest()).decode()


def http(status=200, *headers):
    return "".join(f"{line}\r\n" for line in (f"HTTP/1.1 {status} X", *headers, "")).encode()


def header(kind, url, length, day=1, version="1.0", **fields):
    lines = [f"WARC/{version}", f"WARC-Type: {kind}"]
    if url:
        lines.append(f"WARC-Target-URI: {SITE + url if url.startswith('/') else url}")
    fields.setdefault("WARC_Date", f"2020-01-{day:02}T00:00:00Z")
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in fields.items()]
    text = "\r\n".join([*lines, f"Content-Length: {length}", "", ""])
    return text.encode("utf-8", "surrogateescape")


def record(kind, url, block=b"", **fields):
    return header(kind, url, len(block), **fields) + block + b"\r\n\r\n"


def response(url, body=b"", *headers, status=200, **fields):
    return record("response", url, http(status, *(headers or [HTML])) + body, **fields)


def page(url, *links, title=None, **fields):
    return response(url, html(title or url, *links), **fields)


def redirect(url, location, **fields):
    return response(url, b"", f"Location: {location}", status=301, **fields)


def request(url, method="GET", **fields):
    return record("request", url, f"{method} / HTTP/1.1\r\n\r\n".encode(), **fields)


def warc_fields(kind, url, **fields):
    block = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return record(kind, url, block.encode(), Content_Type="application/warc-fields")


def arc_record(url, block, media_type="text/html", middle=""):
    line = f"{url} 192.0.2.1 20080430204825 {media_type} {middle}{len(block)}\n"
    return line.encode() + block + b"\n"


ARC_HEADER = arc_record(
    "filedesc://a.arc", b"1 0 Test\nURL IP-address Archive-date\n", "text/plain"
)


def plain(records):
    return b"".join(records)


def gzipped(records):
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def gzipped_whole(records):
    return gzip.compress(plain(records), mtime=0)


def zipped(members, method=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def wacz(records, pages=(), method=zipfile.ZIP_STORED):
    lines = "\n".join(map(json.dumps, [{"format": "json-pages-1.0"}, *pages]))
    members = {"archive/data.warc.gz": gzipped(records), "pages/pages.jsonl": lines}
    return zipped({**members, "datapackage.json": "{}"}, method)


def write(folder, *contents):
    paths = [folder / f"{number}.warc" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else plain(content))
    return paths


def read(paths, **options):
    """What the files give, having checked that every record is accounted for."""
    with read_archives(paths, SourceOptions(**options), no_progress) as reading:
        documents = [document for site in reading.sites for document in site.documents]
        assert reading.seen == len(documents) + sum(reading.skipped.counts.values())
        by_url = {document.url.removeprefix(SITE): document for document in documents}
        assert len(by_url) == len(documents)
        return SimpleNamespace(
            documents=by_url,
            pages={url: each.read() for url, each in by_url.items() if each.kind is Kind.PAGE},
            sites={site.name: site for site in reading.sites},
            complete=all(site.complete for site in reading.sites),
            skipped=reading.skipped.counts,
            warnings=reading.warnings,
            seen=reading.seen,
        )
