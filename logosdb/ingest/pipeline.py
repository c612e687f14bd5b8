"""Documents become pages and links.

A link's target is known only when every page has been read, so parsed pages wait in a temporary
file, and memory holds little more than their URLs and fragment names.
"""

import pickle
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any
from urllib.parse import unquote

from logosdb.errors import PageLimitError, SourceError
from logosdb.ingest.catalog import Catalog, Destination
from logosdb.ingest.documents import Document, Kind, SiteSource, Tally
from logosdb.ingest.folder import is_loss
from logosdb.ingest.folder_catalog import FolderCatalog
from logosdb.ingest.links import Link, parse_page
from logosdb.ingest.mirror_catalog import MirrorCatalog
from logosdb.ingest.mirrors import MirrorSite
from logosdb.ingest.web_catalog import WebCatalog
from logosdb.store.pages import pack
from logosdb.store.records import NewLink, NewPage, NewUrl
from logosdb.urls import INDEX_FILES, UrlKeys, folder_of, is_web, resolve, without_fragment

_REASONS = {Kind.RESOURCE: "not HTML", Kind.REDIRECT: "redirect", Kind.UNVISITED: "not fetched"}


class ParsedSite:
    def __init__(self, source: SiteSource, keys: UrlKeys, spool: IO[bytes]) -> None:
        self.source = source
        self.catalog = _catalog(source, keys)
        self.candidates = self.catalog.candidates()
        self.paths: list[str] = []
        self.tags = 0
        """Start and end tags, which are about as many as the DOM nodes."""
        self._spool = spool
        self._page_offsets: list[int] = []
        self._link_offsets: list[int] = []
        self._fragments: list[set[str]] = []

    def parse(self, document: Document) -> None:
        """Take one of the candidates. One that cannot be read is left as a resource."""
        assert document.read is not None
        try:
            body = document.read()
            base = self.catalog.base_of(document)
            parsed = parse_page(body, base, document.content_type, document.path)
        except PageLimitError as error:
            self.catalog.refused[document.url] = str(error)
            return
        except OSError as error:
            self.catalog.refused[document.url] = f"unreadable ({error.strerror})"
            return
        self.catalog.accept(document)
        self.paths.append(self.catalog.path_of(document))
        page = NewPage(
            url=document.url,
            key=self.catalog.keys(document.url),
            http_status=document.status,
            content_type=document.content_type,
            fetched_at=document.fetched_at,
            in_sitemap=document.in_sitemap,
            path=self.paths[-1],
            title=parsed.title,
            data=pack(body),
            encoding=parsed.source.encoding,
            is_xml=parsed.source.is_xml,
        )
        self._page_offsets.append(self._put(page))
        self._link_offsets.append(self._put(list(map(tuple, parsed.links))))
        self._fragments.append(parsed.fragments)
        self.tags += body.count(b"<")

    def _put(self, value: object) -> int:
        offset = self._spool.seek(0, 2)
        pickle.dump(value, self._spool)
        return offset

    def _get(self, offset: int) -> Any:
        self._spool.seek(offset)
        return pickle.load(self._spool)

    def account(self, skipped: Tally) -> None:
        """Add each document that is not stored as a page."""
        stored = {page.url for page in self.catalog.pages}
        for document in self.source.documents:
            if document.url not in stored:
                skipped.add(self._why_no_page(document), document.path or document.url)

    def refusals(self) -> list[tuple[str, str]]:
        """The pages that could not be read or are past a limit, each with the reason."""
        return [
            (document.path or document.url, self._why_no_page(document))
            for document in self.source.documents
            if document.url in self.catalog.refused or (document.path and is_loss(document))
        ]

    def _why_no_page(self, document: Document) -> str:
        if document.kind is not Kind.PAGE:
            return document.reason or _REASONS.get(document.kind, f"HTTP {document.status}")
        if document.url not in self.source.scope:
            return "out of scope"
        return self.catalog.refused.get(document.url, "another URL of a stored page")

    def pages(self) -> Iterator[NewPage]:
        return map(self._get, self._page_offsets)

    def links(self) -> Iterator[list[NewLink]]:
        locate = lru_cache(maxsize=100_000)(self._locate)
        for offset in self._link_offsets:
            links = map(Link._make, self._get(offset))
            yield [
                self._new_link(link, locate(link.url) if link.url else _unparsable(link.href))
                for link in links
            ]

    def _locate(self, url: str) -> Destination:
        if is_web(url):
            return self.catalog.locate(url)
        return Destination(self.catalog.no_page(url, "nonweb"))

    def _new_link(self, link: Link, destination: Destination) -> NewLink:
        target = destination.target
        names = self._fragments[target] if isinstance(target, int) else frozenset()
        fragment = destination.fragment or link.fragment
        if fragment and fragment not in names:
            fragment = unquote(fragment.partition(":~:")[0]) or None  # `:~:` starts a directive
        via = link.url if destination.redirected else None
        return NewLink(target, link.tag, link.href, link.text, fragment, fragment in names, via)

    def root(self, chosen: str | None) -> int | None:
        """The root's place among the pages, or None where nothing says which it is."""
        top = folder_of(self.source.scope.prefix)
        if chosen is not None:
            if chosen in self.paths:
                return self.paths.index(chosen)
            if (root := self._page_at(resolve(chosen, self.source.base_url or top))) is None:
                raise SourceError(
                    f"--root names no page of the site {self.source.name!r}: {chosen!r}."
                    f" Give a URL or a path, such as {self.paths[0]!r}."
                )
            return root
        for url in (self.source.start_url, self.source.scope.prefix):
            if (root := self._page_at(url)) is not None:
                return root
        scope = self.source.scope
        indexes = [
            (INDEX_FILES.index(name), number)
            for number, page in enumerate(self.catalog.pages)
            if (name := (scope.remainder(page.url) or "").lower()) in INDEX_FILES
        ]
        return min(indexes)[1] if indexes else None

    def _page_at(self, url: str | None) -> int | None:
        target = self._locate(without_fragment(url)).target if url else None
        return target if isinstance(target, int) else None


def _catalog(source: SiteSource, keys: UrlKeys) -> Catalog:
    if isinstance(source, MirrorSite):
        return MirrorCatalog(source, keys)
    if source.base_url:
        return FolderCatalog(source, keys, source.base_url)
    return WebCatalog(source, keys)


def _unparsable(href: str) -> Destination:
    return Destination(NewUrl(url=href, key=href, state="broken", reason="cannot be parsed"))
