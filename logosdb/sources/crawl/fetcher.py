"""Requests at a polite pace, tried again where that may help."""

from __future__ import annotations

import asyncio
import os
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from logosdb.errors import LogosError
from logosdb.sources.browser.network import Request
from logosdb.sources.crawl.addresses import PRIVATE
from logosdb.sources.crawl.client import CUT_OFF, NO_CONNECTION, Client, Wanted
from logosdb.sources.crawl.start_url import same_site
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.urls import is_web, origin_of, without_fragment

LONGEST_WAIT = 120.0
MAX_FILE_REDIRECTS = 10
STOPPED = "the crawl stopped first"

_BUSY = (429, 503)
_RETRIES_IF_BUSY = 3
_RETRIES = 2


class Fetcher:
    def __init__(self, client: Client, pacer: Pacer, on_wait: Callable[[float], None]) -> None:
        self.pacer = pacer
        self.stopped: str | None = None
        """Why no more requests are made."""
        self._client = client
        self._on_wait = on_wait
        self._was_sent_away = False
        self._others: dict[str, Fetcher | None] = {}

    async def get(
        self,
        url: str,
        wanted: Wanted = Wanted.PAGE,
        once: bool = False,
        sent: Request | None = None,
    ) -> tuple[Visit, bytes]:
        reply = Visit(url, Kind.UNVISITED, STOPPED, trouble=Trouble.PASSING), b""
        for attempt in range(_RETRIES_IF_BUSY + 1):
            if not self.stopped:
                await self.pacer.wait()
            if self.stopped:
                break
            reply = await self._client.get(url, wanted, sent)
            if once or not await self._wait_to_retry(reply[0], attempt):
                break
        return reply

    async def get_file(self, url: str) -> tuple[Visit, bytes]:
        """A robots.txt or a sitemap, through its redirects to whatever host."""
        home, fetcher = url, self
        for _ in range(MAX_FILE_REDIRECTS + 1):
            visit, body = await fetcher.get(url, Wanted.BODY)
            if not visit.location or not is_web(visit.location):
                break
            url = without_fragment(visit.location)
            if same_site(home, url):
                fetcher = self
            elif other := await fetcher.for_other_host(url, visit.url):
                fetcher = other
            else:
                return Visit(url, Kind.UNVISITED, PRIVATE, url), b""
        return visit, body

    async def for_other_host(self, url: str, named_by: str) -> Fetcher | None:
        """See `Client.for_other_host`."""
        if (origin := origin_of(url)) not in self._others:
            client = await self._client.for_other_host(url, named_by)
            pacer = Pacer(self.pacer.delay)
            self._others[origin] = Fetcher(client, pacer, self._on_wait) if client else None
        return self._others[origin]

    async def _wait_to_retry(self, visit: Visit, attempt: int) -> bool:
        wait = self.pacer.first_wait * 2**attempt
        if visit.status in _BUSY:
            return self._back_off(visit, wait) and attempt < _RETRIES_IF_BUSY
        failed = visit.reason in (NO_CONNECTION, CUT_OFF) or (
            visit.kind is Kind.MISSING and visit.trouble in (Trouble.PASSING, Trouble.FAULT)
        )
        if not failed:
            self.pacer.recover()
        elif attempt < _RETRIES:
            await asyncio.sleep(wait)
            return True
        return False

    def _back_off(self, visit: Visit, least: float) -> bool:
        """Pause the whole crawl. False where the server asks for longer than we wait."""
        asked = retry_after(visit) or 0.0
        if asked <= LONGEST_WAIT:
            self.pacer.back_off(max(asked, least))
            self._on_wait(max(asked, least))
            return True
        visit.detail = f"the site asks to wait {asked:,.0f} s"
        # One such reply may speak of one page. A second speaks of the site.
        if self._was_sent_away:
            self.stopped = visit.why
        self._was_sent_away = True
        self.pacer.back_off(least)
        return False


_FIRST_WAIT = 0.5
# As shares of the first wait:
_FIRST_EXTRA_GAP = 0.2
_LONGEST_EXTRA_GAP = 4
_RECOVERY = 0.75
_SECONDS = re.compile(r"\d+(\.\d+)?")


class Pacer:
    """Keeps a gap between the starts of requests, over all connections."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.first_wait = _first_wait()
        self._extra = 0.0
        self._last_start = self._paused_until = float("-inf")
        self._turn = asyncio.Lock()

    async def wait(self) -> None:
        async with self._turn:
            while (left := self._next_start() - time.monotonic()) > 0:
                await asyncio.sleep(left)
            self._last_start = time.monotonic()

    def back_off(self, seconds: float) -> None:
        """Hold every request for a while, and go on more slowly."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        self._extra = min(max(self._extra * 2, _FIRST_EXTRA_GAP), _LONGEST_EXTRA_GAP)

    def recover(self) -> None:
        self._extra = self._extra * _RECOVERY if self._extra > _FIRST_EXTRA_GAP / 10 else 0.0

    def _next_start(self) -> float:
        return max(
            self._last_start + self.delay + self._extra * self.first_wait, self._paused_until
        )


def _first_wait() -> float:
    """Seconds before a failed request's second try: `LOGOSDB_RETRY_WAIT`, else half a second."""
    wanted = os.environ.get("LOGOSDB_RETRY_WAIT") or str(_FIRST_WAIT)
    if not _SECONDS.fullmatch(wanted):
        raise LogosError(f"LOGOSDB_RETRY_WAIT is {wanted!r}. Give seconds, such as 0.5.")
    return float(wanted)


def retry_after(reply: Visit) -> float | None:
    """The seconds that the server asks us to wait. A date is read by the server's own clock."""
    value = reply.header("retry-after") or ""
    if _SECONDS.fullmatch(value):
        return float(value)
    if (then := parse_date(value)) is None:
        return None
    now = parse_date(reply.header("date") or "") or datetime.now(UTC)
    return max((then - now).total_seconds(), 0.0)


def parse_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
