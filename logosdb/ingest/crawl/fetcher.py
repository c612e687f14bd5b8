"""Requests at a polite pace, tried again where that may help."""

import asyncio
from collections.abc import Callable

from logosdb.ingest.crawl.client import CUT_OFF, NO_CONNECTION, Client
from logosdb.ingest.crawl.naming import same_site
from logosdb.ingest.crawl.pacing import Pacer, retry_after
from logosdb.ingest.crawl.visit import Trouble, Visit
from logosdb.ingest.documents import Kind
from logosdb.urls import without_fragment

FIRST_WAIT = 0.5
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

    async def get(
        self, url: str, any_type: bool = False, once: bool = False
    ) -> tuple[Visit, bytes]:
        reply = Visit(url, Kind.UNVISITED, STOPPED, trouble=Trouble.PASSING), b""
        for attempt in range(_RETRIES_IF_BUSY + 1):
            if not self.stopped:
                await self.pacer.wait()
            if self.stopped:
                break
            reply = await self._client.get(url, any_type)
            if once or not await self._wait_to_retry(reply[0], attempt):
                break
        return reply

    async def get_file(self, url: str) -> tuple[Visit, bytes]:
        """A robots.txt or a sitemap, through any redirects that stay on its host."""
        for _ in range(MAX_FILE_REDIRECTS + 1):
            visit, body = await self.get(url, any_type=True)
            if not visit.location or not same_site(url, visit.location):
                break
            url = without_fragment(visit.location)
        return visit, body

    async def _wait_to_retry(self, visit: Visit, attempt: int) -> bool:
        wait = FIRST_WAIT * 2**attempt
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
