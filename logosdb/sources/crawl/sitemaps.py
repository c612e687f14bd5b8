"""The URLs that a site's sitemaps list: XML, sitemap indexes, plain text, RSS and Atom."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from logosdb.dom.limits import TOO_LARGE
from logosdb.sources.content_codings import GZIP_MAGIC, BodyDecoder
from logosdb.sources.crawl.addresses import PRIVATE
from logosdb.sources.crawl.fetcher import Fetcher
from logosdb.sources.crawl.robots import BARRED, Robots
from logosdb.sources.crawl.start_url import same_site
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.urls import (
    Scope,
    folder_of,
    is_web,
    origin_of,
    resolve,
    without_credentials,
    without_fragment,
)

MAX_SITEMAPS = 1_000
MAX_SITEMAP_URLS = 500_000

_ROOTS = ("urlset", "sitemapindex", "rss", "feed", "RDF")
_PAGE_ENTRIES = (("url", "loc"), ("item", "link"), ("entry", "link"))
_NO_SITEMAP = "it is no sitemap"
# Sitemaps made from templates often leave the & of a query unescaped.
_BARE_AMPERSAND = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#?\w+;)", re.DOTALL)


@dataclass(slots=True)
class Listing:
    urls: dict[str, None] = field(default_factory=dict)
    """Those in scope, in the order listed."""
    read: int = 0
    unread: dict[str, str] = field(default_factory=dict)
    """Sitemaps, each with the reason."""
    is_whole: bool = True


class _Host(NamedTuple):
    url: str
    fetcher: Fetcher
    robots: Robots


async def read_sitemaps(scope: Scope, fetcher: Fetcher, robots: Robots) -> Listing:
    home = folder_of(scope.prefix)
    named = [_url(text, f"{origin_of(home)}/") for text in await robots.sitemaps(home)]
    usual = {f"{origin_of(home)}/sitemap.xml", f"{home}sitemap.xml"} - set(named)
    site = _Host(home, fetcher, robots)
    waiting = deque((url, site) for url in [*filter(None, named), *sorted(usual)])
    hosts: dict[Fetcher, _Host] = {}
    listing = Listing()
    asked: set[str] = set()
    while waiting:
        url, named_by = waiting.popleft()
        if url in asked:
            continue
        if len(asked) >= MAX_SITEMAPS or len(listing.urls) >= MAX_SITEMAP_URLS:
            listing.unread[url] = f"past {MAX_SITEMAPS:,} sitemaps or {MAX_SITEMAP_URLS:,} URLs"
            listing.is_whole = False
            break
        asked.add(url)
        if same_site(home, url):
            host = site
        elif other := await named_by.fetcher.for_other_host(url, named_by.url):
            host = hosts.setdefault(other, _Host(url, other, Robots(other, [])))
        else:
            listing.unread[url], listing.is_whole = f"it is at {PRIVATE}", False
            continue
        visit, body = await _fetch(url, host)
        if visit.kind is Kind.RESOURCE:
            # After a redirect, what it names is judged by the host that gave it.
            giver = host._replace(url=visit.url)
            waiting.extend((it, giver) for it in _take_entries(visit, body, scope, listing))
        is_withheld = visit.reason == PRIVATE or (host is not site and visit.reason == BARRED)
        if is_withheld or visit.trouble not in (None, Trouble.REFUSED):
            listing.is_whole = False
        elif url in usual or not visit.reason:
            continue  # A guess may be wrong.
        listing.unread[url] = visit.why
    return listing


async def _fetch(url: str, host: _Host) -> tuple[Visit, bytes]:
    if refusal := await host.robots.refusal(url):
        return refusal, b""
    visit, body = await host.fetcher.get_file(url)
    if visit.location:
        visit.reason = f"it redirects to {visit.location}"
    if body.startswith(GZIP_MAGIC):
        decoder = BodyDecoder("gzip")
        body = decoder.feed(body) + decoder.finish()
        if decoder.too_large:
            return Visit(url, Kind.UNVISITED, TOO_LARGE, trouble=Trouble.UNREADABLE), b""
        if decoder.damage:
            visit.reason, visit.trouble = decoder.damage, Trouble.UNREADABLE
    return visit, body


def _take_entries(visit: Visit, body: bytes, scope: Scope, listing: Listing) -> list[str]:
    """Add a sitemap's pages to `listing`, and give the sitemaps that it names."""
    sitemaps: list[str] = []
    try:
        for text, is_sitemap in entries(body):
            url = _url(text, visit.url)
            if url and is_sitemap and len(sitemaps) <= MAX_SITEMAPS:
                sitemaps.append(url)
            elif url and not is_sitemap and url in scope:
                if len(listing.urls) >= MAX_SITEMAP_URLS:
                    visit.reason = f"past {MAX_SITEMAP_URLS:,} URLs"
                    visit.trouble = Trouble.UNREADABLE
                    break
                listing.urls[url] = None
        listing.read += 1
    except (ValueError, etree.LxmlError):
        visit.reason = visit.reason or _NO_SITEMAP
    return sitemaps


def _url(text: str, base: str) -> str | None:
    url = resolve(text, base) if text.strip() else None
    return without_credentials(without_fragment(url)) if url and is_web(url) else None


def entries(body: bytes) -> Iterator[tuple[str, bool]]:
    """Each address, and whether it is another sitemap's. `ValueError` for what is no sitemap."""
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        text = body.decode("utf-16", "replace").lstrip()
        body = (text.partition("?>")[2] if text.startswith("<?xml") else text).encode()
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith((b"http://", b"https://")):
        return ((line.decode(errors="replace"), False) for line in BytesIO(body))
    return _xml_entries(_BARE_AMPERSAND.sub(_escape_ampersand, body))


def _escape_ampersand(found: re.Match[bytes]) -> bytes:
    return b"&amp;" if found[0] == b"&" else found[0]


def _xml_entries(body: bytes) -> Iterator[tuple[str, bool]]:
    events = etree.iterparse(
        BytesIO(body), ("start", "end"), recover=True, resolve_entities=False, no_network=True
    )
    path: list[str] = []
    for event, element in events:
        if event == "start":
            path.append(element.tag.rpartition("}")[2])
            if path[0] not in _ROOTS:
                raise ValueError(_NO_SITEMAP)
            continue
        place = tuple(path[-2:])
        if place == ("sitemap", "loc"):
            yield element.text or "", True
        elif place in _PAGE_ENTRIES and element.get("rel", "alternate") == "alternate":
            yield element.get("href") or element.text or "", False
        path.pop()
        element.clear()
        while path and element.getprevious() is not None:
            del element.getparent()[0]
    if events.root is None:
        raise ValueError(_NO_SITEMAP)
