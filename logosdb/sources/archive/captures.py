"""What one record says of one URL."""

import base64
import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Literal, NamedTuple

from logosdb.dom.limits import TOO_LARGE
from logosdb.dom.link_headers import LINK_HEADERS, Headers
from logosdb.dom.signatures import HEAD_BYTES, is_html
from logosdb.sources.archive.bodies import Body, Payload, stated_length
from logosdb.sources.archive.headers import HttpHead, read_http_head
from logosdb.sources.archive.limits import Budget
from logosdb.sources.archive.records import Record
from logosdb.sources.content_codings import BodyDecoder
from logosdb.sources.documents import REDIRECTS, UNFOLLOWED, WHOLE_REPLIES
from logosdb.sources.page_files import media_type_of
from logosdb.sources.recorded import Fields, target_url
from logosdb.spool import Spool
from logosdb.urls import resolve

NO_DATE = datetime.min.replace(tzinfo=UTC)

Wanted = Literal["pages", "for scripts", "files"]
"""Which bodies are kept: HTML; all that a script may ask for; or images, styles and fonts."""

_RANGE = re.compile(r"bytes +(\d{1,18})-(\d{1,18})/(\d{1,18})", re.IGNORECASE)
_SUBRESOURCES = (
    *("xhr", "fetch", "eventsource", "websocket", "ping", "preflight", "cspviolationreport"),
    *("image", "media", "font", "script", "stylesheet", "texttrack", "manifest"),
)
_ID_BRACKETS = "<> \t"


@dataclass(slots=True)
class Capture:
    """A response, resource or revisit record of a web URL."""

    url: str
    date: datetime
    record_id: str | None
    digest: str | None
    status: int | None = None
    """None only for a revisit that has no HTTP head."""
    content_type: str | None = None
    location: str | None = None
    body: Body | None = None
    """Kept where it is HTML, or is read for a browser."""
    size: int | None = None
    """Of a body that is no page's."""
    stylesheet: Body | None = None
    refusal: str | None = None
    """Why HTML was not kept."""
    flaw: str | None = None
    """How the body falls short. Ends the sentence "the page ..."."""
    headers: Headers = ()
    """Those that bear on links."""
    span: "Span | None" = None
    """For a body that is cut short, or is a range."""
    is_subresource: bool = False
    """Whether a page asked for it, as a script does, and no visitor went to it."""
    revisit: "Reference | None" = None
    concurrent: Sequence[str] = ()
    """The records that it names as made with it."""
    method: str = "GET"
    number: int = 0
    """Its place in the collection, which settles a tie of dates."""
    file: str = ""
    place: str = ""

    @property
    def is_whole(self) -> bool:
        """Whether the reply is the thing itself: no error, redirect or range of it."""
        has_text = self.body is not None and self.body.size > 0
        return self.status in WHOLE_REPLIES or (self.status in UNFOLLOWED and has_text)

    @property
    def may_be_html(self) -> bool:
        """By its media type. Only the body can tell for certain."""
        return is_html(self.content_type, b"<html>")


class Span(NamedTuple):
    """Where a body belongs in the whole."""

    start: int
    total: int
    version: tuple[str | None, str | None]


@dataclass(frozen=True, slots=True)
class Reference:
    """How a revisit names its original, apart from the digest."""

    record_id: str | None
    url: str | None
    date: datetime | None
    not_modified: bool


def record_ids(text: str | None) -> list[str]:
    return [name for part in (text or "").split(",") if (name := part.strip(_ID_BRACKETS))]


def parse_date(text: str | None) -> datetime | None:
    """A WARC date of any precision, or the digits of an ARC date."""
    text = (text or "").strip()
    if text.isdigit() and len(text) >= 12:
        text = f"{text[:8]}T{text[8:14]}"
    elif len(text) in (4, 7):
        text += "-01-01"[len(text) - 4 :]
    try:
        date = datetime.fromisoformat(text)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def normal_digest(text: str | None) -> str | None:
    """One spelling for a digest that tools write in base 16 or base 32."""
    algorithm, _, value = (text or "").rpartition(":")
    if len(value) in (40, 64):
        with suppress(ValueError):
            value = base64.b32encode(bytes.fromhex(value)).decode()
    algorithm = algorithm.lower().replace("-", "") or "sha1"
    return f"{algorithm}:{value.upper().rstrip('=')}" if value else None


def _is_wanted(capture: Capture, wanted: Wanted) -> bool:
    if wanted == "files":
        return bool(media_type_of(capture.url, capture.content_type))
    return capture.may_be_html if wanted == "pages" else not _is_media(capture)


def read_capture(
    record: Record, url: str, spool: Spool, budget: Budget, wanted: Wanted = "pages"
) -> Capture:
    fields = record.fields
    kind = fields["warc-type"].lower()
    capture = Capture(
        url,
        parse_date(fields.get("warc-date")) or NO_DATE,
        next(iter(record_ids(fields.get("warc-record-id"))), None),
        normal_digest(fields.get("warc-payload-digest")),
        concurrent=tuple(record_ids(fields.get("warc-concurrent-to"))),
        is_subresource=fields.get("warc-resource-type", "").lower() in _SUBRESOURCES,
        place=record.place,
    )
    head = None if kind == "resource" else read_http_head(record.block)
    if kind == "revisit":
        capture.revisit = _reference(fields, head)
    elif head is None:
        content_type = fields.get("content-type", "")
        own_type = not content_type.lower().startswith("application/http")
        if own_type or record.block.peek(1):
            head = HttpHead(200, {"content-type": content_type} if own_type else {})
    if head:
        _note_head(capture, head)
        is_wanted = _is_wanted(capture, wanted)
        redirects = head.status in REDIRECTS and head.fields.get("location")
        if not capture.revisit and not redirects and is_wanted:
            _keep_body(capture, record, head.fields, spool, budget, wanted != "pages")
        if not capture.revisit and not capture.body and capture.status in WHOLE_REPLIES:
            _note_file(capture, record, head.fields, spool, budget, is_wanted)
    return capture


def _reference(fields: Fields, head: HttpHead | None) -> Reference:
    return Reference(
        next(iter(record_ids(fields.get("warc-refers-to"))), None),
        target_url(fields.get("warc-refers-to-target-uri")),
        parse_date(fields.get("warc-refers-to-date")),
        "server-not-modified" in fields.get("warc-profile", "")
        or (head is not None and head.status == 304),
    )


def _note_head(capture: Capture, head: HttpHead) -> None:
    capture.status = head.status
    capture.content_type = sys.intern(head.fields.get("content-type", "")) or None
    capture.headers = tuple(
        (name, line) for name in LINK_HEADERS for line in head.fields.get(name, "").splitlines()
    )
    if head.status == 206:
        span = _RANGE.match(head.fields.get("content-range", ""))
        if span and (int(span[1]), int(span[2]) + 1) == (0, int(span[3])):
            capture.status = 200
        elif span and not head.fields.get("content-encoding"):
            capture.span = Span(int(span[1]), int(span[3]), _version(head.fields))
    elif head.status in REDIRECTS and head.fields.get("location"):
        capture.location = resolve(head.fields["location"], capture.url)


def _version(http: Fields) -> tuple[str | None, str | None]:
    return http.get("etag"), http.get("last-modified")


def _is_media(capture: Capture) -> bool:
    return (capture.content_type or "").lower().startswith(("image/", "video/", "audio/", "font/"))


def _note_file(
    capture: Capture, record: Record, http: Fields, spool: Spool, budget: Budget, is_begun: bool
) -> None:
    """Its size, and a stylesheet's text, which names further files."""
    if "warc-truncated" in record.fields:
        length = http.get("x-archive-orig-content-length") or http.get("content-length", "")
        capture.size = stated_length(http | {"content-length": length})
        return
    capture.size = stated_length(http)
    is_stylesheet = (capture.content_type or "").lower().startswith("text/css")
    if is_begun or (capture.size is not None and not is_stylesheet):
        return
    decoder = BodyDecoder(f"{http.get('content-encoding', '')},{http.get('transfer-encoding', '')}")
    start, size = spool.size, 0
    for piece in chain(map(decoder.feed, Payload(record.block, http, budget)), _end_of(decoder)):
        size += len(piece)
        if is_stylesheet:
            spool.write(piece)
        if decoder.too_large:
            break
    budget.spend(decoder.expanded)
    if not (decoder.too_large or decoder.damage):
        capture.size = size
        capture.stylesheet = Body(spool, start, size) if is_stylesheet else None


def _end_of(decoder: BodyDecoder) -> Iterator[bytes]:
    yield decoder.finish()


def _keep_body(
    capture: Capture, record: Record, http: Fields, spool: Spool, budget: Budget, any_type: bool
) -> None:
    transfer = http.get("transfer-encoding", "")
    payload = Payload(record.block, http, budget)
    decoder = BodyDecoder(f"{http.get('content-encoding', '')},{transfer}")
    # ARC records have no digest, and revisits refer to them by one all the same.
    digest = hashlib.sha1(usedforsecurity=False)

    def decoded() -> Iterator[bytes]:
        for piece in payload:
            if not capture.digest:
                digest.update(piece)
            yield decoder.feed(piece)
            if decoder.too_large:
                return
        yield decoder.finish()

    body = _spooled(decoded(), capture.content_type, spool, any_type)
    budget.spend(decoder.expanded)
    truncated = "warc-truncated" in record.fields or "warc-segment-number" in record.fields
    truncated |= payload.cut_off
    if decoder.too_large:
        capture.refusal = TOO_LARGE
        capture.flaw = f"is {TOO_LARGE} when decoded, and is refused"
    elif body and not body.size and (truncated or decoder.damage):
        capture.refusal = decoder.damage or "body was not archived"
        capture.flaw = decoder.damage and f"cannot be read: its {decoder.damage}"
    elif body:
        capture.body = body
        capture.digest = capture.digest or normal_digest(digest.hexdigest())
        if truncated:
            capture.flaw = "was archived only in part"
            if capture.status == 200 and (total := stated_length(http)):
                capture.span = Span(0, total, _version(http))
        elif decoder.damage:
            capture.flaw = f"is read as far as it goes: its {decoder.damage}"
    if body and not capture.body:
        spool.size = body.start


def _spooled(
    pieces: Iterator[bytes], content_type: str | None, spool: Spool, any_type: bool
) -> Body | None:
    head = b""
    for piece in pieces:
        head += piece
        if len(head) >= HEAD_BYTES:
            break
    if not (any_type or is_html(content_type, head[:HEAD_BYTES])):
        return None
    start = spool.size
    spool.write(head)
    for piece in pieces:
        spool.write(piece)
    return Body(spool, start, spool.size - start)
