"""Gives each URL as a visitor sees it: the site's reply, and then what its scripts make of that."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from mimetypes import guess_type

from logosdb.dom.link_headers import LINK_HEADERS, refresh_header_address
from logosdb.dom.xml_syntax import is_xml
from logosdb.progress import Progress
from logosdb.sources.browser.chromium import TABS
from logosdb.sources.browser.renderings import Shell
from logosdb.sources.browser.shells import needs_browser
from logosdb.sources.browser.views import View, Views
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.crawl.visitor import Visitor
from logosdb.sources.documents import Kind
from logosdb.sources.replies import headers_named
from logosdb.urls import host_of, is_web, resolve, route_of, without_credentials, without_fragment


class BrowserVisitor:
    def __init__(
        self, visitor: Visitor, journal: Journal, views: Views, render: str, progress: Progress
    ) -> None:
        self.views: dict[str, tuple[Visit, View]] = {}
        """By URL, the reply that was rendered for it, and the outcome."""
        self.replies: dict[str, Visit] = {}
        """As they were served, for the URLs that `views` speak for."""
        self._visitor, self._journal, self._views = visitor, journal, views
        self._render, self._progress = render, progress
        self._routers: dict[str, Visit] = {}
        """By the target of a link, the reply that built the link and follows the history API."""
        self._room = asyncio.Semaphore(2 * TABS)

    async def root(self, reply: Visit) -> Visit:
        if not self._is_rendered(reply):
            return reply
        return self._seen(
            reply, reply, await self._views.of_document(reply.url, self._shell(reply))
        )

    async def visit(self, url: str, again: bool = False) -> Visit:
        return await self._view(url, await self._visitor.visit(without_fragment(url), again))

    async def visit_all(self, urls: Sequence[str]) -> list[Visit]:
        addresses = dict.fromkeys(map(without_fragment, urls))
        unknown = [address for address in addresses if address not in self.replies]
        replies = dict(zip(unknown, await self._visitor.visit_all(unknown), strict=True))
        pairs = [
            (url, replies.get(it := without_fragment(url)) or self.replies[it]) for url in urls
        ]
        if not any(
            "#" in url or self._is_rendered(it) or url in self._routers for url, it in pairs
        ):
            return [reply for _, reply in pairs]
        return await asyncio.gather(*(self._view(*pair) for pair in pairs))

    def counts(self, url: str) -> bool:
        """False for what looked like a route, and is only a place in a page."""
        if url in self.views:
            return not self.views[url][1].is_anchor
        return "#" not in url or without_fragment(url) in self.views

    async def _view(self, url: str, reply: Visit) -> Visit:
        served, view = reply, None
        async with self._room:
            if self._is_rendered(reply):
                view = await self._views.of_url(url, self._shell(reply))
            elif reply.status == 404 and url in self._routers and not guess_type(url)[0]:
                # The server does not know the route, and yet a click on the link shows a page.
                served = self._routers[url]
                view = await self._views.of_guess(url, self._shell(served))
                view = None if view and view.failure else view
        if view is None and "#" in url:
            # A redirect keeps the route. On any other page it is a plain fragment.
            onward = reply.location and without_fragment(reply.location) + route_of(url)
            view = View(url, Kind.REDIRECT, onward or reply.url, is_anchor=not onward)
        return self._seen(reply, served, view) if view else reply

    def _seen(self, reply: Visit, served: Visit, view: View) -> Visit:
        self.replies[reply.url], self.views[view.url] = reply, (served, view)
        if view.compressed:
            self._progress("Rendering pages", len(self.views), None)
        if view.is_router or view.location:
            for url in [view.location] if view.location else view.links:
                self._routers.setdefault(url, served)
        if view.kind is not Kind.PAGE:
            return Visit(view.url, view.kind, location=view.location)
        if not view.compressed:
            return replace(served, url=view.url)
        digest, host = view.digest.hex(), host_of(view.url)
        links = [url for url in (*view.links, *_refresh_target(served)) if host_of(url) == host]
        return replace(served, url=view.url, links=links, body_digest=digest, hrefs_digest=digest)

    def _is_rendered(self, reply: Visit) -> bool:
        if reply.kind is not Kind.PAGE or self._render == "never":
            return False
        content_type = reply.header("content-type")
        is_wanted = reply.is_shell or (
            self._render == "always"
            and needs_browser(self._journal.body(reply.url), content_type, self._render)
        )
        return is_wanted and not is_xml(content_type)

    def _shell(self, reply: Visit) -> Shell:
        return Shell(reply.url, self._journal.body(reply.url), reply.header("content-type"))


def _refresh_target(reply: Visit) -> list[str]:
    """The link that no DOM shows."""
    address = refresh_header_address(headers_named(LINK_HEADERS, reply.headers))
    url = address and resolve(address, reply.url)
    return [without_fragment(without_credentials(url))] if url and is_web(url) else []
