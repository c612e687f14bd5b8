"""A crawl as a WARC file, with what it takes to ingest the same site from it."""

import os
import stat
from collections.abc import Iterable
from http.client import responses
from io import BytesIO
from os import PathLike
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from logosdb.dom.link_headers import LINK_HEADERS
from logosdb.files import whole_file
from logosdb.progress import Progress
from logosdb.sources.crawl.client import USER_AGENT
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Kind, SiteSource
from logosdb.sources.replies import headers_named

# Bodies are kept decoded, and these describe them as they were sent.
_OF_THE_TRANSFER = ("content-encoding", "transfer-encoding", "content-length")


def write_warc(
    path: str | PathLike[str],
    site: SiteSource,
    visits: Iterable[Visit],
    journal: Journal,
    progress: Progress,
    *,
    is_private: bool,
    files: Iterable[tuple[Visit, bytes]] = (),
) -> None:
    """A page that could not be read is written as the site has it: its copy from before."""
    copies = {document.url: document for document in site.documents if document.stale_reason}
    urls = {*site.redirects_elsewhere, *site.files_elsewhere, *(it.url for it in site.documents)}
    urls -= {*copies}
    replies = [visit for visit in visits if visit.kind is not Kind.UNVISITED and visit.url in urls]
    name = Path(path).name
    with whole_file(path) as stream:
        if is_private and stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            for file in (Path(stream.name), Path(path)):  # the draft takes the old file's mode
                if file.is_file():
                    file.chmod(0o600)
        writer = WARCWriter(stream, gzip=name.lower().endswith(".gz"), warc_version="1.1")
        writer.write_record(writer.create_warcinfo_record(_one_line(name), _warcinfo(site)))
        for done, visit in enumerate(replies, 1):
            _write_response(writer, visit, journal.body(visit.url))
            progress("Writing the WARC", done, len(replies))
        for visit, body in files:
            _write_response(writer, visit, body, is_file=True)
        for url, copy in copies.items():
            if "#" in url or not (read := copy.served or copy.read):
                continue
            headers = [("Content-Type", copy.content_type or "text/html")]
            headers += headers_named(LINK_HEADERS, copy.headers)
            visit = Visit(url, Kind.PAGE, status=copy.status, headers=headers)
            visit.fetched_at = copy.fetched_at
            _write_response(writer, visit, read())
        for document in site.documents:
            fields = ""
            if document.kind is Kind.UNVISITED:
                fields += f"logosdb-unvisited: {document.reason}\r\n"
            if document.in_sitemap:
                fields += "logosdb-in-sitemap: true\r\n"
            if payload := fields.encode():
                record = (document.url, "metadata", BytesIO(payload), len(payload))
                writer.write_record(writer.create_warc_record(*record))


def _warcinfo(site: SiteSource) -> dict[str, str | None]:
    return {
        "software": USER_AGENT,
        "format": "WARC File Format 1.1",
        "robots": "obey",
        "logosdb-site": _one_line(site.name),
        "logosdb-scope": site.scope.prefix,
        "logosdb-start-url": site.start_url,
        "logosdb-complete": "true" if site.complete else "false",
    }


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).encode(errors="replace").decode()


def _write_response(writer: WARCWriter, visit: Visit, body: bytes, is_file: bool = False) -> None:
    headers = [
        (f"X-Archive-Orig-{name}" if name.lower() in _OF_THE_TRANSFER else name, value)
        for name, value in visit.headers
    ]
    headers.append(("Content-Length", str(len(body))))
    status_line = f"{visit.status} {responses.get(visit.status or 0, 'Unknown')}"
    fields = {"WARC-Date": visit.fetched_at}
    if is_file:
        fields["WARC-Resource-Type"] = "fetch"  # so that it is no page, even if it is HTML
    elif visit.kind is not Kind.PAGE and visit.header("content-length") != str(len(body)):
        fields["WARC-Truncated"] = "unspecified"
    record = writer.create_warc_record(
        visit.url,
        "response",
        BytesIO(body),
        len(body),
        warc_headers_dict=fields,
        http_headers=StatusAndHeaders(status_line, headers, protocol="HTTP/1.1"),
    )
    writer.write_record(record)
