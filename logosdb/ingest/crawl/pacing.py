"""When the next request may start."""

import asyncio
import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from logosdb.ingest.crawl.visit import Visit

_FIRST_EXTRA_GAP = 0.1
_LONGEST_EXTRA_GAP = 2.0
_RECOVERY = 0.75


class Pacer:
    """Keeps a gap between the starts of requests, over all connections."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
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
        return max(self._last_start + self.delay + self._extra, self._paused_until)


def retry_after(reply: Visit) -> float | None:
    """The seconds that the server asks us to wait. A date is read by the server's own clock."""
    value = reply.header("retry-after") or ""
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    if (then := _date(value)) is None:
        return None
    now = _date(reply.header("date") or "") or datetime.now(UTC)
    return max((then - now).total_seconds(), 0.0)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
