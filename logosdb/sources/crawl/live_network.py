"""Answers a browser over HTTP, as politely as the crawl, and never from a private address."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import NamedTuple

from logosdb.errors import SourceError
from logosdb.sources.browser.network import MAX_REDIRECTS, Refusal, Reply, Request
from logosdb.sources.crawl.addresses import PRIVATE
from logosdb.sources.crawl.client import Wanted, public_client
from logosdb.sources.crawl.fetcher import Fetcher, Pacer
from logosdb.sources.crawl.robots import Robots
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.sources.options import CrawlOptions
from logosdb.urls import host_of, is_web, origin_of, without_fragment

_NOT_PASSED_ON = (
    *("user-agent", "cookie", "host", "connection", "range", "sec-", "if-", "proxy-"),
    *("accept-encoding", "content-length", "transfer-encoding", "upgrade"),
)
_CORS = "access-control-allow-origin"


class Access(NamedTuple):
    """How one host is asked."""

    fetcher: Fetcher
    robots: Robots


class OwnSite(NamedTuple):
    host: str
    access: Access
    refusal: Callable[[str], str | None]
    """Why the user's options keep a URL from being asked for."""


class LiveNetwork:
    def __init__(
        self,
        crawl: CrawlOptions | None = None,
        own: OwnSite | None = None,
        record: Callable[[Visit, bytes], None] | None = None,
    ) -> None:
        self._crawl, self._own, self._record = crawl or CrawlOptions(), own, record
        self._others: dict[str, Access | None] = {}
        self._turns: dict[str, asyncio.Lock] = {}
        self._clients = AsyncExitStack()

    @property
    def limit(self) -> float:
        return self._crawl.timeout / 2

    @property
    def gap(self) -> float:
        return self._own.access.fetcher.pacer.delay if self._own else self._crawl.delay

    async def aclose(self) -> None:
        await self._clients.aclose()

    async def answer(self, request: Request) -> Reply | Refusal:
        headers = tuple(it for it in request.headers if not it[0].startswith(_NOT_PASSED_ON))
        request = request._replace(headers=headers)
        for _ in range(MAX_REDIRECTS + 1):
            access = await self.access(request.url)
            if isinstance(access, Refusal):
                return access
            is_get = request.method != "POST"
            visit, body = await access.fetcher.get(request.url, Wanted.BODY, not is_get, request)
            if self._record and request.method == "GET" and visit.kind is not Kind.UNVISITED:
                self._record(visit, body)
            if not visit.location:
                return self._reply(visit, body)
            target = without_fragment(visit.location)
            is_kept = is_web(target) and origin_of(target) == origin_of(request.url)
            is_kept &= is_get or visit.status in (307, 308)
            request = request._replace(url=target) if is_kept else Request(target)
        return Refusal(f"past {MAX_REDIRECTS} redirects")

    def _reply(self, visit: Visit, body: bytes) -> Reply | Refusal:
        is_passing = visit.trouble in (Trouble.PASSING, Trouble.FAULT)
        if is_passing or visit.kind is Kind.UNVISITED or not visit.status:
            return Refusal(visit.why, is_passing)
        headers = {name.lower(): value for name, value in visit.headers}
        for name in ("content-encoding", "content-length", "transfer-encoding", "link"):
            headers.pop(name, None)
        if not self._is_own(visit.url):
            headers.setdefault(_CORS, "none")  # or Playwright lets any page read it
        return Reply(visit.status, headers, body)

    def _is_own(self, url: str) -> bool:
        return self._own is not None and host_of(url) == self._own.host

    async def access(self, url: str) -> Access | Refusal:
        try:
            return await self._access(url)
        except SourceError as error:  # a fault of one host's, which need not end the crawl
            return Refusal(str(error))

    async def _access(self, url: str) -> Access | Refusal:
        if not is_web(url):
            return Refusal("no web URL")
        if self._own and (reason := self._own.refusal(url)):
            return Refusal(reason)
        origin = origin_of(url)
        # One at a time, so that a host's robots.txt is fetched once.
        async with self._turns.setdefault(origin, asyncio.Lock()):
            access = (
                self._own.access if self._own and self._is_own(url) else await self._other(origin)
            )
            if access is None:
                return Refusal(PRIVATE)
            barred = await access.robots.refusal(url)
        return Refusal(barred.why, barred.trouble is Trouble.PASSING) if barred else access

    async def _other(self, origin: str) -> Access | None:
        if origin not in self._others:
            self._others[origin] = None
            crawl = self._crawl
            if client := await public_client(origin, crawl.timeout, crawl.concurrency):
                await self._clients.enter_async_context(client)
                fetcher = Fetcher(client, Pacer(crawl.delay), lambda seconds: None)
                self._others[origin] = Access(fetcher, Robots(fetcher, []))
        return self._others[origin]
