"""A new reading of a site beside its stored copy, page by page.

Each stored page was read again, is gone, or could not be read. One that could not be read keeps
its stored copy. Where that is most of them, or most are gone, the reading is refused.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from logosdb.errors import SourceError
from logosdb.ingest.notices import Changes
from logosdb.privacy import is_hidden
from logosdb.sources.crawl.login import is_login_page
from logosdb.sources.documents import SERVER_CODE, Document, Kind, Reading, SiteSource
from logosdb.sources.folder import is_loss, url_of_file
from logosdb.sources.mirror import MirrorSite
from logosdb.sources.replies import unpack_replies
from logosdb.spool import Spool
from logosdb.store.engine import Run
from logosdb.store.graph.details import read_details
from logosdb.store.graph.pages import (
    StoredPage,
    read_pages,
    read_referrers,
    read_replies,
    read_served,
    read_sources,
)
from logosdb.store.graph.sites import StoredSite
from logosdb.urls import UrlKeys, route_of, split_route, without_index_file, without_secrets
from logosdb_schema.hypertext import Page

_GONE = (404, 410)
_MOVED_FOR_GOOD = (301, 308)
_FEWEST_LOST_FILES, _FEWEST_LOST_URLS = 4, 2
_BEST_FIRST = (Kind.PAGE, Kind.REDIRECT, Kind.RESOURCE, Kind.MISSING, Kind.UNVISITED)
_REPLY = ("http_status", "content_type", "fetched_at", "in_sitemap", "unrendered_reason")


class Comparison:
    def __init__(
        self, run: Run, reading: Reading, site: SiteSource, keys: UrlKeys, spool: Spool
    ) -> None:
        self._run, self._reading, self._site = run, reading, site
        self._keys, self._spool = keys, spool
        is_mirror = isinstance(site, MirrorSite)
        self._folder = None if is_mirror else site.base_url
        log = site.mirror.log if isinstance(site, MirrorSite) else []
        self._documents: dict[str, Document] = {}
        for document in sorted([*site.documents, *log], key=lambda d: _BEST_FIRST.index(d.kind)):
            self._documents.setdefault(self._key(document.url), document)
        self._pages: dict[int, StoredPage] = {}
        self._unread: dict[int, str] = {}
        self._unchanged: set[int] = set()
        self._ends: dict[int, Document] = {}
        """By stored page, the page that its URL gives now."""
        self._notices: dict[int, str] = {}
        self._rendered: set[int] = set()

    def keep_unread_pages(self, old: StoredSite, is_excluded: Callable[[str], object]) -> None:
        """Put their stored copies among the site's documents, or raise `SourceError`."""
        wanted = {
            self._key(url): page
            for page in read_pages(self._run, old.id)
            if (url := self._url(page)) in self._site.scope
            and not (is_excluded(url) or self._is_private(page))
        }
        self._pages = {page.id: page for page in wanted.values()}
        details = read_details(self._run, Page, self._pages, ["rendered"])
        self._rendered = {own for own, found in details.items() if found}
        self._compare()
        self._add_pages_not_reached()
        refusal = self._refusal(old)
        # The journal holds what answered in the pages' place, and the next run has to ask again.
        if self._reading.forget and (self._notices or (refusal and not self._unread)):
            self._reading.forget()
        if refusal:
            raise SourceError(refusal)
        if not self._folder:  # a file says what its author wrote
            self._unread |= self._notices
        if self._unread:
            self._keep()

    def stored_copies(self, refused: dict[str, str]) -> Iterator[Document]:
        """For pages that proved to be past a limit, given by URL with the reason."""
        ids = {self._key(self._url(page)): page.id for page in self._pages.values()}
        reasons = {ids[key]: why for url, why in refused.items() if (key := self._key(url)) in ids}
        return self._copies(reasons)

    def _key(self, url: str) -> str:
        return url if self._folder else self._keys(url)

    def _url(self, page: StoredPage) -> str:
        if self._folder:
            route = route_of(page.url)
            return url_of_file(self._folder, page.path.removesuffix(route)) + route
        return without_secrets(page.url) if self._at(page.url) is None else page.url

    def _at(self, url: str) -> Document | None:
        key = self._key(url)
        found = self._documents.get(key)
        return found if found or self._folder else self._documents.get(without_index_file(key))

    def _is_private(self, page: StoredPage) -> bool:
        if self._reading.unit != "files":
            return False
        document = self._at(self._url(page))
        return is_hidden(page.path) or bool(document and document.reason == SERVER_CODE)

    def _compare(self) -> None:
        moved = set()
        for page in self._pages.values():
            if (document := self._at(self._url(page))) is None:
                continue
            end = self._end_of(document)
            if document.kind is Kind.REDIRECT and document.status in (*_MOVED_FOR_GOOD, None):
                moved.add(page.id)
            if is_login_page(document.location or "") and not is_login_page(page.url):
                self._unread[page.id] = "redirects to a login page"
            elif end and end.unrendered_reason and page.id in self._rendered:
                self._unread[page.id] = f"not rendered: {end.unrendered_reason}"
            elif end and end.kind is Kind.PAGE:
                self._ends[page.id] = end
            elif reason := _failure(end) if end else page.id not in moved and "redirects away":
                self._unread[page.id] = reason
        changes = Changes(self._spool)
        for page, source in read_sources(self._run, (self._pages[own] for own in self._ends)):
            read = self._ends[page.id].read
            assert read is not None
            try:
                body = read()
            except OSError as error:
                self._unread[page.id] = f"unreadable ({error.strerror})"
                continue
            if body == source.body:
                self._unchanged.add(page.id)
            else:
                changes.add(page.id, source.body, body, has_moved=page.id in moved)
        self._notices = changes.notices()

    def _end_of(self, document: Document) -> Document | None:
        """Where its redirects end, if the reading tells."""
        passed = set()
        end: Document | None = document
        while end and end.kind is Kind.REDIRECT:
            if end.url in passed or not end.location:
                return None
            passed.add(end.url)
            end = self._at(split_route(end.location)[0])
        return end

    def _add_pages_not_reached(self) -> None:
        """The reading says nothing of a page that lies behind what it could not read."""
        absent = {own for own, page in self._pages.items() if not self._at(self._url(page))}
        if any(document.unrendered_reason for document in self._site.documents):
            self._unread |= dict.fromkeys(absent & self._rendered, "not rendered")
        if self._reading.unit == "files":
            for own in absent:
                if f"{self._pages[own].path}/".startswith(tuple(self._site.unread_folders)):
                    self._unread[own] = "in an unreadable folder"
            return
        leading = {*self._unread, *self._notices}
        if self._reading.unit == "records" and self._site.is_whole:
            leading |= self._unchanged  # a request that failed leaves no record
        targets = read_referrers(self._run, absent) if leading else {}
        waiting = list(leading)
        while waiting:
            for own in targets.pop(waiting.pop(), ()):
                if own not in self._unread:
                    self._unread[own] = "not reached"
                    waiting.append(own)

    def _refusal(self, old: StoredSite) -> str | None:
        failed, before = self._unread | self._notices, len(self._pages)
        kept = f"so the copy of {old.ingested_at} was kept"
        fewest = _FEWEST_LOST_FILES if self._folder else _FEWEST_LOST_URLS
        if self._folder and len(self._notices) < fewest:
            failed = self._unread
        if 2 * len(failed) > before:
            reasons = Counter(failed.values()).most_common(3)
            listed = "; ".join(f"{reason}: {count:,}" for reason, count in reasons)
            return (
                f"{len(failed):,} of the {before:,} pages of {old.name!r} could not be read"
                f" ({listed}), {kept}. Try again later, or use --replace to store what was read."
            )
        read = {self._key(d.url) for d in self._site.documents if d.kind is Kind.PAGE}
        now = len(read) + len(self._unread)
        if read and 2 * now < before and before - now >= fewest:
            return (
                f"{self._reading.source} has {now:,} page(s) where {old.name!r} had {before:,},"
                f" {kept}. If the site has really shrunk, use --replace."
            )
        return None

    def _keep(self) -> None:
        copies = {self._key(copy.url): copy for copy in self._copies(self._unread)}
        reasons = {key: copy.stale_reason for key, copy in copies.items()}
        # Such as `/maintenance`, which only the pages that failed lead to.
        stored = {self._key(self._url(page)) for page in self._pages.values()}
        for own in self._notices.keys() & self._unread.keys():
            if (key := self._key(self._ends[own].url)) not in stored:
                reasons[key] = "a notice in other pages' place"
        documents = list(copies.values())
        for document in self._site.documents:
            if reason := reasons.get(self._key(document.url)):
                self._reading.skipped.add(reason, document.path or document.url)
            else:
                documents.append(document)
        self._site.documents = documents
        self._site.redirects_elsewhere = {
            url: redirect
            for url, redirect in self._site.redirects_elsewhere.items()
            if self._key(url) not in copies
        }
        self._site.lacks_unread_pages()

    def _copies(self, reasons: dict[int, str]) -> Iterator[Document]:
        replies = read_details(self._run, Page, reasons, _REPLY)
        kept = {own: text for own, text, _ in read_replies(self._run, reasons)}
        served = {
            own: partial(self._spool.get, self._spool.put(body))
            for own, body in read_served(self._run, (self._pages[own] for own in reasons))
        }
        for page, source in read_sources(self._run, (self._pages[own] for own in reasons)):
            reply = replies[page.id]
            copy = Document(
                self._url(page),
                Kind.PAGE,
                partial(self._spool.get, self._spool.put(source.body)),
                status=reply.get("http_status"),
                content_type=reply.get("content_type"),
                fetched_at=reply.get("fetched_at"),
                in_sitemap=reply.get("in_sitemap", False),
                stale_reason=reasons[page.id],
                served=served.get(page.id),
                replies=unpack_replies(kept.get(page.id)),
                unrendered_reason=reply.get("unrendered_reason"),
                is_route=page.id in served,
            )
            yield replace(copy, path=page.path) if self._reading.unit == "files" else copy


def _failure(document: Document) -> str | None:
    """Why what was a page could not be read. None where it is gone, or was not asked for."""
    if document.kind is Kind.MISSING:
        return None if document.status in _GONE else document.reason or f"HTTP {document.status}"
    if document.kind is Kind.UNVISITED:
        return None if document.is_left_out else document.reason or "not fetched"
    if document.path:
        return document.reason if is_loss(document) else None
    is_message = (document.content_type or "text/").startswith(("text/", "application/json"))
    return document.reason or ("not HTML" if is_message else None)
