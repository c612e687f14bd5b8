"""Asking other sites whether the targets of links exist. No request carries a login."""

import asyncio
import errno
import os
import re
import socket
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import urlsplit

from logosdb.dom.links import parse_page
from logosdb.errors import PageLimitError
from logosdb.progress import Progress
from logosdb.sources.background import run_in_background
from logosdb.sources.browser.network import Request
from logosdb.sources.browser.shells import is_shell
from logosdb.sources.crawl.addresses import PRIVATE, seems_public
from logosdb.sources.crawl.client import NO_CONNECTION, NO_TLS, TIMED_OUT, Client, public_client
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.proxies import proxy_for
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.sources.options import CrawlOptions
from logosdb.urls import host_of, is_web, origin_of, without_credentials, without_fragment
from logosdb_schema.outside import Answer, Verdict

TIMEOUT = 20.0

_HOSTS_AT_ONCE = 32
_PAUSE = 0.25
_LONGEST_RETRY_AFTER = 10
_MOST_REDIRECTS = 20
_PATIENCE = 4
"""After so many time-outs or answers of 429 in a row, a host is left alone."""
_LEFT_ALONE = "not asked, as its host is slow or wants fewer requests"
_TOO_MANY = 429
_ADVICE = re.compile(r"; .*\)$")
"""What a crawl's message says about its own flags."""


def ask_outside(
    targets: Iterable[str], home: str | None, progress: Progress, timeout: float = TIMEOUT
) -> list[Answer]:
    """An answer for each target, and for its fragment if it has one.

    Private addresses are asked only if `home`, the URL where the site really is, is one.
    """

    async def ask() -> list[Answer]:
        is_private = home is not None and not await seems_public(urlsplit(home).hostname or "")
        return await _Inquiry(is_private, timeout, progress).answers(targets)

    return run_in_background(ask())


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    free_at: float = 0
    failures: int = 0


@dataclass(frozen=True, slots=True)
class _Reply:
    visit: Visit
    names: set[str] | None = None
    """What a fragment may name, where the page was read for that."""


class _Clients(AsyncExitStack):
    """One for each origin, opened on first use."""

    def __init__(self, reaches_private: bool, timeout: float) -> None:
        super().__init__()
        self._reaches_private, self._timeout = reaches_private, timeout
        self._open: dict[str, Client | None] = {}

    async def of(self, url: str) -> Client | None:
        if (origin := origin_of(url)) not in self._open:
            if self._reaches_private:
                client: Client | None = Client(
                    Login(f"{origin}/", CrawlOptions()), self._timeout, 1
                )
            else:
                client = await public_client(origin, self._timeout, 1)
            self._open[origin] = client and await self.enter_async_context(client)
        return self._open[origin]


class _Inquiry:
    def __init__(self, reaches_private: bool, timeout: float, progress: Progress) -> None:
        self._settings = reaches_private, timeout
        self._progress = progress
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._replies: dict[tuple[str, str], _Reply] = {}
        self._by_address: dict[str, list[str]] = defaultdict(list)

    async def answers(self, targets: Iterable[str]) -> list[Answer]:
        by_host = defaultdict(list)
        for target in sorted(targets):
            self._by_address[without_fragment(target)].append(target)
        for address in self._by_address:
            by_host[host_of(address)].append(address)
        # The longest queue decides when all are done.
        waiting = iter(sorted(by_host.values(), key=len, reverse=True))
        found: list[Answer] = []
        total = sum(map(len, self._by_address.values()))

        async def work() -> None:
            for addresses in waiting:
                async with _Clients(*self._settings) as clients:
                    for address in addresses:
                        self._progress("Checking outside links", len(found), total)
                        found.extend(await self._judge(address, clients))

        workers = [asyncio.create_task(work()) for _ in range(_HOSTS_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        return found

    async def _judge(self, address: str, clients: _Clients) -> list[Answer]:
        targets = self._by_address[address]
        reads = targets != [address]
        reply = await self._follow(address, "GET" if reads else "HEAD", clients, reads)
        # Many servers answer HEAD wrongly, or not at all.
        if not reads and _deserves_get(reply.visit):
            reply = await self._follow(address, "GET", clients, reads)
        visit = reply.visit
        verdict, reason = await _verdict(visit)
        if verdict != "works" and visit.url != address:
            reason += f", after a redirect to {visit.url}"
        is_lasting = verdict != "unknown" or bool(visit.status) or visit.reason == TIMED_OUT
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if is_lasting else None
        return [
            Answer(target, *_with_fragment(reply, target, verdict, reason), now)
            for target in targets
        ]

    async def _follow(self, url: str, method: str, clients: _Clients, reads: bool) -> _Reply:
        host, passed = host_of(url), Counter[str]()
        # Those of other hosts are closed soon, since one host may redirect to thousands.
        async with _Clients(*self._settings) as others:
            # A URL may come twice, where the first visit sets a cookie.
            while passed[url] < 2 and passed.total() <= _MOST_REDIRECTS:
                passed[url] += 1
                reply = await self._ask(
                    url, method, clients if host_of(url) == host else others, reads
                )
                location = reply.visit.location
                if not (location and is_web(location)) or reply.visit.trouble:
                    return reply
                url = without_fragment(location)
        return _Reply(Visit(url, Kind.MISSING, "redirects without end"))

    async def _ask(self, url: str, method: str, clients: _Clients, reads: bool) -> _Reply:
        if (client := await clients.of(without_credentials(url))) is None:
            return _Reply(Visit(url, Kind.UNVISITED, f"not asked, as it is {PRIVATE}"))
        host, clock = self._hosts[host_of(url)], asyncio.get_running_loop().time
        async with host.turn:
            known = self._replies.get((method, url))
            if known and (known.names is not None or not reads):
                return known
            if host.failures >= _PATIENCE:
                return _Reply(Visit(url, Kind.UNVISITED, _LEFT_ALONE))
            for _ in range(2):
                await asyncio.sleep(host.free_at - clock())
                visit, body = await client.get(without_credentials(url), sent=Request(url, method))
                wait = _retry_after(visit)
                host.free_at = clock() + max(_PAUSE, min(wait or 0, _LONGEST_RETRY_AFTER))
                if wait is None or wait > _LONGEST_RETRY_AFTER:
                    break
            is_failure = visit.status == _TOO_MANY or visit.reason == TIMED_OUT
            host.failures = host.failures + 1 if is_failure else 0
            if (wait or 0) > _LONGEST_RETRY_AFTER:
                host.failures = _PATIENCE
            names = await asyncio.to_thread(_names, visit, body) if reads else None
            visit.headers = []
            if not visit.location:
                self._replies[method, url] = _Reply(visit, names)
            return _Reply(visit, names)


def _deserves_get(visit: Visit) -> bool:
    return visit.kind not in (Kind.PAGE, Kind.RESOURCE) and visit.status != _TOO_MANY


def _retry_after(visit: Visit) -> int | None:
    seconds = visit.header("retry-after") or ""
    is_wait = visit.trouble is Trouble.PASSING and seconds.isdecimal()
    return int(seconds[:9]) if is_wait else None


def _names(visit: Visit, body: bytes) -> set[str] | None:
    """None where the bytes do not tell."""
    content_type = visit.header("content-type")
    if visit.kind is not Kind.PAGE or visit.trouble or is_shell(body, content_type):
        return None
    try:
        names = parse_page(body, visit.url, content_type).fragments
    except PageLimitError:
        return None
    # Code hosts put this before the ids in users' text, and a script of theirs follows the link.
    return names | {name.removeprefix("user-content-") for name in names}


def _with_fragment(
    reply: _Reply, target: str, verdict: Verdict, reason: str
) -> tuple[Verdict, str]:
    fragment = target.partition("#")[2]
    # What is no page, such as a PDF file, has its own rules for fragments.
    if verdict != "works" or not fragment or reply.visit.kind in (Kind.RESOURCE, Kind.REDIRECT):
        return verdict, reason
    if reply.names is None:
        return "unknown", "the page exists, but its names cannot be read without a browser"
    return (verdict, reason) if fragment in reply.names else ("broken", "no such id or name")


async def _verdict(visit: Visit) -> tuple[Verdict, str]:
    """Only what a visitor would meet too is broken."""
    status = visit.status or 0
    if 200 <= status < 300 or (visit.kind is Kind.REDIRECT and not visit.trouble):
        return "works", f"HTTP {status}"
    if visit.kind is Kind.MISSING:
        is_broken = visit.trouble in (None, Trouble.FAULT) and status < 600
    elif proxy_for(origin_of(visit.url)):
        is_broken = False
    elif visit.reason == NO_TLS:
        # Browsers fetch a missing part of the chain, and have other roots.
        is_broken = any(fault in visit.why for fault in ("has expired", "mismatch"))
    else:
        is_refused = visit.detail == os.strerror(errno.ECONNREFUSED).lower()
        is_broken = visit.reason == NO_CONNECTION and (is_refused or await _has_no_name(visit.url))
    return "broken" if is_broken else "unknown", _ADVICE.sub(")", visit.why)


async def _has_no_name(url: str) -> bool:
    """False where no name server answers, as on a machine that is offline."""
    try:
        await asyncio.get_running_loop().getaddrinfo(urlsplit(url).hostname, None)
    except socket.gaierror as error:
        return error.errno not in (socket.EAI_AGAIN, socket.EAI_FAIL)
    except UnicodeError:
        return True
    return False
