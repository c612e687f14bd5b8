"""Rendering a site that is all at hand, a folder or an archive, and finding its routes."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from mimetypes import guess_type

from logosdb.dom.links import parse_page
from logosdb.errors import PageLimitError
from logosdb.progress import Progress
from logosdb.sources.background import run_in_background
from logosdb.sources.browser.chromium import NO_BROWSER, TABS, Chromium
from logosdb.sources.browser.network import Network
from logosdb.sources.browser.renderings import Shell
from logosdb.sources.browser.report import report_unrendered
from logosdb.sources.browser.shells import is_shell
from logosdb.sources.browser.views import View, Views
from logosdb.sources.documents import Document, Kind, Reading, SiteSource
from logosdb.sources.facts import targets
from logosdb.sources.options import SourceOptions
from logosdb.urls import Scope, folder_of, route_of, without_fragment, without_index_file

MAX_ROUTES = 10_000
MAX_DEPTH = 200
NOT_ARCHIVED = "not in the archive"


class SavedSite:
    def __init__(
        self,
        site: SiteSource,
        options: SourceOptions,
        network: Network,
        document_at: Callable[[str], str | None],
        progress: Progress,
    ) -> None:
        """`document_at` gives the URL of the document that the source has for a URL."""
        self._site, self._network, self._document_at = site, network, document_at
        self._progress = progress
        self._browser = Chromium(network, options.wait_for)
        self._views = Views(self._browser, site.scope, options.keys)
        self._served: dict[str, Document] = {}
        """By key, the pages that are rendered and the routes that are pages, with their shells."""
        self._shells: dict[str, Document] = {}
        """By the key of a folder, the page that answers for what the folder lacks."""
        self._documents: dict[str, Document] = {}
        self._met: set[str] = set()
        self._done = 0

    def render(self, pages: list[Document], reading: Reading) -> None:
        """Put what the browser made of `pages` in their place, and add their routes."""
        site, before = self._site, len(self._site.documents)
        self._documents = {document.url: document for document in site.documents}
        left = run_in_background(self._walk(pages))
        site.documents = list(self._documents.values())
        reading.seen += len(site.documents) - before
        reading.warnings += report_unrendered(site, self._browser.remedy)
        if left:
            site.complete = site.only_failures = False
            reading.warnings.append(
                f"The routes of {site.name!r} seem to have no end, such as {left[0]}. They were"
                f" followed up to {MAX_ROUTES:,} routes or {MAX_DEPTH} clicks."
            )

    async def _walk(self, pages: list[Document]) -> list[str]:
        """Returns the routes that are past the limits."""
        self._served = {self._views.key(page.url): page for page in pages}
        self._met.update(self._served)
        async with aclosing(self._network), aclosing(self._browser), aclosing(self._views):
            links = await self._visit_all([page.url for page in pages])
            links += self._links_of_others()
            room = MAX_ROUTES
            for _ in range(MAX_DEPTH):
                if not (level := self._routes_among(links)) or len(level) > room:
                    await self._visit_all(level[:room])
                    return level[room:]
                room -= len(level)
                links = await self._visit_all(level)
            return self._routes_among(links)

    async def _visit_all(self, urls: list[str]) -> list[str]:
        """Returns their links. The outcome does not depend on which tab was the quickest."""
        room = asyncio.Semaphore(2 * TABS)

        async def visit(url: str) -> tuple[Document, View | None]:
            async with room:
                seen = await self._visit(url)
            self._done += 1
            self._progress("Rendering pages", self._done, None)
            return seen

        links = []
        for served, view in await asyncio.gather(*map(visit, urls)):
            if view:
                self._record(served, view)
                links += [view.location] if view.location else view.links
        return links

    async def _visit(self, url: str) -> tuple[Document, View | None]:
        served = self._served_for(url)
        assert served is not None and served.read is not None
        shell = Shell(served.url, served.read(), served.content_type)
        if url in self._documents:
            served = self._documents[url]
            if served.status and url not in (self._site.start_url, self._site.scope.prefix):
                return served, await self._views.of_url(url, shell)
            return served, await self._views.of_document(url, shell)
        if "#" in url:
            return served, await self._views.of_url(url, shell)
        return served, await self._views.of_guess(url, shell)

    def _record(self, served: Document, view: View) -> None:
        if view.is_anchor:
            return
        document = view.document(served)
        if view.url == served.url:
            self._note_shell(served, view)
        elif (view.failure or "").endswith(NOT_ARCHIVED):
            document = Document(view.url, Kind.UNVISITED, reason=NOT_ARCHIVED, is_route=True)
            view.links = []
        else:
            self._served[self._views.key(view.url)] = served
            path = served.path and self._path(view.url)
            document = replace(document, path=path, in_sitemap=False)
        self._documents[view.url] = document

    def _note_shell(self, served: Document, view: View) -> None:
        assert served.read is not None
        if view.failure == NO_BROWSER or not (
            view.is_router or is_shell(served.read(), served.content_type)
        ):
            return
        key = self._views.key(served.url)
        if key == folder_of(key):
            self._shells[key] = served
        elif served.status or key.endswith(("/200.html", "/404.html")):
            # An archive may have been begun at any route.
            self._shells.setdefault(self._views.key(self._site.scope.prefix), served)

    def _path(self, url: str) -> str:
        top = Scope(self._site.base_url or self._site.scope.prefix)
        return (top.remainder(url) or "") + route_of(url) or "/"

    def _links_of_others(self) -> list[str]:
        """Pages that need no browser may link to routes too."""
        links: list[str] = []
        for page in self._site.documents:
            if page.read and self._views.key(page.url) not in self._served:
                with suppress(OSError, PageLimitError):
                    if b"#/" in (body := page.read()) or b"#!" in body:
                        links += targets(parse_page(body, page.url, page.content_type, page.path))
        return [url for url in links if "#" in url]

    def _routes_among(self, links: list[str]) -> list[str]:
        routes = []
        for url in dict.fromkeys(links):
            address = without_fragment(url)
            if route := route_of(url):
                url = without_index_file(self._document_at(address) or address) + route
            elif self._document_at(url):
                continue
            key = self._views.key(url)
            if key not in self._met and url in self._site.scope and self._served_for(url):
                self._met.add(key)
                routes.append(url)
        return routes

    def _served_for(self, url: str) -> Document | None:
        """The page whose scripts would build `url`. A host gives a folder's shell for any path."""
        address = without_fragment(url)
        key = self._views.key(self._document_at(address) or address)
        if key in self._served or self._document_at(address):
            return self._served.get(key)
        if guess_type(key.partition("?")[0])[0]:
            return None  # a file that is lacking
        above = [folder for folder in self._shells if key.startswith(folder)]
        return self._shells[max(above, key=len)] if above else None
