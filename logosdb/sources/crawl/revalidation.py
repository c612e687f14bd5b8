"""Asking for a stored page only if it has changed, by its `ETag` and `Last-Modified`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from logosdb.dom.link_headers import LINK_HEADERS
from logosdb.sources.browser.network import Request
from logosdb.sources.crawl.fetcher import Fetcher, parse_date
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Kind
from logosdb.sources.replies import KeptReply, headers_named, unpack_replies
from logosdb.spool import Spool
from logosdb.store.graph.packed_bytes import unpack
from logosdb.urls import UrlKeys, without_index_file

_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_MANY_ALIKE = 10


class StoredReplies:
    def __init__(self, stored: Iterable[tuple[str, str]], login: Login, spool: Spool) -> None:
        """`stored` gives each page's replies and its bytes as served, both packed."""
        self._spool = spool
        self._by_url: dict[str, tuple[KeptReply, int]] = {}
        # A stored page no longer shows which of its links carried the start URL's token.
        for replies, body in () if login.tokens.names else stored:
            place = None
            for reply in unpack_replies(replies):
                is_usable = reply.variant == login.variant and _conditions(reply)
                if is_usable and reply.url not in self._by_url:
                    place = spool.put(body) if place is None else place
                    self._by_url[reply.url] = reply, place

    async def get(self, fetcher: Fetcher, url: str, once: bool = False) -> tuple[Visit, bytes]:
        """As `Fetcher.get`. A 304 comes back as the whole reply that it stands for."""
        if url not in self._by_url:
            return await fetcher.get(url, once=once)
        kept, place = self._by_url[url]
        request = Request(url, headers=_conditions(kept))
        visit, body = await fetcher.get(url, once=once, sent=request)
        if visit.status != 304:
            return visit, body
        if _is_of_another_version(visit, kept):
            return await fetcher.get(url, once=once)
        # What a 304 says of content is about its own, which is empty.
        news = [it for it in visit.headers if not it[0].lower().startswith("content-")]
        renewed = {name.lower() for name, _ in news}
        headers = [*(it for it in kept.headers if it[0] not in renewed), *news]
        whole = replace(visit, kind=Kind.PAGE, status=kept.status, reason=None, headers=headers)
        return whole, unpack(self._spool.get(place))


class NewReplies:
    """What to keep with each page.

    A page may have come under several URLs, such as `/` and `/index.html`, which are all asked
    for again. Which of them is stored is not yet known, so each keeps the others' replies too.
    """

    def __init__(self, visits: Iterable[Visit], login: Login, keys: UrlKeys) -> None:
        self._variant, self._keys = login.variant, keys
        self._alike: dict[tuple[str, str], list[Visit]] = defaultdict(list)
        for visit in visits:
            if visit.kind is Kind.PAGE and _validators(visit):
                self._alike[visit.body_digest, ""].append(visit)
                self._alike[visit.body_digest, self._key(visit)].append(visit)

    def of(self, visit: Visit) -> tuple[KeptReply, ...]:
        if visit.kind is not Kind.PAGE:
            return ()
        alike = self._alike.get((visit.body_digest, ""), [])
        if len(alike) > _MANY_ALIKE:
            alike = self._alike.get((visit.body_digest, self._key(visit)), [])
        if not alike and not headers_named(LINK_HEADERS, visit.headers):
            return ()
        others = [other for other in alike if other.url != visit.url]
        return tuple(map(self._kept, [visit, *others]))

    def _key(self, visit: Visit) -> str:
        return without_index_file(self._keys(visit.url))

    def _kept(self, visit: Visit) -> KeptReply:
        names = ("content-type", *LINK_HEADERS, *_validators(visit))
        headers = headers_named(names, visit.headers)
        return KeptReply(visit.url, visit.status or 200, headers, self._variant)


def _validators(visit: Visit) -> list[str]:
    """The names of those that can be relied on."""
    if visit.trouble or "no-store" in (visit.header("cache-control") or "").lower():
        return []
    names = ["etag"] if visit.header("etag") else []
    # A page may change twice in one second, and its date does not show that (RFC 9110, 8.8.2.2).
    changed, sent = (parse_date(visit.header(name) or "") for name in ("last-modified", "date"))
    return [*names, "last-modified"] if changed and (not sent or changed < sent) else names


def _conditions(reply: KeptReply) -> tuple[tuple[str, str], ...]:
    return tuple((_CONDITIONS[name], value) for name, value in reply.headers if name in _CONDITIONS)


def _is_of_another_version(visit: Visit, kept: KeptReply) -> bool:
    """A page that was put back to an older version is "not modified since" too."""
    stored = dict(kept.headers)
    for name in _CONDITIONS:
        if name in stored and (now := visit.header(name)):
            return now.removeprefix("W/") != stored[name].removeprefix("W/")
    return False
