"""The files that pages load, each asked for once, after the pages."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import replace

from logosdb.dom.loads import css_loads
from logosdb.progress import Progress
from logosdb.sources.background import for_each
from logosdb.sources.browser.network import MAX_REDIRECTS, Refusal, Request
from logosdb.sources.crawl.client import Wanted
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.live_network import LiveNetwork
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.sources.facts import LoadedFile, loaded_files
from logosdb.sources.page_files import PageFile, media_type_of
from logosdb.urls import host_of, is_web, without_fragment

TOO_MANY = "past the limit of files"

_LEAST_LIMIT = 10_000
_LIMIT_PER_PAGE = 50
# A compressed reply would not state the file's size.
_HEADERS = (("accept", "*/*"), ("accept-encoding", "identity"))
# Before a URL in the journal, where it may also have a reply as a link's target.
_WITH_BODY = "body "
_SIZE_ONLY = "size "


class Files:
    def __init__(self, journal: Journal, whole: bool) -> None:
        """`whole` keeps every body, from other hosts too, as a replay needs."""
        self.visits: dict[str, Visit] = {}
        self.kept: dict[str, Visit] = {}
        """The replies that have their `body`, those given to a browser among them."""
        self._journal, self._whole = journal, whole

    def keep(self, visit: Visit, body: bytes) -> None:
        if visit.trouble is None:
            self.kept[visit.url] = visit
            self._journal.put(replace(visit, url=_WITH_BODY + visit.url), body)

    def body(self, url: str) -> bytes:
        return self._journal.body(_WITH_BODY + url)

    def page_files(self) -> Iterator[tuple[str, PageFile]]:
        """The images, stylesheets and fonts whose bodies are at hand, under each URL they have."""
        for url, visit in (self.visits | self.kept).items():
            for _ in range(MAX_REDIRECTS):
                visit = self.visits.get(without_fragment(visit.location or ""), visit)
            is_there = visit.url in self.kept and visit.kind is Kind.RESOURCE
            if is_there and (media_type := media_type_of(visit.url, visit.header("content-type"))):
                yield url, PageFile(media_type, self.body(visit.url))

    async def fetch(
        self,
        by_page: Iterable[list[LoadedFile]],
        links: Iterable[Visit],
        host: str,
        network: LiveNetwork,
        concurrency: int,
        progress: Progress,
    ) -> None:
        """`links` are the walk's replies, which may already tell enough."""
        known = {visit.url: visit for visit in links if visit.kind is not Kind.UNVISITED}
        is_stylesheet: dict[str, bool] = {}
        waiting: list[tuple[str, int]] = []

        def want(url: str, as_stylesheet: bool, hops: int = 0) -> None:
            if url not in is_stylesheet and (self._whole or host_of(url) == host):
                waiting.append((url, hops))
            is_stylesheet[url] = is_stylesheet.get(url, False) or as_stylesheet

        limit = _LEAST_LIMIT
        for files in by_page:
            limit += _LIMIT_PER_PAGE
            for file in files:
                want(file.url, file.is_stylesheet)

        async def follow(lead: tuple[str, int]) -> None:
            url, hops = lead
            if len(self.visits) >= limit or hops > MAX_REDIRECTS:
                self.visits[url] = Visit(url, Kind.UNVISITED, TOO_MANY)
                return
            is_css = is_stylesheet[url]
            visit = await self._visit(url, known.get(url), is_css or self._whole, network)
            self.visits[url] = visit
            progress("Checking files", len(self.visits), None)
            if visit.location and is_web(visit.location):
                want(without_fragment(visit.location), is_css, hops + 1)
            elif is_css and url in self.kept:
                for file in loaded_files(css_loads(self.body(url)), url):
                    want(file.url, file.is_stylesheet)

        while waiting:
            batch = waiting.copy()
            waiting.clear()
            await for_each(batch, follow, concurrency)

    async def _visit(
        self, url: str, link: Visit | None, needs_body: bool, network: LiveNetwork
    ) -> Visit:
        if earlier := self._journal.get(_WITH_BODY + url):
            await asyncio.sleep(0)  # so that Ctrl-C is heard
            return self.kept.setdefault(url, replace(earlier, url=url))
        link = link or self._journal.get(_SIZE_ONLY + url)
        if link and (link.kind is not Kind.RESOURCE or (link.size is not None and not needs_body)):
            return replace(link, url=url)
        access = await network.access(url)
        if isinstance(access, Refusal):
            return Visit(url, Kind.UNVISITED, access.reason)
        wanted = Wanted.BODY if needs_body else Wanted.SIZE
        visit, body = await access.fetcher.get(url, wanted, sent=Request(url, headers=_HEADERS))
        if visit.trouble is Trouble.UNREADABLE:  # too large to keep, and there all the same
            return replace(visit, kind=Kind.RESOURCE)
        if needs_body:
            self.keep(visit, body)
        elif visit.trouble is None:
            self._journal.put(replace(visit, url=_SIZE_ONLY + url), b"")
        return visit
