"""One capture for each URL: revisits take their originals' bodies, and the latest is chosen."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import datetime

from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.skips import Skips
from logosdb.sources.archive.bodies import Body
from logosdb.sources.archive.captures import NO_DATE, Capture, Reference
from logosdb.sources.documents import Document, Kind
from logosdb.sources.replies import KeptReply
from logosdb.urls import UrlKeys, without_fragment

NO_ORIGINAL = "revisit whose original is in none of the files"
SUBRESOURCE = "loaded by a page, and not visited"
SUPERSEDED = "another capture of the URL is used"


def resolved(captures: list[Capture]) -> list[Capture]:
    """In the order of their dates. An original serves its revisits, however much later."""
    captures = sorted(captures, key=lambda capture: (capture.date, capture.number))
    _join_ranges(captures)
    _resolve_revisits(captures)
    return captures


def is_page(capture: Capture) -> bool:
    return not _why_useless(capture) and _kind(capture)[0] is Kind.PAGE


def latest_captures(captures: list[Capture], skipped: Skips) -> dict[str, Capture]:
    """Of `resolved` captures. Each is either returned or counted in `skipped`."""
    chosen: dict[str, Capture] = {}
    for capture in captures:
        if reason := _why_useless(capture):
            skipped.add(reason, capture.url)
            continue
        if earlier := chosen.get(capture.url):
            skipped.add(SUPERSEDED, capture.url)
        if not earlier or _worth(capture) >= _worth(earlier):
            chosen[capture.url] = capture
    return chosen


def share_latest_bodies(chosen: dict[str, Capture], keys: UrlKeys) -> None:
    """URLs that are one page, such as its `http` and `https`, all take its latest capture."""
    pages = [(keys(url), each) for url, each in chosen.items() if _kind(each)[0] is Kind.PAGE]
    pages.sort(key=lambda page: (_worth(page[1]), page[1].date, page[1].number))
    latest = dict(pages)
    for key, capture in pages:
        if latest[key] is not capture:
            chosen[capture.url] = replace(latest[key], url=capture.url)


def _why_useless(capture: Capture) -> str | None:
    if capture.method != "GET":
        return f"reply to {capture.method}, not to GET"
    if capture.revisit and (
        capture.status in (None, 304) or (capture.is_whole and capture.may_be_html)
    ):
        return NO_ORIGINAL
    if capture.status is None or capture.status < 200:
        return "no reply in the record"
    return "304 reply, which has no body" if capture.status == 304 else None


def _worth(capture: Capture) -> int:
    """A later capture gives way only to one that tells more of the URL."""
    to_itself = capture.location and without_fragment(capture.location) == capture.url
    if to_itself or capture.status == 206 or capture.refusal:
        return 0
    is_cut = bool(capture.flaw and capture.is_whole)
    return (2 if capture.is_subresource else 4) - is_cut


def _join_ranges(captures: list[Capture]) -> None:
    """Where a download broke off, wget asks for the rest. That is added to the first capture."""
    begun: dict[str, tuple[Capture, list[Body]]] = {}
    for capture in captures:
        if not (capture.span and capture.body):
            continue
        if capture.span.start == 0:
            begun[capture.url] = capture, [capture.body]
        elif capture.url in begun:
            first, parts = begun[capture.url]
            size = sum(part.size for part in parts)
            if capture.span.start != size or capture.span._replace(start=0) != first.span:
                continue
            parts.append(capture.body)
            if size + capture.body.size == capture.span.total <= MAX_PAGE_BYTES:
                spool = capture.body.spool
                first.body = Body(spool, spool.size, capture.span.total)
                spool.write(b"".join(part.read() for part in parts))
                first.status, first.flaw, first.span = 200, None, None


def _resolve_revisits(captures: list[Capture]) -> None:
    """Fill in each revisit whose original is found, and clear its `revisit`."""
    wanted = {key for c in captures if c.revisit for key in _keys_sought(c, c.revisit)}
    if not wanted:
        return
    originals: dict[Hashable, Capture] = {}

    def offer(capture: Capture) -> None:
        for key in wanted.intersection(_keys_given(capture)):
            if key not in originals or _as_original(capture) >= _as_original(originals[key]):
                originals[key] = capture

    for capture in captures:
        if not capture.revisit:
            offer(capture)
    last_page: dict[str, Capture] = {}
    for capture in captures:
        if reference := capture.revisit:
            found = (originals.get(key) for key in _keys_sought(capture, reference))
            original = next(filter(None, found), None)
            if (
                not original
                and reference.not_modified
                and not (reference.record_id or reference.date)
            ):
                original = last_page.get(reference.url or capture.url)
            if original:
                _fill_in(capture, reference, original)
                offer(capture)
        if capture.is_whole and not _why_useless(capture):
            last_page[capture.url] = capture


def _as_original(capture: Capture) -> tuple[bool, bool]:
    return capture.body is not None, not capture.flaw


def _keys_given(capture: Capture) -> Iterator[Hashable]:
    yield capture.record_id
    if capture.status not in (None, 304) and capture.method not in ("HEAD", "OPTIONS"):
        yield capture.url, capture.digest
        yield capture.digest
        yield capture.url, _to_the_second(capture.date)


def _keys_sought(revisit: Capture, reference: Reference) -> Iterator[Hashable]:
    """From the surest way to name an original to the least sure."""
    url = reference.url or revisit.url
    if reference.record_id:
        yield reference.record_id
    if revisit.digest:
        yield url, revisit.digest
        # The digest of a 304 may be that of its own empty body.
        if not reference.not_modified:
            yield revisit.digest
    if reference.date:
        yield url, _to_the_second(reference.date)


def _to_the_second(date: datetime) -> datetime:
    return date.replace(microsecond=0)


def _fill_in(revisit: Capture, reference: Reference, original: Capture) -> None:
    if revisit.status is None or reference.not_modified:
        revisit.status, revisit.location = original.status, original.location
        revisit.content_type = original.content_type
        revisit.headers = revisit.headers or original.headers
    revisit.content_type = revisit.content_type or original.content_type
    if revisit.may_be_html or not original.may_be_html:
        revisit.body, revisit.refusal, revisit.flaw = original.body, original.refusal, original.flaw
    revisit.size, revisit.stylesheet = original.size, original.stylesheet
    revisit.revisit = None


def document_of(capture: Capture, in_sitemap: bool) -> Document:
    kind, reason = _kind(capture)
    date = capture.date.replace(microsecond=0, tzinfo=None)
    reply = KeptReply(capture.url, capture.status or 200, capture.headers)
    body = capture.body if kind is Kind.PAGE else capture.stylesheet
    size = capture.body.size if capture.body else capture.size
    return Document(
        capture.url,
        kind,
        read=body.read if body else None,
        reason=reason,
        size=size if kind is Kind.RESOURCE else None,
        status=capture.status,
        content_type=capture.content_type,
        location=capture.location,
        fetched_at=None if capture.date == NO_DATE else f"{date.isoformat()}Z",
        in_sitemap=in_sitemap,
        replies=(reply,) if capture.headers else (),
    )


def _kind(capture: Capture) -> tuple[Kind, str | None]:
    status = capture.status or 0
    if capture.location:
        return Kind.REDIRECT, None
    if capture.body and capture.is_whole:
        return (Kind.RESOURCE, SUBRESOURCE) if capture.is_subresource else (Kind.PAGE, None)
    if status >= 300:
        return Kind.MISSING, f"HTTP {status}"
    return Kind.RESOURCE, capture.refusal or ("only a range of it" if status == 206 else None)
