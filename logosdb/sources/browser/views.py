"""What a visitor sees at a URL: a page, another URL's page, or the site's "not found"."""

import asyncio
import re
import sys
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from urllib.parse import unquote

import zstandard

from logosdb.dom.links import ParsedPage, parse_page
from logosdb.errors import PageLimitError
from logosdb.sources.browser.chromium import Chromium
from logosdb.sources.browser.renderings import Shell
from logosdb.sources.browser.shells import PLACEHOLDER, is_shell, lacks_content, own_text, text_of
from logosdb.sources.documents import Document, Kind
from logosdb.sources.facts import targets
from logosdb.urls import (
    Scope,
    UrlKeys,
    origin_of,
    route_as_anchor,
    split_route,
    without_fragment,
    without_index_file,
)

NO_SUCH_ROUTE = "no such route"

_PROBE = "logosdb-no-such-route"
_APOLOGY_LENGTH = 500
_APOLOGY = re.compile(
    r"\b404\b|not (?:be )?found|n[o'’]t (?:exist|find)|no such|no match|nothing (?:to see )?here"
    r"|unknown (?:page|route)|nicht gefunden|introuvable|no encontrad|não encontrad|non trovat",
    re.IGNORECASE,
)
_SPELLING = re.compile(r"(?:/|\.html?)?(?:\?[^#]*)?(?=#|$)")


@dataclass(slots=True)
class View:
    url: str
    kind: Kind = Kind.PAGE
    location: str | None = None
    is_anchor: bool = False
    """Whether the URL only names a place in the page at `location`."""
    failure: str | None = None
    is_router: bool = False
    links: list[str] = field(default_factory=list)
    fragments: frozenset[str] = frozenset()
    digest: bytes = b""
    """Of what it shows."""
    apology: str | None = None
    """Its text, where that may well say that there is no such page."""
    is_blank: bool = False
    """Whether it has no text but that of its links and menus."""
    compressed: bytes | None = None

    def read(self) -> bytes:
        return zstandard.decompress(self.compressed or b"")

    def document(self, served: Document) -> Document:
        """`served` is the page whose scripts built this."""
        own = replace(served, url=self.url, facts=None, is_route=served.url != self.url)
        if self.kind is Kind.REDIRECT:
            return Document(
                self.url, self.kind, location=self.location, path=own.path, is_route=True
            )
        if self.kind is Kind.MISSING:
            return Document(self.url, self.kind, reason=NO_SUCH_ROUTE, status=404, is_route=True)
        if self.compressed:
            own = replace(own, read=self.read, served=served.read)
        return replace(own, unrendered_reason=self.failure)


class Views:
    def __init__(self, browser: Chromium, scope: Scope, keys: UrlKeys) -> None:
        self._browser, self._scope, self._keys = browser, scope, keys
        self._seen: dict[str, asyncio.Future[View]] = {}

    async def aclose(self) -> None:
        for work in self._seen.values():
            work.cancel()
        await asyncio.gather(*self._seen.values(), return_exceptions=True)

    def key(self, url: str) -> str:
        key = self._keys(url)
        return key if "#" in key else without_index_file(key)

    async def of_document(self, url: str, shell: Shell) -> View:
        """For a URL that is known to have a page."""
        return replace(await self._see(url, shell), url=url)

    async def of_url(self, url: str, shell: Shell) -> View:
        """For a route, or a URL of a server that may answer every URL with the same shell."""
        if other := await self._as_anchor(url, shell):
            return other
        view = await self.of_document(url, shell)
        if view.kind is not Kind.PAGE or view.failure:
            return view
        if view.apology and is_shell(shell.body, shell.served_type):
            probe, name = await self._probe(url, shell)
            if (probe.apology or "").replace(_PROBE, name) == view.apology:
                return View(url, Kind.MISSING)
        if "#" in url and await self._is_like(view, without_fragment(url), shell):
            return View(url, Kind.REDIRECT, without_fragment(url))
        is_blank_route = view.is_blank and view.is_router and "#" in url
        if is_blank_route and (await self._probe(url, shell))[0].digest == view.digest:
            return View(url, Kind.MISSING)
        return view

    async def of_guess(self, url: str, shell: Shell) -> View | None:
        """For a URL with no document, which may be a route of the shell's. None where it is not."""
        view = await self.of_url(url, shell)
        if view.kind is Kind.MISSING:
            return None
        if view.kind is Kind.REDIRECT or await self._is_like(view, shell.url, shell):
            # A page that heeds no URL shows the same for any.
            probe, _ = await self._probe(url, shell)
            if (probe.digest, probe.location) == (view.digest, view.location):
                return None
            return View(url, Kind.REDIRECT, view.location or shell.url)
        return view

    async def _as_anchor(self, url: str, shell: Shell) -> View | None:
        if not (anchor := route_as_anchor(url)):
            return None
        bare, name = anchor
        page = await self._see(bare, shell)
        if page.kind is Kind.PAGE and unquote(name) in page.fragments:
            return View(url, Kind.REDIRECT, bare, is_anchor=True)
        if await self._is_like(await self._see(url, shell), bare, shell):
            return View(url, Kind.REDIRECT, bare, is_anchor=url.endswith(f"?id={name}"))
        return None

    async def _is_like(self, view: View, url: str, shell: Shell) -> bool:
        other = await self._see(url, shell)
        is_whole = other.kind is Kind.PAGE and not (view.failure or other.failure)
        return is_whole and view.digest == other.digest

    async def _probe(self, url: str, shell: Shell) -> tuple[View, str]:
        """What a made-up sibling of `url` shows, and the name that `url` has in its place."""
        address, mark, route = url.partition("#")
        start = (route if mark else address).partition("?")[0].removesuffix("/")
        name = re.split("[/!]", start)[-1]
        sibling = (f"{address}#" if mark else "") + start.removesuffix(name) + _PROBE
        return await self._see(
            sibling if mark or start != origin_of(url) else url + _PROBE, shell
        ), name

    async def _see(self, url: str, shell: Shell) -> View:
        if (key := self.key(url)) not in self._seen:
            self._seen[key] = asyncio.create_task(self._render(url, shell))
        return await asyncio.shield(self._seen[key])

    async def _render(self, url: str, shell: Shell) -> View:
        # A router knows `/`, and takes `/index.html` for a route that it lacks.
        address, mark, route = url.partition("#")
        seen = await self._browser.render(without_index_file(address) + mark + route, shell)
        if seen.body is None:
            return View(url, failure=seen.failure)
        landed = split_route(seen.url)[0]
        has_moved = landed in self._scope and self._place(landed) != self._place(url)
        try:
            page = parse_page(seen.body, landed if has_moved else url, None)
        except PageLimitError as error:
            return View(url, failure=str(error))
        view = _view(landed if has_moved else url, page)
        view.compressed, view.is_router = zstandard.compress(seen.body, 1), seen.is_router
        view.failure = seen.failure
        causes = [*seen.own_refusals, *seen.other_refusals, *filter(None, [seen.error])]
        is_scant = seen.own_refusals and (view.apology or len(own_text(page.root)) < PLACEHOLDER)
        if causes and not view.failure and (is_scant or lacks_content(seen.body, shell.body)):
            view.failure = causes[0]
        if not has_moved or view.failure:
            return view
        if self.key(landed) not in self._seen:
            self._seen[self.key(landed)] = done = asyncio.get_running_loop().create_future()
            done.set_result(view)
        return View(url, Kind.REDIRECT, landed)

    def _place(self, url: str) -> str:
        """The same for a URL and for what a script makes of it by tidying it or noting a state."""
        address, mark, route = self.key(url).partition("#")
        route = route.partition("?")[0].strip("!/")
        return _SPELLING.sub("", address, count=1) + (mark + route if route else "")


def _view(url: str, page: ParsedPage) -> View:
    links = list(map(sys.intern, targets(page)))
    embedded = (node.attributes.get("src") or "" for node in page.root.css("body [src]"))
    text = text_of(page.root)
    digest = blake2b("\n".join([text, *embedded]).encode(errors="replace")).digest()
    own = own_text(page.root)
    apologizes = len(own) < _APOLOGY_LENGTH and _APOLOGY.search(own)
    fragments = frozenset(page.fragments)
    return View(
        url,
        links=links,
        fragments=fragments,
        digest=digest,
        is_blank=not own,
        apology=own if apologizes else None,
    )
